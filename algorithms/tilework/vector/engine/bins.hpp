// Which bin of a histogram a value falls into, or -1 if into none.
#pragma once

#include <tilework/core/errors.hpp>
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

 public:
  int count;

  EvenBins(int bins, double low, double high)
      : count(bins), low_(low), high_(high), least_(nearest(low)), most_(nearest(high)) {
    const double scale = count / (high - low);
    if (!is_finite(scale) || scale < Limits::min() || scale > Limits::max()) return;
    const double shifted = std::abs(least_ - low) + std::abs(most_ - high) + Limits::min();
    const double error = 2 * Limits::epsilon() * double(count) + 2 * shifted * scale;
    if (error >= 0.25 || high - low > Limits::max() / 2) return;
    origin_ = least_;
    scale_ = static_cast<Real>(scale);
    error_ = static_cast<Real>(error);
  }

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const {
    if constexpr (std::is_integral_v<T>) {
      if (value < least_ || value >= most_) return -1;
    } else {
      if (is_nan(value) || value < least_ || value > most_) return -1;
      // Only a value near the edge of a bin needs the division.
      const Real estimate = (value - origin_) * scale_;
      const int bin = static_cast<int>(estimate);
      if (const Real part = estimate - Real(bin); part > error_ && part < 1 - error_) return bin;
    }
    const double bin = (value - low_) * count / (high_ - low_);
    return static_cast<int>(bin < 0 ? 0 : bin > count - 1 ? count - 1 : bin);
  }

 private:
  static Real nearest(double end) {
    return static_cast<Real>(std::clamp<double>(end, Limits::lowest(), Limits::max()));
  }

  double low_;
  double high_;
  Real least_;  // The float 0.1F lies at the bound 0.1.
  Real most_;
  // These stay 0, and no estimate is believed, where `Real` is too coarse or too narrow for them.
  Real origin_ = 0;
  Real scale_ = 0;
  Real error_ = 0;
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
