// BiCGStab, preconditioned from the right, in five kernels an iteration.
#pragma once

#include <tilework/sparse/engine/solver.hpp>

#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>

namespace tilework {
namespace detail::crs {

/// The numbers of a run. An iteration steps along p to the residual s, and then along the
/// preconditioned s, whose product with A is t. `rho` is shadow.r, and `along` is shadow.Ap.
/// Other products are weighted by the inverse of the diagonal's size, and the energy is r.r.
struct BicgstabState : RunState {
  struct Start {
    double rho, energy;
  };
  struct Smoothing {
    double ts, tt, ss;
  };
  struct Descent {
    double rho, energy, rr, scaled_rr;
  };

  /// The second step is never shorter than at this angle between t and s, since the next
  /// iteration divides by its length.
  static constexpr double least_cosine = 0.01;
  /// Convection may raise the residual by many decades before it falls. But once it is near
  /// rounding, growth means that a singular matrix is driving x away.
  static constexpr double most_late_growth = 1e6;

  double most_growth = 0;  ///< Of the energy, since the iterate that was kept.
  double rho = 0;
  double along = 0;
  double omega = 0;
  double beta = 0;
  double first_step = 0;   ///< x moves by this times the preconditioned p,
  double second_step = 0;  ///< and by this times the preconditioned s.

  KOKKOS_FORCEINLINE_FUNCTION void take(const Start& sums) {
    rho = sums.rho;
    energy = first_energy = sums.energy;
    worth_keeping = 2 * energy;
    most_growth = 1 / (epsilon * epsilon);
    if (!is_finite(energy) || energy <= 0) end(Stop::overflow);
  }

  KOKKOS_FORCEINLINE_FUNCTION void take(const Along& sum) { along = sum.value; }

  KOKKOS_FORCEINLINE_FUNCTION void take(const Smoothing& sums) {
    const double least = least_cosine * std::sqrt(sums.tt) * std::sqrt(sums.ss);
    omega = sums.tt == 0 ? 0 : (std::fabs(sums.ts) < least ? least : sums.ts) / sums.tt;
  }

  KOKKOS_FORCEINLINE_FUNCTION void take(const Descent& next) {
    // No division has come before a run's first product.
    if (!is_nan(beta) && beta == 0 && !is_finite(along)) return end(Stop::overflow);
    const double alpha = rho / along;
    if (residual.are_within(rounding)) most_growth = most_late_growth;
    const bool is_lost =
        !is_finite(next.energy + next.rho + alpha) || next.energy > most_growth * worth_keeping;
    consider_keeping(!is_lost && next.energy <= energy);
    if (is_lost) return end(Stop::breakdown);
    // Where this divides by zero, x is still right, and the next iteration finds itself lost.
    beta = next.rho / rho * (alpha / omega);
    rho = next.rho;
    first_step = alpha * unit;
    second_step = omega * unit;
    accept(next.energy, next.rr, next.scaled_rr);
  }
};

/// The square root of an entry's size, times noise.
struct ShadowEntry {
  Noise noise;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T weight, std::int64_t row) const {
    return std::sqrt(weight) * static_cast<T>(noise(row));
  }
};

/// The workspace's p is the preconditioned direction.
template <class Exec, class A, class M>
struct BicgstabMethod {
  using Work = Workspace<Exec, A, M, BicgstabState>;
  using State = BicgstabState;
  using Vector = typename Work::Vector;
  static constexpr const char* label = "tilework::sparse::bicgstab";

  Work work;
  Vector shadow = work.column();
  Vector preconditioned_s = work.column();
  Vector t = work.column();
  /// Jacobi needs no copy of the direction as it is before preconditioning.
  Vector direction = work.column(Work::has_preconditioner);

  std::optional<sparse::SolveResult> examine() {
    // A constraint's row has next to nothing there, and dividing by that would magnify rounding.
    constexpr double least_share = 1e-8;
    work.system.copy_diagonal(work.q, least_share);
    work.invert_diagonal();
    return {};
  }

