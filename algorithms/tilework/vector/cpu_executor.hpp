// Runs vector statements on CPU threads, a run of elements at a time, so that each statement finds
// the others' operands in the first-level cache.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/vector/cpu_memory.hpp>
#include <tilework/vector/steps.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace tilework::detail::vec {

template <class Step>
class CpuKernel {
  using Tuning = CpuTuning;
  using Partial = typename Step::Partial;
  static constexpr std::size_t element_bytes = std::bit_ceil(Step::element_bytes);
  static constexpr int run = divide_up(Tuning::run_bytes, element_bytes);
  static constexpr int short_run = divide_up(Tuning::short_run_bytes, element_bytes);

 public:
  CpuKernel(const Step& step, const Accesses& accesses)
      : step_(with_scalars_loaded(step)), length_(accesses.length()), runs_(length_ / run) {
    if (runs_ <= Tuning::most_runs_for_one_thread) return;
    block_runs_ = std::max(Tuning::least_block_runs, divide_up(runs_, Tuning::most_blocks));
    blocks_ = divide_up(runs_, block_runs_);
    if constexpr (Step::has_result) partials_.resize(blocks_ - 1);
    memory_.fit(accesses, run);
  }

  int blocks() const { return static_cast<int>(blocks_); }

  void work(unsigned worker, unsigned workers) {
    if (runs_ != 0) run_blocks(blocks_ * worker / workers, blocks_ * (worker + 1) / workers);
    if (worker + 1 == workers) run_leftover();
  }

  void finish() const {
    Partial total = last_partial_;
    for (const Partial& partial : partials_) total = Step::join(total, partial);
    step_.finish(total);
  }

 private:
  /// Cuts the blocks into stretches, and walks one block of each at a time.
  void run_blocks(unsigned begin, unsigned end) {
    RunBuffer<run * element_bytes> buffer;
    const Footprint streamed = memory_.streamed;
    Step step = step_;
    if (streamed.count != 0) step.visit(Redirect{address_in(streamed, 0), buffer.data()});

    const unsigned stretch_blocks = divide_up(end - begin, memory_.stretches);
    const std::size_t block_length = block_runs_ * run;
    // In the cache there is one stretch, and nothing to do between runs.
    const std::size_t turn = memory_.is_far ? run : block_length;
    const std::size_t last = std::min(end * block_length, runs_ * run);
    for (unsigned block = begin; block < begin + stretch_blocks; ++block) {
      Partial partials[Tuning::most_stretches];
      for (Partial& partial : partials) partial = Step::identity();
      for (std::size_t done = 0; done < block_length; done += turn) {
        std::size_t first = block * block_length + done;
        for (unsigned stretch = 0; first < last;
             first += stretch_blocks * block_length, ++stretch) {
          memory_.prefetch_after(first, run);
          partials[stretch] =
              run_whole(step, first, std::min(first + turn, last), partials[stretch]);
          if (streamed.count == 0) continue;
          buffer.send(address_in(streamed, first), run * streamed.run, stretch, done == 0,
                      done + run == block_length || first + run == last);
        }
      }
      for (unsigned each = block, stretch = 0; Step::has_result && each < end;
           each += stretch_blocks) {
        (each + 1 == blocks_ ? last_partial_ : partials_[each]) = partials[stretch++];
      }
    }
    if (streamed.count != 0) cpu::finish_streaming();
  }

  TILEWORK_HOST_INLINE static Partial run_whole(const Step& step, std::size_t first,
                                                std::size_t last, Partial partial) {
    for (; first < last; first += run) step.template run<run, 1>(first, partial);
    return partial;
  }

  void run_leftover() {
    const Step step = step_;
    const std::size_t length = length_;
    Partial partial = last_partial_;
    std::size_t i = runs_ * run;
    if constexpr (short_run > 1) {
      for (; i + short_run <= length; i += short_run) step.template run<short_run, 1>(i, partial);
    }
    for (; i < length; ++i) step.template run<1, 1>(i, partial);
    last_partial_ = partial;
  }

  Step step_;
  std::size_t length_;
  std::size_t runs_;
  std::size_t block_runs_ = runs_;
  unsigned blocks_ = 1;
  MemoryPlan memory_;
  std::vector<Partial> partials_;  // Of all blocks but the last, so a short call allocates nothing.
  Partial last_partial_ = Step::identity();
};

template <class Exec, class Step>
void run_on_cpu(const Exec& exec, const char* label, const Step& step, const Accesses& accesses) {
  CpuKernel<Step> kernel(step, accesses);
  // All threads or one, so that successive calls give each thread the same elements.
  const int workers = kernel.blocks() == 1 ? 1 : std::min(kernel.blocks(), exec.concurrency());
  for_each_worker(exec, label, workers, [&](int worker) { kernel.work(worker, workers); });
  kernel.finish();
}

}  // namespace tilework::detail::vec
