// The last few planes of one input around a GPU team's tile, in shared memory.
//
// Planes arrive by asynchronous copies, with the borders applied. A row has the tile's columns and
// then a gap, which holds its right halo and the left halo of the next row.
#pragma once

#include <tilework/hardware/async_copy.hpp>
#include <tilework/stencil/engine/gpu/tuning.hpp>

namespace tilework::stencil::detail {

/// One thread's part in filling and reading a ring. `Tiling::tile` is a `GpuTile`.
template <class Tiling, class In, bool IsStar>
class GpuRing {
  using T = typename In::value_type;
  static constexpr int radius = In::radius;
  static constexpr int threads = Tiling::tile.threads;
  static constexpr int columns = Tiling::tile.columns;
  static constexpr int rows_each = Tiling::tile.rows_each;
  static constexpr int rows = Tiling::tile.rows() + 2 * radius;
  static constexpr int planes = planes_in_ring(Tiling::tile, radius, IsStar);
  static constexpr int gap = gap_in_ring(radius, sizeof(T));
  static constexpr int pitch = columns + gap;
  static constexpr int wide = 16 / sizeof(T);
  static constexpr int halo_cells = 2 * radius * rows;
  static constexpr int halo_copies = divide_up(halo_cells, threads);

  template <int Width>
  static constexpr int copies = divide_up(rows* columns / Width, threads);

 public:
  struct alignas(sector_bytes) Memory {
    T cells[cells_in_ring(Tiling::tile, radius, IsStar, sizeof(T))];
  };

  struct Reader {
    using value_type = T;

    const GpuRing& ring;
    int row;  ///< Among the thread's own.

    KOKKOS_FORCEINLINE_FUNCTION T operator()(int da, int db, int dc) const {
      if (IsStar && da == 0 && db == 0) return ring.line_[row][radius + dc];
      return ring.first_[ring.own_ + ring.older(radius - dc) + (row + db) * pitch + da];
    }
  };

  /// Finds where in a plane the thread's copies come from, for the tile that starts at `corner`.
  KOKKOS_FORCEINLINE_FUNCTION void prepare(const In& input, const Grid& grid, const Cell& corner,
                                           unsigned rank, Memory& memory) {
    first_ = memory.cells + gap;
    own_ = (radius + rank / columns * rows_each) * pitch + rank % columns;
    const int needed = lesser(grid.region.end[0] + radius - corner[0], columns);
    is_wide_ = input.stride[0] == 1 && (input.stride[1] | input.stride[2]) % wide == 0 &&
               is_aligned(input.data + corner[0], 16) &&
               corner[0] + divide_up(needed, wide) * wide <= grid.extent[0];
    // Beyond what any result needs, the last row and the last cell of a halo are read again.
    const auto source = [&](int axis, int index) TILEWORK_INLINE_ON_DEVICE {
      return grid.source(axis, lesser(corner[axis] + index, grid.region.end[axis] + radius - 1));
    };
    const auto find = [&](int a, int row) TILEWORK_INLINE_ON_DEVICE {
      const int b = source(1, row - radius);
      has_constant_ |= a | b;
      return (a | b) < 0 ? -1 : a * int(input.stride[0]) + b * int(input.stride[1]);
    };
    const unsigned first = is_wide_ ? rank * wide : rank;
    const int step = (is_wide_ ? threads * wide : threads) / columns;
    const int a = is_wide_ ? corner[0] + first % columns : source(0, first % columns);
    has_column_ = int(first % columns) < needed;
    row_ = first / columns;
    place_ = row_ * pitch + first % columns;
    TILEWORK_UNROLL
    for (int k = 0; k < copies<1>; ++k) source_[k] = find(a, lesser(row_ + k * step, rows - 1));
    if constexpr (radius > 0) {
      TILEWORK_UNROLL
      for (int k = 0; k < halo_copies; ++k) {
        const unsigned n = rank + k * threads;
        const int side = n % (2 * radius);
        const int column = side < radius ? side - radius : columns + side - radius;
        halo_source_[k] = find(source(0, column), lesser<int>(n / (2 * radius), rows - 1));
        halo_place_[k] = int(n / (2 * radius)) * pitch + column;
      }
    }
  }

