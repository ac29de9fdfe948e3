// Runs a stencil on CPU threads, each of which marches tiles through its share of their planes.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/stencil/engine/cpu/march.hpp>
#include <tilework/stencil/engine/cpu/tiles.hpp>

#include <algorithm>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::stencil::detail {

inline CpuTiles tiles_for_rings(const Region& region, int radius, std::size_t ring_bytes_per_cell,
                                int workers) {
  const int columns =
      divide_up(region.extent(0), divide_up(region.extent(0), CpuTuning::most_columns));
  const int fit = static_cast<int>(CpuTuning::ring_bytes / (ring_bytes_per_cell * columns));
  const int rows = std::clamp(fit - 2 * radius, greater(4 * radius, 1), CpuTuning::most_rows);
  return {region, columns, rows, radius, workers};
}

template <class Exec, class Job>
void march_on_cpu(Call<Exec>& call, const Job& job, typename CpuMarch<Job>::Compute compute) {
  using March = CpuMarch<Job>;
  using Partial = typename Job::Partial;
  const Region& region = job.grid.region;
  std::size_t cell_bytes = Job::input_bytes;
  for_each_number<Job::output_count>(
      [&](auto i) { cell_bytes += sizeof(*item<i>(job.outputs).data); });

  const int workers = workers_for_cells(call.exec(), region);
  const std::size_t bytes = region.size() * cell_bytes;
  const Traffic traffic{bytes / workers > CpuTuning::ring_bytes,
                        cpu::is_worth_streaming(call.exec(), bytes)};
  const CpuTiles tiles =
      tiles_for_rings(region, Job::Op::radius, March::ring_bytes_per_cell, workers);
  const std::size_t bytes_each = March::bytes(tiles.most_rows());
  char* const memory = call.scratch().template take<char>(bytes_each * workers);
  auto* const partials = call.scratch().template take<Partial>(workers);
  for_each_worker(call.exec(), call.label(), workers, [&](int worker) {
    March march(job, compute, traffic);
    Partial partial = Job::identity();
    tiles.for_each_of(worker, [&](const Region& tile) {
      march.run(tile, memory + worker * bytes_each, partial);
    });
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
