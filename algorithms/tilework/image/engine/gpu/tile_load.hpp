// Which chunks of an image a team loads into its tile. At the image's sides a chunk brings in bytes
// of other rows, which the border then replaces.
#pragma once

#include <tilework/image/engine/gpu/chunks.hpp>
#include <tilework/image/engine/gpu/tile.hpp>

namespace tilework::image::detail {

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
  const ChunkCopier copier{places % chunk_bytes == 0, sizeof(T) >= 4 || places % 4 == 0};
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
    copier.start_rows<divide_up(Rows, greater(Team::size / Chunks, 1))>(
        to + top * tile.pitch, tile.pitch, from, pitch, first, bottom - top, step);
    TILEWORK_NO_UNROLL
    for (int n = first; n < rect.rows - (bottom - top); n += step) {
      const int y = n < top ? n : n - top + bottom;
      const int source = border_index(rect.row + y, image.height, border);
      if (source < 0) continue;
      copier.start_within(to + y * tile.pitch, bytes, source * pitch + offset,
                          (image.height - 1) * pitch + row_bytes);
    }
  });
}

/// Fills the part of `tile` that lies in an image of any strides. Neighbouring threads take the
/// pixels that lie closest together.
template <class Team, class T, int Channels>
KOKKOS_FORCEINLINE_FUNCTION void load_strided_tile(const Team& team,
                                                   const Surface<const T, Channels>& image,
                                                   const Tile<T, Channels>& tile) {
  constexpr int batch = 4;
  const Rect& rect = tile.rect;
  const int left = greater(rect.column, 0);
  const int top = greater(rect.row, 0);
  const int columns = lesser(rect.column + rect.columns, image.width) - left;
  const int rows = lesser(rect.row + rect.rows, image.height) - top;
  const bool is_downwards = runs_down_columns(image);
  const unsigned along = is_downwards ? rows : columns;
  const unsigned count = columns * rows;
  TILEWORK_NO_UNROLL
  for (unsigned first = team.rank; first < count; first += batch * Team::size) {
    PixelOf<T, Channels> pixels[batch];
    T* places[batch];
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      const unsigned n = lesser(first + k * Team::size, count - 1);
      const int x = left + (is_downwards ? n / along : n % along);
      const int y = top + (is_downwards ? n % along : n / along);
      pixels[k] = gather<Channels>(&image.at(x, y), image.channel_stride);
      places[k] = tile.row(y - rect.row) + (x - rect.column) * Channels;
    }
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (first + k * Team::size < count) scatter(places[k], 1, pixels[k]);
    }
  }
}

}  // namespace tilework::image::detail
