// Checks the results of sorts where they lie, without sorting.
//
// A result is right if its neighbours are in order, and it has the same items as the input: the
// sums of a 64-bit hash of each item's key, value and segment agree.
#include "items.hpp"

namespace tilework::bench::sort {
namespace {

constexpr std::size_t chunk_size = 32;
constexpr u64 nowhere = ~u64{0};

/// Calls `visit(i, segment)` for the items of a chunk, after one search of the offsets.
template <class Visit>
KOKKOS_FUNCTION void visit_chunk(std::size_t chunk, std::size_t size, const Segmentation& segments,
                                 const Visit& visit) {
  const std::size_t begin = chunk * chunk_size;
  const auto starts_by = [&](std::size_t segment, std::size_t i) {
    return segment < segments.count && std::size_t(segments.offsets[segment]) <= i;
  };
  std::size_t segment = 0;
  for (std::size_t step = std::size_t{1} << 31U; step != 0 && segments.count > 1; step /= 2) {
    if (starts_by(segment + step, begin)) segment += step;
  }
  for (std::size_t i = begin; i < begin + chunk_size && i < size; ++i) {
    while (starts_by(segment + 1, i)) ++segment;
    visit(i, segment);
  }
}

/// A key's bits, as a number in the order of the keys.
KOKKOS_INLINE_FUNCTION u64 ordinal(const Column& keys, std::size_t i) {
  const u64 bits = keys.is_wide ? keys.at<u64>(i) : u64{keys.at<u32>(i)} << 32U;
  if (!keys.is_floating) return bits;
  // The inputs have neither NaNs nor negative zeros.
  return bits >> 63U != 0 ? ~bits : bits | u64{1} << 63U;
}

KOKKOS_INLINE_FUNCTION u64 value_at(const Items& items, std::size_t i) {
  return items.values.data != nullptr ? items.values.at<u32>(i) : 0;
}

struct SumHashes {
  Items items;
  Segmentation segments;

  KOKKOS_FUNCTION void operator()(std::size_t chunk, u64& sum) const {
    visit_chunk(chunk, items.size, segments, [&](std::size_t i, u64 segment) {
      sum += scramble(scramble(ordinal(items.keys, i)) + (segment << 32U | value_at(items, i)));
    });
  }
};

struct FindDisorder {
  Items items;
  Segmentation segments;
  Ties ties;

  KOKKOS_FUNCTION void operator()(std::size_t chunk, u64& first) const {
    visit_chunk(chunk, items.size, segments, [&](std::size_t i, std::size_t segment) {
      if (i == (segment == 0 ? 0 : std::size_t(segments.offsets[segment]))) return;
      const u64 before = ordinal(items.keys, i - 1);
      const u64 key = ordinal(items.keys, i);
      const bool overtakes =
          ties == Ties::keep_order && value_at(items, i) < value_at(items, i - 1);
      if ((key < before || (key == before && overtakes)) && i < first) first = i;
    });
  }
};

struct FindBadOffset {
  Segmentation bins;
  std::size_t size;

  KOKKOS_FUNCTION void operator()(std::size_t bin, u64& first) const {
    const int offset = bins.offsets[bin];
    const bool begins_well = bin == 0 ? offset == 0 : bins.offsets[bin - 1] <= offset;
    const bool ends_well = bin < bins.count || std::size_t(offset) == size;
    if (!(begins_well && ends_well) && bin < first) first = bin;
  }
};

struct WriteBinNumbers {
  Items items;
  Segmentation bins;

  KOKKOS_FUNCTION void operator()(std::size_t chunk) const {
    visit_chunk(chunk, items.size, bins, [&](std::size_t i, std::size_t bin) {
      items.keys.at<u32>(i) = static_cast<u32>(bin);
    });
  }
};

std::size_t chunks_of(const Items& items) { return (items.size + chunk_size - 1) / chunk_size; }

template <template <class, class> class Reducer, class Body>
u64 reduce_on(bool on_device, std::size_t count, const Body& body) {
  u64 result = 0;
  on_side(on_device, [&](const auto& exec) {
    Kokkos::parallel_reduce("tilework::bench::sort", indices(exec, count), body,
                            Reducer<u64, Kokkos::HostSpace>(result));
  });
  return result;
}

}  // namespace

std::string check_sorted(const Items& input, const Items& result, const Segmentation& segments,
                         Ties ties) {
  const auto find_disorder = [&](Ties wanted) {
    return reduce_on<Kokkos::Min>(result.on_device, chunks_of(result),
                                  FindDisorder{result, segments, wanted});
  };
  if (const u64 place = find_disorder(ties); place != nowhere) {
    const bool is_tie = find_disorder(Ties::any_order) != place;
    return "element " + std::to_string(place) +
           (is_tie ? " has changed places with an equal key" : " is less than the one before");
  }
  const auto hash = [&](const Items& items) {
    return reduce_on<Kokkos::Sum>(items.on_device, chunks_of(items), SumHashes{items, segments});
  };
  return hash(result) == hash(input) ? "" : "the result does not hold the elements of the input";
}

std::string check_binned(const Items& input, const Items& result, const Segmentation& bins,
                         Ties ties) {
  const u64 bin =
      reduce_on<Kokkos::Min>(result.on_device, bins.count + 1, FindBadOffset{bins, result.size});
  if (bin != nowhere) return "offset " + std::to_string(bin) + " is wrong";
  for_each_on(result.on_device, chunks_of(result), WriteBinNumbers{result, bins});
  return check_sorted(input, result, {}, ties);
}

}  // namespace tilework::bench::sort
