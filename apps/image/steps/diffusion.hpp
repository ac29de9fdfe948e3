// Anisotropic diffusion: one operator many times, in floats so that small steps add up.
#pragma once

#include "../arguments.hpp"
#include "../picture.hpp"

namespace tilework::apps {

/// A window whose neighbours differ from its centre only as far as they are as opaque as that.
template <class Colour, class Alpha>
struct FadedWindow {
  const Colour& colour;
  const Alpha& alpha;

  KOKKOS_FORCEINLINE_FUNCTION float operator()(int dx, int dy) const {
    const float share = image::lesser(alpha(dx, dy) / alpha(0, 0), 1.0F);
    return image::multiply_add(colour(dx, dy) - colour(0, 0), share, colour(0, 0));
  }
};

struct WeightedDiffusion : image::Local<1> {
  decltype(image::diffusion_step(1)) step;

  template <class Colour, class Alpha>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(const Colour& colour, const Alpha& alpha) const {
    return step(FadedWindow<Colour, Alpha>{colour, alpha});
  }
};

struct Diffusion {
  static constexpr StepInfo info{"diffusion[:STEPS,EDGE]",
                                 "Smooth STEPS (15) times, except across EDGE (24) of 255"};
  int steps;
  double edge;

  explicit Diffusion(Arguments& arguments)
      : steps(arguments.number<int>("STEPS", 1, 10000, 15)),
        edge(arguments.number<double>("EDGE", 1, 1000, 24)) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    const bool has_alpha = picture.has_alpha();
    picture.replace([&]<class In>(std::vector<In> planes) {
      using T = typename In::scalar_type;
      const auto step = image::diffusion_step(edge * image::white<T> / 255);
      const auto weights = has_alpha ? picture.weights_of(planes.back()) : Plane<float, Exec>();
      for (std::size_t c = 0; c + has_alpha < planes.size(); ++c) {
        auto now = picture.scaled(planes[c], 1), next = picture.template blank<float>();
        for (int i = 0; i < steps; ++i, now.swap(next)) {
          if (has_alpha) {
            image::apply(picture.exec, image::zip(now, weights), next, WeightedDiffusion{{}, step},
                         picture.options);
          } else {
            image::apply(picture.exec, now, next, step, picture.options);
          }
        }
        planes[c] = picture.template scaled<T>(now, 1);
      }
      return planes;
    });
  }
};

}  // namespace tilework::apps
