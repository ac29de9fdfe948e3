// How work is split over CPU threads.
#pragma once

#include <tilework/core/executor.hpp>

#include <cstddef>
#include <type_traits>

namespace tilework::detail {

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

struct Range {
  std::size_t begin;
  std::size_t end;

  KOKKOS_INLINE_FUNCTION std::size_t size() const { return end - begin; }
  bool holds(std::size_t i) const { return begin <= i && i < end; }

  /// One of `parts` parts, whose sizes differ by at most one.
  KOKKOS_INLINE_FUNCTION Range share(std::size_t part, std::size_t parts) const {
    if (parts == 1) return *this;
    return {begin + size() * part / parts, begin + size() * (part + 1) / parts};
  }
};

/// How many CPU threads a job of `work` is worth, if each should get at least `least_each`.
template <class Exec>
int workers_for(const Exec& exec, std::size_t work, std::size_t least_each) {
  const std::size_t worth = work / least_each;
  if (worth < 2) return 1;
  const std::size_t threads = exec.concurrency();
  return static_cast<int>(worth < threads ? worth : threads);
}

/// A kernel's body by reference, so that Kokkos' launch is compiled once for all CPU kernels.
struct ErasedBody {
  const void* body;
  void (*call)(const void*, int);
  void operator()(int worker) const { call(body, worker); }
};

TILEWORK_BEGIN_VECTOR_LOOPS
template <class Body>
TILEWORK_NO_INLINE void call_erased(const void* body, int worker) {
  (*static_cast<const Body*>(body))(worker);
}
TILEWORK_END_VECTOR_LOOPS

template <class Exec>
TILEWORK_NO_INLINE void launch_erased(const Exec& exec, const char* label, int workers,
                                      ErasedBody body) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
  Kokkos::parallel_for(label, Policy(exec, 0, workers, Kokkos::ChunkSize(1)), body);
}

/// Calls `body(worker)` for each worker, on a CPU thread each where there are enough, and returns
/// when all have. One worker runs on the calling thread, without the cost of a launch. Workers may
/// run one after another, so none may wait for one that has not started.
template <class Exec, class Body>
void for_each_worker(const Exec& exec, const char* label, int workers, const Body& body) {
  static_assert(is_cpu<Exec>);
  const ErasedBody erased{&body, call_erased<Body>};
  if (workers == 1) {
    run_as_kernel(exec, label, [&] { erased(0); });
  } else {
    launch_erased(exec, label, workers, erased);
  }
}

/// The same with `body(range)`, for each worker's share of `count` items that is not empty.
template <class Exec, class Body>
void for_each_share(const Exec& exec, const char* label, int workers, std::size_t count,
                    const Body& body) {
  for_each_worker(exec, label, workers, [&](int worker) {
    const Range own = Range{0, count}.share(worker, workers);
    if (own.size() != 0) body(own);
  });
}

}  // namespace tilework::detail
