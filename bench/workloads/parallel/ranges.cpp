// parallel_scan and parallel_reduce over ranges, against Kokkos on the same functor.
#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>

#include "callers.hpp"

namespace tilework::bench::lambdas {
namespace {

constexpr Random random_x{1};
constexpr Random random_y{2};

template <class Exec, class T>
struct Prefixes {
  struct Body {
    Array<Exec, T> x, y;

    KOKKOS_FUNCTION void operator()(std::int64_t i, T& sum, bool is_final) const {
      sum += x(i);
      if (is_final) y(i) = sum;
    }
  };

  Exec exec;
  Case given;
  Body body{random_array<T>(exec, given.size, random_x), array<T>(exec, given.size)};

  void run(auto by) { by.scan(Kokkos::RangePolicy<Exec>(exec, 0, given.size), body); }
  void reset() { spoil(body.y); }
  std::string check() const {
    std::int64_t sum = 0;
    return check_each(body.y, [&](std::size_t i) { return sum += random_x(i); });
  }
};

template <class Exec, class T>
struct Pack {
  struct Body {
    Array<Exec, T> x, values;
    Array<Exec, i32> places;

    KOKKOS_FUNCTION void operator()(std::int64_t i, i32& count, bool is_final) const {
      const T value = x(i);
      if (is_final) places(i) = count;
      if (value <= 0) return;
      if (is_final) values(count) = value;
      ++count;
    }
  };

  Exec exec;
  Case given;
  Body body{random_array<T>(exec, given.size, random_x), array<T>(exec, given.size),
            array<i32>(exec, given.size)};
  i32 count = 0;

  void run(auto by) { by.scan(Kokkos::RangePolicy<Exec>(exec, 0, given.size), body, count); }
  void reset() {
    spoil(body.values);
    spoil(body.places);
    count = -1;
  }
  std::string check() const {
    std::size_t kept = 0, next = 0;
    std::string wrong =
        check_each(body.places, [&](std::size_t i) { return random_x(i) > 0 ? kept++ : kept; });
    if (wrong.empty()) wrong = check_value(count, kept);
    if (!wrong.empty()) return wrong;
    const Array<Exec, T> packed(body.values, Kokkos::make_pair(std::size_t{0}, kept));
    return check_each(packed, [&](std::size_t) {
      while (random_x(next) <= 0) ++next;
      return random_x(next++);
    });
  }
};

template <class Exec, class T>
struct Dot {
  struct Body {
    Array<Exec, T> x, y;

    KOKKOS_FUNCTION void operator()(std::int64_t i, T& sum) const { sum += x(i) * y(i); }
  };

  Exec exec;
  Case given;
  Body body{random_array<T>(exec, given.size, random_x),
            random_array<T>(exec, given.size, random_y)};
  T sum = 0;

  void run(auto by) { by.reduce(Kokkos::RangePolicy<Exec>(exec, 0, given.size), body, sum); }
  void reset() { sum = std::numeric_limits<T>::quiet_NaN(); }
  std::string check() const {
    std::int64_t expected = 0;
    for (std::size_t i = 0; i < given.size; ++i) expected += random_x(i) * random_y(i);
    return check_value(sum, expected);
  }
};

template <class Exec, class T>
struct CostlySum {
  struct Body {
    KOKKOS_FUNCTION void operator()(std::int64_t i, T& sum) const { sum += Costly<T>{}(i); }
  };

  Exec exec;
  Case given;
  T sum = 0;

  void run(auto by) { by.reduce(Kokkos::RangePolicy<Exec>(exec, 0, given.size), Body{}, sum); }
  void reset() { sum = std::numeric_limits<T>::quiet_NaN(); }
  std::string check() const {
    std::int64_t expected = 0;
    for (std::size_t i = 0; i < given.size; ++i) expected += Costly<std::int64_t>{}(i);
    return check_value(sum, expected);
  }
};

template <class Exec, class T>
struct Bounds {
  using Reducer = Kokkos::MinMax<T, Kokkos::HostSpace>;
  using Value = typename Reducer::value_type;
  static constexpr Random random_wide{3, -(1 << 23), 1 << 23};

  struct Body {
    Array<Exec, T> x;

    KOKKOS_FUNCTION void operator()(std::int64_t i, Value& bounds) const {
      const T value = x(i);
      if (value < bounds.min_val) bounds.min_val = value;
      if (value > bounds.max_val) bounds.max_val = value;
    }
  };

  Exec exec;
  Case given;
  Body body{random_array<T>(exec, given.size, random_wide)};
  Value bounds{};

  void run(auto by) {
    by.reduce(Kokkos::RangePolicy<Exec>(exec, 0, given.size), body, Reducer(bounds));
  }
  void reset() { bounds.min_val = bounds.max_val = std::numeric_limits<T>::quiet_NaN(); }
  std::string check() const {
    std::int64_t least = random_wide(0), most = least;
    for (std::size_t i = 1; i < given.size; ++i) {
      least = std::min(least, random_wide(i));
      most = std::max(most, random_wide(i));
    }
    return check_value(bounds.min_val, least) + check_value(bounds.max_val, most);
  }
};

/// The input, the places, and the 8 of 17 values that are positive.
Cost cost_of_pack(const Case& c) {
  const std::size_t dense = c.array_bytes() + c.size * sizeof(i32);
  return {.bytes = dense + c.array_bytes() * 8 / 17, .memory = dense + c.array_bytes()};
}

const auto prefixes = against_kokkos<Prefixes, i32, f64>(
    "parallel.scan", {"Inclusive sums, by a scan functor", {Axis::count()}, cost_of_arrays<2>},
    "tilework::parallel_scan", "Kokkos::parallel_scan");
const auto pack =
    against_kokkos<Pack, f32>("parallel.pack",
                              {"A scan functor that branches, packs values and writes their places",
                               {Axis::count()},
                               cost_of_pack},
                              "tilework::parallel_scan", "Kokkos::parallel_scan");
const auto dot_product = against_kokkos<Dot, f32, f64>(
    "parallel.dot", {"A dot product, by a reduction functor", {Axis::count()}, cost_of_arrays<2>},
    "tilework::parallel_reduce", "Kokkos::parallel_reduce");
const auto costly_sum = against_kokkos<CostlySum, f64>(
    "parallel.costly_sum", {"The sum of a costly function", {Axis::count()}, cost_of_arrays<1>},
    "tilework::parallel_reduce", "Kokkos::parallel_reduce");
const auto bounds = against_kokkos<Bounds, f64>(
    "parallel.bounds", {"The struct of Kokkos::MinMax", {Axis::count()}, cost_of_arrays<1>},
    "tilework::parallel_reduce", "Kokkos::parallel_reduce");

}  // namespace
}  // namespace tilework::bench::lambdas
