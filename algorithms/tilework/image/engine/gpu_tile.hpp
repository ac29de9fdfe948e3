// A team's tile in shared memory: how it is loaded, given its border and stored.
//
// Packed rows are loaded in chunks of 16 bytes, whatever their alignment. At the image's sides a
// chunk brings in bytes of other rows, which the border then replaces.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/async_copy.hpp>
#include <tilework/image/engine/stage.hpp>

namespace tilework::image::detail {

inline constexpr int chunk_bytes = 16;
/// Of the chunks that a thread loads through its registers.
inline constexpr int most_in_flight = 9;

template <class T, int Channels>
struct Tile {
  unsigned char* first;  ///< The first pixel of `rect`.
  int pitch;             ///< In bytes, a multiple of 16.
  Rect rect;             ///< In the image's coordinates.

  /// Row `y` of the tile.
  KOKKOS_FORCEINLINE_FUNCTION T* row(int y) const {
    return reinterpret_cast<T*>(first + y * pitch);
  }
};

/// How threads line up in rows over `columns`, which are usually `Usual` or a few less. Dividing
/// by that constant is much cheaper, but would leave most threads idle on a narrow tile.
template <int Usual>
struct Lanes {
  unsigned columns;

  KOKKOS_FORCEINLINE_FUNCTION bool is_usual() const { return Usual > 0 && 4 * columns > 3 * Usual; }
  KOKKOS_FORCEINLINE_FUNCTION unsigned count() const { return is_usual() ? Usual : columns; }
  KOKKOS_FORCEINLINE_FUNCTION unsigned row_of(unsigned n) const {
    return is_usual() ? n / greater(Usual, 1) : n / columns;
  }
};

/// Deals a grid to the team so that each thread keeps to a column: `visit(column, first, step)`
/// takes every `step`-th row from `first` on.
template <int Usual = 0, class Team, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_column(const Team& team, int columns,
                                                 const Visit& visit) {
  const Lanes<lesser(Usual, int{Team::size})> lanes{unsigned(clamped(columns, 1, int{Team::size}))};
  const int step = lanes.row_of(Team::size);
  const int first = lanes.row_of(team.rank);
  TILEWORK_NO_UNROLL
  for (int x = team.rank - first * lanes.count(); x < columns && first < step; x += Team::size) {
    visit(x, first, step);
  }
}

/// How far before and after its 16 bytes `load_unaligned` may read.
inline constexpr int unaligned_margin = 8;

/// The 16 bytes at any address. Three loads of 8 bytes cost the cache less than five of 4.
KOKKOS_FORCEINLINE_FUNCTION Pack<std::uint32_t, 4> load_unaligned(const unsigned char* from) {
  const auto address = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(from));
  const auto words = load_pack<6>(reinterpret_cast<const std::uint32_t*>(from - address % 8));
  const auto word = [&](int i) {
    const std::uint32_t own = words[i];
    const std::uint32_t next = words[i + 1];
    return address % 8 < 4 ? own : next;
  };
  Pack<std::uint32_t, 4> chunk;
  TILEWORK_UNROLL
  for (int i = 0; i < 4; ++i) chunk[i] = bytes_from(word(i), word(i + 1), address);
  return chunk;
}

/// Starts to copy a chunk from a multiple of 4, or of 16 if it `is_aligned`.
KOKKOS_FORCEINLINE_FUNCTION void start_chunk(unsigned char* to, const unsigned char* from,
                                             bool is_aligned) {
  if (is_aligned) return start_copy_to_shared(to, from);
  TILEWORK_UNROLL
  for (int i = 0; i < chunk_bytes / 4; ++i) {
    start_number_to_shared(reinterpret_cast<std::uint32_t*>(to) + i,
                           reinterpret_cast<const std::uint32_t*>(from) + i);
  }
}

/// Copies the chunks at any address in every `step`-th row, from `y` up to `end`, with `Batch` of
/// them in flight.
template <int Batch>
KOKKOS_FORCEINLINE_FUNCTION void copy_unaligned(unsigned char* to, int to_pitch,
                                                const unsigned char* from, unsigned from_pitch,
                                                unsigned y, unsigned end, unsigned step) {
  TILEWORK_NO_UNROLL
  for (; y < end; y += Batch * step) {
    Pack<std::uint32_t, 4> chunks[Batch];
    TILEWORK_UNROLL
    for (int k = 0; k < Batch; ++k) {
      chunks[k] = load_unaligned(from + std::uint64_t{lesser(y + k * step, end - 1)} * from_pitch);
    }
    TILEWORK_UNROLL
    for (int k = 0; k < Batch; ++k) {
      const unsigned row = y + k * step;
      if (row < end) store_pack(reinterpret_cast<std::uint32_t*>(to + row * to_pitch), chunks[k]);
    }
  }
}

/// Of the 16 bytes at `from`, those from `begin` up to `end`. The others are not read.
KOKKOS_FORCEINLINE_FUNCTION auto load_part(const unsigned char* from, int begin, int end) {
  Pack<unsigned char, chunk_bytes> chunk;
  TILEWORK_UNROLL
  for (int i = 0; i < chunk_bytes; ++i) chunk[i] = i >= begin && i < end ? from[i] : 0;
  return chunk;
}

