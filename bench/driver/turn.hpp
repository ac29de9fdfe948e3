// Keeps the ranks of a node from disturbing each other's measurements.
#pragma once

#include "model/report.hpp"

namespace tilework::bench {

/// Waits for this rank's turn on its node, and holds it while it lives. A CPU's turn excludes all
/// other turns; the others may overlap.
class Turn {
 public:
  Turn(const Context& context, bool times_cpu);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  int file_ = -1;
};

}  // namespace tilework::bench
