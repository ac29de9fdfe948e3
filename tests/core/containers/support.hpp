// What the container tests share: observers of Kokkos' events, and checks of messages.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <numeric>
#include <support/backends.hpp>
#include <tilework/containers.hpp>
#include <vector>

namespace tilework::test {

/// Counts, while it lives, what Kokkos Tools is told.
struct Events {
  static inline std::size_t copies = 0;
  static inline std::size_t copied_bytes = 0;
  static inline std::size_t allocations = 0;
  static inline std::size_t frees = 0;

  Events() {
    namespace tools = Kokkos::Tools::Experimental;
    using Space = Kokkos::Tools::SpaceHandle;
    copies = copied_bytes = allocations = frees = 0;
    tools::set_begin_deep_copy_callback([](Space, const char* label, const void*, Space,
                                           const char*, const void*, std::uint64_t bytes) {
      if (!is_ours(label)) return;
      ++copies;
      copied_bytes += bytes;
    });
    tools::set_allocate_data_callback([](Space, const char* label, const void*, std::uint64_t) {
      allocations += is_ours(label);
    });
    tools::set_deallocate_data_callback(
        [](Space, const char* label, const void*, std::uint64_t) { frees += is_ours(label); });
  }
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events() {
    Kokkos::Tools::Experimental::set_begin_deep_copy_callback(nullptr);
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(nullptr);
  }

  static bool is_ours(std::string_view label) { return label.starts_with("tilework::"); }
};

template <class Error, class Call>
void expect_error(const Call& call, const std::string& words) {
  EXPECT_THAT(call, testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
}

template <class T = int>
std::vector<T> counting(std::size_t size, T first = 1) {
  std::vector<T> values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// A Buffer's or Buffer2D's elements, row after row.
template <class T = int, class Exec, class Container>
std::vector<T> contents(const Exec& exec, const Container& container) {
  std::vector<T> values;
  container.download(exec, values);
  return values;
}

/// More bytes than any machine has, yet no overflow.
inline constexpr std::size_t too_many_bytes = std::size_t{1} << 60;

/// Host memory that a Vector treats as a device's, so that it keeps two copies.
struct SeparateMemory {
  using memory_space = Kokkos::HostSpace;
};

}  // namespace tilework::test

template <>
inline constexpr bool tilework::detail::keeps_two_copies<tilework::test::SeparateMemory> = true;
