// The CPU executor's inner loops: one pass of an operator along one row, for the compiler to
// vectorise. They depend only on the pass and its types, so chains share them.
#pragma once

#include <tilework/image/engine/cpu/byte_rows.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Covers `count` items by `loop(begin, end)` in whole vectors of the narrowest of the `Scalars`.
/// The last vector overlaps the one before, which is faster than a scalar remainder.
template <class... Scalars, class Loop>
void in_whole_vectors(int count, const Loop& loop) {
  constexpr int lanes = cpu::simd_bytes / std::min({sizeof(Scalars)...});
  const int step = count >= lanes ? lanes : count >= lanes / 2 ? lanes / 2 : 1;
  int begin = 0;
  for (int end = count & -step; begin < end; end = count) {
    make_opaque(begin), make_opaque(end);  // Or GCC compiles the loop once for each turn.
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
      keep_iterations_apart();  // Vectors that are put together number by number are slower than
                                // none.
      loop(i, i + 1);
    }
  } else {
    in_whole_vectors<typename Format::Scalar, typename Windows::Scalar...>(count, loop);
  }
}

/// Compilers shuffle pixels of three channels badly. It is faster to compute the columns between
/// those of the result too, and then to pick from them.
template <class Format, class Pass>
inline constexpr bool shrinks_by_picking =
    shrink_of<Pass> == 2 && Format::elements == 3 && Format::values == 1 && !LooksUp<Pass>;

template <class T, class Pass, class... Windows>
void map_row_and_pick(const Pass pass, T* __restrict out, int pixels, const Windows&... windows) {
  constexpr int chunk = 256;
  constexpr int channels = 3;
  T all[2 * chunk * channels];
  const auto unshrunk = [pass](const auto&... each) { return pass(each...); };
  for (int first = 0; first < pixels; first += chunk) {
    const int last = lesser(pixels - first, chunk) - 1;
    map_row<RowFormat<T, 1, channels>>(unshrunk, all, 2 * last + 1,
                                       windows.moved(2 * first * channels, 2 * first)...);
    T* const to = out + first * channels;
    // Four channels are one move, and the next pixel replaces the fourth.
    TILEWORK_UNROLL_IN_PART
    for (std::ptrdiff_t x = 0; x < last; ++x) {
      keep_iterations_apart();
      std::memcpy(to + x * channels, all + 2 * x * channels, 4 * sizeof(T));
    }
    std::copy_n(all + 2 * last * channels, channels, to + last * channels);
  }
}

/// Keeps the compiler from copying by a string instruction, which is slow to start.
template <class T>
void copy_short(const T* from, int count, T* to) {
  make_opaque(count);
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
      keep_iterations_apart();  // Or GCC joins the loops of two taps, and then vectorises neither.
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
TILEWORK_ROW_LOOP void compute_row(const Pass& pass, typename Format::Scalar* out, int pixels,
                                   const Windows&... windows) {
  if constexpr (is_fold<Pass>) {
    fold_row(pass, out, pixels * Format::elements, windows...);
  } else if constexpr (shrinks_by_picking<Format, Pass>) {
    map_row_and_pick(pass, out, pixels, HeldWindow<Pass, Windows>(windows).window...);
  } else if (!try_byte_row<Format>(pass, out, pixels, windows...)) {
    map_row<Format>(cpu_form(pass), out, pixels, HeldWindow<Pass, Windows>(windows).window...);
  }
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
