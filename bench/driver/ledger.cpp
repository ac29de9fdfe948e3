// Turns replies into rows, and saves and resumes them.
#include "driver/ledger.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <tilework/io/files.hpp>
#include <utility>

#include "driver/expectations.hpp"
#include "driver/vitals.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

/// Holds back requests to stop while it lives, so that they leave no half-written temporary file.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t stops;
    sigemptyset(&stops);
    for (const int stop : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&stops, stop);
    sigprocmask(SIG_BLOCK, &stops, &before_);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool is_failure(const Omission& omission) {
  return omission.kind != "not_applicable" && !(omission.kind == "wrong" && omission.peer);
}

std::vector<std::string> differences(const Context& earlier, const Context& now) {
  const Machine& a = earlier.machine;
  const Machine& b = now.machine;
  // The kernel's total moves a little from boot to boot.
  const bool same_memory = std::max(a.memory_bytes, b.memory_bytes) / 100 * 99 <=
                           std::min(a.memory_bytes, b.memory_bytes);
  std::vector<std::string> found;
  if (earlier.host_name != now.host_name) found.push_back("the host (" + earlier.host_name + ")");
  if (a.cpu != b.cpu || a.cores != b.cores) found.emplace_back("the CPU");
  if (a.affinity != b.affinity) found.emplace_back("the CPU affinity");
  if (!same_memory) found.emplace_back("the memory");
  if (a.gpus != b.gpus) found.emplace_back("the GPUs or their driver");
  if (earlier.build != now.build) found.emplace_back("the build");
  if (earlier.rank != now.rank || earlier.ranks != now.ranks) found.emplace_back("the ranks");
  if (earlier.suite != now.suite) found.emplace_back("the suite, its backends or its filter");
  for (const auto& [name, contents] : now.inputs) {
    if (!earlier.inputs.contains(name) || earlier.inputs.at(name) != contents) {
      found.push_back("the contents of " + name);
    }
  }
  return found;
}

[[noreturn]] void refuse_resume(const std::string& path, const std::string& difference) {
  refuse(path, "cannot be resumed, because this run differs in " + difference +
                   "; remove it or name another");
}

}  // namespace

std::size_t footprint(const PlannedCase& planned, const Row& row) {
  const std::size_t bytes =
      planned.cost.memory > 0 ? std::min(row.bytes, planned.cost.memory) : row.bytes;
  const bool is_share = row.axes.contains("size") && row.axes.at("size").ends_with('%');
  return is_share ? std::min(bytes, std::max(8 * planned.llc_bytes, std::size_t{1} << 30U)) : bytes;
}

Ledger::Ledger(const std::vector<PlannedCase>& cases, Context context, std::string path)
    : cases_(cases),
      context_(std::move(context)),
      path_(std::move(path)),
      journal_path_(path_ + ".journal"),
      rows_(cases.size()),
      is_file_(!std::filesystem::is_other(path_)) {
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const PlannedCase& planned = cases[index];
    static_cast<CaseId&>(rows_[index]) = planned.id;
    rows_[index].call = planned.call;
    if (!planned.not_applicable.empty()) {
      omissions_[index] = {planned.id, "not_applicable", planned.not_applicable};
    }
  }
}

void Ledger::resume() {
  if (!std::filesystem::is_regular_file(path_) || std::filesystem::is_empty(path_)) return;
  const Report earlier = read_report(path_);
  take_over(earlier);
  context_.resume_date = std::exchange(context_.date, earlier.context.date);
  if (!std::filesystem::exists(journal_path_)) return;
  const Report journal = read_report(journal_path_);
  if (journal.context.date == context_.date) take_over(journal);
}

