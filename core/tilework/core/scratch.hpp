// The working memory of one call. It is kept, so that a repeated call allocates nothing.
#pragma once

#include <tilework/core/executor.hpp>
#include <tilework/core/scratch_pool.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

namespace tilework::detail {

/// Memory whose words carry the number of the call that wrote them, and so need no clearing.
struct EpochMemory {
  std::uint64_t* words;
  std::uint32_t epoch;  ///< Not 0, below 2^30, and in none of the words yet.
};

/// Keep it until the call's last kernel is queued. It costs nothing until it is used. While a GPU
/// graph is being captured, the graph gets memory of its own.
template <class Exec>
class Scratch {
  using Memory = typename Exec::memory_space;

 public:
  explicit Scratch(const Exec& exec) : exec_(exec) {}
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    if (is_open_) close();
  }

  bool is_in_graph() {
    if (!is_open_) open();
    return pool_ == nullptr;
  }

  /// Unset room for `count` of `T` in the memory space of `exec`, aligned to 64 bytes.
  template <class T>
  T* take(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    return static_cast<T*>(is_in_graph() ? for_graph(bytes) : pool_->arena.take(bytes));
  }

  /// Calls `queue()`, and then has the room that it took for later kernels.
  template <class Queue>
  void lend_to(const Queue& queue) {
    const std::size_t taken = pool_ == nullptr ? 0 : pool_->arena.used() - used_before_;
    queue();
    if (pool_ != nullptr) pool_->arena.rewind(used_before_ + taken);
  }

  /// The small block that a string literal names. It is zero when it is new, has grown or is in a
  /// graph, and otherwise as the last call left it.
  template <class T, class Space = Memory>
  T* kept(const char* label, std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    void* memory = is_in_graph() ? for_graph(bytes) : block<Space>(label, bytes).data();
    if (is_in_graph()) zero<Space>(memory, bytes);
    return static_cast<T*>(memory);
  }

  EpochMemory with_epoch(const char* label, std::size_t words) {
    if (is_in_graph()) return {kept<std::uint64_t>(label, words), 1};
    auto& found = block<Memory>(label, words * sizeof(std::uint64_t));
    if (++found.epoch == 1U << 30) {
      zero<Memory>(found.data(), found.bytes());
      found.epoch = 1;
    }
    return {reinterpret_cast<std::uint64_t*>(found.data()), found.epoch};
  }

 private:
  TILEWORK_NO_INLINE void open() {
    auto& cache = ScratchCache::instance();
    if constexpr (!is_gpu<Exec>) {
      pool_ = cache.pool_of({{}, pthread_self(), allocator_for<Memory>(exec_)});
    } else if (!gpu::is_capturing(exec_)) {
      pool_ = cache.pool_of({gpu::queue_of(exec_), {}, allocator_for<Memory>(exec_)});
    }
    is_open_ = true;
    if (pool_ == nullptr) return;
    pool_->mutex.lock();
    used_before_ = pool_->arena.used();
  }

  TILEWORK_NO_INLINE void close() {
    if constexpr (is_gpu<Exec>) {
      for (void* memory : graph_blocks_) gpu::queue_free(exec_, memory);
    } else if constexpr (!is_cpu<Exec>) {
      fence(exec_, "tilework::scratch");  // This thread's next call may use another queue.
    }
    if (pool_ == nullptr) return;
    pool_->arena.rewind(used_before_);
    pool_->mutex.unlock();
  }

  template <class Space>
  ScratchBlock& block(const char* label, std::size_t bytes) {
    const Allocator allocator = allocator_for<Space>(exec_);
    ScratchBlock* found = nullptr;
    for (auto& block : pool_->kept) {
      if (block.is(label, allocator)) found = &block;
    }
    if (found == nullptr) found = &pool_->kept.emplace_back(label, allocator);
    if (found->bytes() < bytes) {
      found->grow(bytes);
      zero<Space>(found->data(), found->bytes());
    }
    return *found;
  }

  template <class Space>
  void zero(void* memory, std::size_t bytes) {
    if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace, Space>::accessible) {
      std::memset(memory, 0, bytes);
    } else if constexpr (is_gpu<Exec>) {
      gpu::queue_zero(exec_, memory, bytes);
    } else {
      using Bytes = Kokkos::View<char*, Space, Kokkos::MemoryUnmanaged>;
      Kokkos::deep_copy(static_cast<const typename Exec::execution_space&>(exec_),
                        Bytes(static_cast<char*>(memory), bytes), char{0});
    }
  }

  void* for_graph([[maybe_unused]] std::size_t bytes) {
    if constexpr (is_gpu<Exec>) {
      if (bytes != 0) return graph_blocks_.emplace_back(gpu::queue_allocate(exec_, bytes));
    }
    return nullptr;
  }

  const Exec& exec_;
  bool is_open_ = false;
  std::shared_ptr<ScratchPool> pool_;  // Empty while a graph is being captured.
  std::size_t used_before_ = 0;
  std::vector<void*> graph_blocks_;
};

}  // namespace tilework::detail
