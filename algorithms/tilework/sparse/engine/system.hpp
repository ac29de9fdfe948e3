// What a solver needs of A, under one set of names, and a user's operator as such a system.
//
// A system has a size, a diagonal, a sum across ranks and a test of symmetry. Its
// `multiply(x, y, then)` makes y = A x: it queues that and calls `then()`, or calls
// `then(statement)`, so that the product shares a kernel with what follows.
#pragma once

#include <tilework/sparse/engine/column.hpp>
#include <tilework/vector.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

namespace tilework::detail::crs {

/// Fixed numbers from -1 to 1 in which no matrix has a reason to find a pattern.
struct Noise {
  std::uint64_t seed;

  KOKKOS_INLINE_FUNCTION double operator()(std::uint64_t index) const {
    std::uint64_t bits = (2 * index + seed) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 31U)) * 0xd6e8feb86659fd93U;
    return static_cast<double>(bits >> 32U) * 0x1p-31 - 1;
  }
};

/// Mirrored entries may differ in the later half of their digits.
template <class T>
double symmetry_tolerance() {
  return std::sqrt(std::numeric_limits<T>::epsilon());
}

template <class Operator>
auto diagonal_of([[maybe_unused]] const Operator& a) {
  if constexpr (requires { a.diagonal(); }) {
    return a.diagonal();
  } else {
    return 1;
  }
}

template <class Operator>
using DiagonalOf = decltype(diagonal_of(std::declval<Operator>()));

template <class Exec, class Operator>
class OperatorSystem {
 public:
  using Value = typename Operator::value_type;
  using Vector = Column<Value, Exec>;
  /// A diagonal that is one number costs no pass over memory.
  using Diagonal = std::conditional_t<Number<DiagonalOf<Operator>>, Value, Vector>;
  static constexpr bool is_distributed = requires { &Operator::sum_across_ranks; };

  OperatorSystem(const Exec& exec, const char*, const Operator& a) : exec_(exec), operator_(a) {}

  std::size_t size() const { return operator_.size(); }

  void sum_across_ranks([[maybe_unused]] std::span<double> values) const {
    if constexpr (is_distributed) operator_.sum_across_ranks(values);
  }

  template <class Then>
  auto multiply(const Vector& x, const Vector& y, const Then& then) const {
    operator_.apply(exec_, x, y);
    return then();
  }

  Value constant_diagonal() const { return static_cast<Value>(diagonal_of(operator_)); }

  /// An operator's rows cannot be seen, so its diagonal is taken as it is.
  void copy_diagonal(const Vector& diagonal, double /*least_share*/ = 0) const {
    if constexpr (Number<Diagonal>) {
      tilework::fill(exec_, diagonal, constant_diagonal());
    } else {
      tilework::evaluate(exec_, tilework::assign(diagonal, operator_.diagonal()));
    }
  }

  /// Compares u·Av with v·Au for two fixed vectors. The three arguments are working memory.
  std::string find_asymmetry(const Vector& u, const Vector& v, const Vector& image) const {
    tilework::copy(exec_, generated(size(), Noise{1}), u);
    tilework::copy(exec_, generated(size(), Noise{2}), v);
    operator_.apply(exec_, v, image);
    double sums[] = {tilework::dot(exec_, u, image), tilework::norm2(exec_, u * image)};
    operator_.apply(exec_, u, image);
    sums[0] -= tilework::dot(exec_, v, image);
    sum_across_ranks(sums);
    const bool differ =
        is_finite(sums[0] + sums[1]) && std::abs(sums[0]) > symmetry_tolerance<Value>() * sums[1];
    return differ ? "u.Av differs from v.Au for two test vectors" : "";
  }

 protected:
  Exec exec_;
  Operator operator_;
};

/// Such a system has `multiply_and_dot`, and takes Views of rank 3 through `flattened`.
template <class System>
concept StencilLike = System::is_stencil;

/// Matrices and stencils specialise this in their own headers.
template <class Exec, class A>
struct SystemFor {
  static_assert(
      requires { typename A::value_type; } && !requires { typename A::row_map_type; },
      "A is an operator with a value_type, or a CrsMatrix; for that, include "
      "<tilework/sparse.hpp>.");
  using type = OperatorSystem<Exec, A>;
};

}  // namespace tilework::detail::crs
