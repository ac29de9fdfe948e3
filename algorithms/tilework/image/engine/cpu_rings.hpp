// The CPU executor's pipeline. Each pass pulls rows from a ring, which keeps the last few that the
// pass before it made. A maker of rows has a `Format`, and `make(y, out)` for the columns that it
// was built with.
#pragma once

#include <tilework/image/engine/cpu_row.hpp>
#include <tilework/image/engine/stage.hpp>

#include <algorithm>
#include <climits>
#include <memory>
#include <vector>

namespace tilework::image::detail {

/// The widest strip of an image that goes through the rings at once, and the widest halo that the
/// later stages of a chain may add to each side.
inline constexpr int cpu_strip_pixels = 8192;
inline constexpr int cpu_fused_radius = 32;

struct Columns {
  int first;
  int count;
};

/// The memory of a ring, and which row each slot holds.
class RowSlots {
 public:
  RowSlots(int count, std::size_t row_bytes)
      // An odd number of cache lines, so that the rows fall into different sets.
      : pitch_(((row_bytes + cpu::line_bytes - 1) / cpu::line_bytes) | 1),
        lines_(new Line[pitch_ * count]),
        held_(count, INT_MIN) {}

  /// The slot of row `y`, and whether the row has yet to be made.
  std::pair<void*, bool> claim(int y) {
    const int slot = wrapped(y, static_cast<int>(held_.size()));
    return {&lines_[slot * pitch_], std::exchange(held_[slot], y) != y};
  }

 private:
  struct alignas(cpu::line_bytes) Line {
    char byte[cpu::line_bytes];
  };

  std::size_t pitch_;
  std::unique_ptr<Line[]> lines_;
  std::vector<int> held_;
};

template <class Maker>
class Ring {
  using Format = typename Maker::Format;
  using T = typename Format::Scalar;

 public:
  template <class Pass>
  Ring(Maker maker, const Pass& reader, int pixels)
      : maker_(std::move(maker)),
        slots_(2 * reader.radius_y + 1,
               sizeof(T) * ((pixels * Format::elements + fold_chunk) * Format::element_stride +
                            (Format::values - 1) * Format::value_stride)),
        rows_(2 * reader.radius_y + 1),
        radius_x_(reader.radius_x),
        may_borrow_(!is_fold<Pass>) {}

  /// The window of the first pixel that the reader computes in row `y`.
  RowWindow<Format> window(int x, int y) {
    const int count = static_cast<int>(rows_.size());
    for (int i = 0; i < count; ++i) rows_[i] = row(y - count / 2 + i);
    return {&rows_[count / 2], radius_x_ * Format::elements, x, y};
  }

  /// The last row of memory that the window of row `y` reads.
  Upcoming upcoming([[maybe_unused]] int y) const {
    if constexpr (requires { maker_.surface; }) {
      return upcoming_row(maker_.surface, maker_.edge.inside().first, y + int(rows_.size()) / 2);
    } else {
      return {};
    }
  }

 private:
  const T* row(int y) {
    if constexpr (requires { maker_.borrow(y); }) {
      if (const T* in_place = may_borrow_ ? maker_.borrow(y) : nullptr) return in_place;
    }
    const auto [slot, is_missing] = slots_.claim(y);
    if (is_missing) maker_.make(y, static_cast<T*>(slot));
    return static_cast<T*>(slot);
  }

  Maker maker_;
  RowSlots slots_;
  std::vector<const T*> rows_;
  int radius_x_;
  bool may_borrow_;
};

template <class T>
struct RowBorder {
  Border border;
  T outside;
  int width;
  int height;
  Columns columns;

  /// Those of `columns` that lie in the image.
  Columns inside() const {
    const int first = greater(columns.first, 0);
    return {first, lesser(columns.first + columns.count, width) - first};
  }

  /// Sets the pixels of `out` beyond the image's sides, from `read(column, channel)`.
  template <int Channels, class Read>
  void fill_sides(T* out, const Read& read) const {
    const auto fill = [&](int begin, int end) {
      for (int x = begin; x < end; ++x) {
        const int from = border_index(x, width, border);
        for (int c = 0; c < Channels; ++c) {
          out[(x - columns.first) * Channels + c] = from < 0 ? outside : read(from, c);
        }
      }
    };
    fill(columns.first, 0);
    fill(width, columns.first + columns.count);
  }
};

template <class Node>
auto row_border(const Node& node, const Boundary& boundary, Columns columns) {
  using T = typename Node::Scalar;
  return RowBorder<T>{boundary.border, saturate<T>(boundary.value), node.width, node.height,
                      columns};
}

/// Any row of an image, inside or outside, as an operator that sees `Values` channels reads it.
template <class Input, int Values>
struct SurfaceRows {
  using T = typename Input::Scalar;
  static constexpr int channels = Input::channels;
  using Format = RowFormat<T, Values, channels / Values>;

