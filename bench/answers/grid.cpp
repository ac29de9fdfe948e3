// Measures and pads the cells of a grid.
#include "answers/grid.hpp"

#include <algorithm>
#include <numeric>
#include <string_view>

#include "model/text.hpp"

namespace tilework::bench {
namespace {

constexpr std::string_view column_gap = "  ";
constexpr std::string_view group_gap = " | ";

std::size_t characters(const std::string& utf8) {
  return static_cast<std::size_t>(
      std::count_if(utf8.begin(), utf8.end(), [](unsigned char c) { return (c & 0xc0U) != 0x80; }));
}

std::string padded(const std::string& text, std::size_t width, char alignment) {
  const std::string padding(width - characters(text), ' ');
  return alignment == 'r' ? padding + text : text + padding;
}

void widen(std::vector<std::size_t>& widths, const Grid::Cells& cells) {
  widths.resize(std::max(widths.size(), cells.size()));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    widths[i] = std::max(widths[i], characters(cells[i]));
  }
}

}  // namespace

Grid::Cells Grid::grouped(const Cells& cells, const std::vector<std::size_t>& widths) const {
  Cells groups;
  std::size_t column = 0;
  for (const auto& alignments : groups_) {
    Cells parts;
    for (const char alignment : alignments) {
      parts.push_back(padded(cells.at(column), widths[column], alignment));
      ++column;
    }
    groups.push_back(join(parts, column_gap));
  }
  return groups;
}

Grid::Widths Grid::widths() const {
  Widths result;
  for (const auto& line : lines_) {
    if (line.kind == Kind::cells) widen(result.columns, line.cells);
  }
  for (const auto& line : lines_) {
    if (line.kind == Kind::cells) widen(result.groups, grouped(line.cells, result.columns));
    if (line.kind == Kind::titles) widen(result.groups, line.cells);
  }
  return result;
}

std::size_t Grid::width() const {
  const auto groups = widths().groups;
  return std::accumulate(groups.begin(), groups.end(), (groups_.size() - 1) * group_gap.size());
}

std::string Grid::text() const {
  const auto [columns, groups] = widths();
  std::string result;
  for (const auto& line : lines_) {
    auto parts = line.kind == Kind::cells ? grouped(line.cells, columns) : line.cells;
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) parts[i] = padded(parts[i], groups[i], 'l');
    auto joined = printable(join(parts, group_gap));
    joined.erase(joined.find_last_not_of(' ') + 1);
    result += joined + "\n";
  }
  return result;
}

}  // namespace tilework::bench
