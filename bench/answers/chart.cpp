// Lays out the panels, axes, curves and legend of a chart.
#include "answers/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <sstream>

#include "answers/markup.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

constexpr double chart_width = 1080;
constexpr double chart_margin = 16;
constexpr double title_height = 34;
constexpr double panel_height = 290;
constexpr double legend_line = 22;
constexpr std::size_t panels_across = 3;

Stroke copy_stroke() { return {"copy limit", ink, 1.5, true}; }

Stroke stroke_of(const Chart& chart, std::size_t place) {
  return {chart.implementations[place], colour_of(place), place == 0 ? 3 : 1.6, false};
}

// SVG neither wraps nor clips text, so a name that may be wider than `room` is squeezed into it.
void draw_name(std::ostream& svg, double x, double y, const std::string& name, double room,
               int font_size, const std::string& attributes = "") {
  constexpr double letter_width = 0.62;  // in font sizes, for a broad typeface
  const bool fits = letter_width * font_size * static_cast<double>(name.size()) <= room;
  draw_text(
      svg, x, y, name,
      join({"font-size='" + std::to_string(font_size) + "'", attributes,
            fits ? "" : "lengthAdjust='spacingAndGlyphs' textLength='" + decimals(room, 0) + "'"},
           " "));
}

std::string bold() { return "font-weight='600' fill='" + std::string(ink) + "'"; }

// The least of 1, 2 and 5 times a power of ten that is not below the value.
double round_step(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= value) return factor * power;
  }
  return 10 * power;
}

std::string power_of_two_bytes(int exponent) {
  const int unit = std::clamp(exponent / 10, 0, 4);
  return decimals(std::exp2(exponent - 10 * unit), 0) + " " +
         std::array{"B", "KiB", "MiB", "GiB", "TiB"}.at(unit);
}

// The speeds that get a line of the grid, from the bottom of the plot to its top.
std::vector<double> linear_ticks(double fastest) {
  const double step = round_step(fastest / 6);
  std::vector<double> ticks{0};
  while (ticks.back() < fastest) ticks.push_back(step * static_cast<double>(ticks.size()));
  return ticks;
}

std::vector<double> logarithmic_ticks(double slowest, double fastest) {
  std::vector<double> ticks{std::pow(10, std::floor(std::log10(slowest)))};
  while (ticks.back() < fastest) ticks.push_back(10 * ticks.back());
  return ticks;
}

// The plotting area of every panel of a chart. Sizes are on a logarithmic scale. Bandwidth is on a
// linear one from zero, unless that would flatten a whole panel, as a GPU does to a CPU.
class Plot {
 public:
  Plot(const Chart& chart, double width) : right_(width - 28) {
    constexpr double widest_linear_ratio = 5;
    double slowest = std::numeric_limits<double>::max();
    std::vector<double> peaks;
    const auto cover = [&](const Curve& curve) {
      for (const auto& [bytes, speed] : curve) {
        first_ = std::min(first_, std::log2(bytes) - 0.4);
        last_ = std::max(last_, std::log2(bytes) + 0.4);
        slowest = std::min(slowest, speed.low);
        peaks.back() = std::max(peaks.back(), speed.high);
      }
    };
    for (const Panel& panel : chart.panels) {
      peaks.push_back(0);
      for (const auto& [name, curve] : panel.implementations) cover(curve);
      cover(panel.copy_limit);
    }
    first_ = std::min(first_, std::floor(last_));  // At least one tick is in range.
    const auto [lowest, highest] = std::minmax_element(peaks.begin(), peaks.end());
    is_logarithmic_ = *highest > widest_linear_ratio * *lowest;
    ticks_ = is_logarithmic_ ? logarithmic_ticks(slowest, *highest) : linear_ticks(*highest);
  }

  void draw_axes(std::ostream& svg) const {
    const Stroke grid{"", grid_ink, 1, false};
    for (const double tick : ticks_) {
      draw_line(svg, {{left, y(tick)}, {right_, y(tick)}}, grid);
      draw_text(svg, left - 6, y(tick) + 4, number_text(tick / 1e9), "text-anchor='end'");
    }
    const int stride = static_cast<int>(std::ceil((last_ - first_) * 60 / (right_ - left)));
    for (auto exponent = static_cast<int>(std::ceil(first_)); exponent <= last_;
         exponent += stride) {
      const double place = x(std::exp2(exponent));
      draw_line(svg, {{place, top}, {place, bottom + 4}}, grid);
      draw_text(svg, place, bottom + 18, power_of_two_bytes(exponent), "text-anchor='middle'");
    }
    draw_text(svg, left - 6, top - 14, "GB/s", "text-anchor='end'");
    draw_text(svg, (left + right_) / 2, bottom + 36, "bytes read and written by one call",
              "text-anchor='middle'");
  }

