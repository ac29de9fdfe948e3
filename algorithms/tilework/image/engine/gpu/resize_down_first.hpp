// Resizing on a GPU, where columns are summed first. A team sums a strip of the input down a few
// runs into shared memory, with neighbours loaded together, and then sums those rows across.
#pragma once

#include <tilework/image/engine/gpu/resize_tile.hpp>

namespace tilework::image::detail {

template <class T, class Out>
struct DownFirstTeam {
  using Real = RealFor<T>;
  using Sums = Strand<Real>;

  static constexpr int threads = ResizeTile::threads;
  static constexpr int lanes = ResizeTile::lanes;
  static constexpr int each = ResizeTile::each;
  /// The most elements in a row of a strip, of the input and of the result.
  static constexpr int elements = threads * each;
  /// The rows of the result that are made at a time, each by `lanes` threads with these strands.
  static constexpr int batch = threads / lanes;
  static constexpr int strands = elements / lanes / each;
  static constexpr int most_rows = 32;

  struct Memory {
    Real sums[batch][elements];
    SourceRun<Real> columns[elements];
    SourceRun<Real> rows[most_rows];
  };

  ResizeJob<T, Out> job;
  unsigned strips;
  int strip_columns;
  int tile_rows;
  int rows_are_aligned;

  /// Sums the strands that `load(y, s)` gives down a run, into every `lanes`-th strand from `sums`.
  /// It loads two rows at a time, so that enough bytes are in flight.
  template <class Load>
  KOKKOS_FORCEINLINE_FUNCTION void sum_down(const SourceRun<Real>& run, Real* sums,
                                            const Load& load) const {
    Strand<T> upper[strands];
    Strand<T> lower[strands];
    const auto load_rows = [&](int upper_row, int lower_row) {
      TILEWORK_UNROLL
      for (int s = 0; s < strands; ++s)
        upper[s] = load(upper_row, s), lower[s] = load(lower_row, s);
    };
    Sums totals[strands];
    const auto add = [&](const Strand<T>(&row)[strands]) {
      const Real weight = job.down.template inner_weight<Real>();
      TILEWORK_UNROLL
      for (int s = 0; s < strands; ++s) {
        totals[s] = strand_of<Real>(
            [&](int k) { return multiply_add(weight, as_real(row[s][k]), totals[s][k]); });
      }
    };
    load_rows(run.first, run.last);
    TILEWORK_UNROLL
    for (int s = 0; s < strands; ++s) {
      totals[s] = strand_of<Real>([&](int k) {
        return blend(run.head, as_real(upper[s][k]), run.tail, as_real(lower[s][k]));
      });
    }
    TILEWORK_NO_UNROLL
    for (int y = run.first + 1; y < run.last; y += 2) {
      load_rows(y, y + 1);
      add(upper);
      if (y + 1 < run.last) add(lower);
    }
    TILEWORK_UNROLL
    for (int s = 0; s < strands; ++s) store_pack(sums + s * lanes * each, totals[s]);
  }

  /// The same for the elements from `first` on. Beyond the end of a row, its last ones stand in.
  KOKKOS_FORCEINLINE_FUNCTION void sum_down(const SourceRun<Real>& run, Real* sums,
                                            int first) const {
    const int length = job.in.width * job.in.channel_count;
    const auto at = [&](int y, int s, int k, int room) {
      return in_global_memory(job.in.row(y)) +
             unsigned(lesser(first + s * lanes * each + k, length - room));
    };
    if (rows_are_aligned != 0) {
      sum_down(run, sums, [&](int y, int s) { return load_pack<each>(at(y, s, 0, each)); });
    } else {
      sum_down(run, sums,
               [&](int y, int s) { return strand_of<T>([&](int k) { return *at(y, s, k, 1); }); });
    }
  }

