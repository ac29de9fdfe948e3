// Hands a scan job to the executor of an execution space, and its total to the caller.
#pragma once

#include <tilework/core/scratch.hpp>
#include <tilework/scan/cpu_executor.hpp>
#include <tilework/scan/gpu_executor.hpp>
#include <tilework/scan/operands.hpp>
#include <tilework/scan/plain_executor.hpp>

namespace tilework::detail::scan {

/// A public function's label for Kokkos Tools, which also gives its name for messages.
struct Call {
  const char* label;
  const char* name() const { return label + sizeof("tilework::") - 1; }
};

template <class Exec, class Job>
void run(const Exec& exec, Call call, const Job& job) {
  if constexpr (executor_for<Exec> == Executor::cpu) {
    run_on_cpu(exec, call.label, job);
  } else if constexpr (executor_for<Exec> == Executor::gpu &&
                       sizeof(Widest<Job>) <= largest_gpu_element) {
    run_on_gpu(exec, call.label, job);
  } else {
    run_plain(exec, call.label, job);
  }
}

/// Runs the job, waits for it, and returns its total.
template <class Exec, class Job>
typename Job::Total run_for_total(const Exec& exec, Call call, Job job) {
  using Total = typename Job::Total;
  Total total = blank<Total>();
  if constexpr (is_cpu<Exec>) {
    job.total = &total;
    run(exec, call, job);
  } else if constexpr (is_gpu<Exec>) {
    Scratch scratch(exec);
    job.total = scratch.template get_host<Total>("tilework::scan::total", 1);
    run(exec, call, job);
    fence(exec, call.label);
    total = *job.total;
  } else {
    using Byte = Kokkos::View<char*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
    using HostByte = Kokkos::View<char*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
    Scratch scratch(exec);
    job.total = scratch.template get<Total>("tilework::scan::total", 1);
    run(exec, call, job);
    Kokkos::deep_copy(HostByte(reinterpret_cast<char*>(&total), sizeof(Total)),
                      Byte(reinterpret_cast<char*>(job.total), sizeof(Total)));
  }
  return total;
}

/// Runs the job, and stores its total where `output` asks for it, if it does.
template <class Exec, class Job, class Output>
void run_into(const Exec& exec, Call call, Job job, [[maybe_unused]] Output& output) {
  if constexpr (!WantsTotal<Output>) {
    run(exec, call, job);
  } else if constexpr (is_view<decltype(output.total)>) {
    using Total = decltype(output.total);
    static_assert(rank_of<Total> == 0 && std::is_same_v<value_of<Total>, typename Job::Total>,
                  "A total's View has rank 0 and the output's type, or std::size_t for a count.");
    job.total = write_view(exec, output.total).data();
    if (job.total == nullptr) refuse(call.name(), "the View for the total is not allocated");
    run(exec, call, job);
  } else {
    output.total = run_for_total(exec, call, job);
  }
}

/// Runs a compaction. If the count stays on the device, returns nothing; otherwise passes it to
/// `check`, which throws if an output was too short, and returns it.
template <class Exec, class Job, class Output, class Check>
auto run_counted(const Exec& exec, Call call, const Job& job, [[maybe_unused]] Output& output,
                 [[maybe_unused]] const Check& check) {
  if constexpr (requires { requires is_view<decltype(output.total)>; }) {
    run_into(exec, call, job, output);
  } else {
    const std::size_t count = run_for_total(exec, call, job);
    check(count);
    if constexpr (WantsTotal<Output>) output.total = count;
    return count;
  }
}

inline void require_room(Call call, Extent output, std::size_t needed) {
  if (needed > output.size) {
    refuse_extents(call.name(), output, {"the result", needed}, "the result must fit");
  }
}

}  // namespace tilework::detail::scan
