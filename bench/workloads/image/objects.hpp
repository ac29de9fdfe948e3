// The data of the workloads that label, measure and threshold, and their checks.
#pragma once

#include <algorithm>
#include <optional>
#include <tilework/image/regions.hpp>

#include "patterns.hpp"
#include "problems.hpp"

namespace tilework::bench::images {

template <class Exec, class P>
Plane<typename P::Scalar> plane_from(const Frame<Exec, P>& frame) {
  const auto values = to_host(frame.view);
  Plane<typename P::Scalar> plane{frame.width(), frame.height()};
  for (int y = 0; y < plane.height; ++y) {
    for (int x = 0; x < plane.width; ++x) plane(y, x) = values(y, x);
  }
  return plane;
}

template <class Exec, class P>
void upload(const Bytes& plane, const Frame<Exec, P>& frame) {
  using T = typename P::Scalar;
  std::vector<T> memory(frame.memory.size());
  const std::size_t offset = frame.data() - frame.memory.data();
  for (int y = 0; y < plane.height; ++y) {
    std::copy_n(&plane(y, 0), plane.width, &memory[offset + y * frame.view.stride(0)]);
  }
  using Host = Kokkos::View<const char*, Kokkos::HostSpace>;
  using Device = Kokkos::View<char*, typename Exec::memory_space>;
  const std::size_t bytes = memory.size() * sizeof(T);
  Kokkos::deep_copy(Device(reinterpret_cast<char*>(frame.memory.data()), bytes),
                    Host(reinterpret_cast<const char*>(memory.data()), bytes));
}

template <class Exec, class P>
struct Label : Images<Exec, P, Pixel<i32, 1>> {
  int neighbours = static_cast<int>(this->given.integer("neighbours"));
  std::size_t count = 0;

  Label(const Exec& exec, const Case& c) : Images<Exec, P, Pixel<i32, 1>>(exec, c) {
    upload(pattern(c.text("pattern"), c.real("density")), this->in);
  }

  const Components& expected() {
    if (!expected_) expected_ = flood_components(plane_from(this->in), neighbours);
    return *expected_;
  }

  std::string check() {
    if (count != expected().count) return "the count: " + check_value(count, expected().count);
    return check_each(this->out.view, [&labels = expected().labels](auto y, auto x, auto) {
      return labels(int(y), int(x));
    });
  }

  /// For a peer that numbers in another order, and may number the background too.
  std::string check_parts() {
    if (renumbering(expected(), plane_from(this->out)).size() == expected().count) return {};
    return "the labels part the foreground otherwise than its components do";
  }

 private:
  Bytes pattern(const std::string& name, double density) const {
    const int width = this->in.width();
    const int height = this->in.height();
    if (name == "noise") return noise(width, height, density);
    if (name == "spiral") return spiral(width, height);
    if (name == "chessboard") return chessboard(width, height);
    const bool has_input = !this->given.text("input").empty();
    return brightest(has_input ? plane_from(this->in) : hills(width, height), density);
  }

  std::optional<Components> expected_;
};

/// Labelling, and then the measurements.
template <class Exec, class P>
struct Regions : Label<Exec, P> {
  std::string mean = this->given.text("mean");
  Array<Exec, image::Region> regions = array<image::Region>(this->exec, this->expected().count);
  Bytes values;
  Frame<Exec, u8c1> byte_values;
  Frame<Exec, f32c1> float_values;

  Regions(const Exec& exec, const Case& c) : Label<Exec, P>(exec, c) {
    if (mean != "none") values = hills(this->in.width(), this->in.height());
    if (mean == "u8") upload(values, byte_values = {c.width, c.height});
    if (mean == "f32") upload(values, float_values = {c.width, c.height});
  }

  void reset() {
    Label<Exec, P>::reset();
    spoil(Array<Exec, u8>(reinterpret_cast<u8*>(regions.data()),
                          regions.size() * sizeof(image::Region)));
  }

  /// `found(i)` gives the measures of the expected label i + 1.
  template <class Found>
  std::string check_measures(const Found& found) {
    const auto references = measure_components(this->expected(), values);
    for (std::size_t i = 0; i < references.size(); ++i) {
      std::string fault = compare_measures(i + 1, found(i), references[i]);
      if (!fault.empty()) return fault;
    }
    return {};
  }

  std::string check() {
    return check_measures([found = to_host(regions)](std::size_t i) {
      const auto& [area, box, row, column, value] = found(i);
      return Measures{area, box.column, box.row, box.columns, box.rows, row, column, value};
    });
  }
};

template <class Exec, class P>
struct Otsu : Images<Exec, P> {
  using Images<Exec, P>::Images;

  /// Levels whose variances differ only by rounding all pass.
  std::string check() const {
    using T = typename P::Scalar;
    const auto in = plane_from(this->in);
    const auto out = plane_from(this->out);
    std::vector<std::size_t> histogram(std::size_t{1} << 8 * sizeof(T));
    T level = 0;
    for (std::size_t i = 0; i < in.values.size(); ++i) {
      ++histogram[in.values[i]];
      if (out.values[i] == 0) level = std::max(level, in.values[i]);
    }
    const auto variances = variances_between(histogram);
    if (variances[level] < (1 - 1e-11) * *std::max_element(variances.begin(), variances.end())) {
      return "the level " + std::to_string(level) + " does not give the most variance";
    }
    return check_each(this->out.view, [&](auto y, auto x, auto) {
      return in(int(y), int(x)) > level ? image::white<T> : 0;
    });
  }
};

}  // namespace tilework::bench::images
