// Depth from two views: the library's box filter between two kernels of our own.
#pragma once

#include "../arguments.hpp"
#include "../brightness.hpp"

namespace tilework::apps {

/// For each pixel of `left`, 256 times the shift at which `right` matches it best.
template <class Exec, class Levels>
Plane<std::uint16_t, Exec> disparities(const Picture<Exec>& picture, const Levels& left,
                                       const Levels& right, int most) {
  constexpr int window = 11;
  const auto blank = [&] { return picture.template blank<std::uint16_t>(); };
  auto differences = blank(), costs = blank(), least_costs = blank(), result = blank();
  const auto difference = differences.view(), cost = costs.view();
  const auto least = least_costs.view(), best = result.view();
  const auto here = left.view();
  const auto there = image::global_window(right.view());

  for (int shift = 0; shift <= most; ++shift) {
    // Scaled by the window's area, so that the box filter's mean is the exact sum.
    for_each_position(
        picture.exec, left, KOKKOS_LAMBDA(int y, int x) {
          difference(y, x, 0) = image::saturate<std::uint16_t>(
              window * window * fabsf(here(y, x, 0) - there.at(x - shift, y)));
        });
    image::apply(picture.exec, differences, costs, image::box(window), picture.options);
    for_each_position(
        picture.exec, left, KOKKOS_LAMBDA(int y, int x) {
          if (shift > 0 && cost(y, x, 0) >= least(y, x, 0)) return;
          least(y, x, 0) = cost(y, x, 0);
          best(y, x, 0) = static_cast<std::uint16_t>(256 * shift);
        });
  }
  return result;
}

struct Stereo {
  static constexpr StepInfo info{"stereo:RIGHT[,MOST]",
                                 "256 x the disparity to the file RIGHT, from 0 to MOST (64)"};
  std::string right;
  int most;

  explicit Stereo(Arguments& arguments)
      : right(arguments.path("RIGHT")), most(arguments.number<int>("MOST", 0, 255, 64)) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    picture.planes = std::vector{
        disparities(picture, grey_levels(picture), grey_levels_beside(picture, right), most)};
  }
};

}  // namespace tilework::apps
