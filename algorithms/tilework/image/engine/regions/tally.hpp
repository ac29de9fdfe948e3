// What is summed over the pixels of a region.
//
// A tally has only sums and maxima of integers, so its bits do not depend on the order in which
// threads add to it. A rule gives the tally of some of its pixels, as `rule(region, piece)`.
#pragma once

#include <tilework/image/engine/surface.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::image::detail {

/// That of no pixels is all zeros.
template <int Sums, int Maxima>
struct Tally {
  static constexpr int sums = Sums;
  static constexpr int maxima = Maxima;

  std::uint64_t sum[Sums];
  std::uint32_t most[Maxima];

  KOKKOS_FORCEINLINE_FUNCTION void add(const Tally& other) {
    TILEWORK_UNROLL_TAPS
    for (int i = 0; i < Sums; ++i) sum[i] += other.sum[i];
    TILEWORK_UNROLL_TAPS
    for (int i = 0; i < Maxima; ++i) most[i] = greater(most[i], other.most[i]);
  }
};

/// Label i + 1 goes into `tallies[i]`, and one that has no tally nowhere.
template <class Label, class Rule>
struct Tallying {
  using Tally = typename Rule::Tally;

  Surface<const Label, 1> labels;
  Rule rule;
  Tally* tallies;
  std::uint32_t count;

  KOKKOS_FORCEINLINE_FUNCTION bool is_region(Label label) const {
    return std::uint64_t(label) - 1 < count;
  }
};

/// Adds up the positions of the set bits, one binary digit of them at a time.
KOKKOS_FORCEINLINE_FUNCTION int sum_of_bit_places(std::uint64_t bits) {
  int sum = 0;
  TILEWORK_UNROLL_TAPS
  for (int digit = 0; digit < 6; ++digit) {
    const std::uint64_t without_digit =
        ~std::uint64_t{0} / ((std::uint64_t{1} << (1 << digit)) + 1);
    sum += count_bits(bits & ~without_digit) << digit;
  }
  return sum;
}

/// Some of the 64 pixels from (x, y) on, down a column or along a row.
template <bool IsDown>
struct Piece {
  int x;
  int y;
  std::uint64_t pixels;
  int first = lowest_bit(pixels);
  int last = highest_bit(pixels);
  int count = count_bits(pixels);
  int sum_of_places = sum_of_bit_places(pixels);

  /// All from `first` to `last`.
  KOKKOS_FORCEINLINE_FUNCTION static Piece run(int x, int y, int first, int last) {
    const int count = last + 1 - first;
    const std::uint64_t pixels = ~std::uint64_t{0} >> (64 - count) << first;
    return {x, y, pixels, first, last, count, count * (first + last) >> 1};
  }

  /// `visit` may get zeros too. A GPU thread has a batch of loads in flight.
  template <class T, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_value(const Surface<const T, 1>& values,
                                                  const Visit& visit) const {
    const T* const start = &values.at(x, y);
    const std::int64_t step = IsDown ? values.row_stride : values.column_stride;
    if constexpr (IsDown) {
      constexpr int batch = 8;
      for (int top = first; top <= last; top += batch) {
        const auto bits = std::uint32_t(pixels >> top);
        T loaded[batch];
        TILEWORK_UNROLL
        for (int i = 0; i < batch; ++i)
          loaded[i] = (bits >> i & 1) != 0 ? start[(top + i) * step] : T{};
        TILEWORK_UNROLL
        for (const T value : loaded) visit(value);
      }
    } else if (count == 64 && step == 1) {
      for (int i = 0; i < 64; ++i) visit(start[i]);
    } else {
      if constexpr (std::is_integral_v<T>) {
        if (count >= 8 && step == 1 && x + 64 <= values.width) return visit_masked(start, visit);
      }
      for (auto rest = pixels; rest != 0; rest &= rest - 1) visit(start[lowest_bit(rest) * step]);
    }
  }

  /// Visits 64 integers, as zeros where they are not the piece's, in loops that a CPU vectorises.
  template <class T, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_masked(const T* values, const Visit& visit) const {
    for (int left = 0; left < 64; left += 32) {
      const auto bits = std::uint32_t(pixels >> left);
      TILEWORK_KEEP_AS_LOOP
      for (int i = 0; i < 32; ++i) visit(T(values[left + i] & (0 - T(bits >> i & 1))));
    }
  }
};

