// Vector expressions: arithmetic, a user's function, positions and indexing. They compute nothing
// until `evaluate` runs them, and refer to their named operands, which must outlive them.
#pragma once

#include <tilework/vector/binder.hpp>

#include <tuple>
#include <utility>

namespace tilework {
namespace detail::vec {

/// How an expression keeps an operand: numbers and temporaries by value, the rest by reference.
template <class T>
using Held = std::conditional_t<Number<T>, std::remove_cvref_t<T>, T>;

template <class Function, class... Operands>
struct Elementwise : VectorExpression {
  Function function;
  std::tuple<Held<Operands>...> operands;

  template <class Binder>
  auto bind(Binder& binder) const {
    return bind(binder, std::index_sequence_for<Operands...>{});
  }

  template <class Binder, std::size_t... Index>
  auto bind(Binder& binder, std::index_sequence<Index...>) const {
    return call(function, binder.read(std::get<Index>(operands))...);
  }
};

template <class Other, class Node>
Node in_precision_of(const Node& node) {
  return node;
}

// Otherwise 0.5 * x would be computed in double for a vector of floats.
template <class Other, class T>
auto in_precision_of(const Constant<T>& number) {
  using Element = element_of<Other>;
  using Converted = std::conditional_t<std::is_floating_point_v<Element>, Element, T>;
  return Constant<Converted>{static_cast<Converted>(number.value)};
}

template <class Function, class Left, class Right>
struct Arithmetic : VectorExpression {
  Held<Left> left;
  Held<Right> right;

  template <class Binder>
  auto bind(Binder& binder) const {
    auto a = binder.read(left);
    auto b = binder.read(right);
    return call(Function{}, in_precision_of<decltype(b)>(a), in_precision_of<decltype(a)>(b));
  }
};

template <class Function, class Left, class Right>
Arithmetic<Function, Left, Right> arithmetic(Left&& left, Right&& right) {
  return {{}, std::forward<Left>(left), std::forward<Right>(right)};
}

struct Subtract {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(A a, B b) const {
    return a - b;
  }
};

struct Multiply {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(A a, B b) const {
    return a * b;
  }
};

struct Divide {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(A a, B b) const {
    return a / b;
  }
};

struct Negate {
  template <class A>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(A a) const {
    return -a;
  }
};

struct Positions : VectorExpression {
  std::size_t length;

  template <class Binder>
  Position bind(Binder& binder) const {
    binder.accesses().require_length(length);
    return {};
  }
};

template <class Elements, class Indices, class Status>
struct Indexed : VectorExpression {
  Elements elements;
  Held<Indices> indices;
  Status status;

  template <class Binder>
  auto bind(Binder& binder) const {
    const auto table = binder.table(binder.read_anywhere(elements), elements.size(), status);
    return call(table, binder.read(indices));
  }
};

template <class Left, class Right>
concept Operands = (Operand<Left> && (Operand<Right> || Number<Right>)) ||
                   (Number<Left> && Operand<Right>);

}  // namespace detail::vec

/// The vector of `function(a[i], b[i], ...)`. The function runs on the device, in any order and
/// perhaps more than once for an element, and must not read what the same call writes.
template <class Function, class... Operands>
detail::vec::Elementwise<Function, Operands...> elementwise(const Function& function,
                                                            Operands&&... operands) {
  return {{}, function, {std::forward<Operands>(operands)...}};
}

/// The vector 0, 1, ..., `length` - 1, which takes no memory.
inline detail::vec::Positions positions(std::size_t length) { return {{}, length}; }

/// The vector of `elements[indices[i]]`, to be read or assigned. An index out of range reads 0 and
/// writes nothing. It sets `status`, a View<int> on the device, to 1; without a status, the call
/// fences and throws std::out_of_range.
template <class Elements, class Indices, class Status = detail::vec::ThrowOnBadIndex>
detail::vec::Indexed<Elements, Indices, Status> indexed(Elements&& elements, Indices&& indices,
                                                        const Status& status = {}) {
  return {{}, std::forward<Elements>(elements), std::forward<Indices>(indices), status};
}

/// Elementwise arithmetic. Plain Views need `using namespace tilework::vector_operators`.
inline namespace vector_operators {

template <class Left, class Right>
requires detail::vec::Operands<Left, Right>
auto operator+(Left&& left, Right&& right) {
  return detail::vec::arithmetic<detail::vec::Add>(std::forward<Left>(left),
                                                   std::forward<Right>(right));
}

template <class Left, class Right>
requires detail::vec::Operands<Left, Right>
auto operator-(Left&& left, Right&& right) {
  return detail::vec::arithmetic<detail::vec::Subtract>(std::forward<Left>(left),
                                                        std::forward<Right>(right));
}

template <class Left, class Right>
requires detail::vec::Operands<Left, Right>
auto operator*(Left&& left, Right&& right) {
  return detail::vec::arithmetic<detail::vec::Multiply>(std::forward<Left>(left),
                                                        std::forward<Right>(right));
}

template <class Left, class Right>
requires detail::vec::Operands<Left, Right>
auto operator/(Left&& left, Right&& right) {
  return detail::vec::arithmetic<detail::vec::Divide>(std::forward<Left>(left),
                                                      std::forward<Right>(right));
}

template <detail::vec::Operand T>
auto operator-(T&& operand) {
  return elementwise(detail::vec::Negate{}, std::forward<T>(operand));
}

}  // namespace vector_operators
}  // namespace tilework
