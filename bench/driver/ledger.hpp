// The results of a run so far, kept on disk so that a kill loses none of them.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver/plan.hpp"

namespace tilework::bench {

/// Cases are known by their index in the plan.
class Ledger {
 public:
  Ledger(const std::vector<PlannedCase>& cases, Context context, std::string path);

  /// Takes over what an earlier run left at the path, if anything. Throws BadInput if that had
  /// other hardware, other inputs, another build or another suite.
  void resume();

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const Row& row(std::size_t index) const { return rows_[index]; }
  [[nodiscard]] Report whole_report() const;
  /// Neither failed nor skipped.
  [[nodiscard]] bool is_live(std::size_t index) const { return !omissions_.contains(index); }

  /// A reply with a kind takes the case's row away for good. 0 watts are none.
  void record(std::size_t index, const Reply& reply, double watts = 0);
  void record_vitals(const Vitals& reading);
  void record_copy(std::size_t index, double time);
  void record_seconds(double seconds) { context_.measured_seconds += seconds; }
  void flag(const Flag& flag);

  /// Writes the whole report, or throws io::FileError.
  void save();
  /// Puts all that was recorded on disk. A failure is only announced, and the next save makes up.
  void try_to_save();
  [[nodiscard]] bool is_saved() const { return is_saved_; }
  /// Judges the expectations, and tries to save the report as complete.
  Report finish();

 private:
  [[nodiscard]] Report report_of(const std::set<std::size_t>& indices) const;
  [[nodiscard]] bool journal_suffices() const;
  void take_over(const Report& earlier);

  const std::vector<PlannedCase>& cases_;
  Context context_;
  std::string path_;
  std::string journal_path_;
  std::vector<Row> rows_;  // without samples until measured
  std::map<std::size_t, Omission> omissions_;
  std::set<std::size_t> unsaved_;  // since the whole report was written
  bool is_file_ = true;            // not a pipe or device, which is written once
  bool is_saved_ = true;
  ReportWriter writer_;
};

/// The bytes that a case keeps moving, which it may pass over many times. For a share of all
/// memory, they are only as many as no cache can hold.
std::size_t footprint(const PlannedCase& planned, const Row& row);

}  // namespace tilework::bench
