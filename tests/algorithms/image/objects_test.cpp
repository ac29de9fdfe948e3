// Labels, regions and Otsu's threshold on every executor, and the code of docs/objects.md.
#include <gmock/gmock.h>
#include <support/tool_events.hpp>
#include <tilework/containers.hpp>

#include <cmath>

#include "objects_oracle.hpp"
#include "subject.hpp"

namespace tilework::test::objects {

using image::Neighbours;
using image::Region;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Default = Kokkos::DefaultExecutionSpace;

template <class Exec>
class Objects : public testing::Test {};
TYPED_TEST_SUITE(Objects, Executors);

inline std::size_t greatest(const Picture& labels) {
  return labels.values.empty() ? 0 : *std::max_element(labels.values.begin(), labels.values.end());
}

/// The same memory with rows and columns exchanged, as in a LayoutLeft View.
template <class View>
View turned(const View& view) {
  return View(view.data(), Kokkos::LayoutStride(view.extent(1), view.stride(1), view.extent(0),
                                                view.stride(0), 1, 1));
}

inline Picture turned(const Picture& picture) {
  Picture result{picture.columns, picture.rows};
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.columns; ++x) result(x, y) = picture(y, x);
  }
  return result;
}

template <class Exec, class T = u8, class Label = i32>
void expect_labels(const Pattern& pattern, Neighbours neighbours, bool is_turned = false) {
  SCOPED_TRACE(pattern.name + " with " + std::to_string(int(neighbours)));
  const auto turn = [&](const auto& image) { return is_turned ? turned(image) : image; };
  const Picture expected = turn(flooded(turn(pattern.picture), int(neighbours)));
  const Placed<Exec, T> in(pattern.picture, Placement::shifted);
  const Placed<Exec, Label> out(expected.rows, expected.columns, Placement::shifted);
  EXPECT_EQ(image::label(Exec{}, turn(in.view), turn(out.view), neighbours), greatest(expected));
  EXPECT_EQ(difference(out.picture(), expected, range_of<i32>), "");
}

TYPED_TEST(Objects, LabelsEqualAFloods) {
  std::vector<std::pair<int, int>> sizes{{1, 1}, {3, 64}, {67, 290}};
  if (!is_emulated<TypeParam>) {
    sizes.insert(sizes.end(), {{1, 700}, {700, 1}, {2, 63}, {33, 65}, {64, 256}, {131, 515}});
  }
  for (const auto& [rows, columns] : sizes) {
    for (const Pattern& pattern : patterns(rows, columns)) {
      expect_labels<TypeParam>(pattern, Neighbours::four);
      expect_labels<TypeParam>(pattern, Neighbours::eight);
    }
  }
}

TYPED_TEST(Objects, LabelsFollowRowsInAnyLayout) {
  const auto all = patterns(290, is_emulated<TypeParam> ? 37 : 151);
  expect_labels<TypeParam>(all[2], Neighbours::eight, true);
  expect_labels<TypeParam>(all[3], Neighbours::four, true);
}

TEST(Label, FollowsColumnsOfManyBatches) {
  for (const auto& [columns, rows] : {std::pair{67, 4301}, {1, 300}, {64, 2}}) {
    const Pattern noise = patterns(columns, rows)[2];
    expect_labels<Default>(noise, Neighbours::eight, true);
    expect_labels<Default, float, std::int64_t>(noise, Neighbours::four, true);
  }
}

TEST(Label, TakesOneChannelOfAnImageInEitherLayout) {
  const Picture noise = patterns(75, 141)[2].picture;
  const auto one_of_three = [](const auto& view) {
    return std::decay_t<decltype(view)>(
        view.data(), Kokkos::LayoutStride(75, view.stride(0), 47, 3 * view.stride(1), 1, 1));
  };
  Picture kept{75, 47};
  for (int i = 0; i < 75 * 47; ++i) kept(i / 47, i % 47) = noise(i / 47, i % 47 * 3);
  const Placed<Default, u8> in(noise);
  for (const bool is_turned : {false, true}) {
    const auto turn = [&](const auto& image) { return is_turned ? turned(image) : image; };
    const Picture labels = turn(flooded(turn(kept), 8));
    const Placed<Default, i32> out(noise);
    Picture expected = noise;
    for (int i = 0; i < 75 * 47; ++i) expected(i / 47, i % 47 * 3) = labels(i / 47, i % 47);
    image::label(Default{}, turn(one_of_three(in.view)), turn(one_of_three(out.view)));
    EXPECT_EQ(out.picture().values, expected.values) << is_turned;
  }
}

TYPED_TEST(Objects, EmptyImagesHaveNoComponents) {
  expect_labels<TypeParam>({"no rows", {0, 5}}, Neighbours::four);
  expect_labels<TypeParam>({"no columns", {5, 0}}, Neighbours::eight);
}

