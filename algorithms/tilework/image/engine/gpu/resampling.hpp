// Resizing on a GPU. A team finds the runs of its tile's columns and rows, and then each thread
// takes a few elements down some rows.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/image/engine/resampling.hpp>

namespace tilework::image::detail {

struct ResizeTile {
  static constexpr int threads = 128;
  static constexpr int lanes = 32;
  static constexpr int bands = threads / lanes;
  /// The elements of a row that each thread makes, and that the team does.
  static constexpr int each = 4;
  static constexpr int elements = lanes * each;
  /// Bands are halved from this height until each multiprocessor has this many tiles.
  static constexpr int most_band_rows = 16;
  static constexpr int least_tiles_each = 8;
};

/// A thread's elements of a row.
template <class T>
using Strand = Pack<T, ResizeTile::each>;

template <class T, class Make>
KOKKOS_FORCEINLINE_FUNCTION Strand<T> strand_of(const Make& make) {
  Strand<T> strand;
  TILEWORK_UNROLL
  for (int k = 0; k < ResizeTile::each; ++k) strand[k] = make(k);
  return strand;
}

/// The rules below make a thread's strands, from the top down, for the `columns` of its elements.
template <class T>
struct NearestStrands {
  using Real = float;
  using Job = Resampling<T, T>;

