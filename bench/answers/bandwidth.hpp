// Chooses the charts of bandwidth against size that merged results can give.
#pragma once

#include <vector>

#include "answers/chart.hpp"
#include "answers/results.hpp"

namespace tilework::bench {

/// A chart for each set of problems that differ only in size, with a panel for each platform.
std::vector<Chart> bandwidth_charts(const Results& results, const Section& section);

}  // namespace tilework::bench