TYPED_TEST(Objects, TooManyComponentsLeaveTheLabelsUntouched) {
  Picture dots{32, 32};
  for (int dot = 0; dot < 256; ++dot) dots(dot / 16 * 2, dot % 16 * 2) = 1;
  const Placed<TypeParam, u8> in(dots);
  const Placed<TypeParam, u8> out(32, 32);
  const Picture before = out.picture();
  EXPECT_THAT([&] { image::label(TypeParam{}, in.view, out.view); },
              ThrowsMessage<std::overflow_error>(
                  HasSubstr("has 256 components, but the labels' type holds only 255")));
  EXPECT_EQ(out.picture().values, before.values);
  dots(0, 0) = 0;
  expect_labels<TypeParam, u8, u8>({"255 dots", dots}, Neighbours::eight);
}

TEST(Label, TakesOtherTypesAndWorksInPlace) {
  const Pattern noise = patterns(40, 70)[2];
  expect_labels<Default, float, std::int64_t>(noise, Neighbours::four);
  const Placed<Default, u8> both(noise.picture);
  image::label(Default{}, both.view, both.view);
  EXPECT_EQ(both.picture().values, flooded(noise.picture, 8).values);
}

TEST(Label, RefusesMisuse) {
  const Placed<Default, u8> in(32, 32);
  const Placed<Default, u8> narrow(32, 32);
  const Placed<Default, i32> other(32, 31);
  const Kokkos::View<std::size_t> count("count");
  const auto refuses = [](const char* text) {
    return ThrowsMessage<std::invalid_argument>(HasSubstr(text));
  };
  EXPECT_THAT([&] { image::label(Default{}, in.view, other.view); },
              refuses("the labels have 32 rows and 31 columns, but the input has 32 rows and 32"));
  EXPECT_THAT([&] { image::label(Default{}, in.view, narrow.view, Neighbours{6}); },
              refuses("4 or 8 neighbours, not 6"));
  EXPECT_THAT([&] { image::label(Default{}, in.view, narrow.view, Neighbours::eight, count); },
              refuses("can have 256 components"));
  EXPECT_THAT([&] { image::measure_regions(Default{}, other.view, in.view, Vector<Region>(1)); },
              refuses("but the image of values has 32 rows and 32 columns"));
}

inline Picture table_of(const std::vector<Region>& regions) {
  Picture table{int(regions.size()), 8, 1, {}};
  for (const auto& [area, box, row, column, mean] : regions) {
    table.values.insert(table.values.end(),
                        {double(area), double(box.column), double(box.row), double(box.columns),
                         double(box.rows), row, column, mean});
  }
  return table;
}

template <class Exec, class T>
Picture regions_of(const Picture& labels, const Picture& values, int count,
                   bool is_turned = false) {
  const auto turn = [&](const auto& image) { return is_turned ? turned(image) : image; };
  const Placed<Exec, i32> placed_labels(turn(labels), Placement::shifted);
  const Placed<Exec, T> placed_values(values);
  const auto regions = to_device<Exec>(std::vector<Region>(count, {.area = 77}));
  image::measure_regions(Exec{}, turn(placed_labels.view), placed_values.view, regions);
  return table_of(to_host(regions));
}

TYPED_TEST(Objects, RegionsAreExactForIntegers) {
  const auto [rows, columns] = is_emulated<TypeParam> ? std::pair{35, 260} : std::pair{131, 515};
  const Picture values = random_picture(rows, columns, 1, range_of<i32>);
  bool is_turned = false;
  for (const Pattern& pattern : patterns(rows, columns)) {
    const Picture labels = flooded(pattern.picture, 4);
    const int count = int(greatest(labels)) + 1;
    is_turned = !is_turned;
    EXPECT_EQ((regions_of<TypeParam, i32>(labels, values, count, is_turned).values),
              measured(labels, values, count).values)
        << pattern.name;
  }
}

TYPED_TEST(Objects, RegionsTakeAnyLabelsInAnyOrder) {
  const int rows = is_emulated<TypeParam> ? 40 : 400;
  const Picture labels = random_picture(rows, 300, 1, {-50, 3000, true});
  const Picture values = random_picture(rows, 300, 1, range_of<i32>);
  EXPECT_EQ((regions_of<TypeParam, i32>(labels, values, 2900).values),
            measured(labels, values, 2900).values);
}

TYPED_TEST(Objects, MeansOfFloatsAreCloseAndHaveTheSameBitsEverywhere) {
  const Picture labels = flooded(patterns(120, 300)[3].picture, 4);
  const int count = int(greatest(labels));
  Picture values = random_picture(120, 300, 1, {1, 2, false});
  for (std::size_t i = 0; i < values.values.size(); ++i) {
    const int label = int(labels.values[i]);
    values.values[i] *= std::pow(10., label % 600 - 300) * (label % 2 == 0 ? 1 : -1);
  }
  const Picture expected = measured(labels, values, count);
  const Picture result = regions_of<TypeParam, double>(labels, values, count);
  for (int i = 0; i < count; ++i) ASSERT_NEAR(result(i, 7) / expected(i, 7), 1, 1e-15) << i;
  EXPECT_EQ(result.values, (regions_of<Default, double>(labels, values, count, true).values));
}

