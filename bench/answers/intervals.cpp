// Yuen's interval for a difference of trimmed means, on the logarithms of the times.
#include "answers/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "answers/statistics.hpp"

namespace tilework::bench {
namespace {

struct Estimate {
  double value = 0;
  double variance = 0;
  double freedom = 0;
};

Estimate trimmed_mean(const std::vector<double>& samples) {
  auto logs = logarithms(samples);
  std::sort(logs.begin(), logs.end());
  const std::size_t cut = logs.size() / 5;
  const auto kept = static_cast<double>(logs.size() - 2 * cut);
  Estimate estimate{0, 1e-18, kept - 1};
  for (std::size_t i = cut; i < logs.size() - cut; ++i) estimate.value += logs[i] / kept;
  double mean = 0;
  const double low = logs[cut], high = logs[logs.size() - 1 - cut];
  for (double& log : logs) mean += (log = std::clamp(log, low, high)) / logs.size();
  for (const double log : logs) estimate.variance += std::pow(log - mean, 2) / (kept * (kept - 1));
  return estimate;
}

}  // namespace

std::vector<std::optional<Interval>> change_intervals(const std::vector<RowPair>& pairs,
                                                      double confidence) {
  std::vector<std::optional<Interval>> intervals;
  for (const auto& [before, after] : pairs) {
    auto& interval = intervals.emplace_back();
    if (std::min(before->samples.size(), after->samples.size()) < least_samples) continue;
    const auto a = trimmed_mean(before->samples), b = trimmed_mean(after->samples);
    const double variance = a.variance + b.variance;
    const double freedom =
        variance * variance /
        (a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom);
    const double reach =
        t_critical((1 - confidence) / 2 / pairs.size(), freedom) * std::sqrt(variance);
    const double change = b.value - a.value;
    interval = {std::exp(change), std::exp(change - reach), std::exp(change + reach)};
  }
  return intervals;
}

}  // namespace tilework::bench
