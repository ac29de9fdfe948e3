// Harris corners: a list from the library, which a kernel of our own draws.
#pragma once

#include "../arguments.hpp"
#include "../brightness.hpp"

namespace tilework::apps {

template <class Exec, class Corners, class T, class Space>
void draw_crosses(const Exec& exec, const Corners& corners, const Image<T, 1, Space>& plane,
                  T ink) {
  constexpr int arm = 3;
  const auto pixels = plane.view();
  const int rows = static_cast<int>(plane.rows()), columns = static_cast<int>(plane.columns());
  Kokkos::parallel_for(
      "tilework::draw_crosses", Kokkos::RangePolicy<Exec>(exec, 0, corners.size()),
      KOKKOS_LAMBDA(int i) {
        const int y = corners(i).row, x = corners(i).column;
        for (int k = -arm; k <= arm; ++k) {
          pixels(image::clamped(y + k, 0, rows - 1), x, 0) = ink;
          pixels(y, image::clamped(x + k, 0, columns - 1), 0) = ink;
        }
      });
}

struct Harris {
  static constexpr StepInfo info{"harris[:LEAST]",
                                 "Red crosses on corners with a response above LEAST (0.0001)"};
  float least;

  explicit Harris(Arguments& arguments) : least(arguments.number<float>("LEAST", 0, 1, 1e-4F)) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    const Exec& exec = picture.exec;
    // Corners are more than 3 pixels apart.
    Buffer<image::Corner, Exec> corners(exec,
                                        (picture.rows() / 4 + 1) * (picture.columns() / 4 + 1));
    const auto brightness = picture.scaled(grey_levels(picture), 1 / 255.0F);
    const std::size_t count =
        image::harris_corners(exec, brightness, corners, least, 0.04, picture.options);

    picture.replace([&]<class In>(const std::vector<In>& planes) {
      using T = typename In::scalar_type;
      std::vector<In> rgb;
      for (std::size_t c = 0; c < 3; ++c) {
        rgb.emplace_back(exec, planes[planes.size() < 3 ? 0 : c]);
        draw_crosses(exec, corners.subrange(0, count).view(), rgb[c],
                     c == 0 ? image::white<T> : T{0});
      }
      return rgb;
    });
  }
};

}  // namespace tilework::apps
