// Arithmetic on each channel of one image or of two, and conversions between channel types.
#pragma once

#include <cmath>
#include <tilework/image/operators/derivatives.hpp>

namespace tilework::image {
namespace detail {

/// A signed type that holds the sum and the difference of an `A` and a `B`.
template <class A, class B = A>
using WideOf = std::common_type_t<DerivativeOf<A>, DerivativeOf<B>>;

template <class A, class B>
using ProductOf = std::conditional_t<
    sizeof(A) + sizeof(B) <= 3, std::int32_t,
    std::conditional_t<std::is_integral_v<A> && std::is_integral_v<B>, double, WideOf<A, B>>>;

/// `function` of the same channel of each input.
template <class Function>
struct EachChannel : Pointwise {
  static constexpr bool per_channel = true;

  Function function;

  template <class... Windows>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Windows&... windows) const {
    return function(windows(0, 0)...);
  }
};

template <class Function>
EachChannel<Function> each_channel(const Function& function) {
  return {{}, function};
}

struct Add {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION WideOf<A, B> operator()(A a, B b) const {
    return WideOf<A, B>(a) + WideOf<A, B>(b);
  }
};

struct Subtract {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION WideOf<A, B> operator()(A a, B b) const {
    return WideOf<A, B>(a) - WideOf<A, B>(b);
  }
};

struct AbsoluteDifference {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION WideOf<A, B> operator()(A a, B b) const {
    return absolute(Subtract{}(a, b));
  }
};

struct Multiply {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION ProductOf<A, B> operator()(A a, B b) const {
    return ProductOf<A, B>(a) * ProductOf<A, B>(b);
  }
};

struct Square {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(T value) const {
    return Multiply{}(value, value);
  }
};

struct Divide {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(A a, B b) const {
    using Real = std::common_type_t<RealFor<A>, RealFor<B>>;
    if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
      return Real(b == 0 ? A{0} : a) / Real(b == 0 ? B{1} : b);
    } else {
      return Real(a) / Real(b);
    }
  }
};

struct Scale {
  double factor;
  double offset;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION RealFor<T> operator()(T value) const {
    return multiply_add<RealFor<T>>(value, factor, offset);
  }
};

template <class To>
struct Convert {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION To operator()(T value) const {
    using Real = std::common_type_t<RealFor<T>, RealFor<To>>;
    if constexpr (std::is_floating_point_v<To>) {
      return static_cast<To>(Real(value) / Real(white<T>));  // a reciprocal could miss 1
    } else {
      return saturate<To>(Real(value) * (Real(white<To>) / Real(white<T>)));
    }
  }
};

template <class Level>
struct Above {
  Level level;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T value) const {
    return value > level ? T{white<T>} : T{0};
  }
};

struct Threshold : Operator {
  static constexpr bool per_channel = true;

  double level;

  template <class T>
  auto for_type() const {
    const double comparable = std::is_integral_v<T> ? std::floor(level) : level;
    return each_channel(Above<WideOf<T>>{saturate<WideOf<T>>(comparable)});
  }
};

template <class Value>
struct Always {
  Value value;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Value operator()(T /*ignored*/) const {
    return value;
  }
};

}  // namespace detail

/// These five take `zip(a, b)`. Results have a type that is wide enough, and are saturated only
/// when they are written to the output.
inline auto add() { return detail::each_channel(detail::Add{}); }
inline auto subtract() { return detail::each_channel(detail::Subtract{}); }
inline auto absolute_difference() { return detail::each_channel(detail::AbsoluteDifference{}); }
inline auto multiply() { return detail::each_channel(detail::Multiply{}); }
/// Floating-point. An integer divided by the integer 0 gives 0.
inline auto divide() { return detail::each_channel(detail::Divide{}); }

inline auto square() { return detail::each_channel(detail::Square{}); }

/// value * factor + offset, floating-point.
inline auto scale(double factor, double offset = 0) {
  return detail::each_channel(detail::Scale{factor, offset});
}

/// Converts to `To` so that white stays white: 255 as a byte is 1 as a float.
template <class To>
auto convert() {
  return detail::each_channel(detail::Convert<To>{});
}

/// White where a value is above `level`, and 0 elsewhere.
inline auto threshold(double level) { return detail::Threshold{{}, level}; }

/// `value` in every channel of every pixel.
template <class Value>
auto broadcast(Value value) {
  return detail::each_channel(detail::Always<Value>{value});
}

}  // namespace tilework::image
