// What a scan may be given besides Views and containers, and how operands become sequences.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/core/views.hpp>
#include <tilework/scan/sequences.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace tilework {
namespace detail::scan {

template <class Input, class Function>
struct TransformedInput {
  Input input;  // A reference to a named operand, or a temporary one itself.
  Function function;
};

template <class Output, class Total>
struct OutputWithTotal {
  Output output;
  Total total;
};

}  // namespace detail::scan

/// An input of `size` elements `function(i)`, which needs no memory.
template <class Function>
auto generated(std::size_t size, const Function& function) {
  return detail::scan::Generated<Function>{size, function};
}

/// An input of the elements `function(input(i))`, which needs no memory.
template <class Input, class Function>
auto transformed(Input&& input, const Function& function) {
  return detail::scan::TransformedInput<Input, Function>{std::forward<Input>(input), function};
}

/// An output for which the total, or the count of a compaction, is stored as well. `total` is a
/// variable on the host, for which the call fences, or a View of rank 0, for which it does not.
template <class Output, class Total>
auto with_total(Output&& output, Total&& total) {
  static_assert(detail::is_view<Total> || std::is_lvalue_reference_v<Total>,
                "A total goes into a variable or into a View of rank 0.");
  return detail::scan::OutputWithTotal<Output, Total>{std::forward<Output>(output),
                                                      std::forward<Total>(total)};
}

namespace detail::scan {

template <class Operand>
concept WantsTotal = requires(Operand& operand) {
  operand.total;
};

template <class Operand>
auto& without_total(Operand& operand) {
  if constexpr (WantsTotal<Operand>) {
    return operand.output;
  } else {
    return operand;
  }
}

/// `T` is the View's value type, or that type made const.
template <class T, class View>
auto line_of(const View& view) {
  static_assert(rank_of<View> == 1, "This algorithm takes Views of rank 1.");
  static_assert(std::is_const_v<T> || !std::is_const_v<typename View::value_type>,
                "An output cannot be a View of const elements.");
  using Layout = typename View::array_layout;
  if constexpr (std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                std::is_same_v<Layout, Kokkos::LayoutRight>) {
    return Line<T, false>{view.data(), view.extent(0)};
  } else {
    return Line<T, true>{view.data(), view.extent(0), view.stride(0)};
  }
}

template <class Exec, class Operand>
auto source_of(const Exec& exec, const Operand& operand) {
  const auto& view = read_view(exec, operand);
  return line_of<const value_of<decltype(view)>>(view);
}

template <class Exec, class Function>
auto source_of(const Exec&, const Generated<Function>& input) {
  return input;
}

template <class Exec, class Input, class Function>
auto source_of(const Exec& exec, const TransformedInput<Input, Function>& operand) {
  const auto inner = source_of(exec, operand.input);
  return Transformed<std::remove_const_t<decltype(inner)>, Function>{inner.size, inner,
                                                                     operand.function};
}

/// The elements of an output that is written in part.
template <class Exec, class Operand>
auto target_of(const Exec& exec, Operand& operand) {
  const auto& view = update_view(exec, without_total(operand));
  return line_of<value_of<decltype(view)>>(view);
}

/// The elements of an output that is overwritten. Its length is checked first, because a
/// container may forget its contents when it is asked for write-only access.
template <class Exec, class Operand>
auto whole_target_of(const Exec& exec, const char* function, Operand& operand, Extent input,
                     std::size_t extra = 0) {
  auto& output = without_total(operand);
  if (output.size() != input.size + extra) {
    refuse_extents(function, input, {"the output", output.size()},
                   extra == 0 ? "they must be equal" : "the output must be longer by one");
  }
  const auto& view = write_view(exec, output);
  return line_of<value_of<decltype(view)>>(view);
}

template <class T, bool IsStrided>
Footprint footprint_of(const Line<T, IsStrided>& line) {
  return {reinterpret_cast<std::uintptr_t>(line.data), line.size, line.stride * sizeof(T),
          sizeof(T)};
}

template <class Function>
Footprint footprint_of(const Generated<Function>&) {
  return {};
}

template <class Inner, class Function>
Footprint footprint_of(const Transformed<Inner, Function>& sequence) {
  return footprint_of(sequence.inner);
}

template <class A, class B>
void require_apart(const char* function, const char* names, const A& a, const B& b) {
  if (footprint_of(a).meets(footprint_of(b))) {
    refuse(function, std::string(names) + " share memory, which they must not");
  }
}

template <class Source, class Target>
void require_in_place_or_apart(const char* function, const Source& source, const Target& target) {
  const Footprint in = footprint_of(source);
  const Footprint out = footprint_of(target);
  if (in.meets(out) && (in.start != out.start || in.period != out.period)) {
    refuse(function, "the input and the output overlap, but are not the same elements");
  }
}

}  // namespace detail::scan
}  // namespace tilework
