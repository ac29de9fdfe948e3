// How CPU threads fold a functor's contributions: in blocks that depend on the length alone, so
// that the number of threads cannot change how floats round.
//
// The loops around a functor have the application's own instructions and no hint that iterations
// are independent. So its arithmetic is as under Kokkos, and it may use atomics.
#pragma once

#include <tilework/parallel/engine/box.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>

namespace tilework::detail::parallel {

/// Even one worker is launched by Kokkos, which keeps an instance's kernels apart when several host
/// threads use it. Random pools and tokens rely on that.
template <class Exec, class Work>
void launch_workers(const Exec& exec, const char* label, int workers, const Work& work) {
  launch_erased(exec, label, workers, {&work, call_erased<Work>});
}

/// A short range has many blocks too, since nothing says how costly its functor is.
struct Blocks {
  static constexpr std::size_t fewest = 64;
  static constexpr std::size_t most = 2048;

  std::size_t size;
  std::size_t length = length_for(size);
  std::size_t count = divide_up(size, length);

  Range operator[](std::size_t block) const {
    return {block * length, std::min((block + 1) * length, size)};
  }

  template <class Exec>
  int workers(const Exec& exec) const {
    return static_cast<int>(std::min<std::size_t>(count, exec.concurrency()));
  }

  Range share(int worker, int workers) const { return Range{0, count}.share(worker, workers); }

  /// Long blocks are whole cache lines.
  static std::size_t length_for(std::size_t size) {
    const std::size_t length = divide_up(size, std::clamp(size / 32768 * fewest, fewest, most));
    return length < 512 ? length : divide_up(length, 16) * 16;
  }
};

/// A value for each block. A short call allocates nothing.
template <class T>
class BlockValues {
 public:
  explicit BlockValues(const Blocks& blocks)
      : many_(blocks.count > Blocks::fewest ? std::make_unique<T[]>(blocks.count) : nullptr) {}

  T* data() { return many_ ? many_.get() : few_; }

 private:
  alignas(cpu::line_bytes) alignas(T) T few_[Blocks::fewest];
  std::unique_ptr<T[]> many_;
};

/// Adds up `groups` times `Lanes` points from `at` on, and moves `at` past them. The functor is
/// still called in the order of the indices, and a compiler vectorises only what it proves safe.
template <int Lanes, class Task, class T = typename Task::Value>
TILEWORK_HOST_INLINE T sum_in_lanes(const Task& task, Point<Task::rank>& at, int groups) {
  T lanes[Lanes] = {};
  for (int group = 0; group < groups; ++group, at.along[0] += Lanes) {
    TILEWORK_KEEP_AS_LOOP
    for (int lane = 0; lane < Lanes; ++lane) {
      auto own = at;
      own.along[0] += lane;
      T term = -T{};  // Adding to it changes no number, so that addition is never made.
      task.add(own, term);
      lanes[lane] += term;
    }
  }
  T quarters[4] = {};
  for (int first = 0; first < Lanes; first += 4) {
    for (int lane = 0; lane < 4; ++lane) quarters[lane] += lanes[first + lane];
  }
  return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

template <class Task>
TILEWORK_HOST_INLINE auto fold_points(const Task& task, Range numbers) {
  auto value = task.identity();
  task.box.for_rows(numbers, [&](Point<Task::rank> at, int count) {
    const int end = at.along[0] + count;
    if constexpr (Task::is_real_sum) {
      constexpr int lanes = 64 / sizeof(value);
      if (count >= lanes) value += sum_in_lanes<lanes>(task, at, count / lanes);
    }
    for (; at.along[0] < end; ++at.along[0]) task.add(at, value);
  });
  return value;
}

/// Compiled once, since another copy might fuse other products into sums.
template <class Task>
TILEWORK_NO_INLINE void fold_blocks(const Task& task, Blocks blocks, Range own,
                                    typename Task::Value* __restrict values) {
  for (std::size_t block = own.begin; block < own.end; ++block) {
    values[block] = parallel::fold_points(task, blocks[block]);
  }
}

}  // namespace tilework::detail::parallel
