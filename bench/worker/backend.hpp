// What the timing loop needs of Kokkos, on a backend that is chosen at run time.
#pragma once

#include <cstddef>
#include <string>

#include "model/catalogue.hpp"

namespace tilework::bench {

struct Backend {
  void (*fence)();
  void (*launch_nothing)();
  /// Reads `bytes` of memory that nothing else uses, which drives all other data from the caches.
  void (*evict)(std::size_t bytes);
};

/// Starts Kokkos if it is not running, with the threads and device that the environment names.
Backend start_backend(const std::string& name);
void stop_backends();

/// Fills in the GPUs of `catalogue`, without starting Kokkos.
void find_gpus(Catalogue& catalogue);

}  // namespace tilework::bench
