// The separable filters against their definitions.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "support.hpp"

namespace tilework::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Pointwise;

template <class Exec>
class StencilFilters : public testing::Test {};
using FilterBackends = Built<TunedHost, detail::GpuSpace, Untuned>;
TYPED_TEST_SUITE(StencilFilters, FilterBackends);

/// `definition` gets the offsets of a whole window, and a window on the input.
template <class Exec, class T, class Filter, class Definition>
void expect_filter(const Filter& filter, const Triple& radius, double tolerance,
                   const Definition& definition) {
  std::mt19937 random(5);
  const Triple extents[] = {{1, 1, 1}, {2, 3, 2}, {9, 8, 10}, {3, 2, 701}, {7, 11, 6}};
  for (int turn = 0; turn < 15; ++turn) {
    const Field field = Field::random(extents[turn % 5], random);
    const auto options = random_options(field.extent, radius, random);
    const Stored<Exec, T> volume(
        field, turn % 2 == 0 ? Arrangement{} : Arrangement{.axes = {0, 1, 2}, .step = 2});
    stencil::apply(Exec{}, volume.view(), volume.view(), filter, options);
    Field expected = field;
    const stencil::Region window{{-radius[0], -radius[1], -radius[2]},
                                 {radius[0] + 1, radius[1] + 1, radius[2] + 1}};
    for_each_cell(computed_cells(field.extent, options), [&](int x, int y, int z) {
      expected.at(x, y, z) = definition(window, FieldWindow{field, options, {x, y, z}});
    });
    ASSERT_THAT(volume.cells(), Pointwise(DoubleNear(tolerance), expected.cells))
        << "turn " << turn;
  }
}

std::vector<double> values_in(const stencil::Region& window, const FieldWindow& w) {
  std::vector<double> values;
  for_each_cell(window, [&](int dx, int dy, int dz) { values.push_back(w(dx, dy, dz)); });
  return values;
}

TYPED_TEST(StencilFilters, Gaussian) {
  const auto definition = [](const stencil::Region& window, const FieldWindow& w) {
    double sum = 0;
    double weights = 0;
    for_each_cell(window, [&](int dx, int dy, int dz) {
      const double weight = std::exp(-0.5 * (dx * dx / 0.16 + dz * dz / 1.69));
      sum += weight * w(dx, dy, dz);
      weights += weight;
    });
    return sum / weights;
  };
  expect_filter<TypeParam, double>(stencil::gaussian({0.4, 0, 1.3}), {2, 0, 5}, 1e-12, definition);
}

TYPED_TEST(StencilFilters, BoxRoundsBytesOnce) {
  const auto definition = [](const stencil::Region& window, const FieldWindow& w) {
    const auto values = values_in(window, w);
    return std::round(std::accumulate(values.begin(), values.end(), 0.0) / 45);
  };
  expect_filter<TypeParam, std::uint8_t>(stencil::box({3, 5, 3}), {1, 2, 1}, 0, definition);
}

TYPED_TEST(StencilFilters, ErodeAndDilate) {
  expect_filter<TypeParam, std::int16_t>(stencil::erode({1, 3, 5}), {0, 1, 2}, 0,
                                         [](const auto& window, const auto& w) {
                                           const auto values = values_in(window, w);
                                           return *std::min_element(values.begin(), values.end());
                                         });
  expect_filter<TypeParam, float>(stencil::dilate(3), 1, 0, [](const auto& window, const auto& w) {
    const auto values = values_in(window, w);
    return *std::max_element(values.begin(), values.end());
  });
}

TYPED_TEST(StencilFilters, TheMeanOfACubeSpreadsItsCentre) {
  Field field(3);
  field.at(1, 1, 1) = 27;
  const Stored<TypeParam, float> volume(field);
  stencil::apply(TypeParam{}, volume.view(), volume.view(), stencil::box(3),
                 {.border = Border::constant});
  EXPECT_THAT(volume.cells(), Each(1));
}

