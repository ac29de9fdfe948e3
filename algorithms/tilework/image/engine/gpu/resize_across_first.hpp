// Resizing on a GPU, by the nearest pixel or where rows are summed first. A team finds the runs of
// its tile's columns and rows, and then each thread takes a few elements down a band of the rows.
#pragma once

#include <tilework/image/engine/gpu/plan.hpp>
#include <tilework/image/engine/gpu/resize_tile.hpp>
#include <tilework/image/engine/gpu/tile_load.hpp>

namespace tilework::image::detail {

/// This rule and the next make a thread's strands from the top down, for the `columns` of its
/// elements. `row(y)` points at a row of the input.
template <class T>
struct NearestStrands {
  using Real = float;
  using Job = ResizeJob<T, T>;

  const Job& job;
  const Strand<SourceRun<Real>>& columns;

  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<Real> run_across(const Job& job, int x) {
    const int nearest = job.across.nearest(x);
    return {nearest, nearest, 0, 0};
  }
  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<Real> run_down(const Job& job, int y) {
    const int nearest = job.down.nearest(y);
    return {nearest, nearest, 0, 0};
  }

  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION Strand<T> operator()(const SourceRun<Real>& rows,
                                                   const Row& row) const {
    const T* const values = row(rows.first);
    return strand_of<T>([&](int k) { return values[unsigned(columns[k].first)]; });
  }
};

/// For runs of any length with `HasInner`, and otherwise of two pixels.
template <bool HasInner, class T, class Out>
struct WeighedStrands {
  using Real = RealFor<T>;
  using Job = ResizeJob<T, Out>;
  using Sums = Strand<Real>;

  const Job& job;
  const Strand<SourceRun<Real>>& columns;
  /// The latest two rows that were summed across, which the next run may need again.
  Sums upper{};
  Sums lower{};
  int upper_row = -1;
  int lower_row = -1;

  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<Real> run_across(const Job& job, int x) {
    return job.template run_across<Real>(x);
  }
  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<Real> run_down(const Job& job, int y) {
    return job.template run_down<Real>(y);
  }

  KOKKOS_FORCEINLINE_FUNCTION Sums sum_across(const T* row) const {
    const auto value = [row](int i) { return as_real(row[unsigned(i)]); };
    return strand_of<Real>([&](int k) {
      const SourceRun<Real>& run = columns[k];
      if (!HasInner) return blend(run.head, value(run.first), run.tail, value(run.last));
      return weigh(run, job.in.channel_count, job.across.template inner_weight<Real>(), value);
    });
  }

  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION Strand<Out> operator()(const SourceRun<Real>& rows, const Row& row) {
    if (rows.first == lower_row) upper = lower, upper_row = lower_row;
    if (rows.first != upper_row) {
      upper = sum_across(row(rows.first));
      lower = sum_across(row(rows.last));
    } else if (rows.last != lower_row) {
      lower = sum_across(row(rows.last));
    }
    upper_row = rows.first, lower_row = rows.last;
    Sums totals =
        strand_of<Real>([&](int k) { return blend(rows.head, upper[k], rows.tail, lower[k]); });
    for (int y = rows.first + 1; HasInner && y < rows.last; ++y) {
      const Real weight = job.down.template inner_weight<Real>();
      const Sums inner = sum_across(row(y));
      totals = strand_of<Real>([&](int k) { return multiply_add(weight, inner[k], totals[k]); });
    }
    return strand_of<Out>([&](int k) { return rounded_mean<Out>(totals[k]); });
  }
};

template <class Strands, bool IsStaged>
struct AcrossFirstTeam : ResizeTile {
  using Real = typename Strands::Real;
  using T = typename decltype(Strands::Job::in)::Scalar;
  using Out = typename decltype(Strands::Job::out)::Scalar;

  /// Where rows are aligned, a thread stores this many neighbours as one word.
  static constexpr int in_word = sizeof(Out) < 4 ? 4 / sizeof(Out) : 1;

  struct Memory {
    unsigned char input[IsStaged ? staged_bytes : chunk_bytes];
    SourceRun<Real> columns[elements];
    SourceRun<Real> rows[bands * most_band_rows];
  };

  typename Strands::Job job;
  unsigned tiles_across;
  int band_rows;
  int staged_pitch;
  int rows_are_aligned;

  /// Copies all that the runs of a tile reach, and returns it as a tile of single elements.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Tile<T, 1> stage(const Team& team, Memory& memory, int rows) const {
    const int channels = job.in.channel_count;
    auto image = job.in.template as<const T, 1>();
    image.width *= channels;
    const int left = greater(memory.columns[0].first - channels, 0) & -int{chunk_bytes / sizeof(T)};
    const int right = lesser(memory.columns[elements - 1].last + 2 * channels, image.width);
    const int top = memory.rows[0].first;
    const int bottom = lesser(memory.rows[rows - 1].last + 2, image.height);
    const Tile<T, 1> tile{memory.input, staged_pitch, {left, top, right - left, bottom - top}};
    load_tile<threads, 4>(team, image, Border::replicate, tile, 0);
    finish_copies_to_shared();
    team.barrier();
    return tile;
  }

