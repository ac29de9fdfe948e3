// The common vector operations by name, each one statement for `evaluate`.
//
// An input is a View, a container or an expression, and a factor is a number or a View of rank 0.
// An output may be the very same vector as an input. Those that return a value fence.
// Reductions without an index take arrays of rank 2 and 3 too.
#pragma once

#include <tilework/vector/engine/flatten.hpp>
#include <tilework/vector/engine/move_rows.hpp>
#include <tilework/vector/evaluate.hpp>

namespace tilework {

/// y = x
template <detail::ExecutionSpace Exec, class X, class Y>
void copy(const Exec& exec, const X& x, Y&& y) {
  detail::vec::evaluate_as("tilework::copy", exec, tilework::assign(y, x));
}

/// x = value
template <detail::ExecutionSpace Exec, class X, class Value>
void fill(const Exec& exec, X&& x, const Value& value) {
  detail::vec::evaluate_as("tilework::fill", exec, tilework::assign(x, value));
}

/// x = a x
template <detail::ExecutionSpace Exec, class A, class X>
void scale(const Exec& exec, const A& a, X&& x) {
  detail::require_terms<X>();
  detail::vec::evaluate_as("tilework::scale", exec, tilework::assign(x, a * x));
}

/// y = a x + y
template <detail::ExecutionSpace Exec, class A, class X, class Y>
void axpy(const Exec& exec, const A& a, const X& x, Y&& y) {
  detail::require_terms<X, Y>();
  detail::vec::evaluate_as("tilework::axpy", exec, tilework::assign(y, a * x + y));
}

/// y = a x + b y. A NaN in y stays, even if b is 0.
template <detail::ExecutionSpace Exec, class A, class X, class B, class Y>
void axpby(const Exec& exec, const A& a, const X& x, const B& b, Y&& y) {
  detail::require_terms<X, Y>();
  detail::vec::evaluate_as("tilework::axpby", exec, tilework::assign(y, a * x + b * y));
}

/// out = x + y
template <detail::ExecutionSpace Exec, class X, class Y, class Out>
void add(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::require_terms<X, Y>();
  detail::vec::evaluate_as("tilework::add", exec, tilework::assign(out, x + y));
}

/// out = x - y
template <detail::ExecutionSpace Exec, class X, class Y, class Out>
void subtract(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::require_terms<X, Y>();
  detail::vec::evaluate_as("tilework::subtract", exec, tilework::assign(out, x - y));
}

/// out[i] = x[i] y[i]
template <detail::ExecutionSpace Exec, class X, class Y, class Out>
void multiply(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::require_terms<X, Y>();
  detail::vec::evaluate_as("tilework::multiply", exec, tilework::assign(out, x * y));
}

/// out[i] = x[i] / y[i]
template <detail::ExecutionSpace Exec, class X, class Y, class Out>
void divide(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::require_terms<X, Y>();
  detail::vec::evaluate_as("tilework::divide", exec, tilework::assign(out, x / y));
}

/// out[i] = function(x[i])
template <detail::ExecutionSpace Exec, class X, class Out, class Function>
void transform(const Exec& exec, const X& x, Out&& out, const Function& function) {
  detail::vec::evaluate_as("tilework::transform", exec,
                           tilework::assign(out, tilework::elementwise(function, x)));
}

/// out[i] = x[indices[i]], which are elements or rows. Fences unless it is given a status; see
/// `indexed`.
template <detail::ExecutionSpace Exec, class X, class Indices, class Out, class... Status>
void gather(const Exec& exec, const X& x, const Indices& indices, Out&& out,
            const Status&... status) {
  if constexpr (detail::OfRankTwo<X>) {
    detail::vec::gather_rows(exec, x, indices, out, status...);
  } else {
    detail::vec::evaluate_as("tilework::gather", exec,
                             tilework::assign(out, tilework::indexed(x, indices, status...)));
  }
}

/// out[indices[i]] = x[i]. Fences unless it is given a status; see `indexed`.
template <detail::ExecutionSpace Exec, class X, class Indices, class Out, class... Status>
void scatter(const Exec& exec, const X& x, const Indices& indices, Out&& out,
             const Status&... status) {
  detail::vec::evaluate_as("tilework::scatter", exec,
                           tilework::assign(tilework::indexed(out, indices, status...), x));
}

/// out[indices[i]] += x[i]. Fences unless it is given a status; see `indexed` and `add_at`.
template <detail::ExecutionSpace Exec, class X, class Indices, class Out, class... Status>
void scatter_add(const Exec& exec, const X& x, const Indices& indices, Out&& out,
                 const Status&... status) {
  detail::vec::evaluate_as("tilework::scatter_add", exec,
                           tilework::add_at(tilework::indexed(out, indices, status...), x));
}

template <detail::ExecutionSpace Exec, class X, class Y>
auto dot(const Exec& exec, const X& x, const Y& y) {
  const auto make = [](const auto& u, const auto& v) { return tilework::dot(u, v); };
  return detail::vec::reduce_as("tilework::dot", exec, make, x, y);
}

template <detail::ExecutionSpace Exec, class X>
auto sum(const Exec& exec, const X& x) {
  const auto make = [](const auto& v) { return tilework::sum(v); };
  return detail::vec::reduce_as("tilework::sum", exec, make, x);
}

template <detail::ExecutionSpace Exec, class X>
auto norm1(const Exec& exec, const X& x) {
  const auto make = [](const auto& v) { return tilework::norm1(v); };
  return detail::vec::reduce_as("tilework::norm1", exec, make, x);
}

template <detail::ExecutionSpace Exec, class X>
auto norm2(const Exec& exec, const X& x) {
  const auto make = [](const auto& v) { return tilework::norm2(v); };
  return detail::vec::reduce_as("tilework::norm2", exec, make, x);
}

template <detail::ExecutionSpace Exec, class X>
auto norm_max(const Exec& exec, const X& x) {
  const auto make = [](const auto& v) { return tilework::norm_max(v); };
  return detail::vec::reduce_as("tilework::norm_max", exec, make, x);
}

template <detail::ExecutionSpace Exec, class X>
auto min_value(const Exec& exec, const X& x) {
  const auto make = [](const auto& v) { return tilework::min_value(v); };
  return detail::vec::reduce_as("tilework::min_value", exec, make, x);
}

template <detail::ExecutionSpace Exec, class X>
auto max_value(const Exec& exec, const X& x) {
  const auto make = [](const auto& v) { return tilework::max_value(v); };
  return detail::vec::reduce_as("tilework::max_value", exec, make, x);
}

template <detail::ExecutionSpace Exec, class X>
auto minimum(const Exec& exec, const X& x) {
  detail::require_terms<X>();
  return detail::vec::evaluate_as("tilework::minimum", exec, tilework::minimum(x));
}

template <detail::ExecutionSpace Exec, class X>
auto maximum(const Exec& exec, const X& x) {
  detail::require_terms<X>();
  return detail::vec::evaluate_as("tilework::maximum", exec, tilework::maximum(x));
}

TILEWORK_TAKES_NO_LABEL(copy)
TILEWORK_TAKES_NO_LABEL(fill)
TILEWORK_TAKES_NO_LABEL(scale)
TILEWORK_TAKES_NO_LABEL(axpy)
TILEWORK_TAKES_NO_LABEL(axpby)
TILEWORK_TAKES_NO_LABEL(add)
TILEWORK_TAKES_NO_LABEL(subtract)
TILEWORK_TAKES_NO_LABEL(multiply)
TILEWORK_TAKES_NO_LABEL(divide)
TILEWORK_TAKES_NO_LABEL(transform)
TILEWORK_TAKES_NO_LABEL(gather)
TILEWORK_TAKES_NO_LABEL(scatter)
TILEWORK_TAKES_NO_LABEL(scatter_add)
TILEWORK_TAKES_NO_LABEL(dot)
TILEWORK_TAKES_NO_LABEL(sum)
TILEWORK_TAKES_NO_LABEL(norm1)
TILEWORK_TAKES_NO_LABEL(norm2)
TILEWORK_TAKES_NO_LABEL(norm_max)
TILEWORK_TAKES_NO_LABEL(min_value)
TILEWORK_TAKES_NO_LABEL(max_value)
TILEWORK_TAKES_NO_LABEL(minimum)
TILEWORK_TAKES_NO_LABEL(maximum)

}  // namespace tilework
