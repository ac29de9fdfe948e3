// Which bin of a histogram a value falls into, or -1 if into none.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/core/operators.hpp>
#include <tilework/hardware/nan.hpp>

#include <algorithm>
#include <cmath>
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
class EvenBins {
  using Real = std::conditional_t<std::is_integral_v<T>, double, T>;
  using Limits = std::numeric_limits<std::conditional_t<sizeof(Real) < 8, float, double>>;
  static constexpr bool has_few_digits = std::numeric_limits<T>::digits <= 24;

 public:
  /// A CPU gains by finding the bins of many values in one vectorised loop.
  static constexpr int found_at_once = 64;

  int count;

  EvenBins(int bins, double low, double high)
      : count(bins), low_(low), width_(high - low), least_(nearest(low)), most_(nearest(high)) {}

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    // Without a branch, which would keep that loop from being vectorised.
    const bool is_below_end = std::is_integral_v<T> ? value < most_ : value <= most_;
    const bool has_bin = (value >= least_) & is_below_end & !(assumes_finite && is_nan(value));
    const double distance = value - low_;
    const double bin = has_few_digits ? distance * scale_ : distance * count / width_;
    const int clamped = static_cast<int>(lesser(last_, greater(0.0, bin)));  // A NaN becomes 0.
    return clamped | (has_bin - 1);
  }

 private:
  static Real nearest(double end) {
    return static_cast<Real>(std::clamp<double>(end, Limits::lowest(), Limits::max()));
  }

  double low_;
  double width_;
  Real least_;  // The float 0.1F lies at the bound 0.1.
  Real most_;
  double last_ = count - 1;
  // Rounded up, so that a value on an edge is above it. That could move a value of more digits
  // across the edge, so those are divided.
  double scale_ = std::nextafter(lesser(count / width_, end_of_finite / 2), end_of_finite);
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
