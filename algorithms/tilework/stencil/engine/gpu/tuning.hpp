// The tiles that GPU teams march through a volume, and the shared memory that they take.
#pragma once

#include <tilework/hardware/async_copy.hpp>
#include <tilework/stencil/engine/job.hpp>

namespace tilework::stencil::detail {

/// A thread computes `rows_each` cells of one column in each plane.
struct GpuTile {
  int columns;
  int threads;
  int rows_each;
  int planes_ahead;  ///< Those on their way while one is computed.

  KOKKOS_INLINE_FUNCTION constexpr int rows() const { return threads / columns * rows_each; }
};

/// A star keeps the cells before and behind its own in registers, and so needs fewer planes.
constexpr int planes_in_ring(const GpuTile& tile, int radius, bool is_star) {
  return (is_star ? radius : 2 * radius) + 1 + tile.planes_ahead;
}

constexpr int gap_in_ring(int radius, int cell_bytes) {
  return divide_up(2 * radius * cell_bytes, sector_bytes) * sector_bytes / cell_bytes;
}

constexpr int cells_in_ring(const GpuTile& tile, int radius, bool is_star, int cell_bytes) {
  const int gap = gap_in_ring(radius, cell_bytes);
  return gap +
         planes_in_ring(tile, radius, is_star) * (tile.rows() + 2 * radius) * (tile.columns + gap);
}

/// For each `GpuFamily`, tiles of which the first whose rings fit is taken. Where none does, cells
/// are read straight from memory. Only NVIDIA's row is measured.
inline constexpr GpuTile gpu_tiles[][5] = {
    {{128, 256, 8, 2}, {128, 256, 4, 2}, {64, 256, 4, 2}, {32, 256, 2, 2}, {32, 256, 1, 1}},
    {{128, 256, 4, 1}, {64, 256, 4, 1}, {64, 256, 2, 1}, {32, 256, 2, 1}, {32, 256, 1, 1}},
    {{128, 256, 4, 1}, {64, 256, 4, 1}, {64, 256, 2, 1}, {32, 256, 2, 1}, {32, 256, 1, 1}}};

template <GpuFamily Family, int SharedBytes, class Job>
struct TilingFor;

template <GpuFamily Family, int SharedBytes, class Op, class Outputs, class Reductions,
          class... Inputs>
struct TilingFor<Family, SharedBytes, Job<Op, Outputs, Reductions, Inputs...>> {
  static constexpr GpuTile tile = [] {
    // Two teams must fit a multiprocessor, with what the driver and a reduction take.
    constexpr std::size_t most_bytes = SharedBytes / 2 - 2048;
    for (const GpuTile& tried : gpu_tiles[static_cast<int>(Family)]) {
      const std::size_t bytes =
          (... + (sizeof(Inputs::outside) *
                  cells_in_ring(tried, Inputs::radius, Op::is_star, sizeof(Inputs::outside))));
      if (bytes <= most_bytes) return tried;
    }
    return GpuTile{};
  }();
};

/// The most planes that a team computes. Short marches keep the teams close together in memory, and
/// long ones read fewer planes twice, set up fewer rings and leave fewer partials to join.
template <class Job>
int longest_march(const gpu::Properties& device) {
  constexpr int radius = Job::Op::radius;
  constexpr std::size_t cache_of_h100 = std::size_t{50} << 20;
  int planes = Job::has_result ? 8 : 4;
  // Later GPUs have faster memory for as many multiprocessors.
  if (radius <= 1 && device.cache_bytes > cache_of_h100) planes = greater(planes, 6);
  // Small cells wait for instructions, and not for memory.
  if (radius <= 1 && Job::input_bytes < 4) planes = 16;
  return planes * greater(radius * radius, 1);
}

}  // namespace tilework::stencil::detail