TYPED_TEST(Objects, MeansPassOnWhatIsNotFinite) {
  const double infinity = std::numeric_limits<double>::infinity();
  const Picture labels{1, 10, 1, {1, 1, 2, 2, 3, 3, 4, 4, 5, 0}};
  const Picture values{1, 10, 1, {1, infinity, -infinity, 1, infinity, -infinity, NAN, 1, 0, NAN}};
  const Picture result = regions_of<TypeParam, double>(labels, values, 5);
  EXPECT_EQ(result(0, 7), infinity);
  EXPECT_EQ(result(1, 7), -infinity);
  EXPECT_TRUE(std::isnan(result(2, 7)));
  EXPECT_TRUE(std::isnan(result(3, 7)));
  EXPECT_EQ(result(4, 7), 0);
}

template <class Exec, class T>
void expect_otsu_level(const Picture& in) {
  EXPECT_EQ(image::otsu_level(Exec{}, Placed<Exec, T>(in).view), otsu_level(in, sizeof(T) == 1));
}

/// Random values, most of them dark.
inline Picture skewed(double most) {
  Picture picture = random_picture(50, 90, 1, {0, 1, false});
  for (double& value : picture.values) value = std::floor(value * value * value * most);
  return picture;
}

TYPED_TEST(Objects, OtsusLevelIsOpenCvs) {
  for (const double most : {1., 9., 200., 255.}) expect_otsu_level<TypeParam, u8>(skewed(most));
  expect_otsu_level<TypeParam, u8>({1, 3, 1, {9, 9, 9}});
  expect_otsu_level<TypeParam, u16>(skewed(4095));
  if (is_emulated<TypeParam>) return;  // There 65536 bins take long.
  expect_otsu_level<TypeParam, u16>({1, 4, 1, {3, 40000, 65535, 65535}});
}

TYPED_TEST(Objects, OtsuThresholdsAtItsLevel) {
  Picture in = skewed(255);
  const Placed<TypeParam, u8> both(in);
  image::apply(TypeParam{}, both.view, both.view, image::otsu());
  const int level = otsu_level(in, true);
  for (double& value : in.values) value = value > level ? 255 : 0;
  EXPECT_EQ(both.picture().values, in.values);
}

TEST(ObjectsOnDevice, NoCallFences) {
  const Placed<Default, u8> grey(skewed(255));
  const Placed<Default, u8> mask(50, 90);
  const Placed<Default, i32> labels(50, 90);
  const Kokkos::View<std::size_t> count("count");
  const Kokkos::View<u8> level("level");
  const Kokkos::View<Region*> regions("regions", 10);
  const auto queue_all = [&] {
    image::otsu_level(Default{}, grey.view, level);
    image::apply(Default{}, grey.view, mask.view, image::otsu());
    image::label(Default{}, mask.view, labels.view, Neighbours::four, count);
    image::measure_regions(Default{}, labels.view, grey.view, regions);
  };
  queue_all();
  {
    const ToolEvents events;
    queue_all();
    EXPECT_EQ(ToolEvents::ours(ToolEvents::fences), 0U);
  }
  EXPECT_EQ(to_host(level)[0], otsu_level(skewed(255), true));
  EXPECT_EQ(to_host(count)[0], greatest(flooded(mask.picture(), 4)));
}

TEST(ObjectsDocs, FromAPhotographToRegions) {
  const Default exec;
  Picture in{40, 60};
  for (int i = 0; i < 100; ++i) in(5 + i / 10, 40 + i % 10) = in(20 + i / 20, 3 + i % 20) = 200;
  const auto photo = Placed<Default, u8>(in);
  const auto grey = photo.view;
  Image<u8, 1> mask(40, 60);
  Image<i32, 1> labels(40, 60);

  image::apply(exec, grey, mask, image::median<3>() | image::otsu());
  const std::size_t count = image::label(exec, mask, labels, image::Neighbours::eight);
  Kokkos::View<image::Region*> regions("regions", count);
  image::measure_regions(exec, labels, grey, regions);

  // The median takes the corners of both rectangles.
  EXPECT_THAT(table_of(to_host(regions)).values,
              testing::ElementsAre(96, 40, 5, 10, 10, 9.5, 44.5, 200,  //
                                   96, 3, 20, 20, 5, 22, 12.5, 200));

  Kokkos::View<std::size_t> found("found");
  Kokkos::View<image::Region*> first_regions("first regions", 1000);
  image::label(exec, mask, labels, image::Neighbours::four, found);
  image::measure_regions(exec, labels, first_regions);

  EXPECT_EQ(to_host(found)[0], 2U);
  EXPECT_EQ(to_host(first_regions)[1].area, 96);
  EXPECT_EQ(to_host(first_regions)[2].area, 0);
}

}  // namespace tilework::test::objects
