// Resizing on a GPU where a result has one pixel or two by two. Each thread takes whole pixels down
// a band of rows, straight from the input, and loads several rows before it uses the first.
#pragma once

#include <tilework/image/engine/gpu/resize_tile.hpp>

namespace tilework::image::detail {

/// A result's two rows of the input, and their weights.
template <class T>
struct alignas(16) SourceRows {
  const T* upper;
  const T* lower;
  RealFor<T> head;
  RealFor<T> tail;
};

/// This rule and the next two are for one column of the result. They `load` a row of the input,
/// and `make` channel `c` from two such rows. A thread loads for `batch` results at a time.
template <class T, int Channels>
struct NearestColumn {
  using Loaded = PixelOf<T, Channels>;
  static constexpr int batch = 8;

  unsigned first;

  KOKKOS_FORCEINLINE_FUNCTION static NearestColumn at(const ResizeJob<T, T>& job, int x) {
    return {unsigned(job.across.nearest(x) * Channels)};
  }
  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<RealFor<T>> run_down(const ResizeJob<T, T>& job,
                                                                    int y) {
    const int nearest = job.down.nearest(y);
    return {nearest, nearest, 0, 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION Loaded load(const T* row) const {
    return gather<Channels>(row + first, 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION T make(const SourceRows<T>&, const Loaded& upper, const Loaded&,
                                     int c) const {
    return channel(upper, c);
  }
};

template <bool IsAcrossFirst, class T, class Out, int Channels>
struct PairColumn {
  using Real = RealFor<T>;
  struct Loaded {
    PixelOf<T, Channels> first;
    PixelOf<T, Channels> last;
  };
  static constexpr int batch = sizeof(T) <= 2 && Channels <= 2 ? 4 : 2;

  SourceRun<Real> run;

  KOKKOS_FORCEINLINE_FUNCTION static PairColumn at(const ResizeJob<T, Out>& job, int x) {
    return {in_elements(job.template run_across<Real>(x), Channels, 0)};
  }
  KOKKOS_FORCEINLINE_FUNCTION static SourceRun<Real> run_down(const ResizeJob<T, Out>& job, int y) {
    return job.template run_down<Real>(y);
  }

  KOKKOS_FORCEINLINE_FUNCTION Loaded load(const T* row) const {
    return {gather<Channels>(row + unsigned(run.first), 1),
            gather<Channels>(row + unsigned(run.last), 1)};
  }
  KOKKOS_FORCEINLINE_FUNCTION Out make(const SourceRows<T>& rows, const Loaded& upper,
                                       const Loaded& lower, int c) const {
    const auto across = [&](Real a, Real b) { return blend(run.head, a, run.tail, b); };
    const auto down = [&](Real a, Real b) { return blend(rows.head, a, rows.tail, b); };
    const auto real = [c](const auto& pixel) { return as_real(channel(pixel, c)); };
    const Real a = real(upper.first), b = real(upper.last);
    const Real d = real(lower.first), e = real(lower.last);
    return rounded_mean<Out>(IsAcrossFirst ? down(across(a, b), across(d, e))
                                           : across(down(a, d), down(b, e)));
  }
};

/// `PairColumn` for three or four bytes, with half the loads. It reads whole words, up to `margin`
/// bytes beside its pixels.
template <int Channels>
struct BytePairColumn {
  struct Loaded {
    std::uint32_t words[3];
    std::uint32_t lead;
  };
  static constexpr int batch = 4;
  static constexpr int margin = sizeof(Loaded::words);
  static constexpr float steps = cpu::byte_weight_steps;

  unsigned first;
  std::uint32_t weights;

  template <class Job>
  KOKKOS_FORCEINLINE_FUNCTION static BytePairColumn at(const Job& job, int x) {
    const auto run = job.template run_across<float>(x);
    const std::uint32_t tail = run.first == run.last ? 0 : static_cast<int>(run.tail * steps);
    return {unsigned(run.first * Channels), (cpu::byte_weight_steps - tail) | tail << 16};
  }

  KOKKOS_FORCEINLINE_FUNCTION Loaded load(const std::uint8_t* row) const {
    const auto address = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(row + first));
    const auto* words = reinterpret_cast<const std::uint32_t*>(row + first - address % 4);
    return {{words[0], words[1], words[2]}, address};
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint8_t make(const SourceRows<std::uint8_t>& rows,
                                                const Loaded& upper, const Loaded& lower,
                                                int c) const {
    return rounded_mean<std::uint8_t>(blend(rows.head * (1 / steps), across(upper, c),
                                            rows.tail * (1 / steps), across(lower, c)));
  }

  /// Two channels share one choice of bytes.
  KOKKOS_FORCEINLINE_FUNCTION float across(const Loaded& row, int c) const {
    constexpr std::uint32_t first_two = Channels * 0x1010 + 0x1100;
    const auto pairs = pick_bytes(bytes_from(row.words[0], row.words[1], row.lead),
                                  bytes_from(row.words[1], row.words[2], row.lead),
                                  c < 2 ? first_two : first_two + 0x2222);
    return static_cast<float>(static_cast<int>(weigh_two_bytes(weights, pairs, c % 2)));
  }
};

template <class T, class Out, int Channels>
inline constexpr bool loads_words = (std::is_same_v<T, std::uint8_t> && std::is_same_v<T, Out> &&
                                     (Channels == 3 || Channels == 4));

/// `InnerColumn` stands in for `Column` where the input has rows above and below those of a tile.
template <class Column, class InnerColumn, class T, class Out, int Channels>
struct ResizePixelsTeam {
  static constexpr bool starts_early = true;
  static constexpr int threads = ResizeTile::threads;
  /// The columns of each thread, and of the team.
  static constexpr int each = Channels == 1 ? 2 : 1;
  static constexpr int columns = each * threads;
  static constexpr int most_rows = 16;
  using Result = Pack<Out, Channels>;

  struct Memory {
    SourceRows<T> rows[most_rows];
  };

  ResizeJob<T, Out> job;
  unsigned tiles_across;
  int tile_rows;
  int pixels_are_aligned;

  KOKKOS_FORCEINLINE_FUNCTION void store(Out* to, const Result& result) const {
    if (Channels % 2 == 0 && pixels_are_aligned != 0) return store_pack(to, result);
    TILEWORK_UNROLL
    for (int c = 0; c < Channels; ++c) to[c] = result[c];
  }

  /// Writes the calling thread's columns, from (x, top) down.
  template <class Rule>
  KOKKOS_FORCEINLINE_FUNCTION void make_band(const Memory& memory, int x, int top, int rows) const {
    static_assert(most_rows % Rule::batch == 0);
    Rule rules[each];
    TILEWORK_UNROLL
    for (int k = 0; k < each; ++k)
      rules[k] = Rule::at(job, lesser(x + k * threads, job.out.width - 1));
    Out* out = in_global_memory(job.out.row(top) + x * Channels);
    TILEWORK_NO_UNROLL
    for (int y = 0; y < rows; y += Rule::batch) {
      typename Rule::Loaded upper[Rule::batch][each];
      typename Rule::Loaded lower[Rule::batch][each];
      TILEWORK_UNROLL
      for (int j = 0; j < Rule::batch; ++j) {
        const T* const upper_row = in_global_memory(memory.rows[y + j].upper);
        const T* const lower_row = in_global_memory(memory.rows[y + j].lower);
        TILEWORK_UNROLL
        for (int k = 0; k < each; ++k)
          upper[j][k] = rules[k].load(upper_row), lower[j][k] = rules[k].load(lower_row);
      }
      TILEWORK_UNROLL
      for (int j = 0; j < Rule::batch; ++j) {
        TILEWORK_UNROLL
        for (int k = 0; k < each; ++k) {
          Result result;
          TILEWORK_UNROLL
          for (int c = 0; c < Channels; ++c)
            result[c] = rules[k].make(memory.rows[y + j], upper[j][k], lower[j][k], c);
          if (y + j < rows && (k == 0 || x + k * threads < job.out.width))
            store(out + j * job.out.row_stride + k * threads * Channels, result);
        }
      }
      out += Rule::batch * job.out.row_stride;
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int x = team.index % tiles_across * columns + team.rank;
    const int top = team.index / tiles_across * tile_rows;
    const int rows = lesser(job.out.height - top, tile_rows);
    auto& memory = team.template shared<Memory>();
    if (team.rank < most_rows) {
      const auto run = Column::run_down(job, top + lesser(team.rank, rows - 1));
      memory.rows[team.rank] = {job.in.row(run.first), job.in.row(run.last), run.head, run.tail};
    }
    team.barrier();
    if (x >= job.out.width) return;
    if constexpr (!std::is_same_v<InnerColumn, Column>) {
      if (job.in.row_stride >= InnerColumn::margin && memory.rows[0].upper != job.in.data &&
          memory.rows[rows - 1].lower != job.in.row(job.in.height - 1)) {
        return make_band<InnerColumn>(memory, x, top, rows);
      }
    }
    make_band<Column>(memory, x, top, rows);
  }
};

template <int Channels, class Column, class InnerColumn = Column, class Exec, class T, class Out>
void resize_pixels_on_gpu(const Exec& exec, const ResizeJob<T, Out>& job) {
  using Kernel = ResizePixelsTeam<Column, InnerColumn, T, Out, Channels>;
  const int across = divide_up(job.out.width, Kernel::columns);
  const auto tiles = [&](int rows) { return across * divide_up(job.out.height, rows); };
  const int rows = fitting_rows(exec, Kernel::most_rows, Column::batch, tiles);
  const bool aligned = has_aligned_rows(job.out, Kernel::Result::alignment);
  launch_teams<Kernel::threads, any_residency>(
      exec, resize_label, tiles(rows), Kernel{job, static_cast<unsigned>(across), rows, aligned});
}

template <bool IsAcrossFirst, int Channels, class Exec, class T, class Out>
void resize_pairs_on_gpu(const Exec& exec, const ResizeJob<T, Out>& job) {
  using Column = PairColumn<IsAcrossFirst, T, Out, Channels>;
  constexpr bool in_words = IsAcrossFirst && loads_words<T, Out, Channels>;
  resize_pixels_on_gpu<Channels, Column,
                       std::conditional_t<in_words, BytePairColumn<Channels>, Column>>(exec, job);
}

}  // namespace tilework::image::detail
