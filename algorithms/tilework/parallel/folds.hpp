// How the values of a reduction or scan start, join and end: by the functor's own members, by a
// reducer's, or by several of those at once.
#pragma once

#include <tilework/parallel/engine/box.hpp>
#include <tilework/parallel/members.hpp>

#include <type_traits>

namespace tilework::detail::parallel {

/// By the members of the functor, and as a sum where it has none.
template <class Functor, class Tag, class T>
struct OwnFold {
  using Value = T;
  static constexpr bool is_sum = LacksInit<Functor> && LacksJoin<Functor>;

  TILEWORK_CALLS_EITHER_SIDE
  KOKKOS_FORCEINLINE_FUNCTION void init([[maybe_unused]] const Functor& functor,
                                        [[maybe_unused]] T& value) const {
    if constexpr (LacksInit<Functor>) {
      return;
    } else if constexpr (std::is_void_v<Tag>) {
      functor.init(value);
    } else {
      functor.init(Tag{}, value);
    }
  }

  TILEWORK_CALLS_EITHER_SIDE
  KOKKOS_FORCEINLINE_FUNCTION void join([[maybe_unused]] const Functor& functor, T& value,
                                        const T& next) const {
    if constexpr (LacksJoin<Functor>) {
      value += next;
    } else if constexpr (std::is_void_v<Tag>) {
      functor.join(value, next);
    } else {
      functor.join(Tag{}, value, next);
    }
  }

  TILEWORK_CALLS_EITHER_SIDE
  KOKKOS_FORCEINLINE_FUNCTION void final([[maybe_unused]] const Functor& functor,
                                         [[maybe_unused]] T& value) const {
    if constexpr (LacksFinal<Functor>) {
      return;
    } else if constexpr (std::is_void_v<Tag>) {
      functor.final(value);
    } else {
      functor.final(Tag{}, value);
    }
  }
};

template <class Reducer>
inline constexpr bool is_kokkos_sum = false;
template <class T, class Space>
inline constexpr bool is_kokkos_sum<Kokkos::Sum<T, Space>> = true;

template <class Reducer>
struct ReducerFold {
  using Value = typename Reducer::value_type;
  using Members = OwnFold<Reducer, void, Value>;
  static constexpr bool is_sum = is_kokkos_sum<Reducer>;

  Reducer reducer;

  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION void init(const Functor&, Value& value) const {
    Members{}.init(reducer, value);
  }
  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION void join(const Functor&, Value& value, const Value& next) const {
    Members{}.join(reducer, value, next);
  }
  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION void final(const Functor&, Value& value) const {
    Members{}.final(reducer, value);
  }
};

/// For several results, of which none has a `final`.
template <class Head, class Rest>
struct FoldPair {
  struct Value {
    typename Head::Value head;
    typename Rest::Value rest;
  };
  static constexpr bool is_sum = false;

  Head head;
  Rest rest;

  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION void init(const Functor& functor, Value& value) const {
    head.init(functor, value.head);
    rest.init(functor, value.rest);
  }
  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION void join(const Functor& functor, Value& value,
                                        const Value& next) const {
    head.join(functor, value.head, next.head);
    rest.join(functor, value.rest, next.rest);
  }
  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION void final(const Functor&, Value&) const {}
};

template <class Fold>
inline constexpr bool is_pair = false;
template <class Head, class Rest>
inline constexpr bool is_pair<FoldPair<Head, Rest>> = true;

/// A reduction or scan as the executors see it.
template <class Body, class Fold, bool IsScan>
struct Task {
  using Value = typename Fold::Value;
  static constexpr int rank = Body::rank;
  /// Whether no rounding makes the result depend on how the joins are grouped.
  static constexpr bool is_exact = std::has_unique_object_representations_v<Value>;
  static constexpr bool is_real_sum = Fold::is_sum && std::is_floating_point_v<Value>;

  Box<rank> box;
  TILEWORK_MAY_BE_EMPTY Body body;
  TILEWORK_MAY_BE_EMPTY Fold fold;

  TILEWORK_CALLS_EITHER_SIDE
  KOKKOS_FORCEINLINE_FUNCTION Value identity() const {
    Value value = Value();
    fold.init(body.functor, value);
    return value;
  }

  TILEWORK_CALLS_EITHER_SIDE
  KOKKOS_FORCEINLINE_FUNCTION Value join(const Value& earlier, const Value& later) const {
    Value value = earlier;
    fold.join(body.functor, value, later);
    return value;
  }

  TILEWORK_CALLS_EITHER_SIDE
  KOKKOS_FORCEINLINE_FUNCTION Value finished(const Value& total) const {
    Value value = total;
    fold.final(body.functor, value);
    return value;
  }

  /// Has the functor add the contribution of one point.
  KOKKOS_FORCEINLINE_FUNCTION void add(const Point<rank>& at, Value& value) const {
    if constexpr (IsScan) {
      body(at, value, false);
    } else {
      add_to_each<Fold>(at, value);
    }
  }

  template <class Part, class... Earlier>
  KOKKOS_FORCEINLINE_FUNCTION void add_to_each(const Point<rank>& at, typename Part::Value& value,
                                               Earlier&... earlier) const {
    if constexpr (is_pair<Part>) {
      add_to_each<decltype(Part::rest)>(at, value.rest, earlier..., value.head);
    } else {
      body(at, earlier..., value);
    }
  }
};

/// A task's join, as the operator of a scan.
template <class Task>
struct JoinOf {
  using Value = typename Task::Value;

  const Task* task;

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(const Value& earlier, const Value& later) const {
    return task->join(earlier, later);
  }
};

}  // namespace tilework::detail::parallel
