// The workload health.memory: writes every word, then checks it and its complement.
#include <algorithm>
#include <fstream>
#include <limits>
#include <tilework/bench.hpp>
#include <tilework/core/executor.hpp>
#include <vector>

#include "workloads/health/faults.hpp"

namespace tilework::bench {
namespace {

constexpr std::size_t passes_over_memory = 4;
// Small pieces are easier to get, and keep each kernel's indices within 32 bits.
constexpr std::size_t piece_words = std::size_t{1} << 27U;

// No two words are equal, so a write that lands at another address shows.
KOKKOS_FUNCTION u64 word_pattern(u64 word, u64 call) {
  const u64 bits = (word + (call << 44U)) * 0x9e3779b97f4a7c15U;
  return bits ^ (bits >> 32U);
}

double available_host_bytes() {
  std::ifstream info("/proc/meminfo");
  double kibibytes = 0;
  for (std::string key; info >> key;) {
    if (key == "MemAvailable:" && info >> kibibytes) return kibibytes * 1024;
  }
  return std::numeric_limits<double>::max();
}

// Leaves room for the runtime, and on a host for the other processes.
template <class Exec>
std::size_t words_to_test([[maybe_unused]] const Exec& exec, const Case& c) {
  double room = 0;
  if constexpr (tilework::detail::is_gpu<Exec>) {
    room = 0.98 * static_cast<double>(tilework::detail::gpu::free_bytes(exec));
  } else {
    room = 0.9 * available_host_bytes();
  }
  const auto asked = static_cast<double>(c.array_bytes());
  if (room < asked / 2) {
    throw std::runtime_error("failed to allocate: less than half of the " +
                             std::to_string(c.array_bytes() >> 20U) + " MiB to test are free");
  }
  return room < asked ? static_cast<std::size_t>(room) / sizeof(u64) : c.size;
}

enum class Pass { write, check_and_invert, check_inverse };

template <class Exec, Pass pass>
struct MemoryPass {
  u64* words;
  u64 first_word;
  u64 call;
  FaultLog<Exec, u64> faults;

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    const u64 pattern = word_pattern(first_word + i, call);
    if constexpr (pass == Pass::write) {
      words[i] = pattern;
    } else {
      const u64 expected = pass == Pass::check_inverse ? ~pattern : pattern;
      const u64 found = words[i];
      if (found != expected) faults.add((first_word + i) * sizeof(u64), found, expected);
      if constexpr (pass == Pass::check_and_invert) words[i] = ~pattern;
    }
  }
};

template <class Exec, class T>
class MemoryTest {
 public:
  MemoryTest(const Exec& exec, const Case& c)
      : exec_(exec), words_(words_to_test(exec, c)), flipped_call_(call_to_flip(c)) {
    for (std::size_t first = 0; first < words_; first += piece_words) {
      pieces_.push_back(array<u64>(exec, std::min(piece_words, words_ - first)));
    }
  }

  // A pass covers all pieces before the next begins, so that no cache answers for the memory.
  void run() {
    ++call_;
    pass_over_pieces<Pass::write>();
    if (call_ == flipped_call_) {
      constexpr u64 drill_bit = 1U << 17U;
      exec_.fence();
      Kokkos::deep_copy(last_word(), word_pattern(words_ - 1, call_) ^ drill_bit);
    }
    pass_over_pieces<Pass::check_and_invert>();
    pass_over_pieces<Pass::check_inverse>();
    faults_.require_none(exec_, "the word at byte", call_);
  }

  void reset() { spoil(last_word()); }

  // Each call has checked itself. This shows that its kernels ran to the end.
  [[nodiscard]] std::string check() const {
    return check_value(to_host(last_word())(), ~word_pattern(words_ - 1, call_));
  }

  [[nodiscard]] std::size_t bytes() const { return passes_over_memory * words_ * sizeof(u64); }

 private:
  template <Pass pass>
  void pass_over_pieces() const {
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      Kokkos::parallel_for(
          "tilework::bench::memory_test", Kokkos::RangePolicy<Exec>(exec_, 0, pieces_[i].size()),
          MemoryPass<Exec, pass>{pieces_[i].data(), i * piece_words, call_, faults_});
    }
  }

  [[nodiscard]] Array<Exec, u64> last_word() const {
    return Array<Exec, u64>(pieces_.back().data() + pieces_.back().size() - 1, 1);
  }

  Exec exec_;
  std::size_t words_;
  u64 flipped_call_;
  u64 call_ = 0;
  std::vector<Array<Exec, u64>> pieces_;
  FaultLog<Exec, u64> faults_;
};

const auto memory_test =
    Workload<MemoryTest, u64>("health.memory")
        .describe({.summary = "A memory test with patterns that depend on the address",
                   .axes = {Axis::count("1GiB"), flip_axis()},
                   .cost =
                       [](const Case& c) {
                         return Cost{.bytes = passes_over_memory * c.array_bytes(),
                                     .memory = c.array_bytes()};
                       }})
        .ours("tilework", "write each word; check and invert it; check it again",
              [](auto& p) { p.run(); });

}  // namespace
}  // namespace tilework::bench
