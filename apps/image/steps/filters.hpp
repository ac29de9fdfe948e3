// The steps that are one operator of the library each.
#pragma once

#include "../arguments.hpp"
#include "../brightness.hpp"

namespace tilework::apps {

/// A step that applies `op` to every channel.
template <class Op>
struct Filter {
  Op op;

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    picture.filter(op);
  }
};

/// The same for an `op` that averages, and whose result is `Shrink` times smaller.
template <class Op, int Shrink = 1>
struct Average {
  Op op;

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    picture.average_each([&]<class In>(const In& plane) {
      return picture.template filtered<typename In::scalar_type>(plane, op, Shrink);
    });
  }
};

struct Gaussian : Average<decltype(image::gaussian(1))> {
  static constexpr StepInfo info{"gaussian:SIZE[,SIGMA]",
                                 "Gaussian blur; SIGMA suits SIZE unless given"};
  explicit Gaussian(Arguments& arguments) : Gaussian(arguments.size(), arguments) {}
  Gaussian(int size, Arguments& rest)
      : Average{image::gaussian(size, rest.number<double>("SIGMA", 0, 65535, 0))} {}
};

struct Box : Average<decltype(image::box(1))> {
  static constexpr StepInfo info{"box:SIZE", "The mean of a square"};
  explicit Box(Arguments& arguments) : Average{image::box(arguments.size())} {}
};

struct Median : Filter<decltype(image::median(3))> {
  static constexpr StepInfo info{"median:SIZE",
                                 "The median of a square up to 31, or 7 for 16 bits"};
  explicit Median(Arguments& arguments) : Filter{image::median(arguments.size())} {}
};

struct Erode : Filter<decltype(image::erode(1))> {
  static constexpr StepInfo info{"erode:SIZE", "The least value of a square"};
  explicit Erode(Arguments& arguments) : Filter{image::erode(arguments.size())} {}
};

struct Dilate : Filter<decltype(image::dilate(1))> {
  static constexpr StepInfo info{"dilate:SIZE", "The greatest value of a square"};
  explicit Dilate(Arguments& arguments) : Filter{image::dilate(arguments.size())} {}
};

struct PyrDown : Average<decltype(image::pyr_down()), 2> {
  static constexpr StepInfo info{"pyr_down", "Blur and halve"};
  explicit PyrDown(Arguments& /*arguments*/) : Average{image::pyr_down()} {}
};

struct Resize {
  static constexpr StepInfo info{"resize:WxH[,METHOD]",
                                 "Another size, by nearest, linear (the default) or area"};
  int columns;
  int rows;
  image::Interpolation method;

  // The words are in the order of image::Interpolation.
  explicit Resize(Arguments& arguments)
      : columns(arguments.number<int>("W", 1, io::max_image_side, std::nullopt, 'x')),
        rows(arguments.number<int>("H", 1, io::max_image_side)),
        method(image::Interpolation(arguments.choice("METHOD", {"nearest", "linear", "area"}, 1))) {
    if (std::size_t(columns) * rows <= io::max_image_pixels) return;
    throw std::invalid_argument("an image may have at most " +
                                std::to_string(io::max_image_pixels) + " pixels");
  }

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    picture.resize(rows, columns, method);
  }
};

struct Grey {
  static constexpr StepInfo info{"grey", "The brightness, without alpha"};
  explicit Grey(Arguments& /*arguments*/) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    make_grey(picture);
  }
};

struct Equalize {
  static constexpr StepInfo info{"equalize", "Equalise the histogram of each channel but alpha"};
  explicit Equalize(Arguments& /*arguments*/) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    picture.replace([&]<class In>(std::vector<In> planes) {
      for (std::size_t c = 0; c < (planes.size() < 3 ? 1 : 3); ++c) {
        planes[c] =
            picture.template filtered<typename In::scalar_type>(planes[c], image::equalize());
      }
      return planes;
    });
  }
};

struct Canny {
  static constexpr StepInfo info{"canny:LOW,HIGH",
                                 "Canny's edges of the brightness, taken in 8 bits"};
  double low;
  decltype(image::canny(0, 0)) op;

  explicit Canny(Arguments& arguments)
      : low(arguments.number<double>("LOW", 0, 65535)),
        op(image::canny(low, arguments.number<double>("HIGH", 0, 65535))) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    picture.planes = std::vector{picture.template scaled<std::uint8_t>(grey_levels(picture), 1)};
    auto& grey = std::get<0>(picture.planes)[0];
    grey = picture.template filtered<std::uint8_t>(grey, op);
  }
};

}  // namespace tilework::apps
