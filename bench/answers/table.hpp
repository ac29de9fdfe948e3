// Prints reports for a terminal.
#pragma once

#include <iosfwd>
#include <span>

#include "model/report.hpp"

namespace tilework::bench {

struct Results;

/// Backends side by side, each with time, GB/s, share of its copy speed and ratio to its best
/// peer; then the failed and skipped cases and the warnings.
void print_table(std::ostream& out, std::span<const Report> reports);

/// Opens with the expectations and an overview, and adds a line for every peer, the portability
/// scores and the spread over nodes.
void print_full_table(std::ostream& out, const Results& results);

}  // namespace tilework::bench
