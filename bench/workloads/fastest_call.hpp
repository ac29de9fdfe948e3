// Picks the fastest of several ways to call a peer, outside the timing.
#pragma once

#include <Kokkos_Core.hpp>
#include <functional>
#include <limits>
#include <vector>

namespace tilework::bench {

using PeerCall = std::function<void()>;

/// Times each call at least three times, and for at least 5 ms.
inline PeerCall fastest_of(const std::vector<PeerCall>& calls) {
  const auto seconds_of = [](const PeerCall& call) {
    const Kokkos::Timer timer;
    call();
    Kokkos::fence();
    return timer.seconds();
  };
  const PeerCall* fastest = &calls.front();
  double least = std::numeric_limits<double>::max();
  for (const PeerCall& call : calls) {
    const Kokkos::Timer all;
    for (int trial = 0; trial < 3 || all.seconds() < 0.005; ++trial) {
      const double seconds = seconds_of(call);
      if (seconds >= least) continue;
      least = seconds;
      fastest = &call;
    }
  }
  return *fastest;
}

}  // namespace tilework::bench
