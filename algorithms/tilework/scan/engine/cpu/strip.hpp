// How a CPU thread scans a strip of lines that lie side by side, all of them a step at a time.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/scan/engine/cpu/chunks.hpp>
#include <tilework/scan/engine/grid.hpp>

#include <algorithm>
#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

/// Each band of steps is scanned alone, and then follows the totals of the bands before it. So a
/// thread may start at any band, and a large prefix does not swallow small floats.
template <class In, class T, class Op>
class CpuStrip {
 public:
  static constexpr std::size_t most_lines = std::max<std::size_t>(8192 / sizeof(T), 1);
  static constexpr std::size_t band_steps = 128;
  /// A narrower strip has too few whole cache lines to stream, or to be one thread's.
  static constexpr std::size_t wide_bytes = 1024;

  CpuStrip(const Grid<const In>& in, const Grid<T>& out, const Op& op, const Maybe<T>& start,
           Range lines, bool streams)
      : in_{&in(lines.begin, 0), lines.size(), in.length, in.line_stride, in.stride},
        out_{&out(lines.begin, 0), in_.lines, in.length, out.line_stride, out.stride},
        op_(op),
        is_exclusive_(start.exists),
        has_before_(start.exists),
        streams_(streams && in_.lines * sizeof(T) >= wide_bytes &&
                 static_cast<const void*>(in.data) != out.data) {
    if (has_before_) std::fill_n(before(), in_.lines, start.value);
  }

  /// Writes a band's total for each line to `totals`.
  void fold(std::size_t band, T* totals) {
    walk<false, false>(band, {totals, in_.lines, in_.length, 1, 0}, false);
  }

  /// Goes past a band with these totals.
  void skip(const T* totals) {
    for (std::size_t k = 0; k < in_.lines; ++k)
      before()[k] = has_before_ ? static_cast<T>(op_(before()[k], totals[k])) : totals[k];
    has_before_ = true;
  }

  void scan(std::size_t band) {
    if (is_exclusive_) {
      walk<true, true>(band, out_, streams_);
    } else if (has_before_) {
      walk<true, false>(band, out_, streams_);
    } else {
      walk<false, false>(band, out_, streams_);
    }
    if (streams_) cpu::finish_streaming();
    if ((band + 1) * band_steps < in_.length.value) skip(local());
  }

 private:
  static constexpr std::size_t chunk = CpuTuning<T>::chunk;

  T* local() { return reinterpret_cast<T*>(local_); }
  T* before() { return reinterpret_cast<T*>(before_); }

  template <bool HasBefore, bool IsExclusive>
  TILEWORK_NO_INLINE void walk(std::size_t band, const Grid<T> out, bool streams) {
    const Grid<const In> in = in_;  // Copies that no store can alias stay in registers.
    const Op op = op_;
    const auto first = [&](const T& earlier, T& sum, const In& value) {
      sum = static_cast<T>(value);
      return IsExclusive ? earlier : HasBefore ? static_cast<T>(op(earlier, sum)) : sum;
    };
    const auto next = [&](const T& earlier, T& sum, const In& value) {
      const T previous = sum;
      sum = static_cast<T>(op(previous, static_cast<T>(value)));
      return HasBefore ? static_cast<T>(op(earlier, IsExclusive ? previous : sum)) : sum;
    };
    const std::size_t begin = band * band_steps;
    const std::size_t end = std::min(begin + band_steps, in.length.value);
    if (in.lines >= 16 && in.line_stride == 1 && out.line_stride == 1) {
      take_step(&in(0, begin), &out(0, begin), streams, first);
      for (std::size_t i = begin + 1; i < end; ++i) take_step(&in(0, i), &out(0, i), streams, next);
    } else {
      walk_together<4, HasBefore>(in, out, 0, {begin, end}, first, next);
    }
  }

  /// Where there is little to vectorise, the sums of `Lines` lines at a time stay in registers
  /// while the band stays in the cache.
  template <std::size_t Lines, bool HasBefore, class First, class Next>
  TILEWORK_HOST_INLINE void walk_together(const Grid<const In>& in, const Grid<T>& out,
                                          std::size_t line, Range steps, const First& first,
                                          const Next& next) {
    for (; line + Lines <= in.lines; line += Lines) {
      auto sums = blank<Pack<T, Lines>>();
      auto earlier = sums;
      for (std::size_t k = 0; HasBefore && k < Lines; ++k) earlier[k] = before()[line + k];
      const auto take = [&](std::size_t i, const auto& result) {
        for (std::size_t k = 0; k < Lines; ++k) {
          out(line + k, i) = result(earlier[k], sums[k], in(line + k, i));
        }
      };
      take(steps.begin, first);
      for (std::size_t i = steps.begin + 1; i < steps.end; ++i) take(i, next);
      for (std::size_t k = 0; k < Lines; ++k) local()[line + k] = sums[k];
    }
    if constexpr (Lines > 1) walk_together<Lines / 2, HasBefore>(in, out, line, steps, first, next);
  }

  template <class Result>
  TILEWORK_HOST_INLINE void take_step(const In* from, T* row, bool streams, const Result& result) {
    const std::size_t lines = in_.lines;
    const std::size_t piece = streams ? chunk : lines;
    CpuWriter<T, Array<T>, chunk> writer({row, lines}, 0, true);
    for (std::size_t at = 0; at < lines; at += piece) {
      const std::size_t count = std::min(piece, lines - at);
      T* const to = streams ? writer.space() : row;
      if (streams) cpu::prefetch<cpu::Level::third>(from + in_.stride + at, chunk * sizeof(In));
      TILEWORK_INDEPENDENT_ITERATIONS
      for (std::size_t k = 0; k < count; ++k)
        to[k] = result(before()[at + k], local()[at + k], from[at + k]);
      if (streams) writer.commit(count);
    }
  }

  alignas(cpu::line_bytes) alignas(T) char local_[most_lines * sizeof(T)];
  alignas(cpu::line_bytes) alignas(T) char before_[most_lines * sizeof(T)];
  Grid<const In> in_;
  Grid<T> out_;
  Op op_;
  bool is_exclusive_;
  bool has_before_;
  bool streams_;
};

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
