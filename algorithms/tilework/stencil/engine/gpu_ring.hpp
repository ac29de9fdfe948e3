// The last few planes of one input around a GPU team's tile, in shared memory.
//
// Planes arrive by asynchronous copies, with the borders applied. A row has the tile's columns and
// then a gap, which holds its right halo and the left halo of the next row.
#pragma once

#include <tilework/hardware/async_copy.hpp>
#include <tilework/stencil/engine/job.hpp>

namespace tilework::stencil::detail {

/// A thread computes `rows_each` cells of one column in each plane.
struct GpuTile {
  int columns;
  int threads;
  int rows_each;
  int planes_ahead;  ///< Those on their way while one is computed.

  KOKKOS_INLINE_FUNCTION constexpr int rows() const { return threads / columns * rows_each; }
};

/// A star keeps the cells before and behind its own in registers, and so needs fewer planes.
constexpr int planes_in_ring(const GpuTile& tile, int radius, bool is_star) {
  return (is_star ? radius : 2 * radius) + 1 + tile.planes_ahead;
}

constexpr int gap_in_ring(int radius, int cell_bytes) {
  return divide_up(2 * radius * cell_bytes, sector_bytes) * sector_bytes / cell_bytes;
}

constexpr int cells_in_ring(const GpuTile& tile, int radius, bool is_star, int cell_bytes) {
  const int gap = gap_in_ring(radius, cell_bytes);
  return gap +
         planes_in_ring(tile, radius, is_star) * (tile.rows() + 2 * radius) * (tile.columns + gap);
}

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
      if (IsStar && da == 0 && db == 0) return picked(ring.line_[row], radius + dc);
      return ring.own_[ring.start_of(ring.newest_ - radius + dc) + (row + db) * pitch + da];
    }
  };

  /// Finds where in a plane the thread's copies come from, for the tile that starts at `corner`.
  KOKKOS_FORCEINLINE_FUNCTION void prepare(const In& input, const Grid& grid, const Cell& corner,
                                           unsigned rank, Memory& memory) {
    first_ = memory.cells + gap;
    own_ = first_ + (radius + rank / columns * rows_each) * pitch + rank % columns;
    is_wide_ = input.stride[0] == 1 && (input.stride[1] | input.stride[2]) % wide == 0 &&
               is_aligned(input.data + corner[0], 16) && corner[0] + columns <= grid.extent[0];
    const auto find = [&](int column, int row) TILEWORK_INLINE_ON_DEVICE {
      const int a = corner[0] + column;
      const int b = corner[1] + row - radius;
      if (a >= grid.region.end[0] + radius || b >= grid.region.end[1] + radius) return -1;
      const int from_a = grid.source(0, a);
      const int from_b = grid.source(1, b);
      return (from_a | from_b) < 0 ? -1
                                   : from_a * int(input.stride[0]) + from_b * int(input.stride[1]);
    };
    const unsigned first = is_wide_ ? rank * wide : rank;
    const unsigned step = (is_wide_ ? threads * wide : threads) / columns;
    TILEWORK_UNROLL
    for (int k = 0; k < copies<1>; ++k) {
      const int row = first / columns + k * step;
      source_[k] = row < rows ? find(first % columns, row) : -1;
    }
    if constexpr (radius > 0) {
      TILEWORK_UNROLL
      for (int k = 0; k < halo_copies; ++k) {
        const unsigned n = rank + k * threads;
        const int side = n % (2 * radius);
        const int column = side < radius ? side - radius : columns + side - radius;
        halo_source_[k] = find(column, n / (2 * radius));
        halo_place_[k] = int(n / (2 * radius)) * pitch + column;
      }
    }
  }

  /// Starts to copy the plane at `index` as the ring's `number`-th.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const In& input, const Grid& grid, int index, int number,
                                         unsigned rank) const {
    const int plane = grid.source(2, index);
    const Transfer transfer{in_global_memory(input.data + greater(plane, 0) * input.stride[2]),
                            first_ + start_of(number), plane < 0 ? -1 : 0, input.outside};
    if (is_wide_) {
      fetch_columns<wide>(transfer, rank);
    } else {
      fetch_columns<1>(transfer, rank);
    }
    TILEWORK_UNROLL
    for (int k = 0; k < halo_copies; ++k) {
      if ((k + 1) * threads > halo_cells && int(rank) + k * threads >= halo_cells) continue;
      transfer.template copy<1>(halo_source_[k], halo_place_[k]);
    }
  }

  /// Makes the `number`-th plane, which has arrived, the newest that readers see.
  KOKKOS_FORCEINLINE_FUNCTION void advance(int number) {
    newest_ = number;
    if constexpr (IsStar) {
      TILEWORK_UNROLL
      for (int row = 0; row < rows_each; ++row) {
        TILEWORK_UNROLL
        for (int k = 0; k < 2 * radius; ++k) line_[row][k] = line_[row][k + 1];
        line_[row][2 * radius] = own_[start_of(number) + row * pitch];
      }
    }
  }

 private:
  struct Transfer {
    const T* from;
    T* to;
    int is_outside;  ///< All bits are set for a plane of the constant.
    T outside;

    template <int Width>
    KOKKOS_FORCEINLINE_FUNCTION void copy(int source, int place) const {
      if ((source | is_outside) < 0) {
        TILEWORK_UNROLL
        for (int k = 0; k < Width; ++k) to[place + k] = outside;
      } else if constexpr (Width * sizeof(T) == 16) {
        start_copy_to_shared(to + place, from + source);
      } else if constexpr (sizeof(T) >= 4) {
        start_number_to_shared(to + place, from + source);
      } else {
        to[place] = from[source];
      }
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION static int start_of(unsigned number) {
    return number % planes * (rows * pitch);
  }

  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION void fetch_columns(const Transfer& transfer, unsigned rank) const {
    constexpr int step = threads * Width / columns;
    const int row = rank * Width / columns;
    const int place = row * pitch + rank * Width % columns;
    TILEWORK_UNROLL
    for (int k = 0; k < copies<Width>; ++k) {
      if ((k + 1) * step > rows && row + k * step >= rows) continue;
      transfer.template copy<Width>(source_[k], place + k * step * pitch);
    }
  }

  T* first_;
  const T* own_;
  int is_wide_;  // Whether the tile's columns are copied 16 bytes at a time.
  int newest_;
  int source_[copies<1>];  // Or -1 for the constant, and for cells that no result needs.
  int halo_source_[greater(halo_copies, 1)];
  int halo_place_[greater(halo_copies, 1)];
  T line_[rows_each][2 * radius + 1];
};

}  // namespace tilework::stencil::detail
