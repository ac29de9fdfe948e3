// Lays out merged results in columns.
#include "answers/table.hpp"

#include <algorithm>
#include <ostream>

#include "answers/grid.hpp"
#include "answers/hardware.hpp"
#include "answers/overview.hpp"
#include "answers/portability.hpp"
#include "answers/results.hpp"
#include "answers/spread.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

constexpr std::size_t terminal_width = 120;
constexpr std::size_t platforms_across = 3;

enum class Peers { best, all };

// Ways to narrow a table, each on top of the one before.
enum class Squeeze { none, peers_as_footnotes, axes_as_headings };

void add_heads(Grid& grid, const Results& results, std::span<const Platform> platforms,
               const Grid::Cells& columns) {
  Grid::Cells titles{""};
  Grid::Cells models{""};
  Grid::Cells heads{""};
  for (const Platform& platform : platforms) {
    titles.push_back(results.short_name(platform));
    models.push_back(results.telling_hardware(platform));
    heads.insert(heads.end(), columns.begin(), columns.end());
  }
  grid.add_titles(titles);
  if (!join(models, "").empty()) grid.add_titles(models);
  grid.add(heads);
}

// The table of a few platforms.
class SpeedTable {
 public:
  SpeedTable(const Results& results, std::span<const Platform> platforms, Peers peers,
             Squeeze squeeze)
      : results_(results),
        platforms_(platforms),
        peers_(peers),
        squeeze_(squeeze),
        grid_(layout()) {
    add_heads(grid_, results, platforms, {"time", "GB/s", "copy ", "vs peer"});
    for (const Section& section : results.sections()) add_section(section);
  }

  [[nodiscard]] std::size_t width() const { return grid_.width(); }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> notes;
    for (const auto& peer : noted_peers_) notes.push_back(footnote(notes.size()) + " " + peer);
    return grid_.text() + (notes.empty() ? "" : printable(join(notes, "  ")) + "\n");
  }

 private:
  static std::string footnote(std::size_t index) { return "[" + std::to_string(index + 1) + "]"; }

  [[nodiscard]] std::vector<std::string> layout() const {
    std::vector<std::string> groups(1 + platforms_.size(), "rrrl");
    groups[0] = "l";
    return groups;
  }

  [[nodiscard]] std::vector<std::string> shown(const Problem& problem,
                                               std::vector<std::string> names) const {
    std::erase_if(names, [&](const auto& impl) {
      return std::none_of(platforms_.begin(), platforms_.end(),
                          [&](const auto& platform) { return problem.find(platform, impl); });
    });
    if (peers_ == Peers::best && !names.empty() && results_.ours.contains(names.front())) {
      std::erase_if(names, [&](const auto& impl) { return !results_.ours.contains(impl); });
    }
    return names;
  }

  void add_section(Section section) {
    std::string heading;
    for (const Problem* problem : section.problems) {
      if (squeeze_ == Squeeze::axes_as_headings) section.common = other_axes(problem->axes);
      auto label = section.label(*problem);
      for (const auto& impl : shown(*problem, section.implementations)) {
        if (std::exchange(heading, section.title()) != section.title()) grid_.add_heading(heading);
        const auto suffix = impl == "tilework" ? "" : "(" + impl + ")";
        Grid::Cells line{"  " + join({std::exchange(label, " "), suffix}, " ")};
        for (const Platform& platform : platforms_) {
          const auto cells = figures(*problem, platform, impl);
          line.insert(line.end(), cells.begin(), cells.end());
        }
        grid_.add(std::move(line));
      }
    }
  }

  Grid::Cells figures(const Problem& problem, const Platform& platform, const std::string& impl) {
    const Cell* cell = problem.find(platform, impl);
    if (cell == nullptr) return {"-", "", "", ""};
    if (!cell->timed()) return {"FAILED", "", "", ""};
    const double share = cell->fraction_of_copy();
    const auto lead = results_.lead(problem, platform, impl);
    return {duration_text(cell->time()), cell->rate_text(),
            (share > 0 ? percent_text(share) : "") + cell->mark(),
            lead ? lead->text("x") + " " + peer_label(lead->peer) : ""};
  }

  std::string peer_label(const std::string& peer) {
    if (squeeze_ == Squeeze::none) return peer;
    const auto index = static_cast<std::size_t>(
        std::find(noted_peers_.begin(), noted_peers_.end(), peer) - noted_peers_.begin());
    if (index == noted_peers_.size()) noted_peers_.push_back(peer);
    return footnote(index);
  }

  const Results& results_;
  std::span<const Platform> platforms_;
  Peers peers_;
  Squeeze squeeze_;
  Grid grid_;
  std::vector<std::string> noted_peers_;
};

std::string fitted_table(const Results& results, std::span<const Platform> platforms, Peers peers) {
  for (const Squeeze squeeze : {Squeeze::none, Squeeze::peers_as_footnotes}) {
    const SpeedTable table(results, platforms, peers, squeeze);
    if (table.width() <= terminal_width) return table.text();
  }
  return SpeedTable(results, platforms, peers, Squeeze::axes_as_headings).text();
}

