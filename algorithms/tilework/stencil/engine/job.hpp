// One call of a stencil, in a form that knows no machine.
//
// An executor gives `evaluate` a reader for each input, writes the first values of the result to
// the outputs, and adds the others, the terms, to a partial of the job's `Totals`.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/image/engine/list.hpp>
#include <tilework/stencil/engine/grid.hpp>
#include <tilework/vector/engine/reducers.hpp>

#include <utility>

namespace tilework::stencil::detail {

TILEWORK_CALLS_EITHER_SIDE
template <class Visit, int... Index>
KOKKOS_FORCEINLINE_FUNCTION void visit_numbers([[maybe_unused]] const Visit& visit,
                                               std::integer_sequence<int, Index...>) {
  (visit(std::integral_constant<int, Index>{}), ...);
}

/// Calls `visit` with each number below `Count` as a constant.
template <int Count, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_number(const Visit& visit) {
  visit_numbers(visit, std::make_integer_sequence<int, Count>{});
}

/// An input of which the stencil gets a window, or with `IsCentre` just its own cell's number.
template <class T, int Radius, bool IsCentre>
struct Input : Volume<const T> {
  static constexpr int radius = Radius;
  static constexpr bool is_centre = IsCentre;

  T outside;
};

/// Stands for the list of outputs where there is none.
struct NoOutputs {};

template <class Outputs>
inline constexpr int count_of = 0;
template <class... Items>
inline constexpr int count_of<List<Items...>> = sizeof...(Items);

/// Numbers that a reducer takes at once.
template <class T, int Size>
struct Terms {
  static constexpr int size = Size;

  const T* first;

  KOKKOS_FORCEINLINE_FUNCTION T operator[](int k) const { return first[k]; }
};

/// `Count` reductions by one of the vector engine's reducers, and where they go.
template <class Rule, int Count, class Target>
struct Totals {
  static constexpr int count = Count;
  using Reducer = Rule;
  using Partial = Values<typename Rule::Partial, Count>;

  Target* target;
  std::int64_t stride;

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() {
    Partial partial;
    TILEWORK_UNROLL
    for (int k = 0; k < Count; ++k) partial[k] = Rule::identity();
    return partial;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Partial join(Partial a, const Partial& b) {
    TILEWORK_UNROLL
    for (int k = 0; k < Count; ++k) a[k] = Rule::join(a[k], b[k]);
    return a;
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Partial& total) const {
    TILEWORK_UNROLL
    for (int k = 0; k < Count; ++k) target[k * stride] = static_cast<Target>(total[k]);
  }
};

struct NoTotals {
  static constexpr int count = 0;
  struct Partial {};

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() { return {}; }
};

template <class Op, class Walk, class In, class Reader>
KOKKOS_FORCEINLINE_FUNCTION auto argument(const Reader& reader, [[maybe_unused]] const Cell& cell) {
  if constexpr (In::is_centre) {
    return unshared(reader(0, 0, 0));
  } else {
    return Window<Shape<Op::radius, Op::is_star>, Walk, Reader>{reader, cell};
  }
}

/// Reads a volume, where no offset leaves it.
template <class T>
struct InnerReader {
  using value_type = T;

  Volume<const T> from_first;
  int plane;  ///< The centre lies this far behind the first cell.

  KOKKOS_FORCEINLINE_FUNCTION T operator()(int da, int db, int dc) const {
    return from_first.at({da, db, plane + dc});
  }
};

/// What `Op` returns for the `Inputs`.
template <class Op, class... Inputs>
using ResultOf = decltype(std::declval<const Op&>()(argument<Op, LeftOrder, Inputs>(
    std::declval<InnerReader<typename Inputs::value_type>>(), Cell{})...));

template <class Stencil, class Outputs, class TotalsOrNone, class... Inputs>
struct Job : TotalsOrNone {
  using Op = Stencil;
  using Reductions = TotalsOrNone;
  using Result = ResultOf<Op, Inputs...>;
  using Partial = typename Reductions::Partial;
  static constexpr int input_count = sizeof...(Inputs);
  static constexpr int output_count = count_of<Outputs>;
  static constexpr int term_count = Reductions::count;
  static constexpr bool has_result = term_count > 0;
  static constexpr std::size_t input_bytes = (... + sizeof(Inputs::outside));  ///< Of a cell.

  Grid grid;
  List<Inputs...> inputs;
  TILEWORK_MAY_BE_EMPTY Outputs outputs;
  TILEWORK_MAY_BE_EMPTY Op op;

  /// The same job with its axes in the order of a walk, as the members below take them.
  template <class Walk>
  Job walked() const {
    Job job = *this;
    job.grid = grid.template walked<Walk>();
    const auto turn = [](auto& volume) { volume.stride = Walk::walked(volume.stride); };
    for_each_number<input_count>([&](auto i) { turn(item<i>(job.inputs)); });
    for_each_number<output_count>([&](auto i) { turn(item<i>(job.outputs)); });
    return job;
  }

  template <class Walk, class... Readers>
  KOKKOS_FORCEINLINE_FUNCTION static Result evaluate(const Op& op, const Cell& cell,
                                                     const Readers&... readers) {
    return op(argument<Op, Walk, Inputs>(readers, cell)...);
  }

  /// Makes the cell at `offset` the first of each target.
  template <int Index = 0>
  KOKKOS_FORCEINLINE_FUNCTION static void shift_targets([[maybe_unused]] Outputs& targets,
                                                        [[maybe_unused]] const Cell& offset) {
    if constexpr (Index < output_count) {
      item<Index>(targets).data = in_global_memory(&item<Index>(targets).at(offset));
      shift_targets<Index + 1>(targets, offset);
    }
  }

  template <int Index = 0>
  KOKKOS_FORCEINLINE_FUNCTION static void deliver(const Result& result, const Outputs& targets,
                                                  const Cell& cell, Partial& partial) {
    image::ScalarOf<Result> value = image::channel(result, Index);
    if constexpr (Index < output_count) {
      auto& target = item<Index>(targets).at(cell);
      target = image::saturate<std::remove_reference_t<decltype(target)>>(value);
    } else {
      Reductions::Reducer::add(partial[Index - output_count], Terms<decltype(value), 1>{&value});
    }
    if constexpr (Index + 1 < output_count + term_count)
      deliver<Index + 1>(result, targets, cell, partial);
  }
};

}  // namespace tilework::stencil::detail
