// What the container tests share: inputs, and checks of contents and messages.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <numeric>
#include <support/backends.hpp>
#include <support/tool_events.hpp>
#include <tilework/containers.hpp>
#include <vector>

namespace tilework::test {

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
