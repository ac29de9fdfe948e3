// Groups elements by their bin numbers, as a cell list does.
#pragma once

#include <tilework/sort/engine/arrays.hpp>
#include <tilework/sort/engine/count_leading.hpp>
#include <tilework/sort/engine/cpu/counted_bins.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace tilework {
namespace detail::sorting {

/// A vector step that makes the pairs to be sorted. A bad bin is reported, and sorted last.
template <class Bins, class Index>
struct NumberBins : vec::WithoutPartial {
  static constexpr std::size_t element_bytes = Bins::element_bytes < 4 ? 4 : Bins::element_bytes;

  Bins bins;
  Table<Array<char>> range;  ///< It has a size, and no elements.
  std::uint32_t* keys;
  Index* order;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial&) const {
    element_of<Bins> read[N];
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) read[k] = bins(first + k * Stride);
    int outside = 0;
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      outside |= range.holds(read[k]) ? 0 : 1;
      keys[first + k * Stride] = static_cast<std::uint32_t>(
          range.holds(read[k]) ? static_cast<std::size_t>(read[k]) : range.elements.size);
    }
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) order[first + k * Stride] = static_cast<Index>(first + k * Stride);
    if (outside == 0) return;
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) range.admits(read[k]);
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.bins, visit);
  }
};

/// Searches the sorted keys for the first of `Stretch` bins, and walks from there to the others.
/// Work is split by bins, so that a long run of empty ones does not fall to one thread.
template <class Offsets, std::size_t Stretch>
struct FindOffsets {
  const std::uint32_t* keys;
  std::size_t size;
  Offsets offsets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t stretch) const {
    const std::size_t first = stretch * Stretch;
    const std::size_t at = count_leading(size, [&](std::size_t i) { return keys[i] < first; });
    offsets(first) = static_cast<element_of<Offsets>>(at);
    if constexpr (Stretch > 1) walk(first, at);
  }

  /// Each key notes the end of its bin so far, so that no branch depends on a bin's size.
  KOKKOS_FORCEINLINE_FUNCTION void walk(std::size_t first, std::size_t start) const {
    std::size_t ends[Stretch] = {};
    for (std::size_t at = start; at < size && keys[at] - first < Stretch; ++at)
      ends[keys[at] - first] = at + 1;
    for (std::size_t k = 1; k < Stretch && first + k < offsets.size; ++k) {
      start = ends[k - 1] > start ? ends[k - 1] : start;
      offsets(first + k) = static_cast<element_of<Offsets>>(start);
    }
  }
};

template <std::size_t Stretch, class Exec, class Offsets>
void find_offsets(Call<Exec>& call, const std::uint32_t* keys, const Offsets& offsets) {
  if constexpr (Stretch > 1) {
    constexpr std::size_t longest_walk = 256;  // For a bin. Beyond it a search is faster.
    if (call.length() / offsets.size > longest_walk)
      return sorting::find_offsets<1>(call, keys, offsets);
  }
  for_each_index(call.exec(), call.label(), divide_up(offsets.size, Stretch),
                 FindOffsets<Offsets, Stretch>{keys, call.length(), offsets});
}

/// Takes the pairs that `NumberBins` has made.
template <class Exec, class Offsets, class Index>
void group(Call<Exec>& call, std::uint32_t* keys, const Offsets& offsets, Index* order) {
  if constexpr (is_cpu<Exec>) {
    const int workers = on_cpu::counting_workers(call.exec(), keys, call.length(), offsets.size);
    if (workers != 0) return on_cpu::bin_by_counting(call, workers, keys, offsets, order);
  }
  sorting::sort_pairs(call, keys, order, ascending);
  sorting::find_offsets<(runs_on_host<Exec> ? 128 : 1)>(call, keys, offsets);
}

template <class Exec, class Offsets>
auto bind_bin_offsets(Call<Exec>& call, Offsets& operand) {
  constexpr const char* name = "the array of offsets";
  const auto offsets = call.template array<Access::write>(operand, writing(name, Reach::anywhere));
  if (offsets.size == 0 || offsets.size - 1 > UINT32_MAX) {
    refuse(call.name(), std::string(name) + " has extent " + std::to_string(offsets.size) +
                            ", but it must have one more than there are bins, and at most 2^32");
  }
  require_integers_to<element_of<decltype(offsets)>>(call.name(), name, call.length());
  return offsets;
}

}  // namespace detail::sorting

/// Lists in `order`, from `offsets[b]` to `offsets[b + 1]`, each i with `bins[i] == b`, rising.
/// `offsets` has one more element than there are bins; `bins` may be an expression.
///
/// Elements with no such bin come last in `order`, after the last offset. The call then throws
/// std::out_of_range, for which it fences. Given `status`, a View<int> of rank 0, it sets that to 1
/// instead and does not fence.
template <detail::ExecutionSpace Exec, class Bins, class Offsets, class Order,
          class Status = detail::ThrowOnBadIndex>
void bin(const Exec& exec, const Bins& bins, Offsets&& offsets, Order&& order,
         const Status& status = {}) {
  namespace sorting = detail::sorting;
  detail::Call call(exec, "tilework::bin");
  auto source = call.input(bins, detail::reading("the array of bins"));
  static_assert(!decltype(source)::is_scalar, "Bin numbers are a vector, not a scalar.");
  auto starts = sorting::bind_bin_offsets(call, offsets);
  const auto index = sorting::bind_order(call, order);
  const auto range = call.table(detail::Array<char>{nullptr, starts.size - 1}, status);
  std::uint32_t* const keys = sorting::spare_array<std::uint32_t>(call).data;

  using Number = sorting::NumberBins<decltype(source), detail::element_of<decltype(index.packed)>>;
  detail::vec::run_step(call, Number{{}, source, range, keys, index.packed.data});
  sorting::group(call, keys, starts, index.packed.data);
  index.store(call);
  call.finish();
}

TILEWORK_TAKES_NO_LABEL(bin)

}  // namespace tilework
