// Says whether the code or the machine changed where a time did.
#pragma once

#include <vector>

#include "answers/history.hpp"

namespace tilework::bench {

/// One change for each level after the first.
std::vector<LastingChange> explain_steps(const std::vector<Reading>& readings,
                                         const Levels& levels);

}  // namespace tilework::bench
