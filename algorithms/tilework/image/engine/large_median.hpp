// A median of 7 or more as every executor is given it, and its definition, which the plain one
// runs.
#pragma once

#include <tilework/image/engine/surface.hpp>
#include <tilework/sort/engine/key_order.hpp>

#include <cstdint>
#include <limits>

namespace tilework::image::detail {

inline constexpr const char* median_label = "tilework::image::median";

template <class T>
inline constexpr int largest_median = std::is_same_v<T, std::uint8_t> ? 31 : 7;

/// The order of `T`, as that of unsigned integers.
template <class T>
auto order_of() {
  if constexpr (std::is_floating_point_v<T>) {
    return sorting::FloatOrder<T>::of(std::numeric_limits<T>::digits - 1, false);
  } else {
    return sorting::IntegerOrder<std::make_unsigned_t<T>>::of(std::is_signed_v<T>, false);
  }
}

template <class T>
struct LargeMedian {
  using Bits = sorting::Unsigned<sizeof(T)>;
  static constexpr int bit_count = 8 * sizeof(T);

  Surface<const T, any_channels> in;
  Surface<T, any_channels> out;
  Border border;
  T outside;
  int size;
  decltype(order_of<T>()) order = order_of<T>();

  /// How many of a window's values lie on each side of its median.
  KOKKOS_FORCEINLINE_FUNCTION int half() const { return size * size / 2; }

  KOKKOS_FORCEINLINE_FUNCTION T at(int x, int y, int c) const {
    return in.at(x, y, c, border, outside);
  }

  /// The median is the largest number that at most half of the window is below.
  KOKKOS_FUNCTION void operator()(int x, int y) const {
    const int radius = size / 2;
    for (int c = 0; c < in.channel_count; ++c) {
      Bits median = 0;
      bool has_nan = false;
      for (Bits bit = sorting::top_bit<Bits>; bit != 0; bit /= 2) {
        int below = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
          for (int dx = -radius; dx <= radius; ++dx) {
            const T value = at(x + dx, y + dy, c);
            has_nan = has_nan || is_nan(value);
            below += order.bits(value) < (median | bit) ? 1 : 0;
          }
        }
        if (below <= half()) median |= bit;
      }
      out.at(x, y, c) = has_nan ? not_a_number<T> : static_cast<T>(order.key(median));
    }
  }
};

}  // namespace tilework::image::detail
