// The shape of one call, and the checks of its options.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/stencil/engine/volume.hpp>

#include <string>

namespace tilework::stencil::detail {

struct Grid {
  Cell extent;
  PerAxis<Border> border;
  Region region;  ///< The cells that are computed.

  /// The index whose cells stand at `index`, or -1 where the constant does.
  KOKKOS_FORCEINLINE_FUNCTION int source(int axis, int index) const {
    return border_index(index, extent[axis], border[axis]);
  }

  template <class Walk>
  Grid walked() const {
    return {Walk::walked(extent),
            Walk::walked(border),
            {Walk::walked(region.begin), Walk::walked(region.end)}};
  }
};

inline std::string describe_extents(const Cell& extent) {
  return std::to_string(extent[0]) + " x " + std::to_string(extent[1]) + " x " +
         std::to_string(extent[2]);
}

template <class View>
Cell extents_of(const char* name, const View& view) {
  // A reflected index must fit an int.
  constexpr std::size_t longest = 1 << 29;
  for (int axis = 0; axis < 3; ++axis) {
    if (view.extent(axis) <= longest) continue;
    refuse(name, "a volume has the extent " + std::to_string(view.extent(axis)) +
                     ", but the most is " + std::to_string(longest));
  }
  return {view.extent_int(0), view.extent_int(1), view.extent_int(2)};
}

inline void require_extents(const char* name, const Cell& first, const Cell& other) {
  if (first == other) return;
  refuse(name, "the first input has " + describe_extents(first) +
                   " cells, but another operand has " + describe_extents(other) +
                   "; they must be equal");
}

inline Grid checked_grid(const char* name, const Cell& extent, const Cell& radius,
                         const Options& options) {
  Grid grid{extent, options.border, {}};
  for (int axis = 0; axis < 3; ++axis) {
    using std::to_string;
    const auto refuse_axis = [&](const std::string& cause) {
      refuse(name, "along axis " + to_string(axis) + ", " + cause);
    };
    const int ghosts = options.ghosts[axis];
    if (ghosts != 0 && ghosts < radius[axis]) {
      refuse_axis("there are " + to_string(ghosts) + " ghost layers, but the radius is " +
                  to_string(radius[axis]));
    }
    if (ghosts > extent[axis] / 2) {
      refuse_axis(to_string(ghosts) + " ghost layers at each end do not fit the extent " +
                  to_string(extent[axis]));
    }
    const int last = extent[axis] - ghosts;
    const int begin = options.interior ? options.interior->begin[axis] : ghosts;
    const int end = options.interior ? options.interior->end[axis] : last;
    if (begin < ghosts || begin > end || end > last) {
      refuse_axis("the interior runs from " + to_string(begin) + " to " + to_string(end) +
                  ", but must ascend within " + to_string(ghosts) + " to " + to_string(last));
    }
    grid.region.begin[axis] = begin;
    grid.region.end[axis] = end;
  }
  return grid;
}

}  // namespace tilework::stencil::detail
