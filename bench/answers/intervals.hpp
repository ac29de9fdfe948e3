// Estimates how much the time of each case changed, from a few noisy samples of many cases.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "model/report.hpp"

namespace tilework::bench {

inline constexpr std::size_t least_samples = 3;

struct RowPair {
  const Row* before = nullptr;
  const Row* after = nullptr;

  enum class Design {
    same_run,       // samples of one round met the machine in the same state
    same_machine,   // whose drift between the runs must not count as a change
    other_machine,  // whose speed is part of the question
  };
  Design design = Design::other_machine;
};

/// Logarithms of the new time over the old one.
struct Shift {
  double estimate = 0;
  double margin = 0;        // on either side; holds for all cases at once
  double alone_margin = 0;  // on one side, for this case alone
  double drift = 0;         // of the machine, which both margins allow for
};

/// Half the width of the 95% interval for the logarithm of the ratio of two times. Both need
/// `least_samples`.
double ratio_margin(const std::vector<double>& samples, const std::vector<double>& others);

/// A pair with fewer than `least_samples` on either side has no shift.
std::vector<std::optional<Shift>> estimate_shifts(const std::vector<RowPair>& pairs,
                                                  double confidence);

}  // namespace tilework::bench
