// The sizes of the GPU sort's teams and tiles, by the shared memory that a multiprocessor has.
#pragma once

#include <tilework/hardware/gpu_family.hpp>
#include <tilework/sort/engine/job.hpp>

#include <algorithm>
#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

struct Teams {
  int threads;
  int resident;  ///< On one multiprocessor.
  int items[2];  ///< The most keys that a thread holds, of up to 4 bytes and of 8.
};

struct Tuning {
  int shared_bytes;
  int digits;  ///< The most that a bucket is split into.
  Teams partition;
  Teams finish;
};

/// The last two rows were measured on Hopper. The first is not measured, and fits any GPU.
constexpr Tuning tuning_for(int shared_bytes, bool has_values) {
  if (shared_bytes < 164 << 10) return {64 << 10, 128, {256, 2, {16, 10}}, {256, 2, {18, 18}}};
  if (has_values) return {shared_bytes, 256, {1024, 1, {10, 8}}, {512, 2, {18, 18}}};
  return {shared_bytes, 512, {512, 2, {16, 10}}, {512, 2, {18, 18}}};
}

/// The bits of a key in a whole register.
template <class Bits>
using Wide = Unsigned<std::max(sizeof(Bits), std::size_t{4})>;

template <GpuFamily Family, int SharedBytes, class SortJob>
struct Shape {
  using Job = SortJob;
  using Order = typename Job::Order;
  using Key = typename Job::Key;
  using Value = typename Job::Value;
  using Bits = Wide<typename Job::Bits>;

  static constexpr Tuning tuning = tuning_for(SharedBytes, Job::has_values);
  static constexpr int digits = tuning.digits;
  static constexpr int threads = tuning.partition.threads;
  static constexpr int finish_threads = tuning.finish.threads;
  static constexpr int width = Family == GpuFamily::cdna ? 64 : 32;
  static constexpr int warps = threads / width;
  /// The threads that look after one digit.
  static constexpr int sharers = threads / digits;

  /// Without values, only the zeros and NaNs show whether equal keys have kept their order.
  static constexpr bool may_show_ties = Job::has_values || Order::is_floating;
  static constexpr int key_bytes = sizeof(Key);
  static constexpr int value_bytes = Job::has_values ? sizeof(Value) : 0;

  /// The system and the team's scans need the rest.
  static constexpr int room_bytes(Teams teams) {
    return tuning.shared_bytes / teams.resident - (2 << 10);
  }

  /// A place of the scatter has a key, a value and an origin. A digit has a region and counters.
  static constexpr int places(bool is_stable) {
    constexpr int ruler_and_padding = 512;
    const int digit_bytes = 16 + 4 * (is_stable ? warps : 2);
    return (room_bytes(tuning.partition) - ruler_and_padding - digit_bytes * digits) /
           (key_bytes + value_bytes + (is_stable ? 2 : 0));
  }

  /// The keys that fill a sector with their values too, as far as there is room for the padding.
  static constexpr int unit_for(bool is_stable) {
    int keys = key_bytes == 8 && value_bytes % 8 == 0 ? 4 : 8;
    while (keys > sharers && 3 * keys * digits > places(is_stable)) keys /= 2;
    return keys;
  }

  static constexpr int scatter_items_for(bool is_stable) {
    return std::min((places(is_stable) - 2 * unit_for(is_stable) * digits) / threads,
                    tuning.partition.items[key_bytes / 8]);
  }

  template <bool IsStable>
  static constexpr int unit = unit_for(IsStable);
  template <bool IsStable>
  static constexpr int scatter_items = scatter_items_for(IsStable);

  /// A key has its bits, perhaps a tag, and a counter whose place its value takes later.
  static constexpr int finish_items =
      std::min((room_bytes(tuning.finish) / finish_threads - (Job::has_segments ? 5 : 0)) /
                   (int{sizeof(Bits)} + (may_show_ties || Job::has_segments ? 4 : 0) +
                    std::max(value_bytes, 4)),
               tuning.finish.items[key_bytes / 8]);

  /// The keys that a warp scatters at once.
  static constexpr int stretch = width * scatter_items<Job::has_values>;
  static constexpr int tile = warps * stretch;
  /// The finish puts a task's first key fewer places than this from the start, to match the output.
  static constexpr int most_lead = 8;
  /// The most keys that one team sorts in shared memory.
  static constexpr int capacity = finish_threads * finish_items - most_lead;
};

}  // namespace tilework::detail::sorting::on_gpu
