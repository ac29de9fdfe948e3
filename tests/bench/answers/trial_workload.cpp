// A triad for the trials of compare. The case that SLOWED_CASE names, as "openmp f32 4096", does
// 20% more work than it declares.
#include <cstdlib>
#include <tilework/bench.hpp>

using namespace tilework::bench;

template <class Exec, class View>
void trial_triad(const Exec& exec, View a, View b, View c) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(exec, 0, a.size()),
      KOKKOS_LAMBDA(std::size_t i) { a(i) = b(i) + 3 * c(i); });
}

template <class Exec>
std::size_t true_size(const Case& c) {
  const char* slowed = std::getenv("SLOWED_CASE");
  const auto name = std::string(tilework::bench::detail::backend_name<Exec>) + " " +
                    c.text("type") + " " + c.text("size");
  return slowed != nullptr && name == slowed ? c.size + c.size / 5 : c.size;
}

template <class Exec, class T>
struct TrialTriad {
  Exec exec;
  Case given;
  Array<Exec, T> a = array<T>(exec, true_size<Exec>(given));
  Array<Exec, T> b = random_array<T>(exec, a.size(), {.seed = 1});
  Array<Exec, T> c = random_array<T>(exec, a.size(), {.seed = 2});

  void reset() { spoil(a); }
  std::string check() const {
    return check_each(a, [](std::size_t i) { return Random{1}(i) + 3 * Random{2}(i); });
  }
};

const auto trial_registered = Workload<TrialTriad, f64, f32>("trial.triad")
                                  .describe({"a = b + 3c", {Axis::count()}, cost_of_arrays<3>})
                                  .ours("tilework", "triad(exec, a, b, c)",
                                        [](auto& p) { trial_triad(p.exec, p.a, p.b, p.c); });
