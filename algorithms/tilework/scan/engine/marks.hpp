// The flags of a selection as one bit each, from which any number of arrays can be compacted.
#pragma once

#include <tilework/scan/engine/run.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tilework::detail::scan {

/// A word holds the flags of `flag_chunk` rows.
struct Marks {
  static constexpr std::size_t nowhere = ~std::size_t{0};

  const std::uint64_t* masks;
  const std::size_t* flags_before;  ///< For each word.
  std::size_t size;
  bool is_inverted = false;  ///< The rows without a flag are the marked ones.

  std::size_t words() const { return divide_up(size, flag_chunk); }
  Marks inverted() const { return {masks, flags_before, size, true}; }

  /// The bits past the last row mean nothing.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t mask(std::size_t word) const {
    return is_inverted ? ~masks[word] : masks[word];
  }

  KOKKOS_FORCEINLINE_FUNCTION std::size_t marked_before(std::size_t word) const {
    return is_inverted ? word * flag_chunk - flags_before[word] : flags_before[word];
  }

  /// The place of row i among the marked ones, or `nowhere`.
  KOKKOS_FORCEINLINE_FUNCTION std::size_t place(std::size_t i) const {
    const std::uint64_t up_to_own = mask(i / flag_chunk) << (flag_chunk - 1 - i % flag_chunk);
    const std::size_t count = marked_before(i / flag_chunk) + count_bits(up_to_own);
    return up_to_own >> (flag_chunk - 1) != 0 ? count - 1 : nowhere;
  }
};

template <class Job>
struct MarkWord {
  Job unloaded_job;
  std::uint64_t* masks;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t word) const {
    const Job job = with_scalars_loaded(unloaded_job);
    std::uint64_t mask = 0;
    for (std::size_t i = word * flag_chunk; i < job.size && i / flag_chunk == word; ++i) {
      mask |= std::uint64_t{job.flag(i, job.value(i))} << i % flag_chunk;
    }
    masks[word] = mask;
  }
};

/// A warp finds a few words at a time, by ballots.
template <class Job>
struct MarkByBallots {
  static constexpr int threads = 256;
  static constexpr int batch = 4;  ///< A thread's loads in flight.
  static constexpr std::size_t tile = threads * batch;

  Job unloaded_job;
  std::uint64_t* masks;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Job job = with_scalars_loaded(unloaded_job);
    std::size_t first = team.index * tile + team.warp_index() * Team::Warp::width * batch;
    for (; first < job.size; first += team.count * tile) mark(team.warp(), job, first);
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void mark(const Warp& warp, const Job& job, std::size_t first) const {
    bool flags[batch];
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      // Past the end a lane repeats the first row, so that no branch holds the loads apart.
      const std::size_t own = first + k * Warp::width + warp.lane;
      const std::size_t i = own < job.size ? own : first;
      flags[k] = job.flag(i, job.value(i)) && i == own;
    }
    std::uint64_t mask = 0;
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      mask |= warp.ballot(flags[k]) << k * Warp::width % flag_chunk;
      if ((k + 1) * Warp::width % flag_chunk != 0) continue;
      const std::size_t word = (first + k * Warp::width) / flag_chunk;
      if (warp.lane == 0 && word * flag_chunk < job.size) masks[word] = mask;
      mask = 0;
    }
  }
};

struct CountBits {
  template <class Word>
  KOKKOS_FORCEINLINE_FUNCTION Word operator()(Word mask) const {
    return count_bits(mask);
  }
};

/// The least that is worth another CPU thread.
inline constexpr std::size_t words_for_a_worker = 128;

TILEWORK_BEGIN_CPU_CODE
template <class Job>
void mark_on_cpu(const Job& unloaded_job, Range words, std::uint64_t* masks) {
  const Job job = with_scalars_loaded(unloaded_job);
  for (std::size_t word = words.begin; word < words.end; ++word) {
    const std::size_t at = word * flag_chunk;
    masks[word] = flags_of(job, at, std::min(flag_chunk, job.size - at));
  }
}
TILEWORK_END_CPU_CODE

/// Queues the search for a selection job's flags, whose number goes to `total`.
template <class Exec, class Job>
Marks find_marks(Call<Exec>& call, const Job& job, std::size_t* total) {
  const Exec& exec = call.exec();
  const std::size_t words = divide_up(job.size, flag_chunk);
  auto* const masks = call.scratch().template take<std::uint64_t>(words);
  auto* const flags_before = call.scratch().template take<std::size_t>(words);
  with_executor<Exec>([&](auto executor) {
    if constexpr (executor == Executor::cpu) {
      for_each_share(exec, call.label(), workers_for(exec, words, words_for_a_worker), words,
                     [&](Range own) { mark_on_cpu(job, own, masks); });
    } else if constexpr (executor == Executor::gpu) {
      using Kernel = MarkByBallots<Job>;
      const auto teams =
          std::min(divide_up(job.size, Kernel::tile), most_teams<Exec>(Kernel::threads));
      launch_teams<Kernel::threads>(exec, call.label(), int(teams), Kernel{job, masks});
    } else {
      for_each_index(exec, call.label(), words, MarkWord<Job>{job, masks});
    }
  });
  auto counting = prefix_job(words, mapped(CountBits{}, Array<const std::uint64_t>{masks, words}),
                             PrefixRule<std::size_t, Plus>{{}, {0, true}, true},
                             Array<std::size_t>{flags_before, words});
  counting.total = total;
  run(call, counting);
  return {masks, flags_before, job.size};
}

}  // namespace tilework::detail::scan
