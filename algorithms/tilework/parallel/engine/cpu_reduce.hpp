// Runs a parallel_reduce on CPU threads, and joins their blocks in the order of the indices.
#pragma once

#include <tilework/parallel/engine/cpu_blocks.hpp>

namespace tilework::detail::parallel {

template <class Exec, class Task>
auto reduce_on_cpu(const Exec& exec, const char* label, const Task& task) {
  using Value = typename Task::Value;
  const Blocks blocks{task.box.size};
  BlockValues<Value> room(blocks);
  Value* const values = room.data();
  const int workers = blocks.workers(exec);
  parallel::launch_workers(exec, label, workers, [&task, blocks, workers, values](int worker) {
    parallel::fold_blocks(task, blocks, blocks.share(worker, workers), values);
  });
  Value total = values[0];
  for (std::size_t block = 1; block < blocks.count; ++block)
    total = task.join(total, values[block]);
  return task.finished(total);
}

}  // namespace tilework::detail::parallel
