// The last few planes of one input around a CPU thread's tile, in its cache.
//
// Rows are copied in with the borders applied. Their pitch is a constant, so a stencil needs only a
// pointer for each plane, and an odd number of cache lines, so they do not evict one another as the
// rows of a volume of 512 cubed would.
#pragma once

#include <tilework/image/engine/cpu/row.hpp>
#include <tilework/stencil/engine/cpu/tuning.hpp>

namespace tilework::stencil::detail {

/// The gap of a cache line holds a row's right halo and the left halo of the next.
template <class T>
inline constexpr int cpu_pitch = CpuTuning::most_columns + cpu::line_bytes / sizeof(T);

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
        first_(-lesser(tile.begin[0], radius)),
        end_(lesser(tile.end[0] + radius, grid.extent[0]) - tile.begin[0]),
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

  /// Turns to the last row that is read when row `b` is computed, and fills what lies outside the
  /// volume.
  TILEWORK_HOST_INLINE void start_row(int b) {
    const int row = b + radius;
    from_ = nullptr;
    if (!is_needed_ || row < tile_.begin[1] - radius || b == tile_.end[1]) return;
    to_ = planes_[planes - 1] + (row - tile_.begin[1]) * pitch;
    const int source = grid_.source(1, row);
    if ((source | plane_) < 0) {
      std::fill_n(to_ - radius, tile_.extent(0) + 2 * radius, input_.outside);
      return;
    }
    const int origin = tile_.begin[0];
    from_ = &input_.at({origin, source, plane_});
    const auto fetch_outer = [&](int i) {
      const int column = grid_.source(0, origin + i);
      to_[i] = column < 0 ? input_.outside : from_[(column - origin) * input_.stride[0]];
    };
    for (int i = -radius; i < first_; ++i) fetch_outer(i);
    for (int i = end_; i < tile_.extent(0) + radius; ++i) fetch_outer(i);
  }

  /// Finds a later row, which `fetch` then prefetches.
  TILEWORK_HOST_INLINE void look_ahead(int b) {
    int row = b + radius + rows_ahead_;
    const bool turns = row > tile_.end[1] + radius;
    if (turns) row -= tile_.extent(1) + 2 * radius + 1;
    const int plane = turns ? next_plane_ : plane_;
    const bool is_known = input_.stride[0] == 1 && plane >= 0 && is_inside(row, grid_.extent[1]);
    upcoming_ = is_known && is_needed_ ? &input_.at({tile_.begin[0], row, plane}) : nullptr;
  }

  /// Copies in some of the row's columns, and the halo that is next to them.
  TILEWORK_HOST_INLINE void fetch(int begin, int end) const {
    if (begin == 0) begin = first_;
    const bool is_last = end == tile_.extent(0);
    if (is_last) end = end_;
    if (upcoming_ != nullptr) {
      cpu::prefetch(upcoming_ + begin, (end - begin) * sizeof(T));
      if (is_last) cpu::prefetch(upcoming_ + end - 1);
    }
    if (from_ == nullptr) return;
    copy_cells(from_ + begin * input_.stride[0], input_.stride[0], to_ + begin, 1, end - begin);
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
  int first_;  // The columns from here to `end_`, counted from the tile's, are in the volume.
  int end_;
  int rows_ahead_;
  T* planes_[planes];  // The tile's first cell in each, from the oldest on.
  bool is_needed_ = false;
  int plane_ = 0;
  int next_plane_ = 0;
  const T* from_ = nullptr;  // The tile's first column in the row that is being copied, if any.
  T* to_ = nullptr;
  const T* upcoming_ = nullptr;
};

}  // namespace tilework::stencil::detail
TILEWORK_END_CPU_CODE
