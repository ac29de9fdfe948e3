// Sorts many short runs of 32-bit words, one in each lane of a CPU's vectors.
//
// The runs are transposed, so that a sorting network needs only minima and maxima.
#pragma once

#include <tilework/hardware/simd.hpp>

#include <array>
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
    sort(from, starts, to, std::make_index_sequence<longest>{},
         std::make_index_sequence<comparisons>{});
  }

 private:
  static constexpr int squares = longest / lanes;
  static constexpr int comparisons = 63;

  struct Comparison {
    int low;
    int high;
  };

  /// Batcher's odd-even merge sort.
  static constexpr std::array<Comparison, comparisons> network() {
    std::array<Comparison, comparisons> all{};
    int count = 0;
    for (int run = 1; run < longest; run *= 2) {
      for (int apart = run; apart >= 1; apart /= 2) {
        for (int low = 0; low + apart < longest; ++low) {
          const bool is_in_one_merge = low / (2 * run) == (low + apart) / (2 * run);
          const bool is_lower = ((low & apart) == 0) == (apart == run);
          if (is_in_one_merge && is_lower) all[count++] = {low, low + apart};
        }
      }
    }
    return all;
  }

  template <std::size_t Step>
  TILEWORK_HOST_INLINE static void compare(Row* rows) {
    constexpr Comparison pair = network()[Step];
    const Row a = rows[pair.low];
    const Row b = rows[pair.high];
    rows[pair.low] = a < b ? a : b;
    rows[pair.high] = a < b ? b : a;
  }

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

  template <std::size_t... K, std::size_t... Step>
  TILEWORK_HOST_INLINE static void sort(const std::uint32_t* from, const std::uint32_t* starts,
                                        std::uint32_t* to, std::index_sequence<K...>,
                                        std::index_sequence<Step...>) {
    Row rows[] = {load_part(from, starts + K % lanes, K / lanes * lanes)...};
    transpose(rows);
    (compare<Step>(rows), ...);
    transpose(rows);
    // Each run is stored after the one before it, whose excess it covers.
    (cpu::store(to + starts[K / squares] + K % squares * lanes,
                rows[K % squares * lanes + transposed(K / squares)]),
     ...);
  }
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
