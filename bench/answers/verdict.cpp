// Counts the right and the failed cases of a report.
#include "answers/verdict.hpp"

#include <map>
#include <ostream>

#include "answers/grid.hpp"
#include "answers/hardware.hpp"
#include "answers/remarks.hpp"
#include "answers/vitals_text.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

struct Tally {
  std::size_t right = 0;
  std::size_t failed = 0;

  [[nodiscard]] std::string text() const {
    if (failed > 0) return std::to_string(failed) + " FAILED, " + std::to_string(right) + " right";
    return right > 0 ? std::to_string(right) + " right" : "-";
  }
};

struct Tallies {
  std::vector<std::string> backends;
  Grid hardware{{"ll"}};
  std::map<std::string, std::map<std::string, Tally>> by_workload_and_backend;

  Tally& of(const CaseId& id, const Machine& machine) {
    if (!contains(backends, id.backend)) {
      backends.push_back(id.backend);
      hardware.add({"  " + id.backend, hardware_of(id, machine)});
    }
    return by_workload_and_backend[id.workload][id.backend];
  }
};

void print_tallies(std::ostream& out, Tallies& tallies) {
  Grid grid({"l" + std::string(tallies.backends.size(), 'r')});
  Grid::Cells heads{""};
  heads.insert(heads.end(), tallies.backends.begin(), tallies.backends.end());
  grid.add(heads);
  for (auto& [workload, by_backend] : tallies.by_workload_and_backend) {
    Grid::Cells line{workload};
    for (const std::string& backend : tallies.backends) line.push_back(by_backend[backend].text());
    grid.add(line);
  }
  out << tallies.hardware.text() << '\n' << grid.text();
}

}  // namespace

bool print_verdict(std::ostream& out, Report report) {
  Tallies tallies;
  for (const Row& row : report.rows) ++tallies.of(row, report.context.machine).right;
  for (const Omission& failure : report.failed)
    ++tallies.of(failure, report.context.machine).failed;
  out << "build: " << printable(build_text(report.context.build)) << '\n';
  print_tallies(out, tallies);

  // The other flags are about speed, but a GPU that was left out must not seem to have passed.
  std::erase_if(report.context.flags, [](const Flag& flag) { return flag.kind != "unused_gpus"; });
  Remarks remarks;
  remarks.add(report);
  out << remarks.text() << "\nreport: " << report.path << '\n';

  const bool has_memory_errors = !new_memory_errors(report.context).empty();
  const bool has_passed = report.failed.empty() && !has_memory_errors && !report.rows.empty();
  out << (has_passed ? "PASSED: " : "FAILED: ") << report.rows.size() << " of "
      << counted(report.rows.size() + report.failed.size(), "case") << " right"
      << (tallies.backends.empty() ? "" : ", on " + join(tallies.backends, ", "))
      << (has_memory_errors ? ", and uncorrected memory errors" : "") << '\n';
  return has_passed;
}

}  // namespace tilework::bench
