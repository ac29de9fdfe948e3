// Weighted sums of pairs of a row's elements, in x86-64's registers from the gather to the store.
#pragma once

#include <tilework/hardware/byte_gather.hpp>

#include <cstdint>
#include <type_traits>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::cpu {

/// Weights of bytes that are multiples of its inverse fit the instruction that multiplies pairs.
inline constexpr int byte_weight_steps = 1 << 14;

#ifdef __x86_64__
template <class T>
inline constexpr bool blends_pairs_of = sizeof(T) <= 2 || std::is_same_v<T, float>;

/// Sum i is `fma(weights[2i + 1], row[places[2i + 1]], weights[2i] * row[places[2i]])` in floats.
/// `HasSteps` promises bytes, and weights that are whole `byte_weight_steps`.
template <class T, bool HasSteps>
class PairBlend {
  using Gather = ByteGather<sizeof(T), sizeof(T) == 1 ? 2 : sizeof(T)>;
  static constexpr int lanes = Gather::half_slots;
  using Sums = Simd<float, lanes>;

 public:
  TILEWORK_NO_INLINE PairBlend(const std::vector<int>& places, const std::vector<float>& weights,
                               int row_length)
      : gather_(places, row_length), count_(std::ssize(weights) / 2), weights_(2 * count_) {
    for (std::ptrdiff_t i = 0; i < count_; ++i) {
      if constexpr (HasSteps) {
        weights_[2 * i] = static_cast<Weight>(in_steps(weights[2 * i]));
        weights_[2 * i + 1] = static_cast<Weight>(in_steps(weights[2 * i + 1]));
      } else {
        weights_[i] = weights[2 * i];
        weights_[count_ + i] = weights[2 * i + 1];
      }
    }
  }

  bool is_usable() const { return gather_.is_usable(); }

  TILEWORK_ROW_LOOP void operator()(const T* row, float* out) const {
    gather_.for_each_block(
        [out, table = table()](std::ptrdiff_t slot, Words pairs) {
          store(out + (slot >> 1), table.sums(slot, pairs) * unit);
        },
        row);
  }

  /// Blends two rows in the same way, after the pairs or before them, and rounds to the nearest
  /// even `Out`.
  template <bool ArePairsFirst, class Out>
  TILEWORK_ROW_LOOP void blend_rows(float head, const T* first, float tail, const T* last,
                                    Out* out) const {
    const Ends down{Sums{} + head * unit, Sums{} + tail * unit};
    [[maybe_unused]] const Words steps_down = Words{} + (in_steps(tail) << 16 | in_steps(head));
    const auto blended = [=, table = table()](std::ptrdiff_t slot, Words upper, Words lower) {
      if constexpr (ArePairsFirst) {
        return blend(down, {table.sums(slot, upper), table.sums(slot, lower)});
      } else if constexpr (HasSteps) {
        const Ends columns{sum_in_steps(lower << 16 | (upper & 0xffff), steps_down),
                           sum_in_steps((lower & 0xffff0000) | upper >> 16, steps_down)};
        return blend(table.weights(slot), columns) * (unit * unit);
      } else {
        const Ends above = apart(upper);
        const Ends below = apart(lower);
        return blend(table.weights(slot), {blend(down, {above.first, below.first}),
                                           blend(down, {above.last, below.last})});
      }
    };
    gather_.for_each_block(
        [=](std::ptrdiff_t slot, Words upper, Words lower) {
          store_rounded(out + (slot >> 1), blended(slot, upper, lower));
        },
        first, last);
  }

 private:
  using Weight = std::conditional_t<HasSteps, std::int16_t, float>;
  static constexpr float unit = HasSteps ? 1.0F / byte_weight_steps : 1;

  /// The values or the weights of a block of pairs.
  struct Ends {
    Sums first;
    Sums last;
  };

  static std::uint32_t in_steps(float weight) {
    return static_cast<std::uint32_t>(weight * byte_weight_steps);
  }

  static Simd<float> sum_in_steps(Words pairs, Words steps) {
    return as_floats(sum_products_in_pairs(pairs, steps));
  }

  static Sums blend(const Ends& weights, const Ends& values) {
    return fused_product(weights.last, values.last, weights.first * values.first);
  }

  static Ends apart(Words pairs) {
    if constexpr (std::is_same_v<T, float>) {
      const Words sorted = permute<0, 2, 4, 6, 1, 3, 5, 7>(pairs);
      Sums lasts;
      asm("vextractf128 $1, %1, %0" : "=x"(lasts) : "x"(sorted));
      return {load<Sums>(&sorted), lasts};
    } else if constexpr (std::is_signed_v<T>) {
      return {as_floats(Simd<int>(pairs << 16) >> 16), as_floats(Simd<int>(pairs) >> 16)};
    } else {
      return {as_floats(pairs & 0xffff), as_floats(pairs >> 16)};
    }
  }

  /// The weights and the sums, in `unit`s, of the block of pairs from a slot on. A loop holds it by
  /// value, where no store can change it.
  struct Table {
    const Weight* data;
    std::ptrdiff_t count;

    Ends weights(std::ptrdiff_t slot) const {
      if constexpr (HasSteps) {
        return apart(load<Words>(data + slot));
      } else {
        return {load<Sums>(data + (slot >> 1)), load<Sums>(data + (slot >> 1) + count)};
      }
    }

    Sums sums(std::ptrdiff_t slot, Words pairs) const {
      if constexpr (HasSteps) {
        return sum_in_steps(pairs, load<Words>(data + slot));
      } else {
        return blend(weights(slot), apart(pairs));
      }
    }
  };

  Table table() const { return {weights_.data(), count_}; }

  Gather gather_;
  std::ptrdiff_t count_;
  /// In pairs with `HasSteps`, or else the first of each and then the rest.
  std::vector<Weight> weights_;
};

#else
template <class T>
inline constexpr bool blends_pairs_of = false;

template <class T, bool HasSteps>
class PairBlend;
#endif

}  // namespace tilework::detail::cpu
TILEWORK_END_CPU_CODE
