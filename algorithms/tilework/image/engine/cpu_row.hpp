// The CPU executor's inner loops: one pass of an operator along one row, for the compiler to
// vectorise. They depend only on the pass and its types, so chains share them.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/hardware/loops.hpp>
#include <tilework/image/operator.hpp>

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
    return gather<Format::values>(address(dx, dy), Format::value_stride);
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

  explicit HeldWindow(const Window& given) : window(given) {
    if constexpr (radius <= most_radius) {
      TILEWORK_UNROLL_TAPS
      for (int dy = -radius; dy <= radius; ++dy) rows[radius + dy] = given.rows[dy];
      window.rows = rows + radius;
    }
  }

  const typename Window::Scalar* rows[2 * lesser(radius, most_radius) + 1];
  Window window;
};

template <class Format, class Pass, class... Windows>
void map_row(const Pass pass, typename Format::Scalar* __restrict out, int pixels,
             const Windows... windows) {
  constexpr int elements = Format::elements;
  constexpr int shrink = shrink_of<Pass>;
  if constexpr (shrink == 1) {
    const int count = pixels * elements;
    TILEWORK_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) {
      scatter(out + i * Format::element_stride, Format::value_stride,
              pass(windows.moved(i, i / elements)...));
    }
  } else {
    TILEWORK_INDEPENDENT_ITERATIONS
    for (std::ptrdiff_t x = 0; x < pixels; ++x) {
      TILEWORK_UNROLL_TAPS
      for (int e = 0; e < elements; ++e) {
        scatter(out + (x * elements + e) * Format::element_stride, Format::value_stride,
                pass(windows.moved(x * shrink * elements + e, x * shrink)...));
      }
    }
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
void widen_row(const Pass pass, std::uint16_t* __restrict out, int count, const Window window) {
  const std::ptrdiff_t pairs = count / 2;
  TILEWORK_INDEPENDENT_ITERATIONS
  for (std::ptrdiff_t i = 0; i < pairs; ++i) {
    const Window here = window.moved(2 * i, 0);
    out[2 * i] = pass(HalfWindow<Window, 0>{here});
    out[2 * i + 1] = pass(HalfWindow<Window, 1>{here});
  }
  if (count % 2 != 0) out[count - 1] = pass(window.moved(count - 1, 0));
}

/// A fold takes this many bytes of totals through each tap. Its rows have as many spare elements.
inline constexpr int fold_chunk = 256;

template <class T, class Pass, class Window>
void fold_row(const Pass pass, T* __restrict out, int count, const Window window) {
  using Total = decltype(pass.rule.start());
  constexpr int chunk = fold_chunk / sizeof(Total);
  for (int first = 0; first < count; first += chunk) {
    Total totals[chunk];
    for (auto& total : totals) total = pass.rule.start();
    pass.for_each_tap([&](int dx, int dy, int tap) {
      const auto* values = window.address(dx, dy) + first;
      asm volatile("");  // Or GCC joins the loops of two taps, and then vectorises neither.
      TILEWORK_INDEPENDENT_ITERATIONS
      for (int i = 0; i < chunk; ++i) totals[i] = pass.rule.add(totals[i], values[i], tap);
    });
    const int valid = lesser(chunk, count - first);
    TILEWORK_INDEPENDENT_ITERATIONS
    for (int i = 0; i < valid; ++i) scatter(out + first + i, 1, pass.rule.finish(totals[i]));
  }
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

/// Row `y` of an image from column `x` on, if it is there and packed.
template <class Image>
Upcoming upcoming_row(const Image& image, int x, int y) {
  if (!is_inside(y, image.height) || !image.is_packed()) return {};
  return {&image.at(x, y), static_cast<int>(sizeof(*image.data)) * image.channel_count};
}

/// Copies `bytes` without bringing the destination into the cache.
inline void stream_row(void* to, const void* from, std::size_t bytes) {
  using Vector = cpu::Simd<long long>;
  auto* target = static_cast<char*>(to);
  const auto* source = static_cast<const char*>(from);
  const std::size_t head =
      lesser(bytes, (0 - reinterpret_cast<std::uintptr_t>(to)) % cpu::line_bytes);
  const std::size_t end = bytes - (bytes - head) % cpu::line_bytes;
  std::memcpy(target, source, head);
  for (std::size_t i = head; i < end; i += sizeof(Vector)) {
    cpu::stream(target + i, cpu::load<Vector>(source + i));
  }
  std::memcpy(target + end, source + end, bytes - end);
}

}  // namespace tilework::image::detail
