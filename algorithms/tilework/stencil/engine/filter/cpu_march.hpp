// Runs a filter on CPU threads, each of which takes a tile through all three folds in its cache.
#pragma once

#include <tilework/stencil/engine/aliasing.hpp>
#include <tilework/stencil/engine/cpu/tiles.hpp>
#include <tilework/stencil/engine/filter/cpu_taps.hpp>

#include <algorithm>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::stencil::detail {

template <class From, class To>
TILEWORK_ROW_LOOP void convert_cells(const From* from, std::int64_t from_step, To* to,
                                     std::int64_t to_step, int count) {
  if (from_step == 1 && to_step == 1) {
    TILEWORK_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) to[i] = image::saturate<To>(from[i]);
    return;
  }
  for (int i = 0; i < count; ++i) {
    keep_iterations_apart();  // Or a compiler spends long on vectors that gain nothing.
    to[i * to_step] = image::saturate<To>(from[i * from_step]);
  }
}

template <class Rule, class In, class Out>
class CpuFilterMarch {
  using Job = FilterJob<Rule, In, Out>;
  using Total = typename Job::Total;

 public:
  /// Rows are folded in whole chunks.
  static constexpr int chunk = fold_chunk / sizeof(Total);

  CpuFilterMarch(const Job& job, const CpuTiles& tiles, bool streams, Allotment& allotment)
      : job_(job),
        streams_(streams && job.to.stride[0] == 1),
        width_(divide_up(tiles.most_columns(), chunk) * chunk),
        pitch_(width_ + cpu::line_bytes / sizeof(Total)),
        line_(allotment.take<Total>(width_ + 2 * job.radius[0])),
        line_taps_(allotment.take<const Total*>(2 * job.radius[0] + 1)),
        rows_(job.grid, 1, job.radius[1], pitch_, allotment),
        planes_(job.grid, 2, job.radius[2], pitch_ * (tiles.most_rows() | 1), allotment),
        totals_(allotment.take<Total>(width_)),
        results_(allotment.take<Out>(width_)) {}

  TILEWORK_NO_INLINE void run(const Region& tile) {
    // The columns that only fill a chunk must hold numbers too.
    std::fill_n(line_, width_ + 2 * job_.radius[0], Total{});
    for (int tap = 0; tap <= 2 * job_.radius[0]; ++tap) line_taps_[tap] = line_ + tap;
    const int radius = job_.radius[2];
    planes_.forget();
    for (int c = tile.begin[2] - 2 * radius; c < tile.end[2]; ++c) {
      planes_.advance(c + radius, job_.outside,
                      [&](int source, Total* plane) { fold_plane(tile, source, plane); });
      if (c < tile.begin[2]) continue;
      for (int row = 0; row < tile.extent(1); ++row) {
        fold_taps(planes_.rows(job_.rules[2], row * pitch_), totals_, width_);
        write_row(&job_.to.at({tile.begin[0], tile.begin[1] + row, c}), tile.extent(0));
      }
    }
  }

 private:
  static constexpr int rows_ahead = 4;

  /// Folds the tile's part of an input plane along axes 0 and 1.
  void fold_plane(const Region& tile, int c, Total* plane) {
    const int radius = job_.radius[1];
    rows_.forget();
    for (int b = tile.begin[1] - 2 * radius; b < tile.end[1]; ++b) {
      rows_.advance(b + radius, job_.outside, [&](int source, Total* row) {
        read_row(tile, source, c);
        fold_taps(TapRows<Rule>{job_.rules[0], line_taps_, 2 * job_.radius[0] + 1, 0}, row, width_);
      });
      if (b < tile.begin[1]) continue;
      fold_taps(rows_.rows(job_.rules[1]), plane + (b - tile.begin[1]) * pitch_, width_);
    }
  }

  void read_row(const Region& tile, int b, int c) {
    const std::int64_t step = job_.from.stride[0];
    const In* const row = &job_.from.at({0, b, c});
    const int origin = tile.begin[0] - job_.radius[0];
    const int reach = tile.end[0] + job_.radius[0];
    const int begin = greater(origin, 0);
    const int end = lesser(reach, job_.grid.extent[0]);
    if (step == 1) prefetch_after(tile, {begin, b, c}, end - begin);
    convert_cells(row + begin * step, step, line_ + (begin - origin), 1, end - begin);
    const auto read_outer = [&](int a) {
      const int source = job_.grid.source(0, a);
      line_[a - origin] = source < 0 ? job_.outside : Total(row[source * step]);
    };
    for (int a = origin; a < begin; ++a) read_outer(a);
    for (int a = end; a < reach; ++a) read_outer(a);
  }

  void prefetch_after(const Region& tile, Cell first, int count) const {
    const int begin = greater(tile.begin[1] - job_.radius[1], 0);
    const int end = lesser(tile.end[1] + job_.radius[1], job_.grid.extent[1]);
    first[1] += rows_ahead;
    if (first[1] >= end) first = {first[0], first[1] - (end - begin), first[2] + 1};
    if (first[1] >= end || first[2] >= job_.grid.extent[2]) return;
    cpu::prefetch(&job_.from.at(first), count * sizeof(In));
  }

  void write_row(Out* row, int count) const {
    if (!streams_) return convert_cells(totals_, 1, row, job_.to.stride[0], count);
    if constexpr (std::is_same_v<Out, Total>) {
      cpu::stream_bytes(row, totals_, count * sizeof(Out));
    } else {
      convert_cells(totals_, 1, results_, 1, count);
      cpu::stream_bytes(row, results_, count * sizeof(Out));
    }
  }

  const Job& job_;
  bool streams_;
  int width_;
  std::size_t pitch_;  // An odd number of cache lines, so that rows do not evict one another.
  Total* line_;        // A row of the input, with its borders.
  const Total** line_taps_;
  SliceRing<Total> rows_;
  SliceRing<Total> planes_;
  Total* totals_;
  Out* results_;
};

template <class Exec, class Rule, class In, class Out>
void filter_on_cpu(Call<Exec>& call, FilterJob<Rule, In, Out> job) {
  using March = CpuFilterMarch<Rule, In, Out>;
  const Grid& grid = job.grid;
  if (overlap(job.from, job.to, grid.extent)) job.from = copy_of(call, job.from, grid.extent);
  // Rows beside a tile are folded twice, but columns only copied twice. So tiles get narrower until
  // their planes fit the cache.
  const int rows = lesser(greater(8 * job.radius[1], 16), grid.region.extent(1));
  const std::size_t planes = lesser(2 * job.radius[2] + 1, grid.extent[2]);
  const auto chunks = static_cast<int>(
      std::clamp<std::size_t>(CpuTuning::ring_bytes / (planes * rows * fold_chunk), 1, 8));
  const int workers = workers_for_cells(call.exec(), grid.region);
  const CpuTiles tiles(grid.region, chunks * March::chunk, rows, job.radius[1], workers);
  const bool streams =
      cpu::is_worth_streaming(call.exec(), grid.region.size() * (sizeof(In) + sizeof(Out)));

  Allotment each;
  static_cast<void>(March(job, tiles, streams, each));
  char* const memory = call.scratch().template take<char>(each.bytes * workers);
  for_each_worker(call.exec(), call.label(), workers, [&](int worker) {
    Allotment own{memory + worker * each.bytes};
    March march(job, tiles, streams, own);
    tiles.for_each_of(worker, [&](const Region& tile) { march.run(tile); });
    if (streams) cpu::finish_streaming();
  });
}

}  // namespace tilework::stencil::detail
TILEWORK_END_CPU_CODE
