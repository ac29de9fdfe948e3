// The GPU executor's kernel for one small window on a small or narrow image: a thread for each
// short column of pixels, whose windows share their loads.
//
// The time of such a call is that of one thread, which in a tile takes about a thousand steps.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/gpu_family.hpp>
#include <tilework/image/engine/stage.hpp>

namespace tilework::image::detail {

/// `border_index` without branches, for places less than `size` away from the image. There every
/// border is a straight line.
struct NearBorder {
  int size;
  int before;
  int after;
  int slope;

  NearBorder(int extent, Border border)
      : size(extent),
        before(border_index(-1, size, border)),
        after(border_index(size, size, border)),
        slope(before - border_index(-2, size, border)) {}

  KOKKOS_FORCEINLINE_FUNCTION int operator()(int index) const {
    const int low = before + slope * (index + 1);
    const int high = after + slope * (index - size);
    return index < 0 ? low : index < size ? index : high;
  }
};

/// A window on `Values` channels of an image, from channel `first` on. It lies `below` rows under
/// `y`, and `Rows` rows from `y` on are inside the image.
template <class Input, int Values, int Rows>
struct NearWindow {
  const Input& image;
  const NearBorder& across;
  const NearBorder& down;
  typename Input::Scalar constant;
  int x;
  int y;
  int below;
  int first;

  // A sanitized CPU build would inline this for every tap too.
  TILEWORK_INLINE_ON_DEVICE KOKKOS_FUNCTION auto operator()(int dx, int dy) const {
    const int i = dx == 0 ? x : across(x + dx);
    const bool is_near = is_inside(below + dy, Rows);
    const int j = is_near ? y + (below + dy) : down(y + (below + dy));
    const unsigned offset =
        greater(j, 0) * unsigned(image.row_stride) + greater(i, 0) * Input::channels;
    const auto pixel = gather<Values>(image.data + offset + first, 1);
    const auto outside = uniform_pixel<Values>(constant);
    return (dx != 0 && i < 0) || (!is_near && j < 0) ? outside : pixel;
  }
  KOKKOS_FORCEINLINE_FUNCTION int column() const { return x; }
  KOKKOS_FORCEINLINE_FUNCTION int row() const { return y + below; }
};

/// The values that the windows of `rows` pixels, one under another, read.
template <class Node, class Op = typename Node::Op>
constexpr int reads_of_column(int rows) {
  return (2 * Op::radius_x + 1) * (2 * Op::radius_y + 1 + (rows - 1) * Node::shrink) *
         Node::First::channels;
}

/// The pixels of a thread. With more values in registers, four would spill on an AMD GPU.
template <class Op, class... Inputs>
constexpr int column_pixels(std::type_identity<Stage<Op, Inputs...>>) {
  constexpr int held_bytes =
      (0 + ... + (Inputs::channels * sizeof(RealFor<typename Inputs::Scalar>)));
  constexpr int radius = greater(Op::radius_x, Op::radius_y);
  return (radius == 0 && held_bytes <= 32) || (radius == 1 && held_bytes <= 12) ? 4 : 1;
}

/// For a stage on packed images of less than 2^32 elements, and a single target of at least `rows`.
template <class Node, class Output>
struct PixelTeam {
  static constexpr bool starts_early = true;
  static constexpr int threads = 256;
  static constexpr int rows = column_pixels(std::type_identity<Node>{});

  Node stage;
  Output sink;
  NearBorder across;
  NearBorder down;

  template <class Input>
  KOKKOS_FORCEINLINE_FUNCTION auto window(const Input& input, int x, int y, int index) const {
    return NearWindow<Input, seen_channels<typename Node::Op, Input>,
                      (rows - 1) * Node::shrink + 1>{
        input,
        across,
        down,
        saturate<typename Input::Scalar>(stage.boundary.value),
        (sink.region.column + x) * Node::shrink,
        (sink.region.row + y) * Node::shrink,
        index / Node::elements * Node::shrink,
        index % Node::elements};
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const unsigned thread = team.index * threads + team.rank;
    const int x = thread % unsigned(sink.region.columns);
    const int y = thread / unsigned(sink.region.columns) * rows;
    if (y >= sink.region.rows) return;
    // The last column moves up to fit, and leaves the rows that it shares to the one above.
    const int top = lesser(y, sink.region.rows - rows);
    compute(x, top, y - top, std::make_integer_sequence<int, rows * Node::elements>{});
  }

  /// `Index` counts the elements of the column. All loads come before the first store.
  template <int... Index>
  KOKKOS_FORCEINLINE_FUNCTION void compute(int x, int y, int shared_rows,
                                           std::integer_sequence<int, Index...>) const {
    const typename Node::Element results[] = {element_at(x, y, Index, input_indices(stage))...};
    const auto& target = sink.targets.head;
    const auto store = [&](int row, int element, const auto& result) {
      if (row >= shared_rows)
        scatter(&target.at(x, y + row, element), target.channel_stride, result);
    };
    (store(Index / Node::elements, Index % Node::elements, results[Index]), ...);
  }

  template <std::size_t... Input>
  KOKKOS_FORCEINLINE_FUNCTION auto element_at(int x, int y, int index,
                                              std::index_sequence<Input...>) const {
    return stage.op(window(item<Input>(stage.inputs), x, y, index)...);
  }
};

/// For each multiprocessor, the most values that the threads may read before tiles are faster. A
/// pixel's other work counts as `pixel_cost` values.
inline constexpr std::int64_t most_pixel_reads = 36000;
inline constexpr int pixel_cost = 3;
/// The same for one row of an image of any height: a narrow tile costs as much as a full one.
inline constexpr std::int64_t most_row_reads = 1024;

/// A thread makes all its loads at once, which need registers. On an AMD GPU, 5 by 5 pixels of four
/// channels would spill.
template <class Exec>
inline constexpr int most_reads_of_pixel =
    tilework::detail::family_of<Exec> == tilework::detail::GpuFamily::nvidia ? 100 : 99;

/// Queues a stage on images, and returns true, if its result is small or narrow enough.
template <class Exec, class Node, class Output>
bool run_gpu_pixels(const Exec& exec, const Node& stage, const Output& sink) {
  using Op = typename Node::Op;
  const auto& input = stage.inputs.head;
  using Kernel = PixelTeam<Node, Output>;
  const Rect& region = sink.region;
  const std::int64_t row_reads = std::int64_t{region.columns} *
                                 (reads_of_column<Node>(Kernel::rows) / Kernel::rows + pixel_cost);
  const bool is_faster =
      row_reads <= most_row_reads ||
      row_reads * region.rows <= most_pixel_reads * gpu_properties(exec).multiprocessors;
  const auto is_suitable = [](const auto& image) {
    return image.is_packed() && image.width > Op::radius_x && image.height > Op::radius_y &&
           image.row_stride * image.height <= highest<int>;
  };
  const bool are_suitable =
      spread_on_host(stage.inputs, [&](const auto&... each) { return (is_suitable(each) && ...); });
  if (!is_faster || !are_suitable || region.rows < Kernel::rows) return false;
  const Border border = stage.boundary.border;
  launch_teams<Kernel::threads>(
      exec, "tilework::image::pixels",
      divide_up<int>(region.columns * divide_up(region.rows, Kernel::rows), Kernel::threads),
      Kernel{stage, sink, {input.width, border}, {input.height, border}});
  return true;
}

}  // namespace tilework::image::detail
