// What still holds when the compiler is told that there are no NaNs.
#include <gtest/gtest.h>
#include <tilework/image.hpp>
#include <tilework/sort.hpp>
#include <tilework/sparse.hpp>

#include <bit>

#include "support/backends.hpp"

namespace tilework::test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

constexpr std::uint64_t infinity = 0x7ff0000000000000, nan = 0x7ff8000000000000;

/// The compiler sees only bits.
auto vector_with(std::uint64_t bits, std::size_t size, std::size_t place = 0) {
  std::vector values(size, std::bit_cast<std::uint64_t>(1.0));
  values[place] = bits;
  ViewOn<Exec, double> view("values", size);
  copy_bytes<Exec::memory_space, Kokkos::HostSpace>(view.data(), values.data(), 8 * size);
  return view;
}

TEST(FastMath, SolverNamesANanOrAnInfinity) {
  using sparse::Outcome;
  for (const std::size_t size : {2, 1000}) {
    const auto a = sparse::poisson_3d<sparse::Matrix<double>>(Exec{}, size, 1, 1);
    const auto outcome = [&](std::uint64_t in_b, std::uint64_t in_x) {
      return sparse::conjugate_gradient(Exec{}, a, vector_with(in_b, size), vector_with(in_x, size))
          .outcome;
    };
    EXPECT_EQ(outcome(0, 0), Outcome::converged);
    EXPECT_EQ(outcome(nan, 0), Outcome::not_finite);
    EXPECT_EQ(outcome(infinity, 0), Outcome::not_finite);
    EXPECT_EQ(outcome(0, nan), Outcome::not_finite);
    Kokkos::deep_copy(Kokkos::subview(a.values, 0), Kokkos::subview(vector_with(nan, 1), 0));
    EXPECT_EQ(outcome(0, 0), Outcome::not_finite);
  }
}

TEST(FastMath, ExtremaFindTheNan) {
  for (const std::size_t place : {0, 1, 940, 1996, 1997, 1999, 2000}) {
    const auto x = vector_with(nan, 2001, place);
    for (const auto& found : {maximum(Exec{}, x), minimum(Exec{}, x)}) {
      EXPECT_EQ(found.index, place);
      EXPECT_TRUE(detail::is_nan(found.value)) << place;
    }
  }
}

TEST(FastMath, SortPutsTheNanLast) {
  constexpr std::size_t size = 30'000;
  const auto keys = vector_with(nan, size, 77);
  copy(Exec{}, positions(1000), Kokkos::subview(keys, std::pair(1000, 2000)));
  sort(Exec{}, keys, descending);
  const auto sorted = to_host(keys);
  EXPECT_EQ(sorted[0], 999);
  EXPECT_TRUE(std::is_sorted(sorted.begin(), sorted.end() - 1, std::greater<>{}));
  EXPECT_EQ(std::bit_cast<std::uint64_t>(sorted.back()), nan);
}

TEST(FastMath, NanPixelBecomesZero) {
  const auto reals = vector_with(nan, 100, 41);
  const ViewOn<Exec, std::uint8_t> bytes("bytes", 100);
  image::apply(Exec{}, Kokkos::View<double**, Kokkos::LayoutRight>(reals.data(), 1, 100),
               Kokkos::View<std::uint8_t**, Kokkos::LayoutRight>(bytes.data(), 1, 100),
               image::scale(1));
  std::vector<std::uint8_t> expected(100, 1);
  expected[41] = 0;
  EXPECT_EQ(to_host(bytes), expected);
}

TEST(FastMath, NormOfZerosIsZero) {
  EXPECT_EQ(std::bit_cast<std::uint64_t>(norm2(Exec{}, ViewOn<Exec, double>("zeros", 1000))), 0U);
}

}  // namespace
}  // namespace tilework::test
