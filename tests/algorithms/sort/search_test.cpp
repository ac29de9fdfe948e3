// `lower_bound` and `upper_bound`, against the standard library's.
#include <tilework/sort/search.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "algorithms/vector/executors.hpp"

namespace tilework::test::searches {

using testing::ElementsAre;
using Places = std::vector<int>;

template <class Exec, class Key, class Query, class Ordering>
std::pair<Places, Places> bounds(const std::vector<Key>& keys, const std::vector<Query>& queries,
                                 const Ordering& ordering) {
  const auto sorted = to_device<Exec>(keys);
  const auto wanted = to_device<Exec>(queries);
  const ViewOn<Exec, int> lower("test", queries.size()), upper("test", queries.size());
  tilework::lower_bound(Exec{}, sorted, wanted, lower, ordering);
  tilework::upper_bound(Exec{}, sorted, wanted, upper, ordering);
  return {to_host(lower), to_host(upper)};
}

template <class Exec, class Key, class Ordering, class Before>
void expect_standard_bounds(std::vector<Key> keys, const std::vector<Key>& queries,
                            const Ordering& ordering, const Before& is_before) {
  std::sort(keys.begin(), keys.end(), is_before);
  std::pair<Places, Places> expected;
  for (const Key& query : queries) {
    const auto [first, end] = std::equal_range(keys.begin(), keys.end(), query, is_before);
    expected.first.push_back(first - keys.begin());
    expected.second.push_back(end - keys.begin());
  }
  EXPECT_TRUE(bounds<Exec>(keys, queries, ordering) == expected)
      << queries.size() << " queries in " << keys.size() << " keys";
}

/// Enough for a guide.
template <class Exec>
constexpr std::size_t many = detail::runs_on_host<Exec> ? 9001 : 530001;

template <class Exec>
struct Search : testing::Test {};
using SearchExecutors = Built<Kokkos::DefaultExecutionSpace, Untuned, Emulated<32>>;
TYPED_TEST_SUITE(Search, SearchExecutors);

TYPED_TEST(Search, FindsIntegersOfAnySpread) {
  std::mt19937_64 random(1);
  const auto numbers = [&](std::size_t size, int bits) {
    std::vector<std::int64_t> values(size);
    for (auto& value : values) value = std::int64_t(random()) >> (64 - bits);
    return values;
  };
  for (const std::size_t size : {0, 1, 2, 17, 5000}) {
    for (const int bits : {2, 13, 64}) {
      auto keys = numbers(size, bits);
      auto queries = numbers(size == 5000 ? many<TypeParam> : 33, std::min(bits + 1, 64));
      queries.insert(queries.end(), keys.begin(), keys.end());
      queries.insert(queries.end(), {INT64_MIN, INT64_MAX});
      expect_standard_bounds<TypeParam>(keys, queries, descending, std::greater<>{});
      if (bits == 13) keys.insert(keys.end(), {INT64_MIN, INT64_MAX});
      expect_standard_bounds<TypeParam>(keys, queries, ascending, std::less<>{});
    }
  }
}

TYPED_TEST(Search, HasNansLastAndZerosEqual) {
  using Limits = std::numeric_limits<float>;
  const float nan = Limits::quiet_NaN();
  const std::vector<float> special{0.0F, -0.0F, nan, -nan, Limits::infinity(), -Limits::infinity()};
  std::mt19937 random(2);
  std::vector<float> queries(many<TypeParam>);
  for (float& query : queries) query = std::normal_distribution<float>()(random);
  std::copy(special.begin(), special.end(), queries.begin());
  const std::vector<float> keys(queries.begin(), queries.begin() + 3000);
  for (const SortDirection direction : {ascending, descending}) {
    expect_standard_bounds<TypeParam>(keys, queries, direction, [&](float a, float b) {
      return !std::isnan(a) && (std::isnan(b) || (direction == ascending ? a < b : b < a));
    });
  }
}

struct ByLastDigit {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

using Exec = Kokkos::DefaultExecutionSpace;

TEST(SearchUsage, TakesAComparator) {
  expect_standard_bounds<Exec>(small_numbers<int>(40, 1), small_numbers<int>(100, 2), ByLastDigit{},
                               ByLastDigit{});
}

TEST(SearchUsage, ComparesUnlikeNumbersByValue) {
  const std::vector<std::int64_t> queries{-1, 0, 255, 256, 263};
  EXPECT_EQ((bounds<Exec, std::uint8_t>({0, 7, 255}, queries, ascending)),
            std::pair(Places{0, 0, 2, 3, 3}, Places{0, 1, 3, 3, 3}));
  EXPECT_EQ((bounds<Exec, std::uint8_t>({255, 7, 0}, queries, descending)),
            std::pair(Places{3, 2, 0, 0, 0}, Places{3, 3, 1, 0, 0}));
  EXPECT_EQ((bounds<Exec, int, float>({1, 2, 2, 3}, {1.5F, 2}, ascending)),
            std::pair(Places{1, 1}, Places{1, 3}));
}

TEST(SearchUsage, StaysInsideAnArrayThatIsNotSorted) {
  std::vector<std::int64_t> keys(many<Exec>);
  std::generate(keys.begin(), keys.end(), std::mt19937_64(3));
  const auto [least, most] = std::ranges::minmax(bounds<Exec>(keys, keys, ascending).first);
  EXPECT_GE(least, 0);
  EXPECT_LE(most, int(keys.size()));
}

TEST(SearchUsage, WorksInPlaceAndRefusesWhatCannotWork) {
  const auto sorted = to_device<Exec, int>({10, 20, 20, 30});
  const auto queries = to_device<Exec, int>({20, 35, 5, 21});
  tilework::lower_bound(Exec{}, sorted, queries, queries);
  EXPECT_THAT(to_host(queries), ElementsAre(1, 4, 0, 3));
  EXPECT_THAT([&] { tilework::lower_bound(Exec{}, sorted, queries, sorted); },
              throws_about<std::invalid_argument>("share memory"));
  const ViewOn<Exec, int> longer("test", 256);
  const ViewOn<Exec, std::uint8_t> bytes("test", 4);
  EXPECT_THAT([&] { tilework::lower_bound(Exec{}, longer, queries, bytes); },
              throws_about<std::invalid_argument>("must hold numbers up to 256"));
}

}  // namespace tilework::test::searches
