// A team's tile in shared memory: how it is loaded, given its border and stored.
//
// The middle of each row moves in chunks of 16 bytes, whatever the image's alignment. The few
// channels left over at the sides, and all those of a strided image, move one by one.
#pragma once

#include <tilework/hardware/shared_copy.hpp>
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

/// The 16 bytes at any address. It reads the whole words that they lie in.
KOKKOS_FORCEINLINE_FUNCTION Pack<std::uint32_t, 4> load_unaligned(const unsigned char* from) {
  const auto shift = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(from) % 4);
  std::uint32_t words[5];
  TILEWORK_UNROLL
  for (int i = 0; i < 5; ++i) {
    const int offset = i == 4 && shift == 0 ? 0 : 4 * i;
    words[i] = load_pack<1>(reinterpret_cast<const std::uint32_t*>(from - shift + offset))[0];
  }
  Pack<std::uint32_t, 4> chunk;
  TILEWORK_UNROLL
  for (int i = 0; i < 4; ++i)
    chunk[i] = pick_bytes(words[i], words[i + 1], 0x3210 + 0x1111 * shift);
  return chunk;
}

/// Starts to fill `tile`, whose rows begin `lead` bytes into one of at most `Chunks` chunks.
template <int Chunks, class Team, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void load_tile(const Team& team,
                                           const Surface<const T, Channels>& image,
                                           const Boundary& boundary, const Tile<T, Channels>& tile,
                                           int lead) {
  constexpr int pixel_bytes = sizeof(T) * Channels;
  const Rect& rect = tile.rect;
  const int origin = rect.column * pixel_bytes - lead;  // Of chunk 0, in a row of the image.
  const bool aligned =
      ((reinterpret_cast<std::uintptr_t>(image.data) + origin) | (image.row_stride * sizeof(T))) %
          chunk_bytes ==
      0;
  const int margin = aligned ? 0 : 3;
  const int begin = greater(margin - origin + chunk_bytes - 1, 0) / chunk_bytes;
  const int end = lesser(image.width * pixel_bytes - margin - origin,
                         lead + rect.columns * pixel_bytes + chunk_bytes - 1) /
                  chunk_bytes;
  const bool is_constant = boundary.border == Border::constant;
  const int top = is_constant ? greater(-rect.row, 0) : 0;
  const int bottom = is_constant ? lesser(image.height - rect.row, rect.rows) : rect.rows;

  // Each thread keeps to one column of chunks.
  constexpr int across = lesser(Chunks, Team::size);
  constexpr int down = Team::size / across;
  const int first_row = top + unsigned(team.rank) / across;
  const bool has_chunks = image.is_packed() && begin < end;
  if (has_chunks && team.rank < across * down) {
    for (int j = begin + unsigned(team.rank) % across; j < end; j += across) {
      const auto from = [&](int y) {
        const T* row = image.row(border_index(rect.row + y, image.height, boundary.border));
        return reinterpret_cast<const unsigned char*>(row) + (origin + j * chunk_bytes);
      };
      unsigned char* to = tile.first - lead + j * chunk_bytes;
      if (aligned) {
        TILEWORK_NO_UNROLL
        for (int y = first_row; y < bottom; y += down)
          start_shared_copy(to + y * tile.pitch, from(y));
        continue;
      }
      constexpr int batch = 3;  // Loads in flight.
      TILEWORK_NO_UNROLL
      for (int y = first_row; y < bottom; y += batch * down) {
        const unsigned char* places[batch];
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k) places[k] = from(lesser(y + k * down, bottom - 1));
        Pack<std::uint32_t, 4> chunks[batch];
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k) chunks[k] = load_unaligned(places[k]);
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k) {
          if (y + k * down >= bottom) break;
          store_pack(reinterpret_cast<std::uint32_t*>(to + (y + k * down) * tile.pitch), chunks[k]);
        }
      }
    }
  }

  const int count = rect.columns * Channels;
  const int left = clamped<int>((begin * chunk_bytes - lead) / int{sizeof(T)}, 0, count);
  const int right = clamped<int>((end * chunk_bytes - lead) / int{sizeof(T)}, left, count);
  const Rect done = has_chunks ? Rect{left, top, right - left, bottom - top} : Rect{};
  for_each_outside(team, count, rect.rows, done, [&](unsigned i, int y) {
    tile.row(y)[i] = image.at(rect.column + int(i / Channels), rect.row + y, i % Channels,
                              boundary.border, saturate<T>(boundary.value));
  });
}

/// Applies the border rule to the part of a computed tile that lies outside the image.
template <class Team, class T, int Channels>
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
  for_each_outside(team, rect.columns, rect.rows, inside, [&](int x, int y) {
    const int column = border_index(rect.column + x, width, boundary.border);
    const int row = border_index(rect.row + y, height, boundary.border);
    // What only fills up a thread's block may mirror a pixel beyond the tile.
    const T* from = tile.row(clamped(row - rect.row, top, top + inside.rows - 1)) +
                    clamped(column - rect.column, left, left + inside.columns - 1) * Channels;
    for (int c = 0; c < Channels; ++c) {
      tile.row(y)[x * Channels + c] = (column | row) < 0 ? saturate<T>(boundary.value) : from[c];
    }
  });
  team.barrier();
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
      constexpr int per_chunk = chunk_bytes / sizeof(T);
      constexpr int chunks = (Columns * Channels + per_chunk - 1) / per_chunk;
      const int count = rect.columns * Channels;
      T* const corner = &target.at(left, top);
      const auto head_of = [&](const T* row) -> int {
        return (0 - reinterpret_cast<std::uintptr_t>(row)) % chunk_bytes / sizeof(T);
      };
      for (unsigned n = team.rank; n < unsigned(chunks * rect.rows); n += Team::size) {
        T* row = corner + int(n / chunks) * target.row_stride;
        const int i = head_of(row) + n % chunks * per_chunk;
        if (i + per_chunk > count) continue;
        store_pack(reinterpret_cast<std::uint32_t*>(row + i),
                   load_unaligned(reinterpret_cast<unsigned char*>(tile.row(n / chunks) + i)));
      }
      for (unsigned n = team.rank; n < unsigned(per_chunk * rect.rows); n += Team::size) {
        const int y = n / per_chunk;
        const int i = n % per_chunk;
        T* row = corner + y * target.row_stride;
        const int head = lesser(head_of(row), count);
        const int tail = count - (count - head) % unsigned{per_chunk} + i;
        if (i < head) row[i] = tile.row(y)[i];
        if (tail < count) row[tail] = tile.row(y)[tail];
      }
      return;
    }
  }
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
