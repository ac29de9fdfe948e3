// Words the failures, skipped cases and warnings of reports.
#include "answers/remarks.hpp"

#include "answers/vitals_text.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

/// A case that was never tried is one of many alike, so these are said once.
std::string omission_line(const Omission& omission) {
  const bool is_untried = omission.kind == "not_applicable" || omission.kind == "not_run";
  const auto subject =
      is_untried ? join({omission.workload, omission.backend, omission.impl}, "/") : omission.name;
  return subject + ": " + reason_text(omission);
}

}  // namespace

std::string reason_text(const Omission& omission) {
  const bool goes_without_saying =
      omission.kind == "not_applicable" || omission.reason.starts_with(omission.kind);
  return join({goes_without_saying ? "" : omission.kind, omission.reason}, ": ");
}

void Remarks::add(const Report& report) {
  const std::string& host = report.context.host_name;
  for (const Omission& failure : report.failed) {
    failed_[omission_line(failure)].insert(host + "'s " +
                                           (failure.device.empty() ? "CPU" : failure.device));
  }
  for (const auto& errors : new_memory_errors(report.context)) failed_[errors].insert(host);
  for (const Vitals& vitals : report.context.vitals) readings_[vitals_text(vitals)].insert(host);
  for (const Row& row : report.rows) {
    if (row.watts > 0) {
      readings_[row.name + ": " + three_digits(row.joules()) + " J a call, at " +
                decimals(row.watts, 0) + " W"]
          .insert(host);
    }
    if (!row.unmet.empty()) {
      unmet_[row.name + ": " + row.unmet].insert(host);
    } else if (!row.met.empty()) {
      met_[row.name + ": " + row.met].insert(host);
    }
  }
  for (const Omission& skip : report.skipped) skipped_[omission_line(skip)].insert(host);
  add_warnings(report.context);
}

void Remarks::add_warnings(const Context& context) {
  hosts_.insert(context.host_name);
  if (!context.complete) warnings_["The run is incomplete."].insert(context.host_name);
  for (const Flag& flag : context.flags) warnings_[flag.detail].insert(context.host_name);
}

Remarks::Group Remarks::group_of(const char* title, const HostsByText& remarks) const {
  Group group{title, {}, &remarks != &met_ && &remarks != &skipped_ && &remarks != &readings_};
  for (const auto& [text, hosts] : remarks) {
    const auto place = " (on " + first_few({hosts.begin(), hosts.end()}) + ")";
    group.lines.push_back(hosts_.size() > 1 || &remarks == &failed_ ? text + place : text);
  }
  return group;
}

std::vector<Remarks::Group> Remarks::groups(Part part) const {
  std::vector<Group> result;
  if (part == Part::verdicts) {
    result = {group_of("Failed", failed_), group_of("Below the suite's expectation", unmet_)};
  } else {
    result = {{"Not read", unread_},
              group_of("What the drivers said", readings_),
              group_of("Skipped", skipped_),
              group_of("Warnings", warnings_)};
  }
  std::erase_if(result, [](const Group& group) { return group.lines.empty(); });
  return result;
}

Remarks::Group Remarks::met() const { return group_of("Expectations met", met_); }

std::string Remarks::tally() const {
  const auto cases = [](const HostsByText& remarks) {
    std::size_t count = 0;
    for (const auto& [text, hosts] : remarks) count += hosts.size();
    return count;
  };
  const std::string expectations = !has_expectations()
                                       ? "The reports record no expectation."
                                       : "Expectations: " + std::to_string(cases(met_)) + " met, " +
                                             std::to_string(cases(unmet_)) + " missed.";
  return expectations + " " + (failed_.empty() ? "No case" : counted(cases(failed_), "case")) +
         " failed.";
}

std::string Remarks::text(Part part) const {
  std::string result;
  for (const auto& [title, lines, is_alarming] : groups(part)) {
    result += "\n" + title + ":\n";
    for (const auto& line : lines) result += "  " + printable(line) + "\n";
  }
  return result;
}

}  // namespace tilework::bench
