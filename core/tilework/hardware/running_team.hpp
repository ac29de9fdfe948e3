// The team of a kernel that someone else launched, whose size is known only at run time.
#pragma once

#include <tilework/hardware/team.hpp>

namespace tilework::detail {

/// Like a `GpuTeam`. Each of Kokkos' team threads is `step` GPU threads: its vector lanes.
struct RunningTeam : GpuTeam<1024> {
  int size;
  int step;
};

/// A `RunningTeam` on CUDA and HIP, and elsewhere Kokkos' own team member.
template <class Member>
KOKKOS_FORCEINLINE_FUNCTION decltype(auto) running_team([[maybe_unused]] const Member& member) {
#ifdef TILEWORK_ON_DEVICE
  // Kokkos puts vector lanes along x and team threads along y.
  int step = blockDim.x;
  int rank = threadIdx.y * step + threadIdx.x;
#ifdef __CUDA_ARCH__
  // Or every thread would prepare the paths that it does not take, before Kokkos' loop over teams.
  asm volatile("" : "+r"(rank), "+r"(step));
#endif
  const int size = blockDim.y * step;
  __builtin_assume(step > 0 && rank < size);
  return RunningTeam{{rank, 0, 0}, size, step};
#else
  return (member);
#endif
}

}  // namespace tilework::detail
