// Scans the lines of a grid on CPU threads. With a `start` the scans are exclusive.
#pragma once

#include <tilework/scan/cpu_strip.hpp>
#include <tilework/scan/segmented.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace tilework::detail::scan {

/// The head flags of lines that lie end to end.
class LineStarts {
 public:
  explicit LineStarts(const Divisor& length) : length_(length) {
    for (std::size_t i = 0; i < flag_chunk; i += length.value) pattern_ |= std::uint64_t{1} << i;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(std::size_t i) const {
    return length_.split(i).remainder == 0;
  }

  TILEWORK_HOST_INLINE std::uint64_t mask_from(std::size_t at) const {
    const std::size_t past = length_.split(at).remainder;
    const std::size_t first = past == 0 ? 0 : length_.value - past;
    return first < flag_chunk ? pattern_ << first : 0;
  }

 private:
  Divisor length_;
  std::uint64_t pattern_ = 0;
};

/// For lines whose own elements lie close together.
template <class Exec, class In, class T, class Op>
void scan_lines_on_cpu(const Exec& exec, const char* label, const Grid<const In>& in,
                       const Grid<T>& out, const Op& op, const Maybe<T>& start) {
  const std::size_t length = in.length.value;
  const std::size_t size = in.lines * length;
  if constexpr (sums_segments_in_registers<T, Op>) {
    // As one job, short lines share registers, and a large output is streamed.
    const bool pays = length < 256 || is_worth_streaming(size * sizeof(T));
    if (pays && in.packed() != nullptr && out.packed() != nullptr) {
      return run_on_cpu(exec, label,
                        make_job(size, Line<const In, false>{in.data, size},
                                 KeyChanges<LineStarts, IsNoHead>{LineStarts(in.length), {}},
                                 SegmentRule<T, Op>{op, start, start.exists},
                                 dense_sink(Line<T, false>{out.data, size})));
    }
  }
  const auto job_for = [in, out, op, start](std::size_t line, bool is_exclusive) {
    const std::size_t count = in.length.value;
    return make_job(count, Line<const In, true>{&in(line, 0), count, in.stride}, NoFlags{},
                    PrefixRule<T, Op>{op, {start.value, is_exclusive}, is_exclusive},
                    dense_sink(Line<T, true>{&out(line, 0), count, out.stride}));
  };
  const int workers = workers_for(exec, size, CpuTuning<T>::block);
  if (in.lines < std::size_t(workers)) {
    for (std::size_t line = 0; line < in.lines; ++line)
      run_on_cpu(exec, label, job_for(line, start.exists));
    return;
  }
  for_each_worker(exec, label, workers, [&](std::size_t worker) {
    const std::size_t begin = in.lines * worker / workers;
    const std::size_t end = in.lines * (worker + 1) / workers;
    const auto scan_short_lines = [=](auto is_exclusive) {
      for (std::size_t line = begin; line < end; ++line) {
        const auto job = job_for(line, is_exclusive);
        job.scan(0, length, job.rule.start());
      }
    };
    if (length < 64) {  // Too short to pay for a block's set-up.
      return start.exists ? scan_short_lines(std::true_type{})
                          : scan_short_lines(std::false_type{});
    }
    for (std::size_t line = begin; line < end; ++line) {
      const auto job = job_for(line, start.exists);
      CpuScan(job).work(true);
    }
  });
}

/// Threads share the lines if each gets a wide strip. Otherwise they share the bands, which takes
/// another pass for their totals.
template <class Exec, class In, class T, class Op>
void scan_across_on_cpu(const Exec& exec, const char* label, const Grid<const In>& in,
                        const Grid<T>& out, const Op& op, const Maybe<T>& start) {
  using Strip = CpuStrip<In, T, Op>;
  const std::size_t bands = divide_up(in.length.value, Strip::band_steps);
  const std::size_t blocks = in.lines * in.length.value / CpuTuning<T>::block;
  // Where the loop that an element meets could change its bits, the shape alone makes the shares.
  const int workers = rounds_alike<T, Op>
                          ? workers_for(exec, blocks, 1)
                          : static_cast<int>(std::clamp<std::size_t>(blocks, 1, 64));
  const auto share = [&](std::size_t count, std::size_t worker) {
    return Range{count * worker / workers, count * (worker + 1) / workers};
  };
  const auto for_strips = [&](Range lines, const auto& visit) {
    const std::size_t count = lines.end - lines.begin;
    const std::size_t strips = divide_up(count, Strip::most_lines);
    for (std::size_t each = 0; each < strips; ++each) {
      const Range own{lines.begin + count * each / strips,
                      lines.begin + count * (each + 1) / strips};
      Strip strip(in, out, op, start, own);
      visit(strip, own.begin);
    }
  };
  const bool shares_lines = workers == 1 || bands < std::size_t(workers) ||
                            in.lines * sizeof(T) >= workers * Strip::wide_bytes;
  std::optional<Scratch<Exec>> scratch;
  T* totals = nullptr;
  if (!shares_lines) {
    const std::size_t folded = share(bands, workers - 1).begin;
    totals = scratch.emplace(exec).template get<T>("tilework::scan::bands", folded * in.lines);
    for_each_worker(exec, label, workers, [&](int worker) {
      for_strips({0, in.lines}, [&](Strip& strip, std::size_t line) {
        const Range own = share(folded, worker);
        for (std::size_t band = own.begin; band < own.end; ++band)
          strip.fold(band, totals + band * in.lines + line);
      });
    });
  }
  for_each_worker(exec, label, workers, [&](int worker) {
    const Range own = shares_lines ? Range{0, bands} : share(bands, worker);
    for_strips(shares_lines ? share(in.lines, worker) : Range{0, in.lines},
               [&](Strip& strip, std::size_t line) {
                 for (std::size_t band = 0; band < own.begin; ++band)
                   strip.skip(totals + band * in.lines + line);
                 for (std::size_t band = own.begin; band < own.end; ++band) strip.scan(band);
               });
  });
}

}  // namespace tilework::detail::scan
