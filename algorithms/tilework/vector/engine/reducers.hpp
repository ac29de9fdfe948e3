// The arithmetic of sums, norms and extrema, for every executor.
//
// A reducer's `add` takes a `Run` into a `Partial`, `join` merges two of those, and `finish` makes
// the result. A run is folded as a tree, which vectorises without licence to reorder and loses few
// digits; the partial sums of floats are doubles.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/operands/arithmetic.hpp>

#include <cmath>
#include <cstdint>
#include <limits>

namespace tilework {

/// A smallest or largest element, and where it first occurs.
template <class T>
struct Extremum {
  /// The index in the result for no elements.
  static constexpr std::size_t nowhere = ~std::size_t{0};

  T value;
  std::size_t index;
};

namespace detail::vec {

/// `N` elements of an expression, `Step` apart. `N` is a power of two.
template <class Node, int N, int Step>
struct Run {
  static constexpr int size = N;

  const Node& node;
  std::size_t first;

  KOKKOS_FORCEINLINE_FUNCTION element_of<Node> operator[](int k) const {
    return node(first + k * Step);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::size_t index(int k) const { return first + k * Step; }
};

template <class T>
struct ConvertTo {
  template <class From>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(From value) const {
    return static_cast<T>(value);
  }
};

/// Combines `N` terms that lie `Apart`, from `term(values[k])` on, as a tree.
template <int N, int Apart, class Values, class Term, class Combine>
KOKKOS_FORCEINLINE_FUNCTION auto tree(const Values& values, int k, Term term, Combine combine) {
  if constexpr (N == 1) {
    return term(values[k]);
  } else {
    return combine(tree<N / 2, Apart>(values, k, term, combine),
                   tree<N / 2, Apart>(values, k + N / 2 * Apart, term, combine));
  }
}

/// Combines `term(values[k])` for k below `N`.
template <int N, class Values, class Term, class Combine>
KOKKOS_FORCEINLINE_FUNCTION auto fold(const Values& values, Term term, Combine combine) {
  if constexpr (N <= 2) {
    return tree<N, 1>(values, 0, term, combine);
  } else {
    // GCC vectorises only the first level, so that takes a CPU's long run down to one register.
    constexpr int lanes = N > 16 ? N / 16 : N / 4;
    using T = decltype(term(values[0]));
    T folded[lanes];
    TILEWORK_UNROLL
    for (int k = 0; k < lanes; ++k) folded[k] = tree<N / lanes, lanes>(values, k, term, combine);
    return fold<lanes>(folded, ConvertTo<T>{}, combine);
  }
}

using math::Add;

/// A term of a dot product, in which integers have 64 bits.
struct WideProduct {
  template <class A, class B>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(A a, B b) const {
    if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
      constexpr bool is_signed =
          std::is_signed_v<A> || std::is_signed_v<B> || std::is_signed_v<decltype(a * b)>;
      using Wide = std::conditional_t<is_signed, std::int64_t, std::uint64_t>;
      return static_cast<Wide>(a) * static_cast<Wide>(b);
    } else {
      return a * b;
    }
  }
};

template <class T>
struct Total {
  static_assert(std::is_arithmetic_v<T>, "A sum needs elements that are built-in numbers.");
  using Integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using Result = std::conditional_t<std::is_floating_point_v<T>, T, Integer>;
  using Partial = std::conditional_t<std::is_same_v<T, float>, double, Result>;

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() { return 0; }
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static void add(Partial& partial, const Values& run) {
    partial += fold<Values::size>(run, ConvertTo<Result>{}, Add{});
  }
  KOKKOS_FORCEINLINE_FUNCTION static Partial join(Partial a, Partial b) { return a + b; }
  KOKKOS_FORCEINLINE_FUNCTION static Partial finish(Partial partial) { return partial; }
};

template <class T>
struct RealTotal : Total<T> {
  static_assert(std::is_floating_point_v<T>, "A norm needs floating-point elements.");
};

/// A NaN, or else the largest or smallest element.
template <class T, bool Largest>
struct Bound {
  static_assert(std::is_arithmetic_v<T>, "An extremum needs elements that are built-in numbers.");
  using Op = std::conditional_t<Largest, Maximum, Minimum>;
  using Result = T;
  using Partial = T;

  KOKKOS_FORCEINLINE_FUNCTION static T identity() { return end_of_range<T, !Largest>; }
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static void add(T& partial, const Values& run) {
    partial = join(partial, fold<Values::size>(run, ConvertTo<T>{}, Op{}));
  }
  KOKKOS_FORCEINLINE_FUNCTION static T join(T a, T b) { return Op{}(a, b); }
  KOKKOS_FORCEINLINE_FUNCTION static T finish(T partial) { return partial; }
};

template <class T>
using LowerBound = Bound<T, false>;
template <class T>
using UpperBound = Bound<T, true>;

/// The largest of elements that are not negative.
template <class T>
struct Peak : UpperBound<T> {
  static_assert(std::is_floating_point_v<T>, "A norm needs floating-point elements.");

