// The kernels that split keys into buckets, level after level, until only tasks are left.
//
// How many levels the keys need is known only on the GPU, so one kernel runs them all. Its teams
// wait only for work that a running team has taken, and so need not all run at once.
#pragma once

#include <tilework/sort/engine/gpu/count.hpp>
#include <tilework/sort/engine/gpu/scatter.hpp>
#include <tilework/sort/engine/gpu/survey.hpp>

#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

/// One team clears the agenda. Keys without segments are its first bucket.
template <class Shape>
struct StartKernel {
  Agenda<Shape> agenda;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    constexpr int words = sizeof(*agenda.progress) / sizeof(std::uint64_t);
    for (int i = team.rank; i < words; i += Team::size) {
      reinterpret_cast<std::uint64_t*>(agenda.progress)[i] = 0;
    }
    if constexpr (!Shape::Job::has_segments) {
      const Range all{0, agenda.job.size};
      auto& room = team.template shared<typename Survey<Shape>::Room>();
      const auto outlook = Survey<Shape>::run(team, room, agenda.job, all);
      if (team.rank == 0) agenda.add_bucket(all, 0, outlook);
    }
  }
};

/// Puts segments on the agenda, with a thread for each window of positions.
template <class Shape>
struct SegmentsKernel {
  static constexpr int threads = 64;

  Agenda<Shape> agenda;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Segments& segments = agenda.job.segments;
    if (*segments.is_refused != 0) return;
    const auto start = [&](std::size_t segment) { return segments.start(segment); };
    const auto add_task = [&](Range own) TILEWORK_INLINE_ON_DEVICE {
      agenda.add_task({start(own.begin), start(own.end)}, 0, own.size() > 1 ? own : Range{});
    };
    const std::uint64_t edge =
        (std::uint64_t(team.index) * Team::size + team.rank) * agenda.task_keys;
    const std::size_t end = parts_before(start, segments.count, edge + agenda.task_keys);
    if (end == 0 || start(end - 1) < edge) return;
    close_window<Shape::capacity>(start, segments.count, end - 1, agenda.task_keys, add_task,
                                  [&]() TILEWORK_INLINE_ON_DEVICE {
                                    agenda.add_bucket({start(end - 1), start(end)}, 0, {});
                                  });
  }
};

template <class Shape>
struct PartitionKernel {
  using Bits = typename Shape::Bits;
  using Job = typename Shape::Job;
  using Careful = Scatter<Shape, Shape::may_show_ties>;
  using Quick = Scatter<Shape, Job::has_values>;

  union Room {
    typename Survey<Shape>::Room survey;
    typename Count<Shape>::Room count;
    typename Plan<Shape>::Room plan;
    typename Careful::Room careful;
    typename Quick::Room quick;
    std::uint64_t starts[Shape::digits + 1];
  };

  Agenda<Shape> agenda;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& room = team.template room<Room>();
    if constexpr (Job::has_segments) {
      if (agenda.progress->levels[0].buckets() == 0) return;
      share_out(team, agenda.progress->survey, agenda.progress->levels[0].buckets(),
                [&](std::uint32_t index) TILEWORK_INLINE_ON_DEVICE {
                  auto& bucket = agenda.even.buckets[index];
                  const Range keys{bucket.begin, bucket.begin + bucket.size};
                  const auto outlook = Survey<Shape>::run(team, room.survey, agenda.job, keys);
                  if (team.rank == 0) bucket.outlook = outlook;
                });
    }
    TILEWORK_NO_UNROLL
    for (int level = 0; agenda.progress->levels[level].buckets() != 0; ++level) {
      run_level(team, room, level);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void run_level(const Team& team, Room& room, int level) const {
    Level& own = agenda.progress->levels[level];
    share_out(team, own.count, own.chunks(), [&](std::uint32_t chunk) TILEWORK_INLINE_ON_DEVICE {
      const Lists<Bits> lists = agenda.lists(level);
      const std::uint32_t index = find_bucket(team.warp(), lists, own.buckets(), chunk);
      Count<Shape>::run(team, room.count, agenda, level, lists.buckets[index],
                        chunk - lists.first_chunks[index]);
    });
    share_out(team, own.plan, own.slices, [&](std::uint32_t slice) TILEWORK_INLINE_ON_DEVICE {
      const Lists<Bits> lists = agenda.lists(level);
      const Bucket<Bits>& bucket = lists.buckets[lists.bucket_of_slice[slice]];
      Plan<Shape>::run(team, room.plan, agenda.cells, bucket, slice - bucket.first_slice);
    });
    share_out(team, own.scatter, own.chunks(), [&](std::uint32_t turn) TILEWORK_INLINE_ON_DEVICE {
      // The chunks that were counted last are still in the cache.
      const std::uint32_t chunk = own.chunks() - 1 - turn;
      const Lists<Bits> lists = agenda.lists(level);
      const std::uint32_t index = find_bucket(team.warp(), lists, own.buckets(), chunk);
      scatter(team, room, level, lists.buckets[index], chunk - lists.first_chunks[index]);
    });
  }

  struct Turn {
    std::uint64_t item;
  };

  /// Calls `work` for some of the items, and returns when all teams have done all of them.
  template <class Team, class Work>
  KOKKOS_FORCEINLINE_FUNCTION static void share_out(const Team& team, Phase& phase,
                                                    std::uint32_t items, const Work& work) {
    auto& turn = team.template shared<Turn>();
    std::uint32_t done = 0;
    TILEWORK_NO_UNROLL
    for (;; ++done) {
      if (team.rank == 0) turn.item = add_relaxed(phase.taken, 1);
      team.barrier();
      const std::uint64_t item = turn.item;
      team.barrier();
      if (item >= items) break;
      work(static_cast<std::uint32_t>(item));
    }
    if (team.rank == 0) {
      order_memory_of_device();
      std::uint64_t by_all[] = {add_relaxed(phase.done, done) + done};
      for (; by_all[0] < items; team.pause()) load_relaxed(&phase.done, by_all);
      order_memory_of_device();
    }
    team.barrier();
  }

  /// A search in which each lane tries one place.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t find_bucket(const Warp& warp,
                                                               const Lists<Bits>& lists,
                                                               std::uint32_t buckets,
                                                               std::uint32_t chunk) {
    std::uint32_t found = 0;
    for (std::uint32_t step = buckets; step > 1;) {
      step = divide_up(step, Warp::width);
      const std::uint32_t tried = found + warp.lane * step;
      const bool is_reached = tried < buckets && lists.first_chunks[tried] <= chunk;
      found += (count_bits(warp.ballot(is_reached)) - 1) * step;
    }
    return found;
  }

