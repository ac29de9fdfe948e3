// Erosion and dilation by a square. A window that holds a NaN gives NaN.
#pragma once

#include <tilework/hardware/nan.hpp>
#include <tilework/image/operators/correlation.hpp>

namespace tilework::image {
namespace detail {

template <bool IsLeast, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value extreme(Value a, Value b) {
  return unless_nan(IsLeast ? lesser(a, b) : greater(a, b), a, b);
}

/// The least or greatest value along one axis.
template <class T, bool IsLeast, int RadiusX, int RadiusY>
struct LineExtreme : Local<RadiusX, RadiusY> {
  static constexpr bool per_channel = true;
  static constexpr bool packs_bytes = std::is_same_v<T, std::uint8_t>;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    auto result = w(-RadiusX, -RadiusY);
    TILEWORK_UNROLL_TAPS
    for (int k = 1; k <= 2 * (RadiusX + RadiusY); ++k) {
      result = extreme<IsLeast>(result, RadiusX == 0 ? w(0, k - RadiusY) : w(k - RadiusX, 0));
    }
    return result;
  }
};

template <class T, bool IsLeast, int Radius>
using ExtremePasses =
    Passes<LineExtreme<T, IsLeast, 0, Radius>, LineExtreme<T, IsLeast, Radius, 0>>;

// The order decides between +0 and -0.
template <class T, bool IsLeast, int Radius>
inline constexpr bool is_symmetric<ExtremePasses<T, IsLeast, Radius>> = std::is_integral_v<T>;

template <bool IsLeast, int Size>
struct FixedMorphology : Operator {
  static constexpr bool per_channel = true;

  static_assert(Size == 3 || Size == 5 || Size == 7,
                "Other sizes are erode(size) and dilate(size).");

  template <class T>
  auto for_type() const {
    return ExtremePasses<T, IsLeast, Size / 2>{};
  }
};

template <class T, bool IsLeast>
struct ExtremeRule {
  static constexpr bool is_idempotent = true;

  KOKKOS_FORCEINLINE_FUNCTION T start() const { return end_of_range<T, IsLeast>; }
  KOKKOS_FORCEINLINE_FUNCTION T add(T total, T value, int) const {
    return extreme<IsLeast>(total, value);
  }
  KOKKOS_FORCEINLINE_FUNCTION T finish(T total) const { return total; }
};

template <bool IsLeast>
struct Morphology : Global {
  static constexpr bool per_channel = true;

  template <class T>
  using Result = T;

  int size;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    if (size == 3) return pipeline.run(destination, list_of(input), FixedMorphology<IsLeast, 3>{});
    if (size == 5) return pipeline.run(destination, list_of(input), FixedMorphology<IsLeast, 5>{});
    using Rule = ExtremeRule<typename Input::Scalar, IsLeast>;
    const Boundary& boundary = pipeline.boundary();
    if constexpr (Pipeline::executor == Executor::cpu) {
      pipeline.write(pipeline.stage(Fold<Rule>{{size / 2, size / 2}, {}}, boundary, input),
                     destination);
    } else {
      const auto columns = pipeline.stage(column_fold(size, Rule{}), boundary, input);
      pipeline.write(pipeline.stage(row_fold(size, Rule{}), boundary, columns), destination);
    }
  }
};

}  // namespace detail

/// The least value of each channel in a square of 3, 5 or 7. It fuses with its neighbours.
template <int Size>
auto erode() {
  return detail::FixedMorphology<true, Size>{};
}

/// The greatest.
template <int Size>
auto dilate() {
  return detail::FixedMorphology<false, Size>{};
}

/// The same for a square of any odd size.
inline detail::Morphology<true> erode(int size) {
  detail::require_odd_size("image::erode", size);
  return {{}, size};
}

inline detail::Morphology<false> dilate(int size) {
  detail::require_odd_size("image::dilate", size);
  return {{}, size};
}

}  // namespace tilework::image
