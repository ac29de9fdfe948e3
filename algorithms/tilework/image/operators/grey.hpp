// The brightness of a pixel.
#pragma once

#include <tilework/image/operator.hpp>

#include <cstdint>

namespace tilework::image {
namespace detail {

template <class Out = void>
struct Grey : Pointwise {
  using Weights = ByteWeights<9798, 19235, 3735>;  // OpenCV's.
  static constexpr double red = 0.299;
  static constexpr double green = 0.587;
  static constexpr double blue = 0.114;
  static constexpr bool ignores_place = true;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    using Result = Unrounded<ScalarIn<Window>, Out>;
    const auto pixel = window(0, 0);
    if constexpr (channels_of<decltype(pixel)> < 3) {
      return channel(pixel, 0);
    } else if constexpr (std::is_same_v<Result, std::uint8_t>) {
      return Weights::mean(pixel[0], pixel[1], pixel[2]);
    } else {
      using Real = RealFor<ScalarIn<Window>>;
      return saturate<Result>(multiply_add<Real>(
          red, pixel[0], multiply_add<Real>(green, pixel[1], Real(blue) * pixel[2])));
    }
  }

  template <class Other>
  Grey<Other> into() const {
    return {};
  }
};

template <class Out>
inline constexpr bool is_weighted_mean<Grey<Out>> = true;

}  // namespace detail

/// 0.299 R + 0.587 G + 0.114 B of an RGB or RGBA image, and the first channel of a grey one.
inline auto grey() { return detail::Grey<>{}; }

}  // namespace tilework::image
