// One call of the scan family, as every executor sees it: values, flags, a rule and a sink.
#pragma once

#include <tilework/scan/rules.hpp>
#include <tilework/scan/sequences.hpp>

#include <cstddef>
#include <type_traits>

namespace tilework::detail::scan {

struct NoFlags {
  using Key = char;
};

/// Flags the first key, and each that differs from the one before.
template <class Keys, class Equal>
struct KeyChanges {
  using Key = item_of<Keys>;
  Keys inner;
  Equal equal;
};

/// Flags the values for which a predicate holds.
template <class Predicate>
struct Matches {
  using Key = char;
  Predicate predicate;
};

// A sink is given each element's index, result and flag, and the number of flags before it.

struct Nowhere {};

/// One result for each element.
template <class Target>
struct DenseSink {
  Target target;
  bool appends_total = false;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i, const T& result, bool,
                                              std::size_t) const {
    target(i) = result;
  }
};

template <class Target>
DenseSink<Target> dense_sink(const Target& target, bool appends_total = false) {
  return {target, appends_total};
}

/// Flagged values go to one target and the others to another, as far as there is room.
template <class Selected, class Rejected = Nowhere>
struct SplitSink {
  static constexpr bool keeps_rejected = !std::is_same_v<Rejected, Nowhere>;
  Selected selected;
  Rejected rejected = {};

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] std::size_t i, const T& value,
                                              bool flag, std::size_t count) const {
    if (flag && count < selected.size) selected(count) = value;
    if constexpr (keeps_rejected) {
      if (!flag && i - count < rejected.size) rejected(i - count) = value;
    }
  }
};

/// A key and a total for each segment, as far as there is room.
template <class Keys, class KeyTarget, class TotalTarget>
struct SegmentSink {
  static constexpr bool keeps_rejected = false;
  Keys keys;
  KeyTarget key_target;
  TotalTarget totals;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i, const T& total_before, bool is_head,
                                              std::size_t count) const {
    if (!is_head) return;
    if (count < key_target.size) key_target(count) = keys(i);
    close(count, total_before);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void close(std::size_t count, const T& total) const {
    if (count > 0 && count <= totals.size) totals(count - 1) = total;
  }
};

template <class Source, class Flags, class RuleType, class Sink>
struct Job {
  using Rule = RuleType;
  using Value = typename Rule::Value;
  using State = typename Rule::State;
  using Total = typename Rule::Total;
  using Key = typename Flags::Key;
  static_assert(std::is_trivially_copyable_v<Value> && std::is_trivially_copyable_v<Key>,
                "A scan moves elements as bytes, so their type must be trivially copyable.");

  static constexpr bool has_flags = !std::is_same_v<Flags, NoFlags>;
  static constexpr bool has_keys = requires(Flags flags) { flags.equal; };
  static constexpr bool is_dense = requires(Sink sink) { sink.target; };

  std::size_t size;
  Source source;
  Flags flags;
  Rule rule;
  Sink sink;
  Total* total = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION Value value(std::size_t i) const {
    return static_cast<Value>(source(i));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool flag([[maybe_unused]] std::size_t i,
                                        [[maybe_unused]] const Value& value) const {
    if constexpr (has_keys) {
      return i == 0 || later_flag(i);
    } else if constexpr (has_flags) {
      return flags.predicate(value);
    } else {
      return false;
    }
  }

  /// The flag of any element but the first, without a branch.
  KOKKOS_FORCEINLINE_FUNCTION bool later_flag(std::size_t i) const {
    if constexpr (has_keys) {
      return !flags.equal(flags.inner(i - 1), flags.inner(i));
    } else {
      return flag(i, value(i));
    }
  }

  /// Folds a range that is not empty.
  KOKKOS_INLINE_FUNCTION State reduce(std::size_t begin, std::size_t end) const {
    State state = lifted(begin);
    for (std::size_t i = begin + 1; i < end; ++i) state = rule(state, lifted(i));
    return state;
  }

  /// Gives a range that is not empty to the sink, and returns the state after it.
  KOKKOS_INLINE_FUNCTION State scan(std::size_t begin, std::size_t end,
                                    const Maybe<State>& before) const {
    Cursor<Rule> cursor{before};
    emit(cursor, begin, true);
    for (std::size_t i = begin + 1; i < end; ++i) emit(cursor, i, false);
    return cursor.now;
  }

  /// Called once, with the state after the last element or, if there is none, at the start.
  KOKKOS_FORCEINLINE_FUNCTION void finish(const State& last) const {
    if (total != nullptr) *total = Rule::total(last);
    if constexpr (is_dense && !has_flags) {
      if (sink.appends_total) sink.target(size) = last;
    } else if constexpr (requires { sink.totals; }) {
      sink.close(last.heads, last.value);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION State lifted(std::size_t i) const {
    const Value item = value(i);
    return rule.lift(item, flag(i, item));
  }

  KOKKOS_FORCEINLINE_FUNCTION void emit(Cursor<Rule>& cursor, std::size_t i, bool is_first) const {
    const Value item = value(i);
    const bool is_flagged = flag(i, item);
    const std::size_t count = Rule::count(cursor.now);
    sink(i, cursor.step(rule, item, is_flagged, is_first), is_flagged, count);
  }
};

template <class Source, class Flags, class Rule, class Sink>
Job<Source, Flags, Rule, Sink> make_job(std::size_t size, const Source& source, const Flags& flags,
                                        const Rule& rule, const Sink& sink) {
  return {size, source, flags, rule, sink};
}

}  // namespace tilework::detail::scan
