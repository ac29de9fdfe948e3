// Peer of the sort workloads: IPS4o on OpenMP's threads, with its buffers made outside the timing.
#include <ips4o.hpp>
#include <memory>

#include "one_array.hpp"

namespace tilework::bench::sort {
namespace {

constexpr auto by_ips4o = [](auto& p) {
  using Iterator = Element<std::remove_cvref_t<decltype(p)>>*;
  using Sorter = decltype(ips4o::parallel::make_sorter<Iterator>(1, IsLess{}));
  const auto sorter = std::make_shared<Sorter>(IsLess{}, ips4o::DefaultThreadPool(p.c.threads));
  return in_one_array(p, Ties::any_order,
                      [sorter](Iterator first, Iterator last) { (*sorter)(first, last); });
};

const auto ips4o_keys =
    KeysWorkload("sort.keys").peer<On::cpu>("ips4o", "ips4o::ParallelSorter", by_ips4o);

const auto ips4o_pairs = PairsWorkload("sort.pairs")
                             .peer<On::cpu>("ips4o", "ips4o::ParallelSorter of structs", by_ips4o);

const auto ips4o_comparator =
    ComparatorWorkload("sort.comparator").peer<On::cpu>("ips4o", "ips4o::ParallelSorter", by_ips4o);

}  // namespace
}  // namespace tilework::bench::sort
