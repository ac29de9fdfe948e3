// Runs a scan job on CPU threads with one trip to memory. Each thread takes the next block, folds
// it, receives the state before it from its predecessor, and scans it from cache.
#pragma once

#include <tilework/hardware/cores.hpp>
#include <tilework/operands/call.hpp>
#include <tilework/scan/engine/cpu/prefix_passes.hpp>
#include <tilework/scan/engine/cpu/segment_passes.hpp>
#include <tilework/scan/engine/cpu/selection_passes.hpp>

#include <atomic>
#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

/// Whether `Op` gives the same bits in every loop. A compiler may fuse a product into a sum in one
/// loop and not in another, so of the operators on floats only those without products qualify.
template <class T, class Op>
inline constexpr bool rounds_alike = PrefixRule<T, Op>::is_exact || std::is_same_v<Op, Plus>;

/// `reduce(range)` folds a whole block. `scan(range, before, next)` writes the results for `range`
/// while it fetches `next`, and returns the state after it.
template <class Job>
using PassesOf = std::conditional_t<
    Job::kind == Kind::prefix,
    std::conditional_t<is_vector_sum<Job>, SumPasses<Job>, PrefixPasses<Job>>,
    std::conditional_t<Job::kind == Kind::selection, SelectionPasses<Job>, SegmentPasses<Job>>>;

template <class Job>
class CpuScan {
  using T = typename Job::Value;
  using State = typename Job::State;
  static constexpr std::size_t block = CpuTuning<T>::block;

 public:
  CpuScan(const Job& job, bool streams)
      : job_(job),
        passes_{job, streams && !is_in_place(job)},
        prefetches_(job.size > 8 * block),
        before_(job.rule.start()) {}

  template <class Exec>
  int workers(const Exec& exec) const {
    // A few blocks of integer sums take less time than waking the threads.
    const bool is_cheap = is_vector_sum<Job> && Job::Rule::is_exact;
    return is_cheap && job_.size < 8 * block ? 1 : workers_for(exec, job_.size, block);
  }

  /// A few blocks would leave most threads idle, though the values may be costly. So all threads
  /// compute those first.
  template <class Exec>
  void share_out_values(const Exec& exec, const char* label) {
    const int threads = exec.concurrency();
    T* const output = packed_as<T>(job_.sink.target);
    if (output == nullptr || threads == 1) return;
    if (job_.size <= block || job_.size >= 2 * block * threads) return;
    for_each_share(exec, label, threads, divide_up(job_.size, CpuTuning<T>::chunk),
                   [&](Range chunks) { passes_.compute_ahead(chunks, output); });
    passes_.computed = output;
  }

  /// One of the threads. If it `is_alone`, it need not fold a block to unblock the next.
  void work(bool is_alone) {
    if (job_.size == 0) return job_.finish(before_.value);
    alignas(cpu::line_bytes) std::conditional_t<keeps_values<Job>, T[block], Nowhere> kept;
    for (Range range = take(is_alone), next{}; range.begin < job_.size; range = next) {
      const bool is_last = range.end == job_.size;
      const bool folds = !is_last && !(is_alone && scan_equals_fold);
      const State own = folds ? reduce(range, kept) : blank<State>();
      cpu::wait_until([&] { return folded_.load(std::memory_order_acquire) == range.begin; });
      const Maybe<State> before = before_;
      if (folds) pass_on(before.then(own, job_.rule), range.end);
      next = take(is_alone);
      // Without a fold, a thread reads straight on, and the hardware fetches ahead by itself.
      const bool fetches = prefetches_ && (folds || is_vector_sum<Job>);
      const State after = scan(range, before, fetches ? next : Range{}, kept, folds);
      if (is_last) {
        job_.finish(after);
      } else if (!folds) {
        pass_on(after, range.end);
      }
    }
    if (passes_.streams) cpu::finish_streaming();
  }

 private:
  /// Whether both passes end in the same bits.
  static constexpr bool scan_equals_fold = [] {
    if constexpr (Job::Rule::is_exact) {
      return true;
    } else {
      return InMemory<decltype(Job::source)> && !is_vector_sum<Job> &&
             rounds_alike<T, decltype(Job::Rule::op)>;
    }
  }();

  State reduce(Range range, Nowhere&) const { return passes_.reduce(range); }
  State reduce(Range range, T* kept) const { return passes_.reduce(range, kept); }

  State scan(Range range, const Maybe<State>& before, Range next, Nowhere&, bool) const {
    return passes_.scan(range, before, next);
  }
  State scan(Range range, const Maybe<State>& before, Range next, const T* kept,
             bool is_kept) const {
    return passes_.scan(range, before, next, is_kept ? kept : nullptr);
  }

  static bool is_in_place([[maybe_unused]] const Job& job) {
    bool is_read = false;
    if constexpr (Job::is_dense) {
      for_each_packed(job.source,
                      [&](const void* data) { is_read |= data == job.sink.target.data; });
    }
    return is_read;
  }

  Range take(bool is_alone) {
    const std::size_t begin = is_alone ? taken_.load(std::memory_order_relaxed)
                                       : taken_.fetch_add(block, std::memory_order_relaxed);
    if (is_alone) taken_.store(begin + block, std::memory_order_relaxed);
    return {begin, begin + block < job_.size ? begin + block : job_.size};
  }

  void pass_on(const State& state, std::size_t end) {
    before_ = {state, true};
    folded_.store(end, std::memory_order_release);
  }

  const Job& job_;
  PassesOf<Job> passes_;
  bool prefetches_;
  alignas(cpu::line_bytes) std::atomic<std::size_t> taken_{0};
  alignas(cpu::line_bytes) std::atomic<std::size_t> folded_{0};
  Maybe<State> before_;  // The state of the first `folded_` elements.
};

template <class Exec, class Job>
void run_on_cpu(Call<Exec>& call, const Job& job) {
  CpuScan<Job> scan(job, streams_scan<typename Job::Value>(call.exec(), job.size));
  if constexpr (keeps_values<Job>) scan.share_out_values(call.exec(), call.label());
  const int workers = scan.workers(call.exec());
  cpu::CoreClaims cores(workers);
  for_each_worker(call.exec(), call.label(), workers, [&](int) {
    if (cores.claim()) scan.work(workers == 1);
  });
}

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
