// Samples the cases in rounds, each sample of a case from another launch of the worker.
#pragma once

#include <string>
#include <vector>

#include "driver/ledger.hpp"

namespace tilework::bench {

/// A suite as planned for one worker.
struct Run {
  std::string program;
  Suite suite;
  Context context;
  Allocation allocation;
  std::vector<PlannedCase> cases;
};

/// Goes on until every case is precise enough, decided or out of rounds, or the time is up. Each
/// run has its ledger. Several runs take turns launch by launch, so that the machine's drift hits
/// them alike, and a case goes on in all of them while any needs it.
void measure_in_rounds(const std::vector<Run>& runs, std::vector<Ledger>& ledgers);

}  // namespace tilework::bench
