// Starts the shipped worker only if the suite needs it.
#include "driver/shipped_worker.hpp"

#include <algorithm>
#include <filesystem>

#include "answers/hardware.hpp"
#include "driver/installation.hpp"
#include "model/text.hpp"

namespace tilework::bench {

ShippedWorker::ShippedWorker(const Suite& suite, const std::string& program, Catalogue& catalogue) {
  const std::filesystem::path shipped = find_worker("");
  // Another build of Tilework must not be lent this build's workloads, and be compared on them.
  if (shipped.filename() == std::filesystem::path(program).filename()) return;
  std::vector<std::string> lacking;
  for (const Entry& entry : suite.entries) {
    for (const std::string& name : entry.workloads.items) {
      const auto is_meant = [&](const WorkloadInfo& own) { return means_workload(name, own.name); };
      if (std::none_of(catalogue.workloads.begin(), catalogue.workloads.end(), is_meant)) {
        lacking.push_back(name);
      }
    }
  }
  if (lacking.empty() || !std::filesystem::exists(shipped)) return;

  const Catalogue lender = read_catalogue(process_.emplace(shipped, Placement{}), shipped);
  build_ = lender.build;
  for (const WorkloadInfo& workload : lender.workloads) {
    const auto means_it = [&](const std::string& name) {
      return means_workload(name, workload.name);
    };
    if (std::none_of(lacking.begin(), lacking.end(), means_it)) continue;
    workloads_.push_back(workload.name);
    catalogue.workloads.push_back(workload);
    catalogue.debug |= lender.debug;
  }
}

void ShippedWorker::take_cases(const Suite& suite, std::vector<PlannedCase>& cases) {
  for (PlannedCase& planned : cases) {
    if (!process_ || !contains(workloads_, planned.id.workload)) continue;
    // As a file of the case, it is watched for changes like any input.
    planned.files[shipped_worker_name] = planned.lender = find_worker("");
    add_cost(planned, suite, *process_);
    ++cases_;
  }
}

void ShippedWorker::add_flag(std::vector<Flag>& flags) const {
  if (cases_ == 0) return;
  flags.push_back({"shipped_worker", "the shipped worker runs " + first_few(workloads_) +
                                         ", with its own build: " + build_text(build_)});
}

}  // namespace tilework::bench
