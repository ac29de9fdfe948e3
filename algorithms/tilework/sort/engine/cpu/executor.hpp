// Runs a radix job on CPU threads.
#pragma once

#include <tilework/core/scratch.hpp>
#include <tilework/sort/engine/count_leading.hpp>
#include <tilework/sort/engine/cpu/splitter.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

/// Threads take the segments that start in a stretch of keys, and then share the longest.
template <class Order, class Value>
void sort_each_segment(const Splitter<Order, Value>& splitter, const Crew& crew,
                       const Segments& segments, std::size_t size) {
  const auto segment = [&](std::size_t s) {
    return Range{segments.start(s), segments.start(s + 1)};
  };
  const auto starting_before = [&](std::size_t key) {
    return count_leading(segments.count, [&](std::size_t s) { return segments.start(s) < key; });
  };
  const std::size_t most = crew.most_for_one(size);
  const std::size_t stretch = std::max<std::size_t>(size / (64 * crew.size), 2048);
  std::atomic<std::size_t> next = 0;
  crew.each([&](int member) {
    const Crew alone = crew.member(member);
    for (std::size_t first = 0; (first = next.fetch_add(stretch)) < size;) {
      const std::size_t end = starting_before(first + stretch);
      for (std::size_t s = starting_before(first); s < end; ++s) {
        const Range range = segment(s);
        if (range.size() > 1 && range.size() <= most) splitter.sort(alone, {range});
      }
    }
  });
  // A segment that is longer than a step is the last to start within that step.
  for (std::size_t first = 0; first < size; first += most) {
    const std::size_t end = starting_before(first + most);
    const Range last = end == 0 ? Range{0, 0} : segment(end - 1);
    if (last.begin >= first && last.size() > most) splitter.sort(crew, {last});
  }
}

template <class Exec, class Job>
void run(const Exec& exec, const char* label, Scratch<Exec>& scratch, const Job& job) {
  using Value = typename Job::Value;
  using Sorter = Splitter<typename Job::Order, Value>;
  const CrewLauncher<Exec> launcher{exec, label};
  const int workers = workers_for(exec, job.size, CpuTuning::least_for_a_thread);
  const Crew all{0, workers, &launcher, CrewLauncher<Exec>::launch};
  const Crew crew = Job::has_segments ? all : all.enough_for(job.size);
  const Sorter splitter{job.order,
                        job.data,
                        {scratch.template take<typename Job::Key>(job.size),
                         scratch.template take<Value>(Job::has_values ? job.size : 0)},
                        scratch.template take<typename Sorter::Workspace>(crew.size)};
  const auto sort_all = [&] {
    if constexpr (Job::has_segments) {
      if (*job.segments.is_refused == 0) sort_each_segment(splitter, crew, job.segments, job.size);
    } else {
      splitter.sort(crew, {{0, job.size}});
    }
  };
  // Kokkos Tools see one thread's whole sort as a kernel, and each step of several threads.
  crew.size == 1 ? run_as_kernel(exec, label, sort_all) : sort_all();
}

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE

namespace tilework::detail::sorting {

template <class Exec, class Job>
void radix_sort(ExecutorTag<Executor::cpu>, const Exec& exec, const char* label,
                Scratch<Exec>& scratch, const Job& job) {
  on_cpu::run(exec, label, scratch, job);
}

}  // namespace tilework::detail::sorting
