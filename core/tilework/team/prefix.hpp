// Scans over one value per GPU thread, in a warp or a team, that need no identity.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/hardware/team.hpp>

namespace tilework::detail {

/// Zero bytes as a `T`, which needs no default constructor. No operator ever sees it.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T blank() {
  return Words<T>{}.value();
}

/// The result for a range that may be empty.
template <class T>
struct Maybe {
  T value = blank<T>();
  bool exists = false;

  /// The result for this range followed by one whose result is `next`.
  template <class Op>
  KOKKOS_FORCEINLINE_FUNCTION T then(const T& next, const Op& op) const {
    return exists ? static_cast<T>(op(value, next)) : next;
  }
};

/// What a thread learns from a scan over its group.
template <class T>
struct Prefix {
  Maybe<T> before;
  T inclusive;
  T total;
};

/// The inclusive scan over the lanes that are valid, which come first. Each run of `step` lanes
/// holds one value.
template <class Warp, class T, class Op>
KOKKOS_FORCEINLINE_FUNCTION T scan_lanes(const Warp& warp, T value, const Op& op, bool is_valid,
                                         int step = 1) {
  const int lanes_below = is_valid ? warp.lane : 0;
  TILEWORK_UNROLL
  for (int distance = 1; distance < Warp::width; distance *= 2) {
    const T lower = warp.shuffle_up(value, distance);
    if (lanes_below >= distance && distance >= step) value = static_cast<T>(op(lower, value));
  }
  return value;
}

/// The calling thread's warp, which has fewer lanes at the end of an odd team.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION auto warp_of(const Team& team) {
  constexpr int width = Team::Warp::width;
  auto warp = team.warp();
  if (team.size % width != 0 && team.warp_index() == team.size / width) {
    warp.lanes = team.size % width;
  }
  return warp;
}

/// All lanes call this, and the first `valid`, at least one, give a value.
template <class Warp, class T, class Op>
KOKKOS_FORCEINLINE_FUNCTION Prefix<T> warp_prefix(const Warp& warp, const T& value, const Op& op,
                                                  int valid, int step = 1) {
  const T inclusive = scan_lanes(warp, value, op, warp.lane < valid, step);
  return {{warp.shuffle_up(inclusive, step), warp.lane >= step},
          inclusive,
          warp.shuffle(inclusive, valid - 1)};
}

template <class Warp, class T, class Op>
concept SumsAtOnce =
    std::is_integral_v<T> && sizeof(T) == 4 && std::is_same_v<Op, Plus>&& requires(Warp warp) {
  warp.sum(0);
};

/// The results of a team's warps, in batches that a thread reads at once.
template <class T, int Warps>
struct WarpTotals {
  static constexpr int batch = sizeof(T) <= 32 ? 32 / sizeof(T) : 1;
  T of[(Warps + batch - 1) / batch * batch];

  /// Folds the first `count`, at least one. All lanes of a warp call this.
  template <bool IsWhole, class Warp, class Op>
  KOKKOS_FORCEINLINE_FUNCTION T fold([[maybe_unused]] const Warp& warp, int count,
                                     const Op& op) const {
    if constexpr (IsWhole && SumsAtOnce<Warp, T, Op>) {
      return warp.sum(warp.lane < count ? of[warp.lane] : 0);
    } else {
      return fold_in_batches(count, op);
    }
  }

  /// Faster than shuffles, which each wait for the one before.
  template <class Op>
  KOKKOS_FORCEINLINE_FUNCTION T fold_in_batches(int count, const Op& op) const {
    T result = blank<T>();
    const auto add_batch = [&](int first, bool is_first) {
      const auto totals = load_pack<batch>(of + first);
      if (is_first) result = totals[0];
      TILEWORK_UNROLL
      for (int k = is_first ? 1 : 0; k < batch; ++k) {
        if (first + k < count) result = static_cast<T>(op(result, totals[k]));
      }
    };
    add_batch(0, true);
    TILEWORK_NO_UNROLL
    for (int first = batch; first < Warps && first < count; first += batch) add_batch(first, false);
    return result;
  }
};

/// All threads call this, and the first `valid`, at least one, give a value. A barrier must
/// separate two calls.
template <int MostThreads, bool HasWholeWarps = true, class Team, class T, class Op>
KOKKOS_FORCEINLINE_FUNCTION Prefix<T> team_prefix(const Team& team, const T& value, const Op& op,
                                                  int valid, int step = 1) {
  constexpr int width = Team::Warp::width;
  auto& totals = team.template shared<WarpTotals<T, (MostThreads + width - 1) / width>>();
  const auto warp = HasWholeWarps ? team.warp() : warp_of(team);
  const int mine = team.warp_index();
  const bool is_valid = team.rank < valid;
  T inclusive = scan_lanes(warp, value, op, is_valid, step);
  if (is_valid && (warp.lane == width - 1 || team.rank == valid - 1)) totals.of[mine] = inclusive;
  Maybe<T> before{warp.shuffle_up(inclusive, step), warp.lane >= step};
  team.barrier();

  const int warps = unsigned(valid + width - 1) / width;
  if (mine > 0 && mine < warps) {
    const T earlier = totals.template fold<HasWholeWarps>(warp, mine, op);
    if (is_valid) {
      before = {before.exists ? static_cast<T>(op(earlier, before.value)) : earlier, true};
      inclusive = static_cast<T>(op(earlier, inclusive));
    }
  }
  return {before, inclusive, totals.template fold<HasWholeWarps>(warp, warps, op)};
}

}  // namespace tilework::detail