  /// Writes the calling thread's band of a tile of `count` elements, from `corner` on. `row(y)`
  /// points at the element `origin` of a row of the input.
  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION void make_band(unsigned rank, const Memory& memory, Out* corner,
                                             int count, int rows, int origin,
                                             const Row& row) const {
    const int lane = rank % lanes;
    const bool in_words = in_word > 1 && rows_are_aligned != 0 && count % in_word == 0;
    const auto place = [&](int k) {
      return in_words ? (k / in_word * lanes + lane) * in_word + k % in_word : k * lanes + lane;
    };
    const auto columns = strand_of<SourceRun<Real>>(
        [&](int k) { return in_elements(memory.columns[place(k)], 1, -origin); });
    Strands strands{job, columns};
    const int first = rank / lanes * band_rows;
    Out* out = corner + first * job.out.row_stride + place(0);
    for (int y = first; y < lesser(first + band_rows, rows); ++y, out += job.out.row_stride) {
      const Strand<Out> results = strands(memory.rows[y], row);
      if (in_words) {
        TILEWORK_UNROLL
        for (int k = 0; k < each; k += in_word) {
          Pack<Out, in_word> word;
          TILEWORK_UNROLL
          for (int i = 0; i < in_word; ++i) word[i] = results[k + i];
          if (place(k) < count) store_pack(out + k * lanes, word);
        }
      } else {
        TILEWORK_UNROLL
        for (int k = 0; k < each; ++k) {
          if (place(k) < count) out[k * lanes] = results[k];
        }
      }
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int channels = job.in.channel_count;
    const int left = team.index % tiles_across * elements;
    const int top = team.index / tiles_across * bands * band_rows;
    const int count = lesser(job.out.width * channels - left, int{elements});
    const int rows = lesser(job.out.height - top, bands * band_rows);
    auto& memory = team.template shared<Memory>();
    static_assert(elements == threads && bands * most_band_rows <= threads);
    const unsigned element = left + lesser(team.rank, count - 1);
    memory.columns[team.rank] =
        in_elements(Strands::run_across(job, element / channels), channels, element % channels);
    if (team.rank < rows) memory.rows[team.rank] = Strands::run_down(job, top + team.rank);
    team.barrier();
    Out* const corner = job.out.row(top) + left;
    if constexpr (IsStaged) {
      const auto tile = stage(team, memory, rows);
      make_band(team.rank, memory, corner, count, rows, tile.rect.column,
                [&](int y) { return tile.row(y - tile.rect.row); });
    } else {
      make_band(team.rank, memory, corner, count, rows, 0,
                [&](int y) { return in_global_memory(job.in.row(y)); });
    }
  }
};

template <class Strands, class Exec, class T, class Out>
void resize_across_first_on_gpu(const Exec& exec, const ResizeJob<T, Out>& job) {
  const int channels = job.in.channel_count;
  const int across = divide_up(job.out.width * channels, ResizeTile::elements);
  const auto tiles = [&](int rows) {
    return across * divide_up(job.out.height, ResizeTile::bands * rows);
  };
  const bool aligned = has_aligned_rows(job.out, 4);
  const auto launch = [&]<bool IsStaged>(std::bool_constant<IsStaged>, int rows, int pitch) {
    launch_teams<ResizeTile::threads, any_residency>(
        exec, resize_label, tiles(rows),
        AcrossFirstTeam<Strands, IsStaged>{
            {}, job, static_cast<unsigned>(across), rows, pitch, aligned});
  };
  const int rows = fitting_rows(exec, ResizeTile::most_band_rows, 1, tiles);
  // Where rows are skipped, copying them all would cost more than it saves.
  if constexpr (sizeof(T) <= 2 && !std::is_same_v<Strands, NearestStrands<T>>) {
    if (job.down.step <= job.longest_run && job.across.step < ResizeTile::elements) {
      const int columns = job.across.most_reached(ResizeTile::elements / channels + 2) + 4;
      const int pitch = round_up(columns * channels * sizeof(T) + chunk_bytes, chunk_bytes);
      for (int staged = rows; staged >= ResizeTile::least_staged_rows; staged /= 2) {
        const std::int64_t reached = job.down.most_reached(ResizeTile::bands * staged) + 1;
        if (pitch * reached <= ResizeTile::staged_bytes)
          return launch(std::true_type{}, staged, pitch);
      }
    }
  }
  // Shorter bands keep more loads in flight.
  const bool waits_for_loads = sizeof(T) > 2 || job.down.step > 1;
  launch(std::false_type{}, waits_for_loads ? lesser(rows, int{ResizeTile::short_band_rows}) : rows,
         0);
}

}  // namespace tilework::image::detail
