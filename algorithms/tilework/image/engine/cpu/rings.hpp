// The CPU executor's pipeline. Each pass pulls rows from a ring, which keeps the last few that the
// pass before it made. A maker of rows has a `Format`, and `make(y, out)` for the columns that it
// was built with.
#pragma once

#include <tilework/image/engine/cpu/borders.hpp>
#include <tilework/image/engine/cpu/next_row.hpp>
#include <tilework/image/engine/cpu/paired_bytes.hpp>
#include <tilework/image/engine/cpu/row_slots.hpp>
#include <tilework/image/engine/stage.hpp>

#include <climits>
#include <utility>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// The widest strip of an image that goes through the rings at once, and the widest halo that the
/// later stages of a chain may add to each side.
inline constexpr int cpu_strip_pixels = 8192;
inline constexpr int cpu_fused_radius = 32;

/// The rows of `Maker` around the one that a pass computes. A fold reads past their ends.
template <class Maker, bool IsForFold>
class Ring {
  using Format = typename Maker::Format;
  using T = typename Format::Scalar;

 public:
  TILEWORK_NO_INLINE Ring(Maker maker, Radii radii, int pixels)
      : maker_(std::move(maker)),
        radii_(radii),
        skipped_(wrapped(-Format::offset(maker_.edge.lead(), 0), cpu::line_bytes / sizeof(T))),
        slots_(2 * radii.y + 1,
               sizeof(T) * (skipped_ + Format::offset(pixels - 1, Format::channels - 1) + 1) +
                   (IsForFold ? fold_chunk : 0)),
        rows_(2 * radii.y + 1 + most_slide) {
    // Stray bits may be subnormal numbers, which are slow.
    if constexpr (IsForFold) slots_.clear();
  }

  /// The window of the first pixel that the pass computes in row `y`.
  RowWindow<Format> window(int y) {
    const int count = 2 * radii_.y + 1;
    const int moved = y - std::exchange(y_, y);
    const bool slides = moved > 0 && moved < count && slid_ + moved <= most_slide;
    slid_ = slides ? slid_ + moved : 0;
    const T** rows = &rows_[slid_];
    for (int i = slides ? count - moved : 0; i < count; ++i) rows[i] = row(y - radii_.y + i);
    return {rows + radii_.y, radii_.x * Format::elements, 0, y};
  }

  /// The last row of memory that the window of row `y` reads.
  NextRow next_after([[maybe_unused]] int y) const {
    if constexpr (requires { maker_.surface; }) {
      return next_row(maker_.surface, maker_.edge.inside().first, y + radii_.y);
    } else {
      return {};
    }
  }

 private:
  /// The window slides this far along `rows_`, before it looks up all its rows again.
  static constexpr int most_slide = 64;

  const T* row(int y) {
    if constexpr (!IsForFold && requires { maker_.surface; }) {
      if (const T* in_place = maker_.borrow(y)) return in_place;
    }
    const auto [slot, is_missing] = slots_.claim(y);
    T* const first = static_cast<T*>(slot) + skipped_;
    if (is_missing) maker_.make(y, first);
    return first;
  }

  Maker maker_;
  Radii radii_;
  int skipped_;  ///< Of each slot, so that the columns inside the image start a cache line.
  RowSlots slots_;
  std::vector<const T*> rows_;
  int slid_ = 0;
  int y_ = INT_MAX / 2;
};

template <class Pass, class OutFormat, class... Rings>
struct PassRows {
  using Format = OutFormat;

  const Pass& pass;
  List<Rings...> rings;
  Columns columns;
  int period;  ///< Columns are counted modulo this, so a functor sees only those of the image.

  /// `next` is where the following row will go.
  void make(int y, typename Format::Scalar* out, const NextRow& next = {}) {
    spread_on_host(rings, [&](auto&... ring) {
      const NextRow sources[] = {ring.next_after((y + 1) * shrink)...};
      compute(out, next, sources, ring.window(y * shrink)...);
    });
  }

 private:
  static constexpr int shrink = shrink_of<Pass>;

