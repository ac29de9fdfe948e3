// A tile of a merge sort in a GPU team's shared memory, and a thread's share of it in registers.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/sort/engine/merge/passes.hpp>
#include <tilework/team/prefix.hpp>

#include <cstddef>

namespace tilework::detail::sorting::merging {

/// Thread t holds the pairs from t × `Items` on. An odd `Items` keeps lanes on different banks.
template <class Job, int Threads, int Items>
class MergeTile {
 public:
  using Key = typename Job::Key;
  using Value = typename Job::Value;
  using Data = Pairs<Key, Value>;
  static constexpr int capacity = Threads * Items;

  /// A thread whose runs have ended reads on, and does not use what it reads.
  struct Shared {
    alignas(16) alignas(Key) Key keys[capacity + Items + 1];
    Value values[Job::has_values ? capacity + Items : 1];
    std::size_t splits[2];
  };

  KOKKOS_FORCEINLINE_FUNCTION MergeTile(const Job& job, Shared& shared, int rank, int size)
      : job_(job), shared_(shared), rank_(rank), size_(size) {}

  /// Fills shared memory with the job's left run, and then its right one.
  KOKKOS_FORCEINLINE_FUNCTION void load(const Runs<std::size_t>& runs) {
    if (size_ == capacity) return load<true>(runs);
    load<false>(runs);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Data& to, std::size_t start) const {
    if (size_ == capacity) return store<true>(to, start);
    store<false>(to, start);
  }

  /// Takes the thread's pairs from shared memory, and sorts them. Only neighbours change places,
  /// which is stable.
  KOKKOS_FORCEINLINE_FUNCTION void take_sorted() {
    const int own = size_ - first();
    if (own >= Items) return take_and_transpose();
    if (own <= 0) return;
    const Data tile{shared_.keys, shared_.values};
    MergePass<Job>{{tile, 0, job_.is_before}, tile, 0, 0}.sort_by_insertion(
        {std::size_t(first()), std::size_t(size_)});
    take();
  }

  /// Takes the thread's results of merging `runs` of shared memory, which are next to each other.
  KOKKOS_FORCEINLINE_FUNCTION void take_merged(const Runs<int>& whole) {
    if (first() >= size_) return;
    const int results = first() - whole.left;
    auto runs = whole.after(results, whole.split(shared_.keys, job_.is_before, results));
    Key left = shared_.keys[runs.left];
    Key right = shared_.keys[runs.right];
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      const bool is_right = runs.is_right_next(job_.is_before, left, right);
      const int source = is_right ? runs.right : runs.left;
      if constexpr (Job::has_values) values_[i] = shared_.values[source];
      const Key next = shared_.keys[source + 1];
      if (is_right) {
        keys_[i] = right;
        right = next;
        runs.right = source + 1;
      } else {
        keys_[i] = left;
        left = next;
        runs.left = source + 1;
      }
    }
  }

  /// Puts the thread's pairs in their places in shared memory.
  KOKKOS_FORCEINLINE_FUNCTION void put() const {
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) put(i, first() + i);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int first() const { return rank_ * Items; }

  KOKKOS_FORCEINLINE_FUNCTION void put(int item, int place) const {
    shared_.keys[place] = keys_[item];
    if constexpr (Job::has_values) shared_.values[place] = values_[item];
  }

  template <bool IsFull>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Runs<std::size_t>& runs) {
    const auto from_left = static_cast<int>(runs.left_size());
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      const int place = i * Threads + rank_;
      if (!IsFull && place >= size_) continue;
      const std::size_t source =
          (place < from_left ? runs.left + rank_ : runs.right - from_left + rank_) + i * Threads;
      keys_[i] = job_.data.keys[source];
      if constexpr (Job::has_values) values_[i] = job_.data.values[source];
    }
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) put(i, i * Threads + rank_);
  }

  template <bool IsFull>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Data& to, std::size_t start) const {
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      const int place = i * Threads + rank_;
      if (IsFull || place < size_) {
        copy_pair(Data{shared_.keys, shared_.values}, place, to, start + rank_ + i * Threads);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void take() {
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      keys_[i] = shared_.keys[first() + i];
      if constexpr (Job::has_values) values_[i] = shared_.values[first() + i];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void take_and_transpose() {
    take();
    TILEWORK_UNROLL
    for (int round = 0; round < Items; ++round) {
      TILEWORK_UNROLL
      for (int i = round % 2; i + 1 < Items; i += 2) {
        const bool swaps = precedes(job_.is_before, keys_[i + 1], keys_[i]);
        swap_if(swaps, keys_[i], keys_[i + 1]);
        if constexpr (Job::has_values) swap_if(swaps, values_[i], values_[i + 1]);
      }
    }
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void swap_if(bool swaps, T& a, T& b) {
    if (!swaps) return;
    const T held = a;
    a = b;
    b = held;
  }

  const Job& job_;
  Shared& shared_;
  int rank_;
  int size_;
  Pack<Key, Items> keys_ = blank<Pack<Key, Items>>();
  Pack<Value, Items> values_ = blank<Pack<Value, Items>>();
};

}  // namespace tilework::detail::sorting::merging
