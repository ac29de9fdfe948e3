// The image that passes from step to step. Each channel is an Image of its own, so that a step is
// compiled for two pixel types, not for the eight that files have.
#pragma once

#include <memory>
#include <tilework/containers.hpp>
#include <tilework/image.hpp>
#include <tilework/io/image.hpp>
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
  std::size_t component_count = 0;  ///< Of the last labelling.

  /// Reads a file.
  Picture(const Exec& instance, const image::Options& borders, const std::string& path)
      : exec(instance), options(borders) {
    const auto file = std::make_shared<io::Raster>(io::read_image(path, io::threads_of(exec)));
    std::visit([&](auto& samples) { planes = split(file, samples); }, file->samples);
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

  /// Whether the last plane is alpha.
  bool has_alpha() const {
    return std::visit([](const auto& each) { return each.size() % 2 == 0; }, planes);
  }

  /// A plane that is yet to be written.
  template <class T>
  static Plane<T, Exec> unset(std::size_t rows, std::size_t columns) {
    Plane<T, Exec> plane;
    plane.create(rows, columns);
    return plane;
  }

  /// `op` of a plane, as a plane of T with this size.
  template <class T, class In, class Op>
  Plane<T, Exec> resampled(const In& plane, const Op& op, std::size_t rows,
                           std::size_t columns) const {
    auto result = unset<T>(rows, columns);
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
    auto result = unset<T>(first.rows(), first.columns());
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

  /// Leaves the brightness, and alpha if there is one.
  void drop_colour() {
    replace([&]<class In>(std::vector<In> each) {
      if (each.size() < 3) return each;
      auto grey = unset<typename In::scalar_type>(rows(), columns());
      image::apply(exec, image::zip(each[0], each[1], each[2]), grey,
                   image::merge_channels() | image::grey());
      each.erase(each.begin(), each.begin() + 2);
      each[0] = grey;
      return each;
    });
  }

  /// Leaves one plane: the brightness.
  void make_grey() {
    drop_colour();
    replace([](const auto& each) { return std::vector{each[0]}; });
  }

  /// Leaves one plane: the brightness as seen on black, so that what is clear is dark.
  void make_grey_on_black() {
    drop_colour();
    if (!has_alpha()) return;
    replace([&]<class In>(const std::vector<In>& each) {
      using T = typename In::scalar_type;
      const auto product = combined<float>(each[0], scaled(each[1], 1), image::multiply());
      return std::vector{scaled<T>(product, 1.0F / image::white<T>)};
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
    const Picture other(exec, options, path);
    if (other.rows() != rows() || other.columns() != columns()) {
      throw io::FileError(path, "has " + std::to_string(other.columns()) + "x" +
                                    std::to_string(other.rows()) + " pixels, but the image has " +
                                    std::to_string(columns()) + "x" + std::to_string(rows()));
    }
    return other.grey_levels();
  }

 private:
  template <class T>
  static void copy_strided(const T* from, std::size_t from_step, T* to, std::size_t to_step,
                           std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) to[i * to_step] = from[i * from_step];
  }

  template <class T>
  Planes<T> split(const std::shared_ptr<io::Raster>& file, std::vector<T>& samples) {
    const io::RasterShape shape = *file;
    if (shape.channels == 1 && std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
      wrapped_file_ = file;
      return {Plane<T, Exec>(samples.data(), shape.rows, shape.columns, shape.columns * sizeof(T))};
    }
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
    std::vector<typename In::scalar_type> channel;
    if (each.size() == 1) {
      each[0].download(exec, channel);
      return {{rows(), columns(), 1}, std::move(channel)};
    }
    std::vector<typename In::scalar_type> samples(each[0].size() * each.size());
    for (std::size_t c = 0; c < each.size(); ++c) {
      each[c].download(exec, channel);
      copy_strided(channel.data(), 1, &samples[c], each.size(), channel.size());
    }
    return {{rows(), columns(), each.size()}, std::move(samples)};
  }

  std::shared_ptr<io::Raster> wrapped_file_;  // A grey file on the host is its own first plane.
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
