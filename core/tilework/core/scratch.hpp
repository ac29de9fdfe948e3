// Working memory that algorithms keep between calls, so that a repeated call allocates nothing.
#pragma once

#include <tilework/core/executor.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>

namespace tilework {
namespace detail {

/// One labelled piece of working memory.
struct ScratchBlock {
  std::string_view label;
  void (*free)(void*);  // Also tells the memory spaces apart.
  void* memory = nullptr;
  std::size_t bytes = 0;
  std::uint32_t epoch = 0;

  ScratchBlock(std::string_view name, void (*deleter)(void*)) : label(name), free(deleter) {}
  ScratchBlock(const ScratchBlock&) = delete;
  ~ScratchBlock() { release(); }

  // Freeing GPU memory waits for the kernels that use it.
  void release() {
    if (memory != nullptr) free(memory);
    memory = nullptr;
    bytes = 0;
  }
};

/// The blocks of one GPU stream, or of one host thread.
struct ScratchPool {
  gpu::QueueId queue{};
  std::thread::id thread;
  std::recursive_mutex mutex;
  std::list<ScratchBlock> blocks;
};

/// The pools that were used last. One that is dropped lives on until its last user is done.
class ScratchCache {
 public:
  static constexpr std::size_t most_pools = 32;

  static ScratchCache& instance() {
    static auto* cache = new ScratchCache;  // Never destroyed: Kokkos may be finalised at exit.
    return *cache;
  }

  std::shared_ptr<ScratchPool> pool_of(gpu::QueueId queue, std::thread::id thread) {
    Pools dropped;
    const std::lock_guard lock(mutex_);
    for (auto pool = pools_.begin(); pool != pools_.end(); ++pool) {
      if ((*pool)->queue == queue && (*pool)->thread == thread) {
        pools_.splice(pools_.begin(), pools_, pool);
        return *pool;
      }
    }
    if (pools_.size() == most_pools) dropped.splice(dropped.end(), pools_, --pools_.end());
    auto& pool = pools_.emplace_front(std::make_shared<ScratchPool>());
    pool->queue = queue;
    pool->thread = thread;
    return pool;
  }

  void clear() {
    Pools dropped;
    const std::lock_guard lock(mutex_);
    dropped.swap(pools_);
  }

 private:
  using Pools = std::list<std::shared_ptr<ScratchPool>>;

  ScratchCache() {
    Kokkos::push_finalize_hook([this] { clear(); });
  }

  std::mutex mutex_;
  Pools pools_;
};

/// Memory whose words carry the number of the call that wrote them, and so need no clearing.
struct EpochMemory {
  std::uint64_t* words;
  std::uint32_t epoch;  ///< Not 0, below 2^30, and in none of the words yet.
};

/// The working memory of `exec`, for one call. Keep it until the call's last kernel is queued.
///
/// A label, which is a string literal, names a block. A block is zero when it is first given out
/// or has grown, and otherwise as the last call left it. While a GPU graph is being captured, the
/// graph gets blocks of its own, which are zero at each replay.
template <class Exec>
class Scratch {
 public:
  explicit Scratch(const Exec& exec) : exec_(exec) {
    if constexpr (is_gpu<Exec>) {
      if (gpu::is_capturing(exec)) return;
      pool_ = ScratchCache::instance().pool_of(gpu::queue_of(exec), {});
    } else {
      pool_ = ScratchCache::instance().pool_of({}, std::this_thread::get_id());
    }
    pool_->mutex.lock();
  }

  Scratch(const Scratch&) = delete;

  ~Scratch() {
    if constexpr (is_gpu<Exec>) {
      for (void* memory : graph_blocks_) gpu::queue_free(exec_, memory);
    } else if constexpr (!is_cpu<Exec>) {
      fence(exec_, "tilework::scratch");  // This thread's next call may use another queue.
    }
    if (pool_) pool_->mutex.unlock();
  }

  /// Room for `count` of `T` in the memory space of `exec`, aligned to 64 bytes.
  template <class T>
  T* get(const char* label, std::size_t count) {
    if (!pool_) return static_cast<T*>(graph_block(count * sizeof(T)));
    return static_cast<T*>(block<typename Exec::memory_space>(label, count * sizeof(T)).memory);
  }

  /// Room that kernels write and the host reads after a fence.
  template <class T>
  T* get_host(const char* label, std::size_t count) {
    if (!pool_) throw std::logic_error("tilework: a call in a graph cannot return a value");
    using Space = std::conditional_t<is_gpu<Exec>, PinnedSpace, Kokkos::HostSpace>;
    return static_cast<T*>(block<Space>(label, count * sizeof(T)).memory);
  }

  EpochMemory get_with_epoch(const char* label, std::size_t words) {
    if (!pool_) return {get<std::uint64_t>(label, words), 1};
    auto& found = block<typename Exec::memory_space>(label, words * sizeof(std::uint64_t));
    if (++found.epoch == 1U << 30) {
      zero<typename Exec::memory_space>(found);
      found.epoch = 1;
    }
    return {static_cast<std::uint64_t*>(found.memory), found.epoch};
  }

 private:
  template <class Space>
  ScratchBlock& block(const char* label, std::size_t bytes) {
    void (*const free)(void*) = &Kokkos::kokkos_free<Space>;
    ScratchBlock* found = nullptr;
    for (auto& block : pool_->blocks) {
      if (block.free == free && block.label == label) found = &block;
    }
    if (found == nullptr) found = &pool_->blocks.emplace_back(label, free);
    if (found->bytes < bytes) {
      // Some slack, so that slowly growing inputs do not allocate at every call.
      const std::size_t room = bytes + (found->bytes == 0 ? 0 : bytes / 8);
      found->release();
      found->memory = Kokkos::kokkos_malloc<Space>(label, room);
      found->bytes = room;
      zero<Space>(*found);
    }
    return *found;
  }

  template <class Space>
  void zero(const ScratchBlock& block) {
    if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace, Space>::accessible) {
      std::memset(block.memory, 0, block.bytes);
    } else if constexpr (is_gpu<Exec>) {
      gpu::queue_zero(exec_, block.memory, block.bytes);
    } else {
      using Bytes = Kokkos::View<char*, Space, Kokkos::MemoryUnmanaged>;
      Kokkos::deep_copy(exec_, Bytes(static_cast<char*>(block.memory), block.bytes), char{0});
    }
  }

  void* graph_block([[maybe_unused]] std::size_t bytes) {
    if constexpr (is_gpu<Exec>) {
      if (bytes == 0) return nullptr;
      void* memory = graph_blocks_.emplace_back(gpu::queue_allocate(exec_, bytes));
      gpu::queue_zero(exec_, memory, bytes);
      return memory;
    } else {
      return nullptr;
    }
  }

  const Exec& exec_;
  std::shared_ptr<ScratchPool> pool_;  // Empty while a graph is being captured.
  std::list<void*> graph_blocks_;
};

}  // namespace detail

/// Frees the working memory that algorithms keep between calls. `Kokkos::finalize` does it too.
inline void release_scratch() { detail::ScratchCache::instance().clear(); }

}  // namespace tilework
