// Where the cells of a View of rank 3 lie.
#pragma once

#include <tilework/core/views.hpp>
#include <tilework/stencil/operator.hpp>

#include <cstdint>
#include <numeric>
#include <utility>

namespace tilework::stencil::detail {

template <class T>
struct Volume {
  using value_type = std::remove_const_t<T>;

  T* data;
  PerAxis<std::int64_t> stride;

  KOKKOS_FORCEINLINE_FUNCTION T& at(const Cell& cell) const {
    return data[cell[0] * stride[0] + cell[1] * stride[1] + cell[2] * stride[2]];
  }
};

template <class View>
Volume<typename View::value_type> volume_of(const View& view) {
  static_assert(rank_of<View> == 3, "A volume is a View of rank 3.");
  const auto stride = [&](int axis) { return static_cast<std::int64_t>(view.stride(axis)); };
  return {view.data(), {stride(0), stride(1), stride(2)}};
}

/// Whether the first index runs faster than the last.
template <class T>
bool is_left(const Volume<T>& volume, const Cell& extent) {
  const int first = extent[0] > 1 ? 0 : 1;
  const int last = extent[2] > 1 ? 2 : 1;
  return volume.stride[first] < volume.stride[last] || (first == last && extent[0] > 1);
}

/// A volume without gaps in the call's working memory.
template <class T, class Scratch>
Volume<T> temporary_volume(Scratch& scratch, const Cell& extent, bool left) {
  const std::int64_t row = extent[left ? 0 : 2];
  const std::int64_t plane = row * extent[1];
  return {scratch.template take<T>(Region{0, extent}.size()),
          {left ? 1 : plane, row, left ? plane : 1}};
}

/// The axes, from the one that runs fastest.
template <class T>
Cell axes_by_stride(const Volume<T>& volume) {
  Cell axes{0, 1, 2};
  for (const int i : {0, 1, 0}) {
    if (volume.stride[axes[i]] > volume.stride[axes[i + 1]]) std::swap(axes[i], axes[i + 1]);
  }
  return axes;
}

/// The same, except that rows have `least_columns` if another axis is much longer.
template <class T>
Cell axes_to_walk(const Volume<T>& volume, const Cell& extent, int least_columns) {
  Cell axes = axes_by_stride(volume);
  const int longest = greater(greater(extent[0], extent[1]), extent[2]);
  while (extent[axes[0]] < least_columns && 2 * extent[axes[0]] < longest) {
    axes = {axes[1], axes[2], axes[0]};
  }
  return axes;
}

template <class T>
PerAxis<T> in_order(const Cell& axes, const PerAxis<T>& values) {
  return {values[axes[0]], values[axes[1]], values[axes[2]]};
}

/// A volume as runs that each span its `joined` fastest axes.
template <class T>
Footprint runs_of(const Volume<T>& volume, const Cell& extent, int joined) {
  const Cell axes = axes_by_stride(volume);
  std::size_t run = 1;
  std::size_t period = 0;
  std::size_t last_start = 0;
  for (int i = 0; i < 3; ++i) {
    const std::size_t stride = extent[axes[i]] > 1 ? volume.stride[axes[i]] : 0;
    (i < joined ? run : last_start) += stride * (extent[axes[i]] - 1);
    if (i >= joined) period = std::gcd(period, stride);
  }
  const std::size_t count = period == 0 ? 1 : last_start / period + 1;
  return {footprint_at(volume.data).start, count, period * sizeof(T), run * sizeof(T)};
}

/// Never misses a shared byte, and knows that volumes whose cells, rows or planes take turns in
/// memory share none.
template <class A, class B>
bool overlap(const Volume<A>& a, const Volume<B>& b, const Cell& extent) {
  if (Region{0, extent}.size() == 0) return false;
  for (int joined = 3; joined >= 0; --joined) {
    if (!runs_of(a, extent, joined).meets(runs_of(b, extent, joined))) return false;
  }
  return true;
}

template <class A, class B>
bool is_same_volume(const Volume<A>& a, const Volume<B>& b) {
  return static_cast<const void*>(a.data) == b.data && sizeof(A) == sizeof(B) &&
         a.stride == b.stride;
}

}  // namespace tilework::stencil::detail
