// A View of rank 2 or 3 as a vector, which is read a run at a time, since it takes divisions to
// find an element by its number.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/operands/call.hpp>

#include <cstddef>

namespace tilework::detail::vec {

/// The node of a run that has been read. Its first element is number 0.
template <class T, int N>
struct LoadedRun {
  static constexpr bool is_scalar = false;
  static constexpr std::size_t element_bytes = sizeof(T);

  T values[N];

  KOKKOS_FORCEINLINE_FUNCTION T operator()(std::size_t k) const { return values[k]; }
};

/// The elements of a View by their number, where axis 0 runs fastest. It is its own node.
template <class T, int Rank>
struct Cells : VectorExpression {
  static constexpr bool is_scalar = false;
  static constexpr std::size_t element_bytes = sizeof(T);

  const T* data;
  std::size_t size;
  std::size_t extent[Rank];
  std::size_t stride[Rank];

  template <class Context, class Call>
  Cells bind(Call& call, Role role) const {
    call.require_length({role.name, size});
    return *this;
  }

  bool is_packed() const {
    std::size_t below = 1;
    for (int axis = 0; axis < Rank; below *= extent[axis++]) {
      if (extent[axis] > 1 && stride[axis] != below) return false;
    }
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION T operator()(std::size_t number) const {
    return data[place_of(number).offset];
  }

  /// `N` elements whose numbers are `Step` apart.
  template <int N, int Step>
  KOKKOS_FORCEINLINE_FUNCTION LoadedRun<T, N> load(std::size_t first) const {
    LoadedRun<T, N> run;
    Place place = place_of(first);
    if (Step == 1 && N > 16 && extent[0] >= least_copied_row) {
      for (std::size_t number = first; number < first + N;) {
        const std::size_t count = lesser(first + N - number, extent[0] - place.index[0]);
        T* const to = run.values + (number - first);
        for (std::size_t k = 0; k < count; ++k) to[k] = data[place.offset + k * stride[0]];
        advance(place, {{count}, count * stride[0]});
        number += count;
      }
    } else {
      const Place step = place_of(Step);
      TILEWORK_UNROLL
      for (int k = 0; k < N; ++k) {
        run.values[k] = data[place.offset];
        advance(place, step);
      }
    }
    return run;
  }

 private:
  /// A CPU copies a long run row by row, unless the rows are shorter than this.
  static constexpr std::size_t least_copied_row = 6;

  struct Place {
    std::size_t index[Rank - 1];  ///< The last axis never wraps, and so needs none.
    std::size_t offset;
  };

  KOKKOS_FORCEINLINE_FUNCTION Place place_of(std::size_t number) const {
    Place place{};
    TILEWORK_UNROLL
    for (int axis = 0; axis < Rank - 1; ++axis) {
      place.index[axis] = number % extent[axis];
      place.offset += place.index[axis] * stride[axis];
      number /= extent[axis];
    }
    place.offset += number * stride[Rank - 1];
    return place;
  }

  /// Adds the indices as digits, with a carry.
  KOKKOS_FORCEINLINE_FUNCTION void advance(Place& place, const Place& step) const {
    place.offset += step.offset;
    bool carries = false;
    TILEWORK_UNROLL
    for (int axis = 0; axis < Rank - 1; ++axis) {
      place.index[axis] += step.index[axis] + carries;
      carries = place.index[axis] >= extent[axis];
      if (carries) {
        place.index[axis] -= extent[axis];
        place.offset += stride[axis + 1] - extent[axis] * stride[axis];
      }
    }
  }
};

/// Whether a node is `Cells`, or a function of them.
template <class Node>
inline constexpr bool reads_cells = false;
template <class T, int Rank>
inline constexpr bool reads_cells<Cells<T, Rank>> = true;
template <class Function, std::size_t... Index, class... T, int... Rank>
inline constexpr bool reads_cells<Mapped<Function, Argument<Index, Cells<T, Rank>>...>> = true;

/// The same node with a `LoadedRun` for each leaf.
template <int N, int Step, class T, int Rank>
KOKKOS_FORCEINLINE_FUNCTION auto load_run(const Cells<T, Rank>& cells, std::size_t first) {
  return cells.template load<N, Step>(first);
}

template <int N, int Step, class Function, std::size_t... Index, class... T, int... Rank>
KOKKOS_FORCEINLINE_FUNCTION Mapped<Function, Argument<Index, LoadedRun<T, N>>...> load_run(
    const Mapped<Function, Argument<Index, Cells<T, Rank>>...>& node, std::size_t first) {
  return {
      {load_run<N, Step>(static_cast<const Argument<Index, Cells<T, Rank>>&>(node).node, first)}...,
      node.function};
}

}  // namespace tilework::detail::vec
