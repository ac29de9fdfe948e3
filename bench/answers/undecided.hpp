// Tells a run of several builds which cases `compare` cannot decide yet.
#pragma once

#include <set>
#include <string>

#include "model/report.hpp"

namespace tilework::bench {

/// Each look at the samples is a chance of a false alarm, so there are few: after `least_rounds`,
/// and whenever the rounds have grown by half.
bool is_time_to_look(int rounds, int least_rounds);

/// Adds the names of the cases that both reports have timed and that need more samples. To pay for
/// the many looks, it asks for more confidence than `compare` does.
void add_undecided(const Report& before, const Report& after, std::set<std::string>& names);

}  // namespace tilework::bench
