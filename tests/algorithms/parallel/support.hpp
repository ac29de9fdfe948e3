// Calls of the three fronts on every backend and on the emulated GPU, and inputs for them.
#pragma once

#include <gtest/gtest.h>
#include <tilework/parallel.hpp>

#include <cstddef>
#include <random>
#include <type_traits>
#include <vector>

#include "support/backends.hpp"
#include "support/emulated_gpu.hpp"

namespace tilework::test {

using detail::parallel::For;
using detail::parallel::Reduce;
using detail::parallel::Scan;

using BackendsAndEmulator = BackendsAnd<Emulated<32>, Emulated<64>>;
/// For tests that are slow to compile.
using DefaultAndEmulator = Built<Kokkos::DefaultExecutionSpace, Emulated<32>>;

template <class Exec, class... Traits>
using RangeOn = Kokkos::RangePolicy<typename Exec::execution_space, Traits...>;
template <class Exec, class... Traits>
using BoxOn = Kokkos::MDRangePolicy<typename Exec::execution_space, Traits...>;

/// The public call. A policy cannot name the emulated GPU, so there the front is given it.
template <class Front, class Exec, class Policy, class Functor, class... Results>
void call_ours(const Policy& policy, const Functor& functor, Results&&... results) {
  if constexpr (is_emulated<Exec>) {
    static_assert(
        Front::template takes<Exec, Policy, Functor, std::remove_reference_t<Results>...>());
    if (Front::run(Exec{}, "test", policy, functor, results...)) return;
  }
  if constexpr (std::is_same_v<Front, For>) {
    tilework::parallel_for("test", policy, functor);
  } else if constexpr (std::is_same_v<Front, Reduce>) {
    tilework::parallel_reduce("test", policy, functor, results...);
  } else {
    tilework::parallel_scan("test", policy, functor, results...);
  }
}

/// Whole numbers from -4 to 4, so that sums of them are exact in any order.
template <class T>
std::vector<T> whole_numbers(std::size_t size) {
  std::minstd_rand random(size + 1);
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(static_cast<int>(random() % 9) - 4);
  return values;
}

/// Numbers whose sum depends on its grouping.
inline std::vector<float> fractions(std::size_t size) {
  std::minstd_rand random(size + 1);
  std::vector<float> values(size);
  for (float& value : values) value = static_cast<float>(random() % 1000) / 7;
  return values;
}

/// A run of indices. Two join only if the second follows the first, which catches any wrong order.
/// Its `double` keeps CPUs from leaving it to Kokkos.
struct Stretch {
  double begin;
  int end;
  int faults;

  bool operator==(const Stretch&) const = default;
};

struct JoinsStretches {
  using value_type = Stretch;

  KOKKOS_FUNCTION void init(Stretch& all) const { all = {-1, -1, 0}; }

  /// Kokkos 3 heeds only the signature with `volatile`, and Kokkos 4 refuses it.
  using Joined = std::conditional_t<(KOKKOS_VERSION < 30700), volatile Stretch, Stretch>;

  KOKKOS_FUNCTION void join(Joined& all, const Joined& next) const {
    if (next.end < 0) return;
    all.faults = all.faults + next.faults + (all.end >= 0 && all.end != next.begin ? 1 : 0);
    if (all.end < 0) all.begin = next.begin;
    all.end = next.end;
  }

  KOKKOS_FUNCTION void append(Stretch& all, int i) const {
    const Stretch one{1.0 * i, i + 1, 0};
    join(all, one);
  }
};

}  // namespace tilework::test