void print_platforms(std::ostream& out, const Results& results) {
  if (results.problems.empty()) return;
  std::vector<Grid> grids(results.builds.size(), Grid({"lll"}));
  for (const auto& [platform, hosts] : results.platforms) {
    grids[platform.build].add({"  " + results.short_name(platform), platform.hardware,
                               first_few({hosts.begin(), hosts.end()})});
  }
  for (std::size_t build = 0; build < grids.size(); ++build) {
    const auto number = grids.size() > 1 ? " " + std::to_string(build + 1) : "";
    out << "build" << number << ": " << printable(build_text(results.builds[build])) << "\n"
        << grids[build].text();
  }
}

std::vector<std::vector<Platform>> platforms_by(std::size_t count, const Results& results) {
  std::vector<std::vector<Platform>> groups;
  for (const auto& [platform, hosts] : results.platforms) {
    if (groups.empty() || groups.back().size() == count) groups.emplace_back();
    groups.back().push_back(platform);
  }
  return groups;
}

Grid::Cells overview_cells(const OverviewLine& line, const Platform& platform) {
  if (!line.showings.contains(platform)) return {"-", "", ""};
  const Showing& showing = line.showings.at(platform);
  if (showing.has_failed || showing.cell == nullptr) return {"FAILED", "", ""};
  const double share = showing.cell->fraction_of_copy();
  const bool has_peers = showing.wins + showing.ties + showing.losses > 0;
  return {(showing.problem == line.problem ? "" : "!") + showing.cell->rate_text(),
          (share > 0 ? percent_text(share) : "") + showing.cell->mark(),
          has_peers ? join({std::to_string(showing.wins), std::to_string(showing.ties),
                            std::to_string(showing.losses)},
                           "/")
                    : ""};
}

void print_overview(std::ostream& out, const Results& results) {
  constexpr std::size_t most_across = 4;
  if (results.platforms.size() < 2) return;
  const auto sections = results.sections();
  const auto lines = overview(results, sections);
  out << "\nOverview (one large problem; ! is another; w/t/l counts all that were won, tied and "
         "lost against the best peer):\n";
  for (const auto& platforms : platforms_by(most_across, results)) {
    std::vector<std::string> layout(1 + platforms.size(), "rrr");
    layout[0] = "l";
    Grid grid(layout);
    add_heads(grid, results, platforms, {"GB/s", "copy ", "w/t/l"});
    for (const OverviewLine& line : lines) {
      Grid::Cells cells{line.section->workload + " " +
                        axes_text(type_and_size(line.problem->axes))};
      for (const Platform& platform : platforms) {
        const auto own = overview_cells(line, platform);
        cells.insert(cells.end(), own.begin(), own.end());
      }
      grid.add(std::move(cells));
    }
    out << grid.text();
  }
}

void print_speeds(std::ostream& out, const Results& results, Peers peers) {
  if (results.problems.empty()) {
    out << "No case was measured.\n";
    return;
  }
  for (const auto& some : platforms_by(platforms_across, results)) {
    out << "\n" << fitted_table(results, some, peers);
  }
  out << "\ncopy: share of that backend's copy speed for as many bytes (* fits in cache, "
         "~ bound by launch time)\n";
  if (results.peers.empty()) return;
  out << "vs peer: above 1x, ours is faster than the best peer; a ratio in brackets is within the "
         "noise\n";
}

void print_portability(std::ostream& out, const Results& results) {
  if (results.platforms.size() < 2) return;
  Grid grid({"lrrr"});
  grid.add({"", "problems", "of the fastest", "of copy speed"});
  for (const auto& score : portability(results.whole())) {
    grid.add({"  " + score.impl, std::to_string(score.problems), percent_text(score.of_best),
              percent_text(score.of_copy)});
  }
  out << "\nPerformance portability (harmonic mean over the platforms; 0 if one fails or lacks "
         "it):\n"
      << grid.text();
}

void print_spread(std::ostream& out, const Results& results) {
  const auto all = spreads(results);
  if (all.empty()) return;
  Grid grid({"lrrrl"});
  grid.add({"", "count", "slowest", "fastest", "slowest on"});
  std::string platform;
  for (const Spread& spread : all) {
    if (std::exchange(platform, spread.platform) != spread.platform) grid.add_heading(platform);
    grid.add({"  " + spread.problem, std::to_string(spread.speeds.size()),
              change_text(spread.speeds.front()), change_text(spread.speeds.back()),
              spread.slowest_host});
  }
  out << "\nSpread over nodes and devices (speed against the median, which is shown above):\n"
      << grid.text();
}

}  // namespace

void print_table(std::ostream& out, std::span<const Report> reports) {
  Results results;
  for (const Report& report : reports) results.add(report);
  print_platforms(out, results);
  print_speeds(out, results, Peers::best);
  out << results.remarks.text();
  if (results.remarks.has_expectations()) out << "\n" << results.remarks.tally() << "\n";
}

void print_full_table(std::ostream& out, const Results& results) {
  out << results.remarks.tally() << "\n" << results.remarks.text(Remarks::Part::verdicts) << "\n";
  print_platforms(out, results);
  print_overview(out, results);
  print_speeds(out, results, Peers::all);
  print_portability(out, results);
  print_spread(out, results);
  out << results.remarks.text(Remarks::Part::notes);
}

}  // namespace tilework::bench
