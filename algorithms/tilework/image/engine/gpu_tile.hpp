// A team's tile in shared memory: how it is loaded, given its border and stored.
//
// The middle of each row moves in chunks of 16 bytes, whatever the image's alignment. The few
// channels left over at the sides, and all those of a strided image, move one by one.
#pragma once

#include <tilework/hardware/async_copy.hpp>
#include <tilework/image/engine/stage.hpp>

namespace tilework::image::detail {

inline constexpr int chunk_bytes = 16;

template <class T, int Channels>
struct Tile {
  static constexpr int pixel_bytes = sizeof(T) * Channels;

  unsigned char* first;  ///< The first pixel of `rect`.
  int pitch;             ///< In bytes, a multiple of 16.
  Rect rect;             ///< In the image's coordinates.

  /// Row `y` of the tile.
  KOKKOS_FORCEINLINE_FUNCTION T* row(int y) const {
    return reinterpret_cast<T*>(first + y * pitch);
  }
};

/// Has the team call `visit(i, y)` for each place of a `count` by `rows` grid that is outside
/// `done`.
template <class Team, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_outside(const Team& team, int count, int rows,
                                                  const Rect& done, const Visit& visit) {
  const int sides = count - done.columns;
  const int beside = sides * done.rows;
  const int total = count * rows - done.columns * done.rows;
  TILEWORK_NO_UNROLL
  for (int n = team.rank; n < total; n += Team::size) {
    const bool is_beside = n < beside;
    const unsigned place = is_beside ? n : n - beside;
    const unsigned across = is_beside ? sides : count;
    const int i = place % across;
    const int y = place / across;
    visit(is_beside && i >= done.column ? i + done.columns : i,
          is_beside ? y + done.row : (y >= done.row ? y + done.rows : y));
  }
}

/// How far before and after its 16 bytes `load_unaligned` may read.
inline constexpr int unaligned_margin = 8;

/// The 16 bytes at any address. Three loads of 8 bytes cost the cache less than five of 4.
KOKKOS_FORCEINLINE_FUNCTION Pack<std::uint32_t, 4> load_unaligned(const unsigned char* from) {
  const auto shift = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(from) % 8);
  const auto words = load_pack<6>(reinterpret_cast<const std::uint32_t*>(from - shift));
  const auto word = [&](int i) {
    const std::uint32_t own = words[i];
    const std::uint32_t next = words[i + 1];
    return shift < 4 ? own : next;
  };
  Pack<std::uint32_t, 4> chunk;
  TILEWORK_UNROLL
  for (int i = 0; i < 4; ++i)
    chunk[i] = pick_bytes(word(i), word(i + 1), 0x3210 + 0x1111 * (shift % 4));
  return chunk;
}

/// Starts to copy a column of chunks: `rows` of them, which lie `from_step` and `to_step` apart.
KOKKOS_FORCEINLINE_FUNCTION void copy_chunks(const unsigned char* from, std::int64_t from_step,
                                             unsigned char* to, int to_step, int rows,
                                             bool aligned) {
  if (aligned) {
    TILEWORK_NO_UNROLL
    for (; rows > 0; --rows, from += from_step, to += to_step) start_copy_to_shared(to, from);
    return;
  }
  constexpr int batch = 6;  // Loads in flight.
  TILEWORK_NO_UNROLL
  for (; rows > 0; rows -= batch, to += batch * to_step) {
    Pack<std::uint32_t, 4> chunks[batch];
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      chunks[k] = load_unaligned(from);
      if (k + 1 < rows) from += from_step;
    }
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (k < rows) store_pack(reinterpret_cast<std::uint32_t*>(to + k * to_step), chunks[k]);
    }
  }
}

