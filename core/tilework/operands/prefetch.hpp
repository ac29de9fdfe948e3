// Asks a CPU's cache for the elements that a node will soon read.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/operands/nodes.hpp>

#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail {

template <class Node>
inline constexpr bool has_stride = false;
template <class T>
inline constexpr bool has_stride<Array<T, true>> = true;

/// For `count` elements of each array in `tree` from `first` on, or as many bytes that lie
/// `bytes_ahead` of those. It leaves out arrays whose stride skips whole cache lines.
template <cpu::Level Into, class Tree>
TILEWORK_HOST_INLINE void prefetch_elements(const Tree& tree, std::size_t first, std::size_t count,
                                            std::size_t bytes_ahead = 0) {
  for_each_leaf(tree, [&]<class Leaf>([[maybe_unused]] const Leaf& leaf) {
    if constexpr (InMemory<Leaf>) {
      const void* data = leaf.packed();
      std::size_t pitch = sizeof(element_of<Leaf>);
      if constexpr (has_stride<Leaf>) {
        pitch *= leaf.stride;
        if (pitch <= cpu::line_bytes) data = leaf.data;
      }
      if (data == nullptr) return;
      cpu::prefetch<Into>(static_cast<const char*>(data) + first * pitch + bytes_ahead,
                          count * pitch);
    }
  });
}

}  // namespace tilework::detail
TILEWORK_END_CPU_CODE
