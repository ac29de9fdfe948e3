// Draws bandwidth against size as SVG that needs no style sheet or script.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace tilework::bench {

/// Bytes per second, by the bytes of one call.
using Curve = std::map<double, double>;

struct Panel {
  std::string title, subtitle;
  std::map<std::string, Curve> implementations;
  Curve copy_limit;
};

struct Chart {
  std::string title;
  std::vector<Panel> panels;
};

/// The colour of an implementation, given all of them with ours first.
std::string colour_of(const std::string& implementation, const std::vector<std::string>& all);

/// One SVG element with the panels side by side. Every panel needs at least one point.
std::string draw(const Chart& chart, const std::vector<std::string>& implementations);

}  // namespace tilework::bench
