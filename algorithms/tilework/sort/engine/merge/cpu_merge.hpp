// Merges runs on one CPU thread, without a branch on the keys.
//
// Each step waits for the load and the comparison of the step before. So a merge works from both
// of its ends, and two merges take turns, which gives a core four steps at a time. Where many keys
// in a row come from one run, as equal or nearly sorted ones do, they are copied together.
#pragma once

#include <tilework/sort/engine/merge/passes.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace tilework::detail::sorting::merging {

/// Merges runs of `pass.job.data` into `pass.to`.
template <class Job>
class CpuMerger {
  using Key = typename Job::Key;

 public:
  /// Runs, and the position of their first result.
  struct Merge {
    Runs<std::size_t> runs;
    std::size_t target;
  };

  explicit CpuMerger(const MergePass<Job>& pass) : job_(pass.job), to_(pass.to) {}

  /// Makes one merge, as two halves.
  TILEWORK_ROW_LOOP void run(const Merge& merge) const {
    const auto& runs = merge.runs;
    const std::size_t half = runs.size() / 2;
    const std::size_t split = runs.split(job_.data.keys, job_.is_before, half);
    run({runs.part(0, 0, half, split), merge.target},
        {runs.after(half, split), merge.target + half});
  }

  /// Makes the merges of runs of `length` in all of the job.
  TILEWORK_ROW_LOOP void run_all(std::size_t length) const {
    const auto merge_at = [&](std::size_t start) {
      return Merge{Runs<std::size_t>::at(start, length, job_.size), start};
    };
    std::size_t start = 0;
    for (; start + 3 * length < job_.size; start += 4 * length) {
      run(merge_at(start), merge_at(start + 2 * length));
    }
    for (; start < job_.size; start += 2 * length) run(merge_at(start));
  }

 private:
  static constexpr std::size_t stretch = 16;
  static constexpr std::ptrdiff_t most_patience = 1024;

  /// Neither end can leave its runs in this many steps. A faulty comparator can make the ends
  /// cross, and then a run's size is negative.
  static std::ptrdiff_t safe_steps(const Merge& merge) {
    return std::min<std::ptrdiff_t>(merge.runs.left_size(), merge.runs.right_size());
  }

  TILEWORK_HOST_INLINE void run(Merge one, Merge other) const {
    // The compiler cannot know that writing keys leaves the members as they are.
    const CpuMerger own = *this;
    if (!own.is_in_order(one) && !own.is_in_order(other)) {
      for (std::ptrdiff_t patience = stretch; safe_steps(one) > 0 && safe_steps(other) > 0;) {
        own.advance(patience, one, other);
      }
    }
    if (one.runs.size() != 0) finish(one);
    if (other.runs.size() != 0) finish(other);
  }

  TILEWORK_ROW_LOOP void finish(Merge merge) const {
    const CpuMerger own = *this;
    for (std::ptrdiff_t patience = stretch; !own.is_in_order(merge);) own.advance(patience, merge);
    const auto& runs = merge.runs;
    const auto size = static_cast<std::ptrdiff_t>(runs.size());
    const auto from_left = std::clamp<std::ptrdiff_t>(runs.left_size(), 0, size);
    copy(runs.left, from_left, merge.target);
    copy(runs.right, size - from_left, merge.target + from_left);
  }

  TILEWORK_HOST_INLINE bool is_in_order(const Merge& merge) const {
    const Key* keys = job_.data.keys;
    return safe_steps(merge) <= 0 ||
           !precedes(job_.is_before, keys[merge.runs.right], keys[merge.runs.left_end - 1]);
  }

  /// Takes up to `patience` steps, which grows while no stretches are found.
  template <class... Merges>
  TILEWORK_HOST_INLINE void advance(std::ptrdiff_t& patience, Merges&... merges) const {
    const bool are_long = ((merges.runs.size() > 8 * stretch) || ...);
    if (are_long) {
      const bool has_copied = (copy_stretches(merges) + ...) != 0;
      patience = has_copied ? stretch : std::min(4 * patience, most_patience);
    }
    const std::ptrdiff_t steps = std::min({safe_steps(merges)...});
    take_steps(are_long ? std::min(steps, patience) : steps, merges...);
  }

