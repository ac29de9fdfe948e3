// The steps that part objects from their background, and number them.
#pragma once

#include "../arguments.hpp"
#include "../brightness.hpp"

namespace tilework::apps {

struct Threshold {
  static constexpr StepInfo info{"threshold:LEVEL",
                                 "White where the brightness is above LEVEL, in the image's depth"};
  double level;

  explicit Threshold(Arguments& arguments) : level(arguments.number<double>("LEVEL", 0, 65535)) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    if (picture.planes.index() == 0 && level > image::white<std::uint8_t>) {
      throw std::invalid_argument("the image has 8 bits, so LEVEL must be at most 255");
    }
    make_grey_on_black(picture);
    picture.filter(image::threshold(level));
  }
};

struct Otsu {
  static constexpr StepInfo info{"otsu", "The same at the level that Otsu's method finds"};
  explicit Otsu(Arguments& /*arguments*/) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    make_grey_on_black(picture);
    picture.filter(image::otsu());
  }
};

struct Label {
  static constexpr StepInfo info{"label[:4|8]",
                                 "Number what is not black, joined to 4 or 8 (8) neighbours"};
  image::Neighbours neighbours;

  explicit Label(Arguments& arguments)
      : neighbours(arguments.choice("the number of neighbours", {"4", "8"}, 1) == 0
                       ? image::Neighbours::four
                       : image::Neighbours::eight) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const try {
    make_grey_on_black(picture);
    picture.replace([&](const auto& planes) {
      auto labels = unset_plane<std::uint16_t, Exec>(picture.rows(), picture.columns());
      picture.component_count = image::label(picture.exec, planes[0], labels, neighbours);
      return std::vector{labels};
    });
  } catch (const std::overflow_error& error) {
    throw std::overflow_error(error.what() +
                              std::string("; remove specks first, as with median:3"));
  }
};

}  // namespace tilework::apps
