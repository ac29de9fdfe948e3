// The data of the solvers' workloads: a Poisson problem, on which a fixed number of iterations
// runs.
#pragma once

#include <tilework/bench.hpp>
#include <tilework/sparse/engine/system.hpp>
#include <tilework/sparse/poisson.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace tilework::bench::solver {

/// The textbook's methods on the stencil itself, in double. The diagonal is constant, so Jacobi
/// preconditioning changes no iterate.
std::vector<double> reference_cg(std::size_t side, std::size_t iterations);
std::vector<double> reference_bicgstab(std::size_t side, std::size_t iterations);

/// Every BiCGStab has Tilework's shadow residual, so that they all make the same iterates.
inline constexpr tilework::detail::crs::Noise shadow_entry{1};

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

  std::string check() { return check_against(reference_cg, 1e-7); }

  std::string check_against(decltype(reference_cg) method, double tolerance) {
    if (reference.empty()) reference = method(side, iterations);
    return check_each(x, [&](std::size_t i) { return reference[i]; }, {.absolute = tolerance});
  }
};

template <class Exec, class T>
struct PoissonByBicgstab : Poisson<Exec, T> {
  using Poisson<Exec, T>::Poisson;

  /// This method amplifies rounding from one iteration to the next.
  std::string check() { return this->check_against(reference_bicgstab, 1e-4); }
};

inline auto cg_workload() { return Workload<Poisson, f64>("sparse.cg"); }
inline auto stencil_workload() { return Workload<Poisson, f64>("sparse.cg_stencil"); }
inline auto bicgstab_workload() { return Workload<PoissonByBicgstab, f64>("sparse.bicgstab"); }

}  // namespace tilework::bench::solver
