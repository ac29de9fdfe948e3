// Finds Otsu's level in the histogram of an image. Sums are integers, so all executors agree.
#pragma once

#include <tilework/image/engine/counting.hpp>
#include <tilework/team/prefix.hpp>

#include <cstdint>

namespace tilework::image::detail {

/// The number of some pixels and the sum of their values.
struct Moments {
  std::int64_t pixels;
  std::int64_t sum;

  KOKKOS_FORCEINLINE_FUNCTION Moments operator+(const Moments& other) const {
    return {pixels + other.pixels, sum + other.sum};
  }
  KOKKOS_FORCEINLINE_FUNCTION Moments operator-(const Moments& other) const {
    return {pixels - other.pixels, sum - other.sum};
  }
};

struct Parting {
  double variance;
  std::int64_t level;
};

/// Of two equal ones, the first.
struct BetterParting {
  KOKKOS_FORCEINLINE_FUNCTION Parting operator()(const Parting& a, const Parting& b) const {
    const bool is_second = b.variance > a.variance;
    return {is_second ? b.variance : a.variance, is_second ? b.level : a.level};
  }
};

KOKKOS_FORCEINLINE_FUNCTION Moments moments_of(const std::uint64_t* counts, int bin) {
  return {std::int64_t(counts[bin]), std::int64_t(counts[bin]) * bin};
}

/// `dark` has the values up to the level.
KOKKOS_FORCEINLINE_FUNCTION Parting parting_at(int level, const Moments& dark, const Moments& all) {
  const auto below = double(dark.pixels);
  const auto above = double(all.pixels - dark.pixels);
  const double gap = multiply_add(double(all.sum - dark.sum), below, -(double(dark.sum) * above));
  return {gap * gap / greater(below * above, 1.0), level};
}

template <class T>
struct FindLevel {
  const std::uint64_t* counts;
  T* level;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t) const {
    Moments all{};
    for (int bin = 0; bin < ValueBins<T>::count; ++bin) all = all + moments_of(counts, bin);
    Moments dark{};
    Parting best{};
    for (int bin = 0; dark.pixels != all.pixels; ++bin) {
      if (counts[bin] == 0) continue;
      dark = dark + moments_of(counts, bin);
      best = BetterParting{}(best, parting_at(bin, dark, all));
    }
    *level = T(best.level);
  }
};

/// On a GPU a team takes a group of bins, one for each thread. The bins of bytes are one group.
inline constexpr int otsu_group = 256;

struct SumBinGroup {
  const std::uint64_t* counts;
  Moments* groups;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Moments own = moments_of(counts, team.index * otsu_group + team.rank);
    const Moments total = team_prefix<otsu_group>(team, own, Plus{}, otsu_group).total;
    if (team.rank == 0) groups[team.index] = total;
  }
};

template <class T>
struct ChooseLevel {
  const Parting* partings;
  T* level;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const auto best =
        team_prefix<otsu_group>(team, partings[team.rank], BetterParting{}, otsu_group);
    if (team.rank == 0) *level = T(best.total.level);
  }
};

template <class T>
struct PartBinGroup {
  const std::uint64_t* counts;
  const Moments* groups;
  Parting* partings;
  T* level;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int bin = team.index * otsu_group + team.rank;
    const auto own = team_prefix<otsu_group>(team, moments_of(counts, bin), Plus{}, otsu_group);
    Moments dark = own.inclusive;
    Moments all = own.total;
    if constexpr (sizeof(T) > 1) {
      team.barrier();
      const auto sums = team_prefix<otsu_group>(team, groups[team.rank], Plus{}, otsu_group);
      auto& before = team.template shared<Moments>();
      if (team.rank == team.index) before = sums.inclusive - own.total;
      team.barrier();
      dark = dark + before;
      all = sums.total;
    }
    const Parting best =
        team_prefix<otsu_group>(team, parting_at(bin, dark, all), BetterParting{}, otsu_group)
            .total;
    if (team.rank != 0) return;
    if constexpr (sizeof(T) > 1) {
      partings[team.index] = best;
    } else {
      *level = T(best.level);
    }
  }
};

template <class Pipeline, class Input, class T>
void find_otsu_level(Pipeline& pipeline, const Input& input, T* level) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) <= 2, "Otsu's threshold takes u8 or u16.");
  constexpr const char* label = "tilework::image::otsu";
  const auto& exec = pipeline.exec();
  const std::uint64_t* counts = count_bins(pipeline, input, ValueBins<T>{}).data;
  if constexpr (Pipeline::executor != Executor::gpu) {
    for_each_index(exec, label, 1, FindLevel<T>{counts, level});
  } else if constexpr (sizeof(T) == 1) {
    launch_teams<otsu_group>(exec, label, 1, PartBinGroup<T>{counts, nullptr, nullptr, level});
  } else {
    auto* groups = pipeline.scratch().template take<Moments>(otsu_group);
    auto* partings = pipeline.scratch().template take<Parting>(otsu_group);
    launch_teams<otsu_group>(exec, label, otsu_group, SumBinGroup{counts, groups});
    launch_teams<otsu_group>(exec, label, otsu_group,
                             PartBinGroup<T>{counts, groups, partings, level});
    launch_teams<otsu_group>(exec, label, 1, ChooseLevel<T>{partings, level});
  }
}

}  // namespace tilework::image::detail
