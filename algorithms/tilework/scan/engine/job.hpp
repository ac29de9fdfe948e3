// One call of the scan family, as every executor sees it: values, flags, a rule and a sink.
#pragma once

#include <tilework/operands/nodes.hpp>
#include <tilework/scan/engine/rules.hpp>

#include <cstddef>
#include <type_traits>

namespace tilework::detail::scan {

enum class Kind { prefix, scan_by_key, selection, reduce_by_key };

struct NoFlags {
  using Key = char;
  static constexpr bool compares_keys = false;
};

/// Flags the first key, and each that differs from the one before.
template <class Keys, class Equal>
struct KeyChanges {
  using Key = element_of<Keys>;
  static constexpr bool compares_keys = true;
  Keys keys;
  Equal equal;
};

/// Makes head flags act as keys: a segment goes on while they are zero.
struct IsNoHead {
  template <class Flag>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Flag&, const Flag& flag) const {
    return !static_cast<bool>(flag);
  }
};

/// Flags the places where another array is not zero. Unlike a head, the first may have no flag.
template <class Keys>
struct GivenFlags : KeyChanges<Keys, IsNoHead> {};

template <class Flags>
inline constexpr bool are_given = false;
template <class Keys>
inline constexpr bool are_given<GivenFlags<Keys>> = true;

/// Flags the values for which a predicate holds.
template <class Predicate>
struct Matches {
  using Key = char;
  static constexpr bool compares_keys = false;
  Predicate predicate;
};

template <class Target, class T>
KOKKOS_FORCEINLINE_FUNCTION void store_at(const Target& target, std::size_t i, const T& value) {
  target(i) = static_cast<element_of<Target>>(value);
}

// A sink is where results go, and says which kind of job makes them.

/// One result for each element.
template <Kind JobKind, class Target>
struct DenseSink {
  static constexpr Kind kind = JobKind;
  using Total = std::conditional_t<JobKind == Kind::prefix, element_of<Target>, std::size_t>;

  Target target;
  bool appends_total = false;
};

/// A sink that has no array, and is called with each result.
template <class Sink>
concept CalledSink = requires {
  &Sink::take;
};

template <class T>
struct OnlyTotal {
  static constexpr Kind kind = Kind::prefix;
  using Total = T;

  KOKKOS_FORCEINLINE_FUNCTION void take(std::size_t, const T&) const {}
};

struct Nowhere {};

/// Flagged values go to one target and the others to another, as far as there is room.
template <class Selected, class Rejected>
struct SplitSink {
  static constexpr Kind kind = Kind::selection;
  static constexpr bool keeps_rejected = !std::is_same_v<Rejected, Nowhere>;
  using Total = std::size_t;

  Selected selected;
  Rejected rejected;

  /// `count` is the number of flags before element i.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void deal([[maybe_unused]] std::size_t i, const T& value, bool flag,
                                        std::size_t count) const {
    if (flag && count < selected.size) store_at(selected, count, value);
    if constexpr (keeps_rejected) {
      if (!flag && i - count < rejected.size) store_at(rejected, i - count, value);
    }
  }
};

/// A key and a total for each segment, as far as there is room.
template <class KeyTarget, class TotalTarget>
struct SegmentSink {
  static constexpr Kind kind = Kind::reduce_by_key;
  static constexpr bool keeps_rejected = false;
  using Total = std::size_t;

  KeyTarget keys;
  TotalTarget totals;

  /// Ends the last of `count` segments.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void close(std::size_t count, const T& total) const {
    if (count > 0 && count <= totals.size) store_at(totals, count - 1, total);
  }
};

template <class KeyTarget, class TotalTarget>
SegmentSink<KeyTarget, TotalTarget> segment_sink(const KeyTarget& keys, const TotalTarget& totals) {
  return {keys, totals};
}

template <class Source, class Flags, class RuleType, class Sink>
struct Job {
  using Rule = RuleType;
  using Value = typename Rule::Value;
  using State = typename Rule::State;
  using Total = typename Sink::Total;
  using Key = typename Flags::Key;
  static_assert(CalledSink<Sink> ||
                    (std::is_trivially_copyable_v<Value> && std::is_trivially_copyable_v<Key>),
                "A scan moves elements as bytes, so their type must be trivially copyable.");

  static constexpr Kind kind = Sink::kind;
  static constexpr bool wants_only_total = std::is_same_v<Sink, OnlyTotal<Value>>;
  static constexpr bool has_flags = kind != Kind::prefix;
  static constexpr bool has_keys = Flags::compares_keys;
  static constexpr bool flags_first_key = has_keys && !are_given<Flags>;
  static constexpr bool keys_are_values = flags_first_key && kind == Kind::selection;
  static constexpr bool is_dense = kind == Kind::prefix || kind == Kind::scan_by_key;

