// The checks of the sort workloads refuse each kind of wrong result.
#include <gmock/gmock.h>

#include <numeric>
#include <vector>

#include "workloads/sort/items.hpp"

namespace tilework::bench::sort {
namespace {

using testing::HasSubstr;

template <class Key>
struct HostPairs {
  std::vector<Key> keys;
  std::vector<u32> values;

  Items items() { return {false, keys.size(), Column::of(keys.data()), Column::of(values.data())}; }
};

std::string fault_of(HostPairs<f32> result, Ties ties = Ties::keep_order,
                     std::vector<int> offsets = {0, 4}) {
  HostPairs<f32> input{{2, -1, 2, -3}, {0, 1, 2, 3}};
  return check_sorted(input.items(), result.items(), {offsets.data(), offsets.size() - 1}, ties);
}

TEST(SortChecks, RefuseDisorderAndChangedElements) {
  EXPECT_EQ(fault_of({{-3, -1, 2, 2}, {3, 1, 0, 2}}), "");
  EXPECT_THAT(fault_of({{-1, -3, 2, 2}, {1, 3, 0, 2}}), HasSubstr("element 1 is less"));
  EXPECT_THAT(fault_of({{-3, -1, 2, 3}, {3, 1, 0, 2}}), HasSubstr("does not hold"));
  EXPECT_THAT(fault_of({{-3, -1, 2, 2}, {1, 3, 0, 2}}), HasSubstr("does not hold"));
  EXPECT_THAT(fault_of({{-3, -1, 2, 2}, {3, 1, 0, 0}}), HasSubstr("does not hold"));
}

TEST(SortChecks, AskForStabilityOnlyWhereItIsPromised) {
  const HostPairs<f32> unstable{{-3, -1, 2, 2}, {3, 1, 2, 0}};
  EXPECT_THAT(fault_of(unstable), HasSubstr("element 3 has changed places"));
  EXPECT_EQ(fault_of(unstable, Ties::any_order), "");
}

TEST(SortChecks, KeepElementsInTheirSegments) {
  const std::vector<int> offsets{0, 0, 2, 2, 4};
  EXPECT_EQ(fault_of({{-1, 2, -3, 2}, {1, 0, 3, 2}}, Ties::keep_order, offsets), "");
  EXPECT_THAT(fault_of({{-3, -1, 2, 2}, {3, 1, 0, 2}}, Ties::keep_order, offsets),
              HasSubstr("does not hold"));
}

TEST(SortChecks, SeeEveryPairOfNeighbours) {
  HostPairs<u64> input{std::vector<u64>(100), std::vector<u32>(100)};
  std::iota(input.keys.begin(), input.keys.end(), 0);
  for (std::size_t i = 1; i < input.keys.size(); ++i) {
    HostPairs<u64> result = input;
    std::swap(result.keys[i - 1], result.keys[i]);
    EXPECT_THAT(check_sorted(input.items(), result.items(), {}, Ties::any_order),
                HasSubstr("element " + std::to_string(i) + " is less"));
  }
}

TEST(SortChecks, HoldBinsToTheirOffsets) {
  const auto fault_of_bins = [](std::vector<int> offsets, const std::vector<u32>& order) {
    HostPairs<u32> input{{2, 0, 2}, {0, 1, 2}};
    HostPairs<u32> result{{0, 0, 0}, order};
    return check_binned(input.items(), result.items(), {offsets.data(), 3}, Ties::keep_order);
  };
  EXPECT_EQ(fault_of_bins({0, 1, 1, 3}, {1, 0, 2}), "");
  EXPECT_THAT(fault_of_bins({0, 1, 1, 3}, {1, 2, 0}), HasSubstr("changed places"));
  EXPECT_THAT(fault_of_bins({0, 1, 2, 3}, {1, 0, 2}), HasSubstr("does not hold"));
  EXPECT_EQ(fault_of_bins({0, 9, 1, 3}, {1, 0, 2}), "offset 2 is wrong");
  EXPECT_EQ(fault_of_bins({0, 1, 1, 2}, {1, 0, 2}), "offset 3 is wrong");
}

}  // namespace
}  // namespace tilework::bench::sort