  // The usual shadow, r itself, soon has nothing in common with a residual that a flow carries
  // downstream. Noise has, and differs from start to start.
  template <class Residual>
  void start(const Residual& residual, std::size_t number) {
    using tilework::assign;
    const auto& r = work.r;
    const auto noise = tilework::elementwise(ShadowEntry{{seed(residual, number)}}, weights(),
                                             tilework::positions(r.size()));
    work.template sum<State::Start>(std::tuple(shadow * r, weights() * r * r), assign(r, residual),
                                    assign(shadow, noise), assign(work.p, work.scaled(r)));
    if constexpr (Work::has_preconditioner) {
      work.run(assign(direction, r));
      work.preconditioner.apply(work.exec, direction, work.p);
    }
  }

  template <class X>
  void queue(const X& x, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      work.multiply_along(shadow);
      step_to_s();
      smooth();
      move(x);
    }
  }

  /// Ranks with the same noise would be blind to any wave across them. They do not know their
  /// numbers, so their residuals tell them apart.
  template <class Residual>
  std::uint64_t seed([[maybe_unused]] const Residual& residual, std::size_t number) const {
    std::uint64_t bits = (number << 40U) + 1;
    if constexpr (Work::System::is_distributed) {
      const auto noise = tilework::generated(work.r.size(), Noise{bits});
      bits += bits_as<std::uint64_t>(work.evaluate(tilework::dot(residual, noise)));
    }
    return bits;
  }

  auto weights() const {
    using std::abs, tilework::abs;
    return abs(work.inverse_diagonal);
  }

  /// s takes the place of r.
  void step_to_s() {
    const auto alpha = work.scalar(&State::rho) / work.scalar(&State::along);
    const auto update = tilework::assign(work.r, work.r - alpha * work.q);
    if constexpr (Work::has_preconditioner) {
      work.run(update);
      work.preconditioner.apply(work.exec, work.r, preconditioned_s);
    } else {
      work.run(update, tilework::assign(preconditioned_s, work.scaled(work.r)));
    }
  }

  void smooth() {
    const auto& r = work.r;
    work.system.multiply(preconditioned_s, t, [&](const auto&... product) {
      work.template sum<State::Smoothing>(
          std::tuple(weights() * t * r, weights() * t * t, weights() * r * r), product...);
    });
    work.template sum<State::Descent>(
        std::tuple(shadow * r, weights() * r * r, r * r, work.scaled(r) * work.scaled(r)),
        tilework::assign(r, r - work.scalar(&State::omega) * t));
  }

  template <class X>
  void move(const X& x) {
    using tilework::assign;
    const auto beta = work.scalar(&State::beta);
    const auto step = assign(x, x + (work.scalar(&State::first_step) * work.p +
                                     work.scalar(&State::second_step) * preconditioned_s));
    const auto fresh = work.r - beta * work.scalar(&State::omega) * work.q;
    if constexpr (Work::has_preconditioner) {
      work.move(x, step, assign(direction, fresh + beta * direction));
      work.preconditioner.apply(work.exec, direction, work.p);
    } else {
      work.move(x, step, assign(work.p, work.scaled(fresh) + beta * work.p));
    }
  }
};

}  // namespace detail::crs

namespace sparse {

/// Solves A x = b for any number of right-hand sides. `A` and `M` are as for
/// `ConjugateGradient`, but neither need be symmetric or definite, and the diagonal may have zeros.
template <class Exec, class A, class M = Jacobi>
class Bicgstab : public detail::crs::Solver<detail::crs::BicgstabMethod<Exec, A, M>> {
 public:
  /// Allocates its vectors, and takes the diagonal of `a`, whose values must not change afterwards.
  /// Throws std::invalid_argument if it is not square.
  Bicgstab(const Exec& exec, const A& a, const M& preconditioner = {})
      : Bicgstab::Solver(exec, a, preconditioner) {}
};

/// One solve with a `Bicgstab` of its own.
template <class Exec, class A, class B, class X>
[[nodiscard]] SolveResult bicgstab(const Exec& exec, const A& a, const B& b, X&& x,
                                   const SolveOptions& options = {}) {
  return Bicgstab<Exec, A>(exec, a).solve(b, x, options);
}

template <class Exec, class A, class M, class B, detail::crs::NoOptions X>
[[nodiscard]] SolveResult bicgstab(const Exec& exec, const A& a, const M& preconditioner,
                                   const B& b, X&& x, const SolveOptions& options = {}) {
  return Bicgstab<Exec, A, M>(exec, a, preconditioner).solve(b, x, options);
}

}  // namespace sparse
}  // namespace tilework