  const Job& job;
  const Strand<SourceRun<Real>>& columns;

  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<Real> run_across(const Job& job, int x) {
    return {job.across.nearest(x), 0, 0, 0};
  }
  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<Real> run_down(const Job& job, int y) {
    return {job.down.nearest(y), 0, 0, 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION Strand<T> operator()(const SourceRun<Real>& rows) const {
    const T* const row = job.in.row(rows.first);
    return strand_of<T>([&](int k) { return row[unsigned(columns[k].first)]; });
  }
};

/// Runs of any length with `HasInner`, and otherwise of two pixels.
template <bool IsAcrossFirst, bool HasInner, class T, class Out>
struct WeighedStrands {
  using Real = RealFor<T>;
  using Job = Resampling<T, Out>;
  using Sums = Strand<Real>;

  const Job& job;
  const Strand<SourceRun<Real>>& columns;
  /// The latest two rows that were summed across, which a growing image needs again.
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

  KOKKOS_FORCEINLINE_FUNCTION Sums load(int y, const Strand<int>& places) const {
    const T* const row = in_global_memory(job.in.row(y));
    return strand_of<Real>([&](int k) {
      const T value = row[unsigned(places[k])];
      if constexpr (sizeof(T) <= 2) {
        // NVIDIA's GPUs convert words four times as fast as shorter integers.
        return static_cast<Real>(static_cast<int>(opaque(value)));
      } else {
        return static_cast<Real>(value);
      }
    });
  }

  /// `weigh` for each element, where `values(places)` gives a whole strand.
  template <class Read>
  KOKKOS_FORCEINLINE_FUNCTION Sums across(const Read& values) const {
    const Sums first = values(strand_of<int>([&](int k) { return columns[k].first; }));
    const Sums last = values(strand_of<int>([&](int k) { return columns[k].last; }));
    Sums totals = strand_of<Real>(
        [&](int k) { return blend(columns[k].head, first[k], columns[k].tail, last[k]); });
    if constexpr (HasInner) {
      const int step = job.in.channel_count;
      const Real weight = job.across.template inner_weight<Real>();
      int longest = 0;
      TILEWORK_UNROLL
      for (const auto& run : columns.element) longest = greater(longest, run.last - run.first);
      TILEWORK_NO_UNROLL
      for (int i = step; i < longest; i += step) {
        const auto places =
            strand_of<int>([&](int k) { return lesser(columns[k].first + i, columns[k].last); });
        const Sums inner = values(places);
        totals = strand_of<Real>([&](int k) {
          return places[k] < columns[k].last ? multiply_add(weight, inner[k], totals[k])
                                             : totals[k];
        });
      }
    }
    return totals;
  }

  /// The same for `rows`, whose ends have the strands `first` and `last`.
  template <class Read>
  KOKKOS_FORCEINLINE_FUNCTION Sums down(const SourceRun<Real>& rows, const Sums& first,
                                        const Sums& last,
                                        [[maybe_unused]] const Read& values) const {
    Sums totals =
        strand_of<Real>([&](int k) { return blend(rows.head, first[k], rows.tail, last[k]); });
    if constexpr (HasInner) {
      const Real weight = job.down.template inner_weight<Real>();
      for (int y = rows.first + 1; y < rows.last; ++y) {
        const Sums inner = values(y);
        totals = strand_of<Real>([&](int k) { return multiply_add(weight, inner[k], totals[k]); });
      }
    }
    return totals;
  }

  KOKKOS_FORCEINLINE_FUNCTION Sums across_row(int y) const {
    return across([&](const Strand<int>& places) { return load(y, places); });
  }

  KOKKOS_FORCEINLINE_FUNCTION Sums sums(const SourceRun<Real>& rows) {
    if constexpr (IsAcrossFirst) {
      if (rows.first == lower_row) upper = lower, upper_row = lower_row;
      if (rows.first != upper_row) {
        upper = across_row(rows.first);
        lower = across_row(rows.last);
      } else if (rows.last != lower_row) {
        lower = across_row(rows.last);
      }
      upper_row = rows.first, lower_row = rows.last;
      return down(rows, upper, lower, [&](int y) { return across_row(y); });
    } else {
      return across([&](const Strand<int>& places) {
        return down(rows, load(rows.first, places), load(rows.last, places),
                    [&](int y) { return load(y, places); });
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Strand<Out> operator()(const SourceRun<Real>& rows) {
    const Sums totals = sums(rows);
    return strand_of<Out>([&](int k) { return rounded_mean<Out>(totals[k]); });
  }
};

template <class Strands>
struct ResizeTeam : ResizeTile {
  using Real = typename Strands::Real;
  using Out = typename decltype(Strands::Job::out)::Scalar;

  /// Where rows are aligned, a thread stores this many neighbours as one word.
  static constexpr int in_word = sizeof(Out) < 4 ? 4 / sizeof(Out) : 1;

  struct Runs {
    SourceRun<Real> columns[elements];
    SourceRun<Real> rows[bands * most_band_rows];
  };

  typename Strands::Job job;
  unsigned tiles_across;
  int band_rows;
  int is_aligned;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int channels = job.in.channel_count;
    const int left = team.index % tiles_across * elements;
    const int top = team.index / tiles_across * bands * band_rows;
    const int count = lesser(job.out.width * channels - left, int{elements});
    const int rows = lesser(job.out.height - top, bands * band_rows);
    auto& runs = team.template shared<Runs>();
    TILEWORK_NO_UNROLL
    for (int i = team.rank; i < elements; i += threads) {
      const unsigned element = left + lesser(i, count - 1);
      runs.columns[i] =
          in_elements(Strands::run_across(job, element / channels), channels, element % channels);
    }
    if (team.rank < rows) runs.rows[team.rank] = Strands::run_down(job, top + team.rank);
    team.barrier();

    const int lane = unsigned(team.rank) % lanes;
    const bool in_words = in_word > 1 && is_aligned != 0 && count % in_word == 0;
    const auto place = [&](int k) {
      return in_words ? (k / in_word * lanes + lane) * in_word + k % in_word : k * lanes + lane;
    };
    const auto columns = strand_of<SourceRun<Real>>([&](int k) { return runs.columns[place(k)]; });
    Strands strands{job, columns};
    const int first = unsigned(team.rank) / lanes * band_rows;
    Out* out = job.out.row(top + first) + left + place(0);
    for (int y = first; y < lesser(first + band_rows, rows); ++y, out += job.out.row_stride) {
      const Strand<Out> results = strands(runs.rows[y]);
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
};

template <class Strands, class Exec>
void resize_on_gpu(const Exec& exec, const typename Strands::Job& job) {
  const auto& out = job.out;
  const int across = divide_up(out.width * out.channel_count, ResizeTile::elements);
  const auto tiles = [&](int rows) {
    return across * divide_up(out.height, ResizeTile::bands * rows);
  };
  const int wanted = ResizeTile::least_tiles_each * gpu_properties(exec).multiprocessors;
  int rows = ResizeTile::most_band_rows;
  while (rows > 1 && tiles(rows) < wanted) rows /= 2;
  const bool aligned = is_aligned(out.data, 4) && out.row_stride * sizeof(*out.data) % 4 == 0;
  launch_teams<ResizeTile::threads, any_residency>(
      exec, resize_label, tiles(rows),
      ResizeTeam<Strands>{{}, job, static_cast<unsigned>(across), rows, aligned});
}

}  // namespace tilework::image::detail