  /// Takes stretches from both ends, but no run's last key. Returns how many keys it took.
  TILEWORK_HOST_INLINE std::size_t copy_stretches(Merge& merge) const {
    auto& runs = merge.runs;
    const auto overtakes = [&](std::size_t right, std::size_t left) {
      return precedes(job_.is_before, job_.data.keys[right], job_.data.keys[left]);
    };
    for (const std::size_t size = runs.size();;) {
      const bool has_left = runs.left_size() > stretch;
      const bool has_right = runs.right_size() > stretch;
      std::size_t source = 0;
      std::size_t target = merge.target + runs.size() - stretch;
      if (has_left && !overtakes(runs.right, runs.left + stretch - 1)) {
        source = std::exchange(runs.left, runs.left + stretch);
        target = std::exchange(merge.target, merge.target + stretch);
      } else if (has_right && overtakes(runs.right + stretch - 1, runs.left)) {
        source = std::exchange(runs.right, runs.right + stretch);
        target = std::exchange(merge.target, merge.target + stretch);
      } else if (has_left && overtakes(runs.right_end - 1, runs.left_end - stretch)) {
        source = runs.left_end -= stretch;
      } else if (has_right && !overtakes(runs.right_end - stretch, runs.left_end - 1)) {
        source = runs.right_end -= stretch;
      } else {
        return size - runs.size();
      }
      copy(source, stretch, target);
    }
  }

  /// The first and last keys that a merge has left, and where its results go. Pointers need fewer
  /// registers and instructions than positions do.
  struct Ends {
    const Key* left;
    const Key* right;
    const Key* left_last;
    const Key* right_last;
    std::size_t first_target;
    std::size_t last_target;
  };

  template <class... Merges>
  TILEWORK_HOST_INLINE void take_steps(std::ptrdiff_t steps, Merges&... merges) const {
    [&](auto... ends) {
      for (std::ptrdiff_t step = 0; step < steps; ++step) (take_step(ends, step), ...);
      ((merges = {runs_of(ends), merges.target + steps}), ...);
    }(ends_of(merges)...);
  }

  TILEWORK_HOST_INLINE Ends ends_of(const Merge& merge) const {
    const Key* keys = job_.data.keys;
    const auto& runs = merge.runs;
    return {keys + runs.left,          keys + runs.right, keys + runs.left_end - 1,
            keys + runs.right_end - 1, merge.target,      merge.target + runs.size() - 1};
  }

  TILEWORK_HOST_INLINE Runs<std::size_t> runs_of(const Ends& ends) const {
    return {position(ends.left), position(ends.left_last + 1), position(ends.right),
            position(ends.right_last + 1)};
  }

  TILEWORK_HOST_INLINE std::size_t position(const Key* key) const { return key - job_.data.keys; }

  TILEWORK_HOST_INLINE void take_step(Ends& ends, std::size_t step) const {
    const bool is_right = precedes(job_.is_before, *ends.right, *ends.left);
    take(is_right, ends.right, ends.left, ends.first_target + step);
    ends.right += is_right;
    ends.left += !is_right;
    const bool is_left = precedes(job_.is_before, *ends.right_last, *ends.left_last);
    take(is_left, ends.left_last, ends.right_last, ends.last_target - step);
    ends.left_last -= is_left;
    ends.right_last -= !is_left;
  }

  TILEWORK_HOST_INLINE void take(bool is_one, const Key* one, const Key* other,
                                 std::size_t target) const {
    const Key* key = is_one ? one : other;
    make_opaque(key);  // Or the compiler would branch on the choice.
    to_.keys[target] = *key;
    if constexpr (Job::has_values) to_.values[target] = job_.data.values[position(key)];
  }

  void copy(std::size_t source, std::size_t count, std::size_t target) const {
    std::copy_n(job_.data.keys + source, count, to_.keys + target);
    if constexpr (Job::has_values) {
      std::copy_n(job_.data.values + source, count, to_.values + target);
    }
  }

  Job job_;
  typename MergePass<Job>::Data to_;
};

}  // namespace tilework::detail::sorting::merging
