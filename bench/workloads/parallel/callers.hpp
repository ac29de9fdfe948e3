// Makes a workload of a problem whose `run` takes the namespace to call: Tilework's or Kokkos'.
#pragma once

#include <tilework/bench.hpp>
#include <tilework/parallel.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace tilework::bench::lambdas {

struct ByTilework {
  static void each(auto&&... arguments) { tilework::parallel_for("bench", arguments...); }
  static void reduce(auto&&... arguments) { tilework::parallel_reduce("bench", arguments...); }
  static void scan(auto&&... arguments) { tilework::parallel_scan("bench", arguments...); }
};

struct ByKokkos {
  static void each(auto&&... arguments) { Kokkos::parallel_for("bench", arguments...); }
  static void reduce(auto&&... arguments) { Kokkos::parallel_reduce("bench", arguments...); }
  static void scan(auto&&... arguments) { Kokkos::parallel_scan("bench", arguments...); }
};

/// A whole number from -8 to 8, after about a hundred instructions and a branch that is hard to
/// guess.
template <class T>
struct Costly {
  KOKKOS_FUNCTION T operator()(std::size_t i) const {
    std::uint64_t state = i;
    for (std::int64_t rounds = Random{5, 4, 12}(i); rounds > 0; --rounds) {
      state = Random{6, 0, 1 << 30}(state);
    }
    return static_cast<T>(Random{7}(state + i));
  }
};

template <template <class, class> class Problem, class... Types>
auto against_kokkos(const char* name, const Description& description, const char* ours,
                    const char* theirs) {
  return Workload<Problem, Types...>(name)
      .describe(description)
      .ours("tilework", ours, [](auto& p) { p.run(ByTilework{}); })
      .peer("kokkos", theirs, [](auto& p) { p.run(ByKokkos{}); });
}

}  // namespace tilework::bench::lambdas
