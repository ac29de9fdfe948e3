// The calls that run a stencil, with or without a reduction.
#pragma once

#include <tilework/stencil/engine/filter/run.hpp>
#include <tilework/stencil/engine/run.hpp>

#include <tuple>

namespace tilework::stencil {

template <class... Operands>
struct Zip {
  std::tuple<Operands...> operands;
};

/// Several inputs, each an argument of the stencil, or several outputs for its `Values`.
template <class... Operands>
Zip<Operands...> zip(const Operands&... operands) {
  return {std::tuple<Operands...>(operands...)};
}

/// An input that the stencil gets as a number, that of its own cell. It may also be an output.
template <class View>
detail::Centre<View> centre(const View& view) {
  return {view};
}

namespace detail {

template <class Operand>
std::tuple<Operand> operands_of(const Operand& operand) {
  return std::tuple<Operand>(operand);
}

template <class... Operands>
const std::tuple<Operands...>& operands_of(const Zip<Operands...>& zipped) {
  return zipped.operands;
}

template <class Op>
concept IsStencil = std::is_base_of_v<Shape<Op::radius, Op::is_star>, Op>;

template <class Combine, class T>
auto reducer_for() {
  if constexpr (std::is_same_v<Combine, Plus>) {
    return vec::Total<std::conditional_t<std::is_same_v<T, float>, double, T>>{};
  } else {
    static_assert(std::is_same_v<Combine, Minimum> || std::is_same_v<Combine, Maximum>,
                  "A stencil reduces by tilework::Plus, Minimum or Maximum.");
    return vec::Bound<T, std::is_same_v<Combine, Maximum>>{};
  }
}

template <class Op, class... Ins>
ResultOf<Op, InputFor<Op, Ins>...> result_for(const std::tuple<Ins...>&);

/// The types of a call that reduces.
template <class In, class Out, class Op, class Combine>
struct ReductionTypes {
  static_assert(IsStencil<Op>,
                "A stencil that reduces derives from stencil::Star or stencil::Box.");
  using Result = decltype(result_for<Op>(operands_of(std::declval<In>())));
  using Outputs = std::remove_cvref_t<decltype(operands_of(std::declval<Out>()))>;
  using Reducer = decltype(reducer_for<Combine, image::ScalarOf<Result>>());
  static constexpr int count = image::channels_of<Result> - int(std::tuple_size_v<Outputs>);
  static_assert(count > 0, "A stencil that reduces returns more values than it has outputs.");
};

}  // namespace detail

/// Writes `op` of the cells of `in` to the same cells of `out`, rounded and saturated to its type.
///
/// Each operand is a View of rank 3 in any layout, or a `zip` of those, and all have the same
/// extents. Inputs may overlap outputs. Throws `std::invalid_argument`, with `out` untouched, for
/// other extents, outputs that overlap, and options that do not fit. Does not fence.
template <class Exec, class In, class Out, class Op>
void apply(const Exec& exec, const In& in, const Out& out, const Op& op,
           const Options& options = {}) {
  detail::Call call(exec, "tilework::stencil::apply");
  if constexpr (std::is_base_of_v<detail::Separable, Op>) {
    detail::run_separable(call, in, out, op, options);
  } else {
    static_assert(detail::IsStencil<Op>, "A stencil derives from stencil::Star or stencil::Box.");
    detail::run_stencil(call, detail::operands_of(in), detail::operands_of(out), op,
                        detail::NoTotals{}, options);
  }
  call.finish();
}

/// Like `apply`, for a stencil that returns more values than there are outputs. Returns each of the
/// others combined over the computed cells, as a number or as `Values`, and so fences. Floats are
/// summed as doubles, and integers in 64 bits.
template <class Exec, class In, class Out, class Op, class Combine>
auto reduce(const Exec& exec, const In& in, const Out& out, const Op& op, Combine,
            const Options& options = {}) {
  using Types = detail::ReductionTypes<In, Out, Op, Combine>;
  using Total = typename Types::Reducer::Partial;
  detail::Call call(exec, "tilework::stencil::reduce");
  image::PixelOf<Total, Types::count> result{};
  const detail::Totals<typename Types::Reducer, Types::count, Total> totals{
      reinterpret_cast<Total*>(call.returned(result)), 1};
  detail::run_stencil(call, detail::operands_of(in), detail::operands_of(out), op, totals, options);
  call.finish();
  return result;
}

/// The same into a View of rank 0, or of rank 1 with an element for each value. Does not fence.
template <class Exec, class In, class Out, class Op, class Combine, class View>
void reduce_into(const Exec& exec, const In& in, const Out& out, const Op& op, Combine,
                 const View& results, const Options& options = {}) {
  using Types = detail::ReductionTypes<In, Out, Op, Combine>;
  detail::Call call(exec, "tilework::stencil::reduce_into");
  detail::Totals<typename Types::Reducer, Types::count, detail::value_of<View>> totals{
      call.scalar(call.template view<detail::Access::write>(results),
                  detail::writing("the results", detail::Reach::scalar)),
      1};
  static_assert(detail::rank_of<View> <= 1, "The results go to a View of rank 0 or 1.");
  detail::require_same_extent(call.name(), {"the View for the results", results.size()},
                              {"the stencil's list of terms", Types::count});
  if constexpr (detail::rank_of<View> == 1) totals.stride = results.stride(0);
  detail::run_stencil(call, detail::operands_of(in), detail::operands_of(out), op, totals, options);
  call.finish();
}

TILEWORK_TAKES_NO_LABEL(apply)
TILEWORK_TAKES_NO_LABEL(reduce)
TILEWORK_TAKES_NO_LABEL(reduce_into)

}  // namespace tilework::stencil