  /// Asks for the inner rows of a run, from element `origin` on, while its ends are being loaded.
  /// Numbers wider than bytes keep enough in flight, and are slower for it.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_inner(const SourceRun<Real>& run, int origin,
                                                  int lane) const {
    constexpr int in_line = 128 / sizeof(T);
    constexpr int lines = elements / in_line;
    const int place = lesser(origin + lane % lines * in_line + in_line / 2,
                             job.in.width * job.in.channel_count - 1);
    TILEWORK_NO_UNROLL
    for (int y = run.first + 1 + lane / lines; y < run.last; y += lanes / lines)
      prefetch_line(job.in.row(y) + place);
  }

  /// Writes an `element` of `rows` rows, from `out` down.
  KOKKOS_FORCEINLINE_FUNCTION void sum_across(const Memory& memory, int element, Out* out,
                                              int rows) const {
    const SourceRun<Real> run = memory.columns[element];
    const Real weight = job.across.template inner_weight<Real>();
    Real totals[batch];
    TILEWORK_UNROLL
    for (int j = 0; j < batch; ++j) {
      totals[j] = blend(run.head, memory.sums[j][run.first], run.tail, memory.sums[j][run.last]);
    }
    TILEWORK_NO_UNROLL
    for (int i = run.first + job.in.channel_count; i < run.last; i += job.in.channel_count) {
      TILEWORK_UNROLL
      for (int j = 0; j < batch; ++j)
        totals[j] = multiply_add(weight, memory.sums[j][i], totals[j]);
    }
    TILEWORK_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (j < rows) out[j * job.out.row_stride] = rounded_mean<Out>(totals[j]);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int channels = job.in.channel_count;
    const int left = team.index % strips * strip_columns;
    const int top = team.index / strips * tile_rows;
    const int count = lesser(job.out.width - left, strip_columns) * channels;
    const int rows = lesser(job.out.height - top, tile_rows);
    auto& memory = team.template shared<Memory>();
    if (team.rank < rows) memory.rows[team.rank] = job.template run_down<Real>(top + team.rank);
    const int origin = job.template run_across<Real>(left).first * channels / each * each;
    TILEWORK_NO_UNROLL
    for (unsigned i = team.rank; i < unsigned(count); i += threads) {
      memory.columns[i] = in_elements(job.template run_across<Real>(left + i / channels), channels,
                                      int(i % channels) - origin);
    }
    const int own_row = unsigned(team.rank) / lanes;
    const int own_element = unsigned(team.rank) % lanes * each;
    for (int y = 0; y < rows; y += batch) {
      team.barrier();
      if (y + own_row < rows) {
        if constexpr (sizeof(T) == 1)
          prefetch_inner(memory.rows[y + own_row], origin, unsigned(team.rank) % lanes);
        sum_down(memory.rows[y + own_row], &memory.sums[own_row][own_element],
                 origin + own_element);
      }
      team.barrier();
      Out* const out = &job.out.at(left, top + y);
      TILEWORK_NO_UNROLL
      for (int i = team.rank; i < count; i += threads) sum_across(memory, i, out + i, rows - y);
    }
  }
};

template <class Exec, class T, class Out>
void resize_down_first_on_gpu(const Exec& exec, const ResizeJob<T, Out>& job) {
  using Kernel = DownFirstTeam<T, Out>;
  const int pixels = (Kernel::elements - Kernel::each + 1) / job.in.channel_count;
  const int fitting =
      clamped<double>((pixels - ResizeAxis::most_overhang) * job.across.growth, 1, pixels);
  const int strips = divide_up(job.out.width, fitting);
  const auto tiles = [&](int rows) { return strips * divide_up(job.out.height, rows); };
  // Longer runs need fewer rows to be worth the search for the columns.
  const int most =
      job.longest_run > (sizeof(T) == 1 ? 5 : 3) ? Kernel::most_rows / 2 : Kernel::most_rows;
  const int rows = fitting_rows(exec, most, Kernel::batch, tiles);
  const bool aligned = has_aligned_rows(job.in, Strand<T>::alignment) &&
                       job.in.width * job.in.channel_count % Kernel::each == 0;
  launch_teams<Kernel::threads, any_residency>(
      exec, resize_label, tiles(rows),
      Kernel{job, static_cast<unsigned>(strips), fitting, rows, aligned});
}

}  // namespace tilework::image::detail
