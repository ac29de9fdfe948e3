// Preconditioned conjugate gradients, in three kernels an iteration, or two for a small matrix.
#pragma once

#include <tilework/sparse/engine/solver.hpp>

#include <cmath>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace tilework {
namespace detail::crs {

/// The numbers of a run. z is the preconditioned residual, the energy is r.z, and `along` is p.Ap.
struct CgState : RunState {
  struct Start {
    double rz;
  };
  struct Descent {
    double rz, rr, scaled_rr;
  };

  double along = 0;
  double step = 0;  ///< x moves by this times p.
  double beta = 0;
  double pp = 0;  ///< The direction's square, in the norm of the preconditioner's inverse.
  double most_curvature = 0;
  double first_worth_keeping = 0;

  KOKKOS_FORCEINLINE_FUNCTION void take(const Start& sums) {
    energy = first_energy = pp = sums.rz;
    // A first guess is not worth keeping, but the result of an earlier run is.
    worth_keeping = first_worth_keeping = iterations != 0 ? 2 * energy : energy / 4;
    if (!is_finite(energy)) return end(Stop::overflow);
    if (energy <= 0) end(Stop::indefinite_preconditioner);
  }

  KOKKOS_FORCEINLINE_FUNCTION void take(const Along& sum) { along = sum.value; }

  KOKKOS_FORCEINLINE_FUNCTION void take(const Descent& next) {
    if (!is_finite(along) || (along > 0 && !is_finite(next.rz))) return end(Stop::overflow);
    consider_keeping(along > 0 && next.rz <= energy);
    if (has_diverged(next.rz)) return end(Stop::diverged);
    if (along <= 0) return end(Stop::no_descent);
    if (next.rz < 0) return end(Stop::indefinite_preconditioner);
    step = energy / along * unit;
    beta = next.rz / energy;
    pp = next.rz + beta * beta * pp;
    accept(next.rz, next.rr, next.scaled_rr);
  }

  /// In a singular system, rounding in the end drives the iteration away from the solution. No
  /// regular matrix lets r.z grow so much, and an indefinite one has a clearly negative p.Ap.
  KOKKOS_FORCEINLINE_FUNCTION bool has_diverged(double next_rz) {
    const double curvature = along / pp;
    most_curvature = greater(most_curvature, curvature);
    const bool has_kept = worth_keeping < first_worth_keeping;
    return has_kept && (along > 0 ? next_rz * epsilon > worth_keeping
                                  : -curvature <= std::sqrt(epsilon) * most_curvature);
  }
};

template <class Exec, class A, class M>
struct CgMethod {
  using Work = Workspace<Exec, A, M, CgState>;
  static constexpr const char* label = "tilework::sparse::conjugate_gradient";

  /// A small system waits for launches, not for memory. So the kernel that takes a step also makes
  /// the next product, for which it computes each element of the new p several times.
  static constexpr bool can_fuse =
      Work::runs_ahead && !Work::has_preconditioner && requires(const typename Work::System& a) {
    a.has_short_rows();
  };

  Work work;
  typename Work::Vector next_p = work.column(fuses());

  std::optional<sparse::SolveResult> examine() {
    using sparse::Outcome;
    if (const auto cause = work.system.find_asymmetry(work.r, work.p, work.q); !cause.empty()) {
      return {{Outcome::not_symmetric, "the matrix is not symmetric: " + cause}};
    }
    work.system.copy_diagonal(work.q);
    work.invert_diagonal();
    const auto least = work.evaluate(tilework::minimum(work.q));
    const bool is_refused = !is_nan(least.value) && least.value <= 0;
    if (work.total(is_refused ? 1 : 0) == 0) return {};
    const auto row = is_refused ? "row " + std::to_string(least.index + 1) + ", counted from 1,"
                                : "another rank";
    return {{Outcome::not_positive_definite, "the matrix is not positive definite: " + row +
                                                 " has no positive entry on the diagonal"}};
  }

  template <class Residual>
  void start(const Residual& residual, std::size_t) {
    set_residual(residual, [&](const auto&... update) {
      work.template sum<CgState::Start>(std::tuple(work.r * work.p), update...,
                                        tilework::assign(work.p, z()));
    });
  }

