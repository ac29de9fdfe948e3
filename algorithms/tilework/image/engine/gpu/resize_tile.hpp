// What the GPU's resizing kernels share: their tuning, and a thread's elements of a row.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/image/engine/resize_job.hpp>

namespace tilework::image::detail {

struct ResizeTile {
  static constexpr int threads = 128;
  static constexpr int lanes = 32;
  static constexpr int bands = threads / lanes;
  /// The elements of a row that each thread makes, and that the team does.
  static constexpr int each = 4;
  static constexpr int elements = lanes * each;
  static constexpr int most_band_rows = 32;
  static constexpr int short_band_rows = 8;
  static constexpr int least_tiles_each = 4;
  /// Small numbers are first copied to this much shared memory, if bands of this height fit there.
  /// Loaded one by one, too few of them would be in flight.
  static constexpr int staged_bytes = 20 << 10;
  static constexpr int least_staged_rows = 2;
  /// Up to this many pixels for each multiprocessor, a thread for each pixel is always faster.
  static constexpr std::size_t most_lone_pixels = 8192;
};

/// Halves `rows`, down to `least`, until there are enough `tiles(rows)` for every multiprocessor.
template <class Exec, class Tiles>
int fitting_rows(const Exec& exec, int rows, int least, const Tiles& tiles) {
  const int wanted = ResizeTile::least_tiles_each * gpu_properties(exec).multiprocessors;
  while (rows > least && tiles(rows) < wanted) rows /= 2;
  return rows;
}

template <class T>
bool has_aligned_rows(const Surface<T, any_channels>& image, std::size_t alignment) {
  return is_aligned(image.data, alignment) && image.row_stride * sizeof(T) % alignment == 0;
}

/// A thread's elements of a row.
template <class T>
using Strand = Pack<T, ResizeTile::each>;

template <class T, class Make>
KOKKOS_FORCEINLINE_FUNCTION Strand<T> strand_of(const Make& make) {
  Strand<T> strand;
  TILEWORK_UNROLL
  for (int k = 0; k < ResizeTile::each; ++k) strand[k] = make(k);
  return strand;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION RealFor<T> as_real(T value) {
  if constexpr (sizeof(T) <= 2) {
    // NVIDIA's GPUs convert words four times as fast as shorter integers.
    return static_cast<float>(static_cast<int>(opaque(value)));
  } else {
    return value;
  }
}

}  // namespace tilework::image::detail
