// Lets a kernel that checks its own results tell the host what it found.
#pragma once

#include <bit>
#include <sstream>
#include <string>
#include <tilework/bench.hpp>

namespace tilework::bench {

/// `flip` is the call of each launch in which one bit is flipped on purpose, as a drill.
inline Axis flip_axis() {
  Axis axis = Axis::integer("flip", 1, 1, 1'000'000'000);
  axis.fallback.clear();
  return axis;
}

/// 0 for none.
inline u64 call_to_flip(const Case& c) { return c.text("flip").empty() ? 0 : c.integer("flip"); }

template <class T>
struct FirstFault {
  unsigned long long count = 0;  // of all
  u64 place = 0;
  T found = 0;
  T expected = 0;
};

template <class Exec, class T>
class FaultLog {
 public:
  /// Counts the fault, and keeps it if it is the first.
  KOKKOS_FUNCTION void add(u64 place, T found, T expected) const {
    if (Kokkos::atomic_fetch_add(&entry_().count, 1ULL) > 0) return;
    entry_().place = place;
    entry_().found = found;
    entry_().expected = expected;
  }

  /// Waits for the kernels, and throws WrongResult if they added a fault.
  void require_none(const Exec& exec, const char* what, u64 call) const {
    FirstFault<T> entry;
    exec.fence();
    Kokkos::deep_copy(entry, entry_);
    if (entry.count == 0) return;
    using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
    const auto found = std::bit_cast<Bits>(entry.found);
    const auto expected = std::bit_cast<Bits>(entry.expected);
    std::ostringstream text;
    text << "in call " << call << ", " << what << " " << entry.place << " is 0x" << std::hex
         << found << " for 0x" << expected << std::dec;
    if (std::has_single_bit(found ^ expected)) {
      text << ": bit " << std::countr_zero(found ^ expected) << " is flipped";
    }
    if (entry.count > 1) text << "; " << entry.count - 1 << " more are wrong";
    throw WrongResult(text.str());
  }

 private:
  Kokkos::View<FirstFault<T>, typename Exec::memory_space> entry_{
      std::string("tilework::bench::faults")};
};

}  // namespace tilework::bench