TYPED_TEST(StencilFilters, DilateKeepsANaN) {
  Field field({1, 1, 5}, 2);
  field.at(0, 0, 1) = std::numeric_limits<double>::quiet_NaN();
  const Stored<TypeParam, float> volume(field);
  stencil::apply(TypeParam{}, volume.view(), volume.view(), stencil::dilate(3));
  const auto nan = testing::IsNan();
  EXPECT_THAT(volume.cells(), testing::ElementsAre(nan, nan, nan, 2, 2));
}

/// The means along each axis in turn, which is quick enough for large volumes and windows.
Field means_by_axis(Field field, const Triple& size, const stencil::Options& options) {
  for (int axis = 0; axis < 3; ++axis) {
    const Field before = field;
    for_each_cell(field.all(), [&](int x, int y, int z) {
      Triple cell{x, y, z};
      cell[axis] -= size[axis] / 2;
      double sum = 0;
      for (int tap = 0; tap < size[axis]; ++tap, ++cell[axis]) {
        sum += before.read(cell[0], cell[1], cell[2], options);
      }
      field.at(x, y, z) = sum / size[axis];
    });
  }
  return field;
}

TYPED_TEST(StencilFilters, WideWindowsOverSeveralTilesAndFlatVolumes) {
  const std::pair<Triple, Triple> extents_and_sizes[] = {
      {{23, 45, 140}, {37, 19, 11}}, {{5, 40, 600}, {3, 3, 17}}, {{70, 90, 1}, {9, 17, 5}},
      {{1, 35, 80}, {3, 7, 1}},      {{100, 1, 1}, {25, 3, 3}},  {{30, 25, 3}, {1, 9, 9}},
      {{20, 1, 33}, {5, 1, 1}}};
  std::mt19937 random(6);
  for (int turn = 0; turn < 14; ++turn) {
    const auto& [extent, size] = extents_and_sizes[turn % 7];
    const Field field = Field::random(extent, random);
    const auto options = random_options(extent, {size[0] / 2, size[1] / 2, size[2] / 2}, random);
    const Field means = means_by_axis(field, size, options);
    Field expected(extent, 5);
    const Stored<TypeParam, double> in(field, {.offset = turn % 3});
    const Stored<TypeParam, double> out(expected, {.padding = 1});
    stencil::apply(TypeParam{}, in.view(), out.view(), stencil::box(size), options);
    for_each_cell(computed_cells(extent, options),
                  [&](int x, int y, int z) { expected.at(x, y, z) = means.read(x, y, z); });
    ASSERT_THAT(out.cells(), Pointwise(DoubleNear(1e-11), expected.cells)) << "turn " << turn;
  }
}

TEST(StencilFiltersOnCpus, StreamResultsOfEitherType) {
  constexpr int rows = 37;
  constexpr int columns = 1003;
  const int planes = static_cast<int>(cache_bytes() / (std::size_t{8} * rows * columns)) + 2;
  const Kokkos::View<float***, Kokkos::HostSpace> in("in", planes, rows, columns);
  const Kokkos::View<float***, Kokkos::HostSpace> same("same", planes, rows, columns);
  const Kokkos::View<int***, Kokkos::HostSpace> converted("converted", planes, rows, columns);
  const stencil::Region all{0, {planes, rows, columns}};
  for_each_cell(all, [&](int x, int y, int z) { in(x, y, z) = float(x + 3 * y + 7 * z); });
  stencil::apply(TunedHost{}, in, same, stencil::dilate(3));
  stencil::apply(TunedHost{}, in, converted, stencil::dilate(3));
  std::size_t wrong = 0;
  for_each_cell(all, [&](int x, int y, int z) {
    const float greatest =
        in(std::min(x + 1, planes - 1), std::min(y + 1, rows - 1), std::min(z + 1, columns - 1));
    if (same(x, y, z) != greatest || converted(x, y, z) != int(greatest)) ++wrong;
  });
  EXPECT_EQ(wrong, 0U);
}

}  // namespace
}  // namespace tilework::test
