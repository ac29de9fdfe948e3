// Keeps a few numbers of each row, and gives each series its levels and its verdict.
#include "answers/history.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "answers/arguments.hpp"
#include "answers/hardware.hpp"
#include "answers/history_causes.hpp"
#include "model/dates.hpp"
#include "model/errors.hpp"
#include "model/statistics.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

// Of a false alarm in a whole calm history, however many cases and machines it has.
constexpr double risk_of_false_step = 0.005;
constexpr double risk_of_false_slower = 0.01;

void sort_by_date(std::vector<Reading>& readings) {
  std::stable_sort(readings.begin(), readings.end(),
                   [](const auto& a, const auto& b) { return a.context->date < b.context->date; });
  // A copy of a report would pass for a run without noise.
  const auto is_copy = [](const Reading& a, const Reading& b) {
    return a.context->date == b.context->date && a.time == b.time;
  };
  readings.erase(std::unique(readings.begin(), readings.end(), is_copy), readings.end());
}

}  // namespace

const char* latest_name(Latest latest) {
  return std::array{"failed", "slower", "cannot tell", "faster", "steady", "too few runs", "ended"}
      .at(static_cast<std::size_t>(latest));
}

std::vector<double> Trend::times() const {
  std::vector<double> values;
  values.reserve(readings.size());
  for (const Reading& reading : readings) values.push_back(reading.time);
  return values;
}

std::string Trend::latest_text() const {
  if (latest == Latest::failed) return failure;
  if (latest == Latest::ended) {
    const std::string measured = readings.empty() ? "" : readings.back().context->date;
    return "last run on " + std::max(measured, failure_date).substr(0, 10);
  }
  if (baseline == 0) return {};
  return change_text(std::exp(readings.back().time) / baseline) + " against " +
         duration_text(baseline);
}

std::string minute_of(const Context& context) {
  return context.date.substr(0, 10) + " " + context.date.substr(11, 5);
}

std::string commit_of(const Context& context) {
  return context.build.commit.empty() ? context.build.version : context.build.commit;
}

History::History(const HistoryOptions& options)
    : threshold_(log_threshold(options.threshold_percent)),
      window_(static_cast<std::size_t>(options.window)),
      pools_hosts_(options.pool_hosts) {
  if (options.window < static_cast<int>(lasting_runs)) {
    throw BadInput("--window must be at least " + counted(lasting_runs, "run"));
  }
}

std::string History::machine_of(const Context& context, const CaseId& id) const {
  if (pools_hosts_) return hardware_of(id, context.machine);
  return context.host_name +
         (context.local_ranks > 1 ? ", local rank " + std::to_string(context.local_rank) : "");
}

void History::add(const Report& report) {
  const auto& flags = report.context.flags;
  const bool is_untimed = std::any_of(flags.begin(), flags.end(),
                                      [](const Flag& flag) { return flag.kind == "check_only"; });
  if (is_untimed || !is_date(report.context.date)) {
    return remarks.add_unread(
        report.path + (is_untimed ? ": the run only checked results" : ": it has no date in UTC"));
  }
  Context& context = contexts_.emplace_back(report.context);
  context.suite = std::string();
  first_date = first_date.empty() ? context.date : std::min(first_date, context.date);
  last_date = std::max(last_date, context.date);
  for (const Row& row : report.rows) {
    const double copy_time = row.copy_samples.empty() ? NAN : std::log(median(row.copy_samples));
    trends[machine_of(context, row)][row.name].readings.push_back(
        {&context, std::log(row.time()), copy_time, cpu_threads(row), row.device});
  }
  for (const Omission& failure : report.failed) {
    Trend& trend = trends[machine_of(context, failure)][failure.name];
    if (context.date < trend.failure_date) continue;
    trend.failure_date = context.date;
    trend.failure = reason_text(failure);
  }
}

void History::judge_latest(Trend& trend, double risk) const {
  constexpr std::chrono::weeks longest_pause{1};
  constexpr std::size_t runs_that_show_the_noise = 10;
  const std::string measured = trend.readings.empty() ? "" : trend.readings.back().context->date;
  if (time_between(std::max(measured, trend.failure_date), last_date) > longest_pause) {
    trend.latest = Latest::ended;
  } else if (trend.failure_date >= measured) {
    trend.latest = Latest::failed;
  } else if (trend.readings.size() > lasting_runs) {
    const auto times = trend.times();
    const Baseline baseline = rolling_baseline(times, trend.levels, window_, risk);
    const double excess = times.back() - baseline.value;
    trend.baseline = std::exp(baseline.value);
    trend.latest = Latest::steady;
    if (std::abs(excess) > std::max(threshold_, baseline.margin)) {
      trend.latest = excess > 0 ? Latest::slower : Latest::faster;
    } else if (times.size() <= runs_that_show_the_noise &&
               excess > std::max(threshold_, baseline.least_margin)) {
      trend.latest = Latest::cannot_tell;
    }
  }
}

void History::judge() {
  double series = 0;
  for (const auto& [machine, cases] : trends) series += static_cast<double>(cases.size());
  for (auto& [machine, cases] : trends) {
    for (auto& [name, trend] : cases) {
      sort_by_date(trend.readings);
      if (!trend.readings.empty()) {
        trend.levels = find_levels(trend.times(), threshold_, risk_of_false_step / series);
        trend.changes = explain_steps(trend.readings, trend.levels);
      }
      judge_latest(trend, risk_of_false_slower / series);
    }
  }
  std::map<std::string, const Context*> latest_by_host;
  for (const Context& context : contexts_) {
    const Context*& latest = latest_by_host[context.host_name];
    if (latest == nullptr || context.date >= latest->date) latest = &context;
  }
  for (const auto& [host, context] : latest_by_host) remarks.add_warnings(*context);
}

std::vector<History::PlacedChange> History::changes() const {
  std::vector<PlacedChange> all;
  for (const auto& [machine, cases] : trends) {
    for (const auto& [name, trend] : cases) {
      for (const LastingChange& change : trend.changes) all.push_back({machine, name, change});
    }
  }
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
    return a.change.first->date < b.change.first->date;
  });
  return all;
}

std::size_t History::count(Latest latest) const {
  std::size_t found = 0;
  for (const auto& [machine, cases] : trends) {
    for (const auto& [name, trend] : cases) found += trend.latest == latest ? 1 : 0;
  }
  return found;
}

std::string History::summary() const {
  std::vector<std::string> counts;
  for (int i = 0; i <= static_cast<int>(Latest::ended); ++i) {
    const auto latest = static_cast<Latest>(i);
    if (count(latest) > 0) {
      counts.push_back(std::to_string(count(latest)) + " " + latest_name(latest));
    }
  }
  return counted(contexts_.size(), "report") + " of " + counted(trends.size(), "machine") +
         " from " + first_date.substr(0, 10) + " to " + last_date.substr(0, 10) +
         ". Cases in the latest run: " + join(counts, ", ") + ".";
}

}  // namespace tilework::bench
