// A Gaussian pyramid on one sheet: smaller outputs, written straight into sub-rectangles.
#pragma once

#include "../arguments.hpp"
#include "../picture.hpp"

namespace tilework::apps {

struct Pyramid {
  static constexpr StepInfo info{"pyramid[:LEVELS]",
                                 "The image, and LEVELS (3) halvings beside it"};
  int levels;

  explicit Pyramid(Arguments& arguments) : levels(arguments.number<int>("LEVELS", 1, 20, 3)) {}

  template <class Exec>
  void operator()(Picture<Exec>& picture) const {
    const auto half = [](std::size_t extent) { return (extent + 1) / 2; };
    std::size_t stacked_rows = 0;
    for (std::size_t level = 0, rows = picture.rows(); level < std::size_t(levels); ++level) {
      rows = half(rows);
      stacked_rows += rows;
    }
    picture.average_each([&]<class In>(const In& plane) {
      In sheet(picture.exec, std::max(plane.rows(), stacked_rows),
               plane.columns() + half(plane.columns()));
      sheet.subrect(0, 0, plane.rows(), plane.columns()).copy_from(picture.exec, plane);
      In last = plane;
      for (std::size_t level = 0, top = 0; level < std::size_t(levels); ++level) {
        const In next =
            sheet.subrect(top, plane.columns(), half(last.rows()), half(last.columns()));
        image::apply(picture.exec, last, next, image::pyr_down(), picture.options);
        top += next.rows();
        last = next;
      }
      return sheet;
    });
  }
};

}  // namespace tilework::apps
