// What a stencil is, and the window through which it reads.
//
// A stencil has an `operator()` that takes a window for each input, or a number for a `centre`, and
// returns a number or `Values`.
#pragma once

#include <tilework/hardware/rounding.hpp>
#include <tilework/hardware/stop.hpp>
#include <tilework/stencil/options.hpp>

namespace tilework::stencil {

/// The base of every stencil. A star reads along one axis at a time.
template <int Radius, bool IsStar>
struct Shape {
  static_assert(Radius >= 0 && Radius <= 4, "The radius of a stencil is 0 to 4.");
  static constexpr int radius = Radius;
  static constexpr bool is_star = IsStar;
};

template <int Radius>
using Star = Shape<Radius, true>;

template <int Radius>
using Box = Shape<Radius, false>;

/// Several results for one cell.
template <class T, int Count>
using Values = image::Pixel<T, Count>;

namespace detail {

/// The indices of a cell, or any other three whole numbers that go with the axes.
using Cell = PerAxis<int>;

/// Executors number the axes from the one that they walk fastest, and call the indices a, b and c:
/// a column, a row and a plane. These are the View's axes in that order.
template <int Fast, int Middle, int Slow>
struct Order {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static PerAxis<T> walked(const PerAxis<T>& of_view) {
    return {of_view[Fast], of_view[Middle], of_view[Slow]};
  }

  template <int Axis>
  static constexpr int place_of = Axis == Fast     ? 0
                                  : Axis == Middle ? 1
                                                   : 2;

  using Swapped = Order<Middle, Fast, Slow>;
};

using LeftOrder = Order<0, 1, 2>;
using RightOrder = Order<2, 1, 0>;

template <class T>
PerAxis<T> fastest_first(const PerAxis<T>& of_view, bool is_left) {
  return is_left ? of_view : RightOrder::walked(of_view);
}

/// The base of the filters that take a pass along each axis, with radii known at run time.
struct Separable {
  Cell radius;
};

/// What a stencil sees of one input. `Reader` takes offsets in the order of the `Walk`.
template <class Reach, class Walk, class Reader>
struct Window {
  using value_type = typename Reader::value_type;

  const Reader& reader;
  const Cell& centre;

  KOKKOS_FORCEINLINE_FUNCTION int x() const { return unshared(centre[Walk::template place_of<0>]); }
  KOKKOS_FORCEINLINE_FUNCTION int y() const { return unshared(centre[Walk::template place_of<1>]); }
  KOKKOS_FORCEINLINE_FUNCTION int z() const { return unshared(centre[Walk::template place_of<2>]); }

  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(int dx, int dy, int dz) const {
    // The check costs nothing where the compiler knows the offsets.
    const bool is_diagonal = int(dx != 0) + int(dy != 0) + int(dz != 0) > 1;
    if (!reaches(dx) || !reaches(dy) || !reaches(dz) || (Reach::is_star && is_diagonal)) {
      stop_program("tilework::stencil: a stencil reads a cell outside its Star or Box");
    }
    const Cell offset = Walk::walked(Cell{dx, dy, dz});
    return unshared(reader(offset[0], offset[1], offset[2]));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static bool reaches(int offset) {
    return offset >= -Reach::radius && offset <= Reach::radius;
  }
};

}  // namespace detail
}  // namespace tilework::stencil
