// Peer of `sort.bin`: Kokkos::BinSort, with its arrays made and cleared outside the timing.
#include <Kokkos_Sort.hpp>
#include <memory>

#include "problems.hpp"

namespace tilework::bench::sort {
namespace {

/// The keys are their own bin numbers.
struct OwnBin {
  int count = 0;

  template <class View>
  KOKKOS_FUNCTION int bin(const View& keys, int i) const {
    return static_cast<int>(keys(i));
  }
  KOKKOS_FUNCTION int max_bins() const { return count; }
  template <class View, class Index>
  KOKKOS_FUNCTION bool operator()(const View& keys, Index a, Index b) const {
    return keys(a) < keys(b);
  }
};

/// Without an instance, which Kokkos 3 does not take, a later version fences twice.
template <class Exec, class Sorter>
void make_order([[maybe_unused]] const Exec& exec, Sorter& sorter) {
  if constexpr (requires { sorter.create_permute_vector(exec); }) {
    sorter.create_permute_vector(exec);
  } else {
    sorter.create_permute_vector();
  }
}

template <class Exec>
Prepared by_bin_sort(const Binning<Exec, u32>& p) {
  using Device = Kokkos::Device<Exec, typename Exec::memory_space>;
  using Sorter = Kokkos::BinSort<Kokkos::View<u32*, Device>, OwnBin, Device, u32>;
  const std::size_t count = bin_count(p.c);
  const auto sorter = std::make_shared<Sorter>(p.bins, OwnBin{static_cast<int>(count)});
  const Array<Exec, int> zeros("zeros", count);
  const auto run = [sorter, &p] { make_order(p.exec, *sorter); };
  const auto clear_counts = [=] {
    copy_bytes(is_device<Exec>, sorter->bin_count_atomic.data(), zeros.data(), count * sizeof(int));
  };
  const auto check = [=, &p] {
    copy_bytes(is_device<Exec>, p.order.data(), sorter->sort_order.data(), p.c.array_bytes());
    copy_bytes(is_device<Exec>, p.offsets.data(), sorter->bin_offsets.data(), count * sizeof(int));
    // BinSort has no last offset.
    const auto size = static_cast<i64>(p.c.size);
    fill_random(Array<Exec, int>(p.offsets.data() + count, 1), {1, size, size});
    return p.check(Ties::any_order);
  };
  return {.run = run, .before = clear_counts, .check = check};
}

const auto bin_sort =
    BinWorkload("sort.bin").peer("kokkos", "Kokkos::BinSort::create_permute_vector", [](auto& p) {
      return by_bin_sort(p);
    });

}  // namespace
}  // namespace tilework::bench::sort
