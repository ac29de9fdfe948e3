// Scans the lines of a grid on CPU threads. With a `start` the scans are exclusive.
#pragma once

#include <tilework/scan/engine/cpu/executor.hpp>
#include <tilework/scan/engine/cpu/strip.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

/// To wake one thread takes as long as to wake all.
template <class T, class Exec>
int workers_for_grid(const Exec& exec, const Grid<T>& grid) {
  return grid.size < 2 * CpuTuning<T>::block ? 1 : exec.concurrency();
}

/// For lines whose own elements lie close together. Threads share the lines, if there are enough.
template <class Exec, class In, class T, class Op>
void scan_lines_on_cpu(Call<Exec>& call, const Grid<const In>& in, const Grid<T>& out, const Op& op,
                       const Maybe<T>& start) {
  const Exec& exec = call.exec();
  const std::size_t length = in.length.value;
  const auto job_for = [in, out, op, start](std::size_t line, bool is_exclusive) {
    const std::size_t count = in.length.value;
    return prefix_job(count, Array<const In, true>{&in(line, 0), count, in.stride},
                      PrefixRule<T, Op>{op, {start.value, is_exclusive}, is_exclusive},
                      Array<T, true>{&out(line, 0), count, out.stride});
  };
  if (in.lines < std::size_t(workers_for(exec, length, 4 * CpuTuning<T>::block))) {
    for (std::size_t line = 0; line < in.lines; ++line)
      run_on_cpu(call, job_for(line, start.exists));
    return;
  }
  const bool streams = streams_scan<T>(exec, in.size);
  const auto workers =
      static_cast<int>(std::min<std::size_t>(workers_for_grid(exec, out), in.lines));
  for_each_share(exec, call.label(), workers, in.lines, [&](Range own) {
    const auto scan_short_lines = [=](auto is_exclusive) {
      for (std::size_t line = own.begin; line < own.end; ++line) {
        const auto job = job_for(line, is_exclusive);
        job.scan(0, length, job.rule.start());
      }
    };
    if (length < 96) {  // Too short to pay for a block's set-up.
      return start.exists ? scan_short_lines(std::true_type{})
                          : scan_short_lines(std::false_type{});
    }
    // Each job that streams ends with a wait for its stores.
    const bool may_stream = length >= CpuTuning<T>::block / 8;
    for (std::size_t line = own.begin; line < own.end; ++line) {
      const auto job = job_for(line, start.exists);
      CpuScan(job, streams && may_stream).work(true);
    }
  });
}

/// Threads share the lines if each gets a wide strip. Otherwise they share the bands, which takes
/// another pass for their totals.
template <class Exec, class In, class T, class Op>
void scan_across_on_cpu(Call<Exec>& call, const Grid<const In>& in, const Grid<T>& out,
                        const Op& op, const Maybe<T>& start) {
  using Strip = CpuStrip<In, T, Op>;
  const Exec& exec = call.exec();
  const Range bands{0, divide_up(in.length.value, Strip::band_steps)};
  const std::size_t blocks = in.size / CpuTuning<T>::block;
  // Where the loop that an element meets could change its bits, the shape alone makes the shares.
  const int workers = rounds_alike<T, Op>
                          ? workers_for_grid(exec, out)
                          : static_cast<int>(std::clamp<std::size_t>(blocks, 1, 64));
  const bool streams = streams_scan<T>(exec, in.size);
  const auto for_strips = [&](Range lines, const auto& visit) {
    const std::size_t strips = divide_up(lines.size(), Strip::most_lines);
    for (std::size_t each = 0; each < strips; ++each) {
      const Range own = lines.share(each, strips);
      Strip strip(in, out, op, start, own, streams);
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
    return for_each_share(exec, call.label(), workers, in.lines,
                          [&](Range own) { scan_part(own, bands, nullptr); });
  }
  const std::size_t folded = bands.share(workers - 1, workers).begin;
  T* const totals = call.scratch().template take<T>(folded * in.lines);
  for_each_share(exec, call.label(), workers, folded, [&](Range own) {
    for_strips(all_lines, [&](Strip& strip, std::size_t line) {
      for (std::size_t band = own.begin; band < own.end; ++band)
        strip.fold(band, totals + band * in.lines + line);
    });
  });
  for_each_share(exec, call.label(), workers, bands.end,
                 [&](Range own) { scan_part(all_lines, own, totals); });
}

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
