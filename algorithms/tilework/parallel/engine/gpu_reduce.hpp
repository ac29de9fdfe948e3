// Runs a parallel_reduce on a GPU, as a step of the vector engine's kernel.
#pragma once

#include <tilework/parallel/engine/box.hpp>
#include <tilework/vector/engine/gpu_executor.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tilework::detail::parallel {

/// Measured on an H100.
struct ReduceTuning {
  /// Fewer points go to the threads one by one, since nothing says how costly the functor is.
  static constexpr std::size_t least_for_runs = 1 << 19;
  static constexpr int run = 4;
  static constexpr int teams_for_each_multiprocessor = 32;
};

template <class Task>
struct ReduceStep {
  using Partial = typename Task::Value;
  static constexpr bool has_result = true;

  const Task* task;
  const Digits<Task::rank>* digits;
  Partial* result;

  KOKKOS_FORCEINLINE_FUNCTION Partial identity() const { return task->identity(); }
  KOKKOS_FORCEINLINE_FUNCTION Partial join(const Partial& a, const Partial& b) const {
    return task->join(a, b);
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Partial& total) const {
    *result = task->finished(total);
  }

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial& partial) const {
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      auto at = (*digits)(static_cast<std::uint32_t>(first) + k * Stride);
      TILEWORK_UNROLL
      for (int axis = 0; axis < Task::rank; ++axis) at.along[axis] += task->box.lower[axis];
      task->add(at, partial);
    }
  }
};

/// Holds the one copy of the functor, to which the step points once it is on the device.
template <class Task>
struct GpuReduce {
  Task task;
  Digits<Task::rank> digits;
  vec::GpuKernel<ReduceStep<Task>, ReduceTuning::run> engine;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto bound = engine;
    bound.unloaded_step.task = &task;
    bound.unloaded_step.digits = &digits;
    bound(team);
  }
};

template <class Exec, class Task>
void reduce_on_gpu(Call<Exec>& call, const Task& task, typename Task::Value* result) {
  constexpr int threads = vec::GpuTuning::threads;
  const std::size_t size = task.box.size;
  GpuReduce<Task> kernel{
      task, Digits<Task::rank>(task.box.extent), {{nullptr, nullptr, result}, size}};
  if (size < ReduceTuning::least_for_runs) kernel.engine.take_short_tiles_alone();
  const int teams = kernel.engine.plan_reduction(call, ReduceTuning::teams_for_each_multiprocessor);
  launch_teams<threads, any_residency>(call.exec(), call.label(), teams, kernel);
}

}  // namespace tilework::detail::parallel