/// Starts to fill `tile`, whose rows begin `lead` bytes into the first of at most `Chunks` chunks.
/// No result depends on pixels more than `Halo` columns beside the image.
template <int Chunks, int Halo, class Team, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void load_tile(const Team& team,
                                           const Surface<const T, Channels>& image,
                                           const Boundary& boundary, const Tile<T, Channels>& tile,
                                           int lead) {
  constexpr int pixel_bytes = sizeof(T) * Channels;
  const Rect& rect = tile.rect;
  const std::int64_t pitch = image.row_stride * std::int64_t{sizeof(T)};
  const auto* const bytes = reinterpret_cast<const unsigned char*>(image.data);
  const int origin = rect.column * pixel_bytes - lead;  // Of chunk 0, in a row of the image.
  const bool aligned =
      ((reinterpret_cast<std::uintptr_t>(bytes) + origin) | pitch) % chunk_bytes == 0;
  const int margin = aligned ? 0 : unaligned_margin;
  const int begin = greater(margin - origin + chunk_bytes - 1, 0) / chunk_bytes;
  const int end = lesser(image.width * pixel_bytes - margin - origin,
                         lead + rect.columns * pixel_bytes + chunk_bytes - 1) /
                  chunk_bytes;
  const int top = greater(-rect.row, 0);
  const int bottom = lesser(image.height - rect.row, rect.rows);
  const bool has_chunks = image.is_packed() && begin < end;
  const bool is_constant = boundary.border == Border::constant;

  // Each thread keeps to one column of chunks.
  constexpr int across = lesser(Chunks, int{Team::size});
  constexpr int down = Team::size / across;
  const int first = unsigned(team.rank) / across;
  TILEWORK_NO_UNROLL
  for (int j = begin + unsigned(team.rank) % across; has_chunks && first < down && j < end;
       j += across) {
    const int offset = origin + j * chunk_bytes;
    unsigned char* to = tile.first - lead + j * chunk_bytes;
    if (top + first < bottom) {
      copy_chunks(bytes + (rect.row + top + first) * pitch + offset, down * pitch,
                  to + (top + first) * tile.pitch, down * tile.pitch,
                  unsigned(bottom - top - first + down - 1) / down, aligned);
    }
    TILEWORK_NO_UNROLL
    for (int n = first; n < rect.rows - (bottom - top) && !is_constant; n += down) {
      const int y = n < top ? n : n - top + bottom;
      const auto* from =
          bytes + border_index(rect.row + y, image.height, boundary.border) * pitch + offset;
      if (aligned) {
        start_copy_to_shared(to + y * tile.pitch, from);
      } else {
        store_pack(reinterpret_cast<std::uint32_t*>(to + y * tile.pitch), load_unaligned(from));
      }
    }
  }

  // Further right, the tile only fills up a thread's block.
  const int columns = lesser(rect.columns, image.width + Halo - rect.column);
  const int left =
      clamped((begin * chunk_bytes - lead + pixel_bytes - 1) / pixel_bytes, 0, columns);
  const int right = clamped((end * chunk_bytes - lead) / pixel_bytes, left, columns);
  const Rect done = !has_chunks   ? Rect{}
                    : is_constant ? Rect{left, top, right - left, bottom - top}
                                  : Rect{left, 0, right - left, rect.rows};
  const GlobalPixels<T, Channels> pixels{image, boundary.border, saturate<T>(boundary.value)};
  for_each_outside(team, columns, rect.rows, done, [&](int x, int y) {
    scatter(tile.row(y) + x * Channels, 1, pixels.at(rect.column + x, rect.row + y));
  });
  for_each_outside(team, rect.columns, rect.rows, {0, 0, columns, rect.rows}, [&](int x, int y) {
    scatter(tile.row(y) + x * Channels, 1, PixelOf<T, Channels>{});
  });
}

/// Applies the border rule to the part of a computed tile that lies outside the image.
template <int Halo, class Team, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void set_border(const Team& team, const Tile<T, Channels>& tile,
                                            int width, int height, const Boundary& boundary) {
  const Rect& rect = tile.rect;
  const int left = greater(-rect.column, 0);
  const int top = greater(-rect.row, 0);
  const Rect inside{left, top, lesser(width - rect.column, rect.columns) - left,
                    lesser(height - rect.row, rect.rows) - top};
  // The result of a wrapped input repeats by itself.
  if (boundary.border == Border::wrap) return;
  if (inside.columns == rect.columns && inside.rows == rect.rows) return;
  for_each_outside(
      team, lesser(rect.columns, width + Halo - rect.column), rect.rows, inside, [&](int x, int y) {
        const int column = border_index(rect.column + x, width, boundary.border);
        const int row = border_index(rect.row + y, height, boundary.border);
        // What only fills up a thread's block may mirror a pixel beyond the tile.
        const T* from = tile.row(clamped(row - rect.row, top, top + inside.rows - 1)) +
                        clamped(column - rect.column, left, left + inside.columns - 1) * Channels;
        for (int c = 0; c < Channels; ++c) {
          tile.row(y)[x * Channels + c] =
              (column | row) < 0 ? saturate<T>(boundary.value) : from[c];
        }
      });
  team.barrier();
}

/// Writes a tile of at most `Columns` columns to packed rows, which start at `corner`.
template <int Columns, class Team, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void store_rows(const Team& team, const Tile<T, Channels>& tile,
                                            T* corner, std::int64_t stride) {
  constexpr int per_chunk = chunk_bytes / sizeof(T);
  constexpr int across = clamped(Columns * Channels / per_chunk, per_chunk, int{Team::size});
  constexpr int down = Team::size / across;
  const int count = tile.rect.columns * Channels;
  const int lane = unsigned(team.rank) % across;
  const int first = unsigned(team.rank) / across;
  if (first >= down) return;
  std::int64_t offset = first * stride;
  for (int y = first; y < tile.rect.rows; y += down, offset += down * stride) {
    T* row = corner + offset;
    const T* from = tile.row(y);
    const int head =
        lesser<int>((0 - reinterpret_cast<std::uintptr_t>(row)) % chunk_bytes / sizeof(T), count);
    const int tail = count - unsigned(count - head) % per_chunk;
    TILEWORK_UNROLL
    for (int k = 0; k < Columns * Channels / per_chunk; k += across) {
      if (const int i = head + (k + lane) * per_chunk; i < tail) {
        store_pack(reinterpret_cast<std::uint32_t*>(row + i),
                   load_unaligned(reinterpret_cast<const unsigned char*>(from + i)));
      }
    }
    if (lane < head) row[lane] = from[lane];
    if (tail + lane < count) row[tail + lane] = from[tail + lane];
  }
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
  TILEWORK_NO_UNROLL
  for (unsigned n = team.rank; n < unsigned(Columns * rect.rows); n += Team::size) {
    const int x = n % Columns;
    const int y = n / Columns;
    if (x >= rect.columns) continue;
    sink.for_each_channel([&](const auto& target, int c, int from) {
      put(target.at(left + x, top + y, c), tile.row(y)[x * Channels + from]);
    });
  }
}

}  // namespace tilework::image::detail
