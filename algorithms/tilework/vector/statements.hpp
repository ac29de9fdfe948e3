// The statements that `evaluate` takes: assignments and reductions of vector expressions.
#pragma once

#include <tilework/vector/expressions.hpp>

#include <utility>

namespace tilework {
namespace detail::vec {

// A statement with one result, a reduction or `Fetch`, learns from `bind_to` where to put it.
template <template <class> class Reducer, class Source>
struct Reduction {
  template <class Binder>
  using Node = decltype(std::declval<Binder&>().read(std::declval<Source>()));
  template <class Binder>
  using Result = typename Reducer<element_of<Node<Binder>>>::Result;

  Held<Source> source;

  template <class Binder, class Place>
  auto bind_to(Binder& binder, const Place& place) const {
    static_assert(!Node<Binder>::is_scalar, "A reduction needs a vector.");
    const auto node = binder.read(source);
    auto* result = place();
    using Stored = std::remove_pointer_t<decltype(result)>;
    return Reduce<Reducer<element_of<Node<Binder>>>, Node<Binder>, Stored>{{}, node, result};
  }
};

template <template <class> class Reducer, class Source>
Reduction<Reducer, Source> reduction(Source&& source) {
  return {std::forward<Source>(source)};
}

template <class Source>
struct Fetch {
  template <class Binder>
  using Node = decltype(std::declval<Binder&>().read(std::declval<Source>()));
  template <class Binder>
  using Result = element_of<Node<Binder>>;

  Held<Source> source;

  template <class Binder, class Place>
  auto bind_to(Binder& binder, const Place& place) const {
    const auto node = binder.read(source);
    auto* result = place();
    return StoreScalar<Node<Binder>, std::remove_pointer_t<decltype(result)>>{{}, node, result};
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

  template <class Binder>
  auto bind_step(Binder& binder) const {
    auto& target = std::get<0>(held_target);
    if constexpr (is_indexed<std::remove_cvref_t<Target>>) {
      return scatter(binder, target);
    } else if constexpr (ScalarView<Target>) {
      const auto place = [&] { return binder.scalar(target, Effect::write); };
      if constexpr (has_value<std::remove_cvref_t<Source>>) {
        return source.bind_to(binder, place);
      } else {
        return Fetch<decltype((source))>{source}.bind_to(binder, place);
      }
    } else {
      static_assert(!has_value<std::remove_cvref_t<Source>>,
                    "A reduction is assigned to a View of rank 0.");
      auto node = binder.read(source);
      auto array = binder.write(target);
      return Store<decltype(array), decltype(node)>{{}, array, node};
    }
  }

  template <class Binder, class Places>
  auto scatter(Binder& binder, Places& places) const {
    auto node = binder.read(source);
    auto indices = binder.read(places.indices);
    static_assert(!decltype(indices)::is_scalar, "A scatter needs a vector of indices.");
    auto array = binder.update_anywhere(places.elements, Adds ? Effect::add : Effect::write);
    return Scatter<Adds, decltype(array), decltype(indices), decltype(node)>{
        {},
        binder.table(array, places.elements.size(), places.status),
        indices,
        node,
        binder.exec().concurrency() == 1};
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
template <detail::vec::Operand X>
detail::vec::Fetch<X> fetch(X&& scalar) {
  return {std::forward<X>(scalar)};
}

/// Integers are summed in 64 bits.
template <detail::vec::Operand X>
auto sum(X&& x) {
  return detail::vec::reduction<detail::vec::Total>(std::forward<X>(x));
}

template <detail::vec::Operand X, detail::vec::Operand Y>
auto dot(X&& x, Y&& y) {
  return sum(std::forward<X>(x) * std::forward<Y>(y));
}

template <detail::vec::Operand X>
auto norm1(X&& x) {
  return sum(elementwise(detail::vec::Magnitude{}, std::forward<X>(x)));
}

/// Overflows or underflows only if the result does.
template <detail::vec::Operand X>
auto norm2(X&& x) {
  return detail::vec::reduction<detail::vec::Length>(std::forward<X>(x));
}

template <detail::vec::Operand X>
auto norm_max(X&& x) {
  return detail::vec::reduction<detail::vec::Peak>(
      elementwise(detail::vec::Magnitude{}, std::forward<X>(x)));
}

/// An `Extremum`: the first NaN, or else the first of the smallest elements.
template <detail::vec::Operand X>
auto minimum(X&& x) {
  return detail::vec::reduction<detail::vec::Smallest>(std::forward<X>(x));
}

/// An `Extremum`: the first NaN, or else the first of the largest elements.
template <detail::vec::Operand X>
auto maximum(X&& x) {
  return detail::vec::reduction<detail::vec::Largest>(std::forward<X>(x));
}

}  // namespace tilework
