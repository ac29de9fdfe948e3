// The histograms from which a CPU finds large medians of bytes, at a cost that hardly grows.
#pragma once

#include <tilework/hardware/byte_rows.hpp>
#include <tilework/image/engine/large_median.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Row `d` has ones from place `d` on, which is what the digit `d` adds to running counts.
template <class Count>
struct alignas(cpu::line_bytes) DigitSteps {
  Count row[16][16]{};

  constexpr DigitSteps() {
    for (int i = 0; i < 16 * 16; ++i) row[i / 16][i % 16] = i % 16 >= i / 16 ? 1 : 0;
  }
};

template <class Count>
inline constexpr DigitSteps<Count> digit_steps{};

/// For each column of the windows of a row, running counts of the high hexadecimal digits of its
/// bytes, and for each of those digits, of the low ones. Nothing branches on the pixels, so noise
/// costs as little as a photograph.
class ColumnHistograms {
  using Counts = cpu::Simd<std::int16_t, 16>;
  using LowCounts = cpu::Simd<std::uint8_t, 16>;
  /// The low counts of two columns, two to a lane.
  using PairedCounts = cpu::Simd<std::uint16_t, 16>;

 public:
  /// Of the result, so that the counts stay in the nearest caches.
  static constexpr int most_columns = 224;

  ColumnHistograms(int size, int columns) : size_(size), columns_(columns) {}

  TILEWORK_ROW_LOOP void add(const std::uint8_t* row) {
    for (std::ptrdiff_t x = 0, end = columns_ + size_ - 1; x < end; ++x) {
      const unsigned value = row[x];
      add_to(high_[x], high_step(value));
      add_to(low_[value / 16][x], low_step(value));
    }
  }

  TILEWORK_ROW_LOOP void exchange(const std::uint8_t* leaving, const std::uint8_t* entering) {
    for (std::ptrdiff_t x = 0, end = columns_ + size_ - 1; x < end; ++x) {
      const unsigned old = leaving[x];
      const unsigned value = entering[x];
      add_to(high_[x], high_step(value) - high_step(old));
      add_to(low_[old / 16][x], -low_step(old));
      add_to(low_[value / 16][x], low_step(value));
    }
  }

  /// Writes a row of medians, `stride` apart. It finds all high digits first, since each low one
  /// has to wait for its own.
  TILEWORK_ROW_LOOP void find_medians(std::uint8_t* out, std::ptrdiff_t stride) const {
    const std::ptrdiff_t size = size_;
    const std::ptrdiff_t columns = columns_;
    const auto half = static_cast<std::int16_t>(size * size / 2);
    std::uint8_t digits[most_columns];
    std::int16_t ranks[most_columns];
    alignas(cpu::line_bytes) std::int16_t running[32]{};
    Counts window{};
    for (std::ptrdiff_t x = 0; x + 1 < size; ++x) window += cpu::load<Counts>(high_[x]);
    for (std::ptrdiff_t x = 0; x < columns; ++x) {
      window += cpu::load<Counts>(high_[x + size - 1]);
      cpu::store(running + 16, window);
      const int digit = cpu::count_up_to(window, half);
      digits[x] = digit;
      ranks[x] = half - running[15 + digit];
      window -= cpu::load<Counts>(high_[x]);
    }
    for (std::ptrdiff_t x = 0; x < columns; ++x) {
      const Counts low = sum_of_columns(low_[digits[x]] + x, size);
      out[x * stride] = 16 * digits[x] + cpu::count_up_to(low, ranks[x]);
    }
  }

 private:
  static constexpr int capacity = most_columns + largest_median<std::uint8_t> + 5;

  static Counts high_step(unsigned value) {
    return cpu::load<Counts>(digit_steps<std::int16_t>.row[value / 16]);
  }
  static LowCounts low_step(unsigned value) {
    return cpu::load<LowCounts>(digit_steps<std::uint8_t>.row[value % 16]);
  }

  template <class Vector>
  static void add_to(void* counts, const Vector& step) {
    cpu::store(counts, cpu::load<Vector>(counts) + step);
  }

  /// The sums of an odd `count` of columns, those of the even digits first. Four columns are added
  /// side by side, so that no byte takes more than eight counts of at most 31.
  static Counts sum_of_columns(const std::uint8_t (*columns)[16], std::ptrdiff_t count) {
    constexpr PairedCounts first_only{0xffff, 0xffff, 0xffff, 0xffff,
                                      0xffff, 0xffff, 0xffff, 0xffff};
    PairedCounts a = cpu::load<PairedCounts>(columns + count - 1) & first_only;
    PairedCounts b{};
    if (count % 4 == 3) b = cpu::load<PairedCounts>(columns + count - 3);
    for (std::ptrdiff_t i = 0; i < (count & ~3); i += 4) {
      a += cpu::load<PairedCounts>(columns + i);
      b += cpu::load<PairedCounts>(columns + i + 2);
    }
    const PairedCounts even = (a & 0xff) + (b & 0xff);
    const PairedCounts odd = (a >> 8) + (b >> 8);
    return Counts(
        cpu::permute<0, 1, 2, 3, 4, 5, 6, 7, 24, 25, 26, 27, 28, 29, 30, 31>(even, odd) +
        cpu::permute<8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23>(even, odd));
  }

  alignas(cpu::line_bytes) std::int16_t high_[capacity][16]{};
  std::uint8_t low_[16][capacity][16]{};
  int size_;
  int columns_;
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
