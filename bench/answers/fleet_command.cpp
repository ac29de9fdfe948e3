// The command fleet: reads reports one at a time, and prints a verdict for each host.
#include <algorithm>
#include <array>
#include <ostream>

#include "answers/arguments.hpp"
#include "answers/commands.hpp"
#include "answers/fleet_coverage.hpp"
#include "answers/fleet_errors.hpp"
#include "answers/fleet_layout.hpp"
#include "answers/fleet_ranks.hpp"
#include "answers/fleet_speed.hpp"
#include "answers/grid.hpp"
#include "answers/hardware.hpp"
#include "answers/host_list.hpp"
#include "answers/remarks.hpp"
#include "answers/report_files.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

constexpr std::size_t most_healthy_hosts_listed = 32;
constexpr std::size_t most_lines_of_a_host = 12;

const char* fault_name(Fault fault) {
  return std::array{"absent", "failed", "incomplete", "slow", "smaller", "shared", "cannot tell"}
      .at(static_cast<std::size_t>(fault));
}

// Prints the hosts, and returns how many have each fault as their gravest.
std::map<Fault, std::size_t> print_hosts(std::ostream& out, const Findings& findings, bool all) {
  std::map<Fault, std::size_t> counts;
  Grid grid({"lll"});
  for (const auto& [host, found] : findings) {
    if (found.empty()) {
      if (all || findings.size() <= most_healthy_hosts_listed) grid.add({host, "ok", ""});
      continue;
    }
    const Fault gravest = found.begin()->fault;
    ++counts[gravest];
    std::size_t lines = 0;
    for (const auto& [fault, text] : found) {
      if (fault == Fault::cannot_tell && gravest != fault) break;
      if (all || ++lines <= most_lines_of_a_host) grid.add({host, fault_name(fault), text});
    }
    if (lines > most_lines_of_a_host) {
      grid.add(
          {host, "", "and " + std::to_string(lines - most_lines_of_a_host) + " more: see --all"});
    }
  }
  out << grid.text();
  return counts;
}

void print_totals(std::ostream& out, const std::map<Fault, std::size_t>& counts,
                  std::size_t hosts) {
  std::vector<std::string> totals;
  std::size_t healthy = hosts;
  for (const auto& [fault, count] : counts) {
    totals.push_back(std::to_string(count) + " " + fault_name(fault));
    healthy -= count;
  }
  if (healthy > 0) totals.push_back(std::to_string(healthy) + " ok");
  out << "\n" << counted(hosts, "host") << ": " << join(totals, ", ") << "\n";
}

int exit_code_of(Fault fault) {
  if (fault <= Fault::incomplete) return exit_failed;
  return fault == Fault::cannot_tell ? exit_too_noisy : exit_slower;
}

}  // namespace

int fleet_command(const FleetOptions& options, std::ostream& out) {
  const double threshold = log_threshold(options.threshold_percent);
  const auto expected_hosts = read_hosts(options.hosts);

  FleetSpeed speed;
  FleetLayout layout;
  FleetRanks ranks;
  FleetCoverage coverage;
  FleetErrors errors;
  Remarks remarks;
  std::set<std::string> builds;
  const auto take = [&](const Report& report) {
    speed.add(report);
    layout.add(report);
    ranks.add(report);
    coverage.add(report);
    errors.add(report);
    remarks.add_warnings(report.context);
    builds.insert(build_text(report.context.build));
  };
  const auto take_baseline = [&](const Report& report) {
    speed.add_baseline(report);
    layout.add_baseline(report);
    coverage.add_baseline(report);
    errors.add_baseline(report);
  };
  bool is_all_read = ReportFiles(options.reports).read_each(take, remarks);
  is_all_read &= ReportFiles(options.baseline).read_each(take_baseline, remarks);

  Findings findings = layout.judge(expected_hosts);
  const auto missing = ranks.judge(findings);
  coverage.judge(findings);
  errors.judge(findings);
  speed.judge(threshold, findings);
  const auto counts = print_hosts(out, findings, options.all);
  for (const auto& sentence : missing) out << "missing: " << printable(sentence) << "\n";

  out << remarks.text();
  if (builds.size() > 1) {
    out << "\nThe reports come from " << builds.size() << " builds, which are judged as one.\n";
  }
  const bool baseline_is_useless = !options.baseline.empty() && !speed.baseline_applies();
  if (baseline_is_useless) {
    out << "\nThe baseline has none of these cases on the same hardware and threads, so a batch "
           "that is slow throughout would go unseen.\n";
  }
  print_totals(out, counts, findings.size());

  if (!missing.empty() || !is_all_read) return exit_failed;
  if (!counts.empty()) return exit_code_of(counts.begin()->first);
  return baseline_is_useless ? exit_too_noisy : exit_fine;
}

}  // namespace tilework::bench
