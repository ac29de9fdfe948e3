// The pieces of HTML and SVG that pages and charts share. Each escapes the text that it is given.
#pragma once

#include <array>
#include <iosfwd>
#include <string>
#include <vector>

#include "answers/remarks.hpp"

namespace tilework::bench {

inline constexpr const char* ink = "#1c2430";
inline constexpr const char* faint_ink = "#5d6877";
inline constexpr const char* grid_ink = "#e3e7ec";
inline constexpr const char* our_ink = "#0b5cad";
inline constexpr const char* win_ink = "#067a54";
inline constexpr const char* loss_ink = "#b2182b";

std::string element(const std::string& tag, const std::string& text,
                    const std::string& attributes = "");

/// The head, and the title as the first heading.
std::string page_opening(const std::string& title);

/// A card for each group that has lines, which is folded unless they are alarming.
std::string remark_cards(const std::vector<Remarks::Group>& groups);

struct Stroke {
  std::string name, colour;
  double width;
  bool dashed;
};

void draw_text(std::ostream& svg, double x, double y, const std::string& text,
               const std::string& attributes = "");

void draw_line(std::ostream& svg, const std::vector<std::array<double, 2>>& points,
               const Stroke& stroke);

}  // namespace tilework::bench
