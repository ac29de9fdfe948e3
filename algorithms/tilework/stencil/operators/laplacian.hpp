// The Laplacian by central differences.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/stencil/operator.hpp>

#include <string>

namespace tilework::stencil {
namespace detail {

template <int Radius>
class Laplacian : public Star<Radius> {
 public:
  explicit Laplacian(const PerAxis<double>& spacing) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!is_finite(spacing[axis]) || spacing[axis] <= 0) {
        refuse("stencil::laplacian", "the spacing along axis " + std::to_string(axis) + " is " +
                                         std::to_string(spacing[axis]) + ", but must be positive");
      }
      // At the distance d the weight is -2 (-1)^d R!^2 / (d^2 (R - d)! (R + d)!).
      double factor = -2 / (spacing[axis] * spacing[axis]);
      for (int d = 1; d <= Radius; ++d) {
        factor *= -double(Radius - d + 1) / (Radius + d);
        doubles_.outer[d - 1][axis] = factor / (d * d);
        floats_.outer[d - 1][axis] = static_cast<float>(factor / (d * d));
        doubles_.centre -= 2 * factor / (d * d);
      }
    }
    floats_.centre = static_cast<float>(doubles_.centre);
  }

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    if constexpr (std::is_same_v<image::RealFor<typename Window::value_type>, float>) {
      return sum(floats_, w);
    } else {
      return sum(doubles_, w);
    }
  }

 private:
  template <class Real>
  struct Weights {
    PerAxis<Real> outer[Radius];
    Real centre;
  };

  template <class Real, class Window>
  KOKKOS_FORCEINLINE_FUNCTION static Real sum(const Weights<Real>& weights, const Window& w) {
    Real total = weights.centre * Real(w(0, 0, 0));
    TILEWORK_UNROLL_TAPS
    for (int d = 1; d <= Radius; ++d) {
      const PerAxis<Real>& weight = weights.outer[d - 1];
      total = image::multiply_add(weight[0], Real(w(-d, 0, 0)) + Real(w(d, 0, 0)), total);
      total = image::multiply_add(weight[1], Real(w(0, -d, 0)) + Real(w(0, d, 0)), total);
      total = image::multiply_add(weight[2], Real(w(0, 0, -d)) + Real(w(0, 0, d)), total);
    }
    return total;
  }

  Weights<double> doubles_{};
  Weights<float> floats_{};
};

}  // namespace detail

/// The sum of the second derivatives, with an error of this order in the spacing. It is a star of
/// radius `Order / 2`, and computes in the floating-point type that holds its input exactly.
template <int Order = 2>
detail::Laplacian<Order / 2> laplacian(const PerAxis<double>& spacing = 1.0) {
  static_assert(Order == 2 || Order == 4 || Order == 6 || Order == 8,
                "The order of a Laplacian is 2, 4, 6 or 8.");
  return detail::Laplacian<Order / 2>(spacing);
}

}  // namespace tilework::stencil
