// parallel_for over boxes: one call for each point, and none for any other.
#include <array>
#include <cstdint>

#include "support.hpp"

namespace tilework::test {
namespace {

template <class Exec>
class ParallelFor : public testing::Test {};
TYPED_TEST_SUITE(ParallelFor, BackendsAndEmulator);

/// Counts the calls for each point in row-major order, and in a last counter those outside.
template <int Rank>
struct CountsCalls {
  int* calls;
  int size;
  int lower[Rank];
  int extent[Rank];

  template <class... Index>
  KOKKOS_FUNCTION void operator()(Index... index) const {
    int number = 0, axis = 0;
    bool is_inside = true;
    const auto add_digit = [&](int offset) {
      is_inside &= offset >= 0 && offset < extent[axis];
      number = number * extent[axis++] + offset;
    };
    (add_digit(index - lower[axis]), ...);
    Kokkos::atomic_add(calls + (is_inside ? number : size), 1);
  }
};

template <class Exec, Kokkos::Iterate Direction, int Rank>
void expect_one_call_each(const int (&extent)[Rank]) {
  using Policy = BoxOn<Exec, Kokkos::Rank<Rank, Direction, Direction>, Kokkos::IndexType<int>>;
  CountsCalls<Rank> functor{nullptr, 1, {}, {}};
  typename Policy::point_type lower{}, upper{};
  for (int axis = 0; axis < Rank; ++axis) {
    lower[axis] = functor.lower[axis] = 3 * axis - 2;
    upper[axis] = lower[axis] + extent[axis];
    functor.size *= functor.extent[axis] = extent[axis];
  }
  const ViewOn<Exec, int> calls("calls", functor.size + 1);
  functor.calls = calls.data();
  const Policy policy(lower, upper);
  if constexpr (is_emulated<Exec>) {
    ASSERT_TRUE(For::run(Exec{}, "test", policy, functor));
  } else if constexpr (Rank == 2 || !For::takes<Exec, Policy, CountsCalls<Rank>>()) {
    tilework::parallel_for(policy, functor);
  } else {
    // Kokkos' loops of higher rank take long to compile.
    ASSERT_TRUE(detail::parallel::offer<For>(policy, functor));
  }
  std::vector<int> expected(functor.size, 1);
  expected.push_back(0);
  EXPECT_TRUE(to_host(calls) == expected) << testing::PrintToString(extent);
}

TYPED_TEST(ParallelFor, CallsOnceForEachPoint) {
  constexpr auto left = Kokkos::Iterate::Left, right = Kokkos::Iterate::Right;
  for (const auto& extent : {std::array{1, 1}, {1, 700}, {700, 1}, {65, 33}, {3, 257}}) {
    expect_one_call_each<TypeParam, right>({extent[0], extent[1]});
  }
  // The last has several steps on a GPU.
  for (const auto& extent : {std::array{1, 1, 1}, {2, 3, 300}, {67, 5, 3}, {250, 131, 33}}) {
    if (is_emulated<TypeParam> && extent[0] > 100 && !std::is_same_v<TypeParam, Emulated<32>>)
      continue;
    expect_one_call_each<TypeParam, left>({extent[0], extent[1], extent[2]});
  }
  expect_one_call_each<TypeParam, right>({5, 3, 2, 9});
  expect_one_call_each<TypeParam, right>({2, 2, 130, 127});
  if constexpr (!is_emulated<TypeParam>) {
    static_assert(std::size_t{301} * 257 > 2 * detail::parallel::band_points);
    expect_one_call_each<TypeParam, left>({301, 257, 7});
    expect_one_call_each<TypeParam, right>({3, 2, 257, 301});
  }
}

TEST(ParallelDigits, AgreeWithDivision) {
  std::minstd_rand random(1);
  for (int trial = 0; trial < 10000; ++trial) {
    const int extent = std::max<int>(random() >> trial % 31, 1);
    const int number = trial % 3 == 0 ? INT32_MAX - trial / 3 : static_cast<int>(random());
    const auto digits = detail::parallel::Digits<2>({extent, INT32_MAX})(number);
    ASSERT_EQ(digits.along[0], number % extent);
    ASSERT_EQ(digits.along[1], number / extent);
  }
}

}  // namespace
}  // namespace tilework::test
