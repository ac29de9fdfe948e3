// Histograms of an array or expression of rank 1. They do not fence.
//
// `counts` has an integer of 32 or 64 bits for each bin, and is overwritten. A value that has no
// bin is not counted.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/vector/engine/bins.hpp>
#include <tilework/vector/engine/counting.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <type_traits>

namespace tilework {
namespace detail::vec {

inline constexpr int most_bin_bits = 30;

/// A call on an image must find `image::histogram` alone, where both namespaces are in use.
template <class T>
concept NoImage = Operand<T> || !(KokkosView<T> || Container<T>);

/// A vector, cut into rows as wide as a GPU's team.
template <class Node>
struct InRows {
  static constexpr int channels = 1;
  static constexpr int width = counting_threads;

  Node node;

  KOKKOS_FORCEINLINE_FUNCTION element_of<Node> at(int x, int y, int) const {
    return node(std::size_t(y) * width + x);
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.node, visit);
  }
};

/// `range` is nothing, or `low` and `high`.
template <class Exec, class In, class Out, class... Ends>
void histogram_of(const Exec& exec, const In& in, Out& out, Ends... range) {
  Call call(exec, "tilework::histogram");
  auto source = call.input(in, reading("the input"));
  static_assert(!decltype(source)::is_scalar, "A histogram counts a vector, not a scalar.");
  const auto counts =
      call.template array<Access::write>(out, writing("the array of counts", Reach::anywhere));
  using T = element_of<decltype(source)>;
  using Count = element_of<decltype(counts)>;
  static_assert(std::is_integral_v<Count> && (sizeof(Count) == 4 || sizeof(Count) == 8),
                "Counts are integers of 32 or 64 bits.");
  using Input = InRows<decltype(source)>;
  const std::size_t longest =
      std::min<std::size_t>(std::numeric_limits<Count>::max(), std::size_t{Input::width} << 30);
  if (call.length() > longest) {
    refuse(call.name(), "the input has extent " + std::to_string(call.length()) +
                            ", but these counts end at " + std::to_string(longest));
  }
  const auto count_in = [&](auto bins) {
    const Counting<Input, decltype(bins), Count> job{
        {source},
        Input::width,
        call.length(),
        bins,
        {counts.data, counts.size, 1, counts.stride, 1}};
    vec::count_bins(exec, call.label(), call.scratch(), job);
  };
  if constexpr (sizeof...(Ends) == 0) {
    static_assert(std::is_integral_v<T>,
                  "Only integers have a bin for each value. Give a range after the counts.");
    const auto size = static_cast<double>(counts.size);
    count_in(NumberedBins{even_bins<T>(call.name(), counts.size, most_bin_bits, 0, size).count});
  } else {
    count_in(even_bins<T>(call.name(), counts.size, most_bin_bits, range...));
  }
  call.finish();
}

}  // namespace detail::vec

/// Makes `counts[b]` the number of integers in `in` that equal b.
template <detail::ExecutionSpace Exec, detail::vec::NoImage In, class Out>
void histogram(const Exec& exec, const In& in, Out&& counts) {
  detail::vec::histogram_of(exec, in, counts);
}

/// Counts any numbers in equal bins from `low` to `high`. A floating-point number that equals
/// `high` is in the last bin, and an integer in none.
template <detail::ExecutionSpace Exec, detail::vec::NoImage In, class Out>
void histogram(const Exec& exec, const In& in, Out&& counts, double low, double high) {
  detail::vec::histogram_of(exec, in, counts, low, high);
}

TILEWORK_TAKES_NO_LABEL(histogram)

}  // namespace tilework
