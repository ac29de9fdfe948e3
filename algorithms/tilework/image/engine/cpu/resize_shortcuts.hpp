// The resizes that need no weights, on CPU threads: the nearest pixel, and halving.
#pragma once

#include <tilework/image/engine/cpu/resize_rows.hpp>

#include <cstring>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Moves the pixels as words of `Bytes`.
template <int Bytes, class T>
TILEWORK_NO_INLINE void take_nearest(const ResizeJob<T, T>& job, const Rect& part) {
  using Gather = cpu::ByteGather<Bytes>;
  const int words = job.in.channel_count * sizeof(T) / Bytes;
  std::vector<int> places(part.columns * words);
  for (int x = 0; x < part.columns; ++x) {
    const int first = job.across.nearest(part.column + x) * words;
    for (int i = 0; i < words; ++i) places[x * words + i] = first + i;
  }
  // A layer takes as long as three words do one by one.
  const Gather gather(places, job.in.width * words, Gather::block_slots / 3);
  for (int y = part.row, latest = -1; y < part.row + part.rows; ++y) {
    T* const out = &job.out.at(part.column, y);
    const int source = job.down.nearest(y);
    if (std::exchange(latest, source) == source) {
      std::memcpy(out, out - job.out.row_stride, Bytes * places.size());
    } else if (gather.is_usable()) {
      gather(job.in.row(source), out);
    } else {
      const auto* const from = reinterpret_cast<const char*>(job.in.row(source));
      auto* to = reinterpret_cast<char*>(out);
      TILEWORK_UNROLL_IN_PART
      for (const std::size_t place : places) {
        std::memcpy(to, from + place * Bytes, Bytes);
        to += Bytes;
      }
    }
  }
}

template <int Channels, class Exec, class T>
void take_nearest_on_cpu(const Exec& exec, const ResizeJob<T, T>& job) {
  constexpr int bytes = std::gcd(Channels * int{sizeof(T)}, 8);
  for_each_resized_part(exec, job, [&](const Rect& part) { take_nearest<bytes>(job, part); });
}

/// What `WeighedRows` gives for the mean of a square of 2 by 2, if it blends a with b first.
template <class T>
T mean_of_four(T a, T b, T c, T d) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr T half = 0.5;
    return blend(half, blend(half, a, half, b), half, blend(half, c, half, d));
  } else {
    using Sum = std::conditional_t<sizeof(T) == 1, std::uint16_t, std::int32_t>;
    const Sum sum = a + b + c + d;
    return static_cast<T>(Sum(sum + 1 + (sum >> 2 & 1)) >> 2);
  }
}

/// Halving needs no tables, where a compiler finds the shuffles.
template <class T, int Channels>
inline constexpr bool halves_in_vectors = Channels != 3 && !std::is_same_v<T, std::int32_t>;

/// A channel of two neighbouring pixels. Small grey ones come as one word, which needs no shuffles.
template <int Channels, class T>
Pixel<T, 2> neighbours(const T* first) {
  if constexpr (Channels == 1 && std::is_unsigned_v<T> && sizeof(T) <= 2) {
    using Word = std::conditional_t<sizeof(T) == 1, std::uint16_t, std::uint32_t>;
    const auto both = cpu::load<Word>(first);
    return {{T(both), T(both >> 8 * sizeof(T))}};
  } else {
    return {{first[0], first[Channels]}};
  }
}

template <bool IsAcrossFirst, int Channels, class T>
TILEWORK_ROW_LOOP void halve_row(const T* upper, const T* lower, T* __restrict out, int pixels) {
  for (std::ptrdiff_t x = 0; x < pixels; ++x) {
    TILEWORK_UNROLL_TAPS
    for (int c = 0; c < Channels; ++c) {
      const std::ptrdiff_t i = 2 * x * Channels + c;
      const auto a = neighbours<Channels>(upper + i);
      const auto b = neighbours<Channels>(lower + i);
      out[x * Channels + c] = IsAcrossFirst ? mean_of_four(a[0], a[1], b[0], b[1])
                                            : mean_of_four(a[0], b[0], a[1], b[1]);
    }
  }
}

template <bool IsAcrossFirst, int Channels, class Exec, class T>
void halve_on_cpu(const Exec& exec, const ResizeJob<T, T>& job) {
  for_each_resized_part(exec, job, [&](const Rect& part) {
    for (int y = part.row; y < part.row + part.rows; ++y) {
      const T* const upper = &job.in.at(2 * part.column, 2 * y);
      halve_row<IsAcrossFirst, Channels>(upper, upper + job.in.row_stride,
                                         &job.out.at(part.column, y), part.columns);
    }
  });
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
