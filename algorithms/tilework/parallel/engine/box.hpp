// The indices of a range or an MDRangePolicy. Axis 0 is the one that runs fastest.
//
// Coordinates are `int`: a compiler cannot vectorise a wider counter that a functor narrows.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/hardware/warp.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tilework::detail::parallel {

template <int Rank>
struct Point {
  int along[Rank];
};

/// Its points are numbered from 0 to `size`, row by row. There is at least one.
template <int Rank>
struct Box {
  int lower[Rank];
  int extent[Rank];
  std::size_t size = 1;

  /// Calls `visit(first point, count)` for each row, or part of one, among these numbers.
  template <class Visit>
  TILEWORK_HOST_INLINE void for_rows(Range numbers, const Visit& visit) const {
    Point<Rank> at;
    std::size_t rest = numbers.begin;
    for (int axis = 0; axis < Rank - 1; ++axis) {
      at.along[axis] = lower[axis] + static_cast<int>(rest % extent[axis]);
      rest /= extent[axis];
    }
    at.along[Rank - 1] = lower[Rank - 1] + static_cast<int>(rest);
    if constexpr (Rank == 1) {
      visit(at, static_cast<int>(numbers.size()));
    } else {
      for (std::size_t left = numbers.size(); left != 0; to_next_row(at)) {
        const std::size_t in_row = lower[0] + extent[0] - at.along[0];
        const std::size_t count = in_row < left ? in_row : left;
        visit(at, static_cast<int>(count));
        left -= count;
      }
    }
  }

 private:
  TILEWORK_HOST_INLINE void to_next_row(Point<Rank>& at) const {
    at.along[0] = lower[0];
    for (int axis = 1; axis < Rank; ++axis) {
      if (++at.along[axis] < lower[axis] + extent[axis]) return;
      at.along[axis] = lower[axis];
    }
  }
};

/// Splits numbers below 2^31 into their digits along each axis, by products in place of divisions.
template <int Rank>
class Digits {
 public:
  explicit Digits(const int (&extents)[Rank]) {
    for (int axis = 0; axis < Rank; ++axis) {
      const auto extent = static_cast<std::uint32_t>(extents[axis]);
      const auto shift = static_cast<int>(std::bit_width(extent - 1));
      const std::uint64_t excess = (std::uint64_t{1} << shift) - extent;
      axes_[axis] = {extent, static_cast<std::uint32_t>((excess << 32) / extent + 1), shift};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Point<Rank> operator()(std::uint32_t number) const {
    Point<Rank> digits;
    TILEWORK_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      const Axis& by = axes_[axis];
      const std::uint32_t above =
          axis == Rank - 1 ? 0 : (multiply_high(number, by.factor) + number) >> by.shift;
      digits.along[axis] = static_cast<int>(number - above * by.extent);
      number = above;
    }
    return digits;
  }

 private:
  struct Axis {
    std::uint32_t extent;
    std::uint32_t factor;
    int shift;
  };

  Axis axes_[Rank];
};

}  // namespace tilework::detail::parallel
