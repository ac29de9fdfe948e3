// Runs a parallel_for over a box on CPU threads, each of which takes adjacent points, row by row.
#pragma once

#include <tilework/parallel/engine/cpu_blocks.hpp>

#include <algorithm>
#include <cstddef>

namespace tilework::detail::parallel {

/// A band of this many points, in a few planes, stays in the second-level cache. Shorter ones gain
/// nothing on a Xeon, and cost AMD's cores a tenth.
inline constexpr std::size_t band_points = 32768;

template <int Rank, class Body>
TILEWORK_ROW_LOOP void visit_points(Box<Rank> box, const Body& body, Range numbers) {
  box.for_rows(numbers, [&](Point<Rank> at, int count) {
    for (const int end = at.along[0] + count; at.along[0] < end; ++at.along[0]) body(at);
  });
}

/// Takes one band of rows through all planes before the next, so a stencil finds its neighbours.
template <int Rank, class Body>
void visit_in_bands(const Box<Rank>& box, const Body& body, Range own) {
  const std::size_t row = box.extent[0];
  const std::size_t plane = row * box.extent[1];
  if (Rank == 2 || plane <= 2 * band_points) return parallel::visit_points(box, body, own);
  const std::size_t band = std::max<std::size_t>(band_points / row, 4) * row;
  for (std::size_t offset = 0; offset < plane; offset += band) {
    for (std::size_t first = own.begin / plane * plane; first < own.end; first += plane) {
      const Range part{std::max(first + offset, own.begin),
                       std::min({first + offset + band, first + plane, own.end})};
      if (part.begin < part.end) parallel::visit_points(box, body, part);
    }
  }
}

template <class Exec, int Rank, class Body>
void visit_on_cpu(const Exec& exec, const char* label, const Box<Rank>& box, const Body& body) {
  const int workers = workers_for(exec, box.size, 1);
  parallel::launch_workers(exec, label, workers, [&body, box, workers](int worker) {
    parallel::visit_in_bands(box, body, Range{0, box.size}.share(worker, workers));
  });
}

}  // namespace tilework::detail::parallel
