// Peers of the sort workloads: CUB's radix sort.
#include <cub/device/device_radix_sort.cuh>

#include "double_buffers.hpp"

namespace tilework::bench::sort {
namespace {

constexpr auto by_cub_radix = [](auto& p) {
  return in_double_buffers<cub::DoubleBuffer>(p, [](void* scratch, std::size_t& bytes, auto& keys,
                                                    auto& values, int size, auto stream) {
    constexpr int bits = 8 * sizeof(*keys.Current());
    if constexpr (std::remove_cvref_t<decltype(p)>::has_values) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, size, 0, bits, stream);
    } else {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, size, 0, bits, stream);
    }
  });
};

const auto cub_keys =
    KeysWorkload("sort.keys")
        .peer<On::cuda>("cub", "cub::DeviceRadixSort::SortKeys, DoubleBuffer", by_cub_radix);

const auto cub_pairs =
    PairsWorkload("sort.pairs")
        .peer<On::cuda>("cub", "cub::DeviceRadixSort::SortPairs, DoubleBuffer", by_cub_radix);

}  // namespace
}  // namespace tilework::bench::sort
