// Writes the parts of the HTML page. Every name passes through `element` or `markup_text`.
#include "answers/page.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "answers/bandwidth.hpp"
#include "answers/hardware.hpp"
#include "answers/markup.hpp"
#include "answers/overview.hpp"
#include "answers/portability.hpp"
#include "answers/spread.hpp"
#include "model/statistics.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

std::string bar(double fraction, const std::string& colour) {
  return "<span class=bar><i style='width:" + percent_text(std::min(fraction, 1.0)) +
         ";background:" + colour + "'></i></span>";
}

// A strip with a dot for each speed, the middle half as a box, and the median as a line.
std::string strip(const std::vector<double>& speeds, double reach) {
  constexpr int width = 360;
  const auto x = [&](double speed) {
    return std::lround(width / 2.0 + (width / 2.0 - 4) * std::log(speed) / reach);
  };
  std::ostringstream svg;
  const auto low = x(quantile(speeds, 0.25));
  svg << "<svg width='" << width << "' height='16'><path stroke='#dde2e9' d='M0 8H" << width
      << "'/><rect fill='#c5d9ee' y='1' height='14' x='" << low << "' width='"
      << x(quantile(speeds, 0.75)) - low << "'/><path stroke='#1c2430' d='M" << width / 2
      << " 0V16'/><path stroke='#0b5cad' stroke-width='5' stroke-linecap='round' d='";
  long previous = -width;
  for (const double speed : speeds) {
    if (std::exchange(previous, x(speed)) != x(speed)) svg << "M" << previous << " 8h0";
  }
  svg << "'/></svg>";
  return svg.str();
}

class Page {
 public:
  explicit Page(const Results& results)
      : results_(results), sections_(results.sections()), spreads_(spreads(results)) {
    html_ << page_opening("Tilework benchmark report");
    write_introduction();
    write_expectations();
    write_overview();
    write_platforms();
    html_ << remark_cards(results.remarks.groups(Remarks::Part::notes));
    for (std::size_t i = 0; i < sections_.size(); ++i) write_section(i);
    write_portability();
    write_spread();
    html_ << "</html>\n";
  }

  [[nodiscard]] std::string text() const { return html_.str(); }

 private:
  void write_introduction() {
    const auto& dates = results_.dates;
    const auto period = dates.empty() ? ""
                                      : ", measured " + *dates.begin() +
                                            (dates.size() > 1 ? " to " + *dates.rbegin() : "");
    html_ << element("p", counted(results_.problems.size(), "problem") + " on " +
                              counted(results_.platforms.size(), "platform") + period + ".")
          << "\n";
  }

  void write_expectations() {
    auto groups = results_.remarks.groups(Remarks::Part::verdicts);
    groups.push_back(results_.remarks.met());
    html_ << element("p", results_.remarks.tally(), "class=tally") << remark_cards(groups);
  }

  void write_overview() {
    html_ << "<h2>Overview</h2><p>The speed of one large problem of each workload, with bars on "
             "one scale across a line. Below it, how all its problems fared against the best "
             "peer.</p><div class=card><table class=overview><thead><tr><th>";
    for (const auto& [platform, hosts] : results_.platforms) {
      html_ << "<th class='first platform'>" << markup_text(results_.short_name(platform))
            << element("small", platform.hardware);
    }
    for (const OverviewLine& line : overview(results_, sections_)) {
      const auto target = "href=#workload" + std::to_string(line.section - sections_.data());
      html_ << "\n<tbody><tr><th class=wrap>" << element("a", line.section->workload, target)
            << element("small", line.section->label(*line.problem));
      for (const auto& [platform, hosts] : results_.platforms) {
        html_ << "<td class=first>";
        if (line.showings.contains(platform)) write_showing(line, line.showings.at(platform));
      }
    }
    html_
        << "</table></div>\n<p>Times are medians of validated results. GB/s counts each input and "
           "output byte once. The copy limit is the fastest copy of as many bytes on the same "
           "platform; * marks data that fit in cache, and ~ a call that is bound by launch time. "
           "Above 1&times;, ours is faster than the best peer; a ratio in brackets is within "
           "the noise, and a tie. In charts, a whisker spans the middle 80% of the samples.</p>\n"
           "<nav><a href=#portability>Portability</a>"
        << (spreads_.empty() ? "" : "<a href=#spread>Spread over nodes</a>") << "</nav>\n";
  }

