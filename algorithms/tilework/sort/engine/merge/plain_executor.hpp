// Runs a merge sort on any backend: each iteration makes one short piece of a pass.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/sort/engine/merge/passes.hpp>

#include <cstddef>

namespace tilework::detail::sorting::merging {

template <class Job>
struct SortPiece {
  MergePass<Job> pass;

  KOKKOS_FUNCTION void operator()(std::size_t index) const {
    pass.sort_by_insertion(pass.piece(index));
  }
};

template <class Job>
struct MergePiece {
  MergePass<Job> pass;

  KOKKOS_FUNCTION void operator()(std::size_t index) const {
    const Job& job = pass.job;
    const Range own = pass.piece(index);
    auto runs = pass.sources(index);
    for (std::size_t i = own.begin; i < own.end; ++i) {
      const bool is_right =
          runs.left == runs.left_end ||
          (runs.right < runs.right_end &&
           precedes(job.is_before, job.data.keys[runs.right], job.data.keys[runs.left]));
      copy_pair(job.data, is_right ? runs.right++ : runs.left++, pass.to, i);
    }
  }
};

template <class Exec, class Job>
void run_plainly(const Exec& exec, const char* label, Scratch<Exec>& scratch, const Job& job) {
  constexpr std::size_t piece_size = 16;
  const std::size_t pieces = divide_up(job.size, piece_size);
  run_passes(
      MergePass<Job>{job, job.data, piece_size, 0}, take_spare(scratch, job),
      [&](const auto& pass, auto) { for_each_index(exec, label, pieces, SortPiece<Job>{pass}); },
      [&](const auto& pass) { for_each_index(exec, label, pieces, MergePiece<Job>{pass}); });
}

}  // namespace tilework::detail::sorting::merging
