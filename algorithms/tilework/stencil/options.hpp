// Which cells a stencil computes, and what lies outside its volume.
#pragma once

#include <tilework/image/border.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace tilework::stencil {

using image::Border;

namespace detail {

// Lets stencil code name the internals of images and of the foundation as its own.
using namespace image::detail;

}  // namespace detail

/// A value for each index of a View of rank 3, or one for all.
template <class T>
struct PerAxis {
  T along[3];

  PerAxis() = default;
  KOKKOS_FORCEINLINE_FUNCTION constexpr PerAxis(T all) : along{all, all, all} {}
  KOKKOS_FORCEINLINE_FUNCTION constexpr PerAxis(T x, T y, T z) : along{x, y, z} {}

  KOKKOS_FORCEINLINE_FUNCTION constexpr T& operator[](int axis) { return along[axis]; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr const T& operator[](int axis) const { return along[axis]; }

  bool operator==(const PerAxis& other) const { return std::equal(along, along + 3, other.along); }
};

/// The cells from `begin` up to, but without, `end`.
struct Region {
  PerAxis<int> begin;
  PerAxis<int> end;

  KOKKOS_FORCEINLINE_FUNCTION int extent(int axis) const { return end[axis] - begin[axis]; }
  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const {
    return std::size_t(extent(0)) * extent(1) * extent(2);
  }
};

struct Options {
  PerAxis<Border> border = Border::replicate;
  /// Every cell outside the volume, for `Border::constant`.
  double border_value = 0;
  /// The layers at both ends of an axis that are read and never written: none, or at least as many
  /// as the stencil's radius.
  PerAxis<int> ghosts = 0;
  /// Computes only these cells, which are counted in the Views' own indices.
  std::optional<Region> interior = std::nullopt;
};

}  // namespace tilework::stencil
