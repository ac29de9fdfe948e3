// Counts values in bins, on each executor, for the histograms of vectors and of images.
//
// The values lie in rows of `width`, of which the last may be short. `in.at(x, y, c)` is one of
// their `channels`. `bins(value)` is below `bins.count`, or -1 for a value that has no bin.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/core/operators.hpp>
#include <tilework/core/scratch.hpp>
#include <tilework/hardware/atomics.hpp>
#include <tilework/operands/rows.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace tilework::detail::vec {

template <class Input, class Bins, class Count>
struct Counting {
  static constexpr int channels = Input::channels;

  Input in;
  int width;
  std::size_t size;
  Bins bins;
  ArrayRows<Count, channels> counts;  ///< A row for each bin.

  KOKKOS_FORCEINLINE_FUNCTION int bin_at(int x, int y, int c) const { return bins(in.at(x, y, c)); }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.in, visit);
  }
};

template <class Counts>
struct ClearBin {
  Counts counts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t bin) const {
    for (std::size_t c = 0; c < counts.width(); ++c) counts(bin, c) = 0;
  }
};

template <class Count>
KOKKOS_FORCEINLINE_FUNCTION void add_to_count(Count& count, unsigned more) {
  Kokkos::atomic_add(&count, static_cast<Count>(more));
}

template <class Job>
struct CountOne {
  Job unloaded_job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const {
    const Job job = with_scalars_loaded(unloaded_job);
    for (int c = 0; c < Job::channels; ++c) {
      const int bin = job.bin_at(int(i % job.width), int(i / job.width), c);
      if (bin >= 0) add_to_count(job.counts(bin, c), 1);
    }
  }
};

inline constexpr int counting_threads = 256;

/// A team counts one tile in shared memory, for one slice of the bins.
template <class Job>
struct CountTile {
  static constexpr int threads = counting_threads;
  static constexpr int slice_bins = 4096 / Job::channels;
  /// Each slice reads the values again, so beyond this atomics in global memory are faster.
  static constexpr int most_slices = 16;
  static constexpr int resident_teams = 4;
  /// Loads in flight, and those for the rows that are left over.
  static constexpr int batch = 16;
  static constexpr int short_batch = 8;
  struct Memory {
    /// The last takes the values that have no bin in the slice, which saves a branch.
    std::uint32_t count[Job::channels][slice_bins + 1];
  };

  Job unloaded_job;
  int whole_rows;
  int last_width;  ///< Of the row after those.
  int tile_rows;
  int slices;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Job job = with_scalars_loaded(unloaded_job);
    auto& local = team.template shared<Memory>().count;
    const int first_bin = team.index % slices * slice_bins;
    const int bins = lesser(job.bins.count - first_bin, slice_bins);
    for (int c = 0; c < Job::channels; ++c) {
      for (int i = team.rank; i < bins; i += threads) local[c][i] = 0;
    }
    team.barrier();
    const int tile = team.index / slices;
    const int across = divide_up(job.width, threads);
    const int x = tile % across * threads + team.rank;
    const int height = x >= job.width ? 0 : whole_rows + (x < last_width ? 1 : 0);
    int y = tile / across * tile_rows;
    int left = lesser(height - y, tile_rows);
    for (; left >= batch; left -= batch, y += batch)
      count<batch>(job, x, y, batch, first_bin, local);
    for (; left > 0; left -= short_batch, y += short_batch)
      count<short_batch>(job, x, y, left, first_bin, local);
    team.barrier();
    for (int c = 0; c < Job::channels; ++c) {
      for (int i = team.rank; i < bins; i += threads) {
        if (local[c][i] != 0) add_to_count(job.counts(first_bin + i, c), local[c][i]);
      }
    }
  }

  /// Counts `rows` values from (x, y) down, but at most `Batch`.
  template <int Batch>
  KOKKOS_FORCEINLINE_FUNCTION static void count(const Job& job, int x, int y, int rows,
                                                int first_bin, decltype(Memory::count)& local) {
    TILEWORK_NO_UNROLL
    for (int c = 0; c < Job::channels; ++c) {
      std::remove_cvref_t<decltype(job.in.at(0, 0, 0))> values[Batch];
      TILEWORK_UNROLL
      for (int j = 0; j < Batch; ++j) values[j] = job.in.at(x, j < rows ? y + j : y, c);
      TILEWORK_UNROLL
      for (int j = 0; j < Batch; ++j) {
        const int bin = j < rows ? job.bins(values[j]) : -1;
        add_relaxed(local[c][lesser<unsigned>(bin - first_bin, slice_bins)], 1);
      }
    }
  }
};

template <class Exec, class Job>
void count_by_atomics(const Exec& exec, const char* label, const Job& job) {
  for_each_index(exec, label, job.bins.count, ClearBin<decltype(job.counts)>{job.counts});
  if (job.size == 0) return;
  if constexpr (executor_for<Exec> == Executor::gpu) {
    using Kernel = CountTile<Job>;
    if (const int slices = divide_up(job.bins.count, Kernel::slice_bins);
        slices <= Kernel::most_slices) {
      const int height = int(divide_up(job.size, job.width));
      const int across = divide_up(job.width, Kernel::threads);
      const int wanted =
          divide_up(Kernel::resident_teams * gpu_properties(exec).multiprocessors, across * slices);
      const int batches = divide_up(divide_up(height, wanted), Kernel::batch);
      const int rows = std::clamp(batches, 2, 1 << 16) * Kernel::batch;
      return launch_teams<Kernel::threads, Kernel::resident_teams>(
          exec, label, slices * across * divide_up(height, rows),
          Kernel{job, int(job.size / job.width), int(job.size % job.width), rows, slices});
    }
  }
  for_each_index(exec, label, job.size, CountOne<Job>{job});
}