  /// Equal keys are sorted. On an odd level they are in the spare arrays, and one scatter from
  /// home.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_settled(Bounds<Bits> bounds, int level) {
    return bounds.low == bounds.high && level % 2 == 0;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void scatter(const Team& team, Room& room, int level,
                                           const Bucket<Bits> bucket, std::uint32_t chunk) const {
    const Bounds<Bits> all{Bits(~bucket.not_lowest), Bits(bucket.highest)};
    if (is_settled(all, level)) return;

    const int digits = bucket.digits;
    const int digit = own_digit<Shape>(team);
    const bool is_first_of_digit = team.rank % Shape::sharers == 0;
    const auto cell = [&](std::uint64_t row) {
      return digit < digits ? agenda.cells[bucket.first_cell + row * digits + digit] : 0;
    };
    const std::uint64_t total = cell(bucket.chunks);
    const std::uint64_t earlier = cell(chunk);
    const std::uint64_t start =
        team_prefix<Shape::threads>(team, is_first_of_digit ? total : 0, Plus{}, Shape::threads)
            .inclusive -
        total;
    if (chunk == bucket.chunks - 1 && all.low != all.high) {
      if (is_first_of_digit) room.starts[digit] = start;
      if (team.rank == 0) room.starts[Shape::digits] = bucket.size;
      team.barrier();
      if (team.rank < Shape::digits) add_digit(room, level + 1, bucket, all, team.rank);
      team.barrier();
    }

    const Range range = bucket.chunk(chunk);
    auto from = agenda.side(level);
    from.keys += range.begin;
    if constexpr (Job::has_values) from.values += range.begin;
    const auto to = agenda.side(level + 1);
    const auto ruler = bucket.ruler(agenda.job.order);
    const std::uint64_t cursor = bucket.begin + start + earlier;
    const auto size = static_cast<int>(range.size());
    if constexpr (!std::is_same_v<Careful, Quick>) {
      if (bucket.has_odd_keys != 0) {
        return Careful::run(team, room.careful, ruler, digits, from, size, to, cursor);
      }
    }
    Quick::run(team, room.quick, ruler, digits, from, size, to, cursor);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_digit(const Room& room, int level,
                                             const Bucket<Bits>& bucket, Bounds<Bits> all,
                                             std::size_t digit) const {
    const auto keys_of = [&](Range digits) {
      return Range{bucket.begin + room.starts[digits.begin],
                   bucket.begin + room.starts[digits.end]};
    };
    close_window<Shape::capacity>(
        [&](std::size_t k) { return room.starts[k]; }, Shape::digits, digit, agenda.task_keys,
        [&](Range digits) TILEWORK_INLINE_ON_DEVICE { agenda.add_task(keys_of(digits), level); },
        [&]() TILEWORK_INLINE_ON_DEVICE {
          const auto bounds = bucket.ruler(agenda.job.order).bounds_of(digit, all);
          if (is_settled(bounds, level)) return;
          // Values stay even within a digit, but only a ruler of bits is sure to narrow the bounds.
          const bool keeps_ruler = has_real_keys<typename Shape::Order> && level < 2;
          agenda.add_bucket(keys_of({digit, digit + 1}), level,
                            {bounds, keeps_ruler && bucket.outlook.prefers_other_ruler,
                             bucket.outlook.is_uneven});
        });
  }
};

}  // namespace tilework::detail::sorting::on_gpu
