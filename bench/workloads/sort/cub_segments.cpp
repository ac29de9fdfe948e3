// Peers of `sort.segments`: CUB's two segmented sorts.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "double_buffers.hpp"

namespace tilework::bench::sort {
namespace {

constexpr auto by_cub_segments = [](auto& p) {
  const auto& segments = p.segments;
  return in_double_buffers<cub::DoubleBuffer>(
      p, [=](void* scratch, std::size_t& bytes, auto& keys, auto& values, int size, auto stream) {
        return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, keys, values, size,
                                                         segments.count, segments.offsets,
                                                         segments.offsets + 1, stream);
      });
};

constexpr auto by_cub_segmented_radix = [](auto& p) {
  const auto& segments = p.segments;
  return in_double_buffers<cub::DoubleBuffer>(
      p, [=](void* scratch, std::size_t& bytes, auto& keys, auto& values, int size, auto stream) {
        constexpr int bits = 8 * sizeof(*keys.Current());
        return cub::DeviceSegmentedRadixSort::SortPairs(scratch, bytes, keys, values, size,
                                                        segments.count, segments.offsets,
                                                        segments.offsets + 1, 0, bits, stream);
      });
};

const auto cub_segments =
    SegmentsWorkload("sort.segments")
        .peer<On::cuda>("cub", "cub::DeviceSegmentedSort::StableSortPairs, DoubleBuffer",
                        by_cub_segments)
        .peer<On::cuda>("cub_radix", "cub::DeviceSegmentedRadixSort::SortPairs, DoubleBuffer",
                        by_cub_segmented_radix);

}  // namespace
}  // namespace tilework::bench::sort
