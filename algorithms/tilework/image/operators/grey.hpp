// The brightness of a pixel.
#pragma once

#include <tilework/image/operator.hpp>

#include <cstdint>

namespace tilework::image {
namespace detail {

struct Grey : Pointwise {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    using T = ScalarIn<Window>;
    const auto pixel = window(0, 0);
    if constexpr (channels_of<decltype(pixel)> < 3) {
      return channel(pixel, 0);
    } else if constexpr (std::is_same_v<T, std::uint8_t>) {
      // Weights in 256ths keep the sum in 16 bits, and the result within 1 of the exact one.
      return static_cast<T>(std::uint16_t(77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) >>
                            8);
    } else {
      using Real = RealFor<T>;
      return saturate<T>(multiply_add<Real>(
          0.299, pixel[0], multiply_add<Real>(0.587, pixel[1], Real(0.114) * pixel[2])));
    }
  }
};

}  // namespace detail

/// 0.299 R + 0.587 G + 0.114 B of an RGB or RGBA image, and the first channel of a grey one.
inline auto grey() { return detail::Grey{}; }

}  // namespace tilework::image
