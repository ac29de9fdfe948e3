// What the solvers' workloads must compute.
#include <numeric>

#include "problem.hpp"

namespace tilework::bench::solver {
namespace {

using Numbers = std::vector<double>;

void apply_laplacian(std::size_t side, const Numbers& in, Numbers& out) {
  for (std::size_t z = 0, i = 0; z < side; ++z) {
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t x = 0; x < side; ++x, ++i) {
        const auto neighbours = [&](std::size_t at, std::size_t step) {
          return (at > 0 ? in[i - step] : 0) + (at + 1 < side ? in[i + step] : 0);
        };
        out[i] = 6 * in[i] - neighbours(x, 1) - neighbours(y, side) - neighbours(z, side * side);
      }
    }
  }
}

double inner(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_to(Numbers& y, double factor, const Numbers& x) {
  for (std::size_t i = 0; i < y.size(); ++i) y[i] += factor * x[i];
}

template <class Entry>
Numbers on_cube(std::size_t side, const Entry& entry) {
  Numbers numbers(side * side * side);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<double>(entry(i));
  return numbers;
}

}  // namespace

Numbers reference_cg(std::size_t side, std::size_t iterations) {
  Numbers r = on_cube(side, Random{});
  Numbers x(r.size()), q(r.size()), p = r;
  double rr = inner(r, r);
  for (std::size_t iteration = 0; iteration < iterations && rr > 1e-40; ++iteration) {
    apply_laplacian(side, p, q);
    const double alpha = rr / inner(p, q);
    add_to(x, alpha, p);
    add_to(r, -alpha, q);
    const double next_rr = inner(r, r);
    for (std::size_t i = 0; i < p.size(); ++i) p[i] = r[i] + next_rr / rr * p[i];
    rr = next_rr;
  }
  return x;
}

Numbers reference_bicgstab(std::size_t side, std::size_t iterations) {
  const Numbers shadow = on_cube(side, shadow_entry);
  Numbers r = on_cube(side, Random{});
  Numbers x(r.size()), v(r.size()), t(r.size()), p = r;
  double rho = inner(shadow, r);
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    apply_laplacian(side, p, v);
    const double alpha = rho / inner(shadow, v);
    add_to(x, alpha, p);
    add_to(r, -alpha, v);
    apply_laplacian(side, r, t);
    const double omega = inner(t, r) / inner(t, t);
    add_to(x, omega, r);
    add_to(r, -omega, t);
    const double next_rho = inner(shadow, r);
    const double beta = next_rho / rho * (alpha / omega);
    for (std::size_t i = 0; i < p.size(); ++i) p[i] = r[i] + beta * (p[i] - omega * v[i]);
    rho = next_rho;
  }
  return x;
}

}  // namespace tilework::bench::solver
