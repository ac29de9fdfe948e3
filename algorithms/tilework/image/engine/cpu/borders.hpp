// The CPU executor's makers of rows that reach outside the image, and so apply the border rule.
#pragma once

#include <tilework/image/engine/cpu/row.hpp>
#include <tilework/image/engine/surface.hpp>

#include <algorithm>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

struct Columns {
  int first;
  int count;
};

/// Copies `columns` of row `y`, with the channels of each pixel side by side.
template <class Input, class T>
void pack_row(const Input from, int y, Columns columns, T* out) {
  constexpr int channels = Input::channels;
  const auto [first, count] = columns;
  if (from.is_packed()) {
    std::copy_n(from.row(y) + first * channels, count * channels, out);
    return;
  }
  for (int x = 0; x < count; ++x) {
    for (int c = 0; c < channels; ++c) out[x * channels + c] = from.at(first + x, y, c);
  }
}

/// The border of rows of `T` that hold `columns` of an image or a stage.
template <class T>
class RowBorder {
 public:
  template <class Node>
  RowBorder(const Node& node, const Boundary& boundary, Columns columns)
      : RowBorder(node.width, node.height, boundary.border,
                  saturate<typename Node::Scalar>(boundary.value), columns) {}

  /// Those of the columns that lie in the image, and how many come before them.
  Columns inside() const { return inside_; }
  int lead() const { return inside_.first - columns_.first; }
  bool has_sides() const { return !sides_.empty(); }

  /// The row of the image that stands at `y`. If the constant does, fills `out` and returns -1.
  template <class Format>
  int source_row(int y, T* out) const {
    y = border_index(y, height_, border_);
    if (y < 0) std::fill_n(out, columns_.count * Format::channels, constant_);
    return y;
  }

  /// Sets the pixels of `out` beyond the image's sides, from `read(column, channel)`.
  template <class Format, class Read>
  void fill_sides(T* out, const Read& read) const {
    const T constant = constant_;
    for (const auto [place, column] : sides_) {
      for (int c = 0; c < Format::channels; ++c) {
        out[Format::offset(place, c)] = column < 0 ? constant : read(column, c);
      }
    }
  }

  /// The same from the other pixels of `out`. Not for `Border::wrap`, which may need farther ones.
  template <class Format>
  void repeat_sides(T* out) const {
    fill_sides<Format>(out, [out, first = columns_.first](int x, int c) {
      return out[Format::offset(x - first, c)];
    });
  }

 private:
  TILEWORK_NO_INLINE
  RowBorder(int width, int height, Border border, T constant, Columns columns)
      : border_(border),
        constant_(constant),
        height_(height),
        columns_(columns),
        inside_{greater(columns.first, 0),
                lesser(columns.first + columns.count, width) - greater(columns.first, 0)},
        sides_(columns.count - inside_.count) {
    for (int n = 0; n < std::ssize(sides_); ++n) {
      const int place = n < lead() ? n : n + inside_.count;
      sides_[n] = {place, border_index(columns.first + place, width, border)};
    }
  }

  struct Side {
    int place;
    int column;
  };

  Border border_;
  T constant_;
  int height_;
  Columns columns_;
  Columns inside_;
  std::vector<Side> sides_;
};

/// Any row of an image, inside or outside, as an operator that sees `Values` channels of `T` reads
/// it.
template <class Input, int Values, class T = typename Input::Scalar>
struct SurfaceRows {
  static constexpr int channels = Input::channels;
  using Format = RowFormat<T, Values, channels / Values>;

  Input surface;
  RowBorder<T> edge;

  /// The row where it lies, if it needs no change.
  const T* borrow(int y) const {
    const bool is_whole = is_inside(y, surface.height) && !edge.has_sides() && surface.is_packed();
    return is_whole ? surface.row(y) + edge.inside().first * channels : nullptr;
  }

  TILEWORK_NO_INLINE void make(int y, T* out) const {
    y = edge.template source_row<Format>(y, out);
    if (y < 0) return;
    const Input from = surface;
    pack_row(from, y, edge.inside(), out + edge.lead() * channels);
    edge.template fill_sides<Format>(out, [&](int x, int c) { return from.at(x, y, c); });
  }
};

/// The same for the result of a stage. It repeats under `Border::wrap`, and so is simply computed.
template <class Maker, int Values>
struct BorderedRows {
  using T = typename Maker::Format::Scalar;
  using Format = RowFormat<T, Values, Maker::Format::channels / Values>;

  Maker maker;
  RowBorder<T> edge;
  bool is_wrapped;

  void make(int y, T* out) {
    y = edge.template source_row<Format>(y, out);
    if (y < 0) return;
    maker.make(y, is_wrapped ? out : out + Format::offset(edge.lead(), 0));
    if (!is_wrapped) edge.template repeat_sides<Format>(out);
  }
};

/// The rows of a pass that reads single columns. Where the border repeats a nearby column, so does
/// the result. The pass can then keep inside the image, and read its rows where they lie.
template <class Maker>
struct RepeatedRows {
  using Format = typename Maker::Format;
  using T = typename Format::Scalar;

  Maker maker;
  RowBorder<T> edge;
  bool repeats;

  void make(int y, T* out) {
    maker.make(y, repeats ? out + Format::offset(edge.lead(), 0) : out);
    if (repeats) edge.template repeat_sides<Format>(out);
  }
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