  KOKKOS_FORCEINLINE_FUNCTION static T identity() { return 0; }
};

template <class T>
struct ScaledSquare {
  T scale;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(T value) const {
    TILEWORK_KEEP_GROUPING
    return (value * scale) * (value * scale);
  }
};

template <class Wide, class Values>
KOKKOS_FORCEINLINE_FUNCTION Wide sum_of_squares(const Values& run, Wide scale) {
  return fold<Values::size>(run, ScaledSquare<Wide>{scale}, Add{});
}

/// The 2-norm. A run whose squares overflow or underflow is summed again, in a wider type or
/// scaled.
template <class T>
struct Length {
  static_assert(std::is_same_v<T, float>, "The 2-norm needs elements of float or double.");
  using Result = float;
  using Partial = double;

  KOKKOS_FORCEINLINE_FUNCTION static double identity() { return 0; }
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static void add(double& partial, const Values& run) {
    const float squares = sum_of_squares(run, 1.0F);
    partial += squares > 0x1p-90F && squares < 0x1p120F ? squares : sum_of_squares(run, 1.0);
  }
  KOKKOS_FORCEINLINE_FUNCTION static double join(double a, double b) { return a + b; }
  KOKKOS_FORCEINLINE_FUNCTION static double finish(double partial) { return std::sqrt(partial); }
};

template <>
struct Length<double> {
  static constexpr double up = 0x1p600;
  static constexpr double down = 0x1p-600;
  using Result = double;

  struct Partial {
    double tiny;  ///< Squares of elements times `up`.
    double plain;
    double huge;  ///< Squares of elements times `down`.
  };

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() { return {}; }

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static void add(Partial& partial, const Values& run) {
    const double squares = sum_of_squares(run, 1.0);
    const bool is_tiny = squares < 0x1p-900;
    const bool is_huge = squares > 0x1p900;
    const double sum = is_tiny || is_huge ? sum_of_squares(run, is_tiny ? +up : +down) : squares;
    partial = join(partial, {is_tiny ? sum : 0, is_tiny || is_huge ? 0 : sum, is_huge ? sum : 0});
    if (assumes_finite && is_nan(squares)) partial.plain = squares;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Partial join(const Partial& a, const Partial& b) {
    return {a.tiny + b.tiny, a.plain + b.plain, a.huge + b.huge};
  }

  KOKKOS_FORCEINLINE_FUNCTION static double finish(const Partial& sums) {
    TILEWORK_KEEP_GROUPING
    if (const double all = sums.tiny + sums.plain + sums.huge; is_nan(all)) return all;
    if (sums.huge != 0) return std::sqrt(sums.huge + sums.plain * down * down) * up;
    if (sums.plain != 0) return std::sqrt(sums.plain + sums.tiny * down * down);
    return std::sqrt(sums.tiny) * down;
  }
};

/// The first NaN, or else the first of the largest or smallest elements.
template <class T, bool Largest>
struct Extreme {
  static_assert(std::is_arithmetic_v<T>, "An extremum needs elements that are built-in numbers.");
  using Result = Extremum<T>;
  using Partial = Extremum<T>;

  /// An integer that vectorises beside `T`.
  using Lane = std::conditional_t<sizeof(T) == 8, std::int64_t, int>;

  /// 1 for a NaN or a value beyond the mark.
  struct Passes {
    T mark;

    KOKKOS_FORCEINLINE_FUNCTION Lane operator()(T value) const {
      if (assumes_finite && is_nan(value)) return 1;
      return (Largest ? value <= mark : value >= mark) ? 0 : 1;
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION static bool beats(T a, T b) { return Passes{b}(a) && !is_nan(b); }

  KOKKOS_FORCEINLINE_FUNCTION static Partial identity() {
    return {end_of_range<T, !Largest>, Partial::nowhere};
  }

  /// Runs come in the order of their indices.
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static void add(Partial& best, const Values& run) {
    if (best.index == Partial::nowhere) best.index = run.index(0);
    if (is_nan(best.value) || fold<Values::size>(run, Passes{best.value}, Add{}) == 0) return;
    constexpr int size = Values::size;
    T values[size];
    TILEWORK_UNROLL
    for (int k = 0; k < size; ++k) values[k] = run[k];
    const T extreme =
        fold<size>(values, ConvertTo<T>{}, std::conditional_t<Largest, Maximum, Minimum>{});
    int first = size;
    TILEWORK_UNROLL
    for (int k = 0; k < size; ++k) {
      // With -ffast-math anything may equal a NaN, so NaNs rank before all places.
      const int place = is_nan(values[k]) ? k - size : values[k] == extreme ? k : size;
      first = place < first ? place : first;
    }
    best = {extreme, run.index(first < 0 ? first + size : first)};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Partial join(Partial a, Partial b) {
    const bool b_wins = beats(b.value, a.value) || (!beats(a.value, b.value) && b.index < a.index);
    return {b_wins ? b.value : a.value, b_wins ? b.index : a.index};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Partial finish(const Partial& best) { return best; }
};

template <class T>
using Smallest = Extreme<T, false>;
template <class T>
using Largest = Extreme<T, true>;

}  // namespace detail::vec
}  // namespace tilework
