// What a CPU has, how its cache is filled ahead, and how its threads wait. For host code only.
#pragma once

#include <tilework/hardware/compiler.hpp>

#include <sched.h>

#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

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

/// Reads the first line of a file about one of the caches. Streams would be slow to compile.
template <int Most>
TILEWORK_RARELY_CALLED bool read_line(const char* caches, int index, const char* name,
                                      char (&line)[Most]) {
  char path[PATH_MAX];
  std::snprintf(path, sizeof path, "%s/index%d/%s", caches, index, name);
  std::FILE* const file = std::fopen(path, "r");
  if (file == nullptr) return false;
  const bool is_read = std::fgets(line, Most, file) != nullptr;
  std::fclose(file);
  return is_read;
}

/// Unlike sysconf, these files exist on Arm, and do not add up the caches of an AMD socket.
TILEWORK_RARELY_CALLED inline Cache find_last_level(const char* caches) {
  Cache last;
  char line[4096];
  for (int index = 0; read_line(caches, index, "size", line); ++index) {
    const std::size_t kibibytes = std::strtoull(line, nullptr, 10);
    if (kibibytes == 0) break;
    int sharers = 0;
    if (read_line(caches, index, "shared_cpu_map", line)) {
      for (const char* digit = line; *digit != '\0'; ++digit) {
        if (*digit >= '0') sharers += __builtin_popcount(*digit - (*digit <= '9' ? '0' : 'a' - 10));
      }
    }
    last = {kibibytes << 10, sharers == 0 ? 1 : sharers};
  }
  return last;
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
      sched_yield();
      continue;
    }
    ++spins;
#ifdef __x86_64__
    asm volatile("pause");
#endif
  }
}

}  // namespace tilework::detail::cpu
