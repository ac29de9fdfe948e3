// An application's own workload: a = b + 3c, as a plain Kokkos loop.
#include <tilework/bench.hpp>

using namespace tilework::bench;

template <class Exec, class View>
void triad(const Exec& exec, View a, View b, View c) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(exec, 0, a.size()),
      KOKKOS_LAMBDA(std::size_t i) { a(i) = b(i) + 3 * c(i); });
}

template <class Exec, class T>
struct Triad {
  Exec exec;
  Case given;
  Array<Exec, T> a = array<T>(exec, given.size);
  Array<Exec, T> b = random_array<T>(exec, given.size, {.seed = 1});
  Array<Exec, T> c = random_array<T>(exec, given.size, {.seed = 2});

  static auto expected(std::size_t i) { return Random{1}(i) + 3 * Random{2}(i); }
  void reset() { spoil(a); }
  std::string check() const { return check_each(a, expected); }
};

const auto app = Workload<Triad, f64, f32>("app.triad")
                     .describe({"a = b + 3c", {Axis::count()}, cost_of_arrays<3>})
                     .ours("tilework", "triad", [](auto& p) { triad(p.exec, p.a, p.b, p.c); });
