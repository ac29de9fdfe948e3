// The least and the greatest of the keys that a team holds.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/hardware/team.hpp>
#include <tilework/sort/engine/key_order.hpp>

#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

/// Both ends belong to it.
template <class Bits>
struct Bounds {
  Bits low;
  Bits high;

  KOKKOS_FORCEINLINE_FUNCTION static Bounds none() { return {all_bits<Bits>, 0}; }
  KOKKOS_FORCEINLINE_FUNCTION void include(Bits bits) {
    low = lesser(low, bits);
    high = greater(high, bits);
  }
  KOKKOS_FORCEINLINE_FUNCTION Bits clamp(Bits bits) const {
    return lesser(greater(bits, low), high);
  }
};

template <class Warp, class Bits>
KOKKOS_FORCEINLINE_FUNCTION Bits largest_in_warp(const Warp& warp, Bits bits) {
  if constexpr (sizeof(Bits) == 8) {
    const auto upper = static_cast<std::uint32_t>(bits >> 32);
    const std::uint32_t top = largest_in_warp(warp, upper);
    return Bits{top} << 32 | largest_in_warp(warp, upper == top ? std::uint32_t(bits) : 0U);
  } else if constexpr (requires { warp.largest(bits); }) {
    return warp.largest(bits);
  } else {
    TILEWORK_UNROLL
    for (int distance = 1; distance < Warp::width; distance *= 2) {
      bits = greater(bits, warp.shuffle(bits, warp.lane ^ distance));
    }
    return bits;
  }
}

template <class Bits, int Warps>
struct BoundsOfWarps {
  Bounds<Bits> of[Warps];
};

/// What a team learns of its keys.
template <class Bits>
struct Spread {
  Bounds<Bits> bounds;
  bool has_odd_keys;  ///< Some are not canonical.
};

/// What one thread learns of them.
template <class Order, class Bits>
struct Observer {
  using Key = typename Order::Key;

  Order order;
  Bounds<Bits> bounds = Bounds<Bits>::none();
  /// 0 once a key is −0. Asking each whether it is canonical costs more, and on AMD's GPUs sends
  /// Clang 15 into an endless loop.
  Bits from_negative_zero = 1;

  KOKKOS_FORCEINLINE_FUNCTION void include(Key key) {
    bounds.include(order.bits(key));
    from_negative_zero = lesser<Bits>(from_negative_zero, key ^ top_bit<Key>);
  }

  /// All threads call this. It has a barrier, and another must separate two calls.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Spread<Bits> of_team(const Team& team) const {
    const bool has_odd_keys =
        Order::is_floating && (from_negative_zero == 0 || bounds.high == all_bits<Key>);
    constexpr int warps = Team::size / Team::Warp::width;
    const auto warp = team.warp();
    const auto of_warp = [&](Bounds<Bits> own) TILEWORK_INLINE_ON_DEVICE {
      return Bounds<Bits>{~largest_in_warp(warp, ~own.low), largest_in_warp(warp, own.high)};
    };
    auto& shared = team.template shared<BoundsOfWarps<Bits, warps>>();
    const Bounds<Bits> own = of_warp(bounds);
    if (warp.lane == 0) shared.of[team.warp_index()] = own;
    const bool is_any_odd = team.any(has_odd_keys);
    return {of_warp(shared.of[warp.lane % warps]), is_any_odd};
  }
};

}  // namespace tilework::detail::sorting::on_gpu
