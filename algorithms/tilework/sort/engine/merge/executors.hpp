// The stable merge sort for a user's comparator: `merge_sort` for each executor.
#pragma once

#include <tilework/sort/engine/merge/cpu_executor.hpp>
#include <tilework/sort/engine/merge/gpu_executor.hpp>
#include <tilework/sort/engine/merge/plain_executor.hpp>

namespace tilework::detail::sorting {

template <Executor Kind, class Exec, class Job>
void merge_sort(ExecutorTag<Kind>, const Exec& exec, const char* label, Scratch<Exec>& scratch,
                const Job& job) {
  if (job.size < 2) return;
  if constexpr (Kind == Executor::cpu) {
    merging::run_on_cpu(exec, label, scratch, job);
  } else if constexpr (Kind == Executor::gpu &&
                       sizeof(typename Job::Key) <= merging::largest_gpu_key) {
    merging::run_on_gpu(exec, label, scratch, job);
  } else {
    merging::run_plainly(exec, label, scratch, job);
  }
}

}  // namespace tilework::detail::sorting
