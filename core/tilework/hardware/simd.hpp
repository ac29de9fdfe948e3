// A CPU's vector registers and streaming stores, for the tuned CPU executors.
#pragma once

#include <tilework/hardware/cpu.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::cpu {

#ifdef __x86_64__
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

template <class T, int Lanes>
struct SimdOf {
  // A template alias would drop the attribute.
  typedef T type __attribute__((vector_size(sizeof(T) * Lanes)));  // NOLINT(modernize-use-using)
};

/// The compiler's vector of `Lanes` numbers; by default, one register.
template <class T, int Lanes = simd_bytes / sizeof(T)>
using Simd = typename SimdOf<T, Lanes>::type;

/// Loads from any address.
template <class Vector>
TILEWORK_HOST_INLINE Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof(vector));
  return vector;
}

/// Stores to any address.
template <class Vector>
TILEWORK_HOST_INLINE void store(void* to, const Vector& vector) {
  std::memcpy(to, &vector, sizeof(vector));
}

/// Lane i of the result is lane `From[i]` of `values`, whose lanes are integers.
template <int... From, class Vector>
TILEWORK_HOST_INLINE Vector permute(const Vector& values) {
#ifdef __clang__
  return __builtin_shufflevector(values, values, From...);
#else
  return __builtin_shuffle(values, Vector{From...});  // nvcc does not take the other form.
#endif
}

/// The same for two vectors, where the lanes of `second` are numbered after those of `first`.
template <int... From, class Vector>
TILEWORK_HOST_INLINE Vector permute(const Vector& first, const Vector& second) {
#ifdef __clang__
  return __builtin_shufflevector(first, second, From...);
#else
  return __builtin_shuffle(first, second, Vector{From...});
#endif
}

/// `permute` of a register of 32-bit lanes, by indices that are known only at run time. They wrap
/// around. Clang has no portable form.
template <class Vector>
TILEWORK_HOST_INLINE Vector permute_by(Vector values, const Vector& from) {
  static_assert(sizeof(Vector) == simd_bytes && sizeof(values[0]) == 4);
#if defined(__x86_64__)
  asm("vpermd %1, %2, %0" : "=x"(values) : "x"(values), "x"(from));
#elif defined(__aarch64__)
  const Vector bytes = (from & 3) * 0x04040404 + 0x03020100;
  asm("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(values) : "w"(values), "w"(bytes));
#else
  const Vector given = values;
  for (int i = 0; i < 4; ++i) values[i] = given[from[i] & 3];
#endif
  return values;
}

/// The top bits of eight little-endian bytes, which the product gathers in its top byte.
TILEWORK_HOST_INLINE std::uint64_t top_bits(std::uint64_t bytes) {
  return (bytes & 0x8080808080808080) * 0x0002040810204081 >> 56;
}

/// Bit i is the top bit of `bytes[i]`, for 64 bytes.
TILEWORK_HOST_INLINE std::uint64_t top_bits(const unsigned char* bytes) {
  std::uint64_t mask = 0;
  for (int i = 0; i < 64; i += simd_bytes) {
    std::uint32_t bits = 0;
#ifdef __x86_64__
    asm("vpmovmskb %1, %0" : "=r"(bits) : "x"(load<Simd<int>>(bytes + i)));
#else
    for (int k = 0; k < simd_bytes; k += 8) {
      bits |= top_bits(load<std::uint64_t>(bytes + i + k)) << k;
    }
#endif
    mask |= std::uint64_t{bits} << i;
  }
  return mask;
}

/// Stores one register past the cache, at an address that is a multiple of its size. The thread
/// must call `finish_streaming` before another reads the memory.
template <class Vector>
TILEWORK_HOST_INLINE void stream(void* to, const Vector& vector) {
  static_assert(sizeof(Vector) % 16 == 0 && sizeof(Vector) <= simd_bytes);
#ifdef __x86_64__
  // Assembly, because <immintrin.h> takes longer to compile than all of Tilework.
  asm("vmovntdq %1, %0" : "=m"(*static_cast<char(*)[sizeof(Vector)]>(to)) : "x"(vector));
#else
  store(to, vector);
#endif
}

/// Copies any bytes, and streams the cache lines that they fill.
TILEWORK_HOST_INLINE void stream_bytes(void* target, const void* source, std::size_t bytes) {
  using Register = Simd<int>;
  auto* const to = static_cast<char*>(target);
  const auto* const from = static_cast<const char*>(source);
  const std::size_t head = bytes_to_line(to);
  std::size_t at = head < bytes ? head : bytes;
  if (at != 0) std::memcpy(to, from, at);
  for (; at + line_bytes <= bytes; at += line_bytes) {
    for (std::size_t part = 0; part < line_bytes; part += sizeof(Register)) {
      stream(to + at + part, load<Register>(from + at + part));
    }
  }
  if (at != bytes) std::memcpy(to + at, from + at, bytes - at);
}

/// Whether results should go past the cache, which could not hold all that the call touches.
template <class Exec>
bool is_worth_streaming([[maybe_unused]] const Exec& exec, [[maybe_unused]] std::size_t bytes) {
#ifdef __x86_64__
  constexpr std::size_t least_cache = 1 << 20;  // Short calls need not ask.
  return bytes > least_cache && bytes > cache_bytes(exec.concurrency());
#else
  return false;  // There `stream` is a plain store, so staging the results would only cost.
#endif
}

inline void finish_streaming() {
#ifdef __x86_64__
  asm volatile("sfence" : : : "memory");
#endif
}

}  // namespace tilework::detail::cpu
TILEWORK_END_CPU_CODE
