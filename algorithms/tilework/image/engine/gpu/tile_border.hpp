// Gives a team's tile the pixels that lie outside the image.
#pragma once

#include <tilework/image/engine/gpu/tile.hpp>

namespace tilework::image::detail {

/// One axis of a tile of `count` places, which starts at `first` in an image of `size`.
struct TileAxis {
  int first;
  int count;
  int size;

  KOKKOS_FORCEINLINE_FUNCTION int begin() const { return greater(-first, 0); }
  KOKKOS_FORCEINLINE_FUNCTION int end() const { return lesser(size - first, count); }
  KOKKOS_FORCEINLINE_FUNCTION int outside_count() const { return count - (end() - begin()); }
  KOKKOS_FORCEINLINE_FUNCTION int outside(int n) const {
    return n < begin() ? n : n - begin() + end();
  }

  /// The place that `place` repeats, or -1 for the constant. One that only fills up a thread's
  /// block may mirror a pixel beyond the tile, and then any will do.
  KOKKOS_FORCEINLINE_FUNCTION int source(int place, Border border) const {
    const int index = border_index(first + place, size, border);
    return index < 0 ? -1 : clamped(index - first, begin(), end() - 1);
  }
};

/// Sets the pixel at (x, y) to the one at (column, row), or to `constant` if either is negative.
template <class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void repeat_pixel(const Tile<T, Channels>& tile, double constant, int x,
                                              int y, int column, int row) {
  scatter(tile.row(y) + x * Channels, 1,
          (column | row) < 0 ? uniform_pixel<Channels>(saturate<T>(constant))
                             : gather<Channels>(tile.row(row) + column * Channels, 1));
}

/// Completes the tile of an image or a stage, once the team has loaded or computed it.
template <class Team, class Node, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void set_border(const Team& team, const Node& node,
                                            const Boundary& boundary,
                                            const Tile<T, Channels>& tile) {
  const Rect& rect = tile.rect;
  const Border border = boundary.border;
  const TileAxis across{rect.column, rect.columns, node.width};
  TileAxis down{rect.row, rect.rows, node.height};
  if constexpr (is_stage<Node>) {
    if (border == Border::wrap) return;  // The result of a wrapped input repeats by itself.
  } else {
    // `load_tile` has brought in the rows above and below, unless they are of the constant.
    if (node.is_packed() && border != Border::constant) down = {0, rect.rows, rect.rows};
    // A wrapped border lies at the far side of the image.
    if (border == Border::wrap && across.outside_count() + down.outside_count() > 0) {
      const bool takes_all = down.outside_count() > 0;
      const GlobalPixels<T, Channels> pixels{node, border, saturate<T>(boundary.value)};
      const int columns = takes_all ? rect.columns : across.outside_count();
      for_each_column(team, columns, [&](int n, int first, int step) {
        const int x = takes_all ? n : across.outside(n);
        TILEWORK_NO_UNROLL
        for (int y = first; y < rect.rows; y += step) {
          scatter(tile.row(y) + x * Channels, 1, pixels.at(rect.column + x, rect.row + y));
        }
      });
      return team.barrier();
    }
  }
  if (across.outside_count() + down.outside_count() == 0) return;

  for_each_column(team, across.outside_count(), [&](int n, int first, int step) {
    const int x = across.outside(n);
    const int column = across.source(x, border);
    TILEWORK_NO_UNROLL
    for (int y = down.begin() + first; y < down.end(); y += step)
      repeat_pixel(tile, boundary.value, x, y, column, y);
  });
  if (down.outside_count() > 0) {
    for_each_column(team, rect.columns, [&](int x, int first, int step) {
      const int column = across.source(x, border);
      TILEWORK_NO_UNROLL
      for (int n = first; n < down.outside_count(); n += step) {
        repeat_pixel(tile, boundary.value, x, down.outside(n), column,
                     down.source(down.outside(n), border));
      }
    });
  }
  team.barrier();
}

}  // namespace tilework::image::detail
