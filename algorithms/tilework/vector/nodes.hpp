// An expression as a kernel holds it: a tree of pointers, numbers and functions.
//
// `node(first, k)` is element `first + k`, where `first` is the start of a run that the executor
// takes at once. `node.visit(f)` calls `f` on the leaves that point to memory. `element_bytes` is
// the most that one element reads from one array; it sets the length of a run.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace tilework::detail::vec {

template <class Node>
using element_of = std::remove_cvref_t<decltype(std::declval<const Node&>()(0, 0))>;

template <class T, bool Strided>
struct Array {
  static constexpr bool is_scalar = false;
  static constexpr std::size_t element_bytes = sizeof(T);

  T* data;
  std::size_t stride;
  /// 0 while `data` is a buffer that holds only the current run.
  std::size_t run_mask = ~std::size_t{0};

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::size_t first, int k) const {
    const std::size_t step = Strided ? stride : 1;
    return (data + (first & run_mask) * step)[k * step];
  }

  /// For an array that is reached anywhere, and so is never a buffer.
  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::size_t i) const {
    return data[Strided ? i * stride : i];
  }

  template <class Visitor>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Visitor& visitor) {
    visitor(*this);
  }
};

template <class T>
struct Constant {
  static constexpr bool is_scalar = true;
  static constexpr std::size_t element_bytes = 1;

  T value;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(std::size_t, int) const { return value; }

  template <class Visitor>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Visitor&) {}
};

/// A number in the device's memory, which `LoadScalars` reads as the kernel starts.
template <class T>
struct DeviceScalar : Constant<T> {
  const T* address;

  template <class Visitor>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Visitor& visitor) {
    visitor(*this);
  }
};

struct LoadScalars {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(DeviceScalar<T>& scalar) const {
    scalar.value = *scalar.address;
  }

  template <class Leaf>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Leaf&) const {}
};

struct Position {
  static constexpr bool is_scalar = false;
  static constexpr std::size_t element_bytes = 1;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t operator()(std::size_t first, int k) const {
    return first + k;
  }

  template <class Visitor>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Visitor&) {}
};

/// A function that reads memory itself says how much, in a member `element_bytes`.
template <class Function>
constexpr std::size_t bytes_read_by() {
  if constexpr (requires { Function::element_bytes; }) {
    return Function::element_bytes;
  } else {
    return 1;
  }
}

template <std::size_t Index, class Node>
struct Argument {
  Node node;
};

template <class Function, class... Arguments>
struct Call : Arguments... {
  static constexpr bool is_scalar = (decltype(Arguments::node)::is_scalar && ...);
  static constexpr std::size_t element_bytes =
      std::max({bytes_read_by<Function>(), decltype(Arguments::node)::element_bytes...});

  Function function;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::size_t first, int k) const {
    return function(static_cast<const Arguments&>(*this).node(first, k)...);
  }

  template <class Visitor>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Visitor& visitor) {
    (static_cast<Arguments&>(*this).node.visit(visitor), ...);
  }
};

template <std::size_t... Index, class Function, class... Nodes>
Call<Function, Argument<Index, Nodes>...> numbered_call(std::index_sequence<Index...>,
                                                        const Function& function,
                                                        const Nodes&... nodes) {
  return {{nodes}..., function};
}

template <class Function, class... Nodes>
auto call(const Function& function, const Nodes&... nodes) {
  return numbered_call(std::index_sequence_for<Nodes...>{}, function, nodes...);
}

}  // namespace tilework::detail::vec
