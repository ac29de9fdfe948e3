// The merge path: how many of the first results of a stable merge come from its first run.
//
// Any part of a merge can so be made by itself. Whatever a comparator answers, a part stays inside
// its runs, the comparator sees only keys of the input, and each result is one of them.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/hardware/compiler.hpp>
#include <tilework/sort/engine/count_leading.hpp>
#include <tilework/sort/engine/job.hpp>

namespace tilework::detail::sorting::merging {

/// In a CUDA build, a sort on CPUs may have a comparator that exists only on the host.
TILEWORK_CALLS_EITHER_SIDE
template <class Comparator, class Key>
KOKKOS_FORCEINLINE_FUNCTION bool precedes(const Comparator& is_before, const Key& a, const Key& b) {
  return static_cast<bool>(is_before(a, b));
}

/// Finds the first index from `low` on at which `holds` fails, or else `high`.
struct Bisection {
  template <class Index, class Predicate>
  KOKKOS_FORCEINLINE_FUNCTION Index operator()(Index low, Index high,
                                               const Predicate& holds) const {
    return low + count_leading(high - low, [&](Index i) { return holds(low + i); });
  }
};

/// Two sorted runs in one array of keys. Of equal keys, those of the left run come first.
template <class Index>
struct Runs {
  Index left;
  Index left_end;
  Index right;
  Index right_end;

  /// The two runs of `length` from `start` on, as far as an array of `size` has them.
  KOKKOS_FORCEINLINE_FUNCTION static Runs at(Index start, Index length, Index size) {
    const Index middle = lesser(start + length, size);
    return {start, middle, middle, lesser(middle + length, size)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Index left_size() const { return left_end - left; }
  KOKKOS_FORCEINLINE_FUNCTION Index right_size() const { return right_end - right; }
  KOKKOS_FORCEINLINE_FUNCTION Index size() const { return left_size() + right_size(); }

  /// How many of the first `results` come from the left run.
  template <class Key, class Comparator, class Search = Bisection>
  KOKKOS_FORCEINLINE_FUNCTION Index split(const Key* keys, const Comparator& is_before,
                                          Index results, const Search& search = {}) const {
    const Index least = results - lesser(results, right_size());
    const Key* rising = keys + left;
    const Key* falling = keys + right + results;
    return search(least, lesser(results, left_size()), [&](Index taken) {
      return !precedes(is_before, (falling - taken)[-1], rising[taken]);
    });
  }

  /// What is left after the first `results`, whose split is given.
  KOKKOS_FORCEINLINE_FUNCTION Runs after(Index results, Index split) const {
    return {left + split, left_end, right + results - split, right_end};
  }

  /// What gives the results from `begin` to `end`. Only a faulty comparator makes splits cross.
  KOKKOS_FORCEINLINE_FUNCTION Runs part(Index begin, Index begin_split, Index end,
                                        Index end_split) const {
    const Index count = end - begin;
    const Index from_left = lesser(end_split - lesser(begin_split, end_split), count);
    const Runs rest = after(begin, begin_split);
    return {rest.left, rest.left + from_left, rest.right, rest.right + count - from_left};
  }
};

}  // namespace tilework::detail::sorting::merging
