// Named algorithms on a user's function or operator, against the Kokkos kernels that they replace.
#include <tilework/scan.hpp>
#include <tilework/vector.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "callers.hpp"

namespace tilework::bench::lambdas {
namespace {

constexpr Random random_word{4, 0, (1 << 24) - 1};

template <class Exec, class T>
struct CostlyPrefixes {
  struct Fill {
    Array<Exec, T> y;

    KOKKOS_FUNCTION void operator()(std::int64_t i) const { y(i) = Costly<T>{}(i); }
  };

  struct InPlace {
    Array<Exec, T> y;

    KOKKOS_FUNCTION void operator()(std::int64_t i, T& sum, bool is_final) const {
      sum += y(i);
      if (is_final) y(i) = sum;
    }
  };

  Exec exec;
  Case given;
  Array<Exec, T> y = array<T>(exec, given.size);

  void fill_and_scan() const {
    const Kokkos::RangePolicy<Exec> all(exec, 0, given.size);
    ByKokkos::each(all, Fill{y});
    ByKokkos::scan(all, InPlace{y});
  }
  void reset() { spoil(y); }
  std::string check() const {
    std::int64_t sum = 0;
    return check_each(y, [&](std::size_t i) { return sum += Costly<std::int64_t>{}(i); });
  }
};

struct Larger {
  template <class T>
  KOKKOS_FUNCTION T operator()(T a, T b) const {
    return a < b ? b : a;
  }
};

template <class Exec, class T>
struct Largest {
  struct Body {
    Array<Exec, T> x;

    KOKKOS_FUNCTION void operator()(std::int64_t i, T& most) const { most = Larger{}(most, x(i)); }
  };

  Exec exec;
  Case given;
  Array<Exec, T> x = random_array<T>(exec, given.size, random_word);
  T result = 0;

  void by_kokkos() {
    ByKokkos::reduce(Kokkos::RangePolicy<Exec>(exec, 0, given.size), Body{x},
                     Kokkos::Max<T, Kokkos::HostSpace>(result));
  }
  void reset() { result = -1; }
  std::string check() const {
    std::int64_t expected = 0;
    for (std::size_t i = 0; i < given.size; ++i) expected = std::max(expected, random_word(i));
    return check_value(result, expected);
  }
};

const auto generated_scan =
    Workload<CostlyPrefixes, f64>("parallel.generated_scan")
        .describe({"Inclusive sums of a costly function", {Axis::count()}, cost_of_arrays<1>})
        .ours("tilework", "inclusive_scan(exec, generated(n, f), y)",
              [](auto& p) { inclusive_scan(p.exec, generated(p.given.size, Costly<f64>{}), p.y); })
        .peer("kokkos", "Kokkos::parallel_for, then Kokkos::parallel_scan in place",
              [](auto& p) { p.fill_and_scan(); });

const auto largest =
    Workload<Largest, f32>("parallel.max_value")
        .describe({"The largest element", {Axis::count()}, cost_of_arrays<1>})
        .ours("tilework", "max_value(exec, x)", [](auto& p) { p.result = max_value(p.exec, p.x); })
        .peer("kokkos", "Kokkos::parallel_reduce with Max", [](auto& p) { p.by_kokkos(); });

const auto folded =
    Workload<Largest, i32>("parallel.fold")
        .describe({"The largest element, by a user's operator", {Axis::count()}, cost_of_arrays<1>})
        .ours("tilework", "reduce(exec, x, 0, op)",
              [](auto& p) { p.result = tilework::reduce(p.exec, p.x, 0, Larger{}); })
        .peer("kokkos", "Kokkos::parallel_reduce with Max", [](auto& p) { p.by_kokkos(); });

}  // namespace
}  // namespace tilework::bench::lambdas
