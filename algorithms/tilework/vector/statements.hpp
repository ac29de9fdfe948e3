// The statements that `evaluate` takes: assignments and reductions of vector expressions.
#pragma once

#include <tilework/vector/engine/steps.hpp>

#include <utility>

namespace tilework {
namespace detail::vec {

inline constexpr Role an_input = reading("an input");

// A statement with one result, a reduction or `Fetch`, learns from `bind_to` where to put it.
template <template <class> class Reducer, class Source>
struct Reduction {
  template <class Call>
  using Node = node_of<Call, std::remove_cvref_t<Source>>;
  template <class Call>
  using Result = typename Reducer<element_of<Node<Call>>>::Result;

  Held<Source> source;

  template <class Call, class Place>
  auto bind_to(Call& call, const Place& place) const {
    static_assert(!Node<Call>::is_scalar, "A reduction needs a vector.");
    const auto node = call.input(source, an_input);
    auto* result = place();
    using Stored = std::remove_pointer_t<decltype(result)>;
    return Reduce<Reducer<element_of<Node<Call>>>, Node<Call>, Stored>{{}, node, result};
  }
};

template <template <class> class Reducer, class Source>
Reduction<Reducer, Source> reduction(Source&& source) {
  return {std::forward<Source>(source)};
}

template <class Source, class Context = void>
struct Fetch {
  template <class Call>
  using Result = element_of<node_of<Call, std::remove_cvref_t<Source>>>;

  Held<Source> source;

  template <class Call, class Place>
  auto bind_to(Call& call, const Place& place) const {
    auto node = call.template input<Context>(source, an_input);
    auto* result = place();
    return StoreScalar<decltype(node), std::remove_pointer_t<decltype(result)>>{{}, node, result};
  }
};

template <class T>
inline constexpr bool has_value = false;
template <template <class> class Reducer, class Source>
inline constexpr bool has_value<Reduction<Reducer, Source>> = true;
template <class Source>
inline constexpr bool has_value<Fetch<Source>> = true;

template <class T>
inline constexpr bool is_indexed = false;
template <class Elements, class Indices, class Status>
inline constexpr bool is_indexed<Indexed<Elements, Indices, Status>> = true;

template <class Target, class Source, bool Adds>
struct Assignment {
  // Mutable, because a temporary container is written through this member.
  mutable std::tuple<Target> held_target;
  Held<Source> source;

  template <class Call>
  auto bind_step(Call& call) const {
    auto& target = std::get<0>(held_target);
    using Array = std::remove_cvref_t<Target>;
    if constexpr (is_indexed<Array>) {
      return bind_scatter(call, target);
    } else if constexpr (ScalarView<Target>) {
      const auto place = [&] { return call.scalar(target, writing("a scalar", Reach::scalar)); };
      if constexpr (has_value<std::remove_cvref_t<Source>>) {
        return source.bind_to(call, place);
      } else {
        return Fetch<decltype((source)), value_of<Array>>{source}.bind_to(call, place);
      }
    } else {
      static_assert(!has_value<std::remove_cvref_t<Source>>,
                    "A reduction is assigned to a View of rank 0.");
      auto node = call.template input<stored_in<Array>>(source, an_input);
      auto array = call.output(target);
      return Store<decltype(array), decltype(node)>{{}, array, node};
    }
  }

  template <class Call, class Places>
  auto bind_scatter(Call& call, Places& places) const {
    auto node = call.template input<stored_in<decltype(places.elements)>>(source, an_input);
    auto indices = call.input(places.indices, an_input);
    static_assert(!decltype(indices)::is_scalar, "A scatter needs a vector of indices.");
    auto array = call.template array<Access::update>(
        places.elements, {"an indexed array", Reach::anywhere, Adds ? Effect::add : Effect::write});
    return Scatter<Adds, decltype(array), decltype(indices), decltype(node)>{
        {}, call.table(array, places.status), indices, node, call.exec().concurrency() == 1};
  }
};

}  // namespace detail::vec

/// `target = source`. The target is a vector, `indexed(...)`, or a View of rank 0, which takes a
/// reduction or an expression of scalars. Where indices repeat, any one of their values stays.
template <class Target, class Source>
detail::vec::Assignment<Target, Source, false> assign(Target&& target, Source&& source) {
  return {{std::forward<Target>(target)}, std::forward<Source>(source)};
}

/// `target += source`, for an `indexed(...)` target. The values of repeated indices are added
/// atomically, in an order that may change from run to run.
template <class Target, class Source>
detail::vec::Assignment<Target, Source, true> add_at(Target&& target, Source&& source) {
  static_assert(detail::vec::is_indexed<std::remove_cvref_t<Target>>,
                "The target of add_at is indexed(...). For a vector, write assign(x, x + y).");
  return {{std::forward<Target>(target)}, std::forward<Source>(source)};
}

/// The value of an expression of device scalars.
template <detail::Operand X>
detail::vec::Fetch<X> fetch(X&& scalar) {
  return {std::forward<X>(scalar)};
}

/// Integers are summed in 64 bits.
template <detail::Operand X>
auto sum(X&& x) {
  return detail::vec::reduction<detail::vec::Total>(std::forward<X>(x));
}

/// Integers are multiplied in 64 bits too.
template <detail::Operand X, detail::Operand Y>
auto dot(X&& x, Y&& y) {
  return tilework::sum(
      detail::arithmetic<detail::vec::WideProduct>(std::forward<X>(x), std::forward<Y>(y)));
}

template <detail::Operand X>
auto norm1(X&& x) {
  return detail::vec::reduction<detail::vec::RealTotal>(tilework::abs(std::forward<X>(x)));
}

/// Overflows or underflows only if the result does.
template <detail::Operand X>
auto norm2(X&& x) {
  return detail::vec::reduction<detail::vec::Length>(std::forward<X>(x));
}

template <detail::Operand X>
auto norm_max(X&& x) {
  return detail::vec::reduction<detail::vec::Peak>(tilework::abs(std::forward<X>(x)));
}

/// A NaN, or else the smallest element.
template <detail::Operand X>
auto min_value(X&& x) {
  return detail::vec::reduction<detail::vec::LowerBound>(std::forward<X>(x));
}

/// A NaN, or else the largest element.
template <detail::Operand X>
auto max_value(X&& x) {
  return detail::vec::reduction<detail::vec::UpperBound>(std::forward<X>(x));
}

/// An `Extremum`: the first NaN, or else the first of the smallest elements.
template <detail::Operand X>
auto minimum(X&& x) {
  return detail::vec::reduction<detail::vec::Smallest>(std::forward<X>(x));
}

/// An `Extremum`: the first NaN, or else the first of the largest elements.
template <detail::Operand X>
auto maximum(X&& x) {
  return detail::vec::reduction<detail::vec::Largest>(std::forward<X>(x));
}

}  // namespace tilework
