// The paths of the CPU executor that only long inputs take, and its sorting network.
#include <tilework/sort.hpp>

#include "algorithms/sort/expectations.hpp"

namespace tilework::test {
namespace {

using SortTuning = detail::sorting::on_cpu::CpuTuning;

/// Even two threads share so many keys.
constexpr std::size_t shared_size = SortTuning::largest_leaf + 4001;

TEST(CpuSorts, SplitKeysOfEverySkew) {
  expect_stable_sorts<TunedHost, std::int32_t, void>({shared_size});
  expect_stable_sorts<TunedHost, float, void>({SortTuning::largest_leaf + 1});
  expect_stable_sorts<TunedHost, double, std::int64_t>({3 * SortTuning::largest_leaf});
}

TEST(CpuSorts, StreamLongInputsAtAnyAlignment) {
  // Clusters are split again, from the spare arrays into the caller's.
  auto unsorted = skewed_keys<double>(Skew::normal, SortTuning::most_cached_bytes / 14);
  for (std::size_t i = 0; i < unsorted.size(); ++i) {
    unsorted[i] = i % 16 == 0 ? -double(i) : 1 + unsorted[i] / 1e9;
  }
  const auto keys = to_device<TunedHost>(unsorted);
  const auto values = to_device<TunedHost>(first_positions<std::int64_t>(unsorted.size()));
  const std::size_t size = unsorted.size() - 2;
  sort_by_key(TunedHost{}, part(keys, 1, size), part(values, 1, size));
  const auto order = stable_order(unsorted, false, {1, size + 1});
  EXPECT_TRUE(have_same_bits(to_host(keys), in_order(unsorted, order)));
  EXPECT_TRUE(have_same_bits(to_host(values), {order.begin(), order.end()}));
}

TEST(CpuSorts, ShareOnlyTheLongestSegments) {
  constexpr std::size_t huge = 2 * SortTuning::largest_leaf + 1;
  const auto keys = skewed_keys<int>(Skew::uniform, 3 * huge);
  expect_stable_sort<TunedHost, int, true>(keys, false, random_offsets(keys.size(), 5, huge));
  expect_stable_sort<TunedHost, int, true>(keys, true,
                                           {0, huge, huge, 2 * huge + 9, keys.size() - 1});
}

TEST(CpuSorts, SpreadFloatsByValueAtAnyScale) {
  for (const std::size_t size : {std::size_t{999}, SortTuning::largest_leaf + 1}) {
    for (const float scale : {1e-38F, 1e-27F, 1.0F, 5e37F}) {
      auto keys = skewed_keys<float>(Skew::normal, size);
      for (float& key : keys) key *= scale;
      expect_stable_sort<TunedHost, void>(keys, scale < 1);
      for (std::size_t i = 0; i < 12; ++i) keys[i * 80 + 1] = special_key<float>(i);
      expect_stable_sort<TunedHost, void>(keys, scale >= 1);
    }
  }
}

/// One key in `period` is rare, and the others take a few values.
template <class Key>
std::vector<Key> mostly_common_keys(std::size_t size, std::size_t period, std::size_t values) {
  auto keys = skewed_keys<Key>(Skew::uniform, size);
  const auto common = skewed_keys<Key>(Skew::uniform, values, 2);
  for (std::size_t i = 1; i < size; ++i) {
    if (i % period != 0) keys[i] = common[i * i / 7 % values];
  }
  return keys;
}

TEST(CpuSorts, SetCommonKeysAside) {
  for (const std::size_t size :
       {SortTuning::least_with_common_keys + 1, std::size_t{20011}, shared_size}) {
    for (const std::size_t period : {2, 10, 100000}) {
      expect_stable_sort<TunedHost, void>(mostly_common_keys<int>(size, period, 1), false);
      expect_stable_sort<TunedHost, void>(mostly_common_keys<std::int16_t>(size, period, 9), true);
      expect_stable_sort<TunedHost, void>(mostly_common_keys<double>(size, period, 40), true);
    }
  }
  expect_stable_sort<TunedHost, void>(mostly_common_keys<int>(600011, 4, 5000), false);
}

TEST(CpuSorts, KeepCommonZerosInOrder) {
  for (const std::size_t size : {std::size_t{20011}, shared_size}) {
    for (const std::size_t period : {std::size_t{3}, size - 1011, size}) {
      auto keys = skewed_keys<float>(Skew::normal, size);
      for (std::size_t i = 1; i < keys.size(); ++i) {
        if (i % 8 != 1) keys[i] = i % period == 0 ? -0.0F : float(i % 2);
      }
      expect_stable_sort<TunedHost, void>(keys, period == 3);
    }
  }
}

TEST(CpuSorts, SpreadIntegersByTheirLogarithm) {
  for (const std::size_t size : {std::size_t{999}, SortTuning::largest_leaf + 1}) {
    auto keys = skewed_keys<std::int64_t>(Skew::uniform, size);
    for (std::size_t i = 0; i < size; ++i) keys[i] = std::abs(keys[i] >> (20 + i % 41)) - 1000;
    keys[size / 2] = INT64_MAX;
    keys[size / 3] = INT64_MIN;
    for (const bool is_descending : {false, true}) {
      expect_stable_sort<TunedHost, void>(keys, is_descending);
      expect_stable_sort<TunedHost, int>(std::vector<int>(keys.begin(), keys.end()), is_descending);
      std::replace(keys.begin(), keys.end(), INT64_MIN, std::int64_t{0});
    }
  }
}

TEST(CpuSorts, EvenOutTheLargestLeaf) {
  // A segment is sorted by one thread.
  const auto keys = skewed_keys<int>(Skew::normal, 2 * SortTuning::largest_leaf);
  expect_stable_sort<TunedHost, int, true>(keys, false, {0, keys.size() / 2, keys.size()});
}

TEST(CpuSorts, BreakTiesInTheLeadingBits) {
  auto keys = skewed_keys<std::int64_t>(Skew::uniform, 3000);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = keys[i / 3 * 3] ^ std::int64_t(i * 7 % 5);
  expect_stable_sort<TunedHost, void>(keys, false);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = keys[i] >> i % 64;
  expect_stable_sort<TunedHost, void>(keys, true);
}

TILEWORK_BEGIN_CPU_CODE
/// A network that sorts all sequences of zeros and ones sorts everything.
std::size_t count_unsorted_patterns() {
  using Network = detail::sorting::on_cpu::RunNetwork;
  constexpr unsigned length = Network::longest;
  std::vector<std::uint32_t> starts, from((Network::lanes + 1) * length), to(from.size());
  for (unsigned run = 0; run <= Network::lanes; ++run) starts.push_back(run * length);
  std::size_t unsorted = 0;
  for (unsigned first = 0; first < 1U << length; first += Network::lanes) {
    for (unsigned i = 0; i < starts.back(); ++i) from[i] = (first + i / length) >> i % length & 1;
    Network::sort(from.data(), starts.data(), to.data());
    for (unsigned i = 0; i < starts.back(); ++i) {
      const unsigned ones = std::popcount(first + i / length);
      unsorted += to[i] != (i % length + ones >= length ? 1U : 0U) ? 1 : 0;
    }
  }
  return unsorted;
}
TILEWORK_END_CPU_CODE

TEST(CpuSorts, TheNetworkSortsAllZerosAndOnes) {
  if (!detail::cpu::has_vectors()) GTEST_SKIP() << "this CPU takes the plain executor";
  EXPECT_EQ(count_unsorted_patterns(), 0U);
}

}  // namespace
}  // namespace tilework::test
