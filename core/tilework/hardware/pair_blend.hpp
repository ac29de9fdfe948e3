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
        weights_[2 * i] = static_cast<Weight>(weights[2 * i] * byte_weight_steps);
        weights_[2 * i + 1] = static_cast<Weight>(weights[2 * i + 1] * byte_weight_steps);
      } else {
        weights_[i] = weights[2 * i];
        weights_[count_ + i] = weights[2 * i + 1];
      }
    }
  }

  bool is_usable() const { return gather_.is_usable(); }

  TILEWORK_ROW_LOOP void operator()(const T* row, float* out) const {
    gather_.for_each_block(
        [out, sums = summer()](std::ptrdiff_t slot, Words pairs) {
          store(out + (slot >> 1), sums(slot, pairs) * unit);
        },
        row);
  }

  /// Blends the sums of two rows in the same way, and rounds them to the nearest even `T`.
  TILEWORK_ROW_LOOP void operator()(float head, const T* first, float tail, const T* last,
                                    T* out) const {
    const Sums heads = Sums{} + head * unit;
    const Sums tails = Sums{} + tail * unit;
    gather_.for_each_block(
        [=, sums = summer()](std::ptrdiff_t slot, Words upper, Words lower) {
          store_rounded(out + (slot >> 1),
                        blend(heads, sums(slot, upper), tails, sums(slot, lower)));
        },
        first, last);
  }

 private:
  using Weight = std::conditional_t<HasSteps, std::int16_t, float>;
  static constexpr float unit = HasSteps ? 1.0F / byte_weight_steps : 1;

  static Sums blend(Sums head, Sums first, Sums tail, Sums last) {
    return fused_product(tail, last, head * first);
  }

  /// A function that gives the sums, in `unit`s, of the block of pairs from a slot on.
  auto summer() const {
    const Weight* const weights = weights_.data();
    const std::ptrdiff_t count = count_;
    return [=](std::ptrdiff_t slot, Words pairs) {
      if constexpr (HasSteps) {
        return as_floats(sum_products_in_pairs(pairs, load<Words>(weights + slot)));
      } else {
        const auto heads = load<Sums>(weights + (slot >> 1));
        const auto tails = load<Sums>(weights + (slot >> 1) + count);
        if constexpr (std::is_same_v<T, float>) {
          const Words apart = permute<0, 2, 4, 6, 1, 3, 5, 7>(pairs);
          Sums lasts;
          asm("vextractf128 $1, %1, %0" : "=x"(lasts) : "x"(apart));
          return blend(heads, load<Sums>(&apart), tails, lasts);
        } else if constexpr (std::is_signed_v<T>) {
          return blend(heads, as_floats(Simd<int>(pairs << 16) >> 16), tails,
                       as_floats(Simd<int>(pairs) >> 16));
        } else {
          return blend(heads, as_floats(pairs & 0xffff), tails, as_floats(pairs >> 16));
        }
      }
    };
  }

  Gather gather_;
  std::ptrdiff_t count_;
  std::vector<Weight>
      weights_;  ///< In pairs with `HasSteps`, or else the first of each and the rest.
};

#else
template <class T>
inline constexpr bool blends_pairs_of = false;

template <class T, bool HasSteps>
class PairBlend;
#endif

}  // namespace tilework::detail::cpu
TILEWORK_END_CPU_CODE
