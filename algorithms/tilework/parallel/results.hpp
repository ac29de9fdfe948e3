// The results that Kokkos' calls take: a variable, a View of rank 0, or a reducer.
#pragma once

#include <tilework/core/views.hpp>
#include <tilework/operands/call.hpp>
#include <tilework/parallel/folds.hpp>

#include <type_traits>

namespace tilework::detail::parallel {

template <class T>
concept NamesReducer = requires {
  typename T::reducer;
};

/// What an argument's value is, where it goes, and whether Kokkos has fenced when it returns.
/// `Value` is void for an argument that only Kokkos takes.
template <class Variable>
struct Result {
  using Value = Variable;
  using Memory = Kokkos::HostSpace;

  static Value* address(Variable& variable) { return &variable; }
  static bool fences(const Variable&) { return true; }
};

template <KokkosView View>
struct Result<View> {
  using Value = std::conditional_t<rank_of<View> == 0, typename View::value_type, void>;
  using Memory = typename View::memory_space;

  static Value* address(const View& view) { return view.data(); }
  static bool fences(const View&) { return false; }
};

template <NamesReducer Reducer>
struct Result<Reducer> {
  using View = typename Reducer::result_view_type;
  using Value = std::conditional_t<
      std::is_same_v<typename Reducer::reducer, std::remove_cv_t<Reducer>> &&
          std::is_same_v<typename View::value_type, typename Reducer::value_type>,
      typename View::value_type, void>;
  using Memory = typename View::memory_space;

  static Value* address(Reducer& reducer) { return reducer.view().data(); }
  static bool fences([[maybe_unused]] const Reducer& reducer) {
    if constexpr (requires { reducer.references_scalar(); }) {
      return reducer.references_scalar();
    } else {
      return true;
    }
  }
};

template <class Argument>
using ValueIn = typename Result<Argument>::Value;

template <class Space, class Argument>
inline constexpr bool reaches =
    Kokkos::SpaceAccessibility<Space, typename Result<Argument>::Memory>::accessible;

template <class Argument>
inline constexpr bool is_on_host = reaches<Kokkos::HostSpace, Argument>;

/// Whether it is certain how Kokkos folds this result.
template <class Functor, class Tag, class Argument>
constexpr bool is_plain_result() {
  if constexpr (NamesReducer<Argument>) {
    return LacksSpecialNames<Functor> && NamesNoOtherValue<Functor, ValueIn<Argument>> &&
           FoldsPlainly<std::remove_cv_t<Argument>, void, ValueIn<Argument>>;
  } else {
    return FoldsPlainly<Functor, Tag, ValueIn<Argument>>;
  }
}

/// The same for one of several results. Kokkos sums those without a reducer from their
/// reduction_identity, which for a class may differ from its default value.
template <class Functor, class Tag, class Argument>
constexpr bool is_plain_part() {
  if constexpr (!is_plain_result<Functor, Tag, Argument>() || !is_on_host<Argument>) {
    return false;
  } else if constexpr (NamesReducer<Argument>) {
    return LacksFinal<std::remove_cv_t<Argument>>;
  } else {
    return LacksSpecialNames<Functor> && std::is_arithmetic_v<ValueIn<Argument>>;
  }
}

template <class Functor, class Tag, class Head, class... Rest>
auto fold_for([[maybe_unused]] Head& head, Rest&... rest) {
  if constexpr (sizeof...(Rest) != 0) {
    using Pair =
        FoldPair<decltype(fold_for<Functor, Tag>(head)), decltype(fold_for<Functor, Tag>(rest...))>;
    return Pair{fold_for<Functor, Tag>(head), fold_for<Functor, Tag>(rest...)};
  } else if constexpr (NamesReducer<Head>) {
    return ReducerFold<std::remove_cv_t<Head>>{head};
  } else {
    return OwnFold<Functor, Tag, ValueIn<Head>>{};
  }
}

template <class Value, class Head, class... Rest>
void store_on_host(const Value& value, Head& head, Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    *Result<Head>::address(head) = value;
  } else {
    parallel::store_on_host(value.head, head);
    parallel::store_on_host(value.rest, rest...);
  }
}

/// Calls `run(place)`, which queues the kernels that leave a `Value` there, and brings that to the
/// results. Without results, the place is null.
template <class Value, class Exec, class Run, class... Arguments>
void deliver(Call<Exec>& call, const Run& run, Arguments&... results) {
  using Space = typename Exec::execution_space;
  if constexpr (sizeof...(Arguments) == 0) {
    run(static_cast<Value*>(nullptr));
  } else if constexpr (sizeof...(Arguments) == 1 && (reaches<Space, Arguments> && ...)) {
    run(Result<Arguments>::address(results)...);
    if (!is_cpu<Exec> && (Result<Arguments>::fences(results) || ...)) {
      detail::fence(call.exec(), call.label());
    }
  } else {
    Value value = Value();
    run(call.returned(value));
    call.finish();
    parallel::store_on_host(value, results...);
  }
}

}  // namespace tilework::detail::parallel
