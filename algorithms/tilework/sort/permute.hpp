// Puts any number of arrays into a given order, in place.
#pragma once

#include <tilework/sort/engine/rearrange.hpp>
#include <tilework/vector/evaluate.hpp>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

namespace tilework {
namespace detail::sorting {

/// A vector step that reports each index outside the arrays, and then casts a veto.
template <class Order>
struct CheckOrder : vec::WithoutPartial {
  static constexpr std::size_t element_bytes = Order::element_bytes;

  Order order;
  Table<Array<char>> range;  ///< It has a size, and no elements.
  vec::Veto veto;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial&) const {
    int outside = 0;
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) outside |= range.holds(order(first + k * Stride)) ? 0 : 1;
    if (outside == 0) return;
    for (int k = 0; k < N; ++k) range.admits(order(first + k * Stride));
    Kokkos::atomic_exchange(veto.word, veto.when);
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.order, visit);
  }
};

template <class Exec, class Order, class Status, class... Arrays>
void permute_arrays(const Exec& exec, const Order& indices, const Status& status,
                    Arrays&... operands) {
  Call call(exec, "tilework::permute");
  const auto order = call.input(indices, reading("the order"));
  static_assert(!decltype(order)::is_scalar, "An order is a vector of indices.");
  const auto arrays = sorting::rearranged(call, "an array", operands...);
  const auto range = call.table(Array<char>{nullptr, call.length()}, status);
  // The status cannot be the veto, since an earlier call may have set it.
  const EpochMemory memory = call.scratch().with_epoch("tilework::permute::veto", 1);
  const vec::Veto veto{memory.words, memory.epoch};
  vec::run_step(call, CheckOrder<std::remove_const_t<decltype(order)>>{{}, order, range, veto});
  arrays.apply(call, order, veto);
  call.finish();
}

template <class Exec, class Order, class Operands, std::size_t... Index>
void permute_with_status(const Exec& exec, const Order& order, const Operands& operands,
                         std::index_sequence<Index...>) {
  sorting::permute_arrays(exec, order, std::get<sizeof...(Index)>(operands),
                          std::get<Index>(operands)...);
}

}  // namespace detail::sorting

/// In each array, element or row i becomes the old one at `order[i]`. Indices may repeat. If one is
/// out of range, no array changes, and the call throws std::out_of_range, for which it fences. With
/// a View<int> of rank 0 after the arrays, it sets that to 1 instead and does not fence.
template <detail::ExecutionSpace Exec, class Order, class... Arrays>
void permute(const Exec& exec, const Order& order, Arrays&&... arrays) {
  if constexpr ((detail::ScalarView<Arrays> || ...)) {
    detail::sorting::permute_with_status(exec, order, std::tie(arrays...),
                                         std::make_index_sequence<sizeof...(Arrays) - 1>{});
  } else {
    detail::sorting::permute_arrays(exec, order, detail::ThrowOnBadIndex{}, arrays...);
  }
}

TILEWORK_TAKES_NO_LABEL(permute)

}  // namespace tilework
