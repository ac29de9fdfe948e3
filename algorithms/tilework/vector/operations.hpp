// The common vector operations by name, each one statement for `evaluate`.
//
// An input is a View, a container or an expression, and a factor is a number or a View of rank 0.
// An output may be the very same vector as an input. Those that return a value fence.
#pragma once

#include <tilework/vector/evaluate.hpp>

namespace tilework {

/// y = x
template <class Exec, detail::vec::Operand X, detail::vec::Operand Y>
void copy(const Exec& exec, const X& x, Y&& y) {
  detail::vec::evaluate_as("tilework::copy", exec, assign(y, x));
}

/// x = value
template <class Exec, detail::vec::Operand X, class Value>
void fill(const Exec& exec, X&& x, const Value& value) {
  detail::vec::evaluate_as("tilework::fill", exec, assign(x, value));
}

/// x = a x
template <class Exec, class A, detail::vec::Operand X>
void scale(const Exec& exec, const A& a, X&& x) {
  detail::vec::evaluate_as("tilework::scale", exec, assign(x, a * x));
}

/// y = a x + y
template <class Exec, class A, detail::vec::Operand X, detail::vec::Operand Y>
void axpy(const Exec& exec, const A& a, const X& x, Y&& y) {
  detail::vec::evaluate_as("tilework::axpy", exec, assign(y, a * x + y));
}

/// y = a x + b y. A NaN in y stays, even if b is 0.
template <class Exec, class A, detail::vec::Operand X, class B, detail::vec::Operand Y>
void axpby(const Exec& exec, const A& a, const X& x, const B& b, Y&& y) {
  detail::vec::evaluate_as("tilework::axpby", exec, assign(y, a * x + b * y));
}

/// out = x + y
template <class Exec, class X, class Y, detail::vec::Operand Out>
void add(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::vec::evaluate_as("tilework::add", exec, assign(out, x + y));
}

/// out = x - y
template <class Exec, class X, class Y, detail::vec::Operand Out>
void subtract(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::vec::evaluate_as("tilework::subtract", exec, assign(out, x - y));
}

/// out[i] = x[i] y[i]
template <class Exec, class X, class Y, detail::vec::Operand Out>
void multiply(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::vec::evaluate_as("tilework::multiply", exec, assign(out, x * y));
}

/// out[i] = x[i] / y[i]
template <class Exec, class X, class Y, detail::vec::Operand Out>
void divide(const Exec& exec, const X& x, const Y& y, Out&& out) {
  detail::vec::evaluate_as("tilework::divide", exec, assign(out, x / y));
}

/// out[i] = function(x[i])
template <class Exec, detail::vec::Operand X, detail::vec::Operand Out, class Function>
void transform(const Exec& exec, const X& x, Out&& out, const Function& function) {
  detail::vec::evaluate_as("tilework::transform", exec, assign(out, elementwise(function, x)));
}

/// out[i] = x[indices[i]]. Fences unless it is given a status; see `indexed`.
template <class Exec, class X, class Indices, class Out, class... Status>
void gather(const Exec& exec, const X& x, const Indices& indices, Out&& out,
            const Status&... status) {
  detail::vec::evaluate_as("tilework::gather", exec, assign(out, indexed(x, indices, status...)));
}

/// out[indices[i]] = x[i]. Fences unless it is given a status; see `indexed`.
template <class Exec, class X, class Indices, class Out, class... Status>
void scatter(const Exec& exec, const X& x, const Indices& indices, Out&& out,
             const Status&... status) {
  detail::vec::evaluate_as("tilework::scatter", exec, assign(indexed(out, indices, status...), x));
}

/// out[indices[i]] += x[i]. Fences unless it is given a status; see `indexed` and `add_at`.
template <class Exec, class X, class Indices, class Out, class... Status>
void scatter_add(const Exec& exec, const X& x, const Indices& indices, Out&& out,
                 const Status&... status) {
  detail::vec::evaluate_as("tilework::scatter_add", exec,
                           add_at(indexed(out, indices, status...), x));
}

template <class Exec, detail::vec::Operand X, detail::vec::Operand Y>
auto dot(const Exec& exec, const X& x, const Y& y) {
  return detail::vec::evaluate_as("tilework::dot", exec, dot(x, y));
}

template <class Exec, detail::vec::Operand X>
auto sum(const Exec& exec, const X& x) {
  return detail::vec::evaluate_as("tilework::sum", exec, sum(x));
}

template <class Exec, detail::vec::Operand X>
auto norm1(const Exec& exec, const X& x) {
  return detail::vec::evaluate_as("tilework::norm1", exec, norm1(x));
}

template <class Exec, detail::vec::Operand X>
auto norm2(const Exec& exec, const X& x) {
  return detail::vec::evaluate_as("tilework::norm2", exec, norm2(x));
}

template <class Exec, detail::vec::Operand X>
auto norm_max(const Exec& exec, const X& x) {
  return detail::vec::evaluate_as("tilework::norm_max", exec, norm_max(x));
}

template <class Exec, detail::vec::Operand X>
auto minimum(const Exec& exec, const X& x) {
  return detail::vec::evaluate_as("tilework::minimum", exec, minimum(x));
}

template <class Exec, detail::vec::Operand X>
auto maximum(const Exec& exec, const X& x) {
  return detail::vec::evaluate_as("tilework::maximum", exec, maximum(x));
}

}  // namespace tilework
