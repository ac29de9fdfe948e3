// Peers of the sort workloads: rocPRIM.
#include <rocprim/rocprim.hpp>

#include "double_buffers.hpp"

namespace tilework::bench::sort {
namespace {

constexpr auto by_rocprim_radix = [](auto& p) {
  return in_double_buffers<rocprim::double_buffer>(
      p, [](void* scratch, std::size_t& bytes, auto& keys, [[maybe_unused]] auto& values, int size,
            auto stream) {
        constexpr int bits = 8 * sizeof(*keys.current());
        if constexpr (std::remove_cvref_t<decltype(p)>::has_values) {
          return rocprim::radix_sort_pairs(scratch, bytes, keys, values, size, 0, bits, stream);
        } else {
          return rocprim::radix_sort_keys(scratch, bytes, keys, size, 0, bits, stream);
        }
      });
};

constexpr auto by_rocprim_segments = [](auto& p) {
  const auto& segments = p.segments;
  return in_double_buffers<rocprim::double_buffer>(
      p, [=](void* scratch, std::size_t& bytes, auto& keys, auto& values, int size, auto stream) {
        constexpr int bits = 8 * sizeof(*keys.current());
        return rocprim::segmented_radix_sort_pairs(scratch, bytes, keys, values, size,
                                                   segments.count, segments.offsets,
                                                   segments.offsets + 1, 0, bits, stream);
      });
};

constexpr auto by_rocprim_merge = [](auto& p) {
  return p.in_place(with_scratch(p,
                                 [&p](void* scratch, std::size_t& bytes, int size, auto stream) {
                                   return rocprim::merge_sort(scratch, bytes, p.keys.data(),
                                                              p.keys.data(), size, IsLess{},
                                                              stream);
                                 }),
                    Ties::any_order);
};

const auto rocprim_keys =
    KeysWorkload("sort.keys")
        .peer<On::hip>("rocprim", "rocprim::radix_sort_keys, double_buffer", by_rocprim_radix);

const auto rocprim_pairs =
    PairsWorkload("sort.pairs")
        .peer<On::hip>("rocprim", "rocprim::radix_sort_pairs, double_buffer", by_rocprim_radix);

const auto rocprim_segments =
    SegmentsWorkload("sort.segments")
        .peer<On::hip>("rocprim", "rocprim::segmented_radix_sort_pairs, double_buffer",
                       by_rocprim_segments);

const auto rocprim_comparator =
    ComparatorWorkload("sort.comparator")
        .peer<On::hip>("rocprim", "rocprim::merge_sort", by_rocprim_merge);

}  // namespace
}  // namespace tilework::bench::sort
