// How the harness was built; CMake writes the definition.
#pragma once

#include "model/report.hpp"

namespace tilework::bench {

Build this_build();

}  // namespace tilework::bench
