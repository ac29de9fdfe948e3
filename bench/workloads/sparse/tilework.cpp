// The solver's workload, its reference, and Tilework's way to do it.
#include <tilework/sparse.hpp>

#include <memory>
#include <numeric>

#include "problem.hpp"

namespace tilework::bench::solver {
namespace {

void apply_laplacian(std::size_t side, const std::vector<double>& in, std::vector<double>& out) {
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

// An iteration reads the matrix, and makes the 12 passes over a vector that its three dependent
// steps need at least. The residuals at the start and the end add two products and 15 passes.
Cost cg_cost(const Case& c) {
  const auto side = static_cast<std::size_t>(c.integer("side"));
  const auto iterations = static_cast<std::size_t>(c.integer("iterations"));
  const std::size_t rows = side * side * side;
  const std::size_t entries = 7 * rows - 6 * side * side;
  const std::size_t matrix = entries * (sizeof(f64) + sizeof(int)) + rows * sizeof(int);
  const std::size_t vector = rows * sizeof(f64);
  return {.bytes = (iterations + 2) * matrix + (12 * iterations + 15) * vector,
          .memory = matrix + 12 * vector};
}

const auto cg_is_registered =
    cg_workload()
        .describe(
            {.summary = "Jacobi-preconditioned conjugate gradients on a 3D Poisson matrix",
             .axes = {Axis::integer("side", 64, 8, 640), Axis::integer("iterations", 20, 1, 1000)},
             .cost = cg_cost})
        .ours("tilework", "ConjugateGradient::solve(b, x)", [](auto& p) {
          using Solver = decltype(sparse::ConjugateGradient(p.exec, p.matrix));
          return [&p, solver = std::make_shared<Solver>(p.exec, p.matrix)] {
            tilework::fill(p.exec, p.x, 0.0);
            static_cast<void>(solver->solve(p.b, p.x, {0.0, p.iterations}));
          };
        });

}  // namespace

std::vector<double> reference_solution(std::size_t side, std::size_t iterations, Random b) {
  const std::size_t size = side * side * side;
  std::vector<double> x(size), r(size), q(size);
  for (std::size_t i = 0; i < size; ++i) r[i] = static_cast<double>(b(i));
  std::vector<double> p = r;
  double rr = std::inner_product(r.begin(), r.end(), r.begin(), 0.0);
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    apply_laplacian(side, p, q);
    const double alpha = rr / std::inner_product(p.begin(), p.end(), q.begin(), 0.0);
    double next_rr = 0;
    for (std::size_t i = 0; i < size; ++i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next_rr += r[i] * r[i];
    }
    if (next_rr < 1e-40) break;
    for (std::size_t i = 0; i < size; ++i) p[i] = r[i] + next_rr / rr * p[i];
    rr = next_rr;
  }
  return x;
}

}  // namespace tilework::bench::solver
