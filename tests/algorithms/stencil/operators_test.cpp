// The ready-made operators against their definitions, and what the calls refuse.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "support.hpp"

namespace tilework::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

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

/// A window on a product of waves, whose Laplacian at the centre is -6.
struct Waves {
  using value_type = double;

  stencil::PerAxis<double> spacing;

  KOKKOS_FUNCTION double operator()(int dx, int dy, int dz) const {
    return ::cos(dx * spacing[0]) * ::cos(2 * dy * spacing[1]) * ::cos(dz * spacing[2]);
  }
};

template <int Order>
double laplacian_error(double step) {
  const stencil::PerAxis<double> spacing{step, 0.5 * step, 0.75 * step};
  return stencil::laplacian<Order>(spacing)(Waves{spacing}) + 6;
}

template <int Order>
double laplacian_order() {
  return std::log2(laplacian_error<Order>(0.4) / laplacian_error<Order>(0.2));
}

TEST(StencilLaplacian, ConvergesAtItsOrder) {
  EXPECT_NEAR(laplacian_order<2>(), 2, 0.05);
  EXPECT_NEAR(laplacian_order<4>(), 4, 0.05);
  EXPECT_NEAR(laplacian_order<6>(), 6, 0.05);
  EXPECT_NEAR(laplacian_order<8>(), 8, 0.05);
}

struct Twice : stencil::Star<0> {
  KOKKOS_FUNCTION stencil::Values<float, 2> operator()(float value) const {
    return {value, -value};
  }
};

class StencilCalls : public testing::Test {
 protected:
  using Volume = Kokkos::View<float***>;

  template <class Call>
  static void expect_refused(const Call& call, const char* cause) {
    EXPECT_THAT(call, ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  }

  Kokkos::DefaultExecutionSpace exec;
  Volume in{"in", 6, 5, 4};
  Volume out{"out", 6, 5, 4};
};

TEST_F(StencilCalls, RefuseWhatDoesNotFitAndWriteNothing) {
  Kokkos::deep_copy(out, 3);
  const auto refuses = [&](const Volume& source, const stencil::Options& options,
                           const char* cause) {
    expect_refused([&] { stencil::apply(exec, source, out, stencil::laplacian<4>(), options); },
                   cause);
  };
  refuses(Volume("other", 6, 4, 5), {}, "6 x 4 x 5 cells, but another operand has 6 x 5 x 4");
  refuses(in, {.ghosts = {0, 1, 0}}, "axis 1, there are 1 ghost layers, but the radius is 2");
  refuses(in, {.ghosts = -2}, "-2 ghost layers");
  refuses(in, {.ghosts = {3, 2, 3}}, "axis 2, 3 ghost layers at each end do not fit the extent 4");
  refuses(in, {.interior = stencil::Region{0, {6, 6, 4}}}, "axis 1, the interior runs from 0 to 6");
  refuses(in, {.interior = stencil::Region{3, 2}}, "from 3 to 2");
  refuses(in, {.ghosts = 2, .interior = stencil::Region{1, 2}}, "within 2 to 4");
  expect_refused(
      [&] { stencil::apply(exec, stencil::centre(in), stencil::zip(out, out), Twice{}); },
      "two outputs share memory");
  expect_refused(
      [&] {
        stencil::reduce_into(exec, stencil::centre(in), out, Twice{}, Plus{},
                             Kokkos::View<double*>("two", 2));
      },
      "the View for the results has extent 2");
  expect_refused([] { stencil::box({3, 4, 3}); }, "the size along axis 1 is 4");
  expect_refused([] { stencil::erode(-1); }, "must be odd");
  expect_refused([] { stencil::gaussian(-1); }, "neither may be negative");
  expect_refused([] { stencil::laplacian(0); }, "must be positive");
  EXPECT_THAT(to_host(out), Each(3));
}

TEST_F(StencilCalls, FindExtremesWithoutAnOutput) {
  Kokkos::deep_copy(Kokkos::subview(in, 1, 2, 3), 7);
  Kokkos::deep_copy(Kokkos::subview(in, 5, 0, 0), -2);
  const auto peaks = [&](const stencil::Options& options) {
    const auto found =
        stencil::reduce(exec, stencil::centre(in), stencil::zip(), Twice{}, Maximum{}, options);
    return std::pair(found[0], found[1]);
  };
  EXPECT_EQ(peaks({}), std::pair(7.0F, 2.0F));
  EXPECT_EQ(peaks({.ghosts = {1, 0, 0}}), std::pair(7.0F, 0.0F));
  EXPECT_EQ(peaks({.interior = stencil::Region{2, 2}}).first,
            -std::numeric_limits<float>::infinity());
}

TEST_F(StencilCalls, WriteTwoFieldsOfOneView) {
  const Kokkos::View<float****, Kokkos::LayoutRight> fields("fields", 6, 5, 4, 2);
  const auto field = [&](int k) {
    return Kokkos::subview(fields, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, k);
  };
  Kokkos::deep_copy(in, 4);
  stencil::apply(exec, stencil::centre(in), stencil::zip(field(0), field(1)), Twice{});
  const auto values = to_host(fields);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], i % 2 == 0 ? 4 : -4);
}

TEST_F(StencilCalls, WriteBothHalvesOfEachRow) {
  const Kokkos::View<float***, Kokkos::LayoutRight> both("both", 6, 5, 8);
  const auto from = [&](int z) {
    return Kokkos::subview(both, Kokkos::ALL, Kokkos::ALL, std::pair(z, z + 4));
  };
  Kokkos::deep_copy(in, 4);
  stencil::apply(exec, stencil::centre(in), stencil::zip(from(0), from(4)), Twice{});
  const auto values = to_host(both);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], i % 8 < 4 ? 4 : -4);
  expect_refused(
      [&] { stencil::apply(exec, stencil::centre(in), stencil::zip(from(0), from(3)), Twice{}); },
      "two outputs share memory");
}

TEST_F(StencilCalls, SumFloatsAsDoubles) {
  Kokkos::deep_copy(in, 0x1p127F);
  EXPECT_EQ(stencil::reduce(exec, stencil::centre(in), out, Twice{}, Plus{}), -120 * 0x1p127);
}

TEST_F(StencilCalls, TakeVolumesWithoutCells) {
  const Volume empty("empty", 3, 0, 2);
  EXPECT_EQ(stencil::reduce(exec, stencil::centre(empty), empty, Twice{}, Plus{}), 0);
}

}  // namespace
}  // namespace tilework::test
