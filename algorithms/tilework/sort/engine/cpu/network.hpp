// Sorts many short runs of 32-bit words, one in each lane of a CPU's vectors.
//
// The runs are transposed, so that a sorting network needs only minima and maxima.
#pragma once

#include <tilework/hardware/sorting_network.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

class RunNetwork {
  using Row = cpu::Simd<std::uint32_t>;

 public:
  static constexpr int lanes = cpu::simd_bytes / 4;
  static constexpr int longest = 16;

  /// Sorts the `lanes` runs that lie between `starts[0]` and `starts[lanes]`. The place of a run
  /// that is too long gets any words. So may `longest` words after the last run, in both arrays.
  TILEWORK_HOST_INLINE static void sort(const std::uint32_t* from, const std::uint32_t* starts,
                                        std::uint32_t* to) {
    sort(from, starts, to, std::make_index_sequence<longest>{});
  }

 private:
  static constexpr int squares = longest / lanes;

  /// The lane that an interleaving of groups of `width` lanes reads. Like x86's instructions, it
  /// stays within 16 bytes unless the groups are that large.
  static constexpr int interleaved(int lane, int width, int half) {
    const int block = width < 4 ? 4 : 2 * width;
    const int group = lane % block / width;
    return group % 2 * lanes + lane / block * block + half * block / 2 + group / 2 * width +
           lane % width;
  }

  template <int Width, std::size_t... Lane>
  TILEWORK_HOST_INLINE static void interleave(Row& a, Row& b, std::index_sequence<Lane...>) {
    const Row lower = cpu::permute<interleaved(Lane, Width, 0)...>(a, b);
    b = cpu::permute<interleaved(Lane, Width, 1)...>(a, b);
    a = lower;
  }

  template <int Width, std::size_t... Pair>
  TILEWORK_HOST_INLINE static void interleave_all(Row* rows, std::index_sequence<Pair...>) {
    (interleave<Width>(rows[Pair / Width * 2 * Width + Pair % Width],
                       rows[Pair / Width * 2 * Width + Pair % Width + Width],
                       std::make_index_sequence<lanes>{}),
     ...);
  }

  /// Transposes each square of rows, but for the order of its rows: see `transposed`.
  TILEWORK_HOST_INLINE static void transpose(Row* rows) {
    constexpr std::make_index_sequence<longest / 2> pairs;
    interleave_all<1>(rows, pairs);
    interleave_all<2>(rows, pairs);
    if constexpr (lanes == 8) interleave_all<4>(rows, pairs);
  }

  /// Where `transpose` leaves a row: the two lowest bits of its number change places.
  static constexpr int transposed(int row) { return (row & ~3) | (row & 1) << 1 | (row & 2) >> 1; }

  /// What lies beyond the run's end becomes the largest word.
  TILEWORK_HOST_INLINE static Row load_part(const std::uint32_t* from, const std::uint32_t* start,
                                            std::size_t first) {
    static constexpr int beyond[2 * longest] = {0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,
                                                0,  0,  0,  0,  0,  -1, -1, -1, -1, -1, -1,
                                                -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    const std::size_t missing = (longest - start[1] + start[0]) % longest;
    return cpu::load<Row>(from + start[0] + first) | cpu::load<Row>(beyond + missing + first);
  }

  template <std::size_t... K>
  TILEWORK_HOST_INLINE static void sort(const std::uint32_t* from, const std::uint32_t* starts,
                                        std::uint32_t* to, std::index_sequence<K...>) {
    Row rows[] = {load_part(from, starts + K % lanes, K / lanes * lanes)...};
    transpose(rows);
    cpu::sort_lanes<longest>(rows);
    transpose(rows);
    // Each run is stored after the one before it, whose excess it covers.
    (cpu::store(to + starts[K / squares] + K % squares * lanes,
                rows[K % squares * lanes + transposed(K / squares)]),
     ...);
  }
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
