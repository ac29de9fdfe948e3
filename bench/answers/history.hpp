// Files the rows of many reports under their machine and case, and judges each such series.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "answers/commands.hpp"
#include "answers/remarks.hpp"
#include "answers/steps.hpp"
#include "model/report.hpp"

namespace tilework::bench {

/// One case in one report. Times are logarithms of nanoseconds.
struct Reading {
  const Context* context = nullptr;
  double time = 0;
  double copy_time = 0;  // NaN if there is none
  int threads = 0;
  std::string device;
};

struct LastingChange {
  const Context* first = nullptr;  // the first run at the new level
  double ratio = 1;                // of the new time to the old
  std::string cause;
};

/// What the latest run says, from the gravest down.
enum class Latest { failed, slower, cannot_tell, faster, steady, too_few_runs, ended };

const char* latest_name(Latest latest);

/// One case on one machine.
struct Trend {
  std::vector<Reading> readings;  // by date
  std::string failure_date;       // of the last failure, if there was one
  std::string failure;

  Levels levels;
  std::vector<LastingChange> changes;
  double baseline = 0;  // nanoseconds; 0 without one
  Latest latest = Latest::too_few_runs;

  [[nodiscard]] std::vector<double> times() const;
  /// The latest time against the baseline, or why the latest run has none.
  [[nodiscard]] std::string latest_text() const;
};

/// "2027-01-31 02:00".
std::string minute_of(const Context& context);

/// The commit, or else the release.
std::string commit_of(const Context& context);

class History {
 public:
  explicit History(const HistoryOptions& options);
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  void add(const Report& report);
  /// After the last `add`.
  void judge();

  struct PlacedChange {
    std::string machine, name;
    LastingChange change;
  };

  /// Of all trends, by date.
  [[nodiscard]] std::vector<PlacedChange> changes() const;
  [[nodiscard]] std::size_t count(Latest latest) const;
  /// "60 reports from ... to ...: 1 slower, 19 steady".
  [[nodiscard]] std::string summary() const;

  std::map<std::string, std::map<std::string, Trend>> trends;  // by machine and case
  Remarks remarks;
  std::string first_date, last_date;

 private:
  [[nodiscard]] std::string machine_of(const Context& context, const CaseId& id) const;
  void judge_latest(Trend& trend, double risk) const;

  double threshold_;
  std::size_t window_;
  bool pools_hosts_;
  std::deque<Context> contexts_;
};

}  // namespace tilework::bench
