// Turns the problems of a workload into curves.
#include "answers/bandwidth.hpp"

#include <algorithm>
#include <cmath>

#include "model/statistics.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

Panel panel_of(const std::vector<const Problem*>& sizes, const Platform& platform) {
  Panel panel;
  for (const Problem* problem : sizes) {
    if (!problem->cells.contains(platform)) continue;
    std::vector<double> copy_speeds;
    for (const auto& [impl, cell] : problem->cells.at(platform)) {
      if (!cell.timed() || cell.counts_flops) continue;
      const double speed = cell.rate();
      if (!std::isnormal(speed)) continue;
      const auto samples = cell.samples();
      const double speed_by_time = speed * cell.time();
      const auto speed_at = [&](double share) { return speed_by_time / quantile(samples, share); };
      panel.implementations[impl][problem->bytes] = {speed, std::min(speed, speed_at(0.9)),
                                                     std::max(speed, speed_at(0.1))};
      const double copy_speed = speed / cell.fraction_of_copy();
      if (std::isnormal(copy_speed)) copy_speeds.push_back(copy_speed);
    }
    const double copy = median(copy_speeds);
    if (copy > 0) panel.copy_limit[problem->bytes] = {copy, copy, copy};
  }
  return panel;
}

}  // namespace

std::vector<Chart> bandwidth_charts(const Results& results, const Section& section) {
  std::map<Axes, std::vector<const Problem*>> families;
  for (const Problem* problem : section.problems) {
    Axes others = problem->axes;
    others.erase("size");
    families[others].push_back(problem);
  }
  std::vector<Chart> charts;
  for (const auto& [axes, sizes] : families) {
    if (sizes.size() < 2) continue;
    Chart chart{join({section.workload, axes_text(axes)}, " "), section.implementations, {}};
    for (const auto& [platform, hosts] : results.platforms) {
      Panel panel = panel_of(sizes, platform);
      panel.title = results.short_name(platform);
      panel.subtitle = platform.hardware;
      if (!panel.implementations.empty()) chart.panels.push_back(std::move(panel));
    }
    if (!chart.panels.empty()) charts.push_back(std::move(chart));
  }
  return charts;
}

}  // namespace tilework::bench
