// The command history: prints the trend of each case on each machine, and its lasting changes.
#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <tilework/io/files.hpp>

#include "answers/arguments.hpp"
#include "answers/commands.hpp"
#include "answers/grid.hpp"
#include "answers/history.hpp"
#include "answers/history_page.hpp"
#include "answers/report_files.hpp"
#include "model/errors.hpp"
#include "model/statistics.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

// A bar for each stretch of runs, which is higher where they took longer.
std::string sparkline(const std::vector<double>& times) {
  constexpr std::size_t most_bars = 16;
  constexpr double least_range = 0.25;  // so that noise does not look like a trend
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::size_t count = std::min(times.size(), most_bars);
  std::vector<double> heights;
  heights.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    heights.push_back(median({times.begin() + i * times.size() / count,
                              times.begin() + (i + 1) * times.size() / count}));
  }
  if (heights.empty()) return {};
  const auto [low, high] = std::minmax_element(heights.begin(), heights.end());
  const double range = std::max(*high - *low, least_range);
  std::string line;
  for (const double height : heights) {
    line += bars.at(static_cast<std::size_t>((height - *low) / range * (bars.size() - 0.5)));
  }
  return line;
}

void print_trends(std::ostream& out, const History& history) {
  Grid grid({"lrlrrll"});
  grid.add({"", "runs", "time", "noise", "latest", "verdict", ""});
  for (const auto& [machine, cases] : history.trends) {
    grid.add_heading(machine);
    for (const auto& [name, trend] : cases) {
      const auto times = trend.times();
      const bool has_latest = !times.empty() && trend.latest != Latest::failed;
      grid.add({"  " + name, std::to_string(times.size()), sparkline(times),
                times.size() > lasting_runs ? decimals(100 * trend.levels.noise, 1) + "%" : "",
                has_latest ? duration_text(std::exp(times.back())) : "-", latest_name(trend.latest),
                trend.latest_text()});
    }
  }
  out << grid.text();
}

void print_changes(std::ostream& out, const History& history) {
  const auto changes = history.changes();
  out << (changes.empty() ? "\nNo lasting change.\n" : "\nLasting changes:\n");
  if (changes.empty()) return;
  Grid grid({"llllrl"});
  grid.add({"  first run", "commit", "on", "case", "time", "what changed"});
  for (const auto& [machine, name, change] : changes) {
    grid.add({"  " + minute_of(*change.first), commit_of(*change.first), machine, name,
              change_text(change.ratio), change.cause});
  }
  out << grid.text();
}

}  // namespace

int history_command(const HistoryOptions& options, std::ostream& out) {
  History history(options);
  const ReportFiles files(options.reports);
  check_output("--html", options.html, files.paths());
  const bool is_all_read =
      files.read_each([&](const Report& report) { history.add(report); }, history.remarks);
  if (history.trends.empty()) throw BadInput("no report has both a date and a timed case");
  history.judge();

  if (!options.html.empty()) io::replace_file(options.html, history_page(history));
  print_trends(out, history);
  print_changes(out, history);
  out << history.remarks.text() << "\n" << history.summary() << "\n";
  const bool is_any_judged = history.count(Latest::steady) + history.count(Latest::faster) > 0;
  if (history.count(Latest::too_few_runs) > 0) {
    out << "A verdict needs " << counted(lasting_runs + 1, "run")
        << (options.pool_hosts ? ".\n" : " on one host; --pool-hosts joins like hosts.\n");
  }

  if (!is_all_read || history.count(Latest::failed) > 0) return exit_failed;
  if (history.count(Latest::slower) > 0) return exit_slower;
  return history.count(Latest::cannot_tell) > 0 || !is_any_judged ? exit_too_noisy : exit_fine;
}

}  // namespace tilework::bench
