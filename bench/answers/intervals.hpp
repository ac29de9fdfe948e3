// Estimates how much the time of each case changed, from a few noisy samples of many cases.
#pragma once

#include <optional>
#include <vector>

#include "model/report.hpp"

namespace tilework::bench {

/// The new time over the old one, and its bounds.
struct Interval {
  double ratio = 1;
  double low = 1;
  double high = 1;
};

struct RowPair {
  const Row* before;
  const Row* after;
};

inline constexpr std::size_t least_samples = 3;

/// Intervals that all hold at once with the given confidence. A pair with fewer than
/// `least_samples` on either side has none.
std::vector<std::optional<Interval>> change_intervals(const std::vector<RowPair>& pairs,
                                                      double confidence);

}  // namespace tilework::bench
