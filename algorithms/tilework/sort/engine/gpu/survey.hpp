// Chooses the ruler for a bucket of the first level, of which nothing is known, from a sample.
#pragma once

#include <tilework/sort/engine/gpu/agenda.hpp>
#include <tilework/team/prefix.hpp>

#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

template <class Shape>
class Survey {
  using Bits = typename Shape::Bits;
  using Key = typename Shape::Key;
  using Order = typename Shape::Order;

  static constexpr int items = 4 * Shape::digits / Shape::threads;
  /// The keys beyond a sample would overfill the outer digits, so its range grows by this part.
  static constexpr int margin = Shape::digits / 2;

 public:
  struct Room {
    std::uint32_t counters[Shape::threads];
  };

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static Outlook<Bits> run(const Team& team, Room& room,
                                                       const typename Shape::Job& job, Range keys) {
    constexpr std::uint64_t places = std::uint64_t{Shape::threads} * items * 256;
    Key sample[items];
    Observer<Order, Bits> observer{job.order};
    TILEWORK_UNROLL
    for (int k = 0; k < items; ++k) {
      // The jitter keeps a period in the keys from hiding some of them.
      const std::uint32_t stratum = k * Shape::threads + team.rank;
      const std::uint32_t place = stratum * 256 + (stratum * stratum * 0x9e3779b1U >> 24);
      sample[k] = job.data.keys[keys.begin + keys.size() * place / places];
    }
    TILEWORK_UNROLL
    for (const Key key : sample) observer.include(key);
    const Bounds<Bits> seen = observer.of_team(team).bounds;

    // Even keys have half of this.
    constexpr std::uint32_t many = Shape::threads * items * Shape::threads * items / Shape::digits;
    const std::uint32_t by_bits = collisions(team, room, job.order, sample, seen, false);
    if (by_bits < many * 5 / 8) return {widened(seen), false, false};
    const std::uint32_t by_other = collisions(team, room, job.order, sample, seen, true);
    const bool prefers_other = by_other < by_bits;
    Bounds<Bits> bounds = prefers_other ? seen : widened(seen);
    if constexpr (has_real_keys<Order>) {
      if (prefers_other) bounds = widened_by_value(job.order, seen);
    }
    return {bounds, prefers_other, lesser(by_bits, by_other) > many * 3 / 4};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Bounds<Bits> widened(Bounds<Bits> seen) {
    const Bits more = (seen.high - seen.low) / margin;
    return {seen.low - lesser(more, seen.low), seen.high + lesser<Bits>(more, ~seen.high)};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Bounds<Bits> widened_by_value(const Order& order,
                                                                   Bounds<Bits> seen) {
    const auto low = bits_as<RealOf<Bits>>(order.key(seen.low));
    const auto high = bits_as<RealOf<Bits>>(order.key(seen.high));
    const auto more = (high - low) / margin;
    return {order.bits(bits_as<Key>(low - more)), order.bits(bits_as<Key>(high + more))};
  }

  /// How many pairs of the sample share a digit.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t collisions(const Team& team, Room& room,
                                                              const Order& order,
                                                              const Key (&sample)[items],
                                                              Bounds<Bits> seen, bool by_other) {
    room.counters[team.rank] = 0;
    team.barrier();
    std::uint32_t own = 0;
    const auto ruler = OpenRuler<Order, Bits>::of(order, seen, Shape::digits, by_other);
    ruler.visit([&](const auto& digit_of) TILEWORK_INLINE_ON_DEVICE {
      TILEWORK_UNROLL
      for (const Key key : sample) own += add_relaxed(room.counters[digit_of(key)], 1);
    });
    return team_prefix<Shape::threads>(team, own, Plus{}, Shape::threads).total;
  }
};

}  // namespace tilework::detail::sorting::on_gpu
