// Runs vector statements on CPU threads, a run of elements at a time, so that each statement finds
// the others' operands in the first-level cache.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/operands/call.hpp>
#include <tilework/operands/cpu_writer.hpp>
#include <tilework/operands/prefetch.hpp>
#include <tilework/vector/engine/steps.hpp>

#include <algorithm>
#include <bit>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::vec {

struct CpuTuning {
  static constexpr std::size_t run_bytes = 512;
  static constexpr std::size_t short_run_bytes = 32;
  /// A block has one partial result. Blocks depend on the length alone, never on the threads.
  static constexpr std::size_t least_block_runs = 16;
  static constexpr std::size_t most_blocks = 4096;
  static constexpr std::size_t most_runs_for_one_thread = 128;
  static constexpr std::size_t prefetch_bytes = 2048;
};

template <class Leaf>
concept MayBeStaged = requires(Leaf leaf) {
  leaf.is_staged;
};

template <class Step>
class CpuKernel {
  using Tuning = CpuTuning;
  using Partial = typename Step::Partial;
  static constexpr std::size_t element_bytes = std::bit_ceil(Step::element_bytes);
  static constexpr int run = divide_up(Tuning::run_bytes, element_bytes);
  static constexpr int short_run = divide_up(Tuning::short_run_bytes, element_bytes);

 public:
  CpuKernel(const Step& step, std::size_t length)
      : step_(with_scalars_loaded(step)), length_(length), runs_(length_ / run) {
    if (runs_ <= Tuning::most_runs_for_one_thread) return;
    block_runs_ = std::max(Tuning::least_block_runs, divide_up(runs_, Tuning::most_blocks));
    blocks_ = divide_up(runs_, block_runs_);
    if constexpr (Step::has_result) partials_.resize(blocks_ - 1);
  }

  std::size_t blocks() const { return blocks_; }

  /// Prefetches, and sends one packed output that nothing reads first past the cache.
  void expect_to_miss_the_cache(const Claims& claims) {
    prefetches_ = true;
    claims.for_each_array([&](const Claim& array) {
      if (array.effect == Effect::write && array.reach == Reach::own_element &&
          array.elements.period == array.elements.run && streamed_.count == 0) {
        streamed_ = array.elements;
      }
    });
  }

  TILEWORK_NO_INLINE void work(Range blocks) {
    Step step = step_;
    const Array<char> output{pointer_at<char>(streamed_.start), streamed_.count * streamed_.run};
    const std::size_t block_length = block_runs_ * run;
    CpuWriter<char, Array<char>, run * element_bytes> writer(
        output, blocks.begin * block_length * streamed_.run, true);
    const bool streams = output.size != 0;
    if (streams) mark_staged(step, output.data);
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
      Partial partial = Step::identity();
      const std::size_t last = std::min((block + 1) * block_length, runs_ * run);
      for (std::size_t first = block * block_length; first < last; first += run) {
        // Each run of a streamed output is made in the writer, where later statements read it too.
        if (streams) move_staged(step, writer.space(), first * streamed_.run);
        // Statements that only store would lose on AMD's cores what they gain on Intel's.
        if (Step::has_result && prefetches_) {
          prefetch_elements<cpu::Level::first>(step, first, run, Tuning::prefetch_bytes);
        }
        step.template run<run, 1>(first, partial);
        if (streams) writer.commit(run * streamed_.run);
      }
      if (block + 1 == blocks_) {
        last_partial_ = run_leftover(partial);
      } else if constexpr (Step::has_result) {
        partials_[block] = partial;
      }
    }
    if (streams) cpu::finish_streaming();
  }

  void finish() const {
    Partial total = last_partial_;
    for (const Partial& partial : partials_) total = Step::join(total, partial);
    step_.finish(total);
  }

 private:
  template <class T>
  static T* pointer_at(std::uintptr_t address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  TILEWORK_HOST_INLINE static void mark_staged(Step& step, const void* array) {
    for_each_leaf(step, [&](auto& leaf) {
      if constexpr (MayBeStaged<decltype(leaf)>) leaf.is_staged = leaf.data == array;
    });
  }

  /// Makes the element that lies `offset` bytes into a staged array the first one of `buffer`.
  TILEWORK_HOST_INLINE static void move_staged(Step& step, char* buffer, std::size_t offset) {
    for_each_leaf(step, [&](auto& leaf) {
      if constexpr (MayBeStaged<decltype(leaf)>) {
        using T = std::remove_pointer_t<decltype(leaf.data)>;
        if (leaf.is_staged) leaf.data = pointer_at<T>(std::uintptr_t(buffer) - offset);
      }
    });
  }

  TILEWORK_HOST_INLINE Partial run_leftover(Partial partial) const {
    const Step step = step_;
    const std::size_t length = length_;
    std::size_t i = runs_ * run;
    if constexpr (short_run > 1) {
      for (; i + short_run <= length; i += short_run) step.template run<short_run, 1>(i, partial);
    }
    for (; i < length; ++i) step.template run<1, 1>(i, partial);
    return partial;
  }

  Step step_;
  std::size_t length_;
  std::size_t runs_;
  std::size_t block_runs_ = runs_;
  std::size_t blocks_ = 1;
  bool prefetches_ = false;
  Footprint streamed_{};
  std::vector<Partial> partials_;  // Of all blocks but the last, so a short call allocates nothing.
  Partial last_partial_ = Step::identity();
};

/// Only a step that has all of a call's statements may stream, since it must write that output.
template <class Exec, class Step>
void run_in_one_pass(Call<Exec>& call, const Step& step, bool may_stream) {
  CpuKernel<Step> kernel(step, call.length());
  int workers = 1;
  if (kernel.blocks() > 1) {
    // All threads or one, so that successive calls give each thread the same elements.
    workers = std::min<int>(kernel.blocks(), call.exec().concurrency());
    if (may_stream && cpu::is_worth_streaming(call.exec(), call.claims().bytes())) {
      kernel.expect_to_miss_the_cache(call.claims());
    }
  }
  for_each_share(call.exec(), call.label(), workers, kernel.blocks(),
                 [&](Range blocks) { kernel.work(blocks); });
  kernel.finish();
}

template <class Step>
inline constexpr bool is_gather = false;
template <class Target, class Elements, class Indices>
inline constexpr bool is_gather<Store<Target, IndexedNode<Elements, Indices>>> = true;

template <class Step>
inline constexpr bool has_only_gathers = is_gather<Step>;
template <class Head, class Rest>
inline constexpr bool has_only_gathers<Sequence<Head, Rest>> =
    is_gather<Head>&& has_only_gathers<Rest>;

/// Gathers run one after another, since together their tables would push each other out of the
/// cache.
template <class Exec, class Step>
void run_on_cpu(Call<Exec>& call, const Step& step, bool may_stream = true) {
  if constexpr (has_only_gathers<Step> && !is_gather<Step>) {
    run_on_cpu(call, step.head, false);
    run_on_cpu(call, step.rest, false);
  } else {
    run_in_one_pass(call, step, may_stream);
  }
}

}  // namespace tilework::detail::vec
TILEWORK_END_CPU_CODE
