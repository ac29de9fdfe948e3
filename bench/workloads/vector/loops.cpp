// Peers of the vector workloads: plain Kokkos loops, and the standard library on one thread.
#include <algorithm>
#include <numeric>

#include "problems.hpp"

namespace tilework::bench::vectors {
namespace {

template <class Operation, class T>
struct Loop {
  T* x;
  T* y;
  T* z;
  T* w;
  T a, b, c;

  KOKKOS_INLINE_FUNCTION void operator()(std::size_t i) const {
    if constexpr (std::is_same_v<Operation, Copy>) y[i] = x[i];
    if constexpr (std::is_same_v<Operation, Fill>) x[i] = a;
    if constexpr (std::is_same_v<Operation, ScaledCopy>) y[i] = a * x[i];
    if constexpr (std::is_same_v<Operation, Axpy>) y[i] += a * x[i];
    if constexpr (std::is_same_v<Operation, Add>) z[i] = x[i] + y[i];
    if constexpr (std::is_same_v<Operation, Triad>) z[i] = x[i] + a * y[i];
  }
};

template <class Operation, class T>
struct SummingLoop {
  Loop<Operation, T> v;

  KOKKOS_INLINE_FUNCTION void operator()(std::size_t i, T& sum) const {
    if constexpr (std::is_same_v<Operation, Dot>) {
      sum += v.x[i] * v.y[i];
    } else {
      const T element = v.a * v.x[i] + v.b * v.y[i] + v.c * v.z[i];
      v.w[i] = element;
      sum += element * element;
    }
  }
};

template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::size_t>>;

template <class Operation, class Exec, class T>
void run_loop(Operands<Exec, T>& p) {
  const Loop<Operation, T> loop{p.x.data(), p.y.data(), p.z.data(), p.w.data(), p.a, p.b, p.c};
  if constexpr (std::is_same_v<Operation, Dot> || std::is_same_v<Operation, Fused>) {
    T sum = 0;
    Kokkos::parallel_reduce("loop", Range<Exec>(p.exec, 0, p.size), SummingLoop<Operation, T>{loop},
                            Kokkos::Sum<T>(sum));
    p.result = std::is_same_v<Operation, Dot> ? sum : std::sqrt(sum);
  } else {
    Kokkos::parallel_for("loop", Range<Exec>(p.exec, 0, p.size), loop);
  }
}

template <class T>
struct FindLargest {
  using Reducer = Kokkos::MaxLoc<T, std::size_t>;
  const T* x;

  KOKKOS_INLINE_FUNCTION void operator()(std::size_t i, typename Reducer::value_type& best) const {
    if (x[i] <= best.val) return;
    best.val = x[i];
    best.loc = i;
  }
};

template <class Exec, class T>
void run_max_loc(Operands<Exec, T>& p) {
  using Reducer = typename FindLargest<T>::Reducer;
  typename Reducer::value_type best;
  Kokkos::parallel_reduce("loop", Range<Exec>(p.exec, 0, p.size), FindLargest<T>{p.x.data()},
                          Reducer(best));
  p.result = best.val;
  p.index = best.loc;
}

template <class Operation>
auto with_loop(const char* call) {
  return workload<Operation>().peer("kokkos_loop", call, [](auto& p) { run_loop<Operation>(p); });
}

[[maybe_unused]] const bool loops_are_registered = [] {
  with_loop<Copy>("parallel_for: y(i) = x(i)")
      .peer("kokkos", "Kokkos::deep_copy(exec, y, x)",
            [](auto& p) { Kokkos::deep_copy(p.exec, p.y, p.x); })
      .peer<On::serial>("std", "std::copy_n",
                        [](auto& p) { std::copy_n(p.x.data(), p.size, p.y.data()); });
  with_loop<Fill>("parallel_for: x(i) = a").peer<On::serial>("std", "std::fill_n", [](auto& p) {
    std::fill_n(p.x.data(), p.size, p.a);
  });
  with_loop<ScaledCopy>("parallel_for: y(i) = a * x(i)");
  with_loop<Axpy>("parallel_for: y(i) += a * x(i)")
      .peer<On::serial>("std", "std::transform", [](auto& p) {
        std::transform(p.x.data(), p.x.data() + p.size, p.y.data(), p.y.data(),
                       [a = p.a](auto x, auto y) { return a * x + y; });
      });
  with_loop<Add>("parallel_for: z(i) = x(i) + y(i)");
  with_loop<Triad>("parallel_for: z(i) = x(i) + a * y(i)");
  with_loop<Dot>("parallel_reduce: sum += x(i) * y(i)")
      .peer<On::serial>("std", "std::transform_reduce", [](auto& p) {
        p.result = std::transform_reduce(p.x.data(), p.x.data() + p.size, p.y.data(), 0 * p.a);
      });
  with_loop<Fused>("one parallel_reduce that writes w and sums its squares");
  workload<Maximum>().peer("kokkos_loop", "parallel_reduce with Kokkos::MaxLoc",
                           [](auto& p) { run_max_loc(p); });
  return true;
}();

}  // namespace
}  // namespace tilework::bench::vectors
