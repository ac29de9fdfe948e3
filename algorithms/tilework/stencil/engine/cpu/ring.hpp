// The last few planes of one input around a CPU thread's tile, in its cache.
//
// Rows are copied in with the borders applied. Their pitch is a constant, so a stencil needs only a
// pointer for each plane, and an odd number of cache lines, so they do not evict one another as the
// rows of a volume of 512 cubed would.
#pragma once

#include <tilework/image/engine/cpu/row.hpp>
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
  static constexpr std::size_t least_cells_for_threads = 4096;
  static constexpr std::size_t least_cells_each = 512;
  /// Shorter rows are vectorised across, if that way is longer.
  static constexpr int least_columns = 12;
};

/// The gap of a cache line holds a row's right halo and the left halo of the next.
template <class T>
inline constexpr int cpu_pitch = CpuTuning::most_columns + cpu::line_bytes / sizeof(T);

template <class Exec>
int workers_for_cells(const Exec& exec, const Region& region) {
  if (region.size() < CpuTuning::least_cells_for_threads) return 1;
  return workers_for(exec, region.size(), CpuTuning::least_cells_each);
}

template <class T>
int rows_to_prefetch(const Region& tile) {
  return lesser(divide_up(CpuTuning::bytes_ahead, tile.extent(0) * sizeof(T)), tile.extent(1));
}

/// One row of a ring, in each plane.
template <class T, int Radius>
struct RingRows {
  const T* in_plane[2 * Radius + 1];
};

template <class T, int Radius>
struct RingReader {
  using value_type = T;

  const RingRows<T, Radius>& rows;
  std::ptrdiff_t column;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(int da, int db, int dc) const {
    return rows.in_plane[Radius + dc][column + db * cpu_pitch<T> + da];
  }
};

}  // namespace tilework::stencil::detail

TILEWORK_BEGIN_CPU_CODE
namespace tilework::stencil::detail {

/// Copies cells that lie apart by steps, one of which is 1.
template <class T>
TILEWORK_HOST_INLINE void copy_cells(const T* from, std::int64_t from_step, T* to,
                                     std::int64_t to_step, int count) {
  constexpr int lanes = cpu::simd_bytes / sizeof(T);
  if (from_step != to_step || count < lanes) {
    TILEWORK_UNROLL_IN_PART
    for (int i = 0; i < count; ++i) to[i * to_step] = from[i * from_step];
    return;
  }
  using Register = cpu::Simd<int>;
  for (int i = 0; i < count - lanes; i += lanes) {
    keep_iterations_apart();  // Or this becomes a call, which is slow for short rows.
    cpu::store(to + i, cpu::load<Register>(from + i));
  }
  cpu::store(to + count - lanes, cpu::load<Register>(from + count - lanes));
}

template <class In>
class CpuRing {
  using T = typename In::value_type;
  static constexpr int radius = In::radius;
  static constexpr int planes = 2 * radius + 1;
  static constexpr int pitch = cpu_pitch<T>;

  static std::size_t cells_in_plane(int rows) {
    return std::size_t((rows + 2 * radius) | 1) * pitch;
  }

 public:
  using Rows = RingRows<T, radius>;

  static std::size_t bytes(int rows) {
    return planes * cells_in_plane(rows) * sizeof(T) + cpu::line_bytes;
  }

  /// Takes its bytes from the front of `memory`.
  CpuRing(const In& input, const Grid& grid, const Region& tile, char*& memory)
      : input_(input),
        grid_(grid),
        tile_(tile),
        first_(greater(tile.begin[0] - radius, 0)),
        end_(lesser(tile.end[0] + radius, grid.extent[0])),
        rows_ahead_(rows_to_prefetch<T>(tile)) {
    T* const cells = reinterpret_cast<T*>(memory + cpu::line_bytes) + radius * pitch;
    for (int k = 0; k < planes; ++k) planes_[k] = cells + k * cells_in_plane(tile.extent(1));
    memory += bytes(tile.extent(1));
  }

  /// Gives up the oldest plane, for the one that is farthest ahead when plane `c` is computed.
  void advance(int c) {
    T* const oldest = planes_[0];
    for (int k = 1; k < planes; ++k) planes_[k - 1] = planes_[k];
    planes_[planes - 1] = oldest;
    is_needed_ = c + radius >= tile_.begin[2] - radius;
    plane_ = grid_.source(2, c + radius);
    next_plane_ = grid_.source(2, c + radius + 1);
  }

  /// Copies in the last row that is read when row `b` is computed.
  TILEWORK_HOST_INLINE void fetch(int b) {
    const int row = b + radius;
    if (!is_needed_ || row < tile_.begin[1] - radius) return;
    T* const to = planes_[planes - 1] + (row - tile_.begin[1]) * pitch;
    const int from = grid_.source(1, row);
    const int origin = tile_.begin[0];
    if ((from | plane_) < 0) {
      std::fill_n(to - radius, tile_.extent(0) + 2 * radius, input_.outside);
      return;
    }
    copy_cells(&input_.at({first_, from, plane_}), input_.stride[0], to + (first_ - origin), 1,
               end_ - first_);
    const auto fetch_outer = [&](int a) {
      const int column = grid_.source(0, a);
      to[a - origin] = column < 0 ? input_.outside : input_.at({column, from, plane_});
    };
    for (int a = origin - radius; a < first_; ++a) fetch_outer(a);
    for (int a = end_; a < tile_.end[0] + radius; ++a) fetch_outer(a);
  }

  /// Finds the row that `prefetch` asks for while row `b` is computed.
  TILEWORK_HOST_INLINE void look_ahead(int b) {
    int row = b + radius + rows_ahead_;
    const bool turns = row >= tile_.end[1] + radius;
    if (turns) row -= tile_.extent(1) + 2 * radius;
    const int plane = turns ? next_plane_ : plane_;
    const bool is_known = input_.stride[0] == 1 && plane >= 0 && is_inside(row, grid_.extent[1]);
    upcoming_ = is_known && is_needed_ ? &input_.at({first_, row, plane}) : nullptr;
  }

  /// Asks for some columns of that row.
  TILEWORK_HOST_INLINE void prefetch(int begin, int end) const {
    if (upcoming_ == nullptr) return;
    const int stop = end == tile_.extent(0) ? end_ - first_ + cpu::line_bytes / sizeof(T) - 1 : end;
    cpu::prefetch(upcoming_ + begin, (stop - begin) * sizeof(T));
  }

  TILEWORK_HOST_INLINE Rows rows(int b) const {
    Rows rows;
    for (int k = 0; k < planes; ++k) rows.in_plane[k] = planes_[k] + (b - tile_.begin[1]) * pitch;
    return rows;
  }

 private:
  In input_;
  Grid grid_;
  Region tile_;
  int first_;  // The columns from here to `end_` are inside the volume.
  int end_;
  int rows_ahead_;
  T* planes_[planes];  // The tile's first cell in each, from the oldest on.
  bool is_needed_ = false;
  int plane_ = 0;
  int next_plane_ = 0;
  const T* upcoming_ = nullptr;
};

}  // namespace tilework::stencil::detail
TILEWORK_END_CPU_CODE
