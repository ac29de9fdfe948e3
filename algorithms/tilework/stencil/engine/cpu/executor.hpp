// Runs a stencil on CPU threads: cuts its region into tiles, and shares their planes.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/stencil/engine/cpu/march.hpp>

#include <algorithm>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::stencil::detail {

/// The tiles of a region. Each plane of each tile has a number, by which threads share them.
class CpuTiles {
 public:
  CpuTiles(const Region& region, int radius, std::size_t ring_bytes_per_cell, int workers)
      : region_(region), across_(divide_up(region.extent(0), CpuTuning::most_columns)) {
    const int columns = divide_up(region.extent(0), across_);
    const int fit = static_cast<int>(CpuTuning::ring_bytes / (ring_bytes_per_cell * columns));
    const int rows = std::clamp(fit - 2 * radius, greater(4 * radius, 1), CpuTuning::most_rows);
    down_ = divide_up(region.extent(1), rows);
    // Threads that take whole tiles read no plane twice.
    const int even = divide_up(down_, workers) * workers;
    if (region.extent(1) / even >= greater(4 * radius, divide_up(rows, 4))) down_ = even;
  }

  int most_rows() const { return divide_up(region_.extent(1), down_); }
  std::size_t count() const { return std::size_t(across_) * down_ * region_.extent(2); }

  /// As many of these planes, from the first on, as belong to one tile.
  Region front_of(Range numbers) const {
    const std::size_t depth = region_.extent(2);
    const std::size_t tile = numbers.begin / depth;
    const std::size_t plane = numbers.begin % depth;
    const Range parts[] = {
        whole(0).share(tile % across_, across_),
        whole(1).share(tile / across_, down_),
        {whole(2).begin + plane, whole(2).begin + lesser(plane + numbers.size(), depth)}};
    return {{int(parts[0].begin), int(parts[1].begin), int(parts[2].begin)},
            {int(parts[0].end), int(parts[1].end), int(parts[2].end)}};
  }

 private:
  Range whole(int axis) const {
    return {std::size_t(region_.begin[axis]), std::size_t(region_.end[axis])};
  }

  Region region_;
  int across_;
  int down_;
};

template <class Exec, class Job>
void march_on_cpu(Call<Exec>& call, const Job& job, typename CpuMarch<Job>::Compute compute) {
  using March = CpuMarch<Job>;
  using Partial = typename Job::Partial;
  const Region& region = job.grid.region;
  std::size_t cell_bytes = 0;
  for_each_number<Job::input_count>(
      [&](auto i) { cell_bytes += sizeof(*item<i>(job.inputs).data); });
  for_each_number<Job::output_count>(
      [&](auto i) { cell_bytes += sizeof(*item<i>(job.outputs).data); });

  const int workers = workers_for_cells(call.exec(), region);
  const std::size_t bytes = region.size() * cell_bytes;
  const Traffic traffic{bytes / workers > CpuTuning::ring_bytes,
                        cpu::is_worth_streaming(call.exec(), bytes)};
  const CpuTiles tiles(region, Job::Op::radius, March::ring_bytes_per_cell, workers);
  const std::size_t bytes_each = March::bytes(tiles.most_rows());
  char* const memory = call.scratch().template take<char>(bytes_each * workers);
  auto* const partials = call.scratch().template take<Partial>(workers);
  for_each_worker(call.exec(), call.label(), workers, [&](int worker) {
    March march(job, compute, traffic);
    Partial partial = Job::identity();
    for (Range own = Range{0, tiles.count()}.share(worker, workers); own.size() != 0;) {
      const Region tile = tiles.front_of(own);
      march.run(tile, memory + worker * bytes_each, partial);
      own.begin += tile.extent(2);
    }
    if (traffic.streams) cpu::finish_streaming();
    partials[worker] = partial;
  });
  if constexpr (Job::has_result) {
    Partial total = partials[0];
    for (int worker = 1; worker < workers; ++worker) total = Job::join(total, partials[worker]);
    job.finish(total);
  }
}

template <class Walk, class Exec, class Job>
void run_on_cpu(Call<Exec>& call, const Job& job) {
  const Region region = job.grid.template walked<Walk>().region;
  if (region.size() == 0) {
    if constexpr (Job::has_result) job.finish(Job::identity());
  } else if (region.extent(0) < CpuTuning::least_columns &&
             region.extent(1) > 2 * region.extent(0)) {
    using Across = typename Walk::Swapped;
    march_on_cpu(call, job.template walked<Across>(), CpuMarch<Job>::template compute<Across>);
  } else {
    march_on_cpu(call, job.template walked<Walk>(), CpuMarch<Job>::template compute<Walk>);
  }
}

}  // namespace tilework::stencil::detail
TILEWORK_END_CPU_CODE
