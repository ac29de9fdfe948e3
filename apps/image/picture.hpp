// The image that passes from step to step. Each channel is an Image of its own, so that a step is
// compiled for two pixel types, not for the eight that files have.
#pragma once

#include <tilework/containers.hpp>
#include <tilework/image.hpp>
#include <tilework/io/image_file.hpp>
#include <variant>
#include <vector>

namespace tilework::apps {

template <class T, class Exec>
using Plane = Image<T, 1, typename Exec::memory_space>;

template <class Exec>
class Picture {
 public:
  template <class T>
  using Planes = std::vector<Plane<T, Exec>>;

  Exec exec;
  image::Options options;
  std::variant<Planes<std::uint8_t>, Planes<std::uint16_t>> planes;

  Picture(const Exec& instance, const image::Options& borders, const io::Raster& raster)
      : exec(instance), options(borders) {
    std::visit([&](const auto& samples) { planes = split(raster, samples); }, raster.samples);
  }

  io::Raster raster() const {
    return std::visit([&](const auto& each) { return interleave(each); }, planes);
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

  /// `op` of a plane, as a plane of T that is `shrink` times smaller.
  template <class T, class In, class Op>
  Plane<T, Exec> filtered(const In& plane, const Op& op, int shrink = 1) const {
    Plane<T, Exec> result;
    result.create((plane.rows() + shrink - 1) / shrink, (plane.columns() + shrink - 1) / shrink);
    image::apply(exec, plane, result, op, options);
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

  /// Applies `op` to each channel.
  template <class Op>
  void filter(const Op& op, int shrink = 1) {
    replace_each([&]<class In>(const In& plane) {
      return this->template filtered<typename In::scalar_type>(plane, op, shrink);
    });
  }

  /// Leaves one plane: the brightness.
  void make_grey() {
    replace([&](auto each) {
      if (each.size() >= 3) {
        const auto grey = this->template blank<typename decltype(each)::value_type::scalar_type>();
        image::apply(exec, image::zip(each[0], each[1], each[2]), grey,
                     image::merge_channels() | image::grey());
        each[0] = grey;
      }
      each.resize(1);
      return each;
    });
  }

  /// The brightness from 0 to 255, whatever the depth.
  Plane<float, Exec> grey_levels() const {
    Picture grey = *this;
    grey.make_grey();
    const auto levels = [&]<class In>(const std::vector<In>& each) {
      return scaled(each[0], 255.0F / image::white<typename In::scalar_type>);
    };
    return std::visit(levels, grey.planes);
  }

  template <class T = float, class In>
  Plane<T, Exec> scaled(const In& plane, float factor) const {
    return filtered<T>(plane, image::scale(factor));
  }

  /// The grey levels of a file that must have this picture's size.
  Plane<float, Exec> grey_levels_of(const std::string& path) const {
    const io::Raster other = io::read_image(path);
    if (other.rows != rows() || other.columns != columns()) {
      throw io::FileError(path, "has " + std::to_string(other.columns) + "x" +
                                    std::to_string(other.rows) + " pixels, but the image has " +
                                    std::to_string(columns()) + "x" + std::to_string(rows()));
    }
    return Picture(exec, options, other).grey_levels();
  }

 private:
  template <class T>
  static void copy_strided(const T* from, std::size_t from_step, T* to, std::size_t to_step,
                           std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) to[i * to_step] = from[i * from_step];
  }

  template <class T>
  Planes<T> split(const io::RasterShape& shape, const std::vector<T>& samples) const {
    Planes<T> result(shape.channels);
    std::vector<T> channel(shape.rows * shape.columns);
    for (std::size_t c = 0; c < shape.channels; ++c) {
      copy_strided(&samples[c], shape.channels, channel.data(), 1, channel.size());
      result[c].upload(exec, channel, shape.rows, shape.columns);
    }
    return result;
  }

  template <class In>
  io::Raster interleave(const std::vector<In>& each) const {
    std::vector<typename In::scalar_type> channel, samples(each[0].size() * each.size());
    for (std::size_t c = 0; c < each.size(); ++c) {
      each[c].download(exec, channel);
      copy_strided(channel.data(), 1, &samples[c], each.size(), channel.size());
    }
    return {{rows(), columns(), each.size()}, std::move(samples)};
  }
};

/// A kernel of our own: calls `body(row, column)` for each pixel of `plane`.
template <class Exec, class Like, class Body>
void for_each_position(const Exec& exec, const Like& plane, const Body& body) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  const int columns = static_cast<int>(plane.columns());
  Kokkos::parallel_for(
      "tilework::for_each_position", Policy(exec, static_cast<int>(plane.rows()), Kokkos::AUTO),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, columns),
                             [&](int column) { body(team.league_rank(), column); });
      });
}

}  // namespace tilework::apps
