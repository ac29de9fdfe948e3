// Sums up each workload on each platform in one figure and a count of wins, ties and losses.
#pragma once

#include <map>
#include <vector>

#include "answers/results.hpp"

namespace tilework::bench {

/// Of a workload's first implementation.
struct Showing {
  const Problem* problem = nullptr;  // that of the line, or else the largest that was timed here
  const Cell* cell = nullptr;        // null if none was
  int wins = 0, ties = 0, losses = 0;
  int misses = 0;  // of the suite's expectations
  bool has_failed = false;
};

struct OverviewLine {
  const Section* section = nullptr;
  const Problem* problem = nullptr;  // the largest of those that were timed on the most platforms
  std::map<Platform, Showing> showings;
  double fastest = 0;
};

/// A line for each section.
std::vector<OverviewLine> overview(const Results& results, const std::vector<Section>& sections);

}  // namespace tilework::bench
