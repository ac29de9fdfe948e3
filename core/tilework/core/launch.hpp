// How kernels start: teams of GPU threads, and independent iterations on any backend.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/hardware/gpu_family.hpp>
#include <tilework/hardware/kernel.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tilework::detail {

/// CUDA counts the teams of a grid in 31 bits, and HIP its threads in 32.
template <class Exec>
constexpr std::size_t most_teams(int threads) {
  return family_of<Exec> == GpuFamily::nvidia ? INT32_MAX : UINT32_MAX / threads;
}

/// Tests specialise this to run GPU kernels on a CPU.
template <class Exec>
struct TeamLauncher {
  template <int Threads, int Resident, class Kernel>
  static void launch(const Exec& exec, const char* label, int teams, const Kernel& kernel) {
    run_as_kernel(exec, label, [&] { gpu::queue_teams<Threads, Resident>(exec, teams, kernel); });
  }

  static gpu::Properties properties(const Exec& exec) { return gpu::properties_of(exec); }
};

/// A `Resident` for kernels around a user's functor, whose need of registers is unknown.
inline constexpr int any_residency = 0;

/// Queues `kernel(team)` for every thread of `teams` GPU teams; `team` is like a `GpuTeam`.
/// Registers are limited so that a multiprocessor can hold `Resident` teams.
template <int Threads, int Resident = 1, class Exec, class Kernel>
void launch_teams(const Exec& exec, const char* label, int teams, const Kernel& kernel) {
  if (teams > 0) TeamLauncher<Exec>::template launch<Threads, Resident>(exec, label, teams, kernel);
}

template <class Exec>
gpu::Properties gpu_properties(const Exec& exec) {
  return TeamLauncher<Exec>::properties(exec);
}

template <class Body>
struct IndexKernel {
  static constexpr int threads = 256;

  Body body;
  std::size_t count;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    TILEWORK_NO_UNROLL
    for (std::size_t i = std::size_t(team.index) * threads + team.rank; i < count;
         i += std::size_t(team.count) * threads) {
      body(i);
    }
  }
};

/// Queues `body(i)` for each i below `count`. On a GPU it can be a graph's first kernel, unlike
/// Kokkos::parallel_for, which only takes the bodies that are too large for a launch's arguments.
template <class Exec, class Body>
void for_each_index(const Exec& exec, const char* label, std::size_t count, const Body& body) {
  if constexpr (is_cpu<Exec>) {
    for_each_share(exec, label, workers_for(exec, count, 256), count, [&](Range own) {
      for (std::size_t i = own.begin; i < own.end; ++i) body(i);
    });
  } else if constexpr (is_gpu<Exec> && sizeof(IndexKernel<Body>) <= 4096) {
    constexpr int threads = IndexKernel<Body>::threads;
    const auto teams =
        static_cast<int>(std::min(divide_up(count, threads), most_teams<Exec>(threads)));
    launch_teams<threads>(exec, label, teams, IndexKernel<Body>{body, count});
  } else {
    using Policy =
        Kokkos::RangePolicy<typename Exec::execution_space, Kokkos::IndexType<std::size_t>>;
    Kokkos::parallel_for(label, Policy(exec, 0, count), body);
  }
}

}  // namespace tilework::detail
