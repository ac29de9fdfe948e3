// The CPU executor's inner loops: one pass of an operator along one row, for the compiler to
// vectorise. They depend only on the pass and its types, so chains share them.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/hardware/loops.hpp>
#include <tilework/image/operator.hpp>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstddef>
#include <cstring>

namespace tilework::image::detail {

/// How a row holds its elements: `Elements` to a pixel, each of `Values` numbers. These are side by
/// side, or in planes that lie `Plane` apart.
template <class T, int Values, int Elements, int Plane = 0>
struct RowFormat {
  using Scalar = T;
  static constexpr int values = Values;
  static constexpr int elements = Elements;
  // NOLINTNEXTLINE(bugprone-branch-clone)
  static constexpr std::ptrdiff_t element_stride = Plane == 0 ? Values : 1;
  static constexpr std::ptrdiff_t value_stride = Plane == 0 ? 1 : Plane;
  static constexpr int channels = Values * Elements;

  /// Where channel `c` of pixel `x` lies.
  static constexpr std::ptrdiff_t offset(std::ptrdiff_t x, int c) {
    return (x * Elements + c / Values) * element_stride + c % Values * value_stride;
  }
};

template <class Format>
struct RowWindow {
  using Scalar = typename Format::Scalar;

  const Scalar* const* rows;  ///< Points at the centre's row.
  std::ptrdiff_t element;
  int x;
  int y;

  KOKKOS_FORCEINLINE_FUNCTION const auto* address(int dx, int dy) const {
    return rows[dy] + (element + dx * Format::elements) * Format::element_stride;
  }
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int dx, int dy) const {
    if constexpr (sizeof(Scalar) == 1 && Format::element_stride == 4 &&
                  std::endian::native == std::endian::little) {
      // As one word, or a compiler would shuffle bytes, and stop short of an unused last channel.
      std::uint32_t word;
      memcpy(&word, address(dx, dy), sizeof(word));
      return Pixel<Scalar, 4>{
          {Scalar(word), Scalar(word >> 8), Scalar(word >> 16), Scalar(word >> 24)}};
    } else {
      return gather<Format::values>(address(dx, dy), Format::value_stride);
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION int column() const { return x; }
  KOKKOS_FORCEINLINE_FUNCTION int row() const { return y; }

  TILEWORK_HOST_INLINE RowWindow moved(std::ptrdiff_t elements, int columns) const {
    return {rows, element + elements, x + columns, y};
  }
};

/// A window whose row pointers lie where no store can change them, so that they stay in registers.
template <class Pass, class Window>
struct HeldWindow {
  static constexpr int most_radius = 8;
  static constexpr int radius = radii_within<Pass>(most_radius + 1).y;

  // Field by field: one wide load of the caller's narrow stores would wait for all stores before
  // it.
  explicit HeldWindow(const Window& given) : window{given.rows, given.element, given.x, given.y} {
    if constexpr (radius <= most_radius) {
      TILEWORK_UNROLL_TAPS
      for (int dy = -radius; dy <= radius; ++dy) rows[radius + dy] = given.rows[dy];
      window.rows = rows + radius;
    }
  }

  const typename Window::Scalar* rows[2 * lesser(radius, most_radius) + 1];
  Window window;
};

/// Covers `count` items by `loop(begin, end)` in whole vectors of the narrowest of the `Scalars`.
/// The last vector overlaps the one before, which is faster than a scalar remainder.
template <class... Scalars, class Loop>
void in_whole_vectors(int count, const Loop& loop) {
  constexpr int lanes = cpu::simd_bytes / std::min({sizeof(Scalars)...});
  const int step = count >= lanes ? lanes : count >= lanes / 2 ? lanes / 2 : 1;
  int begin = 0;
  for (int end = count & -step; begin < end; end = count) {
    asm("" : "+r"(begin), "+r"(end));  // Or GCC compiles the loop once for each turn.
    loop(begin, end);
    begin = end == count ? count : count - step;
  }
}

template <class Format, class Pass, class... Windows>
void map_row(const Pass pass, typename Format::Scalar* __restrict out, int pixels,
             const Windows&... windows) {
  constexpr int elements = Format::elements;
  constexpr int shrink = shrink_of<Pass>;
  const auto loop = [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    TILEWORK_INDEPENDENT_ITERATIONS
    for (std::ptrdiff_t i = begin; i < end; ++i) {
      if constexpr (shrink == 1) {
        scatter(out + i * Format::element_stride, Format::value_stride,
                pass(windows.moved(i, int(i) / elements)...));
      } else {
        TILEWORK_UNROLL_TAPS
        for (int e = 0; e < elements; ++e) {
          scatter(out + (i * elements + e) * Format::element_stride, Format::value_stride,
                  pass(windows.moved(i * shrink * elements + e, int(i) * shrink)...));
        }
      }
    }
  };
  const int count = shrink == 1 ? pixels * elements : pixels;
  if constexpr (LooksUp<Pass> && shrink == 1) {
    TILEWORK_UNROLL_TAPS
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      asm volatile("");  // Vectors that are put together number by number are slower than none.
      loop(i, i + 1);
    }
  } else {
    in_whole_vectors<typename Format::Scalar, typename Windows::Scalar...>(count, loop);
  }
}

/// Reads one of two neighbouring bytes as a 16-bit number.
template <class Window, int Half>
struct HalfWindow {
  const Window& window;

