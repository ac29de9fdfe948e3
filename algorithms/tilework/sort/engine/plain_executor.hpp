// Runs a radix job on any backend, as independent iterations.
//
// One iteration sorts a segment of up to a tile's length. Longer ones are cut where tiles end, and
// their pieces are counted and scattered for each digit, from the lowest. A tile meets at most two
// long segments: at its first key, and at its last.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/core/scratch.hpp>
#include <tilework/sort/engine/count_leading.hpp>
#include <tilework/sort/engine/job.hpp>

#include <cstddef>
#include <utility>

namespace tilework::detail::sorting {

template <class Job>
struct PlainRadix {
  using Data = Pairs<typename Job::Key, typename Job::Value>;
  static constexpr std::size_t tile = 4096;
  /// The passes are an even number, so that the last one writes the caller's arrays.
  static constexpr int digit_bits = sizeof(typename Job::Bits) == 1 ? 4 : 8;
  static constexpr std::size_t digits = 1 << digit_bits;

  enum class Step { sort_short, find_pieces, count, add_up, scatter };

  struct Piece {
    Range own;
    Range segment;
  };

  Job job;
  Data from;
  Data to;
  Piece* pieces;        ///< Two for each tile, of which either may be empty.
  std::size_t* counts;  ///< For each piece and digit.
  std::size_t* totals;  ///< For each tile and digit, of the long segment that starts there.
  Step step;
  int shift;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const {
    switch (step) {
      case Step::sort_short:
        return sort_short(segment(i));
      case Step::find_pieces:
        return find_piece(i);
      case Step::count:
        return count(i);
      case Step::add_up:
        return add_up(i / digits, i % digits);
      case Step::scatter:
        return scatter(i);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION std::size_t segments() const {
    if constexpr (Job::has_segments) {
      return job.segments.count;
    } else {
      return 1;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Range segment([[maybe_unused]] std::size_t number) const {
    if constexpr (Job::has_segments) {
      if (*job.segments.is_refused != 0) return {0, 0};
      return {job.segments.start(number), job.segments.start(number + 1)};
    } else {
      return {0, job.size};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void move(Data source, std::size_t i, Data target,
                                               std::size_t place) {
    target.keys[place] = source.keys[i];
    if constexpr (Job::has_values) target.values[place] = source.values[i];
  }

  KOKKOS_FORCEINLINE_FUNCTION void merge_runs(Data source, Data target, Range all,
                                              std::size_t run) const {
    for (std::size_t place = all.begin; place < all.end;) {
      const std::size_t middle = place + run < all.end ? place + run : all.end;
      const std::size_t end = middle + run < all.end ? middle + run : all.end;
      for (std::size_t left = place, right = middle; place < end; ++place) {
        const bool is_right =
            right < end && (left == middle ||
                            job.order.bits(source.keys[right]) < job.order.bits(source.keys[left]));
        move(source, is_right ? right++ : left++, target, place);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void sort_short(Range all) const {
    if (all.size() > tile) return;
    for (std::size_t run = 1; run < all.size(); run *= 4) {
      merge_runs(from, to, all, run);
      merge_runs(to, from, all, 2 * run);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_piece(std::size_t number) const {
    const std::size_t begin = number / 2 * tile;
    const std::size_t end = begin + tile < job.size ? begin + tile : job.size;
    const std::size_t key = number % 2 == 0 ? begin : end - 1;
    const Range all = segment(
        count_leading(segments() - 1, [&](std::size_t s) { return segment(s).end <= key; }));
    const bool is_used = all.size() > tile && all.begin <= key && key < all.end &&
                         (number % 2 == 0 || all.begin > begin);
    const Range own{all.begin > begin ? all.begin : begin, all.end < end ? all.end : end};
    pieces[number] = {is_used ? own : Range{0, 0}, all};
  }

  KOKKOS_FORCEINLINE_FUNCTION std::size_t digit_at(std::size_t i) const {
    return (job.order.bits(from.keys[i]) >> shift) % digits;
  }

  KOKKOS_FORCEINLINE_FUNCTION void count(std::size_t number) const {
    const Range own = pieces[number].own;
    if (own.size() == 0) return;
    std::size_t* const row = counts + number * digits;
    for (std::size_t digit = 0; digit < digits; ++digit) row[digit] = 0;
    for (std::size_t i = own.begin; i < own.end; ++i) ++row[digit_at(i)];
  }

  /// From a segment's first piece on, turns each count of a digit into the sum of those before.
  KOKKOS_FORCEINLINE_FUNCTION void add_up(std::size_t first, std::size_t digit) const {
    const Piece piece = pieces[first];
    if (piece.own.size() == 0 || piece.own.begin != piece.segment.begin) return;
    std::size_t sum = 0;
    for (std::size_t at = first; at / 2 * tile < piece.segment.end; at += 2 - at % 2) {
      const std::size_t own = counts[at * digits + digit];
      counts[at * digits + digit] = sum;
      sum += own;
    }
    totals[first / 2 * digits + digit] = sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void scatter(std::size_t number) const {
    const Piece piece = pieces[number];
    if (piece.own.size() == 0) return;
    std::size_t* const places = counts + number * digits;
    for (std::size_t digit = 0, start = piece.segment.begin; digit < digits; ++digit) {
      places[digit] += start;
      start += totals[piece.segment.begin / tile * digits + digit];
    }
    for (std::size_t i = piece.own.begin; i < piece.own.end; ++i) {
      move(from, i, to, places[digit_at(i)]++);
    }
  }
};

template <class Exec, class Job>
void radix_sort(ExecutorTag<Executor::plain>, const Exec& exec, const char* label,
                Scratch<Exec>& scratch, const Job& job) {
  using Kernel = PlainRadix<Job>;
  using Step = typename Kernel::Step;
  const std::size_t tiles = job.size > Kernel::tile ? divide_up(job.size, Kernel::tile) : 0;
  Kernel kernel{job,
                job.data,
                {scratch.template take<typename Job::Key>(job.size),
                 scratch.template take<typename Job::Value>(Job::has_values ? job.size : 0)},
                scratch.template take<typename Kernel::Piece>(2 * tiles),
                scratch.template take<std::size_t>(2 * tiles * Kernel::digits),
                scratch.template take<std::size_t>(tiles * Kernel::digits),
                Step::sort_short,
                0};
  const auto queue = [&](Step step, std::size_t iterations) {
    kernel.step = step;
    for_each_index(exec, label, iterations, kernel);
  };
  queue(Step::sort_short, kernel.segments());
  if (tiles == 0) return;
  queue(Step::find_pieces, 2 * tiles);
  for (; kernel.shift < int(8 * sizeof(typename Job::Bits)); kernel.shift += Kernel::digit_bits) {
    queue(Step::count, 2 * tiles);
    queue(Step::add_up, 2 * tiles * Kernel::digits);
    queue(Step::scatter, 2 * tiles);
    std::swap(kernel.from, kernel.to);
  }
}

}  // namespace tilework::detail::sorting
