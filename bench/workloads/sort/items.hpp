// Keys and values without their types, so that the kernels that make and check them compile once.
#pragma once

#include <cstddef>
#include <string>
#include <tilework/bench.hpp>
#include <type_traits>

namespace tilework::bench::sort {

/// Numbers of 4 or 8 bytes, which may be one member of an array of structs.
struct Column {
  char* data = nullptr;
  std::size_t stride_bytes = 0;
  bool is_wide = false;
  bool is_floating = false;

  template <class T>
  static Column of(T* first, std::size_t stride_bytes = sizeof(T)) {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8);
    return {reinterpret_cast<char*>(first), stride_bytes, sizeof(T) == 8,
            std::is_floating_point_v<T>};
  }

  template <class T>
  KOKKOS_FUNCTION T& at(std::size_t i) const {
    return *reinterpret_cast<T*>(data + i * stride_bytes);
  }
};

/// Keys, and maybe a value for each: the 32-bit position that the key had in the input.
struct Items {
  bool on_device;
  std::size_t size;
  Column keys;
  Column values;  ///< Null without values.
};

/// Segment s runs from `offsets[s]` to `offsets[s + 1]`. Without offsets, all is one segment.
struct Segmentation {
  int* offsets = nullptr;
  std::size_t count = 1;
};

/// What a sort promises about equal keys.
enum class Ties { keep_order, any_order };

/// The axis `distribution`.
Axis distribution_axis();

/// Draws keys from the case's distribution, or numbers below `bins` if that is not 0.
void fill(const Items& items, const Case& c, std::size_t bins = 0);

std::size_t segment_count(const Case& c);
void fill_offsets(bool on_device, const Segmentation& segments, const Case& c);

void copy_bytes(bool on_device, void* to, const void* from, std::size_t bytes);

/// Says what keeps `result` from being `input` with each segment sorted. It takes linear time.
std::string check_sorted(const Items& input, const Items& result, const Segmentation& segments,
                         Ties ties);

/// The same for bins whose members are the values of `result`. It overwrites the keys of `result`.
std::string check_binned(const Items& input, const Items& result, const Segmentation& bins,
                         Ties ties);

/// Calls `body` with the default instance of the device or of the host, and fences.
template <class Body>
void on_side(bool on_device, const Body& body) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the two differ in a GPU build.
  on_device ? body(Kokkos::DefaultExecutionSpace()) : body(Kokkos::DefaultHostExecutionSpace());
  Kokkos::fence();
}

template <class Exec>
auto indices(const Exec& exec, std::size_t count) {
  return Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::size_t>>(exec, 0, count);
}

template <class Body>
void for_each_on(bool on_device, std::size_t count, const Body& body) {
  on_side(on_device, [&](const auto& exec) {
    Kokkos::parallel_for("tilework::bench::sort", indices(exec, count), body);
  });
}

/// Each bit of the result depends on each bit of the argument.
KOKKOS_INLINE_FUNCTION u64 scramble(u64 bits) {
  bits = (bits + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 32U)) * 0xd6e8feb86659fd93U;
  bits = (bits ^ (bits >> 32U)) * 0xd6e8feb86659fd93U;
  return bits ^ (bits >> 32U);
}

}  // namespace tilework::bench::sort
