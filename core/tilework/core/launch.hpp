// How the tuned executors start their kernels.
#pragma once

#include <tilework/core/executor.hpp>
#include <tilework/hardware/kernel.hpp>

#include <cstddef>

namespace tilework::detail {

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

/// How many CPU threads a job of `work` is worth, if each should get at least `least_each`.
template <class Exec>
int workers_for(const Exec& exec, std::size_t work, std::size_t least_each) {
  const std::size_t worth = work / least_each;
  if (worth < 2) return 1;
  const std::size_t threads = exec.concurrency();
  return static_cast<int>(worth < threads ? worth : threads);
}

/// A kernel's body by reference, so that Kokkos' launch is compiled once for all CPU kernels.
struct WorkerCall {
  const void* body;
  void (*call)(const void*, int);
  void operator()(int worker) const { call(body, worker); }
};

/// Calls `body(worker)` for each worker, on a CPU thread each where there are enough, and returns
/// when all have. One worker runs on the calling thread, without the cost of a launch. Workers may
/// run one after another, so none may wait for one that has not started.
template <class Exec, class Body>
void for_each_worker(const Exec& exec, const char* label, int workers, const Body& body) {
  static_assert(is_cpu<Exec>);
  const WorkerCall call{
      &body, [](const void* erased, int worker) { (*static_cast<const Body*>(erased))(worker); }};
  if (workers == 1) {
    run_as_kernel(exec, label, [&] { call(0); });
  } else {
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
    Kokkos::parallel_for(label, Policy(exec, 0, workers, Kokkos::ChunkSize(1)), call);
  }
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

}  // namespace tilework::detail
