// How a solver measures a residual, and what decides whether a run of iterations goes on.
#pragma once

#include <tilework/core/operators.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace tilework::detail::crs {

/// The 2-norm of a vector, and that of the vector divided by the matrix's diagonal. A few huge
/// rows, as penalties for boundary values make them, hide all others from the first.
struct Norms {
  double plain;
  double scaled;

  Norms operator*(double factor) const { return {plain * factor, scaled * factor}; }

  bool are_finite() const { return is_finite(plain) && is_finite(scaled); }
  KOKKOS_FORCEINLINE_FUNCTION bool are_within(const Norms& most) const {
    return plain <= most.plain && scaled <= most.scaled;
  }

  /// Of r / unit() and its scaled z, r.z is at most 1, and r.r and z.z stay in range.
  double unit() const { return scaled == 0 ? plain : std::sqrt(plain) * std::sqrt(scaled); }

  /// Takes the lesser of each norm, and says whether one fell by a tenth.
  bool improve_to(const Norms& next) {
    const bool has_improved = next.plain < 0.9 * plain || next.scaled < 0.9 * scaled;
    *this = {std::min(plain, next.plain), std::min(scaled, next.scaled)};
    return has_improved;
  }
};

/// Why a run of iterations has ended. After `diverged` and `breakdown`, x goes back to the iterate
/// that was kept.
enum class Stop : int {
  none,
  to_check,
  diverged,
  breakdown,
  no_descent,
  indefinite_preconditioner,
  overflow
};

/// What the runs of all methods have in common. A run works on the residual divided by `unit`. Its
/// energy is the residual's square in the norm that the method has at hand.
struct RunState {
  Norms goal;
  Norms rounding;  ///< Below these, rounding may be what keeps the residual up.
  Norms residual;
  double unit;
  double epsilon;
  std::size_t iterations;
  std::size_t max_iterations;
  double energy = 0;
  double first_energy = 0;
  /// An iterate with less energy than this is the best by some way.
  double worth_keeping = 0;

  // Kernels read these as flags. An iteration's last kernel copies x if `keeps`, and then takes
  // the step if `moves`.
  int is_running = 1;
  int keeps = 0;
  int moves = 0;
  Stop stop = Stop::none;

  KOKKOS_FORCEINLINE_FUNCTION void end(Stop cause) {
    stop = cause;
    is_running = 0;
  }

  /// Keeps the iterate before a step if it is the best, and the step makes it worse.
  KOKKOS_FORCEINLINE_FUNCTION void consider_keeping(bool step_improves) {
    if (step_improves || energy >= worth_keeping) return;
    worth_keeping = energy / 4;
    keeps = 1;
  }

  /// Counts a step, and ends the run if it seems to be done. z is r divided by the diagonal.
  KOKKOS_FORCEINLINE_FUNCTION void accept(double next_energy, double rr, double zz) {
    moves = 1;
    energy = next_energy;
    residual = {std::sqrt(rr), std::sqrt(zz)};
    ++iterations;
    const bool believes = residual.are_within(goal) && 4 * energy <= first_energy;
    if (believes || energy <= epsilon * epsilon * first_energy || iterations >= max_iterations) {
      end(Stop::to_check);
    }
  }
};

/// Gives the sums of a kernel to a method's state, which derives from `RunState`. The flags of the
/// last step have been acted on by then.
template <class State, class Sums>
KOKKOS_FORCEINLINE_FUNCTION void give_sums(State& state, const Sums& sums) {
  state.keeps = state.moves = 0;
  if (state.is_running != 0) state.take(sums);
}

}  // namespace tilework::detail::crs
