// Lucas-Kanade optical flow from coarse to fine: an operator with several inputs and outputs.
#pragma once

#include <array>

#include "../arguments.hpp"
#include "../brightness.hpp"

namespace tilework::apps {

inline constexpr int flow_window = 15;
inline constexpr float flow_scale = 64;  // a flow u is stored as u * flow_scale + flow_zero
inline constexpr float flow_zero = 32768;

template <class Window>
KOKKOS_INLINE_FUNCTION float bilinear(const Window& pixels, float x, float y) {
  const float left = floorf(x), top = floorf(y);
  const auto across = [&](int row) {
    const auto column = static_cast<int>(left);
    return pixels.at(column, row) +
           (x - left) * (pixels.at(column + 1, row) - pixels.at(column, row));
  };
  const float upper = across(static_cast<int>(top));
  return upper + (y - top) * (across(static_cast<int>(top) + 1) - upper);
}

/// One round: warps `next` by the flow (u, v), and solves each window's least squares for it anew.
template <class Exec, class Levels>
void improve_flow(const Picture<Exec>& picture, const Levels& first, const Levels& next,
                  const std::array<Levels, 2>& flow) {
  std::array<Levels, 5> terms;
  for (Levels& term : terms) term.create(first.rows(), first.columns());
  const auto u = flow[0].view(), v = flow[1].view();
  const auto xx = terms[0].view(), xy = terms[1].view(), yy = terms[2].view();
  const auto xt = terms[3].view(), yt = terms[4].view();
  const auto before = image::global_window(first.view()), after = image::global_window(next.view());
  const float last_x = first.columns() - 1.0F, last_y = first.rows() - 1.0F;

  for_each_position(
      picture.exec, first, KOKKOS_LAMBDA(int y, int x) {
        const float to_x = x + u(y, x, 0), to_y = y + v(y, x, 0);
        const bool is_seen = to_x >= 0 && to_x <= last_x && to_y >= 0 && to_y <= last_y;
        const float dx = is_seen ? (before.at(x + 1, y) - before.at(x - 1, y)) / 2 : 0;
        const float dy = is_seen ? (before.at(x, y + 1) - before.at(x, y - 1)) / 2 : 0;
        const float left_over = is_seen ? before.at(x, y) - bilinear(after, to_x, to_y) : 0;
        const float change = dx * u(y, x, 0) + dy * v(y, x, 0) + left_over;
        xx(y, x, 0) = dx * dx;
        xy(y, x, 0) = dx * dy;
        yy(y, x, 0) = dy * dy;
        xt(y, x, 0) = dx * change;
        yt(y, x, 0) = dy * change;
      });
  for (const Levels& term : terms) image::apply(picture.exec, term, term, image::box(flow_window));
  // A pull towards the last estimate keeps the determinant positive where the image is flat.
  for_each_position(
      picture.exec, first, KOKKOS_LAMBDA(int y, int x) {
        const float pull = 0.1F + 1e-4F * (xx(y, x, 0) + yy(y, x, 0));
        const float a = xx(y, x, 0) + pull, b = xy(y, x, 0), c = yy(y, x, 0) + pull;
        const float p = xt(y, x, 0) + pull * u(y, x, 0), q = yt(y, x, 0) + pull * v(y, x, 0);
        u(y, x, 0) = (c * p - b * q) / (a * c - b * b);
        v(y, x, 0) = (a * q - b * p) / (a * c - b * b);
      });
}

template <class Exec, class Levels>
std::array<Levels, 2> optical_flow(const Picture<Exec>& picture, const Levels& first,
                                   const Levels& next) {
  constexpr int rounds = 4;
  std::array flow{Levels(picture.exec, first.rows(), first.columns()),
                  Levels(picture.exec, first.rows(), first.columns())};
  if (std::min(first.rows(), first.columns()) >= 3 * flow_window) {
    const auto coarse =
        optical_flow(picture, picture.template filtered<float>(first, image::pyr_down(), 2),
                     picture.template filtered<float>(next, image::pyr_down(), 2));
    for (int axis = 0; axis < 2; ++axis) {
      const auto from = image::global_window(coarse[axis].view());
      const auto to = flow[axis].view();
      for_each_position(
          picture.exec, first,
          KOKKOS_LAMBDA(int y, int x) { to(y, x, 0) = 2 * bilinear(from, x / 2.0F, y / 2.0F); });
    }
  }
  for (int round = 0; round < rounds; ++round) improve_flow(picture, first, next, flow);
  return flow;
}

/// The three channels of KITTI's flow files: u, v, and 1 for "known".
struct EncodeFlow : image::Pointwise {
  template <class U, class V>
  KOKKOS_INLINE_FUNCTION image::Pixel<float, 3> operator()(const U& u, const V& v) const {
    return {{u(0, 0) * flow_scale + flow_zero, v(0, 0) * flow_scale + flow_zero, 1}};
  }
};

struct Flow {
  static constexpr StepInfo info{"flow:NEXT",
                                 "Motion to the file NEXT: 32768 + 64 x pixels in red and green"};
  std::string next;

  explicit Flow(Arguments& arguments) : next(arguments.path("NEXT")) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    const auto [u, v] =
        optical_flow(picture, grey_levels(picture), grey_levels_beside(picture, next));
    const auto blank = [&] { return picture.template blank<std::uint16_t>(); };
    const std::vector out{blank(), blank(), blank()};
    image::apply(picture.exec, image::zip(u, v), image::zip(out[0], out[1], out[2]), EncodeFlow{});
    picture.planes = out;
  }
};

}  // namespace tilework::apps
