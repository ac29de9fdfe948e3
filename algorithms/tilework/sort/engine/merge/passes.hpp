// The plan of every merge sort: sort pieces of one length, then double the runs in each pass.
//
// A pass reads one copy of the data and writes the other, each piece of its result by itself.
#pragma once

#include <tilework/core/scratch.hpp>
#include <tilework/core/workers.hpp>
#include <tilework/sort/engine/merge/path.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace tilework::detail::sorting::merging {

template <class Key, class Value>
KOKKOS_FORCEINLINE_FUNCTION void copy_pair(const Pairs<Key, Value>& from, std::size_t source,
                                           const Pairs<Key, Value>& to, std::size_t target) {
  to.keys[target] = from.keys[source];
  if constexpr (Pairs<Key, Value>::has_values) to.values[target] = from.values[source];
}

template <class Job>
struct MergePass {
  using Data = Pairs<typename Job::Key, typename Job::Value>;

  Job job;  ///< Its data are what the pass reads.
  Data to;
  std::size_t piece_size;
  int level;  ///< A run that the pass reads has 2^level pieces.

  KOKKOS_FORCEINLINE_FUNCTION Range piece(std::size_t index) const {
    return {index * piece_size, lesser((index + 1) * piece_size, job.size)};
  }

  /// The runs whose merge holds a piece.
  KOKKOS_FORCEINLINE_FUNCTION Runs<std::size_t> runs_of(std::size_t index) const {
    const std::size_t first = index >> (level + 1) << (level + 1);
    return Runs<std::size_t>::at(first * piece_size, piece_size << level, job.size);
  }

  /// The split of those runs at a `position` of the result.
  template <class Search = Bisection>
  KOKKOS_FORCEINLINE_FUNCTION std::size_t split(std::size_t index, std::size_t position,
                                                const Search& search = {}) const {
    const auto runs = runs_of(index);
    return runs.split(job.data.keys, job.is_before, position - runs.left, search);
  }

  /// What a piece is made of, given the splits at its ends.
  KOKKOS_FORCEINLINE_FUNCTION Runs<std::size_t> sources(std::size_t index, std::size_t begin_split,
                                                        std::size_t end_split) const {
    const auto runs = runs_of(index);
    const Range own = piece(index);
    return runs.part(own.begin - runs.left, begin_split, own.end - runs.left, end_split);
  }

  KOKKOS_FORCEINLINE_FUNCTION Runs<std::size_t> sources(std::size_t index) const {
    const Range own = piece(index);
    return sources(index, split(index, own.begin), split(index, own.end));
  }

  /// Sorts a few of the job's pairs into the same places of `to`, which may be where they are.
  KOKKOS_FORCEINLINE_FUNCTION void sort_by_insertion(Range few) const {
    for (std::size_t i = few.begin; i < few.end; ++i) {
      const auto key = job.data.keys[i];
      std::size_t place = i;
      while (place > few.begin && precedes(job.is_before, key, to.keys[place - 1])) --place;
      insert(job.data.keys, to.keys, i, place);
      if constexpr (Job::has_values) insert(job.data.values, to.values, i, place);
    }
  }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void insert(const T* from, T* into, std::size_t source,
                                                 std::size_t place) {
    const T inserted = from[source];
    for (std::size_t i = source; i > place; --i) into[i] = into[i - 1];
    into[place] = inserted;
  }
};

/// Room for a second copy of a job's data.
template <class Exec, class Job>
auto take_spare(Scratch<Exec>& scratch, const Job& job) {
  using Key = typename Job::Key;
  // A key may ask for more alignment than working memory has.
  std::size_t bytes = job.size * sizeof(Key) + alignof(Key);
  void* room = scratch.template take<std::byte>(bytes);
  std::align(alignof(Key), job.size * sizeof(Key), room, bytes);
  typename MergePass<Job>::Data spare{static_cast<Key*>(room), nullptr};
  if constexpr (Job::has_values) {
    spare.values = scratch.template take<typename Job::Value>(job.size);
  }
  return spare;
}

/// Sorts `first.job` into `first.to`, by way of `other`. One of these two may be the job's data.
/// `start(pass, rest)` makes the runs of `first.level` in `pass.to`, and may overwrite `rest`.
template <class Job, class Start, class Merge>
void run_passes(const MergePass<Job>& first, typename MergePass<Job>::Data other,
                const Start& start, const Merge& merge) {
  MergePass<Job> pass = first;
  int end_level = first.level;
  for (; first.piece_size << end_level < first.job.size; ++end_level) std::swap(pass.to, other);
  start(pass, other);
  for (; pass.level < end_level; ++pass.level) {
    pass.job.data = pass.to;
    std::swap(pass.to, other);
    merge(pass);
  }
}

}  // namespace tilework::detail::sorting::merging