  void draw_curve(std::ostream& svg, const Curve& curve, const Stroke& stroke) const {
    std::vector<std::array<double, 2>> points;
    for (const auto& [bytes, speed] : curve) points.push_back({x(bytes), y(speed.typical)});
    draw_line(svg, points, stroke);
    for (const auto& [bytes, speed] : curve) {
      if (speed.low < speed.high) {
        svg << "<path stroke='" << stroke.colour << "' d='M" << x(bytes) - 5 << " " << y(speed.low)
            << "h10h-5V" << y(speed.high) << "h-5h10' fill='none'/>\n";
      }
      svg << "<circle cx='" << x(bytes) << "' cy='" << y(speed.typical) << "' r='"
          << stroke.width + 1 << "' fill='" << stroke.colour << "'><title>"
          << markup_text(stroke.name) << ": " << three_digits(speed.typical / 1e9) << " GB/s at "
          << bytes_text(bytes) << "</title></circle>\n";
    }
  }

  static constexpr double left = 44, top = 50, bottom = panel_height - 52;

 private:
  [[nodiscard]] double x(double bytes) const {
    return left + (right_ - left) * (std::log2(bytes) - first_) / (last_ - first_);
  }
  [[nodiscard]] double y(double speed) const {
    const double share = is_logarithmic_ ? std::log(speed / ticks_.front()) /
                                               std::log(ticks_.back() / ticks_.front())
                                         : speed / ticks_.back();
    return bottom - (bottom - top) * share;
  }

  double right_;
  double first_ = std::numeric_limits<double>::max(), last_ = 0;
  bool is_logarithmic_;
  std::vector<double> ticks_;
};

void draw_panel(std::ostream& svg, const Panel& panel, double width, const Chart& chart) {
  const Plot plot(chart, width);
  const double indent = Plot::left + 6;
  draw_name(svg, indent, 20, panel.title, width - indent, 13, bold());
  draw_name(svg, indent, 36, panel.subtitle, width - indent, 11);
  plot.draw_axes(svg);
  // Backwards, so that ours lies above the peers.
  for (std::size_t place = chart.implementations.size(); place-- > 0;) {
    const auto curve = panel.implementations.find(chart.implementations[place]);
    if (curve != panel.implementations.end())
      plot.draw_curve(svg, curve->second, stroke_of(chart, place));
  }
  plot.draw_curve(svg, panel.copy_limit, copy_stroke());
}

// Returns the height that it took.
double draw_legend(std::ostream& svg, const Chart& chart, double top) {
  std::vector<Stroke> strokes;
  for (std::size_t place = 0; place < chart.implementations.size(); ++place) {
    const Stroke stroke = stroke_of(chart, place);
    const auto shows = [&](const Panel& panel) {
      return panel.implementations.contains(stroke.name);
    };
    if (std::any_of(chart.panels.begin(), chart.panels.end(), shows)) strokes.push_back(stroke);
  }
  strokes.push_back(copy_stroke());
  double x = chart_margin + Plot::left;
  double y = top + legend_line / 2;
  for (const auto& stroke : strokes) {
    const double width = 52 + 7 * static_cast<double>(stroke.name.size());
    if (x + width > chart_width) {
      x = chart_margin + Plot::left;
      y += legend_line;
    }
    draw_line(svg, {{x, y}, {x + 26, y}}, stroke);
    draw_text(svg, x + 32, y + 4, stroke.name, "font-size='12' fill='" + std::string(ink) + "'");
    x += width;
  }
  return y + legend_line - top;
}

}  // namespace

std::string colour_of(std::size_t place) {
  constexpr std::array peers{"#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#7a4fb5",
                             "#8c6d31", "#8a949e", "#a3b018", "#b2182b", "#17becf"};
  return place == 0 ? our_ink : peers.at((place - 1) % peers.size());
}

std::string draw(const Chart& chart) {
  std::ostringstream body;
  const std::size_t count = chart.panels.size();
  const std::size_t across = count == 4 ? 2 : std::min(count, panels_across);
  const double width = (chart_width - 2 * chart_margin) / static_cast<double>(across);
  double height = title_height;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % across == 0) height += panel_height;
    body << "<g transform='translate(" << chart_margin + width * static_cast<double>(i % across)
         << " " << height - panel_height << ")'>\n";
    draw_panel(body, chart.panels[i], width, chart);
    body << "</g>\n";
  }
  height += draw_legend(body, chart, height);

  std::ostringstream svg;
  svg << "<svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 " << chart_width << " "
      << height << "' font-family='system-ui, sans-serif' font-size='11' fill='" << faint_ink
      << "'>\n<title>" << markup_text(chart.title) << "</title>\n"
      << "<rect width='100%' height='100%' rx='8' fill='#fff'/>\n";
  draw_name(svg, chart_margin, 26, chart.title, chart_width - 2 * chart_margin, 15, bold());
  svg << body.str() << "</svg>\n";
  return svg.str();
}

}  // namespace tilework::bench
