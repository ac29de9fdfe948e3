// What each image workload computes, written as a plain Kokkos user would, without Tilework.
//
// A definition gives one channel of the result from `at(dx, dy, channel)`.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

namespace tilework::bench::images {

/// The pixels around (x, y), with a replicated border.
template <class View>
struct Around {
  const View& view;
  int x;
  int y;

  KOKKOS_FORCEINLINE_FUNCTION static int clamp(int value, int size) {
    return value < 0 ? 0 : value >= size ? size - 1 : value;
  }
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int dx, int dy, int c) const {
    return view(clamp(y + dy, view.extent_int(0)), clamp(x + dx, view.extent_int(1)), c);
  }
};

/// The mean of a square of up to 15 by 15, with the weight `weight[i] * weight[j]`.
struct WeightedSquare {
  static constexpr int most_size = 15;

  int size;
  float weight[most_size];
  int step = 1;

  template <class At>
  KOKKOS_FUNCTION float operator()(const At& at, int c) const {
    float total = 0;
    for (int j = 0; j < size; ++j) {
      for (int i = 0; i < size; ++i)
        total += weight[i] * weight[j] * at(i - size / 2, j - size / 2, c);
    }
    return total;
  }
};

struct SquareMean {
  int size;

  template <class At>
  KOKKOS_FUNCTION float operator()(const At& at, int c) const {
    // The largest window of 16-bit values needs all 32 bits.
    std::conditional_t<sizeof(at(0, 0, 0)) == 2, std::uint32_t, decltype(+at(0, 0, 0))> total = 0;
    for (int j = 0; j < size; ++j) {
      for (int i = 0; i < size; ++i) total += at(i - size / 2, j - size / 2, c);
    }
    return static_cast<float>(total) / static_cast<float>(size * size);
  }
};

struct SquareExtreme {
  int size;
  bool is_least;

  template <class At>
  KOKKOS_FUNCTION int operator()(const At& at, int c) const {
    int result = at(0, 0, c);
    for (int j = -size / 2; j <= size / 2; ++j) {
      for (int i = -size / 2; i <= size / 2; ++i) {
        const int value = at(i, j, c);
        result = (value < result) == is_least ? value : result;
      }
    }
    return result;
  }
};

/// The largest value that at most half of the window is below, found bit by bit.
struct SquareMedian {
  int size;

  template <class At>
  KOKKOS_FUNCTION int operator()(const At& at, int c) const {
    using T = decltype(at(0, 0, 0));
    constexpr int top_bit = 1 << (8 * sizeof(T) - 1);
    if (size > 5) return by_counting(at, c);
    T values[32];
    for (auto& value : values) value = 2 * top_bit - 1;
    for (int j = 0; j < size; ++j) {
      for (int i = 0; i < size; ++i) values[j * size + i] = at(i - size / 2, j - size / 2, c);
    }
    T result = 0;
    for (int bit = top_bit; bit != 0; bit /= 2) {
      T below = 0;
      for (const auto value : values) below += value < T(result | bit) ? 1 : 0;
      if (below <= size * size / 2) result |= bit;
    }
    return result;
  }

  /// The same a byte at a time, from a histogram of the values that agree so far.
  template <class At>
  KOKKOS_FUNCTION int by_counting(const At& at, int c) const {
    int result = 0;
    int rank = size * size / 2;
    for (int shift = 8 * sizeof(at(0, 0, 0)) - 8; shift >= 0; shift -= 8) {
      std::uint16_t counts[256]{};
      for (int j = -size / 2; j <= size / 2; ++j) {
        for (int i = -size / 2; i <= size / 2; ++i) {
          const int value = at(i, j, c) >> shift;
          if (value / 256 == result) ++counts[value % 256];
        }
      }
      int digit = 0;
      while (counts[digit] <= rank) rank -= counts[digit++];
      result = 256 * result + digit;
    }
    return result;
  }
};

