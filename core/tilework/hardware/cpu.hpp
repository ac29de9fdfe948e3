// What a CPU has, how its cache is filled ahead, and how its threads wait. For host code only.
#pragma once

#include <tilework/hardware/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>

namespace tilework::detail::cpu {

inline constexpr std::size_t line_bytes = 64;

/// Whether it takes `has_vectors()` to know that the tuned executors can run.
#ifdef TILEWORK_CPU_MAY_LACK_VECTORS
constexpr bool may_lack_vectors = true;
#else
constexpr bool may_lack_vectors = false;
#endif

inline bool has_vectors() {
#if defined(__x86_64__) && !defined(TILEWORK_ON_DEVICE)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
#else
  return true;
#endif
}

/// How far it is to the start of a cache line.
TILEWORK_HOST_INLINE std::size_t bytes_to_line(const void* address) {
  return (0 - reinterpret_cast<std::uintptr_t>(address)) % line_bytes;
}

/// A level of the cache, by the number that the compiler gives it.
enum class Level { first = 3, second = 2, third = 1 };

/// Asks for the cache lines of `bytes` from `address` on, which need not be valid.
template <Level Into = Level::second>
TILEWORK_HOST_INLINE void prefetch(const void* address, std::size_t bytes = 1) {
  asm volatile("");  // GCC drops the calls of a function that does nothing but prefetch.
  for (std::size_t at = 0; at < bytes; at += line_bytes) {
    __builtin_prefetch(static_cast<const char*>(address) + at, 0, static_cast<int>(Into));
  }
}

/// Whether scattered stores gain from a prefetch just before each. On a Xeon a sort takes a fifth
/// less time; AMD's cores fetch such lines by themselves, and only lose.
inline bool wants_stores_prefetched() {
#if defined(__x86_64__) && !defined(TILEWORK_ON_DEVICE)
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

/// One last-level cache, and the hardware threads that share it.
struct Cache {
  std::size_t bytes = std::size_t{32} << 20;  // A typical one, where the system does not say.
  int sharers = 16;
};

/// Unlike sysconf, these files exist on Arm, and do not add up the caches of an AMD socket.
TILEWORK_RARELY_CALLED inline Cache find_last_level(const std::string& caches) {
  Cache last;
  for (int index = 0;; ++index) {
    const auto folder = caches + "/index" + std::to_string(index);
    std::size_t kibibytes = 0;
    std::string mask;
    if (!(std::ifstream(folder + "/size") >> kibibytes)) return last;
    std::ifstream(folder + "/shared_cpu_map") >> mask;
    int sharers = 0;
    for (const char digit : mask) {
      if (digit != ',')
        sharers += __builtin_popcount(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    last = {kibibytes << 10, sharers == 0 ? 1 : sharers};
  }
}

/// The last-level cache that this many threads are sure to reach.
inline std::size_t cache_bytes(int threads) {
  static const Cache cache = find_last_level("/sys/devices/system/cpu/cpu0/cache");
  return cache.bytes * ((threads + cache.sharers - 1) / cache.sharers);
}

/// Spins until `is_ready()`, and gives up the core when the thread it waits for may need it.
template <class Condition>
void wait_until(const Condition& is_ready) {
  constexpr int patient_spins = 256;
  for (int spins = 0; !is_ready();) {
    if (spins == patient_spins) {
      std::this_thread::yield();
      continue;
    }
    ++spins;
#ifdef __x86_64__
    asm volatile("pause");
#endif
  }
}

}  // namespace tilework::detail::cpu