void Ledger::take_over(const Report& earlier) {
  const std::vector<std::string> changed = differences(earlier.context, context_);
  if (!changed.empty()) refuse_resume(path_, join(changed, ", "));
  std::map<std::string, std::size_t> index_by_name;
  for (const Row& row : rows_) index_by_name.emplace(row.name, index_by_name.size());
  const auto index_of = [&](const CaseId& id) {
    const auto found = index_by_name.find(id.name);
    if (found == index_by_name.end() || cases_[found->second].id != id) {
      refuse_resume(path_, "the threads, device or input of " + printable(id.name));
    }
    return found->second;
  };
  for (const Row& row : earlier.rows) {
    Row& own = rows_[index_of(row)];
    if (row.samples.size() >= own.samples.size()) own = row;
  }
  for (const auto* omissions : {&earlier.failed, &earlier.skipped}) {
    for (const Omission& omission : *omissions) omissions_[index_of(omission)] = omission;
  }
  context_.measured_seconds = std::max(context_.measured_seconds, earlier.context.measured_seconds);
  context_.vitals = earlier.context.vitals;
  for (const Flag& earlier_flag : earlier.context.flags) flag(earlier_flag);
}

void Ledger::record(std::size_t index, const Reply& reply, double watts) {
  const PlannedCase& planned = cases_[index];
  unsaved_.insert(index);
  if (!reply.kind.empty()) {
    const std::string lead = reply.kind == "wrong" ? "wrong result: " : "";
    omissions_[index] = {planned.id, reply.kind, lead + reply.reason};
    return;
  }
  constexpr double launch_bound_multiple = 3;
  Row& row = rows_[index];
  row.samples.push_back(reply.time);
  row.bytes = reply.bytes > 0 ? reply.bytes : planned.cost.bytes;
  row.flops = planned.cost.flops;
  if (watts > 0) {
    row.watts +=
        (watts - row.watts) / (row.watts > 0 ? static_cast<double>(row.samples.size()) : 1);
  }
  row.in_cache =
      row.cache == "warm" && row.flops == 0 && footprint(planned, row) <= planned.llc_bytes;
  row.launch_bound = row.time() < launch_bound_multiple * reply.empty_launch_time;
}

void Ledger::record_vitals(const Vitals& reading) { merge_vitals(context_.vitals, reading); }

void Ledger::record_copy(std::size_t index, double time) {
  rows_[index].copy_samples.push_back(time);
  unsaved_.insert(index);
}

void Ledger::flag(const Flag& flag) {
  auto& flags = context_.flags;
  if (std::find(flags.begin(), flags.end(), flag) == flags.end()) flags.push_back(flag);
}

Report Ledger::report_of(const std::set<std::size_t>& indices) const {
  Report report;
  report.path = path_;
  report.context = context_;
  for (const std::size_t index : indices) {
    if (!is_live(index)) {
      const Omission& omission = omissions_.at(index);
      (is_failure(omission) ? report.failed : report.skipped).push_back(omission);
    } else if (!rows_[index].samples.empty()) {
      report.rows.push_back(rows_[index]);
    }
  }
  return report;
}

Report Ledger::whole_report() const {
  std::set<std::size_t> all;
  for (std::size_t index = 0; index < rows_.size(); ++index) all.insert(all.end(), index);
  return report_of(all);
}

// Rewriting a large report for every sample would take time by the square of its size. Its last
// few changes wait in a small report beside it.
bool Ledger::journal_suffices() const {
  constexpr std::size_t rows_worth_a_change = 64;
  return is_file_ && !context_.complete && unsaved_.size() * rows_worth_a_change < rows_.size();
}

void Ledger::save() {
  if (!is_file_ && !context_.complete) return;
  const Uninterrupted saving;
  writer_.write(whole_report(), path_);
  std::error_code ignored;  // Resuming takes from a journal only what the report lacks.
  if (is_file_) std::filesystem::remove(journal_path_, ignored);
  unsaved_.clear();
}

void Ledger::try_to_save() try {
  const Uninterrupted saving;
  journal_suffices() ? writer_.write(report_of(unsaved_), journal_path_) : save();
  is_saved_ = true;
} catch (const io::FileError& error) {
  if (is_saved_ || context_.complete) {
    std::cerr << "tilework-bench: " + printable(error.what()) +
                     (context_.complete ? "; the file lacks the last samples\n"
                                        : "; the run goes on, and will try again\n");
  }
  is_saved_ = false;
}

Report Ledger::finish() {
  for (const auto& omitted : omissions_) rows_[omitted.first].samples.clear();
  judge_expectations(cases_, rows_);
  context_.complete = true;
  try_to_save();
  return whole_report();
}

}  // namespace tilework::bench
