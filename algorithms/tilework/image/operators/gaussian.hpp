// Gaussian blurs, and halving an image.
#pragma once

#include <tilework/image/operators/correlation.hpp>
#include <tilework/image/operators/taps.hpp>

#include <cmath>

namespace tilework::image {
namespace detail {

/// The taps that OpenCV takes for these sizes when no sigma is given.
template <int Size>
using GaussianTaps =
    std::conditional_t<Size == 3, Taps<2, 1>,
                       std::conditional_t<Size == 5, Taps<6, 4, 1>, Taps<18, 14, 7, 2>>>;

inline std::vector<double> gaussian_weights(int size, double sigma) {
  if (sigma == 0) sigma = 0.3 * ((size - 1) * 0.5 - 1) + 0.8;
  std::vector<double> weights(size);
  for (int i = 0, radius = size / 2; i < size; ++i) {
    const double distance = (i - radius) / sigma;
    weights[i] = std::exp(-0.5 * distance * distance);
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

struct Gaussian : Global {
  static constexpr bool per_channel = true;

  template <class T>
  using Result = T;

  int size;
  double sigma;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    switch (sigma == 0 ? size : 0) {
      case 3:
        return pipeline.run(destination, list_of(input), WeightedMean<GaussianTaps<3>>{});
      case 5:
        return pipeline.run(destination, list_of(input), WeightedMean<GaussianTaps<5>>{});
      case 7:
        return pipeline.run(destination, list_of(input), WeightedMean<GaussianTaps<7>>{});
      default:
        const auto weights = gaussian_weights(size, sigma);
        correlate_separably<Unrounded<typename Input::Scalar, typename Output::Scalar>>(
            pipeline, input, destination, weights, weights);
    }
  }
};

struct HalveNearest : Pointwise {
  static constexpr bool per_channel = true;
  static constexpr int shrink = 2;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    return window(0, 0);
  }
};

template <class Out = void>
struct HalveMean : Local<1> {
  static constexpr bool per_channel = true;
  static constexpr int shrink = 2;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    using T = ScalarIn<Window>;
    using Sum = SumOf<T, 4>;
    return quotient<Unrounded<T, Out>, Sum, 4>(Sum(Sum(w(0, 0)) + w(1, 0) + w(0, 1) + w(1, 1)));
  }

  template <class Other>
  HalveMean<Other> into() const {
    return {};
  }
};

}  // namespace detail

/// A Gaussian blur of `Size` by `Size` at the default sigma, which fuses with its neighbours.
template <int Size>
auto gaussian() {
  static_assert(Size == 3 || Size == 5 || Size == 7, "Other sizes are gaussian(size, sigma).");
  return detail::WeightedMean<detail::GaussianTaps<Size>>{};
}

/// A Gaussian blur of any odd size. As in OpenCV, a sigma of 0 is chosen to suit the size.
inline detail::Gaussian gaussian(int size, double sigma = 0) {
  detail::require_odd_size("image::gaussian", size);
  if (!(sigma >= 0)) {
    detail::refuse("image::gaussian",
                   "sigma is " + std::to_string(sigma) + ", but must be 0 or more");
  }
  return {{}, size, sigma};
}

/// Every other pixel of the 5 by 5 Gaussian. Like the next two, it gives half the size, rounded up.
inline auto pyr_down() { return detail::WeightedMean<detail::GaussianTaps<5>, 2>{}; }

/// The first pixel of each 2 by 2 square.
inline auto halve_nearest() { return detail::HalveNearest{}; }

/// The mean of each 2 by 2 square.
inline auto halve_mean() { return detail::HalveMean<>{}; }

}  // namespace tilework::image
