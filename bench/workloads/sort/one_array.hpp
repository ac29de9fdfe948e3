// What the peers on CPUs share: they sort one array, so pairs are packed for them, untimed.
#pragma once

#include <cstddef>

#include "problems.hpp"

namespace tilework::bench::sort {

/// What such a peer sorts: the keys, or else a `Pair` for each key and its value.
template <class Problem, template <class> class Pair = Record>
using Element =
    std::conditional_t<Problem::has_values, Pair<typename Problem::Key>, typename Problem::Key>;

/// For a `sort(first, last)` of elements.
template <template <class> class Pair = Record, class Problem, class Sort>
Prepared in_one_array(const Problem& p, Ties ties, const Sort& sort) {
  const std::size_t size = p.c.size;
  if constexpr (Problem::has_values) {
    using Packed = Element<Problem, Pair>;
    const auto input = array<Packed>(p.exec, size);
    const auto pairs = array<Packed>(p.exec, size);
    for (std::size_t i = 0; i < size; ++i) {
      input(i) = {};
      input(i).key = p.input_keys(i);
      input(i).value = p.input_values(i);
    }
    return {.run = [=] { sort(pairs.data(), pairs.data() + size); },
            .before = [=] { copy_bytes(false, pairs.data(), input.data(), size * sizeof(Packed)); },
            .check =
                [=, &p] {
                  const Items result = items_of(false, size, pairs.data());
                  return check_sorted(p.input(), result, p.segments, ties);
                }};
  } else {
    return p.in_place([=, keys = p.keys.data()] { sort(keys, keys + size); }, ties);
  }
}

/// Turns a sequential `sort(first, last)` into one of each segment, which Kokkos' threads take as
/// they become free.
template <class Problem, class Sort>
auto by_segments(const Problem& p, const Sort& sort) {
  return [&p, sort](auto* elements, auto* /*end*/) {
    using Policy = Kokkos::RangePolicy<decltype(p.exec), Kokkos::Schedule<Kokkos::Dynamic>>;
    const int* offsets = p.segments.offsets;
    Kokkos::parallel_for("sort_segments", Policy(p.exec, 0, p.segments.count), [=](std::size_t s) {
      sort(elements + offsets[s], elements + offsets[s + 1]);
    });
  };
}

}  // namespace tilework::bench::sort
