// Writes reports as CSV, one line for each case of each report.
#pragma once

#include <string>

#include "model/report.hpp"

namespace tilework::bench {

std::string csv_header();

/// Failed and skipped cases have a line too, with a reason and no figures.
std::string csv_lines(const Report& report);

}  // namespace tilework::bench
