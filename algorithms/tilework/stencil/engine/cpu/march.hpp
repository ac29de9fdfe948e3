// One CPU thread's march of a tile through planes, a row at a time.
#pragma once

#include <tilework/stencil/engine/cpu/ring.hpp>

#include <array>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::stencil::detail {

/// How a call treats memory, by how much of it there is.
struct Traffic {
  bool prefetches;
  bool streams;
};

template <class Job>
class CpuMarch;

template <class Op, class Outputs, class Reductions, class... Inputs>
class CpuMarch<Job<Op, Outputs, Reductions, Inputs...>> {
  using Work = Job<Op, Outputs, Reductions, Inputs...>;
  using Partial = typename Work::Partial;
  using Scalar = image::ScalarOf<typename Work::Result>;
  static constexpr int value_count = image::channels_of<typename Work::Result>;
  static constexpr int radius = Op::radius;
  static constexpr int terms_at_once = 32;
  using Targets = std::array<Scalar*, value_count>;

 public:
  /// The only code that depends on the order of the axes. `first` is the cell of column 0.
  template <class Walk>
  TILEWORK_ROW_LOOP static void compute(const Op& given, const Cell& first, int from, int to,
                                        const Targets& targets,
                                        const typename CpuRing<Inputs>::Rows&... rows) {
    // Products with the row or plane must stay in the loop, or they would be rounded in one order
    // of the axes and fused in another.
    int none = 0;
    make_opaque(none);
    // Copies, which the stores cannot change.
    [op = given, first, from, to, targets, none](const auto... own_rows) {
      in_whole_vectors<Scalar, typename Inputs::value_type...>(
          to - from, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
            TILEWORK_INDEPENDENT_ITERATIONS
            for (std::ptrdiff_t i = from + begin; i < from + end; ++i) {
              const auto result = Work::template evaluate<Walk>(
                  op, {first[0] + int(i), first[1] + (int(i) & none), first[2] + (int(i) & none)},
                  RingReader<typename Inputs::value_type, Inputs::radius>{own_rows, i}...);
              TILEWORK_UNROLL_TAPS
              for (int k = 0; k < value_count; ++k) targets[k][i] = image::channel(result, k);
            }
          });
    }(rows...);
  }

  using Compute = void (*)(const Op&, const Cell&, int, int, const Targets&,
                           const typename CpuRing<Inputs>::Rows&...);

  static constexpr std::size_t ring_bytes_per_cell =
      (... + (sizeof(Inputs::outside) * (2 * Inputs::radius + 1)));

  static std::size_t bytes(int rows) { return (... + CpuRing<Inputs>::bytes(rows)); }

  CpuMarch(const Work& job, Compute compute, Traffic traffic)
      : job_(job), compute_(compute), prefetches_(traffic.prefetches), streams_(traffic.streams) {}

  TILEWORK_NO_INLINE void run(const Region& tile, char* memory, Partial& partial) {
    run_with_rings(tile, memory, partial, std::index_sequence_for<Inputs...>{});
  }

 private:
  template <std::size_t... Index>
  void run_with_rings(const Region& tile, char* memory, Partial& partial,
                      std::index_sequence<Index...>) {
    march(tile, partial, CpuRing<Inputs>(item<Index>(job_.inputs), job_.grid, tile, memory)...);
  }

  void march(const Region& tile, Partial& partial, CpuRing<Inputs>&&... rings) {
    for (int c = tile.begin[2] - 2 * radius; c < tile.end[2]; ++c) {
      (rings.advance(c), ...);
      // While a row is computed, what the next one needs is copied in.
      for (int b = tile.begin[1] - 2 * radius - 1; b < tile.end[1]; ++b) {
        (rings.start_row(b + 1), ...);
        if (prefetches_) (rings.look_ahead(b + 1), ...);
        if (b >= tile.begin[1] && c >= tile.begin[2]) {
          run_row({tile.begin[0], b, c}, tile.extent(0), partial, rings...);
        } else {
          (rings.fetch(0, tile.extent(0)), ...);
        }
      }
    }
  }

  TILEWORK_HOST_INLINE void run_row(const Cell& first, int count, Partial& partial,
                                    const CpuRing<Inputs>&... rings) {
    const int chunk = prefetches_ ? CpuTuning::chunk_bytes / sizeof(Scalar) : count;
    Targets targets;
    for (int k = 0; k < value_count; ++k) targets[k] = values_[k];
    for_each_number<Work::output_count>(
        [&](auto k) { prepare_output(item<k>(job_.outputs), first, count, targets[k]); });
    for (int begin = 0, end = 0; begin < count; begin = end) {
      end = count - begin < chunk + chunk / 2 ? count : begin + chunk;
      (rings.fetch(begin, end), ...);
      compute_(job_.op, first, begin, end, targets, rings.rows(first[1])...);
      for_each_number<Work::output_count>([&](auto k) {
        if (targets[k] != values_[k]) return;
        write_output(values_[k], item<k>(job_.outputs), first, begin, end, count);
      });
    }
    if constexpr (Work::has_result) add_terms(count, partial);
  }

  /// Lets the results go straight to the output where they can.
  template <class T>
  TILEWORK_HOST_INLINE void prepare_output(const Volume<T>& output, const Cell& first, int count,
                                           [[maybe_unused]] Scalar*& target) const {
    if (output.stride[0] != 1) return;
    T* const row = &output.at(first);
    if (streams_) {
      // The cache lines that a row fills in part cannot be streamed.
      if (first[1] + 2 >= job_.grid.region.end[1]) return;
      const T* const later = row + 2 * output.stride[1];
      if (cpu::bytes_to_line(later) != 0) cpu::prefetch(later);
      if (cpu::bytes_to_line(later + count) != 0) cpu::prefetch(later + count);
    } else if constexpr (std::is_same_v<T, Scalar>) {
      target = row;
    }
  }

  /// Writes the columns from `begin` to `end` of a row of `count`.
  template <class T>
  TILEWORK_HOST_INLINE void write_output(const Scalar* values, const Volume<T>& output,
                                         const Cell& first, int begin, int end, int count) const {
    T* const row = &output.at(first);
    const bool streams = streams_ && output.stride[0] == 1;
    if (streams) {
      const auto line_start = [&](int i) {
        return greater(
            i - int(reinterpret_cast<std::uintptr_t>(row + i) % cpu::line_bytes / sizeof(T)), 0);
      };
      begin = line_start(begin);
      if (end != count) end = line_start(end);
    }
    const auto write = [&](const T* cells) {
      if (streams) return cpu::stream_bytes(row + begin, cells + begin, (end - begin) * sizeof(T));
      copy_cells(cells + begin, 1, row + begin * output.stride[0], output.stride[0], end - begin);
    };
    if constexpr (std::is_same_v<T, Scalar>) {
      write(values);
    } else {
      T converted[CpuTuning::most_columns];
      for (int i = begin; i < end; ++i) converted[i] = image::saturate<T>(values[i]);
      write(converted);
    }
  }

  void add_terms(int count, Partial& partial) {
    using Reducer = typename Reductions::Reducer;
    for (int k = 0; k < Work::term_count; ++k) {
      Scalar* const terms = values_[Work::output_count + k];
      auto total = partial[k];
      int i = 0;
      for (; i + terms_at_once <= count; i += terms_at_once) {
        Reducer::add(total, Terms<Scalar, terms_at_once>{terms + i});
      }
      for (; i + 4 <= count; i += 4) Reducer::add(total, Terms<Scalar, 4>{terms + i});
      for (; i < count; ++i) Reducer::add(total, Terms<Scalar, 1>{terms + i});
      partial[k] = total;
    }
  }

  const Work& job_;
  Compute compute_;
  bool prefetches_;
  bool streams_;
  alignas(cpu::line_bytes) Scalar values_[value_count][CpuTuning::most_columns];
};

}  // namespace tilework::stencil::detail
TILEWORK_END_CPU_CODE