  std::size_t size;
  Source source;
  Flags flags;
  Rule rule;
  TILEWORK_MAY_BE_EMPTY Sink sink;
  Total* total = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION Value value(std::size_t i) const {
    return static_cast<Value>(source(i));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool flag([[maybe_unused]] std::size_t i,
                                        [[maybe_unused]] const Value& value) const {
    if constexpr (are_given<Flags>) {
      return static_cast<bool>(flags.keys(i));
    } else if constexpr (has_keys) {
      return i == 0 || later_flag(i);
    } else if constexpr (has_flags) {
      return flags.predicate(value);
    } else {
      return false;
    }
  }

  /// The flag of any element but the first, without a branch.
  KOKKOS_FORCEINLINE_FUNCTION bool later_flag(std::size_t i) const {
    if constexpr (flags_first_key) {
      return !flags.equal(flags.keys(i - 1), flags.keys(i));
    } else {
      return flag(i, value(i));
    }
  }

  /// Folds a range that is not empty.
  KOKKOS_FORCEINLINE_FUNCTION State reduce(std::size_t begin, std::size_t end) const {
    State state = lifted(begin);
    for (std::size_t i = begin + 1; i < end; ++i) state = rule(state, lifted(i));
    return state;
  }

  /// Gives a range that is not empty to the sink, and returns the state after it.
  KOKKOS_FORCEINLINE_FUNCTION State scan(std::size_t begin, std::size_t end,
                                         const Maybe<State>& before) const {
    Cursor<Rule> cursor{before};
    emit(cursor, begin, true);
    for (std::size_t i = begin + 1; i < end; ++i) emit(cursor, i, false);
    return cursor.now;
  }

  /// Called once, with the state after the last element or, if there is none, at the start.
  KOKKOS_FORCEINLINE_FUNCTION void finish(const State& last) const {
    if (total != nullptr) *total = static_cast<Total>(Rule::total(last));
    if constexpr (kind == Kind::prefix && !CalledSink<Sink>) {
      if (sink.appends_total) store_at(sink.target, size, last);
    } else if constexpr (kind == Kind::reduce_by_key) {
      sink.close(last.heads, last.value);
    }
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.source, visit);
    if constexpr (has_keys) for_each_leaf(self.flags.keys, visit);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION State lifted(std::size_t i) const {
    const Value item = value(i);
    return rule.lift(item, flag(i, item));
  }

  KOKKOS_FORCEINLINE_FUNCTION void emit(Cursor<Rule>& cursor, std::size_t i, bool is_first) const {
    const Value item = value(i);
    const bool is_flagged = flag(i, item);
    [[maybe_unused]] const std::size_t count = Rule::count(cursor.now);
    const Value result = cursor.step(rule, item, is_flagged, is_first);
    if constexpr (CalledSink<Sink>) {
      sink.take(i, result);
    } else if constexpr (is_dense) {
      store_at(sink.target, i, result);
    } else if constexpr (kind == Kind::selection) {
      sink.deal(i, result, is_flagged, count);
    } else if (is_flagged) {
      if (count < sink.keys.size) store_at(sink.keys, count, flags.keys(i));
      sink.close(count, result);
    }
  }
};

template <class Source, class Flags, class Rule, class Sink>
Job<Source, Flags, Rule, Sink> make_job(std::size_t size, const Source& source, const Flags& flags,
                                        const Rule& rule, const Sink& sink) {
  return {size, source, flags, rule, sink};
}

template <class Source, class Rule, class Target>
auto prefix_job(std::size_t size, const Source& source, const Rule& rule, const Target& target,
                bool appends_total = false) {
  return make_job(size, source, NoFlags{}, rule,
                  DenseSink<Kind::prefix, Target>{target, appends_total});
}

/// With a `start` the scans are exclusive.
template <class Source, class Flags, class Op, class T, class Target>
auto segmented_job(std::size_t size, const Source& source, const Flags& flags, const Op& op,
                   const Maybe<T>& start, const Target& target) {
  return make_job(size, source, flags, SegmentRule<T, Op>{op, start, start.exists},
                  DenseSink<Kind::scan_by_key, Target>{target});
}

template <class Source, class Flags, class Selected, class Rejected = Nowhere>
auto selection_job(std::size_t size, const Source& source, const Flags& flags,
                   const Selected& selected, const Rejected& rejected = {}) {
  return make_job(size, source, flags, CountRule<element_of<Source>>{},
                  SplitSink<Selected, Rejected>{selected, rejected});
}

}  // namespace tilework::detail::scan
