// Scans along rows and columns, in both layouts and with padding.
#include <tilework/scan/axis.hpp>

#include "support.hpp"

namespace tilework::test {
namespace {

template <class Exec>
struct Axis : testing::Test {};
using AxisExecutors = Built<Kokkos::DefaultHostExecutionSpace, detail::GpuSpace, UntunedLikeHip>;
TYPED_TEST_SUITE(Axis, AxisExecutors);

template <class Exec>
using Matrix = Kokkos::View<Map**, Kokkos::LayoutStride, typename Exec::memory_space>;

template <class Exec>
void check_axis(std::size_t rows, std::size_t columns, Along along, int variant) {
  const bool is_row_major = (variant & 1) != 0;
  const bool is_exclusive = (variant & 2) != 0;
  const bool is_in_place = (variant & 4) != 0;
  const std::size_t padding = is_in_place ? 0 : 3;
  const std::size_t row_stride = is_row_major ? columns + padding : 1;
  const std::size_t column_stride = is_row_major ? 1 : rows + padding;
  const Kokkos::LayoutStride layout(rows, row_stride, columns, column_stride);
  auto values = random_maps((rows + padding) * (columns + padding));
  const auto in = to_device<Exec>(values);
  const auto out = is_in_place ? in : to_device<Exec>(values);
  const Matrix<Exec> from(in.data(), layout);
  const Matrix<Exec> to(out.data(), layout);
  const Map init = is_exclusive ? Map{3, 5} : Map{1, 0};
  if (is_exclusive) {
    exclusive_scan_2d(Exec{}, along, from, to, init, Compose{});
  } else {
    inclusive_scan_2d(Exec{}, along, from, to, Compose{});
  }

  std::vector<Map> so_far(along == Along::rows ? rows : columns, init);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      Map& value = values[row * row_stride + column * column_stride];
      Map& state = so_far[along == Along::rows ? row : column];
      const Map before = std::exchange(state, Compose{}(state, value));
      value = is_exclusive ? before : state;
    }
  }
  EXPECT_TRUE(same(to_host(out), values)) << rows << " x " << columns << ", variant " << variant;
}

TYPED_TEST(Axis, EveryShapeInEveryLayout) {
  const std::size_t shapes[][2] = {{0, 5},   {1, 1},     {3, 7},     {128, 9},  {129, 257},
                                   {9, 600}, {1, 30011}, {20011, 2}, {5003, 11}};
  for (const auto& [rows, columns] : shapes) {
    for (int variant = 0; variant < 8; ++variant) {
      check_axis<TypeParam>(rows, columns, Along::rows, variant);
      check_axis<TypeParam>(rows, columns, Along::columns, variant);
    }
  }
}

TYPED_TEST(Axis, RefusesOverlapButNotNeighbours) {
  const auto memory = to_device<TypeParam>(random_maps(40));
  const auto at = [&](int column, int columns) {
    return Matrix<TypeParam>(memory.data() + column, Kokkos::LayoutStride(4, 10, columns, 1));
  };
  const TypeParam exec;
  EXPECT_NO_THROW(inclusive_scan_2d(exec, Along::rows, at(0, 5), at(5, 5), Compose{}));
  EXPECT_THROW(inclusive_scan_2d(exec, Along::rows, at(0, 5), at(4, 5), Compose{}),
               std::invalid_argument);
  EXPECT_THROW(inclusive_scan_2d(exec, Along::rows, at(0, 5), at(5, 4), Compose{}),
               std::invalid_argument);
}

}  // namespace
}  // namespace tilework::test
