// Makes a workload of a problem whose `run` takes the namespace to call: Tilework's or Kokkos'.
#pragma once

#include <tilework/bench.hpp>
#include <tilework/parallel.hpp>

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

template <template <class, class> class Problem, class... Types>
auto against_kokkos(const char* name, const Description& description, const char* ours,
                    const char* theirs) {
  return Workload<Problem, Types...>(name)
      .describe(description)
      .ours("tilework", ours, [](auto& p) { p.run(ByTilework{}); })
      .peer("kokkos", theirs, [](auto& p) { p.run(ByKokkos{}); });
}

}  // namespace tilework::bench::lambdas
