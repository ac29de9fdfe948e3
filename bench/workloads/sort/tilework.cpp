// The workloads of the radix sort, and Tilework's calls for them.
#include <tilework/sort.hpp>

#include "problems.hpp"

namespace tilework::bench::sort {
namespace {

void require_int_offsets(const Case& c) {
  if (c.size >> 31U != 0) throw std::invalid_argument("the offsets have 31 bits");
}

Cost cost_of_segments(const Case& c) {
  require_int_offsets(c);
  const Cost pairs = cost_of_sort<sizeof(u32)>(c);
  const std::size_t offsets = sizeof(int) * (segment_count(c) + 1);
  return {.bytes = pairs.bytes + offsets, .memory = pairs.memory + offsets};
}

Cost cost_of_bins(const Case& c) {
  require_int_offsets(c);
  const std::size_t offsets = sizeof(int) * (bin_count(c) + 1);
  return {.bytes = 2 * c.array_bytes() + offsets, .memory = 8 * c.array_bytes() + 3 * offsets};
}

const auto keys_workload =
    KeysWorkload("sort.keys")
        .describe({"Sorts numbers in place", {Axis::count(), distribution_axis()}, cost_of_sort<0>})
        .ours("tilework", "tilework::sort(exec, keys)",
              [](auto& p) { return p.in_place([&p] { tilework::sort(p.exec, p.keys); }); });

const auto pairs_workload =
    PairsWorkload("sort.pairs")
        .describe({"Sorts numbers in place, with a u32 value each",
                   {Axis::count(), distribution_axis()},
                   cost_of_sort<sizeof(u32)>})
        .ours("tilework", "tilework::sort_by_key(exec, keys, values)", [](auto& p) {
          return p.in_place([&p] { tilework::sort_by_key(p.exec, p.keys, p.values); });
        });

const auto segments_workload =
    SegmentsWorkload("sort.segments")
        .describe({"Sorts pairs within segments of mean `length`; `one_huge` has half of all keys",
                   {Axis::count(), distribution_axis(), Axis::integer("length", 30, 1, 1 << 30),
                    Axis::choice("shape", {"even", "one_huge"})},
                   cost_of_segments})
        .ours("tilework", "tilework::sort_segments(exec, offsets, keys, values)", [](auto& p) {
          return p.in_place([&p] { tilework::sort_segments(p.exec, p.offsets, p.keys, p.values); });
        });

const auto bin_workload =
    BinWorkload("sort.bin")
        .describe({"Lists the members of each bin; bins have a mean `length`",
                   {Axis::count(), distribution_axis(), Axis::integer("length", 16, 1, 1 << 30)},
                   cost_of_bins})
        .ours("tilework", "tilework::bin(exec, bins, offsets, order)",
              [](auto& p) { tilework::bin(p.exec, p.bins, p.offsets, p.order); });

}  // namespace
}  // namespace tilework::bench::sort
