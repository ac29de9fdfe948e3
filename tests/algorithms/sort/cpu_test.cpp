// The paths of the CPU executor that only long inputs take, and its sorting network.
#include <tilework/sort.hpp>

#include "algorithms/sort/expectations.hpp"

namespace tilework::test {
namespace {

using SortTuning = detail::sorting::on_cpu::CpuTuning;

TEST(CpuSorts, SplitKeysOfEverySkew) {
  expect_stable_sorts<TunedHost, std::int32_t, void>({SortTuning::largest_leaf + 4001});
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
