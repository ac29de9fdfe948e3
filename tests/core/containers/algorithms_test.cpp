// Algorithms take the right copy of a Vector, and lose nothing when they refuse one.
#include <tilework/scan.hpp>
#include <tilework/vector.hpp>

#include "support.hpp"

namespace tilework::test {

template <class Space>
struct VectorOperands : testing::Test {
  typename Space::memory_space::execution_space exec;
  Vector<int, Space> x{1, 2, 3, 4};
  Vector<int, Space> y{10, 20, 30, 40};

  static std::vector<int> values(const Vector<int, Space>& v) { return to_host(v.host_read()); }
};
using SpacesWithTwoCopies = Built<SeparateMemory, detail::GpuSpace>;
TYPED_TEST_SUITE(VectorOperands, SpacesWithTwoCopies);

TYPED_TEST(VectorOperands, OutputIsNotUploaded) {
  const ToolEvents events;
  inclusive_scan(this->exec, this->x, this->y);
  EXPECT_EQ(ToolEvents::copies, 1U);
  EXPECT_EQ(this->values(this->y), (std::vector{1, 3, 6, 10}));
}

TYPED_TEST(VectorOperands, InPlaceAndInPart) {
  inclusive_scan(this->exec, this->x, this->x);
  EXPECT_EQ(this->values(this->x), (std::vector{1, 3, 6, 10}));
  copy(this->exec, this->x.subrange(2, 2), this->y.subrange(1, 2));
  EXPECT_EQ(this->values(this->y), (std::vector{10, 6, 10, 40}));
}

TYPED_TEST(VectorOperands, HostInstanceFollowsTheDevice) {
  axpy(this->exec, 2, this->x, this->y);
  axpy(Kokkos::DefaultHostExecutionSpace{}, -1, this->x, this->y);
  EXPECT_EQ(to_host(this->y.device_read(this->exec)), (std::vector{11, 22, 33, 44}));
}

TYPED_TEST(VectorOperands, RefusedOutputKeepsItsContents) {
  this->x.resize(9);
  EXPECT_THROW(inclusive_scan(this->exec, this->x, this->y), std::invalid_argument);
  EXPECT_THROW(copy(this->exec, this->x, this->y), std::invalid_argument);
  EXPECT_EQ(to_host(this->y.device_read(this->exec)), (std::vector{10, 20, 30, 40}));
}

}  // namespace tilework::test
