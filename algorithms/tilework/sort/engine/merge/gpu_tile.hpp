// A tile of a merge sort in a GPU team's shared memory, and a thread's share of it in registers.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/sort/engine/merge/passes.hpp>
#include <tilework/team/prefix.hpp>

#include <cstddef>
#include <type_traits>

namespace tilework::detail::sorting::merging {

/// Thread t holds the pairs from t × `Items` on. An odd `Items` keeps lanes on different banks.
template <class Job, int Threads, int Items>
class MergeTile {
 public:
  using Key = typename Job::Key;
  using Value = typename Job::Value;
  using Data = Pairs<Key, Value>;
  static constexpr int capacity = Threads * Items;

  struct Shared {
    alignas(16) alignas(Key) Key keys[capacity];
    Value values[Job::has_values ? capacity : 1];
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
    if (size_ - first() >= Items) return take_sorted<true>();
    if (first() < size_) take_sorted<false>();
  }

  /// Takes the thread's results of merging `runs` of shared memory, which are next to each other.
  KOKKOS_FORCEINLINE_FUNCTION void take_merged(const Runs<int>& whole) {
    if (first() >= size_) return;
    const int results = first() - whole.left;
    auto runs = whole.after(results, whole.split(shared_.keys, job_.is_before, results));
    // A run that has ended shows some other key of the merge, so no step needs a branch.
    const int last = whole.right_end - 1;
    Key left = shared_.keys[lesser(runs.left, last)];
    Key right = shared_.keys[lesser(runs.right, last)];
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      const bool is_less = precedes(job_.is_before, right, left);
      const bool has_left = runs.left < runs.left_end;
      const bool has_right = runs.right < runs.right_end;
      const bool is_right = has_right & (is_less | !has_left);
      const int source = is_right ? runs.right : runs.left;
      keys_[i] = choose(is_right, right, left);
      if constexpr (Job::has_values) values_[i] = shared_.values[source];
      const Key next = shared_.keys[lesser(source + 1, last)];
      right = choose(is_right, next, right);
      left = choose(is_right, left, next);
      runs.right = is_right ? source + 1 : runs.right;
      runs.left = is_right ? runs.left : source + 1;
    }
  }

  /// Puts the thread's pairs in their places in shared memory.
  KOKKOS_FORCEINLINE_FUNCTION void put() const {
    if (first() >= size_) return;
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
    load<IsFull>(runs, job_.data.keys, keys_);
    if constexpr (Job::has_values) load<IsFull>(runs, job_.data.values, values_);
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) put(i, i * Threads + rank_);
  }

  template <bool IsFull, class T>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Runs<std::size_t>& runs, const T* from,
                                        Pack<T, Items>& to) const {
    const auto from_left = static_cast<int>(runs.left_size());
    // One pointer that changes runs leaves each load a constant offset.
    const T* own = from + runs.left + rank_;
    const T* right = from + (runs.right - from_left + rank_);
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      if (rank_ >= from_left - i * Threads) own = right;
      if (IsFull || rank_ < size_ - i * Threads) to[i] = own[i * Threads];
    }
  }

  template <bool IsFull>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Data& to, std::size_t start) const {
    store<IsFull>(shared_.keys, to.keys + start);
    if constexpr (Job::has_values) store<IsFull>(shared_.values, to.values + start);
  }

  template <bool IsFull, class T>
  KOKKOS_FORCEINLINE_FUNCTION void store(const T* from, T* to) const {
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      const int place = i * Threads + rank_;
      if (IsFull || place < size_) (to + rank_)[i * Threads] = from[place];
    }
  }

  /// A thread that has too few pairs repeats its last one, and leaves the repeats at the end.
  template <bool IsFull>
  KOKKOS_FORCEINLINE_FUNCTION void take_sorted() {
    const int own = IsFull ? Items : size_ - first();
    TILEWORK_UNROLL
    for (int i = 0; i < Items; ++i) {
      keys_[i] = shared_.keys[first() + lesser(i, own - 1)];
      if constexpr (Job::has_values) values_[i] = shared_.values[first() + i];
    }
    TILEWORK_UNROLL
    for (int round = 0; round < Items; ++round) {
      TILEWORK_UNROLL
      for (int i = round % 2; i + 1 < Items; i += 2) {
        const bool swaps = precedes(job_.is_before, keys_[i + 1], keys_[i]) && i + 1 < own;
        swap_if(swaps, keys_[i], keys_[i + 1]);
        if constexpr (Job::has_values) swap_if(swaps, values_[i], values_[i + 1]);
      }
    }
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void swap_if(bool swaps, T& a, T& b) {
    const T held = choose(swaps, b, a);
    b = choose(swaps, a, b);
    a = held;
  }

  /// `?:` on structs would choose between their addresses, and put them on the stack.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T choose(bool is_one, T one, T other) {
    if constexpr (std::is_arithmetic_v<T>) {
      return is_one ? one : other;
    } else {
      const auto wanted = Words<T>::of(one);
      auto words = Words<T>::of(other);
      TILEWORK_UNROLL
      for (int i = 0; i < words.count; ++i)
        words.word[i] = choose(is_one, wanted.word[i], words.word[i]);
      return words.value();
    }
  }

  const Job& job_;
  Shared& shared_;
  int rank_;
  int size_;
  Pack<Key, Items> keys_ = blank<Pack<Key, Items>>();
  Pack<Value, Items> values_ = blank<Pack<Value, Items>>();
};

}  // namespace tilework::detail::sorting::merging
