// Peer of the sort workloads: oneTBB.
#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>

#include <memory>

#include "one_array.hpp"

namespace tilework::bench::sort {
namespace {

constexpr auto by_tbb = [](auto& p) {
  const auto arena = std::make_shared<tbb::task_arena>(p.c.threads);
  return in_one_array(p, Ties::any_order, [arena](auto* first, auto* last) {
    arena->execute([&] { tbb::parallel_sort(first, last, IsLess{}); });
  });
};

const auto tbb_keys = KeysWorkload("sort.keys").threaded_peer("tbb", "tbb::parallel_sort", by_tbb);

const auto tbb_pairs =
    PairsWorkload("sort.pairs").threaded_peer("tbb", "tbb::parallel_sort of structs", by_tbb);

const auto tbb_comparator =
    ComparatorWorkload("sort.comparator").threaded_peer("tbb", "tbb::parallel_sort", by_tbb);

}  // namespace
}  // namespace tilework::bench::sort
