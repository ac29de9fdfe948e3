// A step of anisotropic diffusion, which smooths an image but not across its edges.
#pragma once

#include <string>
#include <tilework/core/errors.hpp>
#include <tilework/image/operator.hpp>

namespace tilework::image {
namespace detail {

struct DiffusionStep : Local<1> {
  static constexpr bool per_channel = true;

  double per_edge;
  double rate;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    using Real = RealFor<ScalarIn<Window>>;
    const Real centre = w(0, 0);
    Real flux = 0;
    const auto conduct = [&](Real neighbour) {
      const Real steepness = (neighbour - centre) * Real(per_edge);
      const Real opening = greater(multiply_add<Real>(-steepness, steepness, 1), Real{0});
      flux = multiply_add(neighbour - centre, opening * opening, flux);
    };
    conduct(w(0, -1)), conduct(w(-1, 0)), conduct(w(1, 0)), conduct(w(0, 1));
    return multiply_add<Real>(rate, flux, centre);
  }
};

}  // namespace detail

/// Adds `rate` times d (1 - (d / edge)^2)^2 for the difference d to each of the four neighbours,
/// and nothing where |d| is `edge` or more. Floating-point.
inline detail::DiffusionStep diffusion_step(double edge, double rate = 0.2) {
  if (!(edge > 1e-30 && rate >= 0 && rate <= 0.25)) {
    detail::refuse("image::diffusion_step", "the edge is " + std::to_string(edge) +
                                                " and the rate " + std::to_string(rate) +
                                                ", but they must be above 0, and from 0 to 0.25");
  }
  return {{}, 1 / edge, rate};
}

}  // namespace tilework::image
