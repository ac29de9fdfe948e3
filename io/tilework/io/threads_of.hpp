// Lends the threads of a Kokkos instance to the readers and writers. Link tilework::core too.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/io/threads.hpp>
#include <type_traits>

namespace tilework::io {

/// The threads of `exec`, or those of the host if it is a device.
template <class Exec>
Threads threads_of(const Exec& exec) {
  if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    using Work = std::function<void(int)>;
    const int count = exec.concurrency();
    return {count, [exec, count](const Work& work) {
              namespace core = tilework::detail;
              core::launch_erased(exec, "tilework::io", count, {&work, core::call_erased<Work>});
              core::fence(exec, "tilework::io");
            }};
  } else {
    return threads_of(Kokkos::DefaultHostExecutionSpace{});
  }
}

}  // namespace tilework::io
