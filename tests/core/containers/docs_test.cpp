// The code in docs/containers.md.
#include "support.hpp"

namespace tilework::test {

using Exec = Kokkos::DefaultExecutionSpace;

std::vector<int> buffer_example(const Exec& exec) {
  tilework::Buffer<int> buffer;
  buffer.upload(exec, std::vector{1, 2, 3, 4, 5});
  const auto middle = buffer.subrange(1, 3).view();
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(exec, 0, middle.size()), KOKKOS_LAMBDA(int i) { middle(i) *= 10; });
  std::vector<int> host;
  buffer.download(exec, host);  // 1 20 30 40 5
  return host;
}

std::vector<std::uint8_t> image_example(const Exec& exec) {
  const tilework::ImageU8<3> image(1080, 1920);
  const std::vector<std::uint8_t> patch(8 * 16 * 3, 255);
  image.subrect(100, 200, 8, 16).upload(exec, patch.data(), 16 * 3);
  return contents<std::uint8_t>(exec, image.subrect(107, 215, 1, 2));
}

Vector<double> vector_example(const Exec& exec) {
  tilework::Vector<double> x{1, 2, 3};
  x.resize(5);
  const auto on_device = x.device_update(exec);  // uploads three elements and zeroes two
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(exec, 0, x.size()), KOKKOS_LAMBDA(int i) { on_device(i) += 1; });
  const double last = x.fetch(4);  // downloads one element
  x[0] = last;                     // downloads all five
  return x;
}

TEST(ContainerDocs, GiveWhatTheySay) {
  EXPECT_EQ(buffer_example({}), (std::vector{1, 20, 30, 40, 5}));
  EXPECT_EQ(image_example({}), (std::vector<std::uint8_t>{255, 255, 255, 0, 0, 0}));
  EXPECT_EQ(to_host(vector_example({}).host_read()), (std::vector<double>{1, 3, 4, 1, 1}));
}

}  // namespace tilework::test
