// What only a GPU shows: streams that overlap, and sizes past 4 GiB.
#include "support.hpp"

#ifdef TILEWORK_HAS_GPU

namespace tilework::test {

using Gpu = detail::GpuSpace;

// A stream that does not wait for the default one.
struct Stream {
  TILEWORK_GPU(Stream_t) handle{};

  Stream() {
    detail::gpu::check(
        TILEWORK_GPU(StreamCreateWithFlags)(&handle, TILEWORK_GPU(StreamNonBlocking)),
        "create a stream");
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { static_cast<void>(TILEWORK_GPU(StreamDestroy)(handle)); }
};

// Waits until *flag is set or its patience ends, and then stores *flag + 1.
void await_flag(const Gpu& exec, const volatile int* flag, int patience, int* result) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Gpu>(exec, 0, 1), KOKKOS_LAMBDA(int) {
        for (int i = 0; i < patience && *flag == 0; ++i) {
        }
        *result = *flag + 1;
      });
}

TEST(GpuContainers, TransfersRunWhileAnotherInstanceIsBusy) {
  const Stream first, second;
  const Gpu busy(first.handle), free(second.handle);
  const Buffer2D<int> flags(2, 2);
  const Buffer<int> result(1);
  const Buffer<int, PinnedSpace> host(4);
  flags.upload(free, host.data(), 2 * sizeof(int));  // first use may load code, which waits
  free.fence();
  host.data()[3] = 41;
  await_flag(busy, flags.row(1) + 1, 10'000'000, result.data());
  flags.upload(free, host.data(), 2 * sizeof(int));
  EXPECT_EQ(contents(busy, result), std::vector{42});
}

TEST(GpuContainers, VectorWaitsForTheInstanceThatWroteIt) {
  const Stream first, second;
  const Gpu slow(first.handle), other(second.handle);
  const Buffer<int> never(1), result(1);
  Vector<int> vector(1);
  await_flag(slow, never.data(), 100'000, vector.device_write(slow).data());
  await_flag(other, vector.device_read(other).data(), 0, result.data());
  EXPECT_EQ(contents(other, result), std::vector{2});
  await_flag(slow, never.data(), 100'000, result.data());
  await_flag(slow, result.data(), 0, vector.device_write(slow).data());
  EXPECT_EQ(vector.get(0), 2);
}

constexpr std::size_t past_4_gib = (std::size_t{1} << 32) + 4099;

TEST(LargeContainers, BufferRoundTrips) {
  const Gpu exec;
  const Buffer<std::uint8_t, Kokkos::HostSpace> host(past_4_gib);
  const auto marks = counting<std::uint8_t>(200);
  host.upload(exec, marks.data(), past_4_gib - 200, 200);
  Buffer<std::uint8_t> device;
  device.upload(exec, host.data(), host.size());
  EXPECT_EQ(contents<std::uint8_t>(exec, device.subrange(past_4_gib - 200, 200)), marks);
  device.subrange(past_4_gib - 1, 1).zero(exec);
  device.download(exec, host.data());
  exec.fence();
  EXPECT_EQ(host.data()[past_4_gib - 2], 199);
  EXPECT_EQ(host.data()[past_4_gib - 1], 0);
}

TEST(LargeContainers, ImagesAreTallOrWide) {
  const Gpu exec;
  const auto marks = counting<std::uint8_t>(18);
  for (const auto& [rows, columns] : {std::pair{40'001ULL, 40'003ULL}, {2ULL, 1'500'000'001ULL}}) {
    const ImageU8<3> image(rows, columns);
    image.subrect(rows - 2, columns - 3, 2, 3).upload(exec, marks.data(), 9);
    const ImageU8<3> tight(exec, image, Padding::tight);
    const Buffer<std::uint8_t> bytes(tight.view().data(), tight.view().span());
    EXPECT_EQ(contents<std::uint8_t>(exec, bytes.subrange(rows * columns * 3 - 9, 9)),
              counting<std::uint8_t>(9, 10));
  }
}

TEST(LargeContainers, VectorStaysInStep) {
  const Gpu exec;
  Vector<std::uint8_t> vector(past_4_gib);
  vector[5] = 6;
  vector[past_4_gib - 1] = 7;
  vector.device_update(exec);
  EXPECT_EQ(vector.fetch(past_4_gib - 1), 7);
  EXPECT_EQ(vector.get(5) + vector.get(past_4_gib - 2) + vector.get(past_4_gib - 1), 13);
}

}  // namespace tilework::test

#endif
