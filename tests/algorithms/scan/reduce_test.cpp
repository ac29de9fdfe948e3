// reduce against a loop, with an operator that does not commute and with sums.
#include <tilework/scan/reduce.hpp>

#include <numeric>

#include "support.hpp"

namespace tilework::test {
namespace {

template <class Exec>
class ReduceByOperator : public testing::Test {};
TYPED_TEST_SUITE(ReduceByOperator, Executors);

TYPED_TEST(ReduceByOperator, KeepsTheOrder) {
  constexpr Map init{5, 7};
  for (const std::size_t size : lengths<TypeParam, Map>()) {
    if (is_emulated<TypeParam> && size > 100000) continue;
    const auto maps = random_maps(size);
    EXPECT_EQ(tilework::reduce(TypeParam{}, to_device<TypeParam>(maps), init, Compose{}),
              std::accumulate(maps.begin(), maps.end(), init, Compose{}))
        << size;
  }
}

struct Halves {
  KOKKOS_FUNCTION double operator()(std::size_t i) const { return 0.5 * static_cast<double>(i); }
};

TEST(ReduceSums, KeepFractionsBesideAnInitialInteger) {
  const Kokkos::DefaultExecutionSpace exec;
  for (const std::size_t size : {0, 2, 100002}) {
    const auto count = static_cast<double>(size);
    EXPECT_EQ(tilework::reduce(exec, generated(size, Halves{}), 3), 3 + count * (count - 1) / 4);
  }
}

}  // namespace
}  // namespace tilework::test
