// Scans over one value per GPU thread, in a warp or a team, that need no identity.
#pragma once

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

/// The inclusive scan over the first `valid` lanes. Each run of `step` lanes holds one value.
template <int MostValid = 64, class Warp, class T, class Op>
KOKKOS_FORCEINLINE_FUNCTION T scan_lanes(const Warp& warp, T value, const Op& op, int valid,
                                         int step = 1) {
  TILEWORK_UNROLL
  // NOLINTNEXTLINE(misc-redundant-expression): a CPU's warp has one lane.
  for (int distance = 1; distance < Warp::width && distance < MostValid; distance *= 2) {
    if (distance < step) continue;
    const T lower = warp.shuffle_up(value, distance);
    if (warp.lane >= distance && warp.lane < valid) value = static_cast<T>(op(lower, value));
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
  const T inclusive = scan_lanes(warp, value, op, valid, step);
  return {{warp.shuffle_up(inclusive, step), warp.lane >= step},
          inclusive,
          warp.shuffle(inclusive, valid - 1)};
}

template <class T, int Warps>
struct WarpTotals {
  T of[Warps];
};

/// All threads call this, and the first `valid`, at least one, give a value. A barrier must
/// separate two calls.
template <int MostThreads, bool HasWholeWarps = true, class Team, class T, class Op>
KOKKOS_FORCEINLINE_FUNCTION Prefix<T> team_prefix(const Team& team, const T& value, const Op& op,
                                                  int valid, int step = 1) {
  constexpr int width = Team::Warp::width;
  constexpr int most_warps = (MostThreads + width - 1) / width;
  auto& totals = team.template shared<WarpTotals<T, most_warps>>();
  const auto warp = HasWholeWarps ? team.warp() : warp_of(team);
  const int mine = team.warp_index();
  T inclusive = scan_lanes(warp, value, op, valid - mine * width, step);
  if (team.rank < valid && (warp.lane == width - 1 || team.rank == valid - 1)) {
    totals.of[mine] = inclusive;
  }
  Maybe<T> before{warp.shuffle_up(inclusive, step), warp.lane >= step};
  team.barrier();

  const int warps = unsigned(valid + width - 1) / width;
  T total = totals.of[HasWholeWarps && warp.lane < warps ? warp.lane : 0];
  T earlier_warps = total;
  if constexpr (HasWholeWarps) {
    const T scanned = scan_lanes<most_warps>(warp, total, op, warps);
    earlier_warps = warp.shuffle(scanned, mine > 0 ? mine - 1 : 0);
    total = warp.shuffle(scanned, warps - 1);
  } else {
    for (int other = 1; other < warps; ++other) {
      total = static_cast<T>(op(total, totals.of[other]));
      if (other < mine) earlier_warps = total;
    }
  }
  if (mine > 0 && team.rank < valid) {
    before = {before.exists ? static_cast<T>(op(earlier_warps, before.value)) : earlier_warps,
              true};
    inclusive = static_cast<T>(op(earlier_warps, inclusive));
  }
  return {before, inclusive, total};
}

}  // namespace tilework::detail