/// Area, centroid and bounding box, which each of the next three rules starts with.
struct Shape {
  enum Sum { area, of_columns, of_rows, sums };
  /// The least column and row are kept as the greatest of their complements.
  enum Most { not_left, not_top, right, bottom, maxima };

  template <class Tally, bool IsDown>
  KOKKOS_FORCEINLINE_FUNCTION static Tally of(const Piece<IsDown>& piece) {
    const auto column = [&](int place) -> std::uint32_t { return piece.x + (IsDown ? 0 : place); };
    const auto row = [&](int place) -> std::uint32_t { return piece.y + (IsDown ? place : 0); };
    const std::uint32_t count = piece.count;  // Times a coordinate, it fits 32 bits.
    const std::uint32_t places = piece.sum_of_places;
    return {
        {count, count * piece.x + (IsDown ? 0 : places), count * piece.y + (IsDown ? places : 0)},
        {~column(piece.first), ~row(piece.first), column(piece.last), row(piece.last)}};
  }
};

struct ShapeAlone {
  using Tally = detail::Tally<Shape::sums, Shape::maxima>;

  template <bool IsDown>
  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t, const Piece<IsDown>& piece) const {
    return Shape::of<Tally>(piece);
  }
};

/// For integers of up to 32 bits.
template <class T>
struct ShapeAndSum {
  using Tally = detail::Tally<Shape::sums + 1, Shape::maxima>;

  Surface<const T, 1> values;

  template <bool IsDown>
  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t, const Piece<IsDown>& piece) const {
    auto tally = Shape::of<Tally>(piece);
    piece.for_each_value(values, [&](T value) { tally.sum[Shape::sums] += std::uint64_t(value); });
    return tally;
  }
};

/// The first pass over other values finds how large they are, as the upper halves of doubles.
struct Magnitudes {
  using Tally = detail::Tally<Shape::sums, Shape::maxima + 2>;
  enum Most { positive = Shape::maxima, negative };
  static constexpr std::uint32_t infinite = infinity_bits >> 32;

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t largest(const Tally& tally) {
    return greater(tally.most[positive], tally.most[negative]);
  }

  /// The power of two that takes finite values up to 31 bits before the point.
  KOKKOS_FORCEINLINE_FUNCTION static double scale(const Tally& tally) {
    constexpr std::uint32_t least_exponent = 32;  // Any less, and the scale would overflow.
    const std::uint64_t exponent = greater(largest(tally) >> 20, +least_exponent);
    return bits_as<double>((2 * 1023 + 30 - exponent) << 52);
  }
};

template <class T>
struct ShapeAndMagnitudes {
  using Tally = Magnitudes::Tally;

  Surface<const T, 1> values;

  template <bool IsDown>
  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t, const Piece<IsDown>& piece) const {
    auto tally = Shape::of<Tally>(piece);
    piece.for_each_value(values, [&](T value) {
      const auto upper = std::uint32_t(bits_as<std::uint64_t>(double(value)) >> 32);
      const std::uint32_t magnitude = upper & ~0U >> 1;
      const std::uint32_t if_nan = is_nan(value) ? magnitude : 0;  // It counts as both infinities.
      auto& most = tally.most;
      most[Magnitudes::positive] =
          greater(most[Magnitudes::positive], upper == magnitude ? magnitude : if_nan);
      most[Magnitudes::negative] =
          greater(most[Magnitudes::negative], upper == magnitude ? if_nan : magnitude);
    });
    return tally;
  }
};

/// The second pass sums them in fixed point, with 31 bits on each side.
template <class T>
struct FixedPointSum {
  using Tally = detail::Tally<2, 1>;
  enum Sum { whole, fraction };

  Surface<const T, 1> values;
  const Magnitudes::Tally* magnitudes;

  template <bool IsDown>
  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t region,
                                               const Piece<IsDown>& piece) const {
    Tally tally{};
    if (Magnitudes::largest(magnitudes[region]) >= Magnitudes::infinite) return tally;
    const double scale = Magnitudes::scale(magnitudes[region]);
    piece.for_each_value(values, [&](T value) {
      const double scaled = double(value) * scale;
      const auto truncated = static_cast<std::int32_t>(scaled);
      tally.sum[whole] += truncated;
      tally.sum[fraction] += static_cast<std::int32_t>((scaled - truncated) * 0x1p31);
    });
    return tally;
  }
};

}  // namespace tilework::image::detail
