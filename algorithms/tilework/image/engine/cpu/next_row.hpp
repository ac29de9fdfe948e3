// How a CPU thread fetches the next row of an image while it works on one.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/image/border.hpp>

#include <climits>
#include <cstddef>

namespace tilework::image::detail {

/// Rows go in chunks of about this many bytes, with a few prefetches before each. Memory then works
/// while the core computes; a whole row of prefetches would stall it.
inline constexpr int prefetch_bytes = 768;

/// The row of an image that is needed next, if any.
struct NextRow {
  const void* first = nullptr;
  int pixel_bytes = 0;

  TILEWORK_HOST_INLINE void prefetch(int from, int pixels) const {
    cpu::prefetch(static_cast<const char*>(first) + from * pixel_bytes, pixels * pixel_bytes);
  }
};

/// The pixels in a chunk, whose widest row has `pixel_bytes`: a multiple of every vector's length.
constexpr int chunk_pixels(int pixel_bytes) {
  return pixel_bytes == 0 ? INT_MAX : greater(prefetch_bytes / pixel_bytes / 64, 1) * 64;
}

/// Calls `body(first, count)` for the chunks of a row, and fetches the next rows meanwhile.
template <class Body>
TILEWORK_HOST_INLINE void for_each_chunk(int pixels, const NextRow& source, const NextRow& target,
                                         const Body& body) {
  const int chunk = chunk_pixels(greater(source.pixel_bytes, target.pixel_bytes));
  for (int first = 0, count = 0; first < pixels; first += count) {
    count = lesser(chunk, pixels - first);
    source.prefetch(first, count);
    target.prefetch(first, count);
    body(first, count);
  }
}

/// An image of fewer bytes is likely to be in the cache, where prefetches only cost time.
inline constexpr std::size_t least_prefetched_bytes = 16 << 20;

/// Row `y` of an image from column `x` on, if it is there, packed and worth fetching.
template <class Image>
NextRow next_row(const Image& image, int x, int y) {
  if (sizeof(*image.data) * image.row_stride * image.height < least_prefetched_bytes) return {};
  if (!is_inside(y, image.height) || !image.is_packed()) return {};
  return {&image.at(x, y), static_cast<int>(sizeof(*image.data)) * image.channel_count};
}

}  // namespace tilework::image::detail
