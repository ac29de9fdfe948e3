// Sets the measurements of each case against their median.
#include "answers/spread.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace tilework::bench {
namespace {

Spread spread_of(const Cell& cell, std::string platform, std::string problem) {
  Spread spread{std::move(platform), std::move(problem), {}, {}};
  const double typical = cell.time();
  double longest = 0;
  for (const auto& measurement : cell.measurements) {
    spread.speeds.push_back(typical / measurement.time);
    if (measurement.time > longest) spread.slowest_host = measurement.host;
    longest = std::max(longest, measurement.time);
  }
  std::sort(spread.speeds.begin(), spread.speeds.end());
  return spread;
}

}  // namespace

std::vector<Spread> spreads(const Results& results) {
  std::vector<Spread> result;
  const auto sections = results.sections();
  for (const auto& [platform, hosts] : results.platforms) {
    for (const Section& section : sections) {
      for (const Problem* problem : section.problems) {
        for (const auto& impl : problem->implementations) {
          const Cell* cell = problem->find(platform, impl);
          if (!results.ours.contains(impl) || cell == nullptr || cell->measurements.size() < 2)
            continue;
          const auto name = join(
              {section.workload, section.label(*problem), impl == "tilework" ? "" : impl}, " ");
          result.push_back(spread_of(*cell, results.name(platform), name));
        }
      }
    }
  }
  return result;
}

}  // namespace tilework::bench
