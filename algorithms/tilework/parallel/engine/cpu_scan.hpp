// Runs a parallel_scan on CPU threads. A long one is a job of the scan engine, which makes the
// final calls for a block while its data are in the cache.
#pragma once

#include <tilework/parallel/engine/cpu_blocks.hpp>
#include <tilework/parallel/folds.hpp>
#include <tilework/scan/engine/cpu/executor.hpp>

namespace tilework::detail::parallel {

/// Shorter scans are in the cache anyway, and have too few of the engine's blocks for all threads.
inline constexpr std::size_t least_for_one_trip = std::size_t{1} << 22;

template <class Exec>
bool gains_by_one_trip(const Exec& exec, std::size_t size) {
  return size >= least_for_one_trip && exec.concurrency() > 1;
}

/// Makes the final calls, and returns the value after them.
template <class Task, class Value>
TILEWORK_NO_INLINE Value finish_points(const Task& task, Range numbers, const Value& before) {
  Value value = before;
  task.box.for_rows(numbers, [&](Point<1> at, int count) {
    const int end = at.along[0] + count;
    TILEWORK_UNROLL_IN_PART
    for (; at.along[0] < end; ++at.along[0]) task.body(at, value, true);
  });
  return value;
}

template <class Task>
struct CpuScanJob {
  using Value = typename Task::Value;
  using State = Value;
  using Rule = scan::PrefixRule<Value, JoinOf<Task>>;
  static constexpr scan::Kind kind = scan::Kind::prefix;
  static constexpr bool is_dense = false;

  const Task* source;
  Value* total;
  std::size_t size = source->box.size;
  Rule rule{{source}, {source->identity(), true}, true};

  TILEWORK_NO_INLINE Value reduce(std::size_t begin, std::size_t end) const {
    return parallel::fold_points(*source, {begin, end});
  }
  Value scan(std::size_t begin, std::size_t end, const Maybe<Value>& before) const {
    return parallel::finish_points(*source, {begin, end}, before.value);
  }
  void finish(const Value& last) const { *total = last; }
};

template <class Exec, class Task>
void scan_in_one_trip(const Exec& exec, const char* label, const Task& task,
                      typename Task::Value& total) {
  const CpuScanJob<Task> job{&task, &total};
  scan::CpuScan<CpuScanJob<Task>> engine(job, false);
  const int workers = engine.workers(exec);
  cpu::CoreClaims cores(workers);
  parallel::launch_workers(exec, label, workers, [&](int) {
    if (cores.claim()) engine.work(workers == 1);
  });
}

/// The two passes of each worker, as a scan of Kokkos', which has a barrier between them.
struct WorkerPasses {
  using value_type = int;

  ErasedBody fold;
  ErasedBody finish;
  bool* has_folded;

  void operator()(int worker, int&, bool is_final) const {
    // Kokkos may make final calls alone, and then makes them in order.
    if (!has_folded[worker]) fold(worker);
    has_folded[worker] = true;
    if (is_final) finish(worker);
  }
};

template <class Exec, class Task>
void scan_in_two_trips(const Exec& exec, const char* label, const Task& task,
                       typename Task::Value& total) {
  using Value = typename Task::Value;
  const Blocks blocks{task.box.size};
  BlockValues<Value> room(blocks);
  Value* const values = room.data();
  const int workers = blocks.workers(exec);
  const auto fold = [&task, blocks, workers, values](int worker) {
    parallel::fold_blocks(task, blocks, blocks.share(worker, workers), values);
  };
  const auto finish = [&task, &total, blocks, workers, values](int worker) {
    const Range own = blocks.share(worker, workers);
    Value before = task.identity();
    for (std::size_t block = 0; block < own.end; ++block) {
      if (block >= own.begin) {
        const Value after = parallel::finish_points(task, blocks[block], before);
        if (block + 1 == blocks.count) total = after;
      }
      before = task.join(before, values[block]);
    }
  };
  bool has_folded[Blocks::most];
  std::fill_n(has_folded, workers, false);
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
  Kokkos::parallel_scan(std::string(label), Policy(exec, 0, workers, Kokkos::ChunkSize(1)),
                        WorkerPasses{{&fold, call_erased<decltype(fold)>},
                                     {&finish, call_erased<decltype(finish)>},
                                     has_folded});
}

/// Returns the total.
template <class Exec, class Task>
auto scan_on_cpu(const Exec& exec, const char* label, const Task& task) {
  auto total = task.identity();
  if (task.box.size >= least_for_one_trip && (!cpu::may_lack_vectors || cpu::has_vectors())) {
    parallel::scan_in_one_trip(exec, label, task, total);
  } else {
    parallel::scan_in_two_trips(exec, label, task, total);
  }
  return total;
}

}  // namespace tilework::detail::parallel
