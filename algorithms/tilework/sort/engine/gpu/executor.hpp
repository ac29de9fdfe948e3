// The radix sort for GPUs, which moves most keys three times, however wide they are.
//
//     start      samples the keys for their range
//     partition  splits them by their leading digits, between the caller's arrays and spare ones,
//                and again each bucket that is still too large for shared memory
//     finish     sorts each of the others there, and writes it to the caller's arrays
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/core/scratch.hpp>
#include <tilework/sort/engine/gpu/finish.hpp>
#include <tilework/sort/engine/gpu/partition.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace tilework::detail::sorting {
namespace on_gpu {

/// Chooses the sizes of chunks and tasks so that `teams` get equal shares of evenly spread keys.
template <class Shape>
void size_work(Agenda<Shape>& agenda, int multiprocessors) {
  const std::size_t teams = Shape::tuning.partition.resident * multiprocessors;
  const std::size_t finishers = Shape::tuning.finish.resident * multiprocessors;
  const std::size_t size = agenda.job.size;
  const std::size_t tiles_each = size / (teams * Shape::tile);
  // Long chunks cost least, but a level of uneven buckets needs several for each team.
  const std::size_t waves =
      std::max<std::size_t>(tiles_each < 4 ? 1 : 2, std::bit_ceil(tiles_each / 32 + 1));
  agenda.chunk_keys = std::max<std::size_t>(divide_up(size, waves * teams), 2048);

  // The rest of a task's capacity is for the spread of the sizes.
  agenda.task_keys =
      std::clamp<std::size_t>(size / finishers, Shape::finish_threads * 2, Shape::capacity * 7 / 8);
  agenda.planned_levels = size <= std::size_t{Shape::digits} * Shape::capacity * 9 / 10 ? 1 : 2;
  std::size_t digits = divide_up(finishers, 8);
  while (digits * digits < size / agenda.task_keys) digits *= 2;
  agenda.top_digits = digits;
}

/// Takes as much memory as the worst keys need.
template <class Shape, class Exec>
void take_lists(Agenda<Shape>& agenda, Scratch<Exec>& scratch) {
  using Own = Agenda<Shape>;
  const auto take = [&]<class T>(T*& array, std::size_t count) {
    array = scratch.template take<T>(count);
  };
  const std::size_t size = agenda.job.size;
  const std::size_t buckets = size / Shape::capacity;
  const std::size_t chunks = size / agenda.chunk_keys + buckets;
  const std::size_t digits = size / Own::least_keys_per_digit + buckets * Own::least_digits;
  const std::size_t windows = size / agenda.task_keys + 1;

  take(agenda.progress, 1);
  // A window leaves two tasks at most. One that the next level splits again adds two more windows.
  take(agenda.tasks, 2 * (windows + 2 * buckets * (Own::most_levels + 1)));
  take(agenda.cells, size / agenda.chunk_keys * Shape::digits + 2 * digits + Shape::digits);
  for (auto* lists : {&agenda.even, &agenda.odd}) {
    take(lists->buckets, buckets);
    take(lists->first_chunks, buckets);
    take(lists->bucket_of_slice, chunks + 1);
  }
  if (size <= Shape::capacity) return;
  take(agenda.spare.keys, size);
  if constexpr (Shape::Job::has_values) take(agenda.spare.values, size);
}

}  // namespace on_gpu

template <class Exec, class Job>
void radix_sort(ExecutorTag<Executor::gpu>, const Exec& exec, const char* label,
                Scratch<Exec>& scratch, const Job& job) {
  using namespace on_gpu;
  using Own = Shape<family_of<Exec>, shared_bytes_of<Exec>, Job>;
  constexpr int threads = Own::threads;
  static_assert(sizeof(typename PartitionKernel<Own>::Room) <=
                Own::room_bytes(Own::tuning.partition));
  if (job.size < 2) return;
  const int multiprocessors = gpu_properties(exec).multiprocessors;
  const auto teams_for = [&](int resident, std::size_t each) {
    return static_cast<int>(
        std::min<std::size_t>(resident * multiprocessors, divide_up(job.size, each)));
  };
  // Integers of up to 4 bytes leave room for one more team, in registers too.
  constexpr Teams finish = Own::tuning.finish;
  constexpr bool has_room = sizeof(typename FinishKernel<Own>::Room) <=
                            Own::room_bytes({finish.threads, finish.resident + 1, {}});
  constexpr int resident = finish.resident + (has_room ? 1 : 0);

  Agenda<Own> agenda{};
  agenda.job = job;
  int finishers = 1;
  if (Job::has_segments || job.size > Own::capacity) {
    size_work(agenda, multiprocessors);
    take_lists(agenda, scratch);
    launch_teams<threads>(exec, label, 1, StartKernel<Own>{agenda});
    if constexpr (Job::has_segments) {
      using Kernel = SegmentsKernel<Own>;
      const std::size_t teams = divide_up(job.size, agenda.task_keys * Kernel::threads);
      launch_teams<Kernel::threads>(exec, label, static_cast<int>(teams), Kernel{agenda});
    }
    if (job.size > Own::capacity) {
      launch_teams<threads, Own::tuning.partition.resident>(
          exec, label, teams_for(Own::tuning.partition.resident, agenda.chunk_keys),
          PartitionKernel<Own>{agenda});
    }
    finishers = teams_for(resident, agenda.task_keys / 2);
  }
  launch_teams<finish.threads, resident>(exec, label, finishers, FinishKernel<Own>{agenda});
}

}  // namespace tilework::detail::sorting
