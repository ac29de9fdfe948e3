// Checks of a sort against std::stable_sort.
#pragma once

#include <tilework/sort.hpp>

#include "algorithms/sort/inputs.hpp"
#include "algorithms/vector/executors.hpp"

namespace tilework::test {

/// Sorts keys with their positions, unless `Value` is void; in segments if there are offsets.
template <class Exec, class Value, bool HasSegments = false, class Key>
void expect_stable_sort(const std::vector<Key>& keys, bool is_descending,
                        const std::vector<std::size_t>& offsets = {}) {
  const auto order = stable_order(keys, is_descending, offsets);
  const auto sorted = to_device<Exec>(keys);
  const auto sort_with = [&](const auto&... values) {
    const SortDirection direction = is_descending ? descending : ascending;
    if constexpr (HasSegments) {
      sort_segments(Exec{}, to_device<Exec>(offsets), sorted, values..., direction);
    } else {
      sort_by_key(Exec{}, sorted, values..., direction);
    }
  };
  if constexpr (std::is_void_v<Value>) {
    sort_with();
  } else {
    const auto values = to_device<Exec>(first_positions<Value>(keys.size()));
    sort_with(values);
    EXPECT_TRUE(have_same_bits(to_host(values), std::vector<Value>(order.begin(), order.end())));
  }
  EXPECT_TRUE(have_same_bits(to_host(sorted), in_order(keys, order)));
}

template <class Exec, class Key, class Value>
void expect_stable_sorts(std::initializer_list<std::size_t> sizes) {
  bool is_descending = false;
  for (const std::size_t size : sizes) {
    for (const Skew skew : all_skews) {
      SCOPED_TRACE(testing::Message() << "skew " << int(skew) << ", descending " << is_descending);
      expect_stable_sort<Exec, Value>(skewed_keys<Key>(skew, size, size), is_descending);
      is_descending = !is_descending;
    }
  }
}

}  // namespace tilework::test
