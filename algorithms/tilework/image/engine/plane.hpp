// Binds the one-channel images of labelling and of the regions' measurements.
#pragma once

#include <tilework/image/engine/surface.hpp>
#include <tilework/operands/call.hpp>

namespace tilework::image::detail {

/// Runs are numbered in 32 bits, and the sums over a region have room for as many terms.
inline constexpr std::size_t most_object_pixels = (std::size_t{1} << 32) - 1;

template <Access Mode, class Exec, class Image>
auto plane_of(Call<Exec>& call, Image& image) {
  const auto& view = call.template view<Mode>(image);
  using View = std::remove_cvref_t<decltype(view)>;
  static_assert(is_plane<View>,
                "This image has one channel: it is a View of (row, column) or an Image<T, 1>.");
  require_within_limit(call.name(), view.extent(0), view.extent(1));
  if (view.extent(0) * view.extent(1) > most_object_pixels) {
    refuse(call.name(), "an image has " + size_text(view.extent(0), view.extent(1)) +
                            ", but the limit is 2^32 - 1 pixels");
  }
  return describe<std::conditional_t<Mode == Access::read, const value_of<View>, value_of<View>>>(
      view);
}

template <Access Mode, class Exec, class Image>
auto label_plane_of(Call<Exec>& call, Image& labels) {
  auto plane = plane_of<Mode>(call, labels);
  using Label = typename decltype(plane)::Scalar;
  static_assert(std::is_integral_v<Label> && !std::is_same_v<Label, bool>, "Labels are integers.");
  return plane;
}

template <class Labels, class Other>
void require_size_of_labels(const char* function, const Labels& labels, const char* name,
                            const Other& other) {
  if (labels.width == other.width && labels.height == other.height) return;
  refuse(function, "the labels have " + size_text(labels.height, labels.width) + ", but " + name +
                       " has " + size_text(other.height, other.width));
}

}  // namespace tilework::image::detail
