// Splits a series of noisy times into levels, and holds its last value against those before it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tilework::bench {

/// A change lasts once it has been seen in so many runs, and a baseline needs as many.
inline constexpr std::size_t lasting_runs = 3;

/// The runs from `first` to before `end`. Here and below, values are logarithms of times.
struct Level {
  std::size_t first = 0;
  std::size_t end = 0;
  double value = 0;
};

struct Levels {
  std::vector<Level> levels;
  double noise = 0;  // the standard deviation around them, without stray runs
};

/// Neighbours differ by more than `threshold`, and by so much that noise alone would give a second
/// level with a probability of about `risk`. There must be at least one value.
Levels find_levels(std::span<const double> values, double threshold, double risk);

struct Baseline {
  double value = 0;
  double margin = 0;        // noise puts the last value this far above it with the given risk
  double least_margin = 0;  // what the margin would be if the noise were known exactly
};

/// Of the `window` values before the last one, which must be at least `lasting_runs`.
Baseline rolling_baseline(std::span<const double> values, const Levels& levels, std::size_t window,
                          double risk);

}  // namespace tilework::bench
