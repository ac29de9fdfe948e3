// The one workload that every worker holds.
#pragma once

#include "model/catalogue.hpp"

namespace tilework::bench {

void enrol_copy_limit();

}  // namespace tilework::bench
