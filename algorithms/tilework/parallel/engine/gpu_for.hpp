// Runs a parallel_for over a box on a GPU. A team takes a tile that is wide along the fastest axis,
// and marches it a few steps along a slower one, so a stencil finds its neighbours in the cache.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/parallel/engine/box.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>

namespace tilework::detail::parallel {

/// Measured on an H100.
struct TileTuning {
  static constexpr int thread_bits = 8;
  /// Smaller boxes need a thread for each point to fill a GPU.
  static constexpr std::size_t points_for_each_step = 1 << 19;
  static constexpr int row_bits = 6;
  static constexpr int most_steps = 4;
};

template <int Rank, class Body>
struct GpuVisit {
  static constexpr int marching_axis = Rank == 2 ? 1 : 2;

  Box<Rank> box;
  Digits<Rank> tile_of;
  Point<Rank> bits;  ///< Of a thread's rank, that give its place along each axis of the tile.
  int steps;
  TILEWORK_MAY_BE_EMPTY Body body;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Point<Rank> tile = tile_of(team.index);
    Point<Rank> at;
    auto rank = static_cast<unsigned>(team.rank);
    int end = 0;
    TILEWORK_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      const unsigned place = (unsigned(tile.along[axis]) << bits.along[axis]) +
                             (rank & ((1U << bits.along[axis]) - 1));
      const unsigned offset = axis == marching_axis ? place * steps : place;
      rank >>= bits.along[axis];
      if (offset >= unsigned(box.extent[axis])) return;
      at.along[axis] = box.lower[axis] + int(offset);
      const int left = box.extent[axis] - int(offset);
      if (axis == marching_axis) end = at.along[axis] + (left < steps ? left : steps);
    }
    TILEWORK_NO_UNROLL
    for (; at.along[marching_axis] < end; ++at.along[marching_axis]) body(at);
  }
};

/// Returns false, having done nothing, if the box needs more teams than a launch may have.
template <class Exec, int Rank, class Body>
bool visit_on_gpu(const Exec& exec, const char* label, const Box<Rank>& box, const Body& body) {
  using Kernel = GpuVisit<Rank, Body>;
  constexpr int threads = 1 << TileTuning::thread_bits;
  const int most_steps = std::min(TileTuning::most_steps, box.extent[Kernel::marching_axis]);
  const auto steps = static_cast<int>(
      std::clamp<std::size_t>(box.size / TileTuning::points_for_each_step, 1, most_steps));
  int places[Rank];
  Point<Rank> bits{};
  int spare_bits = TileTuning::thread_bits;
  for (int axis = 0; axis < Rank; ++axis) {
    places[axis] = divide_up(box.extent[axis], axis == Kernel::marching_axis ? steps : 1);
    const auto needed = static_cast<int>(std::bit_width(unsigned(places[axis] - 1)));
    bits.along[axis] = std::min(needed, axis == 0 ? TileTuning::row_bits : spare_bits);
    spare_bits -= bits.along[axis];
  }
  bits.along[0] += spare_bits;
  int tiles[Rank];
  std::size_t teams = 1;
  for (int axis = 0; axis < Rank; ++axis) {
    tiles[axis] = divide_up(places[axis], 1 << bits.along[axis]);
    teams *= tiles[axis];
  }
  if (teams > most_teams<Exec>(threads)) return false;
  launch_teams<threads, any_residency>(exec, label, static_cast<int>(teams),
                                       Kernel{box, Digits<Rank>(tiles), bits, steps, body});
  return true;
}

}  // namespace tilework::detail::parallel
