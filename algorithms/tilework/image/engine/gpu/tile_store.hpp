// Writes a team's tile from shared memory to the outputs.
#pragma once

#include <tilework/image/engine/gpu/chunks.hpp>
#include <tilework/image/engine/gpu/tile.hpp>

namespace tilework::image::detail {

/// Writes a tile of at most `Columns` columns to packed rows, which start at `corner`.
template <int Columns, class Team, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void store_rows(const Team& team, const Tile<T, Channels>& tile,
                                            T* corner, std::int64_t stride) {
  constexpr int per_chunk = chunk_bytes / sizeof(T);
  const int count = tile.rect.columns * Channels;
  const int chunks = greater<int>(unsigned(count) / per_chunk, per_chunk);
  constexpr int usual = greater(Columns * Channels / per_chunk, per_chunk);
  // The first threads of a row also take the channels before and after its aligned chunks.
  for_each_column<usual>(team, chunks, [&](int lane, int first, int step) {
    const int last = count - 1 - lane;
    T* row = corner + first * stride;
    TILEWORK_NO_UNROLL
    for (int y = first; y < tile.rect.rows; y += step, row += step * stride) {
      const int head = (0 - reinterpret_cast<std::uintptr_t>(row)) % chunk_bytes / sizeof(T);
      const int i = head + lane * per_chunk;
      // Reading what may not be needed is cheaper than branching.
      const T* from = tile.row(y);
      const auto chunk =
          load_unaligned(reinterpret_cast<const unsigned char*>(from + lesser(i, count)));
      const T front = from[lane];
      const T back = from[greater(last, 0)];
      if (i + per_chunk <= count) store_pack(reinterpret_cast<std::uint32_t*>(row + i), chunk);
      if (last >= 0 && lane < head) row[lane] = front;
      if (last >= head && lane < ((count - head) & (per_chunk - 1))) row[last] = back;
    }
  });
}

/// Writes a tile of at most `Columns` columns to its place in the sink.
template <int Columns, class Team, class T, int Channels, class Output>
KOKKOS_FORCEINLINE_FUNCTION void store_tile(const Team& team, const Tile<T, Channels>& tile,
                                            const Output& sink) {
  const Rect& rect = tile.rect;
  const int left = rect.column - sink.region.column;
  const int top = rect.row - sink.region.row;
  if constexpr (Output::is_single) {
    if (const auto& target = sink.targets.head; target.is_packed()) {
      return store_rows<Columns>(team, tile, &target.at(left, top), target.row_stride);
    }
  }
  const bool is_downwards = runs_down_columns(sink.targets.head);
  const unsigned along = is_downwards ? rect.rows : rect.columns;
  TILEWORK_NO_UNROLL
  for (unsigned n = team.rank; n < unsigned(rect.columns * rect.rows); n += Team::size) {
    const int x = is_downwards ? n / along : n % along;
    const int y = is_downwards ? n % along : n / along;
    sink.for_each_channel([&](const auto& target, int c, int from) {
      put(target.at(left + x, top + y, c), tile.row(y)[x * Channels + from]);
    });
  }
}

}  // namespace tilework::image::detail
