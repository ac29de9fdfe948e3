// The data of the solver's workload: a Poisson problem, on which a fixed number of iterations runs.
#pragma once

#include <tilework/bench.hpp>
#include <tilework/sparse/poisson.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace tilework::bench::solver {

/// Textbook conjugate gradients on the stencil itself, in double. The diagonal is constant, so
/// Jacobi preconditioning changes no iterate.
std::vector<double> reference_solution(std::size_t side, std::size_t iterations, Random b);

template <class Exec, class T>
struct Poisson {
  using Matrix = sparse::Matrix<T, Exec>;
  using Vector = Kokkos::View<T*, Kokkos::LayoutLeft, typename Matrix::device_type>;

  Exec exec;
  std::size_t side;
  std::size_t iterations;
  Matrix matrix = sparse::poisson_3d<Matrix>(exec, side, side, side);
  Vector b = vector();
  Vector x = vector();
  std::vector<double> reference;

  Poisson(const Exec& space, const Case& c)
      : exec(space), side(c.integer("side")), iterations(c.integer("iterations")) {
    fill_random(b);
  }

  Vector vector() const { return Vector("tilework::bench", side * side * side); }

  void reset() { spoil(x); }

  std::string check() {
    if (reference.empty()) reference = reference_solution(side, iterations, Random{});
    return check_each(x, [&](std::size_t i) { return reference[i]; }, {.absolute = 1e-7});
  }
};

inline auto cg_workload() { return Workload<Poisson, f64>("sparse.cg"); }

}  // namespace tilework::bench::solver
