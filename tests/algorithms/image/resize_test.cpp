// Resizing, against OpenCV and the definition of the nearest pixel.
#include <gmock/gmock.h>

#include <cmath>

#include "oracle.hpp"
#include "subject.hpp"

namespace tilework::test {
namespace {

using image::Interpolation;

template <class Exec>
struct ImageResize : testing::Test {};
TYPED_TEST_SUITE(ImageResize, Executors);

struct Resizing {
  int columns;
  int rows;
  int to_columns;
  int to_rows;
};

/// Up, down and both; by whole and odd factors; across tiles and strips; and with very long runs.
constexpr Resizing resizings[] = {
    {1, 1, 1, 1},     {1, 1, 37, 5},      {2, 3, 7, 2},     {41, 19, 41, 19},  {70, 22, 35, 11},
    {90, 30, 60, 20}, {110, 72, 51, 40},  {96, 33, 32, 11}, {67, 7, 268, 21},  {50, 41, 133, 17},
    {300, 9, 23, 20}, {517, 61, 19, 7},   {700, 9, 3, 2},   {33, 400, 33, 1},  {3, 2, 147, 9},
    {5, 2, 301, 3},   {1200, 2, 1100, 1}, {9, 70, 12, 290}, {390, 50, 260, 33}};

Picture nearest_of(const Picture& in, int columns, int rows) {
  Picture out{rows, columns, in.channels};
  for (int i = 0; i < std::ssize(out.values); ++i) {
    const int x = i / in.channels % columns;
    const int y = i / in.channels / columns;
    out.values[i] = in(static_cast<int>((y + 0.5) * in.rows / rows),
                       static_cast<int>((x + 0.5) * in.columns / columns), i % in.channels);
  }
  return out;
}

template <class Exec, class T, int Channels, class Out = T>
void expect_resizes(double tolerance) {
  int turn = 0;
  for (const auto [columns, rows, to_columns, to_rows] : resizings) {
    const Picture in = random_picture(rows, columns, Channels, range_of<T>);
    for (const auto kind : {Interpolation::nearest, Interpolation::linear, Interpolation::area}) {
      const bool is_nearest = kind == Interpolation::nearest;
      Picture expected =
          is_nearest ? nearest_of(in, to_columns, to_rows)
                     : oracle::resized(in, to_columns, to_rows, kind == Interpolation::area);
      image::Options options;
      if (++turn % 5 == 0 && to_columns > 2) {
        options.interior = {1, to_rows / 2, to_columns - 2, to_rows - to_rows / 2};
        expected = cropped(expected, *options.interior);
      }
      const Picture result =
          subject<Exec, T, Channels, Out>(image::resize(to_columns, to_rows, kind))
              .run(in, expected, static_cast<Placement>(turn % 4), options);
      ASSERT_EQ(difference(result, expected, range_of<Out>, is_nearest ? 0 : tolerance), "")
          << columns << "x" << rows << " to " << to_columns << "x" << to_rows << ", kind "
          << static_cast<int>(kind) << ", placement " << turn % 4;
    }
  }
}

TYPED_TEST(ImageResize, Bytes) { expect_resizes<TypeParam, u8, 3>(0.52); }

TEST(ImageResizeCalls, GreyBytes) { expect_resizes<Kokkos::DefaultExecutionSpace, u8, 1>(0.52); }

TYPED_TEST(ImageResize, SignedIntegers) { expect_resizes<TypeParam, i16, 2>(0.6); }

// OpenCV's weights are floats, which the tolerance allows for.
TEST(ImageResizeCalls, IntegersOf32Bits) {
  expect_resizes<Kokkos::DefaultExecutionSpace, i32, 1>(1000);
}

TYPED_TEST(ImageResize, Floats) { expect_resizes<TypeParam, float, 4>(2e-6); }

template <class Exec, class T, class Op>
Picture made_by(const Op& op, const Picture& in, int columns, int rows) {
  return subject<Exec, T>(op).run(in, {rows, columns}, Placement::tight, {});
}

TYPED_TEST(ImageResize, NearestGoesByPixelCentres) {
  const auto nearest = [](const Picture& in, int columns, int rows) {
    return made_by<TypeParam, u8>(image::resize(columns, rows, Interpolation::nearest), in, columns,
                                  rows);
  };
  EXPECT_THAT(nearest({1, 5, 1, {0, 1, 2, 3, 4}}, 3, 1).values, testing::ElementsAre(0, 2, 4));
  const Picture ones{72, 110, 1, std::vector<double>(72 * 110, 1)};
  EXPECT_THAT(nearest(ones, 51, 40).values, testing::Each(1));
}

TYPED_TEST(ImageResize, TheBrightestValueSurvivesRunsOfAnyLength) {
  const Picture bright{63, 4001, 1, std::vector<double>(63 * 4001, 255)};
  for (const int columns : {1, 64, 1999}) {
    const auto area = image::resize(columns, 1, Interpolation::area);
    EXPECT_THAT((made_by<TypeParam, u8>(area, bright, columns, 1).values), testing::Each(255));
  }
}

TYPED_TEST(ImageResize, AnUnchangedSizeKeepsEveryValueInItsPlace) {
  Picture in = random_picture(5, 40, 4, range_of<float>);
  in(2, 17) = INFINITY;
  for (const auto kind : {Interpolation::linear, Interpolation::area}) {
    const Subject same = subject<TypeParam, float, 4>(image::resize(40, 5, kind));
    EXPECT_EQ(same.run(in, in, Placement::tight, {}).values, in.values);
  }
}

/// Also in `LayoutLeft`, where the executors see rows and columns exchanged.
template <class Exec, class Reference, class T, int Channels>
void expect_same_bits() {
  using Left = Kokkos::View<T** [Channels], Kokkos::LayoutLeft,
                            typename Exec::execution_space::memory_space>;
  for (const auto [columns, rows, to_columns, to_rows] : resizings) {
    const Picture in = random_picture(rows, columns, Channels, range_of<T>);
    const Placed<Exec, T, Channels> source(in);
    const Placed<Exec, T, Channels> target(to_rows, to_columns);
    const Left left_in("in", rows, columns);
    const Left left_out("out", to_rows, to_columns);
    Kokkos::deep_copy(left_in, source.view);
    for (const auto kind : {Interpolation::linear, Interpolation::area}) {
      const auto op = image::resize(to_columns, to_rows, kind);
      const Picture expected =
          subject<Reference, T, Channels>(op).run(in, target.shape, Placement::tight, {});
      image::apply(Exec{}, left_in, left_out, op);
      Kokkos::deep_copy(target.view, left_out);
      ASSERT_EQ(target.picture().values, expected.values) << columns << " to " << to_columns;
      image::apply(Exec{}, source.view, target.view, op);
      ASSERT_EQ(target.picture().values, expected.values) << columns << " to " << to_columns;
    }
  }
}

TYPED_TEST(ImageResize, HasTheSameBitsOnEveryExecutorAndInEveryLayout) {
  expect_same_bits<TypeParam, Kokkos::DefaultExecutionSpace, u8, 1>();
}

// A CPU has other vectors for each of these.
TEST(ImageResizeCalls, WiderTypesHaveTheSameBitsOnCpusAsOnThePlainExecutor) {
  using Cpu = Kokkos::DefaultHostExecutionSpace;
  expect_same_bits<Cpu, Untuned, u16, 1>();
  expect_same_bits<Cpu, Untuned, float, 1>();
  expect_same_bits<Cpu, Untuned, float, 3>();
}

TEST(ImageResizeCalls, ChainsWithOtherOperators) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const Picture in = random_picture(45, 80, 3, range_of<u8>);
  const auto chain = image::grey() | image::resize(160, 30) | image::gaussian<5>();
  const Picture resized =
      made_by<Exec, u8>(image::resize(160, 30), oracle::grey_of_bytes()(in, {}), 160, 30);
  EXPECT_EQ((subject<Exec, u8, 3, u8, 1>(chain).run(in, resized, Placement::tight, {}).values),
            oracle::gaussian(5, 0, oracle::In::bytes)(resized, {}).values);
}

TEST(ImageResizeCalls, JoinsTheStripsOfVeryWideImages) {
  const Picture in = random_picture(2, 50'001, 1, range_of<u8>);
  const Picture result =
      made_by<Kokkos::DefaultExecutionSpace, u8>(image::resize(40'000, 3), in, 40'000, 3);
  EXPECT_EQ(difference(result, oracle::resized(in, 40'000, 3, false), range_of<u8>, 0.52), "");
}

/// Large enough for a GPU to sum each row once, and to have tiles that touch no edge.
TYPED_TEST(ImageResize, LargeEnlargementsAndReductions) {
  const int unit = detail::is_gpu<TypeParam> ? 300 : 37;
  for (const auto& [from, to] : {std::pair{3 * unit, 4 * unit + 1}, {4 * unit + 1, 3 * unit}}) {
    const Picture in = random_picture(from, from, 3, range_of<u8>);
    const Picture expected = oracle::resized(in, to, to, false);
    const Subject resize = subject<TypeParam, u8, 3>(image::resize(to, to));
    EXPECT_EQ(
        difference(resize.run(in, expected, Placement::tight, {}), expected, range_of<u8>, 0.52),
        "");
  }
}

TEST(ImageResizeCalls, FourBytesOnAGpu) {
  using Gpu =
      std::conditional_t<is_emulated<Emulated<32>>, Emulated<32>, Kokkos::DefaultExecutionSpace>;
  expect_resizes<Gpu, u8, 4>(0.52);
}

TEST(ImageResizeCalls, RoundsOnlyToTheOutputsType) {
  expect_resizes<Kokkos::DefaultExecutionSpace, u16, 1, float>(0.1);
}

TEST(ImageResizeCalls, RefusesAnEmptyInputAndAnOutputOfAnotherSize) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto refusal = [](const char* cause) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause));
  };
  const auto resize = [](const Picture& in) { made_by<Exec, u8>(image::resize(4, 3), in, 4, 4); };
  EXPECT_THAT([&] { resize({0, 5}); }, refusal("0 rows and 5 columns cannot be resized"));
  EXPECT_THAT([&] { resize({2, 5}); }, refusal("the result has 3 rows and 4 columns"));
}

}  // namespace
}  // namespace tilework::test
