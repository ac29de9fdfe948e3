// Seeded inputs for workloads, made where they are used. Every function here fences.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tilework/bench/case.hpp>
#include <tilework/bench/types.hpp>

namespace tilework::bench {

/// Whole numbers from `least` to `most` as a pure function of the index, so that a reference needs
/// no copy of its input. By default they are small, and their float sums are exact in any order.
struct Random {
  std::uint64_t seed = 1;
  std::int64_t least = -8;
  std::int64_t most = 8;  // less than 2^32 above `least`

  KOKKOS_INLINE_FUNCTION std::int64_t operator()(std::uint64_t index) const {
    std::uint64_t bits = (index + (seed << 40U)) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 31U)) * 0xd6e8feb86659fd93U;
    const auto span = static_cast<std::uint64_t>(most - least + 1);
    return least + static_cast<std::int64_t>((bits >> 32U) * span >> 32U);
  }
};

namespace detail {

/// A View of rank 0 to 3 without its type, so that the work on it is compiled once.
struct Block {
  void* data;
  bool on_device;
  const char* type;
  std::size_t element_bytes;
  std::size_t extent[3];
  std::size_t stride[3];
};

template <class View>
Block block_of(const View& view) {
  using T = typename View::non_const_value_type;
  using Space = typename View::memory_space;
  static_assert(View::rank <= 3, "The helpers of workloads take Views of rank 3 at most.");
  Block block{const_cast<T*>(view.data()),
              !Kokkos::SpaceAccessibility<Kokkos::HostSpace, Space>::accessible,
              "",
              sizeof(T),
              {1, 1, 1},
              {1, 1, 1}};
  if constexpr (std::is_arithmetic_v<T>) block.type = type_name<T>();
  if constexpr (View::rank > 0) {
    for (unsigned d = 0; d < unsigned{View::rank}; ++d) {
      block.extent[d] = view.extent(d);
      block.stride[d] = view.stride(d);
    }
  }
  return block;
}

void fill_random(const Block& block, Random random);
void fill_image(const Block& block, const Case& c, Random random);
void spoil(const Block& block);
std::shared_ptr<const void> to_host(const Block& block);

}  // namespace detail

/// Element i, counted in the order (row, column, channel), becomes random(i).
template <class View>
void fill_random(const View& view, Random random = {}) {
  detail::fill_random(detail::block_of(view), random);
}

/// Fills a (row, column, channel) View from the case's `input` file, which is repeated to any size
/// and turned grey for one channel. Without a file the samples are random.
template <class View>
void fill_image(const View& view, const Case& c, Random random = {1, 0, 255}) {
  detail::fill_image(detail::block_of(view), c, random);
}

/// Overwrites an output, so that a stale result cannot pass.
template <class View>
void spoil(const View& view) {
  detail::spoil(detail::block_of(view));
}

template <class Exec, class T>
using Array = Kokkos::View<T*, typename Exec::memory_space>;

/// Not initialised: the problem's `reset` fills or spoils it.
template <class T, class Exec>
Array<Exec, T> array(const Exec& /*exec*/, std::size_t size) {
  return Array<Exec, T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "tilework::bench"), size);
}

template <class T, class Exec>
Array<Exec, T> random_array(const Exec& exec, std::size_t size, Random random = {}) {
  auto values = array<T>(exec, size);
  fill_random(values, random);
  return values;
}

/// The elements of a View, readable on the host. Host memory is not copied.
template <class T>
class HostValues {
 public:
  explicit HostValues(const detail::Block& block) : block_(block), data_(detail::to_host(block)) {}

  [[nodiscard]] std::size_t extent(int dimension) const { return block_.extent[dimension]; }
  const T& operator()(std::size_t i = 0, std::size_t j = 0, std::size_t k = 0) const {
    const auto& stride = block_.stride;
    return static_cast<const T*>(data_.get())[i * stride[0] + j * stride[1] + k * stride[2]];
  }

 private:
  detail::Block block_;
  std::shared_ptr<const void> data_;
};

template <class View>
HostValues<typename View::non_const_value_type> to_host(const View& view) {
  return HostValues<typename View::non_const_value_type>(detail::block_of(view));
}

}  // namespace tilework::bench
