// The volumes and functors of the stencil workloads, which Tilework and its peers share.
#pragma once

#include <algorithm>
#include <string>
#include <tilework/bench.hpp>
#include <tilework/stencil/operator.hpp>

namespace tilework::bench::volumes {

/// The weight of a tap by its distance. With the inputs, all sums are exact.
template <class T>
struct Weights {
  T at[5] = {-7, 3, -2, 5, 1};
};

template <class T, int Radius>
struct StarSum : stencil::Star<Radius> {
  Weights<T> weights;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Window& u) const {
    T sum = weights.at[0] * u(0, 0, 0);
    TILEWORK_UNROLL_TAPS
    for (int d = 1; d <= Radius; ++d) {
      sum += weights.at[d] *
             (u(-d, 0, 0) + u(d, 0, 0) + u(0, -d, 0) + u(0, d, 0) + u(0, 0, -d) + u(0, 0, d));
    }
    return sum;
  }
};

template <class T>
struct BoxSum : stencil::Box<1> {
  Weights<T> weights;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Window& u) const {
    T sum = 0;
    for (int dx = -1; dx <= 1; ++dx) {
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dz = -1; dz <= 1; ++dz)
          sum += weights.at[dx * dx + dy * dy + dz * dz] * u(dx, dy, dz);
      }
    }
    return sum;
  }
};

/// The extents of a case's Views, from the fastest on, and their ghost layers.
struct Layers {
  int radius;
  int ghosts;
  int extent[3];

  explicit Layers(const Case& c)
      : radius(c.text("radius").empty() ? 1 : static_cast<int>(c.integer("radius"))),
        ghosts(c.text("border") == "ghosts" ? radius : 0),
        extent{fitted(c.width), fitted(c.height), fitted(c.depth)} {}

  /// Of the cells that are at least `margin` from every face.
  [[nodiscard]] std::size_t count(int margin) const {
    return std::size_t(extent[0] - 2 * margin) * (extent[1] - 2 * margin) *
           (extent[2] - 2 * margin);
  }

 private:
  [[nodiscard]] int fitted(std::size_t asked) const {
    if (asked > 1U << 29U) throw std::invalid_argument("an extent may be at most 2^29");
    return std::max(static_cast<int>(asked), 2 * ghosts + 1);
  }
};

inline constexpr int ghost_value = 7777;

/// Counts the cells that differ from the definition. Both stencils are symmetric, so it
/// takes the axes as they lie in memory.
template <class T>
struct WrongCells {
  const T* in;
  const T* out;
  Layers layers;
  bool is_star;
  Weights<T> weights{};

  KOKKOS_FUNCTION void operator()(std::size_t number, std::size_t& wrong) const {
    const int* const extent = layers.extent;
    const int at[] = {int(number % extent[0]), int(number / extent[0] % extent[1]),
                      int(number / extent[0] / extent[1])};
    bool is_ghost = false;
    for (int axis = 0; axis < 3; ++axis) {
      is_ghost |= at[axis] < layers.ghosts || at[axis] >= extent[axis] - layers.ghosts;
    }
    if (out[number] != (is_ghost ? T(ghost_value) : expected(at))) ++wrong;
  }

  KOKKOS_FUNCTION T expected(const int* at) const {
    T sum = 0;
    if (is_star) {
      for (int d = -layers.radius; d <= layers.radius; ++d) {
        const T others = d == 0 ? 0 : read(at, 0, d, 0) + read(at, 0, 0, d);
        sum += weights.at[d < 0 ? -d : d] * (read(at, d, 0, 0) + others);
      }
    } else {
      for (int tap = 0; tap < 27; ++tap) {
        const int d[] = {tap % 3 - 1, tap / 3 % 3 - 1, tap / 9 - 1};
        sum += weights.at[int(d[0] != 0) + int(d[1] != 0) + int(d[2] != 0)] *
               read(at, d[0], d[1], d[2]);
      }
    }
    return sum;
  }

  KOKKOS_FUNCTION T read(const int* at, int da, int db, int dc) const {
    const int* const extent = layers.extent;
    const auto wrapped = [](int index, int size) {
      return index >= 0 && index < size ? index : (index % size + size) % size;
    };
    return in[(std::size_t(wrapped(at[2] + dc, extent[2])) * extent[1] +
               wrapped(at[1] + db, extent[1])) *
                  extent[0] +
              wrapped(at[0] + da, extent[0])];
  }
};

/// Two Views in the backend's own layout.
template <class Exec, class T, bool IsStar>
struct Sweep {
  using View = Kokkos::View<T***, Exec>;
  static constexpr bool is_left = std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft>;

  Exec exec;
  Layers layers;
  View in = allocate();
  View out = allocate();

  Sweep(const Exec& space, const Case& c) : exec(space), layers(c) { fill_random(flat(in)); }

  /// Calls `visit` with the case's functor.
  template <int Radius = 1, class Visit>
  auto with_stencil(const Visit& visit) const {
    if constexpr (!IsStar) {
      return visit(BoxSum<T>{});
    } else if constexpr (Radius == 4) {
      return visit(StarSum<T, Radius>{});
    } else {
      return layers.radius == Radius ? visit(StarSum<T, Radius>{})
                                     : with_stencil<Radius + 1>(visit);
    }
  }

  void reset() { fill_random(flat(out), {1, ghost_value, ghost_value}); }

  [[nodiscard]] std::string check() const {
    std::size_t wrong = 0;
    Kokkos::parallel_reduce("tilework::bench::check",
                            Kokkos::RangePolicy<Exec>(exec, 0, out.size()),
                            WrongCells<T>{in.data(), out.data(), layers, IsStar}, wrong);
    return wrong == 0 ? "" : std::to_string(wrong) + " cells are wrong";
  }

 private:
  [[nodiscard]] View allocate() const {
    const int* const extent = layers.extent;
    return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, "tilework::bench"),
                extent[is_left ? 0 : 2], extent[1], extent[is_left ? 2 : 0]);
  }

  static Array<Exec, T> flat(const View& view) { return Array<Exec, T>(view.data(), view.size()); }
};

template <class Exec, class T>
using StarSweep = Sweep<Exec, T, true>;
template <class Exec, class T>
using BoxSweep = Sweep<Exec, T, false>;

}  // namespace tilework::bench::volumes
