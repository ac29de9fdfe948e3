// Correlation with given coefficients, in two dimensions or separably.
#pragma once

#include <tilework/image/engine/plain_executor.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace tilework::image {
namespace detail {

inline void require_odd_size(const char* function, std::int64_t size) {
  if (size > 0 && size % 2 == 1 && size < 1 << 12) return;
  refuse(function, "the size is " + std::to_string(size) + ", but must be odd and from 1 to 4095");
}

template <class Weight, int Columns, int Rows>
struct FixedCorrelation : Local<Columns / 2, Rows / 2> {
  static_assert(Columns % 2 == 1 && Rows % 2 == 1,
                "A window has an odd number of rows and columns.");
  static constexpr bool per_channel = true;

  Coefficients<Weight, Columns, Rows> weights;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    using Real =
        std::conditional_t<std::is_same_v<Weight, double>, double, RealFor<ScalarIn<Window>>>;
    Real total = 0;
    TILEWORK_UNROLL_TAPS
    for (int j = 0; j < Rows; ++j) {
      TILEWORK_UNROLL_TAPS
      for (int i = 0; i < Columns; ++i) {
        total =
            multiply_add<Real>(weights.value[j][i], window(i - Columns / 2, j - Rows / 2), total);
      }
    }
    return total;
  }
};

/// The rule of a fold that sums weighted values, and gives a `Result`. Up to `Few` weights travel
/// in a kernel's arguments, and more lie in working memory.
template <class Real, class Result, int Few>
struct WeightedSum {
  const Real* many;
  Real few[greater(Few, 1)];

  KOKKOS_FORCEINLINE_FUNCTION Real start() const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION Real add(Real total, Real value, int tap) const {
    return multiply_add(Few == 0 || many != nullptr ? +many[tap] : +few[tap], value, total);
  }
  KOKKOS_FORCEINLINE_FUNCTION Result finish(Real total) const { return saturate<Result>(total); }
};

/// Carries weights as a kernel's argument, which needs no fence and can be captured in a graph.
template <class Real>
struct WeightParcel {
  static constexpr std::size_t capacity = 256;

  Real* place;
  Real weights[capacity];

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int) const { place[i] = weights[i]; }
};

/// The rule for `weights`, copied to where the pipeline's kernels can read them.
template <class Real, class Result, class Pipeline>
auto weighted_sum(Pipeline& pipeline, const std::vector<double>& weights) {
  // Arguments save a launch, but Clang copies them to the stack of an AMD GPU to index them.
  constexpr int few =
      Pipeline::executor == Executor::gpu && Pipeline::family == GpuFamily::nvidia ? 33 : 0;
  WeightedSum<Real, Result, few> rule{};
  if (std::ssize(weights) <= few) {
    std::copy(weights.begin(), weights.end(), rule.few);
    return rule;
  }
  Real* place = pipeline.scratch().template take<Real>(weights.size());
  for (std::size_t first = 0; first < weights.size(); first += WeightParcel<Real>::capacity) {
    WeightParcel<Real> parcel{place + first, {}};
    const std::size_t count = lesser(weights.size() - first, parcel.capacity);
    std::copy_n(&weights[first], count, parcel.weights);
    for_each_pixel(pipeline.exec(), "tilework::image::weights", static_cast<int>(count), 1, parcel);
  }
  rule.many = place;
  return rule;
}

template <class Result, class Pipeline, class Input, class Output>
void correlate_separably(Pipeline& pipeline, const Input& input, const Output& destination,
                         const std::vector<double>& across, const std::vector<double>& down) {
  using T = typename Input::Scalar;
  using Real = RealFor<T>;
  const auto columns = column_fold(std::ssize(down), weighted_sum<Real, Real>(pipeline, down));
  const auto rows = row_fold(std::ssize(across), weighted_sum<Real, Result>(pipeline, across));
  // Beside the image, the second pass sees what the first would make of the constant.
  const Boundary& boundary = pipeline.boundary();
  const Boundary between{boundary.border, saturate<T>(boundary.value) *
                                              std::accumulate(down.begin(), down.end(), 0.0)};
  pipeline.write(pipeline.stage(rows, between, pipeline.stage(columns, boundary, input)),
                 destination);
}

struct SeparableCorrelation : Global {
  static constexpr bool per_channel = true;

  template <class T>
  using Result = RealFor<T>;

  std::vector<double> across;
  std::vector<double> down;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    correlate_separably<Result<typename Input::Scalar>>(pipeline, input, destination, across, down);
  }
};

struct Correlation : Global {
  static constexpr bool per_channel = true;

  template <class T>
  using Result = RealFor<T>;

  std::vector<double> weights;
  int columns;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    using Real = Result<typename Input::Scalar>;
    auto rule = weighted_sum<Real, Real>(pipeline, weights);
    const Fold<decltype(rule)> fold{{columns / 2, static_cast<int>(weights.size() / columns / 2)},
                                    rule};
    pipeline.write(pipeline.stage(fold, pipeline.boundary(), input), destination);
  }
};

}  // namespace detail

/// The sum of a window's values times `weights`, for each channel, as a floating-point number.
template <class Weight, int Columns, int Rows>
auto correlate(const Coefficients<Weight, Columns, Rows>& weights) {
  return detail::FixedCorrelation<Weight, Columns, Rows>{{}, weights};
}

/// The same for a window whose size is known at run time. `weights` lists its rows in turn.
inline detail::Correlation correlate(std::vector<double> weights, int columns) {
  detail::require_odd_size("image::correlate", columns);
  if (weights.size() % columns != 0) {
    detail::refuse(
        "image::correlate",
        std::to_string(weights.size()) + " weights do not make rows of " + std::to_string(columns));
  }
  detail::require_odd_size("image::correlate", static_cast<std::int64_t>(weights.size() / columns));
  return {{}, std::move(weights), columns};
}

/// The same for the weights `across[i] * down[j]`, at a cost that grows with their sum.
inline detail::SeparableCorrelation correlate_separable(std::vector<double> across,
                                                        std::vector<double> down) {
  detail::require_odd_size("image::correlate_separable", static_cast<std::int64_t>(across.size()));
  detail::require_odd_size("image::correlate_separable", static_cast<std::int64_t>(down.size()));
  return {{}, std::move(across), std::move(down)};
}

}  // namespace tilework::image
