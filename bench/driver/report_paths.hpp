// Decides where a run writes.
#pragma once

#include <string>
#include <vector>

#include "driver/rounds.hpp"

namespace tilework::bench {

/// A path for each run, from the user's `outputs` if there are any. Throws if one is unfit.
std::vector<std::string> choose_report_paths(const std::vector<std::string>& outputs,
                                             const std::vector<Run>& runs);

}  // namespace tilework::bench
