// The threads that work on one part of a sort.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/sort/engine/cpu/tuning.hpp>

#include <algorithm>
#include <cstddef>

namespace tilework::detail::sorting::on_cpu {

/// It hides the execution space, so that a sort is compiled once.
struct Crew {
  int first;
  int size;
  const void* context = nullptr;
  void (*launch)(const void* context, int size, const ErasedBody& body) = nullptr;

  /// Calls `body(member)` for each member, counted from 0.
  template <class Body>
  void each(const Body& body) const {
    const ErasedBody erased{&body, call_erased<Body>};
    size == 1 ? erased(0) : launch(context, size, erased);
  }

  Crew member(int number) const { return {first + number, 1}; }

  Crew enough_for(std::size_t keys) const {
    const auto worth = std::clamp<std::size_t>(keys / CpuTuning::least_for_a_thread, 1, size);
    const bool is_better_alone =
        keys < CpuTuning::largest_leaf && worth < CpuTuning::least_threads_for_leaf;
    return {first, is_better_alone ? 1 : int(worth), context, launch};
  }

  /// Of `keys` in all, a part with more than this is too much for one member.
  std::size_t most_for_one(std::size_t keys) const {
    return size == 1 ? keys : std::max(keys / (2 * size), 2 * CpuTuning::largest_leaf);
  }
};

template <class Exec>
struct CrewLauncher {
  const Exec& exec;
  const char* label;

  static void launch(const void* context, int size, const ErasedBody& body) {
    const auto* const self = static_cast<const CrewLauncher*>(context);
    for_each_worker(self->exec, self->label, size, body);
  }
};

}  // namespace tilework::detail::sorting::on_cpu