  Input surface;
  RowBorder<T> edge;

  const T* borrow(int y) const {
    const bool is_whole = is_inside(y, edge.height) && edge.inside().count == edge.columns.count;
    return is_whole && surface.is_packed() ? &surface.at(edge.columns.first, y) : nullptr;
  }

  __attribute__((noinline)) void make(int y, T* out) const {
    y = border_index(y, edge.height, edge.border);
    if (y < 0) return void(std::fill_n(out, edge.columns.count * channels, edge.outside));
    const auto [first, count] = edge.inside();
    T* middle = out + (first - edge.columns.first) * channels;
    if (surface.is_packed()) {
      std::memcpy(middle, &surface.at(first, y), sizeof(T) * count * channels);
    } else {
      const Input from = surface;
      for (int x = 0; x < count; ++x) {
        for (int c = 0; c < channels; ++c) middle[x * channels + c] = from.at(first + x, y, c);
      }
    }
    edge.template fill_sides<channels>(out, [&](int x, int c) { return surface.at(x, y, c); });
  }
};

/// The same for the result of a stage. It repeats under `Border::wrap`, and so is simply computed.
template <class Maker, int Values>
struct BorderedRows {
  using T = typename Maker::Format::Scalar;
  static constexpr int channels = Maker::Format::values * Maker::Format::elements;
  using Format = RowFormat<T, Values, channels / Values>;

  Maker maker;
  RowBorder<T> edge;

  void make(int y, T* out) {
    y = border_index(y, edge.height, edge.border);
    if (y < 0) return void(std::fill_n(out, edge.columns.count * channels, edge.outside));
    if (edge.border == Border::wrap) return maker.make(y, out);
    maker.make(y, out + (edge.inside().first - edge.columns.first) * channels);
    edge.template fill_sides<channels>(
        out, [&](int x, int c) { return out[(x - edge.columns.first) * channels + c]; });
  }
};

template <class Pass, class OutFormat, class... Rings>
struct PassRows {
  using Format = OutFormat;

  const Pass& pass;
  List<Rings...> rings;
  Columns columns;
  int period;  ///< Columns are counted modulo this, so a functor sees only those of the image.

  /// `next` is where the following row will go.
  void make(int y, typename Format::Scalar* out, const Upcoming& next = {}) {
    spread_on_host(rings, [&](auto&... ring) {
      const Upcoming sources[] = {ring.upcoming((y + 1) * shrink)...};
      compute(out, next, sources, ring.window(0, y * shrink)...);
    });
  }

 private:
  static constexpr int shrink = shrink_of<Pass>;

  template <class... Windows>
  void compute(typename Format::Scalar* out, const Upcoming& next,
               const Upcoming (&sources)[sizeof...(Rings)], const Windows&... windows) const {
    const int chunk = chunk_pixels(greater(next.pixel_bytes, sources[0].pixel_bytes));
    for (int done = 0; done < columns.count;) {
      const int x = period == 0 ? 0 : wrapped(columns.first + done, period);
      const int count =
          lesser(lesser(columns.count - done, chunk), period == 0 ? chunk : period - x);
      for (const Upcoming& source : sources) source.prefetch(done * shrink, count * shrink);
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

template <int Values, class Input>
auto input_rows(const Input& input, const Boundary& boundary, Columns columns) {
  const auto edge = row_border(input, boundary, columns);
  if constexpr (is_stage<Input>) {
    auto maker = stage_rows<typename Input::Scalar>(
        input, boundary.border == Border::wrap ? columns : edge.inside());
    return BorderedRows<decltype(maker), Values>{std::move(maker), edge};
  } else {
    return SurfaceRows<Input, Values>{input, edge};
  }
}

template <class Format, class Pass, class... Makers>
auto reading(const Pass& pass, Columns columns, int period, int pixels, Makers... makers) {
  return PassRows<Pass, Format, Ring<Makers>...>{
      pass, list_of(Ring<Makers>(std::move(makers), pass, pixels)...), columns, period};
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
        (cpu_strip_pixels * Node::shrink + 4 * cpu_fused_radius + 16) * Node::elements;
    using Planes = RowFormat<ScalarOf<Value>, channels_of<Value>, Node::elements, plane>;
    const Columns needed = needed_by(op.last);
    return reading<Format>(op.last, columns, 0, needed.count,
                           pass_rows<Planes>(stage, op.before, needed, 0));
  } else {
    const Columns needed = needed_by(op);
    return spread_on_host(stage.inputs, [&]<class... Inputs>(const Inputs&... inputs) {
      return reading<Format>(
          op, columns, period, needed.count,
          input_rows<seen_channels<typename Node::Op, Inputs>>(inputs, stage.boundary, needed)...);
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
