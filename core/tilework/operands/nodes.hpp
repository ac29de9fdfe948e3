// An operand as a kernel holds it: a tree of pointers, numbers and functions.
//
// `node(i)` is element i. `is_scalar` says that all elements are the same, and `element_bytes` is
// the most that one reads from one array. What holds other nodes has `visit_leaves(self, visit)`.
#pragma once

#include <tilework/hardware/gpu.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace tilework::detail {

template <class Node>
using element_of = std::remove_cvref_t<decltype(std::declval<const Node&>()(std::size_t{}))>;

/// Elements in memory, next to one another or a stride apart.
template <class T, bool IsStrided = false>
struct Array {
  static constexpr bool is_scalar = false;
  static constexpr std::size_t element_bytes = sizeof(T);

  T* data;
  std::size_t size;
  std::size_t stride = 1;
  bool is_staged = false;  ///< A CPU moves `data` along, so that each run lies in its buffer.

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::size_t i) const {
    return data[IsStrided ? i * stride : i];
  }
  KOKKOS_FORCEINLINE_FUNCTION T* packed() const {
    return !IsStrided || stride == 1 ? data : nullptr;
  }
};

template <class T>
struct Constant {
  static constexpr bool is_scalar = true;
  static constexpr std::size_t element_bytes = 1;

  T value;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(std::size_t) const { return value; }
};

/// A number in the device's memory, which `with_scalars_loaded` reads as a kernel starts.
template <class T>
struct DeviceScalar : Constant<T> {
  const T* address;
};

template <class Integer>
struct Position {
  static constexpr bool is_scalar = false;
  static constexpr std::size_t element_bytes = 1;

  KOKKOS_FORCEINLINE_FUNCTION Integer operator()(std::size_t i) const { return Integer(i); }
};

template <class Node>
concept InMemory = requires(const Node& node) {
  node.packed();
};

/// The node's elements, if they are `T` and lie next to one another in memory. Otherwise null.
template <class T, class Node>
KOKKOS_FORCEINLINE_FUNCTION auto* packed_as([[maybe_unused]] const Node& node) {
  if constexpr (InMemory<Node> && std::is_same_v<element_of<Node>, T>) {
    return node.packed();
  } else {
    return static_cast<T*>(nullptr);
  }
}

TILEWORK_CALLS_EITHER_SIDE
template <class Tree, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_leaf(Tree& tree, const Visit& visit) {
  if constexpr (requires { Tree::visit_leaves(tree, visit); }) {
    Tree::visit_leaves(tree, visit);
  } else {
    visit(tree);
  }
}

template <class Visit>
struct VisitPacked {
  const Visit& visit;

  TILEWORK_CALLS_EITHER_SIDE
  template <class Leaf>
  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] const Leaf& leaf) const {
    if constexpr (InMemory<Leaf>) {
      if (const auto* data = leaf.packed()) visit(data);
    }
  }
};

/// Calls `visit(data)` for each packed array that is read in step with the tree's elements.
template <class Tree, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_packed(const Tree& tree, const Visit& visit) {
  for_each_leaf(tree, VisitPacked<Visit>{visit});
}

struct LoadScalar {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(DeviceScalar<T>& scalar) const {
    scalar.value = *scalar.address;
  }

  template <class Leaf>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Leaf&) const {}
};

/// A copy of `tree` that is ready to be read.
template <class Tree>
KOKKOS_FORCEINLINE_FUNCTION Tree with_scalars_loaded(Tree tree) {
  for_each_leaf(tree, LoadScalar{});
  return tree;
}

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

/// A function of the same element of each argument.
template <class Function, class... Arguments>
struct Mapped : Arguments... {
  static constexpr bool is_scalar = (decltype(Arguments::node)::is_scalar && ...);
  static constexpr std::size_t element_bytes =
      std::max({bytes_read_by<Function>(), decltype(Arguments::node)::element_bytes...});

  Function function;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::size_t i) const {
    return function(static_cast<const Arguments&>(*this).node(i)...);
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    (for_each_leaf(self.*&Arguments::node, visit), ...);
  }
};

template <std::size_t... Index, class Function, class... Nodes>
Mapped<Function, Argument<Index, Nodes>...> numbered(std::index_sequence<Index...>,
                                                     const Function& function,
                                                     const Nodes&... nodes) {
  return {{nodes}..., function};
}

template <class Function, class... Nodes>
auto mapped(const Function& function, const Nodes&... nodes) {
  return detail::numbered(std::index_sequence_for<Nodes...>{}, function, nodes...);
}

/// The first index found out of range.
struct BadIndex {
  int is_set;
  std::int64_t index;
  std::size_t extent;
};

/// An array as a function of indices, which are checked.
template <class Elements>
struct Table {
  static constexpr std::size_t element_bytes = Elements::element_bytes;

  Elements elements;
  int* status;
  BadIndex* report;  ///< Null if `status` is the caller's.

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION bool holds(Index index) const {
    static_assert(std::is_integral_v<Index>, "Indices must be integers.");
    return static_cast<std::size_t>(index) < elements.size;
  }

  /// Like `holds`, and reports an index that it does not.
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION bool admits(Index index) const {
    if (holds(index)) return true;
    if (Kokkos::atomic_exchange(status, 1) == 0 && report != nullptr) {
      report->index = static_cast<std::int64_t>(index);
      report->extent = elements.size;
    }
    return false;
  }

  /// The element at `index`, or in that row and a `column`.
  template <class Index, class... Column>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index index, Column... column) const {
    using Element = std::remove_cvref_t<decltype(elements(index, column...))>;
    return admits(index) ? elements(index, column...) : Element{};
  }
};

}  // namespace tilework::detail
