// Gaussian blurs, means, erosion and dilation of volumes, as in scipy.ndimage.
#pragma once

#include <tilework/image/operators/morphology.hpp>
#include <tilework/stencil/engine/filter/run.hpp>

#include <cmath>
#include <string>

namespace tilework::stencil {
namespace detail {

inline constexpr int widest_filter = 4095;

/// The base of the filters that sum in floating point.
struct Averaging : Separable {
  template <class In, class Out>
  using Total = std::common_type_t<image::RealFor<In>, image::RealFor<Out>>;
};

template <class Real>
struct WeightedRule {
  const Real* weights;

  KOKKOS_FORCEINLINE_FUNCTION Real start() const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION Real add(Real total, Real value, int tap) const {
    return total + weights[tap] * value;
  }
  KOKKOS_FORCEINLINE_FUNCTION Real finish(Real total) const { return total; }
};

template <class Real>
struct MeanRule {
  Real count;

  KOKKOS_FORCEINLINE_FUNCTION Real start() const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION Real add(Real total, Real value, int) const { return total + value; }
  KOKKOS_FORCEINLINE_FUNCTION Real finish(Real total) const { return total / count; }
};

/// Makes the weights where they are used, since a copy from the host would need a fence.
template <class Real>
struct SetGaussianWeight {
  Real* weights;
  double sigma;
  std::int64_t radius;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t tap) const {
    double total = 0;
    for (auto d = -radius; d <= radius; ++d) total += bell(d);
    weights[tap] = static_cast<Real>(bell(std::int64_t(tap) - radius) / total);
  }

  KOKKOS_FORCEINLINE_FUNCTION double bell(std::int64_t d) const {
    return d == 0 ? 1 : ::exp(-0.5 * double(d * d) / (sigma * sigma));
  }
};

struct GaussianFilter : Averaging {
  PerAxis<double> sigma;

  template <class Real, class Exec>
  WeightedRule<Real> rule(Call<Exec>& call, int axis) const {
    const int taps = 2 * radius[axis] + 1;
    Real* const weights = call.scratch().template take<Real>(taps);
    for_each_index(call.exec(), "tilework::stencil::weights", taps,
                   SetGaussianWeight<Real>{weights, sigma[axis], radius[axis]});
    return {weights};
  }
};

struct MeanFilter : Averaging {
  template <class Real, class Exec>
  MeanRule<Real> rule(Call<Exec>&, int axis) const {
    return {static_cast<Real>(2 * radius[axis] + 1)};
  }
};

template <bool IsLeast>
struct ExtremeFilter : Separable {
  template <class In, class Out>
  using Total = In;

  template <class T, class Exec>
  ExtremeRule<T, IsLeast> rule(Call<Exec>&, int) const {
    return {};
  }
};

inline Separable of_odd_size(const char* name, const PerAxis<int>& size) {
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] % 2 == 1 && size[axis] <= widest_filter) continue;
    refuse(name, "the size along axis " + std::to_string(axis) + " is " +
                     std::to_string(size[axis]) + ", but must be odd and from 1 to " +
                     std::to_string(widest_filter));
  }
  return {{size[0] / 2, size[1] / 2, size[2] / 2}};
}

}  // namespace detail

/// A Gaussian blur that reaches `truncate` sigmas, to the nearest cell. A sigma of 0 leaves its
/// axis as it is.
inline detail::GaussianFilter gaussian(const PerAxis<double>& sigma, double truncate = 4) {
  detail::GaussianFilter filter{{}, sigma};
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = truncate * sigma[axis];
    constexpr int farthest = detail::widest_filter / 2;
    if (!detail::is_finite(reach) || sigma[axis] < 0 || truncate < 0 || reach > farthest) {
      detail::refuse("stencil::gaussian",
                     "along axis " + std::to_string(axis) + ", sigma is " +
                         std::to_string(sigma[axis]) + " and truncate " + std::to_string(truncate) +
                         ", but neither may be negative, nor their product above " +
                         std::to_string(farthest));
    }
    filter.radius[axis] = static_cast<int>(std::lround(reach));
  }
  return filter;
}

/// The mean of a box of odd sizes.
inline detail::MeanFilter box(const PerAxis<int>& size) {
  return {{detail::of_odd_size("stencil::box", size)}};
}

/// A NaN, or else the least value, in a box of odd sizes.
inline detail::ExtremeFilter<true> erode(const PerAxis<int>& size) {
  return {detail::of_odd_size("stencil::erode", size)};
}

/// The greatest.
inline detail::ExtremeFilter<false> dilate(const PerAxis<int>& size) {
  return {detail::of_odd_size("stencil::dilate", size)};
}

}  // namespace tilework::stencil
