// First and second derivatives over 3 by 3 windows.
#pragma once

#include <tilework/image/operator.hpp>

#include <cstdint>

namespace tilework::image {

/// The type of a derivative of `T`: i16 for u8, i32 for 16 bits, and otherwise floating-point.
template <class T>
using DerivativeOf = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<sizeof(T) == 1, std::int16_t,
                       std::conditional_t<sizeof(T) == 2, std::int32_t, double>>>;

namespace detail {

/// The difference along one axis, smoothed by (`Side`, `Middle`, `Side`) along the other.
template <bool IsAlongX, int Side, int Middle>
struct Derivative : Local<1> {
  static constexpr bool per_channel = true;

  /// At least an `int`, in which a GPU computes faster than in 16 bits.
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION static auto wide(const Window& w) {
    using D = decltype(+DerivativeOf<ScalarIn<Window>>{});
    const auto step = [&](int k) {
      return IsAlongX ? D(w(1, k)) - D(w(-1, k)) : D(w(k, 1)) - D(w(k, -1));
    };
    return Side * (step(-1) + step(1)) + Middle * step(0);
  }

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    return static_cast<DerivativeOf<ScalarIn<Window>>>(wide(w));
  }
};

using SobelX = Derivative<true, 1, 2>;
using SobelY = Derivative<false, 1, 2>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T absolute(T value) {
  return value < 0 ? static_cast<T>(-value) : value;
}

struct SobelMagnitude : Local<1> {
  static constexpr bool per_channel = true;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    return static_cast<DerivativeOf<ScalarIn<Window>>>(absolute(SobelX::wide(w)) +
                                                       absolute(SobelY::wide(w)));
  }
};

template <int Side, int Middle>
struct Gradient : Local<1> {
  static constexpr int channels = 1;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    return Pixel<DerivativeOf<ScalarIn<Window>>, 2>{
        {Derivative<true, Side, Middle>{}(w), Derivative<false, Side, Middle>{}(w)}};
  }
};

struct Laplacian : Local<1> {
  static constexpr bool per_channel = true;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    using D = DerivativeOf<ScalarIn<Window>>;
    return static_cast<D>(D(w(-1, 0)) + D(w(1, 0)) + D(w(0, -1)) + D(w(0, 1)) - 4 * D(w(0, 0)));
  }
};

}  // namespace detail

/// Derivatives of each channel to the right (x) and downwards (y), unscaled, as a `DerivativeOf`.
inline auto sobel_x() { return detail::SobelX{}; }
inline auto sobel_y() { return detail::SobelY{}; }
inline auto scharr_x() { return detail::Derivative<true, 3, 10>{}; }
inline auto scharr_y() { return detail::Derivative<false, 3, 10>{}; }
inline auto prewitt_x() { return detail::Derivative<true, 1, 1>{}; }
inline auto prewitt_y() { return detail::Derivative<false, 1, 1>{}; }

/// Both derivatives of a grey image, as two channels.
inline auto sobel() { return detail::Gradient<1, 2>{}; }
inline auto scharr() { return detail::Gradient<3, 10>{}; }
inline auto prewitt() { return detail::Gradient<1, 1>{}; }

/// |sobel_x| + |sobel_y|.
inline auto sobel_magnitude() { return detail::SobelMagnitude{}; }

/// The sum of the four neighbours, less four times the centre.
inline auto laplacian() { return detail::Laplacian{}; }

}  // namespace tilework::image