  KOKKOS_FORCEINLINE_FUNCTION std::uint16_t operator()(int dx, int dy) const {
    std::uint16_t both;
    memcpy(&both, window.address(dx, dy), sizeof(both));
    return (Half == 0) == (std::endian::native == std::endian::little) ? both & 0xff : both >> 8;
  }
};

/// For a pass that widens bytes. Masks and shifts do that on any port of the core, and shuffles on
/// one.
template <class Pass, class Window>
void widen_row(const Pass pass, std::uint16_t* __restrict out, int count, const Window& window) {
  in_whole_vectors<std::uint8_t>(count, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    const std::ptrdiff_t pairs = (end - begin) >> 1;
    TILEWORK_INDEPENDENT_ITERATIONS
    for (std::ptrdiff_t i = 0; i < pairs; ++i) {
      const Window here = window.moved(begin + 2 * i, 0);
      out[begin + 2 * i] = pass(HalfWindow<Window, 0>{here});
      out[begin + 2 * i + 1] = pass(HalfWindow<Window, 1>{here});
    }
    if ((end - begin) % 2 != 0) out[end - 1] = pass(window.moved(end - 1, 0));
  });
}

/// Keeps the compiler from copying by a string instruction, which is slow to start.
template <class T>
void copy_short(const T* from, int count, T* to) {
  asm("" : "+r"(count));
  std::copy_n(from, count, to);
}

/// A fold takes this many bytes of totals through each tap. Its rows have as many spare.
inline constexpr int fold_chunk = 8 * cpu::simd_bytes;

template <class T, class Pass, class Window>
void fold_row(const Pass& pass, T* __restrict out, int count, const Window& window) {
  using Total = typename Pass::Total;
  constexpr int chunk = fold_chunk / sizeof(Total);
  T spare[chunk];
  for (int next = 0; next < count; next += chunk) {
    const int first = clamped(count - chunk, 0, next);
    Total totals[chunk];
    TILEWORK_INDEPENDENT_ITERATIONS
    for (auto& total : totals) total = pass.rule.start();
    pass.for_each_tap([&](int dx, int dy, int tap) {
      const auto* values = window.address(dx, dy) + first;
      asm volatile("");  // Or GCC joins the loops of two taps, and then vectorises neither.
      TILEWORK_INDEPENDENT_ITERATIONS
      for (int i = 0; i < chunk; ++i) totals[i] = pass.rule.add(totals[i], values[i], tap);
    });
    T* const to = count < chunk ? spare : out + first;
    // Without the 0, GCC may see a plain copy, and make it through memory.
    TILEWORK_INDEPENDENT_ITERATIONS
    for (int i = 0; i < chunk; ++i) scatter(to + i, 1, pass.rule.finish(totals[i] + Total{0}));
  }
  if (count < chunk) copy_short(spare, count, out);
}

/// Computes `pixels` pixels, the first of them from `windows`.
template <class Format, class Pass, class... Windows>
__attribute__((noinline, flatten)) void compute_row(const Pass& pass, typename Format::Scalar* out,
                                                    int pixels, const Windows&... windows) {
  if constexpr (is_fold<Pass>) {
    fold_row(pass, out, pixels * Format::elements, windows...);
  } else if constexpr (WidensBytes<Pass>) {
    widen_row(pass, out, pixels * Format::elements, HeldWindow<Pass, Windows>(windows).window...);
  } else {
    map_row<Format>(pass, out, pixels, HeldWindow<Pass, Windows>(windows).window...);
  }
}

/// Rows go in chunks of about this many bytes, with a few prefetches before each. Memory then works
/// while the core computes; a whole row of prefetches would stall it.
inline constexpr int prefetch_bytes = 768;

/// The row of an image that is needed next, if any.
struct Upcoming {
  const void* first = nullptr;
  int pixel_bytes = 0;

  TILEWORK_HOST_INLINE void prefetch(int from, int pixels) const {
    const int end = (from + pixels) * pixel_bytes;
    for (int byte = from * pixel_bytes; byte < end; byte += cpu::line_bytes) {
      cpu::prefetch(static_cast<const char*>(first) + byte);
    }
  }
};

/// The pixels in a chunk, whose widest row has `pixel_bytes`: a multiple of every vector's length.
constexpr int chunk_pixels(int pixel_bytes) {
  return pixel_bytes == 0 ? INT_MAX : greater(prefetch_bytes / pixel_bytes / 64, 1) * 64;
}

/// An image of fewer bytes is likely to be in a core's own cache already.
inline constexpr std::size_t least_prefetched_bytes = 1 << 19;

/// Row `y` of an image from column `x` on, if it is there, packed and worth fetching.
template <class Image>
Upcoming upcoming_row(const Image& image, int x, int y) {
  if (sizeof(*image.data) * image.row_stride * image.height < least_prefetched_bytes) return {};
  if (!is_inside(y, image.height) || !image.is_packed()) return {};
  return {&image.at(x, y), static_cast<int>(sizeof(*image.data)) * image.channel_count};
}

}  // namespace tilework::image::detail
