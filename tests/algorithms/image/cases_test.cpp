// Small inputs on which other image libraries have failed, and misuse, on every backend.
#include <gmock/gmock.h>

#include "oracle.hpp"
#include "subject.hpp"

namespace tilework::test {
namespace {

using image::Border;
using testing::ElementsAre;

template <class Exec>
struct ImageCases : testing::Test {};
TYPED_TEST_SUITE(ImageCases, EveryBackend);

template <int Radius>
struct RowSum : image::Local<Radius, 0> {
  template <class Window>
  KOKKOS_FUNCTION int operator()(const Window& window) const {
    int total = 0;
    for (int dx = -Radius; dx <= Radius; ++dx) total += window(dx, 0);
    return total;
  }
};

template <class Exec, class Op>
std::vector<double> on_row(const std::vector<double>& row, const Op& op, Border border) {
  const Picture in{1, static_cast<int>(row.size()), 1, row};
  return subject<Exec, i32>(op).run(in, in, Placement::tight, {border}).values;
}

TYPED_TEST(ImageCases, SubRectangleAloneOrWithItsParent) {
  const Placed<TypeParam, i32> ones(Picture{3, 4, 1, std::vector<double>(12, 1)});
  const Placed<TypeParam, i32> out(3, 3);
  const decltype(ones.view) part =
      Kokkos::subview(ones.view, Kokkos::ALL, std::pair{1, 4}, Kokkos::ALL);
  image::apply(TypeParam{}, part, out.view, RowSum<1>{}, {.border = Border::constant});
  EXPECT_THAT(out.picture().values, ElementsAre(2, 3, 2, 2, 3, 2, 2, 3, 2));
  image::apply(
      TypeParam{}, ones.view, out.view, RowSum<1>{},
      {.border = Border::constant, .interior = image::Rect{.column = 1, .columns = 3, .rows = 3}});
  EXPECT_THAT(out.picture().values, ElementsAre(3, 3, 2, 3, 3, 2, 3, 3, 2));
}

TYPED_TEST(ImageCases, ImageSmallerThanTheWindow) {
  EXPECT_THAT(on_row<TypeParam>({1, 10}, RowSum<3>{}, Border::reflect101), ElementsAre(43, 34));
  EXPECT_THAT(on_row<TypeParam>({1, 10}, RowSum<3>{}, Border::replicate), ElementsAre(34, 43));
}

TYPED_TEST(ImageCases, FusedEqualsStagedAtTheBorder) {
  const auto twice = RowSum<1>{} | RowSum<1>{};
  const auto expected = ElementsAre(27, 27, 18, 9, 0, 0);
  EXPECT_THAT(on_row<TypeParam>({0, 9, 0, 0, 0, 0}, twice, Border::replicate), expected);
  EXPECT_THAT(on_row<TypeParam>({0, 9, 0, 0, 0, 0}, image::staged(twice), Border::replicate),
              expected);
}

TYPED_TEST(ImageCases, VeryThinImages) {
  // An emulated GPU would take minutes over the full length.
  const int length = is_emulated<TypeParam> ? 4099 : 524281;
  for (const auto& [rows, columns] : {std::pair{3, length}, {length, 3}}) {
    const Picture ones{rows, columns, 1, std::vector<double>(3 * length, 1)};
    const Subject mean = subject<TypeParam, u8>(image::box<3>());
    EXPECT_EQ(difference(mean.run(ones, ones, Placement::tight, {}), ones, {}), "");
  }
}

TYPED_TEST(ImageCases, SourceOverlapsDestination) {
  const Picture in = random_picture(140, 531, 1, range_of<u8>);
  for (const int shift : {0, 1, 37}) {
    const Placed<TypeParam, u8> both(in);
    const auto part = [&](int from) -> decltype(both.view) {
      return Kokkos::subview(both.view, std::pair{from, from + 100}, std::pair{from, from + 490},
                             Kokkos::ALL);
    };
    image::apply(TypeParam{}, part(0), part(shift), image::box<3>());
    EXPECT_EQ(difference(cropped(both.picture(), {shift, shift, 490, 100}),
                         oracle::box(3)(cropped(in, {0, 0, 490, 100}), {}), range_of<u8>),
              "");
  }
}

TYPED_TEST(ImageCases, EveryLayoutMeansTheSame) {
  using Memory = typename TypeParam::memory_space;
  using Space = typename TypeParam::execution_space;
  const Picture in = random_picture(5, 3, 1, range_of<u8>);
  const Picture expected = oracle::sobel(1, 0)(in, {});
  const Placed<TypeParam, u8> tight(in);
  const Placed<TypeParam, i16> out(5, 3);
  const auto check = [&](const auto& view) {
    image::apply(TypeParam{}, view, out.view, image::sobel_x());
    EXPECT_EQ(out.picture().values, expected.values);
  };
  std::vector<u8> by_column(15);
  for (int i = 0; i < 15; ++i) by_column[i] = static_cast<u8>(in(i % 5, i / 5));
  check(Kokkos::View<const u8**, Kokkos::LayoutRight, Memory>(tight.view.data(), 5, 3));
  check(Kokkos::View<u8**, Kokkos::LayoutLeft, Memory>(to_device<Space>(by_column).data(), 5, 3));
  check(Placed<TypeParam, u8>(in, Placement::planar).view);
}

template <class Call>
void expect_refusal(const Call& call, const char* cause) {
  EXPECT_THAT(call, testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
}

TEST(ImageMisuse, IsRefusedWithItsCause) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const Placed<Exec, u8> in(4, 6);
  const Placed<Exec, u8> out(4, 5);
  const Placed<Exec, u8, 2> pairs(4, 6);
  const auto mean = image::box<3>();
  expect_refusal([&] { image::apply(Exec{}, in.view, out.view, mean); },
                 "the output has 4 rows and 5 columns, but the result has 4 rows and 6 columns");
  expect_refusal([&] { image::apply(Exec{}, in.view, pairs.view, mean); },
                 "the output has 2 channels, but the result has 1");
  expect_refusal(
      [&] {
        image::apply(Exec{}, in.view, out.view, mean, {.interior = image::Rect{2, 0, 5, 4}});
      },
      "from row 0 and column 2");
  expect_refusal([] { image::gaussian(4); }, "must be odd");
  expect_refusal([] { image::gaussian(5, -1); }, "sigma");
  expect_refusal([] { image::box(0); }, "from 1 to");
  expect_refusal([] { image::median(33); }, "odd and from 1 to 31");
  expect_refusal([] { image::median(8); }, "the size is 8");
  expect_refusal([] { image::resize(0, 3); }, "3 rows and 0 columns");
  expect_refusal([] { image::canny(9, 3); }, "the lower one first");
  expect_refusal([] { image::correlate({1, 2, 3, 4}, 3); }, "4 weights do not make rows of 3");
  EXPECT_EQ(out.picture().values, std::vector<double>(20, 77));
}

TYPED_TEST(ImageCases, EmptyImagesAreFine) {
  const Picture empty{0, 9};
  const Subject mean = subject<TypeParam, u8>(image::box<3>());
  EXPECT_THAT(mean.run(empty, empty, Placement::aligned, {}).values, testing::IsEmpty());
}

}  // namespace
}  // namespace tilework::test
