// parallel_for and parallel_reduce over cubes, against Kokkos' default tiles on the same functor.
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>

#include "callers.hpp"

namespace tilework::bench::lambdas {
namespace {

constexpr Random random_cell{1};

/// Of the largest cube within the case's size.
int side_of(const Case& c) {
  return static_cast<int>(std::cbrt(static_cast<double>(c.size) + 0.5));
}

template <int Passes>
Cost cost_of_cubes(const Case& c) {
  const std::size_t side = side_of(c);
  return {.bytes = Passes * side * side * side * c.element_bytes,
          .memory = Passes * (side + 2) * (side + 2) * (side + 2) * c.element_bytes};
}

/// A cube of cells, with a halo of one cell around it.
template <class Exec, class T>
struct Cube {
  using View = Kokkos::View<T***, Exec>;

  Exec exec;
  int side;
  View cells = allocate();

  Cube(const Exec& space, const Case& c) : exec(space), side(side_of(c)) {
    fill_random(cells, random_cell);
  }

  View allocate() const { return View("tilework::bench", side + 2, side + 2, side + 2); }
  auto inside() const {
    return Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>>(exec, {1, 1, 1},
                                                        {side + 1, side + 1, side + 1});
  }
  bool is_inside(int i, int j, int k) const {
    return i > 0 && j > 0 && k > 0 && i <= side && j <= side && k <= side;
  }
  std::int64_t cell(std::size_t i, std::size_t j, std::size_t k) const {
    return random_cell((i * (side + 2) + j) * (side + 2) + k);
  }
};

template <class Exec, class T>
struct Laplacian : Cube<Exec, T> {
  using View = typename Cube<Exec, T>::View;
  using Cube<Exec, T>::Cube;

  struct Body {
    View u, v;

    KOKKOS_FUNCTION void operator()(int i, int j, int k) const {
      v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                   u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
    }
  };

  static constexpr Random untouched{1, 777, 777};
  Body body{this->cells, this->allocate()};

  void run(auto by) { by.each(this->inside(), body); }
  void reset() { fill_random(body.v, untouched); }
  std::string check() const {
    return check_each(body.v, [this](int i, int j, int k) {
      if (!this->is_inside(i, j, k)) return untouched.least;
      std::int64_t sum = -6 * this->cell(i, j, k);
      for (const int step : {-1, 1}) {
        sum += this->cell(i + step, j, k) + this->cell(i, j + step, k) + this->cell(i, j, k + step);
      }
      return sum;
    });
  }
};

template <class Exec, class T>
struct Mass : Cube<Exec, T> {
  using Cube<Exec, T>::Cube;

  struct Body {
    typename Cube<Exec, T>::View u;

    KOKKOS_FUNCTION void operator()(int i, int j, int k, T& sum) const { sum += u(i, j, k); }
  };

  Body body{this->cells};
  T sum = 0;

  void run(auto by) { by.reduce(this->inside(), body, sum); }
  void reset() { sum = std::numeric_limits<T>::quiet_NaN(); }
  std::string check() const {
    std::int64_t expected = 0;
    for (int i = 1; i <= this->side; ++i) {
      for (int j = 1; j <= this->side; ++j) {
        for (int k = 1; k <= this->side; ++k) expected += this->cell(i, j, k);
      }
    }
    return check_value(sum, expected);
  }
};

const auto laplacian = against_kokkos<Laplacian, f32, f64>(
    "parallel.stencil",
    {"7 points, on the largest cube within the size", {Axis::count()}, cost_of_cubes<2>},
    "tilework::parallel_for", "Kokkos::parallel_for");
const auto mass = against_kokkos<Mass, f64>(
    "parallel.cube_sum",
    {"The sum of the largest cube within the size", {Axis::count()}, cost_of_cubes<1>},
    "tilework::parallel_reduce", "Kokkos::parallel_reduce");

}  // namespace
}  // namespace tilework::bench::lambdas
