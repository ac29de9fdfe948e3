// Chains on images whose channels lie in planes, as in a LayoutLeft View. Each plane has packed
// rows, so the executors are given the planes.
#pragma once

#include <tilework/image/engine/pipeline.hpp>
#include <tilework/image/operators/colour.hpp>

#include <utility>

namespace tilework::image::detail {

template <class Op>
concept FixesChannels = (Op::channels > 0);

/// Whether a chain does the same to each channel, however many there are.
template <class Op>
inline constexpr bool keeps_channels_apart = IsPerChannel<Op> && !FixesChannels<Op>;
template <>
inline constexpr bool keeps_channels_apart<Cut> = true;
template <class First, class Second>
inline constexpr bool keeps_channels_apart<Chain<First, Second>> = (keeps_channels_apart<First> &&
                                                                    keeps_channels_apart<Second>);

template <class T, int Channels>
Surface<T, 1> channel_of(const Surface<T, Channels>& image, int c) {
  T* const data = image.pixels() == 0 ? image.data : image.data + c * image.channel_stride;
  return {data, image.row_stride, image.column_stride, 1, image.width, image.height, 1};
}

template <class Image, int... Channel>
auto planes_of(const Image& image, std::integer_sequence<int, Channel...>) {
  return list_of(channel_of(image, Channel)...);
}

/// Queues a copy of `input` in working memory, with a plane for each channel.
template <class Pipeline, class T, int Channels>
Surface<const T, Channels> planar_copy(Pipeline& pipeline,
                                       const Surface<const T, Channels>& input) {
  const auto stack = temporary<T, 1>(pipeline.scratch(), input.width, Channels * input.height);
  const std::int64_t plane = Channels == 1 ? 1 : stack.row_stride * input.height;
  const Surface<T, Channels> copy{stack.data,  stack.row_stride, 1,       plane,
                                  input.width, input.height,     Channels};
  pipeline.write(input, destination_of(copy));
  return copy.readable();
}

/// Queues `op` on planar inputs: for one plane after another where it can be, and otherwise on a
/// GPU after a stage that interleaves them.
template <class Pipeline, class... Scalars, class Op, class First, class... Others>
void run_planar(Pipeline& pipeline, const Destination<Scalars...>& destination, const Op& op,
                const First& first, const Others&... others) {
  constexpr int channels = First::channels;
  if constexpr (keeps_channels_apart<Op> && sizeof...(Scalars) == 1 &&
                ((Others::channels == channels) && ...)) {
    const auto& target = destination.targets.head;
    pipeline.require_channels(target.channel_count, channels);
    for (int c = 0; c < channels; ++c) {
      auto plane = destination_of(channel_of(target, c));
      plane.interior = destination.interior;
      pipeline.run(plane, list_of(channel_of(first, c), channel_of(others, c)...), op);
    }
  } else if constexpr (Pipeline::executor == Executor::gpu && sizeof...(Others) == 0 &&
                       channels > 1 && channels <= 4) {
    pipeline.run(destination, planes_of(first, std::make_integer_sequence<int, channels>{}),
                 MergeChannels{}, op);
  } else {
    pipeline.run(destination, list_of(first, others...), op);
  }
}

}  // namespace tilework::image::detail