template <class At>
KOKKOS_FUNCTION int sobel_across(const At& at, int x = 0, int y = 0) {
  return at(x + 1, y - 1, 0) + 2 * at(x + 1, y, 0) + at(x + 1, y + 1, 0) - at(x - 1, y - 1, 0) -
         2 * at(x - 1, y, 0) - at(x - 1, y + 1, 0);
}

template <class At>
KOKKOS_FUNCTION int sobel_down(const At& at, int x = 0, int y = 0) {
  return at(x - 1, y + 1, 0) + 2 * at(x, y + 1, 0) + at(x + 1, y + 1, 0) - at(x - 1, y - 1, 0) -
         2 * at(x, y - 1, 0) - at(x + 1, y - 1, 0);
}

struct SobelAcross {
  template <class At>
  KOKKOS_FUNCTION int operator()(const At& at, int) const {
    return sobel_across(at);
  }
};

struct SobelSize {
  template <class At>
  KOKKOS_FUNCTION int operator()(const At& at, int) const {
    const int dx = sobel_across(at);
    const int dy = sobel_down(at);
    return (dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy);
  }
};

struct Luma {
  float red = 0.299F;
  float green = 0.587F;
  float blue = 0.114F;

  template <class At>
  KOKKOS_FUNCTION float operator()(const At& at, int) const {
    return red * at(0, 0, 0) + green * at(0, 0, 1) + blue * at(0, 0, 2);
  }
};

struct Sharpened {
  template <class At>
  KOKKOS_FUNCTION int operator()(const At& at, int c) const {
    const int value = 5 * at(0, 0, c) - at(-1, 0, c) - at(1, 0, c) - at(0, -1, c) - at(0, 1, c);
    return value < 0 ? 0 : value > 255 ? 255 : value;
  }
};

inline constexpr float harris_k = 0.04F;
inline constexpr float harris_scale = 1 / (3060.0 * 3060 * 3060 * 3060);

struct HarrisResponse {
  template <class At>
  KOKKOS_FUNCTION float operator()(const At& at, int) const {
    float xx = 0;
    float xy = 0;
    float yy = 0;
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        const auto dx = static_cast<float>(sobel_across(at, x, y));
        const auto dy = static_cast<float>(sobel_down(at, x, y));
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
      }
    }
    return (xx * yy - xy * xy - harris_k * (xx + yy) * (xx + yy)) * harris_scale;
  }
};

template <class In, class Out, class Definition>
struct DefinitionKernel {
  In in;
  Out out;
  Definition definition;

  KOKKOS_FUNCTION void operator()(int x, int y) const {
    using T = typename Out::value_type;
    int step = 1;
    if constexpr (std::is_same_v<Definition, WeightedSquare>) step = definition.step;
    for (int c = 0; c < out.extent_int(2); ++c) {
      const auto value = definition(Around<In>{in, step * x, step * y}, c);
      constexpr bool rounds = std::is_integral_v<T> && !std::is_integral_v<decltype(value)>;
      out(y, x, c) = static_cast<T>(rounds ? value + 0.5F : value);
    }
  }

  KOKKOS_FUNCTION void operator()(int y) const {
    const DefinitionKernel local = *this;
    for (int x = 0; x < local.out.extent_int(1); ++x) local(x, y);
  }
};

/// Queues a definition for every pixel of `out`: a thread to a row on CPUs, and to a pixel on GPUs.
template <class Exec, class In, class Out, class Definition>
void run_definition(const Exec& exec, const In& in, const Out& out, const Definition& definition) {
  const DefinitionKernel<In, Out, Definition> kernel{in, out, definition};
  if constexpr (Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible) {
    Kokkos::parallel_for(
        "image loop", Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>(exec, 0, out.extent_int(0)),
        kernel);
  } else {
    using Rank = Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Left>;
    Kokkos::parallel_for("image loop",
                         Kokkos::MDRangePolicy<Exec, Rank, Kokkos::IndexType<int>>(
                             exec, {0, 0}, {out.extent_int(1), out.extent_int(0)}, {64, 4}),
                         kernel);
  }
}

}  // namespace tilework::bench::images
