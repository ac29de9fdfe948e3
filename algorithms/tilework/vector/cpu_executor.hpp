// Runs vector statements on CPU threads, a run of elements at a time, so that each statement finds
// the others' operands in the first-level cache.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/cpu.hpp>
#include <tilework/vector/accesses.hpp>
#include <tilework/vector/steps.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

namespace tilework::detail::vec {

struct CpuTuning {
  static constexpr std::size_t run_bytes = 512;
  static constexpr std::size_t prefetch_bytes = 4096;
  /// A block has one partial result. Blocks depend on the length alone, never on the threads.
  static constexpr std::size_t least_block_bytes = 8192;
  static constexpr std::size_t most_blocks = 4096;
  static constexpr std::size_t most_blocks_for_one_thread = 8;
};

/// Points the nodes of one array to a buffer that holds only the current run.
struct Redirect {
  const void* array;
  void* buffer;

  template <class T, bool Strided>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Array<T, Strided>& node) const {
    if (node.data == array) node = {static_cast<T*>(buffer), 1, 0};
  }

  template <class Leaf>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Leaf&) const {}
};

/// The bytes of a run of a contiguous array.
TILEWORK_HOST_INLINE char* run_of(const Access& array, std::size_t first) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<char*>(array.elements.start + first * array.elements.run);
}

/// Asks for the run that comes some way after the `count` elements from `first`.
TILEWORK_HOST_INLINE void prefetch_ahead(const Access& array, std::size_t first, int count) {
  const char* ahead = run_of(array, first) + CpuTuning::prefetch_bytes;
  for (std::size_t byte = 0; byte < count * array.elements.run; byte += cpu::line_bytes) {
    cpu::prefetch(ahead + byte);
  }
}

template <class Step>
class CpuKernel {
 public:
  using Partial = typename Step::Partial;
  static constexpr std::size_t element_bytes = std::bit_ceil(Step::element_bytes);
  static constexpr int run = std::max<std::size_t>(CpuTuning::run_bytes / element_bytes, 1);

  CpuKernel(const Step& step, const Accesses& accesses, std::size_t threads)
      : step_(with_scalars_loaded(step)),
        length_(accesses.length()),
        runs_(length_ / run),
        block_runs_(std::max(CpuTuning::least_block_bytes / CpuTuning::run_bytes,
                             divide_up(runs_, CpuTuning::most_blocks))),
        blocks_(divide_up(runs_, block_runs_)),
        // All threads or one, so that successive calls give each thread the same elements.
        workers_(blocks_ <= CpuTuning::most_blocks_for_one_thread ? 1 : std::min(blocks_, threads)),
        partials_(Step::has_result ? blocks_ + 1 : 0) {
    if (accesses.footprint() <= cpu::cache_bytes()) return;
    for (const Access& array : accesses.contiguous_arrays()) {
      const bool fills_lines = run * array.elements.run >= cpu::line_bytes;
      if (array.effect == Effect::write && fills_lines && streamed_.effect != Effect::write) {
        streamed_ = array;
      } else {
        prefetched_.push_back(array);
      }
    }
  }

  int workers() const { return static_cast<int>(workers_); }

  void work(std::size_t worker) {
    run_blocks(blocks_ * worker / workers_, blocks_ * (worker + 1) / workers_);
    if (worker + 1 == workers_) run_leftover();
  }

  void finish() const {
    Partial total = Step::identity();
    for (const Partial& partial : partials_) total = Step::join(total, partial);
    step_.finish(total);
  }

 private:
  void run_blocks(std::size_t begin, std::size_t end) {
    // An output too large for the cache is made here, where later statements read it too.
    alignas(cpu::line_bytes) char buffer[run * element_bytes];
    const bool streams = streamed_.effect == Effect::write;
    Step step = step_;
    if (streams) step.visit(Redirect{run_of(streamed_, 0), buffer});

    for (std::size_t block = begin; block < end; ++block) {
      Partial partial = Step::identity();
      const std::size_t last = std::min((block + 1) * block_runs_, runs_) * run;
      for (std::size_t first = block * block_runs_ * run; first < last; first += run) {
        for (const Access& array : prefetched_) prefetch_ahead(array, first, run);
        step.template run<run, 1>(first, partial);
        if (streams)
          cpu::stream_bytes(run_of(streamed_, first), buffer, run * streamed_.elements.run);
      }
      if constexpr (Step::has_result) partials_[block] = partial;
    }
    if (streams) cpu::finish_streaming();
  }

  void run_leftover() {
    const Step step = step_;
    Partial partial = Step::identity();
    for (std::size_t i = runs_ * run; i < length_; ++i) step.template run<1, 1>(i, partial);
    if constexpr (Step::has_result) partials_.back() = partial;
  }

  Step step_;
  std::size_t length_;
  std::size_t runs_;
  std::size_t block_runs_;
  std::size_t blocks_;
  std::size_t workers_;
  std::vector<Partial> partials_;
  std::vector<Access> prefetched_;
  Access streamed_{};  // An output that nothing reads first, if its effect is to write.
};

template <class Exec, class Step>
void run_on_cpu(const Exec& exec, const char* label, const Step& step, const Accesses& accesses) {
  CpuKernel<Step> kernel(step, accesses, exec.concurrency());
  for_each_worker(exec, label, kernel.workers(), [&](int worker) { kernel.work(worker); });
  kernel.finish();
}

}  // namespace tilework::detail::vec
