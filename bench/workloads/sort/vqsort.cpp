// Peer of the sort workloads: Highway's vqsort, on one thread for each segment.
#include <hwy/contrib/sort/vqsort.h>

#include "one_array.hpp"

namespace tilework::bench::sort {
namespace {

/// A pair as one integer of twice the key's width, with the key in its upper half.
template <class Key>
struct alignas(2 * sizeof(Key)) Halves {
  u32 value;
  alignas(sizeof(Key)) Key key;
};

struct VectorSort {
  template <class T>
  void operator()(T* first, T* last) const {
    // Newer versions keep this interface, and older ones have no other.
    thread_local const hwy::Sorter sorter;
    sorter(as_known(first), last - first, hwy::SortAscending());
  }

  template <class T>
  static T* as_known(T* keys) {
    return keys;
  }
  static u64* as_known(Halves<u32>* pairs) { return reinterpret_cast<u64*>(pairs); }
  static hwy::K64V64* as_known(Halves<u64>* pairs) { return reinterpret_cast<hwy::K64V64*>(pairs); }
};

constexpr auto by_vqsort = [](auto& p) {
  return in_one_array<Halves>(p, Ties::any_order, VectorSort{});
};

const auto vqsort_keys =
    KeysWorkload("sort.keys").peer<On::cpu>("vqsort", "hwy::Sorter", by_vqsort);

const auto vqsort_pairs = Workload<Pairs, u32, u64>("sort.pairs")
                              .peer<On::cpu>("vqsort", "hwy::Sorter of packed pairs", by_vqsort);

const auto vqsort_segments =
    SegmentsWorkload("sort.segments")
        .peer<On::cpu>(
            "vqsort", "hwy::Sorter of packed pairs, in a parallel_for over segments", [](auto& p) {
              return in_one_array<Halves>(p, Ties::any_order, by_segments(p, VectorSort{}));
            });

}  // namespace
}  // namespace tilework::bench::sort
