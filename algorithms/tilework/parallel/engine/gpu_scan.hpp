// Runs a parallel_scan on a GPU, as a job of the scan engine's kernel. The functor's other calls
// are the job's source, and its final calls the sink.
#pragma once

#include <tilework/parallel/folds.hpp>
#include <tilework/scan/engine/gpu/executor.hpp>

#include <algorithm>
#include <cstddef>

namespace tilework::detail::parallel {

template <class Task>
struct Contributions {
  const Task* task;

  KOKKOS_FORCEINLINE_FUNCTION typename Task::Value operator()(std::size_t i) const {
    auto value = task->identity();
    task->add({{task->box.lower[0] + static_cast<int>(i)}}, value);
    return value;
  }
};

template <class Task>
struct FinalCalls {
  static constexpr scan::Kind kind = scan::Kind::prefix;
  using Total = typename Task::Value;

  const Task* task;

  KOKKOS_FORCEINLINE_FUNCTION void take(std::size_t i, Total before) const {
    task->body({{task->box.lower[0] + static_cast<int>(i)}}, before, true);
  }
};

/// Holds the one copy of the functor, to which the job points once it is on the device.
template <GpuFamily Family, class Task, class Tile>
struct GpuFunctorScan {
  using Value = typename Task::Value;
  using Rule = scan::PrefixRule<Value, JoinOf<Task>>;
  using Job = scan::Job<Contributions<Task>, scan::NoFlags, Rule, FinalCalls<Task>>;

  Task task;
  scan::TileStates<Value> states;
  Value* total;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Rule rule{{&task}, {task.identity(), true}, true};
    const Job job{task.box.size, {&task}, {}, rule, {&task}, total};
    scan::GpuScan<Family, Job, Tile>{job, states}(team);
  }
};

template <class Tile, class Exec, class Task>
void scan_in_tiles(Call<Exec>& call, const Task& task, typename Task::Value* total) {
  const std::size_t tiles = divide_up(task.box.size, Tile::threads * Tile::items);
  const GpuFunctorScan<family_of<Exec>, Task, Tile> kernel{
      task, scan::states_for<typename Task::Value>(call, tiles), total};
  launch_teams<Tile::threads, any_residency>(call.exec(), call.label(), static_cast<int>(tiles),
                                             kernel);
}

template <class Exec, class Task>
void scan_on_gpu(Call<Exec>& call, const Task& task, typename Task::Value* total) {
  constexpr GpuFamily family = family_of<Exec>;
  constexpr int bytes = sizeof(typename Task::Value);
  constexpr int threads = bytes > 64 ? 128 : 256;
  // Measured on an H100. Tiles are smaller than those of arrays, since their inputs must stay
  // cached for the final calls. An odd number keeps lanes on different banks of shared memory.
  constexpr int items = (std::clamp(60 / bytes, 1, 15) - 1) | 1;
  if (task.box.size < scan::least_for_long_tiles) {
    parallel::scan_in_tiles<scan::FunctorTile<family, threads, 1>>(call, task, total);
  } else {
    parallel::scan_in_tiles<scan::FunctorTile<family, threads, items>>(call, task, total);
  }
}

}  // namespace tilework::detail::parallel
