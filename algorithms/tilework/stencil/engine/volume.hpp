// Where the cells of a View of rank 3 lie.
#pragma once

#include <tilework/core/views.hpp>
#include <tilework/stencil/operator.hpp>

#include <cstdint>
#include <numeric>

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

/// Never misses a shared byte, and knows that two fields of one View of rank 4 share none.
template <class A, class B>
bool overlap(const Volume<A>& a, const Volume<B>& b, const Cell& extent) {
  const auto lattice = [&](const auto& volume) {
    std::int64_t step = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (extent[axis] > 1) step = std::gcd(step, volume.stride[axis]);
    }
    if (step == 0) return footprint_at(volume.data);
    const auto span = &volume.at({extent[0] - 1, extent[1] - 1, extent[2] - 1}) - volume.data;
    return footprint_at(volume.data).repeated(span / step + 1, step * sizeof(*volume.data));
  };
  const auto planes = [&](const auto& volume) {
    Footprint footprint = footprint_at(volume.data);
    for (int axis = 0; axis < 3; ++axis) {
      footprint = footprint.repeated(extent[axis], volume.stride[axis] * sizeof(*volume.data));
    }
    return footprint;
  };
  return lattice(a).meets(lattice(b)) && planes(a).meets(planes(b));
}

template <class A, class B>
bool is_same_volume(const Volume<A>& a, const Volume<B>& b) {
  return static_cast<const void*>(a.data) == b.data && sizeof(A) == sizeof(B) &&
         a.stride[0] == b.stride[0] && a.stride[1] == b.stride[1] && a.stride[2] == b.stride[2];
}

}  // namespace tilework::stencil::detail
