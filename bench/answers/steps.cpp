// Proposes steps by optimal partitioning, and drops the weakest until all that are left stand.
#include "answers/steps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "model/statistics.hpp"

namespace tilework::bench {
namespace {

constexpr double least_noise = 1e-3;  // A coarse clock can make all times equal.
constexpr double stray_deviations = 4;

double squared(double value) { return value * value; }

// A step disturbs only one difference between neighbours.
double noise_between_neighbours(std::span<const double> values) {
  std::vector<double> differences;
  for (std::size_t i = 1; i < values.size(); ++i) differences.push_back(values[i] - values[i - 1]);
  return std::max(robust_deviation(differences) / std::numbers::sqrt2, least_noise);
}

// A running median keeps a lasting step where it is, and passes over shorter excursions.
std::vector<double> without_strays(std::span<const double> values, double limit) {
  const std::size_t width = std::min(2 * lasting_runs - 1, values.size());
  std::vector<double> result(values.begin(), values.end());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto near =
        values.subspan(std::min(i - std::min(i, width / 2), values.size() - width), width);
    const double typical = median({near.begin(), near.end()});
    if (std::abs(values[i] - typical) > limit) result[i] = typical;
  }
  return result;
}

Level level_of(std::span<const double> values, std::size_t first, std::size_t end) {
  return {first, end, mean(values.subspan(first, end - first))};
}

// The levels with the least sum of squared errors, if each of them costs `price` on top.
std::vector<Level> cheapest_levels(std::span<const double> values, double price) {
  const std::size_t count = values.size();
  std::vector<double> sums(count + 1);
  for (std::size_t i = 0; i < count; ++i) sums[i + 1] = sums[i] + values[i] - values[0];
  // Of the first so many values, and without the sum of their squares, which no choice changes.
  std::vector<double> costs(count + 1, std::numeric_limits<double>::max());
  std::vector<std::size_t> last_starts(count + 1);
  costs[0] = 0;
  for (std::size_t end = lasting_runs; end <= count; ++end) {
    for (std::size_t first = 0; first + lasting_runs <= end; ++first) {
      const double gain = squared(sums[end] - sums[first]) / static_cast<double>(end - first);
      const double cost = costs[first] - gain + price;
      if (cost >= costs[end]) continue;
      costs[end] = cost;
      last_starts[end] = first;
    }
  }
  std::vector<Level> levels;
  for (std::size_t end = count; end > 0; end = last_starts[end]) {
    levels.push_back(level_of(values, last_starts[end], end));
  }
  std::reverse(levels.begin(), levels.end());
  return levels;
}

double noise_around(std::span<const double> values, const std::vector<Level>& levels) {
  double squares = 0;
  for (const Level& level : levels) {
    for (std::size_t i = level.first; i < level.end; ++i) {
      squares += squared(values[i] - level.value);
    }
  }
  const auto freedom = static_cast<double>(std::max<std::size_t>(values.size() - levels.size(), 1));
  return std::max(std::sqrt(squares / freedom), least_noise);
}

// The size of a step over the least that counts.
double step_strength(const Level& before, const Level& after, double threshold, double margin) {
  const auto share = [](const Level& level) {
    return 1 / static_cast<double>(level.end - level.first);
  };
  return std::abs(after.value - before.value) /
         std::max(threshold, margin * std::sqrt(share(before) + share(after)));
}

// Dropping a step leaves its neighbours where they suited it, which may no longer be the best
// place.
void settle_step(std::span<const double> values, Level& before, Level& after) {
  const double middle = (before.value + after.value) / 2;
  const double direction = after.value - before.value;
  double cost = 0;
  double least_cost = 0;
  std::size_t best = before.first + lasting_runs;
  for (std::size_t i = best; i + lasting_runs < after.end; ++i) {
    cost += (values[i] - middle) * direction;
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = i + 1;
  }
  before = level_of(values, before.first, best);
  after = level_of(values, best, after.end);
}

}  // namespace

Levels find_levels(std::span<const double> values, double threshold, double risk) {
  const auto count = static_cast<double>(values.size());
  const double rough_noise = noise_between_neighbours(values);
  const auto calm = without_strays(values, std::max(stray_deviations * rough_noise, threshold));
  auto levels = cheapest_levels(calm, (4 + 2 * std::log(count)) * squared(rough_noise));
  while (levels.size() > 1) {
    // A step could have been found at any run, and in either direction.
    const double margin = noise_around(calm, levels) *
                          t_critical(risk / 2 / count, count - static_cast<double>(levels.size()));
    std::vector<double> strengths;
    for (std::size_t i = 0; i + 1 < levels.size(); ++i) {
      strengths.push_back(step_strength(levels[i], levels[i + 1], threshold, margin));
    }
    const auto weakest = std::min_element(strengths.begin(), strengths.end());
    if (*weakest > 1) break;
    const auto joined = levels.begin() + (weakest - strengths.begin());
    joined[0] = level_of(calm, joined[0].first, joined[1].end);
    levels.erase(joined + 1);
    for (std::size_t i = 0; i + 1 < levels.size(); ++i) settle_step(calm, levels[i], levels[i + 1]);
  }
  const double noise = noise_around(calm, levels);
  return {std::move(levels), noise};
}

Baseline rolling_baseline(std::span<const double> values, const Levels& levels, std::size_t window,
                          double risk) {
  constexpr std::size_t runs_for_noise = 60;
  const std::size_t last = values.size() - 1;
  std::size_t first = last - std::min(last, window);
  // The last value must not vouch for itself, so the noise is taken again without it.
  const std::size_t first_for_noise = last - std::min(last, runs_for_noise);
  double squares = 0;
  double freedom = 0;
  double previous = std::numeric_limits<double>::lowest();
  for (const Level& level : levels.levels) {
    // A gain becomes the baseline at once, and a loss only when it fills half of the window.
    if (level.value < previous) first = std::max(first, level.first);
    previous = level.value;
    const std::size_t from = std::max(level.first, first_for_noise);
    const std::size_t end = std::min(level.end, last);
    if (end <= from) continue;
    const double centre = median({values.begin() + from, values.begin() + end});
    for (std::size_t i = from; i < end; ++i) {
      squares += squared(std::min(std::abs(values[i] - centre), stray_deviations * levels.noise));
    }
    freedom += static_cast<double>(end - from - 1);
  }
  const double noise = std::max(std::sqrt(squares / freedom), least_noise);
  const double median_variance = std::numbers::pi / 2 / static_cast<double>(last - first);
  const double error = noise * std::sqrt(1 + median_variance);
  return {median({values.begin() + first, values.end() - 1}), t_critical(risk, freedom) * error,
          normal_critical(risk) * error};
}

}  // namespace tilework::bench
