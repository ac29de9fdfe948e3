// The element types of workloads, and their names in suites.
#pragma once

#include <cstdint>
#include <type_traits>

namespace tilework::bench {

using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;

/// The type of an image workload: Pixel<u8, 3> is "u8c3".
template <class T, int Channels>
struct Pixel {
  using Scalar = T;
  static constexpr int channels = Channels;
  T channel[Channels];
};

namespace detail {

/// A type that is neither a number nor a Pixel gives its own `static constexpr const char* name`.
template <class T>
constexpr const char* type_name() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? "f32" : "f64";
  } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
    return sizeof(T) == 1 ? "i8" : sizeof(T) == 2 ? "i16" : sizeof(T) == 4 ? "i32" : "i64";
  } else if constexpr (std::is_integral_v<T>) {
    return sizeof(T) == 1 ? "u8" : sizeof(T) == 2 ? "u16" : sizeof(T) == 4 ? "u32" : "u64";
  } else if constexpr (requires { T::name; }) {
    return T::name;
  } else {
    return type_name<typename T::Scalar>();
  }
}

template <class T>
inline constexpr int pixel_channels = 0;
template <class T, int Channels>
inline constexpr int pixel_channels<Pixel<T, Channels>> = Channels;

}  // namespace detail
}  // namespace tilework::bench