  void write_showing(const OverviewLine& line, const Showing& showing) {
    if (const Cell* cell = showing.cell) {
      const double share = cell->fraction_of_copy();
      html_ << element("b", cell->rate_text(" GB/s"))
            << (share > 0 ? ", " + percent_text(share) + " of copy" : "")
            << element("span", cell->mark(), "class=mark")
            << bar(line.fastest > 0 ? cell->rate() / line.fastest : 0, our_ink);
      if (showing.problem != line.problem) {
        html_ << element("small", line.section->label(*showing.problem));
      }
    }
    const auto count = [](int number, const std::string& outcome, const char* attributes) {
      return number > 0 ? element("span", std::to_string(number) + " " + outcome, attributes) : "";
    };
    html_ << "<small>"
          << join({showing.has_failed ? element("span", "failed", "class=loss") : "",
                   count(showing.misses, "below expectation", "class=loss"),
                   count(showing.wins, "won", "class=win"), count(showing.ties, "tied", ""),
                   count(showing.losses, "lost", "class=loss")},
                  ", ")
          << "</small>";
  }

  void write_platforms() {
    html_ << "<div class=card><table><thead><tr><th class=text>platform<th class=text>hardware"
             "<th class=text>hosts<th class=text>build<tbody>\n";
    for (const auto& [platform, hosts] : results_.platforms) {
      html_ << "<tr>" << element("th", results_.short_name(platform), "class=strong");
      for (const auto& text : {platform.hardware, first_few({hosts.begin(), hosts.end()}),
                               build_text(results_.builds[platform.build])}) {
        html_ << element("td", text, "class='text wrap'");
      }
    }
    html_ << "</table></div>\n";
  }

  void write_section(std::size_t index) {
    const Section& section = sections_[index];
    html_ << element("h2", section.title(), "id=workload" + std::to_string(index));
    for (const Chart& chart : bandwidth_charts(results_, section)) {
      html_ << "<div class=card>" << draw(chart) << "</div>\n";
    }
    std::set<Platform> platforms;
    for (const Problem* problem : section.problems) {
      for (const auto& [platform, cells] : problem->cells) platforms.insert(platform);
    }
    html_ << "<div class=card><table" << (platforms.size() > 3 ? " class=crowded" : "")
          << "><thead><tr><th><th>";
    for (const Platform& platform : platforms) {
      html_ << element("th", results_.name(platform), "colspan=4 class=first");
    }
    html_ << "<tr><th><th>";
    for (std::size_t i = 0; i < platforms.size(); ++i) {
      html_ << "<th class=first>time<th>GB/s<th>of copy<th>vs peer";
    }
    for (const Problem* problem : section.problems) {
      start_group(section.label(*problem));
      for (std::size_t place = 0; place < section.implementations.size(); ++place) {
        const std::string& impl = section.implementations[place];
        if (!problem->implementations.contains(impl)) continue;
        start_line(impl, colour_of(place));
        for (const Platform& platform : platforms)
          write_figures(*problem, platform, impl, colour_of(place));
      }
    }
    html_ << "</table></div>\n";
  }

  // The label has an empty line of its own, from which it spans the group.
  void start_group(const std::string& label) {
    html_ << "<tbody><tr>" << element("th", label, "rowspan=0 class='strong wrap'");
  }

  void start_line(const std::string& impl, const std::string& colour) {
    html_ << "\n<tr" << (results_.ours.contains(impl) ? ">" : " class=faint>")
          << "<th><span class=dot style=background:" << colour << "></span>" << markup_text(impl);
  }

