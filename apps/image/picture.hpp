// The image that passes from step to step. Each channel is an Image of its own, so that a step is
// compiled for two pixel types, not for the eight that files have.
#pragma once

#include <algorithm>
#include <memory>
#include <tilework/image.hpp>
#include <variant>
#include <vector>

#include "channels.hpp"

namespace tilework::apps {

template <class Exec>
class Picture {
 public:
  template <class T>
  using Planes = std::vector<Plane<T, Exec>>;

  Exec exec;
  image::Options options;
  std::variant<Planes<std::uint8_t>, Planes<std::uint16_t>> planes;
  std::size_t component_count = 0;  ///< Of the last labelling.

  /// Reads a file.
  Picture(const Exec& instance, const image::Options& borders, const std::string& path)
      : exec(instance), options(borders) {
    const auto file = std::make_shared<io::Raster>(io::read_image(path, io::threads_of(exec)));
    std::visit([&](auto& samples) { planes = split(exec, *file, samples); }, file->samples);
    if (file->channels == 1 && is_on_host<Exec>) file_ = file;
  }

  /// Frees the file's samples, unless they are still a plane, here or in a copy of the picture.
  void release_unused_file() {
    if (!file_) return;
    const void* const samples =
        std::visit([](auto& all) -> void* { return all.data(); }, file_->samples);
    const auto wraps_file = [&](const auto& each) {
      return std::ranges::any_of(each, [&](const auto& plane) { return plane.data() == samples; });
    };
    if (!std::visit(wraps_file, planes)) file_.reset();
  }

  io::Raster raster() const {
    return std::visit([&](const auto& each) { return interleave(exec, each); }, planes);
  }

  std::size_t rows() const {
    return std::visit([](const auto& each) { return each[0].rows(); }, planes);
  }
  std::size_t columns() const {
    return std::visit([](const auto& each) { return each[0].columns(); }, planes);
  }

  /// Zeros of the picture's size.
  template <class T>
  Plane<T, Exec> blank() const {
    return {exec, rows(), columns()};
  }

  /// Whether the last plane is alpha.
  bool has_alpha() const {
    return std::visit([](const auto& each) { return each.size() % 2 == 0; }, planes);
  }

  /// `op` of a plane, as a plane of T with this size.
  template <class T, class In, class Op>
  Plane<T, Exec> resampled(const In& plane, const Op& op, std::size_t rows,
                           std::size_t columns) const {
    auto result = unset_plane<T, Exec>(rows, columns);
    image::apply(exec, plane, result, op, options);
    return result;
  }

  /// The same for a result that is `shrink` times smaller.
  template <class T, class In, class Op>
  Plane<T, Exec> filtered(const In& plane, const Op& op, int shrink = 1) const {
    return resampled<T>(plane, op, (plane.rows() + shrink - 1) / shrink,
                        (plane.columns() + shrink - 1) / shrink);
  }

  /// `op` of two planes, as a plane of T.
  template <class T, class First, class Second, class Op>
  Plane<T, Exec> combined(const First& first, const Second& second, const Op& op) const {
    auto result = unset_plane<T, Exec>(first.rows(), first.columns());
    image::apply(exec, image::zip(first, second), result, op, options);
    return result;
  }

  /// Replaces the planes by the std::vector of planes that `function` makes of them.
  template <class Function>
  void replace(const Function& function) {
    planes = std::visit([&](const auto& each) { return decltype(planes)(function(each)); }, planes);
  }

  /// Replaces each plane by `function` of it.
  template <class Function>
  void replace_each(const Function& function) {
    replace([&](auto each) {
      for (auto& plane : each) plane = function(plane);
      return each;
    });
  }

  /// The same for a `function` that averages pixels, which then count as much as their alpha.
  template <class Function>
  void average_each(const Function& function) {
    if (!has_alpha()) return replace_each(function);
    replace([&]<class In>(std::vector<In> each) {
      using T = typename In::scalar_type;
      const auto weights = weights_of(each.back());
      const auto totals = function(weights);
      for (std::size_t c = 0; c + 1 < each.size(); ++c) {
        const auto sums = function(combined<float>(each[c], weights, image::multiply()));
        each[c] = combined<T>(sums, totals, image::divide());
      }
      each.back() = scaled<T>(totals, 1);
      return each;
    });
  }

  /// Alpha, and a trace that no visible pixel shows but that keeps the colour where all is clear.
  template <class In>
  Plane<float, Exec> weights_of(const In& alpha) const {
    return filtered<float>(alpha, image::scale(1, 0x1p-24));
  }

  /// Applies `op` to each channel.
  template <class Op>
  void filter(const Op& op) {
    replace_each([&]<class In>(const In& plane) {
      return this->template filtered<typename In::scalar_type>(plane, op);
    });
  }

  void resize(std::size_t new_rows, std::size_t new_columns, image::Interpolation method) {
    const auto op = image::resize(int(new_columns), int(new_rows), method);
    average_each([&]<class In>(const In& plane) {
      return this->template resampled<typename In::scalar_type>(plane, op, new_rows, new_columns);
    });
  }

  template <class T = float, class In>
  Plane<T, Exec> scaled(const In& plane, float factor) const {
    return filtered<T>(plane, image::scale(factor));
  }

 private:
  std::shared_ptr<io::Raster> file_;  // Where its samples are the first plane.
};

}  // namespace tilework::apps
