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
#include <cstdint>

namespace tilework::detail::sorting {

/// A thread runs `Batch` searches side by side, so that their cache misses overlap. Their queries
/// lie `Lanes` apart, with those of its neighbours between them. A search takes no branch that
/// depends on an element, and stays inside an array that is not sorted.
template <int Batch, int Lanes, class Sorted, class Rule, class Queries, class Places>
struct Bisection {
  Sorted sorted;
  Rule unloaded_rule;
  Queries queries;
  Places places;

  std::size_t threads() const { return divide_up(places.size, Batch * Lanes) * Lanes; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t thread) const {
    const std::size_t first = thread / Lanes * Lanes * Batch + thread % Lanes;
    if (first >= places.size) return;
    // A GPU takes two instructions for 64 bits.
    if constexpr (Lanes > 1) {
      if (sorted.size <= UINT32_MAX) return search<std::uint32_t>(first);
    }
    search<std::size_t>(first);
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION void search(std::size_t first) const {
    const Rule rule = unloaded_rule.loaded();
    const Queries own_queries = with_scalars_loaded(queries);
    const auto exists = [&](int k) { return first + k * Lanes < places.size; };
    auto probes = blank<Pack<decltype(rule.probe(own_queries(0))), Batch>>();
    Index at[Batch];
    Index left[Batch];
    Index longest = 0;  // Only its highest bit matters.
    TILEWORK_UNROLL
    for (int k = 0; k < Batch; ++k) {
      probes[k] = rule.probe(own_queries(exists(k) ? first + k * Lanes : first));
      const Range part = rule.part(probes[k], sorted.size);
      at[k] = Index(part.begin);
      longest |= left[k] = Index(part.size());
    }
    for (const auto last = Index(sorted.size - 1); longest != 0; longest /= 2) {
      TILEWORK_UNROLL
      for (int k = 0; k < Batch; ++k) {
        const Index half = left[k] / 2;
        const Index middle = at[k] + half < last ? at[k] + half : last;
        at[k] += (left[k] - half) & -Index{rule.is_before(sorted(middle), probes[k])};
        left[k] = half;
      }
    }
    TILEWORK_UNROLL
    for (int k = 0; k < Batch; ++k) {
      if (exists(k)) places(first + k * Lanes) = static_cast<element_of<Places>>(at[k]);
    }
  }
};

/// Queues a search for each element of `places`.
template <class Exec, class Sorted, class Rule, class Queries, class Places>
void bisect(const Exec& exec, const char* label, const Sorted& sorted, const Rule& rule,
            const Queries& queries, const Places& places) {
  constexpr bool is_host = runs_on_host<Exec> && executor_for<Exec> != Executor::gpu;
  const Bisection<is_host ? 16 : 2, is_host ? 1 : 64, Sorted, Rule, Queries, Places> bisection{
      sorted, rule, queries, places};
  if constexpr (is_cpu<Exec>) {
    const int workers = workers_for(exec, places.size, 256);
    for_each_share(exec, label, workers, bisection.threads(), [&](Range own) {
      for (std::size_t batch = own.begin; batch < own.end; ++batch) bisection(batch);
    });
  } else {
    for_each_index(exec, label, bisection.threads(), bisection);
  }
}

}  // namespace tilework::detail::sorting
