// Picks the problem that stands for a workload, and counts how the others fared.
#include "answers/overview.hpp"

#include <algorithm>

namespace tilework::bench {
namespace {

const Problem* foremost_problem(const Section& section) {
  const auto rank = [&](const Problem* problem) {
    int platforms = 0;
    for (const auto& [platform, cells] : problem->cells) {
      const Cell* cell = problem->find(platform, section.implementations.front());
      if (cell != nullptr && cell->timed()) ++platforms;
    }
    return std::pair(platforms, problem->bytes);
  };
  return *std::max_element(section.problems.begin(), section.problems.end(),
                           [&](const Problem* a, const Problem* b) { return rank(a) < rank(b); });
}

void add_problem(const Results& results, const Problem& problem, OverviewLine& line) {
  const std::string& impl = line.section->implementations.front();
  for (const auto& [platform, cells] : problem.cells) {
    const Cell* cell = problem.find(platform, impl);
    if (cell == nullptr || (!cell->timed() && !cell->failed)) continue;
    Showing& showing = line.showings[platform];
    showing.has_failed |= cell->failed;
    if (!cell->timed()) continue;
    if (cell->misses_expectation) ++showing.misses;
    if (const auto lead = results.lead(problem, platform, impl)) {
      ++(lead->is_tie ? showing.ties : lead->ratio > 1 ? showing.wins : showing.losses);
    }
    const bool is_larger = showing.problem == nullptr || problem.bytes > showing.problem->bytes;
    if (&problem == line.problem || (is_larger && showing.problem != line.problem)) {
      showing.problem = &problem;
      showing.cell = cell;
    }
  }
}

}  // namespace

std::vector<OverviewLine> overview(const Results& results, const std::vector<Section>& sections) {
  std::vector<OverviewLine> lines;
  for (const Section& section : sections) {
    OverviewLine& line = lines.emplace_back();
    line.section = &section;
    line.problem = foremost_problem(section);
    for (const Problem* problem : section.problems) add_problem(results, *problem, line);
    for (const auto& [platform, showing] : line.showings) {
      if (showing.cell) line.fastest = std::max(line.fastest, showing.cell->rate());
    }
  }
  return lines;
}

}  // namespace tilework::bench
