// Measures how far the nodes of one platform differ.
#pragma once

#include <string>
#include <vector>

#include "answers/results.hpp"

namespace tilework::bench {

/// The speeds of one case over all nodes and devices, as multiples of their median.
struct Spread {
  std::string platform;
  std::string problem;
  std::vector<double> speeds;  // rising
  std::string slowest_host;
};

/// One entry for each case of ours that was measured more than once, by platform.
std::vector<Spread> spreads(const Results& results);

}  // namespace tilework::bench
