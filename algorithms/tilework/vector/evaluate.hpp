// Runs any number of vector assignments and reductions as one kernel.
#pragma once

#include <tilework/vector/cpu_executor.hpp>
#include <tilework/vector/gpu_executor.hpp>
#include <tilework/vector/plain_executor.hpp>
#include <tilework/vector/statements.hpp>

#include <string_view>
#include <tuple>
#include <utility>

namespace tilework {
namespace detail::vec {

template <std::size_t Index, class Binder, class Statement>
auto bind_statement(Binder& binder, const Statement& statement) {
  if constexpr (has_value<Statement>) {
    using Result = typename Statement::template Result<Binder>;
    return statement.bind_to(binder, [&] { return binder.template result<Result>(Index); });
  } else {
    static_assert(!Operand<Statement>,
                  "evaluate takes statements, such as assign(y, a * x) or dot(x, y).");
    return statement.bind_step(binder);
  }
}

template <std::size_t Index, class Binder, class Head, class... Rest>
auto bind_all(Binder& binder, const Head& head, const Rest&... rest) {
  auto step = bind_statement<Index>(binder, head);
  if constexpr (sizeof...(Rest) == 0) {
    return step;
  } else {
    auto others = bind_all<Index + 1>(binder, rest...);
    return Sequence<decltype(step), decltype(others)>{step, others};
  }
}

/// Goes through the statements, and appends the value of each that has one to `values`.
template <std::size_t Index, class Statements, class Binder, class... Values>
auto results_of(Binder& binder, const Values&... values) {
  if constexpr (Index < std::tuple_size_v<Statements>) {
    using Statement = std::tuple_element_t<Index, Statements>;
    if constexpr (has_value<Statement>) {
      using Result = typename Statement::template Result<Binder>;
      return results_of<Index + 1, Statements>(binder, values...,
                                               *binder.template result<Result>(Index));
    } else {
      return results_of<Index + 1, Statements>(binder, values...);
    }
  } else if constexpr (sizeof...(Values) == 1) {
    return (values, ...);
  } else if constexpr (sizeof...(Values) > 1) {
    return std::tuple<Values...>(values...);
  }
}

/// `label` is "tilework::" and the name that messages give the function.
template <class Exec, class... Statements>
auto evaluate_as(const char* label, const Exec& exec, const Statements&... statements) {
  static_assert(Kokkos::is_execution_space<Exec>::value,
                "The first argument of a Tilework algorithm is an execution space instance.");
  using Bind = Binder<Exec, sizeof...(Statements)>;
  using Step = decltype(bind_all<0>(std::declval<Bind&>(), statements...));
  Access room[sizeof(Step) / sizeof(void*)];  // Each access leaves a pointer in the step.
  Bind binder(exec, label + std::string_view("tilework::").size(), room);
  const Step step = bind_all<0>(binder, statements...);
  const Accesses& accesses = binder.accesses();
  if constexpr (executor_for<Exec> == Executor::cpu) {
    run_on_cpu(exec, label, step, accesses);
  } else if constexpr (executor_for<Exec> == Executor::gpu) {
    run_on_gpu(exec, label, step, accesses);
  } else {
    run_plainly(typename Exec::execution_space(exec), label, step, accesses.length());
  }
  binder.collect();
  return results_of<0, std::tuple<Statements...>>(binder);
}

}  // namespace detail::vec

/// Runs the statements as if one after another, in one pass over memory.
///
/// Returns the results of the reductions that are not assigned: nothing, the one value, or a
/// std::tuple. It fences only to return them, or to check indices that have no status. Throws
/// std::invalid_argument, before anything is written, for vectors of unequal length and for an
/// output that overlaps another operand without being the same vector.
template <class Exec, class... Statements>
auto evaluate(const Exec& exec, const Statements&... statements) {
  return detail::vec::evaluate_as("tilework::evaluate", exec, statements...);
}

}  // namespace tilework
