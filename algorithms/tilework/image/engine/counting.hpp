// Counts an image's values in bins, as those of a vector are counted.
#pragma once

#include <tilework/image/engine/plain_executor.hpp>
#include <tilework/vector/engine/counting.hpp>

#include <cstdint>

namespace tilework::image::detail {

/// A bin for each value. Other bins give -1 for a value that has none.
template <class T>
struct ValueBins {
  static_assert(std::is_unsigned_v<T> && sizeof(T) <= 2,
                "Only u8 and u16 have a bin for each value, and can be equalised.");
  static constexpr int count = 1 << 8 * sizeof(T);

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const { return value; }
};

/// The count of bin x of channel y.
using Counts = Surface<std::uint64_t, 1>;

template <class Pipeline, class Input, class Bins>
Counts count_bins(Pipeline& pipeline, const Input& in, const Bins& bins) {
  const Counts counts =
      temporary<std::uint64_t, 1>(pipeline.scratch(), bins.count, Input::channels);
  const ArrayRows<std::uint64_t, Input::channels> by_bin{
      counts.data, std::size_t(bins.count), Input::channels, 1, std::size_t(counts.row_stride)};
  Input rows = in;
  if (rows.has_rows_to_join()) rows.join_rows(4096);
  const vec::Counting<Input, Bins, std::uint64_t> job{rows, greater(rows.width, 1), in.pixels(),
                                                      bins, by_bin};
  vec::count_bins(pipeline.exec(), "tilework::image::histogram", pipeline.scratch(), job);
  return counts;
}

}  // namespace tilework::image::detail
