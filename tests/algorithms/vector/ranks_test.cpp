// Tests of extrema without an index, and of reductions over arrays of rank 2 and 3.
#include <tilework/containers.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "executors.hpp"

namespace tilework::test {
namespace {

template <class Exec>
class Bounds : public testing::Test {};
using BoundsExecutors = Built<Kokkos::DefaultExecutionSpace, Untuned, Emulated<32>>;
TYPED_TEST_SUITE(Bounds, BoundsExecutors);

TYPED_TEST(Bounds, AreTheExtremesOrANan) {
  const auto bounds_of = [](const std::vector<float>& values) {
    const auto x = to_device<TypeParam>(values);
    return evaluate(TypeParam{}, min_value(x), max_value(x));
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(bounds_of({}), std::tuple(infinity, -infinity));
  for (const std::size_t size : lengths) {
    if (size == 0) continue;
    auto values = small_numbers<float>(size, 1);
    for (float& value : values) value += size % 2 == 0 ? 20 : -20;
    values[size / 3] -= 10;
    values.back() += 10;
    EXPECT_EQ(bounds_of(values), std::tuple(std::ranges::min(values), std::ranges::max(values)));
    values[size / 2] = std::numeric_limits<float>::quiet_NaN();
    const auto [least, most] = bounds_of(values);
    EXPECT_TRUE(std::isnan(least) && std::isnan(most)) << size;
  }
}

TEST(HigherRanks, AreReducedInAnyLayout) {
  using Exec = Kokkos::DefaultExecutionSpace;
  using Strided = Kokkos::View<int***, Kokkos::LayoutStride, Exec::memory_space>;
  const auto values = small_numbers<int>(40000, 2);
  const auto memory = to_device<Exec>(values);
  const Kokkos::LayoutStride right(7, 33 * 41, 33, 41, 41, 1), left(7, 1, 33, 7, 41, 7 * 33),
      gaps(7, 2, 33, 900, 41, 20);
  const auto element = [&](const Kokkos::LayoutStride& layout, int number) {
    return values[number % 7 * layout.stride[0] + number / 7 % 33 * layout.stride[1] +
                  number / (7 * 33) * layout.stride[2]];
  };
  for (const auto& of_x : {right, left, gaps}) {
    const Strided x(memory.data(), of_x);
    for (const auto& of_y : {right, gaps}) {
      std::int64_t total = 0, product = 0;
      for (int number = 0; number < 7 * 33 * 41; ++number) {
        total += element(of_x, number);
        product += element(of_x, number) * element(of_y, number);
      }
      EXPECT_EQ(tilework::sum(Exec{}, x), total);
      EXPECT_EQ(tilework::dot(Exec{}, x, Strided(memory.data(), of_y)), product);
    }
  }
  const Strided shorter(memory.data(), Kokkos::LayoutStride(7, 1, 32, 7, 41, 7 * 32));
  EXPECT_THAT([&] { tilework::dot(Exec{}, Strided(memory.data(), left), shorter); },
              throws_about<std::invalid_argument>("extent 32"));
}

template <class Exec>
class Interiors : public testing::Test {};
TYPED_TEST_SUITE(Interiors, BoundsExecutors);

TYPED_TEST(Interiors, AreSummedWithoutTheirGhostCells) {
  using Strided = Kokkos::View<int***, Kokkos::LayoutStride, typename TypeParam::memory_space>;
  // Rows that are shorter and longer than a CPU's run and a GPU's team.
  const std::size_t shapes[][3] = {{0, 3, 3},   {1, 1, 1},    {2, 3, 1500}, {5, 1, 1700},
                                   {6, 41, 37}, {128, 2, 35}, {301, 11, 13}};
  for (const auto& [x, y, z] : shapes) {
    const auto values = small_numbers<int>((x + 2) * (y + 1) * z, 3);
    std::int64_t total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i % (x + 2) < x && i / (x + 2) % (y + 1) < y) total += values[i];
    }
    const auto memory = to_device<TypeParam>(values);
    const Strided interior(memory.data(),
                           Kokkos::LayoutStride(z, (x + 2) * (y + 1), y, x + 2, x, 1));
    EXPECT_EQ(tilework::sum(TypeParam{}, interior), total) << x << " x " << y << " x " << z;
  }
}

TEST(HigherRanks, LeaveOutThePaddingOfAContainer) {
  const Kokkos::DefaultExecutionSpace exec;
  Buffer2D<int> plane(5, 3);
  Kokkos::deep_copy(plane.view(), -4);
  EXPECT_EQ(tilework::max_value(exec, plane), -4);
}

}  // namespace
}  // namespace tilework::test
