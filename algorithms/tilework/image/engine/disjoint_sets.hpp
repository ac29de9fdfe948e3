// The union-find behind labelling and Canny's hysteresis.
#pragma once

#include <tilework/hardware/atomics.hpp>
#include <tilework/image/pixel.hpp>

#include <cstdint>

namespace tilework::image::detail {

/// Whether other threads may be joining the same sets. They may always be looking for roots.
enum class Joined {
  in_turn,
  at_once,
  in_shared_memory  ///< At once, and with only atomic writes, as a GPU's race checker wants there.
};

/// `parents[node]` is a smaller node of the same set, or the node itself for the smallest, which is
/// the set's root. So 0 is always a root, and its parent is never read.
template <class Parents, Joined How>
struct DisjointSets {
  Parents parents;

  /// Halves the path that it walks. Any ancestor will do for a parent, so threads may race here.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t root(std::uint32_t node) const {
    while (node != 0) {
      const std::uint32_t parent = link(node);
      if (parent == node || parent == 0) return parent;
      const std::uint32_t next = link(parent);
      if constexpr (How == Joined::in_shared_memory) {
        if (next != parent) replace_relaxed(parents[node], parent, next);
      } else {
        if (next != parent) link(node) = next;
      }
      node = next;
    }
    return 0;
  }

  /// Returns the node that is a root no longer, or 0 if the two were in one set.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t join(std::uint32_t a, std::uint32_t b) const {
    for (a = root(a), b = root(b); a != b; a = root(a), b = root(b)) {
      const std::uint32_t larger = greater(a, b);
      if constexpr (How == Joined::in_turn) {
        parents[larger] = lesser(a, b);
        return larger;
      } else if (replace_relaxed(parents[larger], larger, lesser(a, b)) == larger) {
        return larger;
      }
    }
    return 0;
  }

 private:
  using Link = std::conditional_t<How == Joined::in_turn, std::uint32_t, volatile std::uint32_t>;

  KOKKOS_FORCEINLINE_FUNCTION Link& link(std::uint32_t node) const { return parents[node]; }
};

}  // namespace tilework::image::detail
