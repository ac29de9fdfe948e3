// Runs a scan job on any backend, through Kokkos' parallel_scan.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/scan/job.hpp>

#include <cstddef>

namespace tilework::detail::scan {

template <class Job>
struct PlainScan {
  static constexpr std::size_t chunk = 16;
  using State = typename Job::State;

  /// The state of some adjacent chunks. Kokkos' backends differ in which operand of a join is the
  /// earlier one, so a span says where it lies.
  struct Span {
    Words<State> state;
    std::size_t end;  ///< 0 for no chunks.
  };
  using value_type = Span;

  Job job;

  KOKKOS_FUNCTION void init(Span& span) const { span = {}; }

  KOKKOS_FUNCTION void join(JoinOperand<Span>& into, const JoinOperand<Span>& from) const {
    const Span a = const_cast<Span&>(into);
    const Span b = const_cast<const Span&>(from);
    const Span& earlier = a.end < b.end ? a : b;
    Span later = a.end < b.end ? b : a;
    if (earlier.end != 0) {
      later.state = Words<State>::of(job.rule(earlier.state.value(), later.state.value()));
    }
    const_cast<Span&>(into) = later;
  }

  KOKKOS_FUNCTION void operator()(std::size_t index, Span& span, bool is_final) const {
    const auto start = job.rule.start();
    const std::size_t begin = index * chunk;
    const std::size_t end = begin + chunk < job.size ? begin + chunk : job.size;
    if (begin == end) {
      if (is_final) job.finish(start.value);
      return;
    }
    const State own = job.reduce(begin, end);
    if (is_final) {
      const State last =
          job.scan(begin, end, index == 0 ? start : Maybe<State>{span.state.value(), true});
      if (end == job.size) job.finish(last);
    }
    const Span next{Words<State>::of(index == 0 ? start.then(own, job.rule) : own), end};
    join(span, next);
  }
};

template <class Exec, class Job>
void run_plain(const Exec& exec, const char* label, const Job& job) {
  using Policy =
      Kokkos::RangePolicy<typename Exec::execution_space, Kokkos::IndexType<std::size_t>>;
  const std::size_t chunks = job.size == 0 ? 1 : divide_up(job.size, PlainScan<Job>::chunk);
  Kokkos::parallel_scan(label, Policy(exec, 0, chunks), PlainScan<Job>{job});
}

}  // namespace tilework::detail::scan
