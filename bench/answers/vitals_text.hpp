// Words what the drivers said of a node's devices.
#pragma once

#include <string>
#include <vector>

#include "model/report.hpp"

namespace tilework::bench {

/// "GPU-1: clock up to 1980 MHz, up to 61 C, ...".
std::string vitals_text(const Vitals& vitals);

/// "the host's memory" or the GPU's UUID.
std::string device_text(const Vitals& vitals);

/// A sentence for each device whose uncorrected memory errors rose during the run.
std::vector<std::string> new_memory_errors(const Context& context);

}  // namespace tilework::bench