  /// Gives numbers to the cells that are never copied, from which results are thrown away.
  KOKKOS_FORCEINLINE_FUNCTION static void clear(Memory& memory, int rank) {
    TILEWORK_NO_UNROLL
    for (int i = rank * wide; i < int(sizeof(memory) / sizeof(T)); i += threads * wide) {
      store_pack(memory.cells + i, Pack<T, wide>{});
    }
  }

  /// Gives up the oldest plane. The one that has just arrived becomes the newest.
  KOKKOS_FORCEINLINE_FUNCTION void turn() { newest_ = older(planes - 1); }

  /// Starts to copy the plane at `index` into the place that `turn` has freed.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const In& input, const Grid& grid, int index,
                                         int rank) const {
    const int plane = grid.source(2, index);
    const T* const from = in_global_memory(input.data + greater(plane, 0) * input.stride[2]);
    T* const to = first_ + older(planes - Tiling::tile.planes_ahead);
    if ((plane | has_constant_) < 0) {
      copy_plane(Transfer<true>{from, to, plane, input.outside}, rank);
    } else {
      copy_plane(Transfer<false>{from, to, plane, input.outside}, rank);
    }
  }

  /// Takes a star's own cells of the newest plane into registers.
  KOKKOS_FORCEINLINE_FUNCTION void extend_lines() {
    if constexpr (IsStar) {
      TILEWORK_UNROLL
      for (int row = 0; row < rows_each; ++row) {
        TILEWORK_UNROLL
        for (int k = 0; k < 2 * radius; ++k) line_[row][k] = line_[row][k + 1];
        line_[row][2 * radius] = first_[own_ + newest_ + row * pitch];
      }
    }
  }

 private:
  template <bool HasConstant>
  struct Transfer {
    const T* from;
    T* to;
    int plane;
    T outside;

    template <int Width>
    KOKKOS_FORCEINLINE_FUNCTION void copy(int source, int place) const {
      if (HasConstant && (source | plane) < 0) {
        TILEWORK_UNROLL
        for (int k = 0; k < Width; ++k) to[place + k] = outside;
      } else if constexpr (Width * sizeof(T) == 16) {  // NOLINT(bugprone-branch-clone)
        start_copy_to_shared(to + place, from + source);
      } else if constexpr (sizeof(T) >= 4) {
        start_number_to_shared(to + place, from + source);
      } else {
        to[place] = from[source];
      }
    }
  };

  /// Where the plane starts that is `age` before the newest.
  KOKKOS_FORCEINLINE_FUNCTION int older(int age) const {
    const int start = newest_ - age * rows * pitch;
    return start < 0 ? start + planes * rows * pitch : start;
  }

  template <bool HasConstant>
  KOKKOS_FORCEINLINE_FUNCTION void copy_plane(const Transfer<HasConstant>& transfer,
                                              int rank) const {
    if (has_column_ && is_wide_) copy_columns<wide>(transfer);
    if (has_column_ && !is_wide_) copy_columns<1>(transfer);
    TILEWORK_UNROLL
    for (int k = 0; k < halo_copies; ++k) {
      if ((k + 1) * threads > halo_cells && rank + k * threads >= halo_cells) continue;
      transfer.template copy<1>(halo_source_[k], halo_place_[k]);
    }
  }

  template <int Width, bool HasConstant>
  KOKKOS_FORCEINLINE_FUNCTION void copy_columns(const Transfer<HasConstant>& transfer) const {
    constexpr int step = threads * Width / columns;
    TILEWORK_UNROLL
    for (int k = 0; k < copies<Width>; ++k) {
      if ((k + 1) * step > rows && row_ + k * step >= rows) continue;
      transfer.template copy<Width>(source_[k], place_ + k * step * pitch);
    }
  }

  T* first_;
  int own_;           // The first cell that the thread computes, within a plane.
  int newest_;        // Where the newest plane starts.
  int is_wide_;       // Whether the tile's columns are copied 16 bytes at a time.
  int has_column_;    // Whether any result needs the thread's column.
  int has_constant_;  // Negative if any source is.
  int row_;           // The row and place of the thread's first copy.
  int place_;
  int source_[copies<1>];  // Or -1 for the constant.
  int halo_source_[greater(halo_copies, 1)];
  int halo_place_[greater(halo_copies, 1)];
  T line_[rows_each][2 * radius + 1];
};

}  // namespace tilework::stencil::detail
