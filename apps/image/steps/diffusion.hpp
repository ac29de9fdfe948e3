// Anisotropic diffusion: one operator many times, in floats so that small steps add up.
#pragma once

#include "../arguments.hpp"
#include "../picture.hpp"

namespace tilework::apps {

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
    picture.replace_each([&]<class In>(const In& plane) {
      using T = typename In::scalar_type;
      const auto step = image::diffusion_step(edge * image::white<T> / 255);
      auto now = picture.scaled(plane, 1), next = picture.template blank<float>();
      for (int i = 0; i < steps; ++i) {
        image::apply(picture.exec, now, next, step, picture.options);
        now.swap(next);
      }
      return picture.template scaled<T>(now, 1);
    });
  }
};

}  // namespace tilework::apps
