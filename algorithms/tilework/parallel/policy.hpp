// Which of Kokkos' policies the engines take, and the box of indices that each stands for.
#pragma once

#include <tilework/parallel/engine/box.hpp>

#include <climits>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace tilework::detail::parallel {

/// A policy that asks for a schedule, launch bounds or an occupancy has been tuned for Kokkos.
template <class Policy>
inline constexpr bool has_no_hints =
    std::is_same_v<typename Policy::schedule_type::type, Kokkos::Static>&&
        std::is_same_v<typename Policy::launch_bounds, Kokkos::LaunchBounds<>> &&
    !asks_for_occupancy<Policy>;

/// 0 for a policy that only Kokkos runs.
template <class Policy>
inline constexpr int rank_of_policy = 0;
template <class... Traits>
inline constexpr int rank_of_policy<Kokkos::RangePolicy<Traits...>> =
    has_no_hints<Kokkos::RangePolicy<Traits...>> ? 1 : 0;
template <class... Traits>
inline constexpr int rank_of_policy<Kokkos::MDRangePolicy<Traits...>> =
    has_no_hints<Kokkos::MDRangePolicy<Traits...>>&& Kokkos::MDRangePolicy<Traits...>::rank <= 4
        ? Kokkos::MDRangePolicy<Traits...>::rank
        : 0;

/// The axis of a box that is the policy's index number `index`, and also the reverse.
template <class Policy>
KOKKOS_FORCEINLINE_FUNCTION constexpr int axis_of(int index) {
  if constexpr (rank_of_policy<Policy> == 1) {
    return index;
  } else {
    return Policy::inner_direction == Kokkos::Iterate::Left ? index : Policy::rank - 1 - index;
  }
}

/// Nothing if the policy has tiles of its own, no indices, or indices beyond `int`.
template <class Policy, int Rank = rank_of_policy<Policy>>
std::optional<Box<Rank>> box_of(const Policy& policy) {
  Box<Rank> box{};
  const auto set_axis = [&](int axis, auto lower, auto upper) {
    if (lower >= upper || !std::in_range<int>(+lower) || !std::in_range<int>(+upper)) return false;
    const std::int64_t extent = std::int64_t(upper) - std::int64_t(lower);
    box.lower[axis] = static_cast<int>(lower);
    box.extent[axis] = static_cast<int>(extent);
    return extent <= INT_MAX && !__builtin_mul_overflow(box.size, extent, &box.size);
  };
  if constexpr (Rank == 1) {
    if (!set_axis(0, policy.begin(), policy.end())) return {};
  } else {
    if (!has_default_tiles(policy)) return {};
    for (int index = 0; index < Rank; ++index) {
      const auto [lower, upper] = bounds_of(policy, index);
      if (!set_axis(axis_of<Policy>(index), lower, upper)) return {};
    }
  }
  return box;
}

/// The policy that Kokkos makes of a count.
template <class Functor>
auto policy_for_count(std::size_t count) {
  if constexpr (requires { typename Functor::execution_space; }) {
    return Kokkos::RangePolicy<typename Functor::execution_space>(0, count);
  } else if constexpr (requires { typename Functor::device_type; }) {
    return Kokkos::RangePolicy<typename Functor::device_type::execution_space>(0, count);
  } else {
    return Kokkos::RangePolicy<Kokkos::DefaultExecutionSpace>(0, count);
  }
}

template <class Policy, std::size_t>
using IndexOf = typename Policy::member_type;

/// A functor that is called with a point of a box, as the policy would call it.
template <class Policy, class Functor, class = std::make_index_sequence<rank_of_policy<Policy>>>
struct Body;

template <class Policy, class Functor, std::size_t... Index>
struct Body<Policy, Functor, std::index_sequence<Index...>> {
  using Tag = typename Policy::work_tag;
  static constexpr int rank = sizeof...(Index);

  template <class... More>
  static constexpr bool takes() {
    if constexpr (std::is_void_v<Tag>) {
      return std::is_invocable_v<const Functor&, IndexOf<Policy, Index>..., More...>;
    } else {
      return std::is_invocable_v<const Functor&, Tag, IndexOf<Policy, Index>..., More...>;
    }
  }

  TILEWORK_MAY_BE_EMPTY Functor functor;

  TILEWORK_CALLS_EITHER_SIDE
  template <class... More>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Point<rank>& at, More&&... more) const {
    if constexpr (std::is_void_v<Tag>) {
      functor(IndexOf<Policy, Index>(at.along[axis_of<Policy>(Index)])...,
              static_cast<More&&>(more)...);
    } else {
      functor(Tag{}, IndexOf<Policy, Index>(at.along[axis_of<Policy>(Index)])...,
              static_cast<More&&>(more)...);
    }
  }
};

}  // namespace tilework::detail::parallel