  void write_figures(const Problem& problem, const Platform& platform, const std::string& impl,
                     const std::string& colour) {
    const Cell* cell = problem.find(platform, impl);
    if (cell == nullptr || !cell->timed()) {
      html_ << "<td class='first loss'>" << (cell == nullptr ? "" : "failed") << "<td colspan=3>";
      return;
    }
    html_ << element("td", duration_text(cell->time()),
                     "class=first title='" + markup_text(cell->call) + "'")
          << element("td", cell->rate_text()) << "<td>";
    if (const double share = cell->fraction_of_copy(); share > 0) {
      html_ << percent_text(share) << element("span", cell->mark(), "class=mark")
            << bar(share, colour);
    }
    if (const auto lead = results_.lead(problem, platform, impl)) {
      const char* style = lead->is_tie ? "faint" : lead->ratio < 1 ? "loss" : "win";
      html_ << element("td", lead->text("×"),
                       "title='against " + markup_text(lead->peer) + "' class=" + style);
    } else {
      html_ << "<td>";
    }
  }

  void write_portability() {
    html_ << "<h2 id=portability>Performance portability</h2><p>An implementation's efficiency on "
             "a platform is its speed as a share of the fastest implementation there. Its score "
             "is the harmonic mean over the platforms (Pennycook, Sewall and Lee), and 0 if it "
             "fails or is missing on one. The last column scores the share of the copy limit "
             "instead.</p><div class=card><table><thead><tr><th><th>";
    for (const auto& [platform, hosts] : results_.platforms) {
      html_ << element("th", results_.name(platform), "class=wrap");
    }
    html_ << "<th class='first platform'>score<th class=platform>of copy limit";
    if (sections_.size() > 1) write_scores(results_.whole());
    for (const Section& section : sections_) write_scores(section);
    html_ << "</table></div>\n";
  }

  void write_scores(const Section& section) {
    start_group(section.workload);
    std::size_t place = 0;
    for (const Portability& score : portability(section)) {
      const std::string colour = colour_of(place++);
      start_line(score.impl, colour);
      for (const auto& [platform, hosts] : results_.platforms) {
        const auto found = score.efficiency.find(platform);
        html_ << "<td>" << (found == score.efficiency.end() ? "" : percent_text(found->second));
      }
      html_ << "<td class=first>" << percent_text(score.of_best) << bar(score.of_best, colour)
            << "<td>" << percent_text(score.of_copy) << bar(score.of_copy, colour);
    }
  }

  void write_spread() {
    if (spreads_.empty()) return;
    double reach = std::log(1.05);
    for (const Spread& spread : spreads_) {
      reach = std::max({reach, -std::log(spread.speeds.front()), std::log(spread.speeds.back())});
    }
    html_ << "<h2 id=spread>Spread over nodes</h2><p>Speed against the median of the platform. "
             "Each dot is a node or device, slower ones to the left, and the box holds the middle "
             "half. All strips have one scale.</p><div class=card><table><thead><tr><th>"
             "<th>count<th>slowest<th><th>fastest<th class=text>slowest on";
    std::string platform;
    for (const Spread& spread : spreads_) {
      if (std::exchange(platform, spread.platform) != spread.platform) {
        html_ << "<tbody><tr>" << element("th", platform, "colspan=6 class=strong");
      }
      html_ << "\n<tr>" << element("th", spread.problem, "class=wrap") << "<td>"
            << spread.speeds.size() << "<td>" << change_text(spread.speeds.front())
            << "<td style=width:360px>" << strip(spread.speeds, reach) << "<td>"
            << change_text(spread.speeds.back())
            << element("td", spread.slowest_host, "class=text");
    }
    html_ << "</table></div>\n";
  }

  const Results& results_;
  std::vector<Section> sections_;
  std::vector<Spread> spreads_;
  std::ostringstream html_;
};

}  // namespace

std::string html_page(const Results& results) { return Page(results).text(); }

}  // namespace tilework::bench
