// Look-ups in what the workloads of this program have registered.
#pragma once

#include <string>
#include <tilework/bench/registry.hpp>
#include <vector>

#include "model/catalogue.hpp"

namespace tilework::bench {

/// The build, the workloads by name, and the backends. Throws where registrations contradict.
Catalogue registered_workloads();

/// With the peak memory filled in.
Cost cost_of(const Case& c);

const detail::ProblemEntry& problem_entry(const Case& c, const std::string& backend);
const detail::ImplementationEntry& implementation_entry(const Case& c, const std::string& backend,
                                                        const std::string& name);

}  // namespace tilework::bench
