// Volumes on the host with borders of their own, and Views of them in any arrangement.
#pragma once

#include <support/backends.hpp>
#include <support/emulated_gpu.hpp>
#include <support/untuned.hpp>
#include <tilework/stencil.hpp>

#include <array>
#include <random>
#include <vector>

namespace tilework::test {

using stencil::Border;
using Triple = stencil::PerAxis<int>;

/// The tuned executors, the GPU's at both widths, and the plain one.
using StencilBackends = Built<TunedHost, detail::GpuSpace, Emulated<32>, Emulated<64>, Untuned>;

template <class Visit>
void for_each_cell(const stencil::Region& region, const Visit& visit) {
  for (int x = region.begin[0]; x < region.end[0]; ++x) {
    for (int y = region.begin[1]; y < region.end[1]; ++y) {
      for (int z = region.begin[2]; z < region.end[2]; ++z) visit(x, y, z);
    }
  }
}

/// Folds an index back one step at a time, unlike the library. The constant gives -1.
inline int folded_index(int i, int size, Border border) {
  while (i < 0 || i >= size) {
    if (border == Border::constant) return -1;
    if (border == Border::replicate || size == 1) return i < 0 ? 0 : size - 1;
    if (border == Border::wrap) i += i < 0 ? size : -size;
    if (border == Border::reflect) i = i < 0 ? -1 - i : 2 * size - 1 - i;
    if (border == Border::reflect101) i = i < 0 ? -i : 2 * size - 2 - i;
  }
  return i;
}

struct Field {
  Triple extent;
  std::vector<double> cells;

  explicit Field(const Triple& size, double value = 0)
      : extent(size), cells(stencil::Region{0, size}.size(), value) {}

  /// Small whole numbers, whose sums are exact in any order.
  static Field random(const Triple& size, std::mt19937& random) {
    Field field(size);
    for (double& cell : field.cells) cell = static_cast<double>(random() % 100);
    return field;
  }

  stencil::Region all() const { return {0, extent}; }
  double& at(int x, int y, int z) { return cells[(x * extent[1] + y) * extent[2] + z]; }

  double read(int x, int y, int z, const stencil::Options& options = {}) const {
    x = folded_index(x, extent[0], options.border[0]);
    y = folded_index(y, extent[1], options.border[1]);
    z = folded_index(z, extent[2], options.border[2]);
    return x < 0 || y < 0 || z < 0 ? options.border_value
                                   : cells[(x * extent[1] + y) * extent[2] + z];
  }
};

/// A window on a field, for computing a stencil's definition.
struct FieldWindow {
  using value_type = double;

  const Field& field;
  const stencil::Options& options;
  Triple centre;

  int x() const { return centre[0]; }
  int y() const { return centre[1]; }
  int z() const { return centre[2]; }
  double operator()(int dx, int dy, int dz) const {
    return field.read(x() + dx, y() + dy, z() + dz, options);
  }
};

inline stencil::Region computed_cells(const Triple& extent, const stencil::Options& options) {
  const Triple& ghosts = options.ghosts;
  return options.interior.value_or(stencil::Region{
      ghosts, {extent[0] - ghosts[0], extent[1] - ghosts[1], extent[2] - ghosts[2]}});
}

/// How a field lies in memory.
struct Arrangement {
  std::array<int, 3> axes{2, 1, 0};  ///< From the fastest on.
  int step = 1;
  int padding = 0;
  int offset = 0;
};

/// A field in the memory of `Exec`, with sentinels in its gaps.
template <class Exec, class T>
class Stored {
  static constexpr T sentinel = 111;

 public:
  explicit Stored(const Field& field, const Arrangement& arrangement = {})
      : extent_(field.extent), offset_(arrangement.offset) {
    int size = arrangement.step;
    for (const int axis : arrangement.axes) {
      stride_[axis] = size;
      size *= extent_[axis] + arrangement.padding;
    }
    std::vector<T> cells(offset_ + size + 1, sentinel);
    for_each_cell(field.all(),
                  [&](int x, int y, int z) { cells[place(x, y, z)] = T(field.read(x, y, z)); });
    memory_ = to_device<Exec>(cells);
  }

  /// A layout other than the strided one must be that of the arrangement.
  template <class Layout = Kokkos::LayoutStride>
  auto view() const {
    using View = Kokkos::View<T***, Layout, typename Exec::memory_space>;
    T* const data = memory_.data() + offset_;
    if constexpr (std::is_same_v<Layout, Kokkos::LayoutStride>) {
      return View(data,
                  Layout(extent_[0], stride_[0], extent_[1], stride_[1], extent_[2], stride_[2]));
    } else {
      return View(data, extent_[0], extent_[1], extent_[2]);
    }
  }

  /// The cells, row by row. The sentinels must be as they were.
  std::vector<double> cells() const {
    std::vector<T> stored = to_host(memory_);
    Field field(extent_);
    for_each_cell(field.all(), [&](int x, int y, int z) {
      field.at(x, y, z) = static_cast<double>(std::exchange(stored[place(x, y, z)], sentinel));
    });
    EXPECT_EQ(std::count(stored.begin(), stored.end(), sentinel), std::ssize(stored));
    return field.cells;
  }

 private:
  int place(int x, int y, int z) const {
    return offset_ + x * stride_[0] + y * stride_[1] + z * stride_[2];
  }

  Triple extent_;
  Triple stride_{};
  int offset_;
  ViewOn<Exec, T> memory_;
};

/// Any borders, and sometimes ghost cells or an interior.
inline stencil::Options random_options(const Triple& extent, const Triple& radius,
                                       std::mt19937& random) {
  stencil::Options options{.border_value = 7};
  for (int axis = 0; axis < 3; ++axis) {
    options.border[axis] = static_cast<Border>(random() % 5);
    const int ghosts = radius[axis] + int(random() % 2);
    if (random() % 4 == 0 && 2 * ghosts <= extent[axis]) options.ghosts[axis] = ghosts;
  }
  if (random() % 3 != 0) return options;
  stencil::Region region = computed_cells(extent, options);
  for (int axis = 0; axis < 3; ++axis) {
    region.begin[axis] += int(random() % (region.extent(axis) / 3 + 1));
    region.end[axis] -= int(random() % (region.extent(axis) / 3 + 1));
  }
  options.interior = region;
  return options;
}

}  // namespace tilework::test
