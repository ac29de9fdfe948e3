// Values that image operators must not lose: NaNs, fractions, and the end of a range.
#include <gmock/gmock.h>
#include <tilework/containers.hpp>

#include <cmath>

#include "oracle.hpp"
#include "subject.hpp"
#include "support/tool_events.hpp"

namespace tilework::test {
namespace {

template <class Exec>
struct ImageValues : testing::Test {};
TYPED_TEST_SUITE(ImageValues, Executors);

TYPED_TEST(ImageValues, ANanIsInTheResultOfEveryWindowThatHoldsIt) {
  // The larger picture takes the tiles of an emulated GPU, and crosses their edges.
  for (const auto& [rows, columns] : {std::pair{3, 3}, {40, 300}}) {
    Picture in = random_picture(rows, columns, 1, range_of<float>);
    const std::pair<int, int> nans[] = {{0, 2}, {rows * 4 / 5, columns * 17 / 20}};
    for (const auto& [row, column] : nans) in(row, column) = NAN;
    const auto check = [&](const auto& op, int size) {
      const Picture out = subject<TypeParam, float>(op).run(in, in, Placement::tight, {});
      for (int i = 0; i < std::ssize(out.values); ++i) {
        const auto is_near = [&](const auto& nan) {
          return std::max(std::abs(i / in.columns - nan.first),
                          std::abs(i % in.columns - nan.second)) <= size / 2;
        };
        ASSERT_EQ(std::isnan(out.values[i]), std::ranges::any_of(nans, is_near))
            << size << " " << i;
      }
    };
    for (const int size : {3, 5, 9}) check(image::dilate(size), size);
    for (const int size : {3, 9}) check(image::erode(size), size);
    for (const int size : {3, 5, 7}) check(image::median(size), size);
    const Placed<TypeParam, float> placed(in);
    EXPECT_TRUE(std::isnan(image::minimum(TypeParam{}, placed.view)));
    EXPECT_TRUE(std::isnan(image::maximum(TypeParam{}, placed.view)));
  }
}

TYPED_TEST(ImageValues, TheLastOperatorRoundsOnlyToTheOutputsType) {
  Picture dot{9, 9};
  dot(4, 4) = 1;
  const auto centre = [&](const auto& op, int size = 9) {
    return subject<TypeParam, u16, 1, float>(op).run(dot, {size, size}, Placement::tight, {})(
        size / 2, size / 2);
  };
  EXPECT_EQ(centre(image::gaussian<3>()), 0.25);
  EXPECT_EQ(centre(image::gaussian<3>() | image::Cut{}), 0.25);
  EXPECT_EQ(centre(image::gaussian<3>() | image::scale(1)), 0);
  EXPECT_EQ(centre(image::gaussian(3)), 0.25);
  EXPECT_NEAR(centre(image::gaussian(9, 1)), 1 / (2 * M_PI), 1e-5);
  EXPECT_EQ(centre(image::pyr_down(), 5), 36 / 256.0);
  EXPECT_EQ(centre(image::halve_mean(), 5), 0.25);
  EXPECT_EQ(centre(image::box(3)), 1 / 9.0F);
  EXPECT_EQ(centre(image::box(7)), 1 / 49.0F);
  EXPECT_FLOAT_EQ(centre(image::box(200)), 1 / 40'000.0F);
}

TEST(ImageValues, OfColoursAreRoundedOnlyToTheOutputsType) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const Picture in{1, 1, 3, {200, 1, 0}};
  const auto values = [&](const Subject& op) {
    return op.run(in, in, Placement::tight, {}).values;
  };
  const auto near = [](const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-4), expected);
  };
  EXPECT_THAT(values(subject<Exec, u8, 3, float, 1>(image::grey())), near({60.387}));
  EXPECT_THAT(values(subject<Exec, u8, 3, float>(image::rgb_to_hsv())),
              near({256 / 1200.0, 255, 200}));
  EXPECT_THAT(values(subject<Exec, u8, 3, u16>(image::scale_channel<0>(2))), near({400, 1, 0}));
}

TYPED_TEST(ImageValues, AFloatAtTheEndOfAHistogramIsInItsLastBin) {
  const Placed<TypeParam, float> in(Picture{1, 7, 1, {0, 0.1F, 1, 1, 1.5, -1, NAN}});
  const auto counts = to_device<typename TypeParam::execution_space>(std::vector(2, -1));
  image::histogram(TypeParam{}, in.view, counts, 0, 1);
  EXPECT_EQ(to_host(counts), (std::vector{2, 2}));
  image::histogram(TypeParam{}, in.view, counts, 0, 0.1);
  EXPECT_EQ(to_host(counts), (std::vector{1, 1}));
}

TEST(LargeBox, TakesAtMostTwiceTheImageAndKeepsNoMore) {
  using Exec = Kokkos::DefaultExecutionSpace;
  for (const auto& [rows, columns] : {std::pair{1'031, 1'021}, {3, 350'003}}) {
    const Picture picture = random_picture(rows, columns, 1, range_of<u16>);
    const Placed<Exec, u16> in(picture), out(rows, columns);
    release_scratch();
    const ToolEvents events;
    image::apply(Exec{}, in.view, out.view, image::box(201));
    EXPECT_LE(ToolEvents::most_held_bytes, 2 * rows * columns * 2);
    EXPECT_EQ(difference(out.picture(), oracle::box(201)(picture, {}), range_of<u16>, 0.501), "");
    const auto for_first = ToolEvents::held_bytes;
    const auto second = image::box(7) | image::box(7);
    image::apply(Exec{}, in.view, out.view, second);
    const auto for_both = ToolEvents::held_bytes;
    release_scratch();
    image::apply(Exec{}, in.view, out.view, second);
    const auto for_largest = std::max(for_first, ToolEvents::held_bytes);
    EXPECT_LE(for_both, for_largest + for_largest / 8);
  }
}

TEST(ImageOfOneChannel, TakesAHistogramsCounts) {
  const Kokkos::DefaultExecutionSpace exec;
  const ImageS32<1> counts(256, 3);
  image::histogram(exec, ImageU8<3>(2, 5), counts);
  std::vector<int> values;
  counts.subrect(0, 0, 2, 3).download(exec, values);
  EXPECT_EQ(values, (std::vector{10, 10, 10, 0, 0, 0}));
}

}  // namespace
}  // namespace tilework::test
