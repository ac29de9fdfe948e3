// Samples the cases in rounds, each sample of a case from another launch of the worker.
#pragma once

#include <string>
#include <vector>

#include "driver/ledger.hpp"

namespace tilework::bench {

/// Half the width of the samples' 95% confidence interval, relative to their mean.
double relative_uncertainty(const std::vector<double>& samples);

/// Goes on until every case is precise enough or out of rounds, or the time is up.
void measure_in_rounds(const std::vector<PlannedCase>& cases, const Measure& measure,
                       const Platform& platform, const std::string& worker, Ledger& ledger);

}  // namespace tilework::bench
