// The rules of a search: by a comparator, or by the bits of numbers with a guide to start from.
#pragma once

#include <tilework/sort/engine/bisection.hpp>
#include <tilework/sort/engine/run.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tilework::detail::sorting {

enum class Bound { lower, upper };

template <Bound Which, class Comparator>
struct ComparatorRule {
  Comparator compare;

  KOKKOS_FORCEINLINE_FUNCTION ComparatorRule loaded() const { return *this; }

  template <class Query>
  KOKKOS_FORCEINLINE_FUNCTION Query probe(const Query& query) const {
    return query;
  }

  template <class Query>
  KOKKOS_FORCEINLINE_FUNCTION Range part(const Query&, std::size_t size) const {
    return {0, size};
  }

  template <class Key, class Query>
  KOKKOS_FORCEINLINE_FUNCTION bool is_before(const Key& key, const Query& query) const {
    if constexpr (Which == Bound::lower) {
      return compare(key, query);
    } else {
      return !compare(query, key);
    }
  }
};

/// The order of numbers that are compared as `Compared`.
template <class Compared>
struct NumberOrder {
  using Bits = Unsigned<sizeof(Compared)>;

  decltype(key_order<Compared>(SortDirection{})) order;

  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION Bits operator()(const Number& number) const {
    return order.bits(bits_as<Bits>(static_cast<Compared>(number)));
  }
};

/// Cuts the bits from the first key's to the last one's into equal buckets.
template <class Bits>
struct Buckets {
  Bits least;
  int shift;
  std::uint32_t last;

  KOKKOS_FORCEINLINE_FUNCTION static Buckets between(Bits least, Bits most, std::uint32_t count) {
    const auto span = static_cast<Bits>(most - least);
    int shift = 0;
    for (int step = 4 * sizeof(Bits); step > 0; step /= 2) {
      if (std::uint64_t{span} >> (shift + step - 1) >= count) shift += step;
    }
    return {least, shift, count - 1};
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t of(Bits bits) const {
    const std::uint64_t bucket = std::uint64_t(bits < least ? 0 : bits - least) >> shift;
    return bucket < last ? std::uint32_t(bucket) : last;
  }
};

template <class Compared, class Sorted>
struct CutBuckets {
  using Bits = typename NumberOrder<Compared>::Bits;

  NumberOrder<Compared> bits;
  Sorted sorted;
  std::uint32_t count;
  Buckets<Bits>* buckets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t) const {
    *buckets = Buckets<Bits>::between(bits(sorted(0)), bits(sorted(sorted.size - 1)), count);
  }
};

/// Its queries are buckets, and it finds where their keys start.
template <class Compared>
struct BucketRule {
  using Cut = Buckets<typename NumberOrder<Compared>::Bits>;

  NumberOrder<Compared> bits;
  const Cut* address;
  Cut buckets{};

  KOKKOS_FORCEINLINE_FUNCTION BucketRule loaded() const { return {bits, address, *address}; }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t probe(std::uint32_t bucket) const { return bucket; }
  KOKKOS_FORCEINLINE_FUNCTION Range part(std::uint32_t, std::size_t size) const {
    return {0, size};
  }

  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION bool is_before(const Key& key, std::uint32_t bucket) const {
    return buckets.of(bits(key)) < bucket;
  }
};

template <class Integer>
KOKKOS_FORCEINLINE_FUNCTION bool is_negative([[maybe_unused]] Integer value) {
  if constexpr (std::is_signed_v<Integer>) {
    return value < 0;
  } else {
    return false;
  }
}

/// Counts the keys whose bits are below a limit, so one kernel serves both bounds and directions.
template <class Compared>
struct NumberRule {
  using Bits = typename NumberOrder<Compared>::Bits;
  struct Probe {
    Bits limit;
    bool is_past_all;
  };

  NumberOrder<Compared> bits;
  bool is_upper;
  bool is_descending;
  /// The guide: where each bucket's keys start. It saves a search most of its steps, unless the
  /// keys crowd a few buckets. Null if there is none.
  const std::uint32_t* starts = nullptr;
  const Buckets<Bits>* address = nullptr;
  Buckets<Bits> buckets{};

  KOKKOS_FORCEINLINE_FUNCTION NumberRule loaded() const {
    NumberRule rule = *this;
    if (starts != nullptr) rule.buckets = *address;
    return rule;
  }

  template <class Query>
  KOKKOS_FORCEINLINE_FUNCTION Probe probe(const Query& query) const {
    if constexpr (std::is_integral_v<Compared> && !std::is_same_v<Compared, Query>) {
      // An integer that the keys' type cannot hold lies beyond one end.
      const auto key = static_cast<Compared>(query);
      if (static_cast<Query>(key) != query || is_negative(key) != is_negative(query)) {
        return {0, is_negative(query) == is_descending};
      }
    }
    const Bits own = bits(query);
    return {static_cast<Bits>(own + is_upper), is_upper && own == all_bits<Bits>};
  }

  KOKKOS_FORCEINLINE_FUNCTION Range part(const Probe& probe, std::size_t size) const {
    if (probe.is_past_all) return {size, size};
    if (starts == nullptr) return {0, size};
    const std::uint32_t* const start = starts + buckets.of(probe.limit);
    return {start[0], start[1]};
  }

  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION bool is_before(const Key& key, const Probe& probe) const {
    return bits(key) < probe.limit;
  }
};

/// A guide's buckets each need a search, and must pay for two more kernels.
template <bool IsHost>
struct GuideTuning {
  static constexpr std::size_t keys_each = 4;
  static constexpr std::size_t queries_each = 8;
  static constexpr std::size_t least_buckets = 32;
  static constexpr std::size_t least_queries = IsHost ? 1 << 10 : 1 << 19;
};

/// The rule for as many queries as the call's length. It queues a guide where that pays.
template <class Compared, class Exec, class Sorted>
NumberRule<Compared> number_rule(Call<Exec>& call, const Sorted& sorted, Bound bound,
                                 SortDirection direction) {
  using Tuning = GuideTuning<runs_on_host<Exec>>;
  const NumberOrder<Compared> bits{key_order<Compared>(direction)};
  NumberRule<Compared> rule{bits, bound == Bound::upper, direction == SortDirection::descending};
  const std::size_t count =
      std::min(sorted.size / Tuning::keys_each, call.length() / Tuning::queries_each);
  if (count < Tuning::least_buckets || call.length() < Tuning::least_queries ||
      sorted.size > UINT32_MAX) {
    return rule;
  }
  auto* const buckets = call.scratch().template take<decltype(rule.buckets)>(1);
  const Array<std::uint32_t> starts{call.scratch().template take<std::uint32_t>(count + 1),
                                    count + 1};
  for_each_index(call.exec(), call.label(), 1,
                 CutBuckets<Compared, Sorted>{bits, sorted, std::uint32_t(count), buckets});
  sorting::bisect(call.exec(), call.label(), sorted, BucketRule<Compared>{bits, buckets},
                  Position<std::uint32_t>{}, starts);
  rule.starts = starts.data;
  rule.address = buckets;
  return rule;
}

}  // namespace tilework::detail::sorting
