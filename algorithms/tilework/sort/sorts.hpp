// Stable sorts of a whole array. None of them fences.
//
// An ordering is `ascending`, `descending`, or a comparator `is_before(a, b)`: a strict weak order
// that runs on the device. Numbers in a direction, or by std::less or std::greater, take the radix
// sort, where NaNs come last and the zeros are equal. All else takes the merge sort.
#pragma once

#include <tilework/sort/engine/arrays.hpp>

#include <tuple>

namespace tilework {

/// Sorts `keys` in place.
template <detail::ExecutionSpace Exec, class Keys, class Ordering = SortDirection>
void sort(const Exec& exec, Keys&& keys, const Ordering& ordering = ascending) {
  namespace sorting = detail::sorting;
  static_assert(!sorting::MeantAsArray<Ordering>,
                "sort takes a direction or a comparator after the keys. For values, use "
                "sort_by_key.");
  detail::Call call(exec, "tilework::sort");
  sorting::sort_in_place(call, sorting::bind_keys(call, keys), sorting::Whole{}, ordering);
  call.finish();
}

/// `sort_by_key(exec, keys, values..., [ordering])` sorts `keys` in place, and moves the elements
/// or rows of each array of values with them.
template <detail::ExecutionSpace Exec, class Keys, class... Rest>
void sort_by_key(const Exec& exec, Keys&& keys, Rest&&... rest) {
  namespace sorting = detail::sorting;
  detail::Call call(exec, "tilework::sort_by_key");
  sorting::sort_with_arguments<sizeof...(Rest)>(call, sorting::bind_keys(call, keys),
                                                sorting::Whole{}, std::tie(rest...));
  call.finish();
}

/// Makes `order[i]` the position of the key that a sort would put at i. `keys` is only read, and
/// may be an expression.
template <detail::ExecutionSpace Exec, class Keys, class Order, class Ordering = SortDirection>
void argsort(const Exec& exec, const Keys& keys, Order&& order,
             const Ordering& ordering = ascending) {
  namespace sorting = detail::sorting;
  detail::Call call(exec, "tilework::argsort");
  const auto source = call.input(keys, detail::reading("the array of keys"));
  static_assert(!decltype(source)::is_scalar, "The keys of a sort are a vector, not a scalar.");
  using Key = detail::element_of<decltype(source)>;
  const auto index = sorting::bind_order(call, order);
  const auto copy = sorting::spare_array<Key>(call);
  sorting::assign_elements(call, copy, source);
  sorting::assign_elements(call, index.packed, detail::Position<std::size_t>{});
  sorting::sort_pairs(call, copy.data, index.packed.data, sorting::ordering_for<Key>(ordering));
  index.store(call);
  call.finish();
}

TILEWORK_TAKES_NO_LABEL(sort)
TILEWORK_TAKES_NO_LABEL(sort_by_key)
TILEWORK_TAKES_NO_LABEL(argsort)

}  // namespace tilework
