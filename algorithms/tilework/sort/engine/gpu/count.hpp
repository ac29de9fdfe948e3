// Fills a bucket's table with the counts of its chunks, and then sums them down each column.
#pragma once

#include <tilework/sort/engine/gpu/agenda.hpp>
#include <tilework/sort/engine/gpu/rows.hpp>

#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

template <class Shape>
struct Count {
  using Bits = typename Shape::Bits;
  using Key = typename Shape::Key;

  static constexpr int threads = Shape::threads;
  static constexpr int items = 16;

  struct Room {
    std::uint32_t counters[threads];
  };

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Team& team, Room& room,
                                              const Agenda<Shape>& agenda, int level,
                                              Bucket<Bits>& bucket, std::uint32_t chunk) {
    const auto order = agenda.job.order;
    const Range range = bucket.chunk(chunk);
    const Key* from = agenda.side(level).keys + range.begin;
    room.counters[team.rank] = 0;
    team.barrier();

    Observer<typename Shape::Order, Bits> observer{order};
    bucket.ruler(order).visit([&](const auto& digit_of) TILEWORK_INLINE_ON_DEVICE {
      TILEWORK_NO_UNROLL
      for (int left = range.size(); left > 0; left -= items * threads, from += items * threads) {
        Key keys[items]{};
        load_column<threads, Use::again>(from, team.rank, left, keys);
        for_each_row<items, threads>(team.rank, left, [&](int k) {
          observer.include(keys[k]);
          add_relaxed(room.counters[digit_of(keys[k])], 1);
        });
      }
    });
    const Spread<Bits> spread = observer.of_team(team);

    const std::uint32_t digits = bucket.digits;
    std::uint64_t* row = agenda.cells + bucket.first_cell + std::uint64_t{chunk} * digits;
    if (std::uint32_t(team.rank) < digits) row[team.rank] = room.counters[team.rank];
    if (team.rank != 0) return;
    raise_relaxed(bucket.highest, spread.bounds.high);
    raise_relaxed(bucket.not_lowest, ~spread.bounds.low);
    if (spread.has_odd_keys) add_relaxed(bucket.has_odd_keys, 1);
  }
};

/// Makes each cell of some columns the sum of those above it. Threads share out the rows.
template <class Shape>
struct Plan {
  static constexpr int batch = 8;

  struct Room {
    std::uint64_t sums[Shape::threads];
  };

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Team& team, Room& room, std::uint64_t* cells,
                                              const Bucket<typename Shape::Bits> bucket,
                                              std::uint32_t slice) {
    const std::uint32_t columns = Shape::threads / bucket.row_groups;
    const std::uint32_t group = team.rank / columns;
    const std::uint32_t digit = slice * columns + team.rank % columns;
    const std::uint32_t rows_each = bucket.chunks / bucket.row_groups + 1;
    const std::uint32_t first = group * rows_each;
    const std::uint32_t end = digit < bucket.digits ? first + rows_each : 0;
    const auto cell = [&](std::uint32_t row) -> std::uint64_t& {
      return cells[bucket.first_cell + std::uint64_t{row} * bucket.digits + digit];
    };

    // The loads of a batch do not wait for the stores of the same batch.
    const auto for_each_count = [&](const auto& body) TILEWORK_INLINE_ON_DEVICE {
      TILEWORK_NO_UNROLL
      for (std::uint32_t row = first; row < end; row += batch) {
        std::uint32_t counts[batch];
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k) {
          counts[k] = row + k < lesser(end, bucket.chunks) ? cell(row + k) : 0;
        }
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k) {
          if (row + k < lesser(end, bucket.chunks + 1)) body(row + k, counts[k]);
        }
      }
    };

    std::uint64_t sum = 0;
    for_each_count([&](std::uint32_t, std::uint32_t count) { sum += count; });
    room.sums[team.rank] = sum;
    team.barrier();
    sum = 0;
    for (int above = team.rank % columns; above < team.rank; above += columns) {
      sum += room.sums[above];
    }
    for_each_count([&](std::uint32_t row, std::uint32_t count) {
      cell(row) = sum;
      sum += count;
    });
  }
};

}  // namespace tilework::detail::sorting::on_gpu