/// The tables in which CPU threads count. Each part of the input has its own, and in it neighbours
/// take turns, or equal ones would wait for each other.
struct CpuTables {
  static constexpr int turns = 4;
  /// Turns share tables that would otherwise have more cells than this, and leave the cache.
  static constexpr std::size_t most_cells = 1 << 17;
  /// They also share tables that too few values would pay for.
  static constexpr std::size_t least_for_each_cell = 8;
  static constexpr std::size_t most_counted = UINT32_MAX;
  /// A page lies between two parts, since a core fetches ahead to the end of one.
  static constexpr std::size_t gap = 1024;

  std::size_t pitch;     ///< With room for bin -1.
  std::size_t per_part;  ///< One for each channel, or for the turns of the only one.
  std::uint32_t* cells;

  std::size_t part_cells() const { return per_part * pitch + gap; }
  std::uint32_t* table(std::size_t part, std::size_t index) const {
    return cells + part * part_cells() + index * pitch;
  }
};

template <class Job>
void count_part(const Job job, Range range, const CpuTables& tables, std::size_t part) {
  constexpr int turns = Job::channels == 1 ? CpuTables::turns : 1;
  std::uint32_t* table[turns * Job::channels];
  for (int t = 0; t < turns * Job::channels; ++t)
    table[t] = tables.table(part, t % tables.per_part);
  std::fill_n(table[0], tables.per_part * tables.pitch, 0);
  const auto count = [&](int x, int y, int turn) {
    for (int c = 0; c < Job::channels; ++c) ++(table[turn + c] + 1)[job.bin_at(x, y, c)];
  };
  int x = int(range.begin % job.width);
  int y = int(range.begin / job.width);
  for (std::size_t left = range.size(); left != 0; x = 0, ++y) {
    const int end = int(std::min<std::size_t>(job.width, x + left));
    left -= end - x;
    if constexpr (turns > 1 && requires { job.bins.found_at_once; }) {
      constexpr int batch = decltype(job.bins)::found_at_once;
      for (; x + batch <= end; x += batch) {
        int bins[batch];
        for (int k = 0; k < batch; ++k) bins[k] = job.bin_at(x + k, y, 0);
        for (int k = 0; k < batch; k += turns) {
          for (int turn = 0; turn < turns; ++turn) ++(table[turn] + 1)[bins[k + turn]];
        }
      }
    }
    for (; x + turns <= end; x += turns) {
      for (int turn = 0; turn < turns; ++turn) count(x + turn, y, turn);
    }
    for (; x < end; ++x) count(x, y, 0);
  }
  // The first table takes all turns, so that fewer lines go to the core that adds the parts.
  for (std::size_t turn = 1; turns > 1 && turn < tables.per_part; ++turn) {
    std::transform(table[0], table[0] + tables.pitch, table[turn], table[0], std::plus<>{});
  }
}

template <class Exec, class Job>
void count_on_cpu(const Exec& exec, const char* label, Scratch<Exec>& scratch, const Job& job) {
  const std::size_t bins = job.bins.count;
  const std::size_t cells =
      std::min(CpuTables::most_cells, job.size / CpuTables::least_for_each_cell);
  const auto for_turns = std::clamp<std::size_t>(cells / bins, 1, CpuTables::turns);
  CpuTables tables{bins + 17, Job::channels == 1 ? for_turns : Job::channels, nullptr};
  const std::size_t parts =
      std::max<std::size_t>(workers_for(exec, job.size, std::max<std::size_t>(bins, 1 << 15)),
                            divide_up(job.size, CpuTables::most_counted));
  tables.cells = scratch.template take<std::uint32_t>(parts * tables.part_cells());
  for_each_worker(exec, label, int(parts), [&](int part) {
    count_part(with_scalars_loaded(job), Range{0, job.size}.share(part, parts), tables, part);
  });
  for_each_share(exec, label, workers_for(exec, bins * parts, 1 << 15), bins, [&](Range own) {
    const auto counts = job.counts;  // A copy that no store can alias.
    for (int c = 0; c < Job::channels; ++c) {
      for (std::size_t part = 0; part < parts; ++part) {
        const std::uint32_t* const table = tables.table(part, c) + 1;
        for (std::size_t bin = own.begin; bin < own.end; ++bin) {
          counts(bin, c) = (part == 0 ? 0 : counts(bin, c)) + table[bin];
        }
      }
    }
  });
}

/// Queues a `Counting`, which overwrites every count.
template <class Exec, class Job>
void count_bins(const Exec& exec, const char* label, [[maybe_unused]] Scratch<Exec>& scratch,
                const Job& job) {
  if constexpr (is_cpu<Exec>) {
    count_on_cpu(exec, label, scratch, job);
  } else {
    count_by_atomics(exec, label, job);
  }
}

}  // namespace tilework::detail::vec
