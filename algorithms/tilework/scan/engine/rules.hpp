// The arithmetic of the scan family. Every element is a value and a flag, and a rule says how
// elements fold into a `State` and what comes out for each.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/team/prefix.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tilework::detail::scan {

/// A plain scan, in which flags play no part.
template <class T, class Op>
struct PrefixRule {
  using Value = T;
  using State = T;
  /// Whether no rounding makes the result depend on how the operations are grouped.
  static constexpr bool is_exact = std::has_unique_object_representations_v<T> ||
                                   std::is_same_v<Op, Minimum> || std::is_same_v<Op, Maximum>;
  static constexpr bool changes_values = true;

  Op op;
  Maybe<T> init;
  bool is_exclusive;

  KOKKOS_FORCEINLINE_FUNCTION Maybe<State> start() const { return init; }
  KOKKOS_FORCEINLINE_FUNCTION State lift(const T& value, bool) const { return value; }
  KOKKOS_FORCEINLINE_FUNCTION State operator()(const State& a, const State& b) const {
    return static_cast<T>(op(a, b));
  }
  KOKKOS_FORCEINLINE_FUNCTION T result(const State& before, const State& after, const T&,
                                       bool) const {
    return is_exclusive ? before : after;
  }
  KOKKOS_FORCEINLINE_FUNCTION static std::size_t count(const State&) { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static T total(const State& state) { return state; }
};

/// A scan that starts again at each flag. If it `Counts` the flags, what comes out at a flag is
/// the total of the segment before.
template <class T, class Op, bool Counts = false>
struct SegmentRule {
  using Value = T;
  struct State {
    T value;
    std::conditional_t<Counts, std::uint64_t, std::uint32_t> heads;
  };
  static constexpr bool is_exact = PrefixRule<T, Op>::is_exact;
  static constexpr bool changes_values = true;

  Op op;
  Maybe<T> init;
  bool is_exclusive;

  KOKKOS_FORCEINLINE_FUNCTION Maybe<State> start() const { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION State lift(const T& value, bool is_head) const {
    return {!Counts && is_exclusive && is_head ? static_cast<T>(op(init.value, value)) : value,
            is_head};
  }
  KOKKOS_FORCEINLINE_FUNCTION State operator()(const State& a, const State& b) const {
    const auto heads = Counts ? a.heads + b.heads : a.heads | b.heads;
    if constexpr (std::is_same_v<Op, Plus> && std::is_integral_v<T>) {
      // A CPU would mispredict a branch at most short segments.
      return {op(static_cast<T>(a.value & -static_cast<T>(b.heads == 0)), b.value), heads};
    } else {
      return {b.heads != 0 ? b.value : static_cast<T>(op(a.value, b.value)), heads};
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION T result(const State& before, const State& after, const T&,
                                       bool is_head) const {
    if (Counts) return before.value;
    if (!is_exclusive) return after.value;
    return is_head ? init.value : before.value;
  }
  KOKKOS_FORCEINLINE_FUNCTION static std::size_t count(const State& state) { return state.heads; }
  KOKKOS_FORCEINLINE_FUNCTION static std::size_t total(const State& state) { return state.heads; }
};

/// Counts the flags, and lets the values through.
template <class T>
struct CountRule {
  using Value = T;
  using State = std::size_t;
  static constexpr bool is_exact = true;
  static constexpr bool changes_values = false;

  KOKKOS_FORCEINLINE_FUNCTION Maybe<State> start() const { return {0, true}; }
  KOKKOS_FORCEINLINE_FUNCTION State lift(const T&, bool flag) const { return flag ? 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION State operator()(State a, State b) const { return a + b; }
  KOKKOS_FORCEINLINE_FUNCTION T result(State, State, const T& value, bool) const { return value; }
  KOKKOS_FORCEINLINE_FUNCTION static std::size_t count(State state) { return state; }
  KOKKOS_FORCEINLINE_FUNCTION static std::size_t total(State state) { return state; }
};

/// One thread's walk over consecutive elements.
template <class Rule>
struct Cursor {
  using State = typename Rule::State;
  using Value = typename Rule::Value;

  Maybe<State> before;
  State now = before.value;
  State local = before.value;

  KOKKOS_FORCEINLINE_FUNCTION Value step(const Rule& rule, const Value& value, bool flag,
                                         bool is_first) {
    const State previous = now;
    const State item = rule.lift(value, flag);
    if (Rule::is_exact && !is_first) {
      now = rule(now, item);
    } else {
      // Small floats are added to one another first: a large prefix would swallow each alone.
      local = is_first ? item : rule(local, item);
      now = before.then(local, rule);
    }
    return rule.result(previous, now, value, flag);
  }
};

}  // namespace tilework::detail::scan
