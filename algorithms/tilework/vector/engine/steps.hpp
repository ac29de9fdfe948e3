// The statements of one kernel, as it holds them. An executor sees them as a single step.
//
// `step.run<N, Stride>(first, partial)` does the work for N elements that lie Stride apart. If the
// step `has_result`, the executor joins all partials and gives the outcome to `finish`, once.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/vector/engine/cells.hpp>
#include <tilework/vector/engine/reducers.hpp>

#include <cstdint>

namespace tilework::detail::vec {

struct WithoutPartial {
  static constexpr bool has_result = false;
  struct Partial {};

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION static Partial join(Partial, Partial) { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION void finish(Partial) const {}
};

template <class Elements, class Indices>
using IndexedNode = Mapped<Table<Elements>, Argument<0, Indices>>;

template <class Node>
inline constexpr bool is_indexed_by_array = false;
template <class Elements, InMemory Indices>
inline constexpr bool is_indexed_by_array<IndexedNode<Elements, Indices>> = true;

/// Whether `N` indices from `first` on are all in range. Negative ones count as the largest.
template <int N, class Elements, class Indices>
KOKKOS_FORCEINLINE_FUNCTION bool holds_run(const IndexedNode<Elements, Indices>& indexed,
                                           std::size_t first) {
  using Index = decltype(+indexed.node(first));
  using Unsigned = std::make_unsigned_t<Index>;
  Unsigned largest = 0;
  for (int k = 0; k < N; ++k) largest = greater(largest, Unsigned(indexed.node(first + k)));
  return indexed.function.holds(Index(largest));
}

template <class Elements, class Indices>
KOKKOS_FORCEINLINE_FUNCTION Mapped<Elements, Argument<0, Indices>> unchecked(
    const IndexedNode<Elements, Indices>& indexed) {
  return {{indexed.node}, indexed.function.elements};
}

TILEWORK_BEGIN_VECTOR_LOOPS
template <class Target, class Source>
struct Store : WithoutPartial {
  using T = element_of<Target>;
  static constexpr std::size_t element_bytes =
      std::max(Target::element_bytes, Source::element_bytes);

  Target target;
  Source source;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial&) const {
    if constexpr (Stride == 1 && N > 16) {
      if constexpr (is_indexed_by_array<Source>) {
        // A loop without checks keeps more loads in flight.
        if (holds_run<N>(source, first)) return store_in_loop<N>(unchecked(source), first);
      }
      store_in_loop<N>(source, first);
    } else {
      // No load may pass a store that could alias it, so all loads go first. That is also how a
      // CPU vectorises a loop so short that it is unrolled.
      T values[N];
      TILEWORK_UNROLL
      for (int k = 0; k < N; ++k) values[k] = static_cast<T>(source(first + k * Stride));
      TILEWORK_UNROLL
      for (int k = 0; k < N; ++k) target(first + k * Stride) = values[k];
    }
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.target, visit);
    for_each_leaf(self.source, visit);
  }

  template <int N, class Node>
  KOKKOS_FORCEINLINE_FUNCTION void store_in_loop(const Node& node, std::size_t first) const {
    TILEWORK_INDEPENDENT_ITERATIONS
    TILEWORK_UNROLL_IN_PART
    for (int k = 0; k < N; ++k) target(first + k) = static_cast<T>(node(first + k));
  }
};
TILEWORK_END_VECTOR_LOOPS

template <bool Adds, class Elements, class Indices, class Source>
struct Scatter : WithoutPartial {
  static constexpr std::size_t element_bytes =
      std::max(Indices::element_bytes, Source::element_bytes);

  Table<Elements> table;
  Indices indices;
  Source source;
  bool has_one_thread;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial&) const {
    if constexpr (!Adds && Stride == 1) {
      // A CPU's loads pass its stores by themselves.
      TILEWORK_UNROLL_IN_PART
      for (int k = 0; k < N; ++k) load_and_scatter<1, 1>(first + k);
    } else {
      load_and_scatter<N, Stride>(first);
    }
  }

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void load_and_scatter(std::size_t first) const {
    using T = element_of<Elements>;
    element_of<Indices> places[N];
    T values[N];
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      places[k] = indices(first + k * Stride);
      values[k] = static_cast<T>(source(first + k * Stride));
      // A CPU's atomic would wait for each line in turn.
      if (Adds && table.holds(places[k])) prefetch_on_cpu(&table.elements(places[k]));
    }
    TILEWORK_UNROLL
    for (int k = 0; k < N; ++k) {
      if (!table.admits(places[k])) continue;
      T& element = table.elements(places[k]);
      if constexpr (!Adds) {
        element = values[k];
      } else if (has_one_thread) {
        element += values[k];
      } else {
        Kokkos::atomic_add(&element, values[k]);
      }
    }
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.indices, visit);
    for_each_leaf(self.source, visit);
  }
};

template <class Reducer, class Source, class Result>
struct Reduce : Reducer {
  static constexpr bool has_result = true;
  /// A function of positions reads arrays that nobody sees, and likely of its result's type.
  static constexpr std::size_t element_bytes =
      Source::element_bytes == 1 && std::is_floating_point_v<element_of<Source>>
          ? sizeof(element_of<Source>)
          : Source::element_bytes;
  using Partial = typename Reducer::Partial;

  Source source;
  Result* result;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial& partial) const {
    if constexpr (reads_cells<Source>) {
      const auto loaded = vec::load_run<N, Stride>(source, first);
      Reducer::add(partial, Run<decltype(loaded), N, 1>{loaded, 0});
    } else {
      Reducer::add(partial, Run<Source, N, Stride>{source, first});
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Partial& total) const {
    *result = static_cast<Result>(Reducer::finish(total));
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.source, visit);
  }
};

/// Stores an expression of scalars alone.
template <class Source, class Result>
struct StoreScalar : WithoutPartial {
  static_assert(Source::is_scalar, "A scalar takes a reduction or an expression of scalars.");
  static constexpr bool has_result = true;
  static constexpr std::size_t element_bytes = 1;

  Source source;
  Result* result;

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t, Partial&) const {}

  KOKKOS_FORCEINLINE_FUNCTION void finish(Partial) const {
    *result = static_cast<Result>(source(0));
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.source, visit);
  }
};

template <class Head, class Rest>
struct Sequence {
  static constexpr bool has_result = Head::has_result || Rest::has_result;
  static constexpr std::size_t element_bytes = std::max(Head::element_bytes, Rest::element_bytes);

  struct Partial {
    TILEWORK_MAY_BE_EMPTY typename Head::Partial head;
    TILEWORK_MAY_BE_EMPTY typename Rest::Partial rest;
  };

  Head head;
  Rest rest;

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() {
    return {Head::identity(), Rest::identity()};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Partial join(const Partial& a, const Partial& b) {
    return {Head::join(a.head, b.head), Rest::join(a.rest, b.rest)};
  }

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t first, Partial& partial) const {
    head.template run<N, Stride>(first, partial.head);
    rest.template run<N, Stride>(first, partial.rest);
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Partial& total) const {
    head.finish(total.head);
    rest.finish(total.rest);
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.head, visit);
    for_each_leaf(self.rest, visit);
  }
};

}  // namespace tilework::detail::vec
