// The workload of the merge sort, and Tilework's call for it.
#include <tilework/sort.hpp>

#include "problems.hpp"

namespace tilework::bench::sort {
namespace {

const auto comparator_workload =
    ComparatorWorkload("sort.comparator")
        .describe({"Sorts by a user's comparator; a `record` has 16 bytes, with a u64 key",
                   {Axis::count(), distribution_axis()},
                   cost_of_sort<0>})
        .ours("tilework", "tilework::sort(exec, keys, is_less)", [](auto& p) {
          return p.in_place([&p] { tilework::sort(p.exec, p.keys, IsLess{}); });
        });

}  // namespace
}  // namespace tilework::bench::sort
