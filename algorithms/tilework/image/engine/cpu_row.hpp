// The CPU executor's inner loops: one pass of an operator along one row, for the compiler to
// vectorise. They depend only on the pass and its types, so chains share them.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/image/operator.hpp>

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
  static constexpr std::ptrdiff_t element_stride = Plane == 0 ? Values : 1;
  static constexpr std::ptrdiff_t value_stride = Plane == 0 ? 1 : Plane;
};

template <class Format>
struct RowWindow {
  const typename Format::Scalar* const* rows;  ///< Points at the centre's row.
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

/// Rows that a fold reads have this many spare elements.
inline constexpr int fold_chunk = 64;

/// Computes `pixels` pixels, the first of them from `windows`.
template <class Format, class Pass, class... Windows>
__attribute__((noinline, flatten)) void compute_row(const Pass& pass,
                                                    typename Format::Scalar* __restrict out,
                                                    int pixels, const Windows... windows) {
  constexpr int elements = Format::elements;
  constexpr int shrink = shrink_of<Pass>;
  const int count = pixels * elements;
  if constexpr (is_fold<Pass>) {
    for (int first = 0; first < count; first += fold_chunk) {
      decltype(pass.rule.start()) totals[fold_chunk];
      for (auto& total : totals) total = pass.rule.start();
      pass.for_each_tap([&](int dx, int dy, int tap) {
        const auto* values = (windows.address(dx, dy), ...) + first;
        for (int i = 0; i < fold_chunk; ++i) totals[i] = pass.rule.add(totals[i], values[i], tap);
      });
      const int valid = lesser(fold_chunk, count - first);
      for (int i = 0; i < valid; ++i) scatter(out + first + i, 1, pass.rule.finish(totals[i]));
    }
  } else if constexpr (shrink == 1) {
    for (int i = 0; i < count; ++i) {
      scatter(out + i * Format::element_stride, Format::value_stride,
              pass(windows.moved(i, i / elements)...));
    }
  } else {
    for (std::ptrdiff_t x = 0; x < pixels; ++x) {
      TILEWORK_UNROLL_TAPS
      for (int e = 0; e < elements; ++e) {
        scatter(out + (x * elements + e) * Format::element_stride, Format::value_stride,
                pass(windows.moved(x * shrink * elements + e, x * shrink)...));
      }
    }
  }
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
