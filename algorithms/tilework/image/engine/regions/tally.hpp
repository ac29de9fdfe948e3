// What is summed over the pixels of a region.
//
// A tally has only sums and maxima of integers, so its bits do not depend on the order in which
// threads add to it. A rule gives the tally of one run of pixels, as `rule(region, rect)`.
#pragma once

#include <tilework/containers/rect.hpp>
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

template <class T, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_value(const Surface<const T, 1>& values, const Rect& run,
                                                const Visit& visit) {
  const T* first = &values.at(run.column, run.row);
  const std::int64_t step = run.rows == 1 ? values.column_stride : values.row_stride;
  for (int i = 0; i < run.rows * run.columns; ++i) visit(first[i * step]);
}

/// Area, centroid and bounding box, which each of the next three rules starts with.
struct Shape {
  enum Sum { area, columns, rows, sums };
  /// The least column and row are kept as the greatest of their complements.
  enum Most { not_left, not_top, right, bottom, maxima };

  template <class Tally>
  KOKKOS_FORCEINLINE_FUNCTION static Tally of(const Rect& run) {
    const std::uint32_t last_column = run.column + run.columns - 1;
    const std::uint32_t last_row = run.row + run.rows - 1;
    const std::uint64_t pixels = std::uint32_t(run.columns * run.rows);
    return {{pixels, pixels * (run.column + last_column) / 2, pixels * (run.row + last_row) / 2},
            {~std::uint32_t(run.column), ~std::uint32_t(run.row), last_column, last_row}};
  }
};

struct ShapeAlone {
  using Tally = detail::Tally<Shape::sums, Shape::maxima>;

  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t, const Rect& run) const {
    return Shape::of<Tally>(run);
  }
};

/// For integers of up to 32 bits.
template <class T>
struct ShapeAndSum {
  using Tally = detail::Tally<Shape::sums + 1, Shape::maxima>;

  Surface<const T, 1> values;

  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t, const Rect& run) const {
    auto tally = Shape::of<Tally>(run);
    for_each_value(values, run, [&](T value) { tally.sum[Shape::sums] += std::uint64_t(value); });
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

  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t, const Rect& run) const {
    auto tally = Shape::of<Tally>(run);
    for_each_value(values, run, [&](T value) {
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

  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(std::uint32_t region, const Rect& run) const {
    Tally tally{};
    if (Magnitudes::largest(magnitudes[region]) >= Magnitudes::infinite) return tally;
    const double scale = Magnitudes::scale(magnitudes[region]);
    for_each_value(values, run, [&](T value) {
      const double scaled = double(value) * scale;
      const auto truncated = static_cast<std::int32_t>(scaled);
      tally.sum[whole] += truncated;
      tally.sum[fraction] += static_cast<std::int32_t>((scaled - truncated) * 0x1p31);
    });
    return tally;
  }
};

}  // namespace tilework::image::detail
