// The brightness of a picture, in the forms that the steps start from.
#pragma once

#include "picture.hpp"

namespace tilework::apps {

/// Leaves the brightness, and alpha if there is one.
template <class Exec>
void drop_colour(Picture<Exec>& picture) {
  picture.replace([&]<class In>(std::vector<In> each) {
    if (each.size() < 3) return each;
    auto grey = unset_plane<typename In::scalar_type, Exec>(picture.rows(), picture.columns());
    image::apply(picture.exec, image::zip(each[0], each[1], each[2]), grey,
                 image::merge_channels() | image::grey());
    each.erase(each.begin(), each.begin() + 2);
    each[0] = grey;
    return each;
  });
}

/// Leaves one plane: the brightness.
template <class Exec>
void make_grey(Picture<Exec>& picture) {
  drop_colour(picture);
  picture.replace([](const auto& each) { return std::vector{each[0]}; });
}

/// Leaves one plane: the brightness as seen on black, so that what is clear is dark.
template <class Exec>
void make_grey_on_black(Picture<Exec>& picture) {
  drop_colour(picture);
  if (!picture.has_alpha()) return;
  picture.replace([&]<class In>(const std::vector<In>& each) {
    using T = typename In::scalar_type;
    const auto product =
        picture.template combined<float>(each[0], picture.scaled(each[1], 1), image::multiply());
    return std::vector{picture.template scaled<T>(product, 1.0F / image::white<T>)};
  });
}

/// The brightness from 0 to 255, whatever the depth.
template <class Exec>
Plane<float, Exec> grey_levels(Picture<Exec> picture) {
  make_grey(picture);
  const auto levels = [&]<class In>(const std::vector<In>& each) {
    return picture.scaled(each[0], 255.0F / image::white<typename In::scalar_type>);
  };
  return std::visit(levels, picture.planes);
}

/// The grey levels of a file that must have the size of `picture`.
template <class Exec>
Plane<float, Exec> grey_levels_beside(const Picture<Exec>& picture, const std::string& path) {
  const Picture<Exec> other(picture.exec, picture.options, path);
  const auto size_of = [](const Picture<Exec>& one) {
    return std::to_string(one.columns()) + "x" + std::to_string(one.rows());
  };
  if (other.rows() != picture.rows() || other.columns() != picture.columns()) {
    throw io::FileError(path,
                        "has " + size_of(other) + " pixels, but the image has " + size_of(picture));
  }
  return grey_levels(other);
}

}  // namespace tilework::apps
