// Operators that move, merge and mix the channels of a pixel.
#pragma once

#include <cmath>
#include <tilework/image/operator.hpp>

namespace tilework::image {
namespace detail {

template <class Window>
inline constexpr int channels_in = channels_of<decltype(std::declval<const Window&>()(0, 0))>;

/// `Rule` changes the first three channels; alpha stays.
template <class Rule>
struct OnColour : Pointwise {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    static_assert(channels_in<Window> >= 3,
                  "This operator needs 3 or 4 channels in the image's type, as in float**[3].");
    auto pixel = window(0, 0);
    Rule::change(pixel[0], pixel[1], pixel[2]);
    return pixel;
  }
};

struct SwapRedBlue {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void change(T& red, T& /*green*/, T& blue) {
    const T was_red = red;
    red = blue;
    blue = was_red;
  }
};

/// The hue of a whole turn, which is the same as 0.
template <class T>
inline constexpr RealFor<T> hue_turn = RealFor<T>(white<T>) + (std::is_integral_v<T> ? 1 : 0);

struct RgbToHsv {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void change(T& first, T& second, T& third) {
    using Real = RealFor<T>;
    const T brightest = greater(first, greater(second, third));
    const Real r = first, g = second, b = third, value = brightest;
    const Real chroma = value - Real(lesser(first, lesser(second, third)));
    const bool is_red = first == brightest, is_green = second == brightest;
    const Real rise = is_red ? g - b : is_green ? b - r : r - g;
    const Real start = is_red ? (second < third ? 6 : 0) : is_green ? 2 : 4;
    const Real hue = (rise / (chroma == 0 ? 1 : chroma) + start) * (hue_turn<T> / 6);
    const Real wraps = hue_turn<T> - Real(std::is_integral_v<T> ? 0.5 : 0);
    first = saturate<T>(hue >= wraps ? 0 : hue);
    second = saturate<T>(chroma * Real(white<T>) / (value == 0 ? 1 : value));
    third = brightest;
  }
};

struct HsvToRgb {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void change(T& first, T& second, T& third) {
    using Real = RealFor<T>;
    Real hue = first;
    if constexpr (std::is_floating_point_v<T>) hue -= ::floor(hue);
    const Real value = third;
    const Real chroma = value * Real(second) / Real(white<T>);
    const auto colour = [&](Real phase) {
      const Real sixths = multiply_add(hue, 6 / hue_turn<T>, phase);
      const Real place = sixths >= 6 ? sixths - 6 : sixths;
      return saturate<T>(
          multiply_add(-chroma, clamped<Real>(lesser(place, 4 - place), 0, 1), value));
    };
    first = colour(5);
    second = colour(3);
    third = colour(1);
  }
};

struct MergeChannels : Pointwise {
  template <class... Windows>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Windows&... windows) const {
    constexpr int count = (channels_in<Windows> + ...);
    static_assert(count <= 4,
                  "A merged image has at most 4 channels, counted in the inputs' types.");
    PixelOf<std::common_type_t<ScalarIn<Windows>...>, count> merged;
    int next = 0;
    const auto append = [&](const auto& pixel) {
      for (int c = 0; c < channels_of<decltype(pixel)>; ++c)
        channel(merged, next++) = channel(pixel, c);
    };
    (append(windows(0, 0)), ...);
    return merged;
  }
};

template <int Channels>
struct RepeatChannel : Pointwise {
  static_assert(Channels >= 1 && Channels <= 4, "An image has 1 to 4 channels.");
  static constexpr int channels = 1;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    const auto value = window(0, 0);
    return gather<Channels>(&value, 0);
  }
};

template <int Channel>
struct ScaleChannel : Pointwise {
  double factor;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    static_assert(
        Channel >= 0 && Channel < channels_in<Window>,
        "The image's type must have the channel that is scaled, as float**[3] has 0 to 2.");
    using T = ScalarIn<Window>;
    auto pixel = window(0, 0);
    channel(pixel, Channel) = saturate<T>(RealFor<T>(channel(pixel, Channel)) * RealFor<T>(factor));
    return pixel;
  }
};

}  // namespace detail

/// BGR to RGB and back. Like the next two, it leaves a fourth channel as it is.
inline auto swap_red_blue() { return detail::OnColour<detail::SwapRedBlue>{}; }

/// Hue, saturation and value, each over the range of the type: a turn is 256 for bytes and 1 for
/// floats.
inline auto rgb_to_hsv() { return detail::OnColour<detail::RgbToHsv>{}; }
inline auto hsv_to_rgb() { return detail::OnColour<detail::HsvToRgb>{}; }

/// The channels of all images of a `zip`, in order.
inline auto merge_channels() { return detail::MergeChannels{}; }

/// A grey image as `Channels` equal channels.
template <int Channels>
auto repeat_channel() {
  return detail::RepeatChannel<Channels>{};
}

/// Multiplies one channel, and leaves the others.
template <int Channel>
auto scale_channel(double factor) {
  return detail::ScaleChannel<Channel>{{}, factor};
}

}  // namespace tilework::image
