// Lets a reduction whose order does not matter take arrays of rank 2 and 3, as vectors in the order
// of their memory.
#pragma once

#include <tilework/vector/engine/cells.hpp>
#include <tilework/vector/evaluate.hpp>

#include <cstddef>
#include <utility>

namespace tilework::detail::vec {

template <class T>
concept HigherView = KokkosView<T> &&(rank_of<T> == 2 || rank_of<T> == 3);

template <class T>
concept HasHigherRank = HigherView<T> || HigherView<typename T::view_type>;

/// In the order of the memory of `leader`, whose extents the View must have.
template <class View, class Leader>
auto cells_of(const char* function, const View& view, const Leader& leader) {
  constexpr int rank = rank_of<Leader>;
  static_assert(rank_of<View> == rank, "The arrays of a reduction must have the same rank.");
  Cells<value_of<View>, rank> cells{{}, view.data(), view.size(), {}, {}};
  for (int axis = 0; axis < rank; ++axis) {
    if (view.extent(axis) != leader.extent(axis)) {
      refuse_extents(function, {"an axis of one input", leader.extent(axis)},
                     {"that of the other", view.extent(axis)}, "they must be equal");
    }
    int place = 0;
    for (int other = 0; other < rank; ++other) {
      if (std::pair(leader.stride(other), other) < std::pair(leader.stride(axis), axis)) ++place;
    }
    cells.extent[place] = view.extent(axis);
    cells.stride[place] = view.stride(axis);
  }
  return cells;
}

template <class Exec, class Make, int Rank, class... T>
auto reduce_cells(Call<Exec>& call, const Make& make, const Cells<T, Rank>&... cells) {
  using Memory = typename Exec::memory_space;
  if ((cells.is_packed() && ...)) {
    return finish_with(call, make(Kokkos::View<const T*, Memory, Kokkos::MemoryUnmanaged>(
                                 cells.data, cells.size)...));
  }
  return finish_with(call, make(cells...));
}

template <class Exec, class Make, class First, class... Rest>
auto reduce_views(Call<Exec>& call, const Make& make, const First& first, const Rest&... rest) {
  return vec::reduce_cells(call, make, vec::cells_of(call.name(), first, first),
                           vec::cells_of(call.name(), rest, first)...);
}

/// Evaluates the reduction `make(inputs...)`, for inputs of rank 1 to 3.
template <class Exec, class Make, class... Inputs>
auto reduce_as(const char* label, const Exec& exec, const Make& make, const Inputs&... inputs) {
  require_terms<Inputs...>();
  if constexpr ((HasHigherRank<Inputs> || ...)) {
    Call call(exec, label);
    return vec::reduce_views(call, make, call.template view<Access::read>(inputs)...);
  } else {
    return vec::evaluate_as(label, exec, make(inputs...));
  }
}

}  // namespace tilework::detail::vec
