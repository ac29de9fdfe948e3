// Colour from a raw RGGB mosaic: global windows in a kernel of our own, which knows its position.
#pragma once

#include "../arguments.hpp"
#include "../picture.hpp"

namespace tilework::apps {

/// Green at a red or blue site, along the direction in which the image is smoother.
template <class Window>
KOKKOS_INLINE_FUNCTION float missing_green(const Window& raw) {
  const float bend_x = 2.0F * raw(0, 0) - raw(-2, 0) - raw(2, 0);
  const float bend_y = 2.0F * raw(0, 0) - raw(0, -2) - raw(0, 2);
  const float rough_x = fabsf(float(raw(-1, 0)) - raw(1, 0)) + fabsf(bend_x);
  const float rough_y = fabsf(float(raw(0, -1)) - raw(0, 1)) + fabsf(bend_y);
  const float along_x = (raw(-1, 0) + raw(1, 0)) / 2.0F + bend_x / 4;
  const float along_y = (raw(0, -1) + raw(0, 1)) / 2.0F + bend_y / 4;
  if (rough_x == rough_y) return (along_x + along_y) / 2;
  return rough_x < rough_y ? along_x : along_y;
}

template <class Exec, class In>
std::vector<In> demosaic(const Picture<Exec>& picture, const In& mosaic) {
  using T = typename In::scalar_type;
  std::vector<In> rgb{picture.template blank<T>(), picture.template blank<T>(),
                      picture.template blank<T>()};
  const auto red = rgb[0].view(), green = rgb[1].view(), blue = rgb[2].view();
  // Of the borders, only this one continues the mosaic's pattern at any size.
  const auto raw = image::global_window(mosaic.view(), image::Border::reflect101);
  const auto greens = image::global_window(green, image::Border::reflect101);

  for_each_position(
      picture.exec, mosaic, KOKKOS_LAMBDA(int y, int x) {
        auto here = raw;
        here.move_to(x, y);
        green(y, x, 0) = (x + y) % 2 == 1 ? here(0, 0) : image::saturate<T>(missing_green(here));
      });
  // A colour differs from green as it does at its nearest sites, which lie dx and dy away.
  for_each_position(
      picture.exec, mosaic, KOKKOS_LAMBDA(int y, int x) {
        const auto excess = [&](int i, int j) {
          return raw.at(x + i, y + j) - greens.at(x + i, y + j);
        };
        const auto colour = [&](int dx, int dy) {
          const int sum = excess(-dx, -dy) + excess(dx, -dy) + excess(-dx, dy) + excess(dx, dy);
          return image::saturate<T>(green(y, x, 0) + sum / 4.0F);
        };
        red(y, x, 0) = colour(x % 2, y % 2);
        blue(y, x, 0) = colour(1 - x % 2, 1 - y % 2);
      });
  return rgb;
}

struct Demosaic {
  static constexpr StepInfo info{"demosaic", "RGB from a grey image that holds an RGGB mosaic"};

  explicit Demosaic(Arguments& /*arguments*/) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    picture.replace([&](const auto& planes) {
      if (planes.size() == 1) return demosaic(picture, planes[0]);
      throw std::invalid_argument("a mosaic has 1 channel, but the image has " +
                                  std::to_string(planes.size()));
    });
  }
};

}  // namespace tilework::apps
