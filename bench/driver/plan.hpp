// Turns a suite into the list of cases that this rank will measure.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/machine.hpp"
#include "driver/suite.hpp"
#include "driver/worker_process.hpp"

namespace tilework::bench {

struct PlannedCase {
  CaseId id;
  Case values;
  std::map<std::string, std::string> files;  // the path of each, by its name in the suite
  std::string place;                         // of its entry in the suite
  std::string lender;  // the worker that has its workload, unless that is the run's own
  std::string call;
  bool own_threads = false;
  int gpu = -1;  // index among the visible ones
  Cost cost;
  std::size_t llc_bytes = 0;
  double sample_seconds = 0;
  Expectation expect;
  std::string not_applicable;  // why it will be skipped
};

/// What this rank has to run on.
struct Allocation {
  Resources resources;
  Catalogue catalogue;
  std::vector<int> gpus;  // this rank's
  int threads = 1;        // for OpenMP, unless the suite says
};

/// "vector.*" stands for all that start alike.
bool means_workload(const std::string& name, const std::string& workload);

/// The built backends that `names` ask for, with "gpu" resolved; all of them for no names.
std::vector<std::string> resolve_backends(const Values& names, const Catalogue& catalogue);

/// In the order of the suite, without repeats. The suite's backends must be resolved. Throws
/// BadInput with the file, the place and the cause.
std::vector<PlannedCase> plan_cases(const Suite& suite, const Allocation& allocation);

/// Asks the worker what the case costs. Throws BadInput if it refuses it.
void add_cost(PlannedCase& planned, const Suite& suite, WorkerProcess& worker);

}  // namespace tilework::bench
