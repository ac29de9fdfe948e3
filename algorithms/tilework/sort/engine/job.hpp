// A stable sort in place, in a form that knows no machine.
//
// An executor is an overload of `radix_sort` or `merge_sort` for its tag:
//
//     radix_sort(ExecutorTag<…>{}, exec, label, scratch, job);
//
// It takes all its working memory before it writes, so that running out leaves the input whole.
#pragma once

#include <tilework/sort/engine/key_order.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tilework::detail::sorting {

/// The value of a job that has only keys.
struct NoValue {};

/// A job moves values of up to this size with their keys. Larger ones follow an index.
inline constexpr std::size_t largest_carried_value = 8;

/// Contiguous keys, and the values that go with them.
template <class Key, class Value>
struct Pairs {
  static constexpr bool has_values = !std::is_same_v<Value, NoValue>;

  Key* keys;
  Value* values;  ///< Null without values.
};

/// All keys are one segment.
struct Whole {};

/// Each segment is sorted by itself. Keys before the first or after the last stay where they are.
struct Segments {
  const std::byte* offsets;  ///< `count + 1` integers.
  std::size_t stride_bytes;
  bool is_wide;  ///< The integers have 64 bits, or else 32.
  std::size_t count;
  /// Not 0, by the time that the sort runs, if the offsets fall or leave the keys. Nothing moves.
  const int* is_refused;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t start(std::size_t segment) const {
    const std::byte* offset = offsets + segment * stride_bytes;
    return is_wide ? read<std::uint64_t>(offset) : read<std::uint32_t>(offset);
  }

 private:
  template <class Integer>
  KOKKOS_FORCEINLINE_FUNCTION static Integer read(const std::byte* from) {
    Integer value;
    __builtin_memcpy(&value, __builtin_assume_aligned(from, sizeof(Integer)), sizeof(Integer));
    return value;
  }
};

/// `KeyOrder` is an `IntegerOrder` or a `FloatOrder`, and `Parts` is `Whole` or `Segments`.
template <class KeyOrder, class Carried, class Parts = Whole>
struct RadixJob {
  using Order = KeyOrder;
  using Key = typename Order::Key;
  using Bits = typename Order::Bits;
  using Value = Carried;
  static constexpr bool has_values = Pairs<Key, Value>::has_values;
  static constexpr bool has_segments = std::is_same_v<Parts, Segments>;

  Pairs<Key, Value> data;
  std::size_t size;
  Order order;
  Parts segments;
};

/// `is_before(a, b)` is a strict weak order of trivially copyable keys.
template <class Compared, class Carried, class Comparator>
struct MergeJob {
  using Key = Compared;
  using Value = Carried;
  static constexpr bool has_values = Pairs<Key, Value>::has_values;

  Pairs<Key, Value> data;
  std::size_t size;
  Comparator is_before;
};

}  // namespace tilework::detail::sorting
