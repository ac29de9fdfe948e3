// The pointwise and colour operators and the diffusion step, against their formulas in doubles.
#include <algorithm>
#include <cmath>

#include "oracle.hpp"
#include "subject.hpp"

namespace tilework::test {
namespace {

using PointExec = Kokkos::DefaultExecutionSpace;

Reference of_each_value(int channels, const std::function<double(double, int channel)>& function) {
  return oracle::windowed(0, channels, [=](const oracle::At& at, int, int, int channel) {
    return function(at(0, 0, channel), channel);
  });
}

template <class A, class B, class Out, class Op>
void expect_binary(const Op& op, double (*function)(double, double)) {
  const Picture a = random_picture(19, 131, 1, range_of<A>);
  Picture b = random_picture(19, 131, 1, range_of<B>);
  std::reverse(b.values.begin(), b.values.end());
  b(3, 3) = 0;
  Picture expected = a;
  std::transform(a.values.begin(), a.values.end(), b.values.begin(), expected.values.begin(),
                 function);
  const Placed<PointExec, A> first(a);
  const Placed<PointExec, B> second(b);
  const Placed<PointExec, Out> out(19, 131);
  image::apply(PointExec{}, image::zip(first.view, second.view), out.view, op);
  EXPECT_EQ(difference(out.picture(), expected, range_of<Out>), "");
}

TEST(ImagePointwise, ArithmeticSaturatesOnlyAtTheOutput) {
  expect_binary<u8, u8, u8>(image::add() | image::scale(0.5, -9),
                            [](double a, double b) { return (a + b) / 2 - 9; });
  expect_binary<i32, i32, i32>(image::subtract(), [](double a, double b) { return a - b; });
  expect_binary<i16, u8, u16>(image::absolute_difference(),
                              [](double a, double b) { return std::abs(a - b); });
  expect_binary<u16, u16, i32>(image::multiply(), [](double a, double b) { return a * b; });
  expect_binary<u16, u8, u16>(image::divide(),
                              [](double a, double b) { return b == 0 ? 0 : a / b; });
}

TEST(ImagePointwise, OneInput) {
  expect_matches(subject<PointExec, u8, 1, u16>(image::square()),
                 of_each_value(1, [](double v, int) { return v * v; }));
  for (const double level : {-0.5, 99.5, 1e9}) {
    expect_matches(subject<PointExec, u8>(image::threshold(level)),
                   of_each_value(1, [=](double v, int) { return v > level ? 255 : 0; }));
  }
  expect_matches(subject<PointExec, u8, 2>(image::broadcast(300)),
                 of_each_value(2, [](double, int) { return 255; }));
  expect_matches(subject<PointExec, u8, 1, u16>(image::convert<float>() | image::convert<u16>()),
                 of_each_value(1, [](double v, int) { return v * 257; }));
}

TEST(ImageColour, ChannelsMoveMergeAndScale) {
  const Placed<PointExec, u8> grey(Picture{1, 1, 1, {10}});
  const Placed<PointExec, u8, 3> colour(Picture{1, 1, 3, {20, 30, 40}});
  const Placed<PointExec, u8, 4> out(1, 1);
  image::apply(PointExec{}, image::zip(colour.view, grey.view), out.view,
               image::merge_channels() | image::swap_red_blue() | image::scale_channel<1>(9));
  EXPECT_EQ(out.picture().values, (std::vector<double>{40, 255, 20, 10}));
  image::apply(PointExec{}, grey.view, colour.view, image::repeat_channel<3>());
  EXPECT_EQ(colour.picture().values, (std::vector<double>{10, 10, 10}));
}

TEST(ImageColour, HsvOfKnownColoursAndBack) {
  const Picture rgb{1, 7, 3, {0,   0,   0,   90,  90,  90,  255, 0,   0, 0, 200,
                              200, 150, 100, 200, 100, 200, 0,   255, 0, 1}};
  const Placed<PointExec, u8, 3> colours(rgb);
  image::apply(PointExec{}, colours.view, colours.view, image::rgb_to_hsv());
  EXPECT_EQ(colours.picture().values,
            (std::vector<double>{0,   0,   0,   0,   0,  90,  0,   255, 255, 128, 255,
                                 200, 192, 128, 200, 64, 255, 200, 0,   255, 255}));

  const Reference unchanged = of_each_value(3, [](double v, int) { return v; });
  const auto there_and_back = image::rgb_to_hsv() | image::hsv_to_rgb();
  expect_matches(subject<PointExec, u8, 3>(there_and_back), unchanged, 4);
  expect_matches(
      subject<PointExec, u8, 3>(image::convert<float>() | there_and_back | image::convert<u8>()),
      unchanged);
}

TEST(ImageDiffusion, FollowsItsFormula) {
  const auto step = [](const oracle::At& at, int, int, int) {
    double flux = 0;
    for (const double neighbour : {at(0, -1, 0), at(-1, 0, 0), at(1, 0, 0), at(0, 1, 0)}) {
      const double d = neighbour - at(0, 0, 0);
      flux += std::abs(d) < 90 ? d * std::pow(1 - d * d / (90 * 90), 2) : 0;
    }
    return at(0, 0, 0) + 0.2 * flux;
  };
  expect_matches(subject<PointExec, u8>(image::diffusion_step(90)), oracle::windowed(1, 1, step),
                 0.51);
  EXPECT_THROW(image::diffusion_step(0), std::invalid_argument);
}

}  // namespace
}  // namespace tilework::test
