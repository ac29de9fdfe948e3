// The solvers' workloads, and Tilework's way to do them.
#include <tilework/sparse.hpp>

#include <memory>

#include "problem.hpp"

namespace tilework::bench::solver {
namespace {

/// How often the matrix and a vector are read or written at least.
struct Traffic {
  std::size_t matrices;
  std::size_t vectors;
};

/// `Around` is for the residuals at the start and the end. `Held` counts the vectors in memory.
template <Traffic Iteration, Traffic Around, std::size_t Held>
Cost solve_cost(const Case& c) {
  const auto side = static_cast<std::size_t>(c.integer("side"));
  const auto iterations = static_cast<std::size_t>(c.integer("iterations"));
  const std::size_t rows = side * side * side;
  const std::size_t entries = 7 * rows - 6 * side * side;
  const std::size_t matrix = entries * (sizeof(f64) + sizeof(int)) + rows * sizeof(int);
  const std::size_t vector = rows * sizeof(f64);
  const auto bytes = [&](Traffic traffic) {
    return traffic.matrices * matrix + traffic.vectors * vector;
  };
  return {.bytes = iterations * bytes(Iteration) + bytes(Around), .memory = bytes({1, Held})};
}

std::vector<Axis> solve_axes(int most_iterations) {
  return {Axis::integer("side", 64, 8, 640), Axis::integer("iterations", 20, 1, most_iterations)};
}

/// The timed call, which leaves out the set-up of the solver.
template <class Problem, class Solver>
auto solving(Problem& p, Solver solver) {
  return [&p, held = std::make_shared<Solver>(std::move(solver))] {
    tilework::fill(p.exec, p.x, 0.0);
    static_cast<void>(held->solve(p.b, p.x, {0.0, p.iterations}));
  };
}

/// The matrix of `poisson_3d`.
struct SevenPoints : tilework::stencil::Star<1> {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION f64 operator()(const Window& u) const {
    return 6 * u(0, 0, 0) - (u(-1, 0, 0) + u(1, 0, 0)) - (u(0, -1, 0) + u(0, 1, 0)) -
           (u(0, 0, -1) + u(0, 0, 1));
  }
};

const auto cg_is_registered =
    cg_workload()
        .describe({.summary = "Jacobi-preconditioned conjugate gradients on a 3D Poisson matrix",
                   .axes = solve_axes(1000),
                   .cost = solve_cost<Traffic{1, 12}, Traffic{2, 14}, 13>})
        .ours("tilework", "ConjugateGradient::solve(b, x)",
              [](auto& p) { return solving(p, sparse::ConjugateGradient(p.exec, p.matrix)); });

const auto stencil_is_registered =
    stencil_workload()
        .describe({.summary = "Conjugate gradients on the 3D Poisson stencil, without a matrix",
                   .axes = solve_axes(1000),
                   .cost = solve_cost<Traffic{0, 10}, Traffic{0, 11}, 12>})
        .ours("tilework", "ConjugateGradient::solve(b, x) with a StencilOperator", [](auto& p) {
          using Memory = typename decltype(p.exec)::memory_space;
          const Kokkos::View<f64***, Kokkos::LayoutLeft, Memory> grid(p.x.data(), p.side, p.side,
                                                                      p.side);
          const sparse::StencilOperator a(grid, SevenPoints{}, tilework::stencil::Border::constant);
          return solving(p, sparse::ConjugateGradient(p.exec, a));
        });

const auto bicgstab_is_registered =
    bicgstab_workload()
        .describe({.summary = "Jacobi-preconditioned BiCGStab on a 3D Poisson matrix",
                   .axes = solve_axes(30),
                   .cost = solve_cost<Traffic{2, 25}, Traffic{2, 15}, 18>})
        .ours("tilework", "Bicgstab::solve(b, x)",
              [](auto& p) { return solving(p, sparse::Bicgstab(p.exec, p.matrix)); });

}  // namespace
}  // namespace tilework::bench::solver
