// Draws bandwidth against size as SVG that needs no style sheet or script.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace tilework::bench {

/// Bytes per second.
struct Speed {
  double typical = 0;
  double low = 0;  // the spread of the samples
  double high = 0;
};

/// By the bytes of one call.
using Curve = std::map<double, Speed>;

struct Panel {
  std::string title, subtitle;
  std::map<std::string, Curve> implementations;
  Curve copy_limit;
};

struct Chart {
  std::string title;
  std::vector<std::string> implementations;  // in the order of their colours
  std::vector<Panel> panels;
};

/// The colour of the implementation at this place in a list, in which ours is first.
std::string colour_of(std::size_t place);

/// One SVG element with the panels side by side, all on the same scales. Every panel needs at least
/// one point.
std::string draw(const Chart& chart);

}  // namespace tilework::bench
