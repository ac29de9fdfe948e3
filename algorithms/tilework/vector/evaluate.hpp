// Runs any number of vector assignments and reductions as one kernel.
#pragma once

#include <tilework/vector/engine/cpu_executor.hpp>
#include <tilework/vector/engine/gpu_executor.hpp>
#include <tilework/vector/engine/plain_executor.hpp>
#include <tilework/vector/statements.hpp>

#include <tuple>
#include <utility>

namespace tilework {
namespace detail::vec {

template <std::size_t Index, class T>
struct Slot {
  T value;
};

struct NoValue {};

template <class Call, class Statement>
auto value_type_of() {
  if constexpr (has_value<Statement>) {
    return typename Statement::template Result<Call>{};
  } else {
    return NoValue{};
  }
}

/// What kernels leave for the host: a slot for each statement.
template <class Indices, class... Values>
struct Results;

template <std::size_t... Index, class... Values>
struct Results<std::index_sequence<Index...>, Values...> : Slot<Index, Values>... {
  /// Nothing, the one value, or a std::tuple of them.
  auto values() const {
    const auto all = std::tuple_cat(as_tuple(Slot<Index, Values>::value)...);
    constexpr std::size_t count = std::tuple_size_v<decltype(all)>;
    if constexpr (count == 1) {
      return std::get<0>(all);
    } else if constexpr (count > 1) {
      return all;
    }
  }

  static std::tuple<> as_tuple(NoValue) { return {}; }
  static auto as_tuple(const auto& value) { return std::tuple(value); }
};

template <std::size_t Index, class T>
T* place_in(Slot<Index, T>* slot) {
  return &slot->value;
}

template <std::size_t Index, class Call, class Results, class Statement>
auto bind_statement(Call& call, [[maybe_unused]] Results& results, const Statement& statement) {
  if constexpr (has_value<Statement>) {
    return statement.bind_to(call, [&] { return place_in<Index>(call.returned(results)); });
  } else {
    static_assert(!Operand<Statement>,
                  "evaluate takes statements, such as assign(y, a * x) or dot(x, y).");
    return statement.bind_step(call);
  }
}

template <std::size_t Index, class Call, class Results, class Head, class... Rest>
auto bind_all(Call& call, Results& results, const Head& head, const Rest&... rest) {
  auto step = bind_statement<Index>(call, results, head);
  if constexpr (sizeof...(Rest) == 0) {
    return step;
  } else {
    auto others = bind_all<Index + 1>(call, results, rest...);
    return Sequence<decltype(step), decltype(others)>{step, others};
  }
}

template <class Exec, class Step>
void run_step(Call<Exec>& call, const Step& step) {
  with_executor<Exec>([&](auto executor) {
    if constexpr (executor == Executor::cpu) {
      run_on_cpu(call, step);
    } else if constexpr (executor == Executor::gpu) {
      run_on_gpu(call, step);
    } else {
      run_plainly(call, step);
    }
  });
}

/// Runs statements as the last work of a call, finishes it, and returns their results.
template <class Exec, class... Statements>
auto finish_with(Call<Exec>& call, const Statements&... statements) {
  Results<std::index_sequence_for<Statements...>,
          decltype(value_type_of<Call<Exec>, Statements>())...>
      results{};
  vec::run_step(call, bind_all<0>(call, results, statements...));
  call.finish();
  return results.values();
}

template <class Exec, class... Statements>
auto evaluate_as(const char* label, const Exec& exec, const Statements&... statements) {
  Call call(exec, label);
  return finish_with(call, statements...);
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
