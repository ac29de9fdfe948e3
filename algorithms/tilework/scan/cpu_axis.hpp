// Scans the lines of a grid on CPU threads. With a `start` the scans are exclusive.
#pragma once

#include <tilework/scan/cpu_strip.hpp>
#include <tilework/scan/segmented.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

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

/// One of `parts` equal parts of a range.
inline Range share_of(Range whole, std::size_t part, std::size_t parts) {
  const std::size_t count = whole.end - whole.begin;
  return {whole.begin + count * part / parts, whole.begin + count * (part + 1) / parts};
}

/// To wake one thread takes as long as to wake all.
template <class T, class Exec>
int workers_for_grid(const Exec& exec, const Grid<T>& grid) {
  return grid.lines * grid.length.value < 2 * CpuTuning<T>::block ? 1 : exec.concurrency();
}

/// For lines whose own elements lie close together. Threads share the lines, if there are enough.
template <class Exec, class In, class T, class Op>
void scan_lines_on_cpu(const Exec& exec, const char* label, const Grid<const In>& in,
                       const Grid<T>& out, const Op& op, const Maybe<T>& start) {
  const std::size_t length = in.length.value;
  const auto job_for = [in, out, op, start](std::size_t line, bool is_exclusive) {
    const std::size_t count = in.length.value;
    return make_job(count, Line<const In, true>{&in(line, 0), count, in.stride}, NoFlags{},
                    PrefixRule<T, Op>{op, {start.value, is_exclusive}, is_exclusive},
                    dense_sink(Line<T, true>{&out(line, 0), count, out.stride}));
  };
  if (in.lines < std::size_t(workers_for(exec, length, 4 * CpuTuning<T>::block))) {
    for (std::size_t line = 0; line < in.lines; ++line)
      run_on_cpu(exec, label, job_for(line, start.exists));
    return;
  }
  const auto workers =
      static_cast<int>(std::min<std::size_t>(workers_for_grid(exec, out), in.lines));
  for_each_worker(exec, label, workers, [&](int worker) {
    const Range own = share_of({0, in.lines}, worker, workers);
    if constexpr (std::is_integral_v<T> && sums_segments_in_registers<T, Op>) {
      // As one job, short lines share registers, and a large output is streamed.
      const bool pays = length < 256 || is_worth_streaming(in.lines * length * sizeof(T));
      if (pays && in.packed() != nullptr && out.packed() != nullptr) {
        const std::size_t size = (own.end - own.begin) * length;
        const auto job = make_job(size, Line<const In, false>{&in(own.begin, 0), size},
                                  KeyChanges<LineStarts, IsNoHead>{LineStarts(in.length), {}},
                                  SegmentRule<T, Op>{op, start, start.exists},
                                  dense_sink(Line<T, false>{&out(own.begin, 0), size}));
        return CpuScan(job, workers).work(true);
      }
    }
    const auto scan_short_lines = [=](auto is_exclusive) {
      for (std::size_t line = own.begin; line < own.end; ++line) {
        const auto job = job_for(line, is_exclusive);
        job.scan(0, length, job.rule.start());
      }
    };
    if (length < 64) {  // Too short to pay for a block's set-up.
      return start.exists ? scan_short_lines(std::true_type{})
                          : scan_short_lines(std::false_type{});
    }
    // Each job that streams ends with a wait for its stores.
    const bool may_stream = length >= CpuTuning<T>::block / 8;
    for (std::size_t line = own.begin; line < own.end; ++line) {
      const auto job = job_for(line, start.exists);
      CpuScan(job, may_stream ? in.lines : 1).work(true);
    }
  });
}

/// Threads share the lines if each gets a wide strip. Otherwise they share the bands, which takes
/// another pass for their totals.
template <class Exec, class In, class T, class Op>
void scan_across_on_cpu(const Exec& exec, const char* label, const Grid<const In>& in,
                        const Grid<T>& out, const Op& op, const Maybe<T>& start) {
  using Strip = CpuStrip<In, T, Op>;
  const Range bands{0, divide_up(in.length.value, Strip::band_steps)};
  const std::size_t blocks = in.lines * in.length.value / CpuTuning<T>::block;
  // Where the loop that an element meets could change its bits, the shape alone makes the shares.
  const int workers = rounds_alike<T, Op>
                          ? workers_for_grid(exec, out)
                          : static_cast<int>(std::clamp<std::size_t>(blocks, 1, 64));
  const auto for_strips = [&](Range lines, const auto& visit) {
    const std::size_t strips = divide_up(lines.end - lines.begin, Strip::most_lines);
    for (std::size_t each = 0; each < strips; ++each) {
      const Range own = share_of(lines, each, strips);
      Strip strip(in, out, op, start, own);
      visit(strip, own.begin);
    }
  };
  const Range all_lines{0, in.lines};
  const auto scan_part = [&](Range lines, Range own, const T* totals) {
    for_strips(lines, [&](Strip& strip, std::size_t line) {
      for (std::size_t band = 0; band < own.begin; ++band)
        strip.skip(totals + band * in.lines + line);
      for (std::size_t band = own.begin; band < own.end; ++band) strip.scan(band);
    });
  };
  if (workers == 1 || bands.end < std::size_t(workers) ||
      in.lines * sizeof(T) >= workers * Strip::wide_bytes) {
    return for_each_worker(exec, label, workers, [&](int worker) {
      scan_part(share_of(all_lines, worker, workers), bands, nullptr);
    });
  }
  const Range folded{0, share_of(bands, workers - 1, workers).begin};
  Scratch scratch(exec);
  T* const totals = scratch.template get<T>("tilework::scan::bands", folded.end * in.lines);
  for_each_worker(exec, label, workers, [&](int worker) {
    const Range own = share_of(folded, worker, workers);
    for_strips(all_lines, [&](Strip& strip, std::size_t line) {
      for (std::size_t band = own.begin; band < own.end; ++band)
        strip.fold(band, totals + band * in.lines + line);
    });
  });
  for_each_worker(exec, label, workers, [&](int worker) {
    scan_part(all_lines, share_of(bands, worker, workers), totals);
  });
}

}  // namespace tilework::detail::scan
