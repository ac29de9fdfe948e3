// Edges: a chain of the library's operators, which runs as one kernel.
#pragma once

#include "../arguments.hpp"
#include "../brightness.hpp"

namespace tilework::apps {

struct Edges {
  static constexpr StepInfo info{"edges", "Grey, 3x3 mean, Sobel magnitude"};

  explicit Edges(Arguments& /*arguments*/) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    make_grey(picture);
    picture.filter(image::box<3>() | image::sobel_magnitude());
  }
};

}  // namespace tilework::apps
