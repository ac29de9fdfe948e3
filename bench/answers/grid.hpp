// Aligns cells in columns for a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace tilework::bench {

class Grid {
 public:
  using Cells = std::vector<std::string>;

  /// Takes one string for each group of columns, with `l` or `r` for each column's alignment.
  explicit Grid(std::vector<std::string> groups) : groups_(std::move(groups)) {}

  /// Adds a line with a cell for each column.
  void add(Cells cells) { lines_.push_back({Kind::cells, std::move(cells)}); }

  /// Adds a line with a cell for each group.
  void add_titles(Cells titles) { lines_.push_back({Kind::titles, std::move(titles)}); }

  /// Adds a line that takes no part in the alignment.
  void add_heading(std::string text) { lines_.push_back({Kind::heading, {std::move(text)}}); }

  [[nodiscard]] std::size_t width() const;
  [[nodiscard]] std::string text() const;

 private:
  enum class Kind { cells, titles, heading };
  struct Line {
    Kind kind;
    Cells cells;
  };
  struct Widths {
    std::vector<std::size_t> columns, groups;
  };

  [[nodiscard]] Widths widths() const;
  [[nodiscard]] Cells grouped(const Cells& cells, const std::vector<std::size_t>& widths) const;

  std::vector<std::string> groups_;
  std::vector<Line> lines_;
};

}  // namespace tilework::bench
