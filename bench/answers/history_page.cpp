// Lists what needs attention, and draws each case's time against the date.
#include "answers/history_page.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "answers/markup.hpp"
#include "model/dates.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

// All plots of a page have the same dates. Times are on a logarithmic scale.
class TrendPlot {
 public:
  TrendPlot(const History& history, const Trend& trend) : history_(history), trend_(trend) {
    constexpr double least_range = 0.3;  // so that noise does not look like a trend
    const auto times = trend.times();
    const auto [low, high] = std::minmax_element(times.begin(), times.end());
    range_ = std::max(1.1 * (*high - *low), least_range);
    lowest_ = (*low + *high - range_) / 2;
  }

  [[nodiscard]] std::string text() const {
    std::ostringstream svg;
    svg << "<svg role='img' viewBox='0 0 " << right + 8 << " " << bottom + 20
        << "' font-size='11' fill='" << faint_ink << "'>\n";
    draw_axes(svg);
    draw_readings(svg);
    draw_levels(svg);
    svg << "</svg>";
    return svg.str();
  }

 private:
  static constexpr double left = 56, right = 520, top = 18, bottom = 130;

  void draw_axes(std::ostream& svg) const {
    for (const double share : {0.0, 0.5, 1.0}) {
      const double time = lowest_ + share * range_;
      draw_line(svg, {{left, y(time)}, {right, y(time)}}, {"", grid_ink, 1, false});
      draw_text(svg, left - 6, y(time) + 4, duration_text(std::exp(time)), "text-anchor='end'");
    }
    draw_text(svg, left, bottom + 16, history_.first_date.substr(0, 10));
    draw_text(svg, right, bottom + 16, history_.last_date.substr(0, 10), "text-anchor='end'");
  }

  void draw_readings(std::ostream& svg) const {
    svg << "<path stroke='#7fa9d6' stroke-width='4' stroke-linecap='round' d='";
    for (const Reading& reading : trend_.readings) {
      svg << "M" << x(*reading.context) << " " << y(reading.time) << "h0";
    }
    const Reading& last = trend_.readings.back();
    svg << "'/><circle r='4' cx='" << x(*last.context) << "' cy='" << y(last.time) << "' fill='"
        << (trend_.latest == Latest::slower ? loss_ink : our_ink) << "'/>\n";
  }

  void draw_levels(std::ostream& svg) const {
    for (const auto& [first, end, time] : trend_.levels.levels) {
      draw_line(svg,
                {{x(*trend_.readings[first].context), y(time)},
                 {x(*trend_.readings[end - 1].context), y(time)}},
                {"", our_ink, 2, false});
    }
    for (const LastingChange& change : trend_.changes) {
      const double place = x(*change.first);
      const std::string colour = change.ratio > 1 ? loss_ink : win_ink;
      svg << "<g>"
          << element(
                 "title",
                 join({minute_of(*change.first), commit_of(*change.first), change.cause}, ", "));
      draw_line(svg, {{place, top - 4}, {place, bottom}}, {"", colour, 1, true});
      draw_text(svg, std::min(place, right - 16), top - 7, change_text(change.ratio),
                "text-anchor='middle' fill='" + colour + "'");
      svg << "</g>\n";
    }
  }

  [[nodiscard]] double x(const Context& context) const {
    const auto since_start = [&](const std::string& date) {
      return static_cast<double>(time_between(history_.first_date, date).count());
    };
    const double share = since_start(context.date) / std::max(since_start(history_.last_date), 1.0);
    return std::round(left + 4 + (right - left - 8) * share);
  }

  [[nodiscard]] double y(double time) const {
    return std::round(bottom - (bottom - top) * (time - lowest_) / range_);
  }

  const History& history_;
  const Trend& trend_;
  double lowest_, range_;
};

std::string verdict_text(const Trend& trend) {
  return join({latest_name(trend.latest), trend.latest_text()}, ": ");
}

void write_alarms(std::ostream& html, const History& history) {
  std::string lines;
  for (const auto& [machine, cases] : history.trends) {
    for (const auto& [name, trend] : cases) {
      if (trend.latest > Latest::cannot_tell) continue;
      lines += "<tr>" + element("th", machine) + element("td", name, "class='text wrap'") +
               element("td", verdict_text(trend), "class='text wrap loss'") + "\n";
    }
  }
  if (lines.empty()) return;
  html << "<h2>The latest run</h2><div class=card><table>" << lines << "</table></div>\n";
}

void write_changes(std::ostream& html, const History& history) {
  const auto changes = history.changes();
  html << "<h2>Lasting changes</h2>";
  if (changes.empty()) {
    html << "<p>None.</p>\n";
    return;
  }
  html << "<div class=card><table><thead><tr><th class=text>first run<th class=text>commit"
          "<th class=text>on<th class=text>case<th>time<th class=text>what changed<tbody>\n";
  for (const auto& [machine, name, change] : changes) {
    html << "<tr>" << element("th", minute_of(*change.first));
    for (const auto& text : {commit_of(*change.first), machine, name}) {
      html << element("td", text, "class='text wrap'");
    }
    html << element("td", change_text(change.ratio), change.ratio > 1 ? "class=loss" : "class=win")
         << element("td", change.cause, "class='text wrap'") << "\n";
  }
  html << "</table></div>\n";
}

}  // namespace

std::string history_page(const History& history) {
  std::ostringstream html;
  html << page_opening("Tilework benchmark history") << element("p", history.summary())
       << "<p>A dot is the median time of one run, and a line the level of several. Lower is "
          "faster.</p>\n";
  write_alarms(html, history);
  write_changes(html, history);
  html << remark_cards(history.remarks.groups(Remarks::Part::notes));
  for (const auto& [machine, cases] : history.trends) {
    html << element("h2", machine) << "<div class=plots>\n";
    for (const auto& [name, trend] : cases) {
      html << "<figure class=card><figcaption>" << element("b", name) << "<br>"
           << element("span", verdict_text(trend),
                      trend.latest <= Latest::slower ? "class=loss" : "class=faint")
           << "</figcaption>" << (trend.readings.empty() ? "" : TrendPlot(history, trend).text())
           << "</figure>\n";
    }
    html << "</div>\n";
  }
  html << "</html>\n";
  return html.str();
}

}  // namespace tilework::bench
