// Peers of the sort workloads: the standard library, on one thread for each segment.
#include <algorithm>

#include "one_array.hpp"

namespace tilework::bench::sort {
namespace {

constexpr auto std_sort = [](auto* first, auto* last) { std::sort(first, last, IsLess{}); };

constexpr auto by_std = [](auto& p) { return in_one_array(p, Ties::any_order, std_sort); };

constexpr auto by_std_stable = [](auto& p) {
  return in_one_array(p, Ties::keep_order,
                      [](auto* first, auto* last) { std::stable_sort(first, last, IsLess{}); });
};

const auto std_keys = KeysWorkload("sort.keys").peer<On::cpu>("std", "std::sort", by_std);

const auto std_pairs =
    PairsWorkload("sort.pairs").peer<On::cpu>("std", "std::sort of structs", by_std);

const auto std_comparator = ComparatorWorkload("sort.comparator")
                                .peer<On::cpu>("std", "std::sort", by_std)
                                .peer<On::cpu>("std_stable", "std::stable_sort", by_std_stable);

const auto std_segments =
    SegmentsWorkload("sort.segments")
        .peer<On::cpu>("std", "std::sort of structs, in a parallel_for over segments", [](auto& p) {
          return in_one_array(p, Ties::any_order, by_segments(p, std_sort));
        });

}  // namespace
}  // namespace tilework::bench::sort
