// Sums of numbers that start again at each head flag, in a CPU's vector registers.
#pragma once

#include <tilework/scan/engine/cpu/masks.hpp>
#include <tilework/scan/engine/cpu/vector_sum.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

template <class T, class Op>
inline constexpr bool sums_segments_in_registers = (std::is_arithmetic_v<T> &&
                                                    std::is_same_v<Op, Plus> &&
                                                    moves_in_registers<T>);

/// The place of the last set bit up to `item`, or -1.
constexpr int latest_flag(unsigned bits, int item) {
  return static_cast<int>(std::bit_width(bits % (2U << item))) - 1;
}

/// What is written for an element: its segment's sum with it or without it, or the sum at the
/// element before it, whichever segment that is in.
enum class Written { inclusive, exclusive, previous };

template <class T>
class SegmentSum {
  using Lane = typename LaneOf<T>::type;
  using Vector = cpu::Simd<Lane>;
  using Heads = Moves<sizeof(T), latest_flag>;
  using Words = typename Heads::Words;
  static constexpr int words = sizeof(Words) / 4;
  static constexpr int item_words = Heads::item_words;

 public:
  /// Sums a chunk whose segments start at the bits of `heads`, or go on from `open`. Returns the
  /// last sum, which in an exclusive scan includes `init`.
  template <Written Result>
  TILEWORK_HOST_INLINE static T scan(const T* from, T* to, std::uint64_t heads, T open,
                                     T init = {}) {
    return scan<Result>(from, to, heads, open, init, std::make_integer_sequence<int, words>{});
  }

 private:
  template <Written Result, int... Word>
  TILEWORK_HOST_INLINE static T scan(const T* from, T* to, std::uint64_t heads, T open, T init,
                                     std::integer_sequence<int, Word...> each_word) {
    const Words start = everywhere(init);
    Words before = everywhere(open);
    const auto step = [&](std::size_t i, const Words& head) {
      const Words is_head = head == Words{Word...};
      auto sums = cpu::load<Vector>(from + i);
      if constexpr (Result == Written::exclusive) sums += Vector(start & is_head);
      const Vector own = add_earlier<item_words>(sums, head, each_word);
      sums = own + Vector(before & head >> 31);
      const Words shifted = cpu::permute<(Word + words - item_words) % words...>(Words(sums));
      const Words previous = choose(Words{(Word < item_words ? -1 : 0)...}, before, shifted);
      cpu::store(to + i, Result == Written::inclusive  ? Words(sums)
                         : Result == Written::previous ? previous
                                                       : choose(is_head, start, previous));
      // The last of `sums` again, so that the next register need not wait for a permutation.
      before =
          Words(Vector(last(Words(own), each_word)) + Vector(before & last(head, each_word) >> 31));
    };
    if (heads == 0) {  // With constant masks, half the work folds away.
      for (std::size_t i = 0; i < flag_chunk; i += Heads::items) step(i, Words{} - 1);
    } else {
      for (std::size_t i = 0; i < flag_chunk; i += Heads::items) step(i, Heads::of(heads >> i));
    }
    return cpu::load<T>(&before);
  }

  TILEWORK_HOST_INLINE static Words everywhere(T value) {
    return Words(Vector{} + static_cast<Lane>(value));
  }

  /// The last element in every place.
  template <int... Word>
  TILEWORK_HOST_INLINE static Words last(const Words& all, std::integer_sequence<int, Word...>) {
    return cpu::permute<words - item_words + Word % item_words...>(all);
  }

  TILEWORK_HOST_INLINE static Words choose(const Words& mask, const Words& yes, const Words& no) {
    return (mask & yes) | (~mask & no);
  }

  /// Adds the sums from `Back` words earlier, and so on at twice that, unless a head lies between.
  template <int Back, int... Word>
  TILEWORK_HOST_INLINE static Vector add_earlier(const Vector& sums, const Words& head,
                                                 std::integer_sequence<int, Word...> each_word) {
    if constexpr (Back == words) {
      return sums;
    } else {
      const Words reaches = head < Words{(Word < Back ? -words : Word - Back + 1)...};
      const Words earlier = cpu::permute<(Word + words - Back) % words...>(Words(sums));
      return add_earlier<2 * Back>(sums + Vector(earlier & reaches), head, each_word);
    }
  }
};

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
