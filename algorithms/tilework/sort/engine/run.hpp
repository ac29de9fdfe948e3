// Chooses between the radix sort and the merge sort, and hands the job to an executor.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/sort/direction.hpp>
#include <tilework/sort/engine/cpu/executor.hpp>
#include <tilework/sort/engine/gpu/executor.hpp>
#include <tilework/sort/engine/merge/executors.hpp>
#include <tilework/sort/engine/plain_executor.hpp>

#include <atomic>
#include <functional>
#include <type_traits>

namespace tilework::detail::sorting {

/// 0 unless `T` is an IEEE number of up to 8 bytes.
template <class T>
inline constexpr int fraction_bits = std::is_same_v<T, double>      ? 52
                                     : std::is_same_v<T, float>     ? 23
                                     : std::is_same_v<T, Half>      ? 10
                                     : std::is_same_v<T, BrainHalf> ? 7
                                                                    : 0;

template <class T>
inline constexpr bool is_radix_key = fraction_bits<T> != 0 ||
                                     (std::is_integral_v<T> && sizeof(T) <= 8);

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

/// A direction for keys that only have an `operator<`.
struct ByLess {
  bool is_descending;

  TILEWORK_CALLS_EITHER_SIDE
  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Key& a, const Key& b) const {
    return is_descending ? b < a : a < b;
  }
};

/// `std::greater`, which a GPU cannot call.
struct ByGreater {
  TILEWORK_CALLS_EITHER_SIDE
  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Key& a, const Key& b) const {
    return a > b;
  }
};

/// A `SortDirection` if the radix sort can do what the caller asks for, or else a comparator.
template <class Key, class Asked>
auto ordering_for([[maybe_unused]] const Asked& asked) {
  static_assert(std::is_trivially_copyable_v<Key> || is_radix_key<Key>,
                "Keys are moved through working memory, so their type must be trivially copyable.");
  if constexpr (is_one_of<Asked, std::less<>, std::less<Key>, std::ranges::less>) {
    return sorting::ordering_for<Key>(SortDirection::ascending);
  } else if constexpr (is_one_of<Asked, std::greater<>, std::greater<Key>, std::ranges::greater>) {
    if constexpr (is_radix_key<Key>) {
      return SortDirection::descending;
    } else {
      return ByGreater{};
    }
  } else if constexpr (std::is_same_v<Asked, SortDirection> && !is_radix_key<Key>) {
    return ByLess{asked == SortDirection::descending};
  } else {
    return asked;
  }
}

/// Types of one size share a compiled sort, which sees their elements as unsigned integers.
template <class T>
auto* as_unsigned(T* elements) {
  return reinterpret_cast<Unsigned<sizeof(T)>*>(elements);
}

template <class Key>
auto key_order(SortDirection direction) {
  using Bits = Unsigned<sizeof(Key)>;
  const bool is_descending = direction == SortDirection::descending;
  if constexpr (std::is_integral_v<Key>) {
    return IntegerOrder<Bits>::of(std::is_signed_v<Key>, is_descending);
  } else {
    return FloatOrder<Bits>::of(fraction_bits<Key>, is_descending);
  }
}

template <class Exec, class Order, class Value, class Parts>
void run(Call<Exec>& call, const RadixJob<Order, Value, Parts>& job) {
  with_executor<Exec>(
      [&](auto executor) { radix_sort(executor, call.exec(), call.label(), call.scratch(), job); });
}

template <class Exec, class Key, class Value, class Comparator>
void run(Call<Exec>& call, const MergeJob<Key, Value, Comparator>& job) {
  with_executor<Exec>(
      [&](auto executor) { merge_sort(executor, call.exec(), call.label(), call.scratch(), job); });
}

/// Sorts as many keys and values as the call's length. `ordering` comes from `ordering_for`.
template <class Exec, class Key, class Value, class Ordering, class Parts = Whole>
void sort_pairs(Call<Exec>& call, Key* keys, Value* values, const Ordering& ordering,
                [[maybe_unused]] const Parts& parts = {}) {
  const std::size_t size = call.length();
  if (size < 2) return;
  if constexpr (std::is_same_v<Parts, Segments>) {
    if (parts.count == 0) return;
  }
  // The fences keep the compiler from moving the caller's own accesses, which have other types.
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if constexpr (std::is_same_v<Ordering, SortDirection>) {
    using Job = RadixJob<decltype(key_order<Key>(ordering)), Value, Parts>;
    sorting::run(call, Job{{as_unsigned(keys), values}, size, key_order<Key>(ordering), parts});
  } else {
    static_assert(std::is_same_v<Parts, Whole>,
                  "Segments are sorted by integer or floating-point keys, in a direction: "
                  "sort_segments takes no comparator.");
    sorting::run(call, MergeJob<Key, Value, Ordering>{{keys, values}, size, ordering});
  }
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace tilework::detail::sorting
