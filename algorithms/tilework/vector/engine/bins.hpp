// Which bin of a histogram a value falls into, or -1 if into none.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/hardware/nan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

namespace tilework::detail::vec {

/// Bin b counts the integer b.
struct NumberedBins {
  int count;

  template <class Integer>
  KOKKOS_FORCEINLINE_FUNCTION int operator()(Integer value) const {
    return static_cast<std::uint64_t>(value) < std::uint64_t(count) ? static_cast<int>(value) : -1;
  }
};

/// A range of floats holds its end, as white is 1. A range of integers does not.
template <class T>
struct EvenBins {
  using Bound = std::conditional_t<std::is_integral_v<T>, double, T>;

  int count;
  double low;
  double high;
  /// The float 0.1F lies at the bound 0.1.
  Bound least = nearest(low);
  Bound most = nearest(high);

  KOKKOS_FORCEINLINE_FUNCTION bool holds(T value) const {
    if constexpr (std::is_integral_v<T>) {
      return value >= least && value < most;
    } else {
      return !is_nan(value) && value >= least && value <= most;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    if (!holds(value)) return -1;
    const double bin = (value - low) * count / (high - low);
    return static_cast<int>(bin < 0 ? 0 : bin > count - 1 ? count - 1 : bin);
  }

  static Bound nearest(double end) {
    using Limits = std::numeric_limits<std::conditional_t<sizeof(Bound) < 8, float, double>>;
    return static_cast<Bound>(std::clamp<double>(end, Limits::lowest(), Limits::max()));
  }
};

/// Refuses a range, or a number of bins above 2^`most_bits`, that cannot be counted.
template <class T>
EvenBins<T> even_bins(const char* function, std::size_t count, int most_bits, double low,
                      double high) {
  if (!is_finite(high - low) || low >= high || count == 0 || count > std::size_t{1} << most_bits) {
    refuse(function, "there are " + std::to_string(count) + " bins from " + std::to_string(low) +
                         " to " + std::to_string(high) + ", but there must be 1 to 2^" +
                         std::to_string(most_bits) + " over a finite, rising range");
  }
  return {static_cast<int>(count), low, high};
}

}  // namespace tilework::detail::vec
