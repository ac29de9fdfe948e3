// The size of a scan's GPU tiles, by the family of GPU, the kind of job and the size of its
// elements.
#pragma once

#include <tilework/hardware/gpu_family.hpp>
#include <tilework/scan/engine/job.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>

namespace tilework::detail::scan {

/// Larger elements do not fit a tile into shared memory, and take the plain executor.
inline constexpr std::size_t largest_gpu_element = 128;

/// The larger of a job's value and key.
template <class Job>
using Widest = std::conditional_t<(sizeof(typename Job::Key) > sizeof(typename Job::Value)),
                                  typename Job::Key, typename Job::Value>;

/// How many of a lane's `Items` elements one access to shared memory moves.
template <class T, int Items = 16>
inline constexpr int pack_items = 16 % sizeof(T) == 0 ? std::gcd(16 / int{sizeof(T)}, Items) : 1;

struct TileShape {
  int threads;
  int bytes_each;  ///< `reduce_by_key` has as many again for its keys.
  int resident;    ///< Tiles on one multiprocessor.
};

/// The shapes for each `Kind`, and for elements that are unusually small or large.
struct TileShapes {
  TileShape of_kind[4];
  TileShape small_prefix;
  TileShape large;
  TileShape large_reduce_by_key;
};

/// NVIDIA's row was measured on an H100, where speed follows the bytes that are in shared memory at
/// once, and a lane that compacts needs registers for all its elements. AMD's rows are not
/// measured: they let a compute unit's 64 KiB hold two to four tiles.
inline constexpr TileShapes tile_shapes[] = {
    // clang-format off
    // prefix        scan_by_key    selection      reduce_by_key   small          large
    {{{256, 176, 5}, {384, 112, 4}, {256, 176, 4}, {192, 112, 5}}, {128, 240, 6}, {256, 128, 1}, {128, 128, 1}},  // nvidia
    {{{256,  80, 3}, {256,  80, 3}, {256,  80, 3}, {256,  48, 2}}, {256,  80, 3}, {128, 128, 2}, { 64, 128, 2}},  // cdna
    {{{128, 112, 4}, {128, 112, 4}, {128, 112, 4}, {128,  80, 3}}, {128, 112, 4}, {128, 128, 2}, { 64, 128, 2}},  // rdna
    // clang-format on
};

constexpr TileShape tile_shape(GpuFamily family, std::size_t element_bytes, Kind kind) {
  const TileShapes& row = tile_shapes[static_cast<int>(family)];
  if (element_bytes > 16) return kind == Kind::reduce_by_key ? row.large_reduce_by_key : row.large;
  if (element_bytes <= 2 && kind == Kind::prefix) return row.small_prefix;
  return row.of_kind[static_cast<int>(kind)];
}

template <GpuFamily Family, class T, Kind JobKind>
struct GpuTuning {
  static constexpr TileShape shape = tile_shape(Family, sizeof(T), JobKind);
  static constexpr int threads = shape.threads;

  static constexpr int pack = pack_items<T>;
  /// A lane's flags fit one word.
  static constexpr int packs = std::min<int>(shape.bytes_each / (pack * sizeof(T)),
                                             JobKind == Kind::prefix ? 64 : 63 / pack);
  /// An odd number of packs keeps lanes on different banks of shared memory.
  static constexpr int items = ((packs - 1) | 1) * pack;
  /// How many tiles before its turn a tile is fetched into the cache.
  static constexpr std::uint32_t ahead = (2 << 20) / (threads * items * sizeof(T));
  /// CUB relies on this too. Elsewhere a team takes a ticket for its tile.
  static constexpr bool teams_start_in_order = Family == GpuFamily::nvidia;
};

/// A tile of values that are computed, and so cannot be fetched ahead.
template <GpuFamily Family, int Threads, int Items>
struct FunctorTile {
  static constexpr TileShape shape{Threads, 0, 1};
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr std::uint32_t ahead = 0;
  static constexpr bool teams_start_in_order =
      GpuTuning<Family, int, Kind::prefix>::teams_start_in_order;
};

/// Below this, each thread computes one value, since nothing says how costly that is.
inline constexpr std::size_t least_for_long_tiles = 1 << 19;

}  // namespace tilework::detail::scan
