// Binary searches for many queries at once. They do not fence.
//
// `sorted` is an array in the order that `sort` gives with the same ordering. If it is not, the
// positions mean nothing, but each is from 0 to its length. `queries` may be an expression.
#pragma once

#include <tilework/sort/engine/arrays.hpp>
#include <tilework/sort/engine/search_rules.hpp>

#include <type_traits>

namespace tilework {
namespace detail::sorting {

/// Integers of any two types are compared exactly, and other unlike numbers as doubles.
template <class Key, class Query>
using ComparedAs = std::conditional_t<std::is_same_v<Key, Query> ||
                                          (std::is_integral_v<Key> && std::is_integral_v<Query>),
                                      Key, double>;

template <Bound Which, class Exec, class Sorted, class Queries, class Out, class Asked>
void search(const Exec& exec, const char* label, const Sorted& array, const Queries& wanted,
            Out& out, const Asked& asked) {
  Call call(exec, label);
  const auto sorted =
      call.template array<Access::read>(array, reading("the sorted array", Reach::anywhere));
  using Key = element_of<decltype(sorted)>;
  const auto queries = call.template input<Key>(wanted, reading("the array of queries"));
  static_assert(!decltype(queries)::is_scalar, "Queries are a vector, not a scalar.");
  using Query = element_of<decltype(queries)>;
  const auto places = call.output(out);
  require_integers_to<element_of<decltype(places)>>(call.name(), "the output", sorted.size);

  auto ordering = sorting::ordering_for<Key>(asked);
  if constexpr (std::is_same_v<decltype(ordering), SortDirection>) {
    static_assert(is_radix_key<Query>,
                  "Numbers are searched for numbers. Other queries need a comparator.");
    const auto rule = sorting::number_rule<ComparedAs<Key, Query>>(call, sorted, Which, ordering);
    sorting::bisect(exec, label, sorted, rule, queries, places);
  } else {
    static_assert(std::is_trivially_copyable_v<Query>, "Queries must be trivially copyable.");
    const ComparatorRule<Which, decltype(ordering)> rule{ordering};
    sorting::bisect(exec, label, sorted, rule, queries, places);
  }
  call.finish();
}

}  // namespace detail::sorting

/// Makes `positions[i]` the number of elements of `sorted` that come before `queries[i]`.
template <detail::ExecutionSpace Exec, class Sorted, class Queries, class Positions,
          class Ordering = SortDirection>
void lower_bound(const Exec& exec, const Sorted& sorted, const Queries& queries,
                 Positions&& positions, const Ordering& ordering = ascending) {
  detail::sorting::search<detail::sorting::Bound::lower>(exec, "tilework::lower_bound", sorted,
                                                         queries, positions, ordering);
}

/// Makes `positions[i]` the number of elements of `sorted` that do not come after `queries[i]`.
template <detail::ExecutionSpace Exec, class Sorted, class Queries, class Positions,
          class Ordering = SortDirection>
void upper_bound(const Exec& exec, const Sorted& sorted, const Queries& queries,
                 Positions&& positions, const Ordering& ordering = ascending) {
  detail::sorting::search<detail::sorting::Bound::upper>(exec, "tilework::upper_bound", sorted,
                                                         queries, positions, ordering);
}

TILEWORK_TAKES_NO_LABEL(lower_bound)
TILEWORK_TAKES_NO_LABEL(upper_bound)

}  // namespace tilework