  template <class X>
  void queue(const X& x, std::size_t count) {
    work.multiply_along();
    descend();
    for (std::size_t i = 1; i < count; ++i) {
      move_and_multiply(x);
      descend();
    }
    move(x, work.p);
  }

  bool fuses() const {
    if constexpr (can_fuse) {
      return work.system.has_short_rows() && work.system.size() <= most_short_rows;
    }
    return false;
  }

  /// A user's preconditioner puts z into q, which is free by then.
  decltype(auto) z() const {
    if constexpr (Work::has_preconditioner) {
      return (work.q);
    } else {
      return work.scaled(work.r);
    }
  }

  /// Assigns r and makes z, or leaves the assignment to the kernel of `then`.
  template <class Residual, class Then>
  void set_residual(const Residual& residual, const Then& then) {
    const auto update = tilework::assign(work.r, residual);
    if constexpr (Work::has_preconditioner) {
      work.run(update);
      work.preconditioner.apply(work.exec, work.r, work.q);
      then();
    } else {
      then(update);
    }
  }

  void descend() {
    const auto& r = work.r;
    const auto alpha = work.scalar(&CgState::energy) / work.scalar(&CgState::along);
    set_residual(r - alpha * work.q, [&](const auto&... update) {
      work.template sum<CgState::Descent>(
          std::tuple(r * z(), r * r, work.scaled(r) * work.scaled(r)), update...);
    });
  }

  auto next_direction() const { return z() + work.scalar(&CgState::beta) * work.p; }

  template <class X, class... Statements>
  void move(const X& x, const typename Work::Vector& new_p, const Statements&... more) {
    work.move(x, tilework::assign(x, x + work.scalar(&CgState::step) * work.p),
              tilework::assign(new_p, next_direction()), more...);
  }

  template <class X>
  void move_and_multiply(const X& x) {
    if constexpr (can_fuse) {
      if (fuses()) {
        move(x, next_p, tilework::assign(work.q, work.system.product(next_direction())),
             work.template sums<Along>(std::tuple(next_p * work.q)));
        std::swap(work.p, next_p);
        return;
      }
    }
    move(x, work.p);
    work.multiply_along();
  }
};

}  // namespace detail::crs

namespace sparse {

/// Solves A x = b for a symmetric, positive definite A and any number of right-hand sides.
///
/// `A` is a Kokkos Kernels CrsMatrix, a stencil, or a copyable operator with the const members
/// - `value_type`, `size()`, and `apply(exec, x, y)`, which queues y = A x on two Views;
/// - optionally `diagonal()`, a vector, an expression or a number, which is otherwise taken as 1;
/// - optionally `sum_across_ranks(std::span<double>)`, which replaces each value by its sum over
///   all ranks. `size()` then counts this rank's rows, and every rank makes the same calls.
///
/// `M` is copied too. Its `apply(exec, r, z)` queues z ≈ A⁻¹ r, and must be symmetric and positive
/// definite.
template <class Exec, class A, class M = Jacobi>
class ConjugateGradient : public detail::crs::Solver<detail::crs::CgMethod<Exec, A, M>> {
 public:
  /// Allocates its vectors, and examines `a`, whose values must not change afterwards. Fences.
  /// Throws std::invalid_argument if it is not square; `solve` reports any other fault.
  ConjugateGradient(const Exec& exec, const A& a, const M& preconditioner = {})
      : ConjugateGradient::Solver(exec, a, preconditioner) {}
};

/// One solve with a `ConjugateGradient` of its own.
template <class Exec, class A, class B, class X>
[[nodiscard]] SolveResult conjugate_gradient(const Exec& exec, const A& a, const B& b, X&& x,
                                             const SolveOptions& options = {}) {
  return ConjugateGradient<Exec, A>(exec, a).solve(b, x, options);
}

template <class Exec, class A, class M, class B, detail::crs::NoOptions X>
[[nodiscard]] SolveResult conjugate_gradient(const Exec& exec, const A& a, const M& preconditioner,
                                             const B& b, X&& x, const SolveOptions& options = {}) {
  return ConjugateGradient<Exec, A, M>(exec, a, preconditioner).solve(b, x, options);
}

}  // namespace sparse
}  // namespace tilework
