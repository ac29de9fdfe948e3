// Vector statements through which a solver's kernels steer one another without the host.
#pragma once

#include <tilework/sparse/engine/run_state.hpp>
#include <tilework/vector.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace tilework::detail::crs {

/// A number in the device's memory, as a `T` in expressions.
template <class T>
struct StoredNumber : VectorExpression {
  const double* address;

  template <class Context, class Call>
  auto bind(Call&, Role) const {
    return detail::mapped(vec::ConvertTo<T>{}, DeviceScalar<double>{{}, address});
  }
};

template <class Step>
struct WhenStep : Step {
  DeviceScalar<int> flag;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, typename Step::Partial& partial) const {
    if (flag.value != 0) Step::template run<N, Stride>(first, partial);
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    visit(self.flag);
    Step::visit_leaves(self, visit);
  }
};

/// Statements that do nothing if a flag in the device's memory is 0. They are not for the tuned CPU
/// executor, which streams an output whether or not it was written.
template <class... Statements>
struct When {
  const int* flag;
  std::tuple<const Statements&...> statements;

  template <class Call>
  auto bind_step(Call& call) const {
    return bind_each(call, std::index_sequence_for<Statements...>{});
  }

  template <class Call, std::size_t... Index>
  auto bind_each(Call& call, std::index_sequence<Index...>) const {
    vec::NoValue results;
    auto step = vec::bind_all<0>(call, results, std::get<Index>(statements)...);
    return WhenStep<decltype(step)>{step, {{}, flag}};
  }
};

template <class... Statements>
When<Statements...> when(const int* flag, const Statements&... statements) {
  return {flag, {statements...}};
}

template <int Count>
struct AddEach {
  using Partial = Pack<double, Count>;

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION static Partial join(const Partial& a, const Partial& b) {
    Partial sums;
    TILEWORK_UNROLL
    for (int k = 0; k < Count; ++k) sums[k] = a[k] + b[k];
    return sums;
  }
};

template <class Sums, class State, class Indices, class... Nodes>
struct SumsStep;

template <class Sums, class State, std::size_t... Index, class... Nodes>
struct SumsStep<Sums, State, std::index_sequence<Index...>, Nodes...> : AddEach<sizeof...(Nodes)>,
                                                                        Argument<Index, Nodes>... {
  static constexpr bool has_result = true;
  static constexpr std::size_t element_bytes = std::max({Nodes::element_bytes...});
  using Partial = Pack<double, sizeof...(Nodes)>;

  State* state;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial& partial) const {
    (vec::Total<element_of<Nodes>>::add(
         partial[Index], vec::Run<Nodes, N, Stride>{Argument<Index, Nodes>::node, first}),
     ...);
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Partial& total) const {
    give_sums(*state, Sums{total[Index]...});
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    (for_each_leaf(self.Argument<Index, Nodes>::node, visit), ...);
  }
};

/// Sums each of `terms`, and gives a `Sums` of them to the state as the kernel ends.
template <class Sums, class State, class... Terms>
struct SumsFor {
  State* state;
  const std::tuple<Terms...>& terms;

  template <class Call>
  auto bind_step(Call& call) const {
    return bind_each(call, std::index_sequence_for<Terms...>{});
  }

  template <class Call, std::size_t... Index>
  auto bind_each(Call& call, std::index_sequence<Index...>) const {
    return SumsStep<Sums, State, std::index_sequence<Index...>, node_of<Call, Terms>...>{
        {}, {call.input(std::get<Index>(terms), vec::an_input)}..., state};
  }
};

}  // namespace tilework::detail::crs