/// Starts to fill `tile` from a packed image. Its at most `Rows` rows begin `lead` bytes into the
/// first of at most `Chunks` chunks. It leaves the sides, and rows of the constant, to
/// `set_border`.
template <int Chunks, int Rows, class Team, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void load_tile(const Team& team,
                                           const Surface<const T, Channels>& image, Border border,
                                           const Tile<T, Channels>& tile, int lead) {
  constexpr int pixel_bytes = sizeof(T) * Channels;
  const Rect& rect = tile.rect;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(image.data);
  const std::int64_t pitch = image.row_stride * std::int64_t{sizeof(T)};
  const int row_bytes = image.width * pixel_bytes;
  const int origin = rect.column * pixel_bytes - lead;  // Of chunk 0, in a row of the image.
  const auto places = (reinterpret_cast<std::uintptr_t>(bytes) + origin) | pitch;
  const bool is_aligned = places % chunk_bytes == 0;
  const bool in_words = sizeof(T) >= 4 || places % 4 == 0;
  const int begin = unsigned(greater(-origin, 0)) / chunk_bytes;
  const unsigned needed = lesser(row_bytes - origin, lead + rect.columns * pixel_bytes);
  const int end = (needed + chunk_bytes - 1) / chunk_bytes;

  for_each_column<Chunks>(team, end - begin, [&](int chunk, int first, int step) {
    const int offset = origin + (begin + chunk) * chunk_bytes;
    unsigned char* const to = tile.first + (offset - origin - lead);
    // Rows from `top` to `bottom` have another on each side, so their chunks need no checks. A
    // thread with a single row does not separate them, or its warp would wait for memory twice.
    const bool separates = rect.rows > step && pitch >= 2 * chunk_bytes && pitch <= highest<int>;
    const int top = greater(1 - rect.row, 0);
    const int bottom = separates ? clamped(image.height - 1 - rect.row, top, rect.rows) : top;
    const unsigned char* const from = bytes + offset + (rect.row + top) * pitch;
    if (in_words) {
      TILEWORK_NO_UNROLL
      for (unsigned y = first; y < unsigned(bottom - top); y += step) {
        start_chunk(to + (top + y) * tile.pitch, from + std::uint64_t{y} * unsigned(pitch),
                    is_aligned);
      }
    } else {
      constexpr int each = divide_up(Rows, greater(Team::size / Chunks, 1));
      copy_unaligned<divide_up(each, divide_up(each, most_in_flight))>(
          to + top * tile.pitch, tile.pitch, from, pitch, first, bottom - top, step);
    }
    TILEWORK_NO_UNROLL
    for (int n = first; n < rect.rows - (bottom - top); n += step) {
      const int y = n < top ? n : n - top + bottom;
      const int source = border_index(rect.row + y, image.height, border);
      if (source < 0) continue;
      const std::int64_t before = source * pitch + offset;
      const std::int64_t rest = (image.height - 1) * pitch + row_bytes - before;
      const int margin = in_words ? 0 : unaligned_margin;
      unsigned char* const place = to + y * tile.pitch;
      if (before < margin || rest < chunk_bytes + margin) {
        store_pack(place, load_part(bytes + before, -lesser<std::int64_t>(before, 0),
                                    lesser<std::int64_t>(rest, chunk_bytes)));
      } else if (in_words) {
        start_chunk(place, bytes + before, is_aligned);
      } else {
        store_pack(reinterpret_cast<std::uint32_t*>(place), load_unaligned(bytes + before));
      }
    }
  });
}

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
    // A wrapped border lies at the far side of the image, and a strided image has no chunks.
    if (const bool is_empty = !node.is_packed();
        is_empty || (border == Border::wrap && across.outside_count() > 0)) {
      const GlobalPixels<T, Channels> pixels{node, border, saturate<T>(boundary.value)};
      const int columns = is_empty ? rect.columns : across.outside_count();
      for_each_column(team, columns, [&](int n, int first, int step) {
        const int x = is_empty ? n : across.outside(n);
        TILEWORK_NO_UNROLL
        for (int y = first; y < rect.rows; y += step) {
          scatter(tile.row(y) + x * Channels, 1, pixels.at(rect.column + x, rect.row + y));
        }
      });
      return team.barrier();
    }
    if (border != Border::constant) down = {0, rect.rows, rect.rows};
  }
  if (across.outside_count() + down.outside_count() == 0) return;

  const T constant = border == Border::constant ? saturate<T>(boundary.value) : T{};
  const auto repeat = [&](int x, int y, int column, int row) {
    scatter(tile.row(y) + x * Channels, 1,
            (column | row) < 0 ? gather<Channels>(&constant, 0)
                               : gather<Channels>(tile.row(row) + column * Channels, 1));
  };
  for_each_column(team, across.outside_count(), [&](int n, int first, int step) {
    const int x = across.outside(n);
    const int column = across.source(x, border);
    TILEWORK_NO_UNROLL
    for (int y = down.begin() + first; y < down.end(); y += step) repeat(x, y, column, y);
  });
  if (down.outside_count() > 0) {
    for_each_column(team, rect.columns, [&](int x, int first, int step) {
      const int column = across.source(x, border);
      TILEWORK_NO_UNROLL
      for (int n = first; n < down.outside_count(); n += step) {
        repeat(x, down.outside(n), column, down.source(down.outside(n), border));
      }
    });
  }
  team.barrier();
}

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
