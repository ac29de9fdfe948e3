// Asks Linux for huge pages. An image or matrix from a file is written once and read a few times,
// so the faults on small pages would take longer than the work.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace tilework::io::detail {

/// For memory that is not touched yet. A refusal only costs time.
inline void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = 2 << 20;
  if (std::align(page, page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / page * page, MADV_HUGEPAGE);
}

/// Of a std::vector or std::string.
template <class Container>
void reserve_huge_pages(Container& elements, std::size_t count) {
  elements.reserve(count);
  prefer_huge_pages(elements.data(), count * sizeof(elements[0]));
}

}  // namespace tilework::io::detail
