// The radix sorts against std::stable_sort, on every backend and on the plain executor.
#include <tilework/sort.hpp>

#include "algorithms/sort/expectations.hpp"

namespace tilework::test {
namespace {

using testing::ElementsAre;

template <class Exec>
struct Sorts : testing::Test {
  Exec exec;
};
using BackendsAndPlain = BackendsAnd<Untuned>;
TYPED_TEST_SUITE(Sorts, BackendsAndPlain);

TYPED_TEST(Sorts, KeysOfEverySkew) {
  expect_stable_sorts<TypeParam, std::int32_t, void>({0, 1, 2, 7, 33, 300, 9001});
  expect_stable_sorts<TypeParam, float, void>({3, 17, 100, 9001});
  expect_stable_sorts<TypeParam, std::int64_t, void>({5, 64, 9001});
}

TYPED_TEST(Sorts, PairsOfEverySkew) {
  expect_stable_sorts<TypeParam, std::uint32_t, int>({2, 9, 65, 700, 9001});
  expect_stable_sorts<TypeParam, double, std::int64_t>({16, 200, 9001});
}

TYPED_TEST(Sorts, SegmentsOfEveryLength) {
  for (const std::size_t mean : {1, 8, 100, 3000}) {
    for (const Skew skew : {Skew::uniform, Skew::zipf}) {
      auto offsets = random_offsets(20'000, mean, mean == 8 ? 9000 : 0);
      if (skew == Skew::zipf) offsets = {offsets.begin() + 1, offsets.end() - 1};
      expect_stable_sort<TypeParam, int, true>(skewed_keys<int>(skew, 20'000), mean == 100,
                                               offsets);
    }
  }
}

TYPED_TEST(Sorts, EqualKeysKeepTheirOrder) {
  expect_stable_sort<TypeParam, int>(std::vector(100'000, 7), false);
}

TYPED_TEST(Sorts, TheLowestIntegerComesFirst) {
  const auto keys = to_device<TypeParam, std::int64_t>({2, INT64_MIN, 0, 1});
  tilework::sort(this->exec, keys);
  EXPECT_THAT(to_host(keys), ElementsAre(INT64_MIN, 0, 1, 2));
}

TYPED_TEST(Sorts, ZerosAreEqualAndNansLast) {
  const ViewOn<TypeParam, std::int64_t> order("order", 4);
  argsort(this->exec, to_device<TypeParam, double>({0.0, -0.0, -1, 0.0}), order);
  EXPECT_THAT(to_host(order), ElementsAre(2, 0, 1, 3));
  const auto keys = to_device<TypeParam, double>({NAN, 1, -NAN, -INFINITY});
  const auto before = to_host(keys);
  argsort(this->exec, keys, order);
  EXPECT_THAT(to_host(order), ElementsAre(3, 1, 0, 2));
  argsort(this->exec, keys, order, std::greater<>{});
  EXPECT_THAT(to_host(order), ElementsAre(1, 3, 0, 2));
  EXPECT_TRUE(have_same_bits(to_host(keys), before));
}

TYPED_TEST(Sorts, BinGivesOffsetsAndAStableOrder) {
  for (const auto& [size, bins] :
       {std::pair{0, 0}, {0, 3}, {1, 1}, {50, 1000}, {9001, 130}, {40'000, 100}}) {
    auto numbers = skewed_keys<std::uint32_t>(Skew::uniform, size);
    std::vector<int> starts(bins + 1);
    for (auto& number : numbers) ++starts[(number = number % bins / 2 * 2) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto offsets = to_device<TypeParam>(std::vector(bins + 1, -1));
    const ViewOn<TypeParam, std::uint32_t> order("order", size);
    bin(this->exec, to_device<TypeParam>(numbers), offsets, order);
    EXPECT_EQ(to_host(offsets), starts);
    EXPECT_EQ(to_host(order), stable_order(numbers));
  }
}

TYPED_TEST(Sorts, BinReportsNumbersWithoutABin) {
  const auto numbers = to_device<TypeParam, int>({-1, 0, 1, 2});
  const auto all = to_device<TypeParam>(std::vector(9, 77));
  const auto offsets = part(all, 1, 3);
  const auto order = part(all, 4, 4);
  EXPECT_THAT([&] { bin(this->exec, numbers, offsets, order); },
              throws_about<std::out_of_range>("outside an array of extent 2"));
  EXPECT_THAT(to_host(all), ElementsAre(77, 0, 1, 2, 1, 2, 0, 3, 77));
  const Kokkos::View<int, typename TypeParam::memory_space> status("status");
  bin(this->exec, numbers, offsets, order, status);
  EXPECT_THAT(to_host(status), ElementsAre(1));
}

TYPED_TEST(Sorts, BadOffsetsMoveNothing) {
  const auto keys = to_device<TypeParam, int>({4, 3, 2, 1});
  const auto values = to_device<TypeParam, int>({5, 6, 7, 8});
  const std::pair<std::vector<int>, const char*> cases[] = {
      {{0, 3, 2, 4}, "offset 2 is 2, which is below the 3 before it"},
      {{0, 2, 5}, "offset 2 is 5, which is outside the 4 keys"},
      {{-1, 4}, "offset 0 is -1"}};
  for (const auto& [starts, words] : cases) {
    const auto offsets = to_device<TypeParam>(starts);
    const Kokkos::View<int, typename TypeParam::memory_space> status("status");
    sort_segments(this->exec, offsets, keys, values, status);
    EXPECT_THAT(to_host(status), ElementsAre(1));
    if constexpr (!detail::is_gpu<TypeParam>) {
      EXPECT_THAT([&] { sort_segments(this->exec, offsets, keys, values); },
                  throws_about<std::invalid_argument>(words));
    }
    EXPECT_THAT(to_host(keys), ElementsAre(4, 3, 2, 1));
    EXPECT_THAT(to_host(values), ElementsAre(5, 6, 7, 8));
  }
}

}  // namespace
}  // namespace tilework::test
