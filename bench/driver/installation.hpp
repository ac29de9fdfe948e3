// Finds the worker and the shipped suites, relative to the driver's own executable.
#pragma once

#include <string>

#include "driver/worker_process.hpp"

namespace tilework::bench {

/// `chosen`, or if that is empty the worker beside the driver.
std::string find_worker(const std::string& chosen);

/// `name` if there is such a file, or else the shipped suite of that name.
std::string find_suite(const std::string& name);

/// Asks a worker what it holds, and fingerprints its `program`. Throws BadInput if it cannot start.
Catalogue read_catalogue(WorkerProcess& worker, const std::string& program);

}  // namespace tilework::bench
