// Peers of the sort workloads: CUB's merge sort, which on few numbers can beat its radix sort.
#include <cub/device/device_merge_sort.cuh>

#include "problems.hpp"
#include "workloads/peer_scratch.hpp"

namespace tilework::bench::sort {
namespace {

constexpr auto by_cub_merge = [](auto& p) {
  return p.in_place(with_scratch(p, [&p](void* scratch, std::size_t& bytes, int size, auto stream) {
    if constexpr (std::remove_cvref_t<decltype(p)>::has_values) {
      return cub::DeviceMergeSort::StableSortPairs(scratch, bytes, p.keys.data(), p.values.data(),
                                                   size, IsLess{}, stream);
    } else {
      return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, p.keys.data(), size, IsLess{},
                                                  stream);
    }
  }));
};

const auto cub_comparator =
    ComparatorWorkload("sort.comparator")
        .peer<On::cuda>("cub", "cub::DeviceMergeSort::StableSortKeys", by_cub_merge);

const auto cub_merge_keys =
    KeysWorkload("sort.keys")
        .peer<On::cuda>("cub_merge", "cub::DeviceMergeSort::StableSortKeys", by_cub_merge);

const auto cub_merge_pairs =
    PairsWorkload("sort.pairs")
        .peer<On::cuda>("cub_merge", "cub::DeviceMergeSort::StableSortPairs", by_cub_merge);

}  // namespace
}  // namespace tilework::bench::sort
