// The GPU executor's kernel for one small window on a small image: a thread for each pixel.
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

/// A window on `Values` channels of an image, from channel `first` on.
template <class Input, int Values>
struct NearWindow {
  const Input& image;
  const NearBorder& across;
  const NearBorder& down;
  typename Input::Scalar constant;
  int x;
  int y;
  int first;

  // A sanitized CPU build would inline this for every tap too.
  TILEWORK_INLINE_ON_DEVICE KOKKOS_FUNCTION auto operator()(int dx, int dy) const {
    const int i = dx == 0 ? x : across(x + dx);
    const int j = dy == 0 ? y : down(y + dy);
    const unsigned offset =
        greater(j, 0) * unsigned(image.row_stride) + greater(i, 0) * Input::channels;
    const auto pixel = gather<Values>(image.data + offset + first, 1);
    const auto outside = uniform_pixel<Values>(constant);
    return (dx != 0 && i < 0) || (dy != 0 && j < 0) ? outside : pixel;
  }
  KOKKOS_FORCEINLINE_FUNCTION int column() const { return x; }
  KOKKOS_FORCEINLINE_FUNCTION int row() const { return y; }
};

/// For a stage on packed images of less than 2^32 elements, and a single target.
template <class Node, class Output>
struct PixelTeam {
  static constexpr int threads = 256;

  Node stage;
  Output sink;
  NearBorder across;
  NearBorder down;

  template <class Input>
  KOKKOS_FORCEINLINE_FUNCTION auto window(const Input& input, int x, int y, int element) const {
    return NearWindow<Input, seen_channels<typename Node::Op, Input>>{
        input,
        across,
        down,
        saturate<typename Input::Scalar>(stage.boundary.value),
        (sink.region.column + x) * Node::shrink,
        (sink.region.row + y) * Node::shrink,
        element};
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const unsigned pixel = team.index * threads + team.rank;
    const int x = pixel % unsigned(sink.region.columns);
    const int y = pixel / unsigned(sink.region.columns);
    if (y >= sink.region.rows) return;
    compute(x, y, std::make_integer_sequence<int, Node::elements>{});
  }

  /// All loads come before the first store.
  template <int... Element>
  KOKKOS_FORCEINLINE_FUNCTION void compute(int x, int y,
                                           std::integer_sequence<int, Element...>) const {
    const typename Node::Element results[] = {element_at(x, y, Element, input_indices(stage))...};
    const auto& target = sink.targets.head;
    (scatter(&target.at(x, y, Element), target.channel_stride, results[Element]), ...);
  }

  template <std::size_t... Index>
  KOKKOS_FORCEINLINE_FUNCTION auto element_at(int x, int y, int element,
                                              std::index_sequence<Index...>) const {
    return stage.op(window(item<Index>(stage.inputs), x, y, element)...);
  }
};

/// For each multiprocessor, the most values that the threads may read before tiles are faster. A
/// thread's other work counts as `pixel_cost` values.
inline constexpr std::int64_t most_pixel_reads = 48000;
inline constexpr int pixel_cost = 8;

template <class Node, class Op = typename Node::Op>
inline constexpr int reads_of_pixel = (2 * Op::radius_x + 1) *
                                      (2 * Op::radius_y + 1) * Node::First::channels;

/// A thread makes all its loads at once, which need registers. On an AMD GPU, 5 by 5 pixels of four
/// channels would spill.
template <class Exec>
inline constexpr int most_reads_of_pixel =
    tilework::detail::family_of<Exec> == tilework::detail::GpuFamily::nvidia ? 100 : 99;

/// Queues a stage on images, and returns true, if its result is small enough.
template <class Exec, class Node, class Output>
bool run_gpu_pixels(const Exec& exec, const Node& stage, const Output& sink) {
  using Op = typename Node::Op;
  const auto& input = stage.inputs.head;
  const std::int64_t pixels = std::int64_t{sink.region.columns} * sink.region.rows;
  const std::int64_t reads = pixels * (reads_of_pixel<Node> + pixel_cost);
  const auto is_suitable = [](const auto& image) {
    return image.is_packed() && image.row_stride * image.height <= highest<int>;
  };
  if (reads > most_pixel_reads * gpu_properties(exec).multiprocessors ||
      input.width <= Op::radius_x || input.height <= Op::radius_y ||
      !spread_on_host(stage.inputs,
                      [&](const auto&... each) { return (is_suitable(each) && ...); })) {
    return false;
  }
  using Kernel = PixelTeam<Node, Output>;
  const Border border = stage.boundary.border;
  launch_teams<Kernel::threads>(exec, "tilework::image::pixels",
                                divide_up<int>(pixels, Kernel::threads),
                                Kernel{stage, sink, {input.width, border}, {input.height, border}});
  return true;
}

}  // namespace tilework::image::detail
