// The mean of a square.
#pragma once

#include <tilework/image/engine/box_sums.hpp>
#include <tilework/image/engine/cpu/sliding_box.hpp>
#include <tilework/image/engine/gpu/sliding_box.hpp>
#include <tilework/image/operators/correlation.hpp>
#include <tilework/image/operators/taps.hpp>

namespace tilework::image {
namespace detail {

template <int Size>
using BoxTaps = std::conditional_t<Size == 3, Taps<1, 1>,
                                   std::conditional_t<Size == 5, Taps<1, 1, 1>, Taps<1, 1, 1, 1>>>;

struct Box : Global {
  static constexpr bool per_channel = true;

  template <class T>
  using Result = T;

  /// Up to here, adding every tap of a floating-point image is the faster way.
  static constexpr int most_taps = 49;

  int size;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    using T = typename Input::Scalar;
    if (size == 3) return pipeline.run(destination, list_of(input), WeightedMean<BoxTaps<3>>{});
    if (size == 5) return pipeline.run(destination, list_of(input), WeightedMean<BoxTaps<5>>{});
    if constexpr (std::is_floating_point_v<T>) {
      if (size % 2 == 1 && size <= most_taps) {
        const std::vector<double> weights(size, 1.0 / size);
        return correlate_separably<T>(pipeline, input, destination, weights, weights);
      }
    }
    pipeline.template write_whole<Unrounded<T, typename Output::Scalar>, Input::channels>(
        input.width, input.height, destination, [&](const auto& out) {
          if constexpr (has_small_sums<T>(1) && Pipeline::executor == Executor::cpu) {
            if (has_small_sums<T>(size)) return slide_box_on_cpu(pipeline, input, out, size);
          } else if constexpr (has_small_sums<T>(1) && Pipeline::executor == Executor::gpu) {
            if (has_small_sums<T>(size) && size <= largest_gpu_box)
              return slide_box_on_gpu(pipeline, input, out, size);
          }
          box_of_any_sums(pipeline, input, out, size);
        });
  }
};

}  // namespace detail

/// The mean of each channel in a square of 3, 5 or 7. It fuses with its neighbours.
template <int Size>
auto box() {
  static_assert(Size == 3 || Size == 5 || Size == 7, "Other sizes are box(size).");
  return detail::WeightedMean<detail::BoxTaps<Size>>{};
}

/// The same for any size, at a cost that does not grow with it. A square of even size has one more
/// pixel before its centre than after, as in OpenCV.
inline detail::Box box(int size) {
  if (size < 1 || size >= 1 << 16) {
    detail::refuse("image::box",
                   "the size is " + std::to_string(size) + ", but must be from 1 to 65535");
  }
  return {{}, size};
}

}  // namespace tilework::image
