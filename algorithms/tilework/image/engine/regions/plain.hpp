// Tallies regions on the plain executor: each piece of a column is added in global memory.
#pragma once

#include <tilework/image/engine/plain_executor.hpp>
#include <tilework/image/engine/regions/columns.hpp>

namespace tilework::image::detail {

template <class Job>
struct TallyPiece {
  Job job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int piece) const {
    tally_piece(job, x, piece * piece_rows, [&](std::uint32_t region, const auto& tally) {
      add_atomically(job.tallies[region], tally);
    });
  }
};

template <class Exec, class Job>
void tally_plainly(const Exec& exec, const char* label, const Job& job) {
  const int pieces = divide_up(job.labels.height, piece_rows);
  for_each_pixel(exec, label, job.labels.width, pieces, TallyPiece<Job>{job});
}

}  // namespace tilework::image::detail
