// Writes elements of HTML and SVG.
#include "answers/markup.hpp"

#include <ostream>

#include "answers/page_style.hpp"
#include "model/text.hpp"

namespace tilework::bench {

std::string element(const std::string& tag, const std::string& text,
                    const std::string& attributes) {
  return "<" + join({tag, attributes}, " ") + ">" + markup_text(text) + "</" + tag + ">";
}

std::string page_opening(const std::string& title) {
  return page_head + element("title", title) + "\n" + element("h1", title) + "\n";
}

std::string remark_cards(const std::vector<Remarks::Group>& groups) {
  std::string html;
  for (const auto& [title, lines, is_alarming] : groups) {
    if (lines.empty()) continue;
    html += is_alarming ? "<details class='card remark alarming' open>"
                        : "<details class='card remark'>";
    html += element("summary", title + " (" + std::to_string(lines.size()) + ")") + "<ul>";
    for (const auto& line : lines) html += element("li", line) + "\n";
    html += "</ul></details>\n";
  }
  return html;
}

void draw_text(std::ostream& svg, double x, double y, const std::string& text,
               const std::string& attributes) {
  svg << "<text x='" << x << "' y='" << y << "' " << attributes << ">" << markup_text(text)
      << "</text>\n";
}

void draw_line(std::ostream& svg, const std::vector<std::array<double, 2>>& points,
               const Stroke& stroke) {
  svg << "<polyline fill='none' stroke-linejoin='round' stroke='" << stroke.colour
      << "' stroke-width='" << stroke.width << (stroke.dashed ? "' stroke-dasharray='6 4" : "")
      << "' points='";
  for (const auto& [x, y] : points) svg << x << "," << y << " ";
  svg << "'/>\n";
}

}  // namespace tilework::bench
