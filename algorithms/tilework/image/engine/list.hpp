// A tuple that kernels can use on every backend.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

#include <utility>

namespace tilework::image::detail {

template <class Head, class... Tail>
struct List {
  Head head;
  List<Tail...> tail;
};

template <class Head>
struct List<Head> {
  Head head;
};

template <class Head, class... Tail>
List<Head, Tail...> list_of(Head head, Tail... tail) {
  if constexpr (sizeof...(Tail) == 0) {
    return {std::move(head)};
  } else {
    return {std::move(head), list_of(std::move(tail)...)};
  }
}

/// Calls `function` with all the items of `list`.
template <class Items, class Function, class... Earlier>
KOKKOS_FORCEINLINE_FUNCTION auto spread(Items& list, const Function& function,
                                        Earlier&... earlier) {
  if constexpr (requires { list.tail; }) {
    return spread(list.tail, function, earlier..., list.head);
  } else {
    return function(earlier..., list.head);
  }
}

/// The same for a function that only the host can call, which nvcc would refuse above.
template <class Items, class Function, class... Earlier>
auto spread_on_host(Items& list, const Function& function, Earlier&... earlier) {
  if constexpr (requires { list.tail; }) {
    return spread_on_host(list.tail, function, earlier..., list.head);
  } else {
    return function(earlier..., list.head);
  }
}

template <int Index, class Items>
KOKKOS_FORCEINLINE_FUNCTION auto& item(Items& list) {
  if constexpr (Index == 0) {
    return list.head;
  } else {
    return item<Index - 1>(list.tail);
  }
}

template <class First, class...>
struct FirstOf {
  using type = First;
};

}  // namespace tilework::image::detail
