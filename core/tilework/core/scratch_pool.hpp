// The working memory that each GPU stream and host thread keeps between calls.
#pragma once

#include <tilework/core/executor.hpp>

#include <pthread.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string_view>

namespace tilework {
namespace detail {

/// A memory space whatever its type, and on a GPU one device's part of it.
struct Allocator {
  void* (*allocate)(const char* label, std::size_t bytes, int device);
  void (*free)(const char* label, void* memory, std::size_t bytes);
  int device;

  bool operator==(const Allocator&) const = default;
};

template <class Space>
struct SpaceAllocator {
  static void* allocate(const char* label, std::size_t bytes, int) {
    return Kokkos::kokkos_malloc<Space>(label, bytes);
  }
  static void free(const char*, void* memory, std::size_t) { Kokkos::kokkos_free<Space>(memory); }
};

#ifdef TILEWORK_HAS_GPU
template <>
struct SpaceAllocator<GpuSpace::memory_space> {
  static auto handle() { return Kokkos::Tools::make_space_handle(GpuSpace::memory_space::name()); }

  static void* allocate(const char* label, std::size_t bytes, int device) {
    void* memory = gpu::allocate(device, bytes);
    Kokkos::Tools::allocateData(handle(), label, memory, bytes);
    return memory;
  }
  static void free(const char* label, void* memory, std::size_t bytes) {
    Kokkos::Tools::deallocateData(handle(), label, memory, bytes);
    gpu::free(memory);
  }
};
#endif

template <class Space, class Exec>
Allocator allocator_for(const Exec& exec) {
  return {SpaceAllocator<Space>::allocate, SpaceAllocator<Space>::free, device_number(exec)};
}

/// One allocation. Freeing GPU memory waits for the kernels that use it.
class ScratchBlock {
 public:
  ScratchBlock(const char* label, Allocator allocator) : label_(label), allocator_(allocator) {}
  ScratchBlock(const ScratchBlock&) = delete;
  ~ScratchBlock() { release(); }

  char* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  bool is(std::string_view label, Allocator allocator) const {
    return allocator == allocator_ && label == label_;
  }

  /// Drops the contents. Some slack keeps slowly growing inputs from allocating at every call.
  TILEWORK_RARELY_CALLED void grow(std::size_t bytes) {
    const std::size_t slack = bytes_ == 0 ? 0 : std::min<std::size_t>(bytes / 8, 1 << 20);
    release();
    data_ = static_cast<char*>(allocator_.allocate(label_, bytes + slack, allocator_.device));
    bytes_ = bytes + slack;
  }

  std::uint32_t epoch = 0;  ///< For `Scratch::with_epoch`.

 private:
  void release() {
    if (data_ != nullptr) allocator_.free(label_, data_, bytes_);
    data_ = nullptr;
    bytes_ = 0;
  }

  const char* label_;
  Allocator allocator_;
  char* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// Hands out parts of one block, which is as large as the largest call has needed.
class Arena {
 public:
  explicit Arena(Allocator allocator) : allocator_(allocator), block_(label, allocator) {}

  std::size_t used() const { return used_; }

  TILEWORK_NO_INLINE void* take(std::size_t bytes) {
    if (bytes == 0) return nullptr;
    const std::size_t end = used_ + (bytes + alignment - 1) / alignment * alignment;
    if (used_ == 0 && end > block_.bytes()) block_.grow(end);
    char* memory = nullptr;
    if (end <= block_.bytes()) {
      memory = block_.data() + used_;
    } else {
      auto& extra = overflow_.emplace_back(used_, allocator_);
      extra.grow(bytes);
      memory = extra.data();
    }
    used_ = end;
    needed_ = std::max(needed_, end);
    return memory;
  }

  /// Takes back all that was handed out after `used()` had this value.
  void rewind(std::size_t used) noexcept {
    used_ = used;
    while (!overflow_.empty() && overflow_.back().offset >= used) overflow_.pop_back();
    if (used != 0) return;
    try {
      if (needed_ > block_.bytes()) block_.grow(needed_);
    } catch (const std::exception&) {  // The next call that needs the memory reports that.
    }
    needed_ = 0;
  }

 private:
  static constexpr const char* label = "tilework::scratch";
  static constexpr std::size_t alignment = 128;

  /// What the call under way needs beyond the block, and where in a larger one it would lie.
  struct Overflow : ScratchBlock {
    Overflow(std::size_t at, Allocator allocator) : ScratchBlock(label, allocator), offset(at) {}
    std::size_t offset;
  };

  Allocator allocator_;
  ScratchBlock block_;
  std::list<Overflow> overflow_;
  std::size_t used_ = 0;
  std::size_t needed_ = 0;
};

/// The memory of one GPU stream or one host thread, in one space.
struct ScratchPool {
  struct Owner {
    gpu::QueueId queue;
    pthread_t thread;
    Allocator allocator;

    bool operator==(const Owner&) const = default;
  };

  explicit ScratchPool(const Owner& own) : owner(own), arena(own.allocator) {}

  Owner owner;
  std::recursive_mutex mutex;
  Arena arena;
  std::list<ScratchBlock> kept;  ///< Small blocks whose contents last from call to call.
};

/// The pools that were used last. One that is dropped lives on until its last user is done.
class ScratchCache {
 public:
  static constexpr std::size_t most_pools = 32;

  static ScratchCache& instance() {
    static auto* cache = new ScratchCache;  // Never destroyed: Kokkos may be finalised at exit.
    return *cache;
  }

  std::shared_ptr<ScratchPool> pool_of(const ScratchPool::Owner& owner) {
    Pools dropped;
    const std::lock_guard lock(mutex_);
    for (auto pool = pools_.begin(); pool != pools_.end(); ++pool) {
      if ((*pool)->owner == owner) {
        pools_.splice(pools_.begin(), pools_, pool);
        return *pool;
      }
    }
    if (pools_.size() == most_pools) dropped.splice(dropped.end(), pools_, --pools_.end());
    return pools_.emplace_front(std::make_shared<ScratchPool>(owner));
  }

  void clear() {
    Pools dropped;
    const std::lock_guard lock(mutex_);
    dropped.swap(pools_);
  }

 private:
  using Pools = std::list<std::shared_ptr<ScratchPool>>;

  TILEWORK_RARELY_CALLED ScratchCache() {
    Kokkos::push_finalize_hook([this] { clear(); });
  }

  std::mutex mutex_;
  Pools pools_;
};

}  // namespace detail

/// Frees the working memory that algorithms keep between calls. `Kokkos::finalize` does it too.
inline void release_scratch() { detail::ScratchCache::instance().clear(); }

}  // namespace tilework
