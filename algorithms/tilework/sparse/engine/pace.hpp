// How far a device runs ahead of the host.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/sparse/engine/run_state.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace tilework::detail::crs {

/// How many iterations to queue before the host looks. A look idles a GPU for about 10 µs, and
/// iterations after the end still cost their launches and a user's kernels.
struct Pace {
  static constexpr std::size_t first = 4;
  static constexpr std::size_t while_not_falling = 16;
  static constexpr std::size_t least = 2;
  static constexpr std::size_t most = 64;
  /// Beside this many rows times iterations, a look costs nothing.
  static constexpr std::size_t most_rows = 1 << 24;

  /// Most of the way to the goal, at the rate that the run has had.
  static std::size_t next(const RunState& start, const RunState& now, std::size_t rows) {
    return std::min(wanted(start, now), divide_up(most_rows, std::max<std::size_t>(rows, 1)));
  }

  static std::size_t wanted(const RunState& start, const RunState& now) {
    if (now.iterations == start.iterations) return first;
    const double fallen = std::log(start.residual.plain / now.residual.plain);
    if (!is_finite(fallen) || fallen <= 0) return while_not_falling;
    const double goal = std::max(now.goal.plain, now.epsilon * start.residual.plain);
    const double left = std::log(now.residual.plain / goal) / fallen *
                        static_cast<double>(now.iterations - start.iterations);
    return static_cast<std::size_t>(std::clamp<double>(0.75 * left, +least, +most));
  }
};

}  // namespace tilework::detail::crs
