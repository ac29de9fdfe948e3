// Scans along the rows or the columns of a 2D View, in any layout.
#pragma once

#include <tilework/scan/cpu_axis.hpp>
#include <tilework/scan/prefix.hpp>

namespace tilework {

/// `rows` scans each row from its first column to its last, and `columns` each column.
enum class Along { rows, columns };

namespace detail::scan {

template <class T, class View>
Grid<T> grid_of(const View& view, Along along) {
  static_assert(rank_of<View> == 2, "A scan along rows or columns takes Views of rank 2.");
  const int axis = along == Along::rows ? 1 : 0;
  const std::size_t length = view.extent(axis);
  return {view.data(),
          length == 0 ? 0 : view.extent(1 - axis),
          {length == 0 ? 1 : length},
          view.stride(1 - axis),
          view.stride(axis)};
}

template <class T>
Footprint footprint_of(const Grid<T>& grid) {
  if (grid.lines == 0) return {};
  const auto start = reinterpret_cast<std::uintptr_t>(grid.data);
  const std::size_t length = grid.length.value;
  if (grid.line_stride > grid.stride) {
    return {start, grid.lines, grid.line_stride * sizeof(T),
            ((length - 1) * grid.stride + 1) * sizeof(T)};
  }
  return {start, length, grid.stride * sizeof(T),
          ((grid.lines - 1) * grid.line_stride + 1) * sizeof(T)};
}

/// A key for each element that changes from one line to the next.
struct LineNumbers {
  Divisor length;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(std::size_t i) const {
    return static_cast<std::uint32_t>(length.split(i).quotient);
  }
};

/// For lines whose own elements lie close together. With a `start` the scans are exclusive.
template <class Exec, class In, class T, class Op>
void scan_lines(const Exec& exec, Call call, const Grid<const In>& in, const Grid<T>& out,
                const Op& op, const Maybe<T>& start) {
  run(exec, call,
      make_job(in.lines * in.length.value, in, KeyChanges<LineNumbers, EqualTo>{{in.length}, {}},
               SegmentRule<T, Op>{op, start, start.exists}, dense_sink(out)));
}

/// For lines that lie side by side: one work item walks one of them through a band of steps.
template <class In, class T, class Op, bool Writes>
struct BandScan {
  static constexpr std::size_t steps = 64;

  Grid<const In> in;
  Grid<T> out;
  Grid<T> bands;  ///< Each band's total, which is scanned before the pass that `Writes`.
  Op op;
  Maybe<T> start;

  KOKKOS_FUNCTION void operator()(std::size_t item) const {
    const std::size_t band = item / in.lines;
    const std::size_t line = item % in.lines;
    const std::size_t begin = band * steps;
    const std::size_t end = begin + steps < in.length.value ? begin + steps : in.length.value;
    const Maybe<T> before =
        Writes && band > 0 ? Maybe<T>{start.then(bands(line, band - 1), op), true} : start;

    T local = static_cast<T>(in(line, begin));
    if (Writes) out(line, begin) = start.exists ? before.value : before.then(local, op);
    for (std::size_t i = begin + 1; i < end; ++i) {
      const T previous = local;
      local = static_cast<T>(op(previous, static_cast<T>(in(line, i))));
      if (Writes) out(line, i) = before.then(start.exists ? previous : local, op);
    }
    if (!Writes) bands(line, band) = local;
  }
};

template <class Exec, class In, class T, class Op>
void scan_in_bands(const Exec& exec, Call call, const Grid<const In>& in, const Grid<T>& out,
                   const Op& op, const Maybe<T>& start) {
  using Fold = BandScan<In, T, Op, false>;
  using Policy =
      Kokkos::RangePolicy<typename Exec::execution_space, Kokkos::IndexType<std::size_t>>;
  const std::size_t folded = (in.length.value - 1) / Fold::steps;
  Scratch scratch(exec);
  Grid<T> bands{nullptr, in.lines, {folded == 0 ? 1 : folded}, folded, 1};
  if (folded > 0) {
    bands.data = scratch.template get<T>("tilework::scan::bands", in.lines * folded);
    Kokkos::parallel_for(call.label, Policy(exec, 0, in.lines * folded),
                         Fold{in, out, bands, op, start});
    scan_lines(exec, call, Grid<const T>{bands.data, bands.lines, bands.length, folded, 1}, bands,
               op, Maybe<T>{});
  }
  Kokkos::parallel_for(call.label, Policy(exec, 0, in.lines * (folded + 1)),
                       BandScan<In, T, Op, true>{in, out, bands, op, start});
}

template <class Exec, class In, class Out, class Op, class Init>
void axis_scan(const Exec& exec, Call call, Along along, const In& in, Out& out, const Op& op,
               const Init& init) {
  const auto& from = read_view(exec, in);
  const auto& to = update_view(exec, out);
  require_same_extent(call.name(), {"the input's first axis", from.extent(0)},
                      {"the output's", to.extent(0)});
  require_same_extent(call.name(), {"the input's second axis", from.extent(1)},
                      {"the output's", to.extent(1)});
  using T = value_of<decltype(to)>;
  const auto source = grid_of<const value_of<decltype(from)>>(from, along);
  const auto target = grid_of<T>(to, along);
  if (source.lines == 0) return;
  const bool is_in_place = static_cast<const void*>(source.data) == target.data &&
                           sizeof(*source.data) == sizeof(T) && source.stride == target.stride &&
                           source.line_stride == target.line_stride;
  if (!is_in_place) require_apart(call.name(), "the input and the output", source, target);

  const auto known = known_operator<T>(op);
  const Maybe<T> start = start_from<T>(init);
  const bool lie_side_by_side = source.lines > 1 && source.line_stride < source.stride;
  if constexpr (executor_for<Exec> == Executor::cpu) {
    if (lie_side_by_side) return scan_across_on_cpu(exec, call.label, source, target, known, start);
    scan_lines_on_cpu(exec, call.label, source, target, known, start);
  } else {
    if (lie_side_by_side && source.lines >= 4)
      return scan_in_bands(exec, call, source, target, known, start);
    scan_lines(exec, call, source, target, known, start);
  }
}

}  // namespace detail::scan

/// The inclusive scan of each row or each column. Otherwise as `inclusive_scan`.
template <class Exec, class In, class Out, class Op = Plus>
void inclusive_scan_2d(const Exec& exec, Along along, const In& in, Out&& out, const Op& op = {}) {
  detail::scan::axis_scan(exec, {"tilework::inclusive_scan_2d"}, along, in, out, op,
                          detail::scan::NoInit{});
}

/// The exclusive scan of each row or each column, each from `init`.
template <class Exec, class In, class Out, class Init, class Op = Plus>
void exclusive_scan_2d(const Exec& exec, Along along, const In& in, Out&& out, const Init& init,
                       const Op& op = {}) {
  detail::scan::axis_scan(exec, {"tilework::exclusive_scan_2d"}, along, in, out, op, init);
}

}  // namespace tilework
