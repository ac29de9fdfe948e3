// Runs a job that wants only its total on CPU threads, which then need not wait for one another.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/scan/engine/cpu/prefix_passes.hpp>

#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

template <class Exec, class Job>
void reduce_on_cpu(Call<Exec>& call, const Job& job) {
  using T = typename Job::Value;
  constexpr std::size_t block = CpuTuning<T>::block;
  const std::size_t blocks = job.size / block;
  T total = job.rule.start().value;
  T* const folded = blocks == 0 ? nullptr : call.scratch().template take<T>(blocks);
  const std::conditional_t<is_vector_sum<Job>, SumPasses<Job>, PrefixPasses<Job>> passes{job,
                                                                                         false};
  const int workers = workers_for(call.exec(), blocks, 1);
  for_each_share(call.exec(), call.label(), workers, blocks, [&](Range own) {
    for (std::size_t i = own.begin; i < own.end; ++i) {
      folded[i] = passes.reduce({i * block, (i + 1) * block});
    }
  });
  for (std::size_t i = 0; i < blocks; ++i) total = job.rule(total, folded[i]);
  if (job.size % block != 0) total = job.rule(total, job.reduce(blocks * block, job.size));
  job.finish(total);
}

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
