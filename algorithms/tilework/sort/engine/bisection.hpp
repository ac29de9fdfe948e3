// Finds the places of many queries in a sorted array, on any backend.
//
// A rule makes a probe from a query, says in which part of the array the probe's place lies, and
// whether an element comes before it.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/operands/nodes.hpp>
#include <tilework/team/prefix.hpp>

#include <cstddef>

namespace tilework::detail::sorting {

/// A CPU thread runs many searches side by side, so that their cache misses overlap.
template <class Exec>
inline constexpr int searches_each = runs_on_host<Exec> ? 16 : 1;

/// It takes no branch that depends on an element, and stays inside an array that is not sorted.
template <int Batch, class Sorted, class Rule, class Queries, class Places>
struct Bisection {
  Sorted sorted;
  Rule unloaded_rule;
  Queries queries;
  Places places;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t batch) const {
    const std::size_t first = batch * Batch;
    const int count = places.size - first < Batch ? int(places.size - first) : Batch;
    const Rule rule = unloaded_rule.loaded();
    const Queries own_queries = with_scalars_loaded(queries);
    auto probes = blank<Pack<decltype(rule.probe(own_queries(0))), Batch>>();
    std::size_t at[Batch];
    std::size_t left[Batch];
    std::size_t longest = 0;  // Only its highest bit matters.
    for (int k = 0; k < Batch; ++k) {
      probes[k] = rule.probe(own_queries(first + (k < count ? k : 0)));
      const Range part = rule.part(probes[k], sorted.size);
      at[k] = part.begin;
      longest |= left[k] = part.size();
    }
    for (const std::size_t last = sorted.size - 1; longest != 0; longest /= 2) {
      for (int k = 0; k < Batch; ++k) {
        const std::size_t half = left[k] / 2;
        const std::size_t middle = Batch == 1 || at[k] + half < last ? at[k] + half : last;
        at[k] += (left[k] - half) & -std::size_t{rule.is_before(sorted(middle), probes[k])};
        left[k] = half;
      }
    }
    for (int k = 0; k < count; ++k) places(first + k) = static_cast<element_of<Places>>(at[k]);
  }
};

/// Queues a search for each element of `places`.
template <class Exec, class Sorted, class Rule, class Queries, class Places>
void bisect(const Exec& exec, const char* label, const Sorted& sorted, const Rule& rule,
            const Queries& queries, const Places& places) {
  constexpr int batch = searches_each<Exec>;
  for_each_index(exec, label, divide_up(places.size, batch),
                 Bisection<batch, Sorted, Rule, Queries, Places>{sorted, rule, queries, places});
}

}  // namespace tilework::detail::sorting
