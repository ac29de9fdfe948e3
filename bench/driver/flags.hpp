// Finds what will spoil the numbers of a run, before it starts.
#pragma once

#include <vector>

#include "driver/plan.hpp"

namespace tilework::bench {

std::vector<Flag> find_flags(const std::vector<PlannedCase>& cases, const Allocation& allocation,
                             const Context& context);

}  // namespace tilework::bench
