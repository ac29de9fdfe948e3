// Several elements that one GPU thread loads or stores at once, up to 16 bytes an instruction.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/hardware/warp.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tilework::detail {

template <class T, int N>
struct Pack {
  /// The widest access that divides the pack; its address must be a multiple of this.
  static constexpr std::size_t alignment =
      sizeof(T) * N % 16 == 0 ? 16 : (sizeof(T) * N) & (0 - sizeof(T) * N);

  T element[N];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) { return element[i]; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int i) const { return element[i]; }
};

KOKKOS_FORCEINLINE_FUNCTION bool is_aligned(const void* address, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

/// The same address, which the compiler then knows to be in global memory. It also forgets how the
/// address came about, and so adds constant offsets to it for free.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* in_global_memory(T* address) {
#ifdef __CUDA_ARCH__
  std::size_t global = __cvta_generic_to_global(address);
  asm("" : "+l"(global));
  return static_cast<T*>(__cvta_global_to_generic(global));
#else
  return address;
#endif
}

/// The same number, whose origin the compiler forgets.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t opaque(std::uint32_t number) {
#ifdef __CUDA_ARCH__
  asm("" : "+r"(number));
#endif
  return number;
}

/// `once` marks data in global memory that will not be needed again, and may leave the cache first.
enum class Use { again, once };

template <std::size_t Bytes, class Of8, class Of16>
using WordOfSize = std::conditional_t<
    Bytes == 16, Of16,
    std::conditional_t<
        Bytes == 8, Of8,
        std::conditional_t<Bytes == 4, unsigned,
                           std::conditional_t<Bytes == 2, unsigned short, unsigned char>>>>;

#ifdef __CUDA_ARCH__
template <std::size_t Bytes>
using MemoryWord = WordOfSize<Bytes, uint2, uint4>;
#elif defined(TILEWORK_ON_DEVICE)
// AMD's compiler keeps bytes on the stack if they are also read as a `uint4`.
template <std::size_t Bytes>
struct __attribute__((aligned(Bytes), may_alias)) MemoryWord {
  WordOfSize<Bytes, std::uint64_t, __uint128_t> bits;
};
#else
template <std::size_t Bytes>
struct __attribute__((aligned(Bytes), may_alias)) MemoryWord {
  unsigned char byte[Bytes];
};
#endif

template <int N, Use Hint = Use::again, class T>
KOKKOS_FORCEINLINE_FUNCTION Pack<T, N> load_pack(const T* from) {
  using Word = MemoryWord<Pack<T, N>::alignment>;
  Word words[sizeof(T) * N / Pack<T, N>::alignment];
  const auto* source = reinterpret_cast<const Word*>(from);
  TILEWORK_UNROLL
  for (auto& word : words) {
#ifdef __CUDA_ARCH__
    word = Hint == Use::once ? __ldcs(source++) : *source++;
#else
    word = *source++;
#endif
  }
  return bits_as<Pack<T, N>>(words);
}

template <Use Hint = Use::again, class T, int N>
KOKKOS_FORCEINLINE_FUNCTION void store_pack(T* to, const Pack<T, N>& pack) {
  using Word = MemoryWord<Pack<T, N>::alignment>;
  Word words[sizeof(T) * N / Pack<T, N>::alignment];
  __builtin_memcpy(static_cast<void*>(words), &pack, sizeof(words));
  auto* target = reinterpret_cast<Word*>(to);
  TILEWORK_UNROLL
  for (const auto& word : words) {
#ifdef __CUDA_ARCH__
    if constexpr (Hint == Use::once) {
      __stcs(target++, word);
      continue;
    }
#endif
    *target++ = word;
  }
}

/// Assigns to an element in global memory that will not be needed again.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_once(T& to, const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    store_pack<Use::once>(&to, Pack<T, 1>{{value}});
  } else {
    to = value;
  }
}

/// Asks for the 128 bytes of global memory around `address` to be brought into the device's cache.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_line([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/// `cpu::prefetch`, in code that a GPU runs too, which has its other threads to hide the wait.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_on_cpu([[maybe_unused]] const void* address) {
#if !defined(TILEWORK_ON_DEVICE) && !defined(__SYCL_DEVICE_ONLY__)
  cpu::prefetch(address);
#endif
}

}  // namespace tilework::detail
