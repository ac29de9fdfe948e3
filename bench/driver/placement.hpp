// The CPUs and environment that a worker gets for a case.
#pragma once

#include "driver/plan.hpp"

namespace tilework::bench {

/// The user's OMP_NUM_THREADS, or one thread for each usable core.
int default_threads(const Resources& resources);

Placement place_worker(const PlannedCase& planned, const Allocation& allocation, int local_ranks);

}  // namespace tilework::bench
