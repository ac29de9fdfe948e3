// Peers of the sort workloads: Kokkos' own sorts, which are not stable.
#include <Kokkos_Sort.hpp>

#include "problems.hpp"

namespace tilework::bench::sort {
namespace {

const auto kokkos_keys =
    KeysWorkload("sort.keys").peer("kokkos", "Kokkos::sort(exec, keys)", [](auto& p) {
      return p.in_place([&p] { Kokkos::sort(p.exec, p.keys); }, Ties::any_order);
    });

const auto kokkos_pairs =
    PairsWorkload("sort.pairs")
        .peer("kokkos", "Kokkos::Experimental::sort_by_key(exec, keys, values)", [](auto& p) {
          return p.in_place([&p] { Kokkos::Experimental::sort_by_key(p.exec, p.keys, p.values); },
                            Ties::any_order);
        });

const auto kokkos_comparator =
    ComparatorWorkload("sort.comparator")
        .peer("kokkos", "Kokkos::sort(exec, keys, is_less)", [](auto& p) {
          return p.in_place([&p] { Kokkos::sort(p.exec, p.keys, IsLess{}); }, Ties::any_order);
        });

}  // namespace
}  // namespace tilework::bench::sort
