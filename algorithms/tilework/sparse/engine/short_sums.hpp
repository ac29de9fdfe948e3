// A GPU kernel for statements that end in sums, on vectors so short that only latency counts.
//
// The vector engine's teams each wait for two memory fences and an atomic. Here they post their
// sums in words that tell by themselves that they have arrived, and only the last team waits.
#pragma once

#include <tilework/sparse/engine/statements.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tilework::detail::crs {

/// Up to this many rows, a GPU waits for launches and not for memory.
inline constexpr std::size_t most_short_rows = 1 << 17;

/// The partial of the last statement in a sequence.
template <class Partial>
KOKKOS_FORCEINLINE_FUNCTION auto& last_of(Partial& partial) {
  if constexpr (requires { partial.rest; }) {
    return last_of(partial.rest);
  } else {
    return partial;
  }
}

template <class Step>
struct ShortSums {
  static constexpr int threads = 256;
  static constexpr std::size_t most_teams = most_short_rows / threads;
  static constexpr bool starts_early = true;
  static constexpr int count =
      sizeof(last_of(std::declval<typename Step::Partial&>())) / sizeof(double);
  using Adding = AddEach<count>;
  using Sums = typename Adding::Partial;

  Step unloaded_step;
  std::size_t length;
  std::uint64_t* posted_sums;  ///< `count` words for each team, which are 0 between kernels.

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Step step = with_scalars_loaded(unloaded_step);
    typename Step::Partial partial = Step::identity();
    const std::size_t row = team.index * threads + team.rank;
    if (row < length) step.template run<1, threads>(row, partial);
    Sums& sums = last_of(partial);
    const bool is_last = team.index == team.count - 1;
    for (int other = team.rank; is_last && other < team.index; other += threads) {
      sums = Adding::join(sums, collect(team, other));
    }
    sums = vec::join_team(team, Adding{}, sums);
    if (team.rank != 0) return;
    if (is_last) {
      step.finish(partial);
    } else {
      post(team.index, sums);
    }
  }

  /// A word is the complement of a sum's bits. That is 0 for one NaN, which becomes another.
  KOKKOS_FORCEINLINE_FUNCTION void post(int team, const Sums& sums) const {
    TILEWORK_UNROLL
    for (int k = 0; k < count; ++k) {
      store_relaxed(posted_sums + team * count + k,
                    greater<std::uint64_t>(~bits_as<std::uint64_t>(sums[k]), 1));
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Sums collect(const Team& team, int other) const {
    std::uint64_t words[count];
    for (bool is_whole = false; !is_whole; team.pause()) {
      load_relaxed(posted_sums + other * count, words);
      is_whole = true;
      TILEWORK_UNROLL
      for (int k = 0; k < count; ++k) is_whole = is_whole && words[k] != 0;
    }
    Sums sums;
    TILEWORK_UNROLL
    for (int k = 0; k < count; ++k) {
      sums[k] = bits_as<double>(~words[k]);
      store_relaxed(posted_sums + other * count + k, 0);
    }
    return sums;
  }
};

template <class Exec, class Step>
void run_short_sums(Call<Exec>& call, const Step& step) {
  using Kernel = ShortSums<Step>;
  const auto teams = std::max<std::size_t>(divide_up(call.length(), Kernel::threads), 1);
  auto* const posted_sums = call.scratch().template kept<std::uint64_t>(
      "tilework::sparse::posted_sums", Kernel::most_teams * Kernel::count);
  launch_teams<Kernel::threads, 4>(call.exec(), call.label(), int(teams),
                                   Kernel{step, call.length(), posted_sums});
}

}  // namespace tilework::detail::crs
