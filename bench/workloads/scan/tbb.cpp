// Peer of the scan workloads: oneTBB.
#include <tbb/blocked_range.h>
#include <tbb/parallel_scan.h>
#include <tbb/task_arena.h>

#include <functional>
#include <memory>

#include "problems.hpp"

namespace tilework::bench::scan {
namespace {

template <bool IsExclusive, class T>
auto tbb_sums(int threads, const T* in, T* out, std::size_t size) {
  return [=, arena = std::make_shared<tbb::task_arena>(threads)] {
    using Range = tbb::blocked_range<std::size_t>;
    const auto body = [=](const Range& range, T sum, bool is_final) {
      const std::size_t end = range.end();
      if (!is_final) {
        for (std::size_t i = range.begin(); i < end; ++i) sum += in[i];
        return sum;
      }
      T* const to = out;
      const T* const from = in;
      for (std::size_t i = range.begin(); i < end; ++i) {
        const T before = sum;
        sum += from[i];
        to[i] = IsExclusive ? before : sum;
      }
      return sum;
    };
    arena->execute([&] { tbb::parallel_scan(Range(0, size), T{}, body, std::plus<T>{}); });
  };
}

const auto tbb_inclusive =
    InclusiveWorkload("scan.inclusive").threaded_peer("tbb", "tbb::parallel_scan", [](auto& p) {
      return tbb_sums<false>(p.c.threads, p.from.data(), p.to.data(), p.c.size);
    });

const auto tbb_exclusive =
    ExclusiveWorkload("scan.exclusive").threaded_peer("tbb", "tbb::parallel_scan", [](auto& p) {
      return tbb_sums<true>(p.c.threads, p.from.data(), p.to.data(), p.c.size);
    });

}  // namespace
}  // namespace tilework::bench::scan
