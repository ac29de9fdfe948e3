// How an algorithm gets a View from an operand, which is a View or a container, and where it lies.
//
// A container has the members read_view(exec), write_view(exec) and update_view(exec), each of
// which returns a View that `exec` can reach. Take the Views that are read before those that are
// written, since one container may be both.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>

namespace tilework::detail {

template <class T>
inline constexpr bool is_view = Kokkos::is_view<std::remove_cvref_t<T>>::value;

template <class View>
inline constexpr int rank_of = std::remove_cvref_t<View>::traits::dimension::rank;

template <class View>
using value_of = typename std::remove_cvref_t<View>::non_const_value_type;

template <class Exec, class View>
constexpr View&& reachable(View&& view) {
  static_assert(Kokkos::is_execution_space<Exec>::value,
                "The first argument of a Tilework algorithm is an execution space instance.");
  static_assert(
      Kokkos::SpaceAccessibility<typename Exec::execution_space,
                                 typename std::remove_cvref_t<View>::memory_space>::accessible,
      "This execution space cannot reach the memory of one of the operands.");
  return static_cast<View&&>(view);
}

/// For an operand that is only read.
template <class Exec, class Operand>
decltype(auto) read_view([[maybe_unused]] const Exec& exec, const Operand& operand) {
  if constexpr (is_view<Operand>) {
    return reachable<Exec>(operand);
  } else {
    return decltype(operand.read_view(exec))(reachable<Exec>(operand.read_view(exec)));
  }
}

/// For an operand of which every element is overwritten, and none read.
template <class Exec, class Operand>
decltype(auto) write_view([[maybe_unused]] const Exec& exec, Operand& operand) {
  if constexpr (is_view<Operand>) {
    return reachable<Exec>(operand);
  } else {
    return decltype(operand.write_view(exec))(reachable<Exec>(operand.write_view(exec)));
  }
}

/// For an operand that is read and written, or written in part.
template <class Exec, class Operand>
decltype(auto) update_view([[maybe_unused]] const Exec& exec, Operand& operand) {
  if constexpr (is_view<Operand>) {
    return reachable<Exec>(operand);
  } else {
    return decltype(operand.update_view(exec))(reachable<Exec>(operand.update_view(exec)));
  }
}

/// The addresses from an operand's first element to past its last.
struct ByteRange {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  bool meets(const ByteRange& other) const {
    return begin < end && other.begin < other.end && begin < other.end && other.begin < end;
  }
};

/// Where an operand lies: `count` runs of `run` bytes that start `period` bytes apart.
struct Footprint {
  std::uintptr_t start;
  std::size_t count;
  std::size_t period;
  std::size_t run;

  ByteRange range() const {
    return {start, count == 0 ? start : start + (count - 1) * period + run};
  }

  /// Never misses a shared byte, and knows that two columns of one matrix share none.
  bool meets(const Footprint& other) const {
    if (!range().meets(other.range())) return false;
    const std::size_t cycle = std::gcd(count > 1 ? period : 0, other.count > 1 ? other.period : 0);
    if (cycle == 0) return true;
    const std::size_t shift = (other.start % cycle + cycle - start % cycle) % cycle;
    return shift < run || shift + other.run > cycle;
  }
};

/// The elements of a View of rank 0 or 1.
template <class View>
Footprint elements_of(const View& view) {
  constexpr std::size_t bytes = sizeof(value_of<View>);
  const auto start = reinterpret_cast<std::uintptr_t>(view.data());
  if constexpr (rank_of<View> == 0) {
    return {start, 1, 0, bytes};
  } else {
    return {start, view.extent(0), view.stride(0) * bytes, bytes};
  }
}

}  // namespace tilework::detail
