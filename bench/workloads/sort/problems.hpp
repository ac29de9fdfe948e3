// The data of the sort workloads. Each call gets the same input, copied outside the timing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <tilework/bench.hpp>
#include <utility>

#include "items.hpp"

namespace tilework::bench::sort {

/// A key and its value side by side. With a 64-bit key it is the suite's 16-byte type `record`.
template <class Key>
struct Record {
  static constexpr const char* name = "record";
  Key key;
  u32 value;
};

/// A comparator that no library can tell from an arbitrary one.
struct IsLess {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return a < b;
    } else {
      return a.key < b.key;
    }
  }
};

template <class Exec>
inline constexpr bool is_device = detail::includes<Exec>(On::gpu);

/// `keys` are numbers, or structs with a `key` and a `value`.
template <class T>
Items items_of(bool on_device, std::size_t size, T* keys, u32* values = nullptr) {
  if constexpr (std::is_arithmetic_v<T>) {
    return {on_device, size, Column::of(keys), Column::of(values)};
  } else {
    return {on_device, size, Column::of(&keys->key, sizeof(T)),
            Column::of(&keys->value, sizeof(T))};
  }
}

enum class Layout { keys, pairs, segments };

template <class Exec, class T, Layout Kind>
struct Sorting {
  using Key = T;
  static constexpr bool has_values = Kind != Layout::keys;
  static constexpr bool on_device = is_device<Exec>;

  Exec exec;
  Case c;
  Array<Exec, T> input_keys = array<T>(exec, c.size);
  Array<Exec, u32> input_values = array<u32>(exec, has_values ? c.size : 0);
  Array<Exec, T> keys = array<T>(exec, c.size);
  Array<Exec, u32> values = array<u32>(exec, input_values.size());
  Array<Exec, int> offsets;
  Segmentation segments;

  Sorting(const Exec& space, Case given) : exec(space), c(std::move(given)) {
    fill(input(), c);
    if constexpr (Kind == Layout::segments) {
      offsets = array<int>(exec, segment_count(c) + 1);
      segments = {offsets.data(), offsets.size() - 1};
      fill_offsets(on_device, segments, c);
    }
  }

  void reset() const {
    copy_bytes(on_device, keys.data(), input_keys.data(), c.array_bytes());
    if (has_values) copy_bytes(on_device, values.data(), input_values.data(), c.size * sizeof(u32));
  }

  [[nodiscard]] std::string check(Ties ties = Ties::keep_order) const {
    return check_sorted(input(), items(keys.data(), values.data()), segments, ties);
  }

  /// For a `run` that sorts `keys` and `values` in place.
  [[nodiscard]] Prepared in_place(const std::function<void()>& run,
                                  Ties ties = Ties::keep_order) const {
    return {
        .run = run, .before = [this] { reset(); }, .check = [this, ties] { return check(ties); }};
  }

  [[nodiscard]] Items input() const { return items(input_keys.data(), input_values.data()); }
  [[nodiscard]] Items items(T* some_keys, u32* some_values) const {
    return items_of(on_device, c.size, some_keys, has_values ? some_values : nullptr);
  }
};

template <class Exec, class T>
struct Keys : Sorting<Exec, T, Layout::keys> {
  using Sorting<Exec, T, Layout::keys>::Sorting;
};

template <class Exec, class T>
struct Pairs : Sorting<Exec, T, Layout::pairs> {
  using Sorting<Exec, T, Layout::pairs>::Sorting;
};

template <class Exec, class T>
struct Segments : Sorting<Exec, T, Layout::segments> {
  using Sorting<Exec, T, Layout::segments>::Sorting;
};

inline std::size_t bin_count(const Case& c) {
  return std::max<std::size_t>(c.size / c.integer("length"), 1);
}

template <class Exec, class T>
struct Binning {
  static constexpr bool on_device = is_device<Exec>;

  Exec exec;
  Case c;
  Array<Exec, T> bins = array<T>(exec, c.size);
  Array<Exec, u32> positions = array<u32>(exec, c.size);
  Array<Exec, int> offsets = array<int>(exec, bin_count(c) + 1);
  Array<Exec, u32> order = array<u32>(exec, c.size);

  Binning(const Exec& space, Case given) : exec(space), c(std::move(given)) {
    fill(input(), c, bin_count(c));
  }

  void reset() const {
    spoil(offsets);
    spoil(order);
  }

  [[nodiscard]] std::string check(Ties ties = Ties::keep_order) const {
    const auto numbers = array<T>(exec, c.size);
    return check_binned(input(), items_of(on_device, c.size, numbers.data(), order.data()),
                        {offsets.data(), bin_count(c)}, ties);
  }

  [[nodiscard]] Items input() const {
    return items_of(on_device, c.size, bins.data(), positions.data());
  }
};

/// The cost of a sort whose keys have `ValueBytes` each beside them. The memory holds the input,
/// the arrays that are sorted, Tilework's spare copy, and a peer's.
template <std::size_t ValueBytes>
Cost cost_of_sort(const Case& c) {
  if (c.size > u64{1} << 32U) throw std::invalid_argument("a sort has at most 2^32 keys here");
  const std::size_t bytes = c.size * (c.element_bytes + ValueBytes);
  return {.bytes = 2 * bytes, .memory = (ValueBytes == 0 ? 4 : 6) * bytes};
}

using KeysWorkload = Workload<Keys, u32, u64, f32, f64>;
using PairsWorkload = Workload<Pairs, u32, u64, f32, f64>;
using SegmentsWorkload = Workload<Segments, u32, u64>;
using ComparatorWorkload = Workload<Keys, u32, u64, Record<u64>>;
using BinWorkload = Workload<Binning, u32>;

}  // namespace tilework::bench::sort
