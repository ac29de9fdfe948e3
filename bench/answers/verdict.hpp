// Says whether the results in a report were right.
#pragma once

#include <iosfwd>

#include "model/report.hpp"

namespace tilework::bench {

/// Counts the right cases of each workload on each backend, lists the others, and ends in a line
/// that starts with PASSED or FAILED. Returns whether a case was right, and neither a case nor
/// a memory failed.
bool print_verdict(std::ostream& out, Report report);

}  // namespace tilework::bench