  template <class... Windows>
  void compute(typename Format::Scalar* out, const NextRow& next,
               const NextRow (&sources)[sizeof...(Rings)], const Windows&... windows) const {
    const int chunk = chunk_pixels(greater(next.pixel_bytes, sources[0].pixel_bytes));
    for (int done = 0; done < columns.count;) {
      const int x = period == 0 ? 0 : wrapped(columns.first + done, period);
      const int count =
          lesser(lesser(columns.count - done, chunk), period == 0 ? chunk : period - x);
      for (const NextRow& source : sources) source.prefetch(done * shrink, count * shrink);
      next.prefetch(done, count);
      const int skipped = done * Format::elements;
      compute_row<Format>(pass, out + skipped * Format::element_stride, count,
                          windows.moved(skipped * shrink, x * shrink)...);
      done += count;
    }
  }
};

template <class Stored, class Node>
auto stage_rows(const Node& stage, Columns columns);

/// The rows of `input` as `Op` reads them. A fold's are converted once, and not at each tap.
template <class Op, class Input>
auto input_rows(const Input& input, const Boundary& boundary, Columns columns) {
  constexpr int values = seen_channels<Op, Input>;
  if constexpr (is_stage<Input>) {
    RowBorder<typename Input::Scalar> edge(input, boundary, columns);
    const bool is_wrapped = boundary.border == Border::wrap;
    auto maker = stage_rows<typename Input::Scalar>(input, is_wrapped ? columns : edge.inside());
    return BorderedRows<decltype(maker), values>{std::move(maker), std::move(edge), is_wrapped};
  } else if constexpr (is_fold<Op>) {
    return SurfaceRows<Input, values, typename Op::Total>{input, {input, boundary, columns}};
  } else {
    return SurfaceRows<Input, values>{input, {input, boundary, columns}};
  }
}

template <class Format, class Pass, class... Makers>
auto reading(const Pass& pass, Columns columns, int period, int pixels, Makers... makers) {
  const Radii radii{pass.radius_x, pass.radius_y};
  return PassRows<Pass, Format, Ring<Makers, is_fold<Pass>>...>{
      pass, list_of(Ring<Makers, is_fold<Pass>>(std::move(makers), radii, pixels)...), columns,
      period};
}

/// The rows of `op`, which is the operator of `stage` or its first passes.
template <class Format, class Node, class Op>
auto pass_rows(const Node& stage, const Op& op, Columns columns, int period) {
  const auto needed_by = [&](const auto& pass) {
    return Columns{columns.first * shrink_of<Op> - pass.radius_x,
                   (columns.count - 1) * shrink_of<Op> + 1 + 2 * pass.radius_x};
  };
  if constexpr (is_passes<Op>) {
    using Window = GlobalWindow<typename Node::First::Scalar,
                                seen_channels<typename Node::Op, typename Node::First>>;
    using Value = decltype(op.before(std::declval<const Window&>()));
    // A constant distance between the planes tells the compiler that they do not overlap.
    constexpr int plane =
        (cpu_strip_pixels * Node::shrink + 4 * cpu_fused_radius + 64) * Node::elements;
    using Planes = RowFormat<ScalarOf<Value>, channels_of<Value>, Node::elements, plane>;
    const Columns needed = needed_by(op.last);
    const Border border = stage.boundary.border;
    const bool repeats =
        op.before.radius_x == 0 && border != Border::wrap && border != Border::constant;
    RowBorder<ScalarOf<Value>> edge(stage.inputs.head, stage.boundary, needed);
    const Columns read = repeats ? edge.inside() : needed;
    if constexpr (takes_bytes_in_pairs<Op, Format>) {
      auto input = input_rows<Op>(stage.inputs.head, stage.boundary, read);
      using Input = Ring<decltype(input), false>;
      return PairedRows<Op, Format, Input, plane / 2>{
          op,
          Input(std::move(input), {0, Op::radius_y}, read.count),
          std::move(edge),
          repeats,
          read.count,
          columns.count};
    } else {
      auto maker = pass_rows<Planes>(stage, op.before, read, 0);
      return reading<Format>(
          op.last, columns, 0, needed.count,
          RepeatedRows<decltype(maker)>{std::move(maker), std::move(edge), repeats});
    }
  } else {
    const Columns needed = needed_by(op);
    return spread_on_host(stage.inputs, [&](const auto&... inputs) {
      return reading<Format>(op, columns, period, needed.count,
                             input_rows<typename Node::Op>(inputs, stage.boundary, needed)...);
    });
  }
}

/// The rows of a stage's result, with channels of type `Stored`.
template <class Stored, class Node>
auto stage_rows(const Node& stage, Columns columns) {
  using Format = RowFormat<Stored, Node::channels / Node::elements, Node::elements>;
  return pass_rows<Format>(stage, stage.op, columns, stage.width);
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
