// Runs a merge sort on CPUs: each thread sorts one piece, and then makes one piece of each pass.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/sort/engine/merge/cpu_merge.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>

namespace tilework::detail::sorting::merging {

template <class Job>
struct CpuMergeSort {
  using Key = typename Job::Key;
  using Pass = MergePass<Job>;
  using Data = typename Pass::Data;

  /// So many keys are sorted by comparing each with each.
  static constexpr int group = 8;
  /// So many are sorted pass by pass, within the first or second level of the cache.
  static constexpr std::size_t block = 2048;

  /// Sorts the job's pairs in `range` into the same places of `to`, and overwrites those of
  /// `other`. It goes depth first, so that a merge finds its runs in the nearest cache that can
  /// hold them.
  static void sort(const Job& job, Range range, const Data& to, const Data& other) {
    if (range.size() <= block) {
      const Job part{from(job.data, range.begin), range.size(), job.is_before};
      return run_passes(
          Pass{part, from(to, range.begin), group, 0}, from(other, range.begin),
          [](const Pass& pass, const Data&) { sort_groups(pass); },
          [](const Pass& pass) { CpuMerger<Job>(pass).run_all(pass.piece_size << pass.level); });
    }
    const std::size_t middle = range.begin + divide_up(range.size(), block) / 2 * block;
    sort(job, {range.begin, middle}, other, to);
    sort(job, {middle, range.end}, other, to);
    const Pass pass{{other, job.size, job.is_before}, to, 0, 0};
    CpuMerger<Job>(pass).run({{range.begin, middle, middle, range.end}, range.begin});
  }

 private:
  static Data from(const Data& data, std::size_t start) {
    return {data.keys + start, Job::has_values ? data.values + start : nullptr};
  }

  TILEWORK_NO_INLINE static void sort_groups(const Pass& pass) {
    const Job job = pass.job;
    const Data to = pass.to;
    std::size_t start = 0;
    for (; start + group <= job.size; start += group) {
      const Key* keys = job.data.keys + start;
      int ranks[group];
      TILEWORK_UNROLL_TAPS
      for (int i = 0; i < group; ++i) {
        ranks[i] = i;
        TILEWORK_UNROLL_TAPS
        for (int earlier = 0; earlier < i; ++earlier) {
          const int overtakes = precedes(job.is_before, keys[i], keys[earlier]) ? 1 : 0;
          ranks[i] -= overtakes;
          ranks[earlier] += overtakes;
        }
      }
      scatter(keys, ranks, to.keys + start);
      if constexpr (Job::has_values) scatter(job.data.values + start, ranks, to.values + start);
    }
    pass.sort_by_insertion({start, job.size});
  }

  template <class T>
  TILEWORK_HOST_INLINE static void scatter(const T* from, const int (&ranks)[group], T* to) {
    const auto held = bits_as<Pack<T, group>>(*reinterpret_cast<const T(*)[group]>(from));
    // A faulty comparator gives some rank to no key, and that place must not stay unset.
    std::copy_n(held.element, group, to);
    for (int i = 0; i < group; ++i) to[ranks[i]] = held[i];
  }
};

/// Stops at the first key that is out of order, so it costs nothing on most inputs.
template <class Exec, class Job>
bool is_sorted_already(const Exec& exec, const char* label, int workers, const Job& job) {
  const auto is_sorted = [&](Range range) {
    const auto* keys = job.data.keys;
    return std::is_sorted(keys + range.begin, keys + range.end + 1, std::cref(job.is_before));
  };
  if (!is_sorted({0, std::min<std::size_t>(job.size - 1, 64)})) return false;
  std::atomic<bool> all_are = true;
  for_each_share(exec, label, workers, job.size - 1, [&](Range own) {
    if (!is_sorted(own)) all_are = false;
  });
  return all_are;
}

template <class Exec, class Job>
void run_on_cpu(const Exec& exec, const char* label, Scratch<Exec>& scratch, const Job& job) {
  using Pass = MergePass<Job>;
  const int workers = workers_for(exec, job.size, 1024);
  if (is_sorted_already(exec, label, workers, job)) return;
  const std::size_t piece_size = divide_up(job.size, workers);
  const auto pieces = static_cast<int>(divide_up(job.size, piece_size));
  run_passes(
      Pass{job, job.data, piece_size, 0}, take_spare(scratch, job),
      [&](const Pass& pass, const typename Pass::Data& rest) {
        for_each_worker(exec, label, pieces, [&](int index) {
          CpuMergeSort<Job>::sort(job, pass.piece(index), pass.to, rest);
        });
      },
      [&](const Pass& pass) {
        for_each_worker(exec, label, pieces, [&](int index) {
          CpuMerger<Job>(pass).run({pass.sources(index), pass.piece(index).begin});
        });
      });
}

}  // namespace tilework::detail::sorting::merging
