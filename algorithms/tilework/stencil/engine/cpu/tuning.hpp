// The sizes by which CPU threads cut up a volume.
#pragma once

#include <tilework/stencil/engine/job.hpp>

namespace tilework::stencil::detail {

struct CpuTuning {
  static constexpr int most_columns = 640;
  static constexpr int most_rows = 64;
  /// What a thread's rings may take of its second-level cache.
  static constexpr std::size_t ring_bytes = 384 << 10;
  /// Out of the cache, a row goes in chunks, so that reading, computing and writing overlap.
  static constexpr int chunk_bytes = 1024;
  static constexpr int bytes_ahead = 8 << 10;
  /// Starting a few threads takes as long as starting all.
  static constexpr std::size_t least_cells_for_threads = 2048;
  static constexpr std::size_t least_cells_each = 128;
  /// Shorter rows are vectorised across, if that way is longer.
  static constexpr int least_columns = 12;
};

template <class Exec>
int workers_for_cells(const Exec& exec, const Region& region) {
  if (region.size() < CpuTuning::least_cells_for_threads) return 1;
  return workers_for(exec, region.size(), CpuTuning::least_cells_each);
}

template <class T>
int rows_to_prefetch(const Region& tile) {
  return lesser(divide_up(CpuTuning::bytes_ahead, tile.extent(0) * sizeof(T)), tile.extent(1));
}

}  // namespace tilework::stencil::detail
