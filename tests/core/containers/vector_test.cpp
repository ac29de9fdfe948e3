// Vector: never stale, no needless copy, and agreement with a std::vector model.
#include <random>
#include <sstream>

#include "support.hpp"

namespace tilework::test {

template <class Space>
struct Vectors : testing::Test {
  using Memory = typename Space::memory_space;
  using Ints = Vector<int, Space>;
  static constexpr std::size_t copies = detail::keeps_two_copies<Space> ? 1 : 0;

  typename Memory::execution_space exec;

  std::vector<int> on_device(const VectorRange<int, Space>& range, std::size_t offset = 0) const {
    return to_host(range.device_read(exec, offset));
  }

  static std::vector<int> on_host(const VectorRange<int, Space>& range, std::size_t offset = 0) {
    const auto view = range.host_read(offset);
    return {view.data(), view.data() + view.size()};
  }

  // Stands for a kernel's writes, which are not the Vector's transfers.
  static void store(const typename Ints::view_type& view, const std::vector<int>& values) {
    copy_bytes<Memory, Kokkos::HostSpace>(view.data(), values.data(), values.size() * sizeof(int));
  }
};
using VectorSpaces = Built<Kokkos::HostSpace, SeparateMemory, detail::GpuSpace>;
TYPED_TEST_SUITE(Vectors, VectorSpaces);

TYPED_TEST(Vectors, GrowthKeepsWhatTheHostWrote) {
  typename TestFixture::Ints vector{1, 2, 3};
  vector.resize(5);
  EXPECT_EQ(this->on_device(vector), (std::vector{1, 2, 3, 0, 0}));
}

TYPED_TEST(Vectors, CopyOnlyWhatIsStale) {
  constexpr std::size_t each = TestFixture::copies;
  const ToolEvents events;
  typename TestFixture::Ints vector(100);
  this->on_device(vector);
  this->on_host(vector);
  EXPECT_EQ(ToolEvents::copies, 0U) << "each side writes its own zeros";
  EXPECT_EQ(ToolEvents::ours(ToolEvents::allocations), 1 + each);

  vector[90] = 5;
  EXPECT_EQ(this->on_device(vector)[90], 5);
  EXPECT_EQ(ToolEvents::copied_bytes, sizeof(int) * each);
  EXPECT_EQ(vector[90] + vector[0], 5);
  this->on_device(vector);
  EXPECT_EQ(ToolEvents::copies, each) << "reads change nothing";

  this->store(vector.device_update(this->exec), counting(100));
  EXPECT_EQ(vector.fetch(41), 42);
  EXPECT_EQ(ToolEvents::copied_bytes, 2 * sizeof(int) * each);
  EXPECT_EQ(this->on_host(vector), counting(100));
  EXPECT_EQ(ToolEvents::copies, 3 * each);
}

TYPED_TEST(Vectors, WriteOnlyAccessCopiesNothingThatItOverwrites) {
  typename TestFixture::Ints vector(counting(10));
  const ToolEvents events;
  this->store(vector.device_write(this->exec), counting(10, 20));
  std::fill_n(vector.host_write().data(), 10, 7);
  vector.zero(this->exec);
  EXPECT_EQ(ToolEvents::copies, 0U);
  std::fill_n(vector.host_write(2).data(), 8, 3);
  EXPECT_EQ(ToolEvents::copied_bytes, 2 * sizeof(int) * TestFixture::copies);
  EXPECT_EQ(this->on_device(vector), (std::vector{0, 0, 3, 3, 3, 3, 3, 3, 3, 3}));
}

TYPED_TEST(Vectors, SidesAreMarkedStaleByHand) {
  typename TestFixture::Ints vector(3);
  const auto host = vector.host_update();
  const auto device = vector.device_update(this->exec);
  this->on_host(vector);
  this->store(device, {4, 5, 6});
  vector.mark_host_stale(this->exec);
  EXPECT_EQ(this->on_host(vector), (std::vector{4, 5, 6}));
  host(1) = 9;
  vector.mark_device_stale();
  EXPECT_EQ(this->on_device(vector), (std::vector{4, 9, 6}));

  typename TestFixture::Ints untouched{1, 2};
  untouched.mark_host_stale(this->exec);
  EXPECT_EQ(this->on_host(untouched), (std::vector{1, 2}));
}

TYPED_TEST(Vectors, CapacityGrowsGeometricallyAndPads) {
  typename TestFixture::Ints vector;
  const ToolEvents events;
  for (std::size_t size = 1; size <= 10'000; ++size) vector.resize(size);
  EXPECT_LT(ToolEvents::ours(ToolEvents::allocations), 30U);
  const std::size_t capacity = vector.capacity();
  vector.clear();
  EXPECT_TRUE(vector.empty());
  EXPECT_EQ(vector.capacity(), capacity);

  typename TestFixture::Ints padded;
  padded.resize(65, padded.warp_padding);
  EXPECT_EQ(padded.capacity(), 128U);
}

TYPED_TEST(Vectors, WrapMemoryWithoutCopying) {
  const auto view = to_device<decltype(this->exec)>(counting(4));
  typename TestFixture::Ints vector(view);
  vector.add(1, 10);
  EXPECT_EQ(vector.device_read(this->exec).data(), view.data());
  EXPECT_EQ(to_host(view), (std::vector{1, 12, 3, 4}));
  std::ostringstream text;
  text << typename TestFixture::Ints(view.data() + 1, 2);
  EXPECT_EQ(text.str(), "12 3");
}

TYPED_TEST(Vectors, SubrangeFollowsGrowthAndOutlivesTheVector) {
  auto vector = std::make_unique<typename TestFixture::Ints>(counting(5));
  auto part = vector->subrange(1, 3);
  vector->resize(1000);
  part[0] = part[2];
  EXPECT_EQ(vector->get(1), 4);
  const auto tail = vector->subrange(990, 10);
  vector->resize(4);
  expect_error<std::out_of_range>([&] { tail.host_read(); }, "offset 990 do not fit in 4");
  vector.reset();
  EXPECT_EQ(this->on_device(part), (std::vector{4, 3, 4}));
}

TYPED_TEST(Vectors, RefusalsNameTheNumbersAndChangeNothing) {
  typename TestFixture::Ints vector{1, 2, 3};
  expect_error<OutOfMemory>([&] { vector.resize(too_many_bytes / 4); }, "cannot allocate");
  expect_error<OutOfMemory>([&] { vector.recreate(too_many_bytes / 4); }, "cannot allocate");
  expect_error<std::length_error>([&] { vector.resize(SIZE_MAX, 64); }, "overflows");
  expect_error<std::invalid_argument>([&] { vector.reserve(9, 0); }, "padding is 0");
  expect_error<std::out_of_range>([&] { vector.set(3, 0); }, "offset 3 do not fit in 3");
  expect_error<std::out_of_range>([&] { vector.device_write(this->exec, 4); }, "offset 4");
  EXPECT_EQ(this->on_device(vector), counting(3));
}

TYPED_TEST(Vectors, AgreeWithAModelOverRandomOperations) {
  std::mt19937 random(3);
  const auto up_to = [&](std::size_t most) { return random() % (most + 1); };
  typename TestFixture::Ints vector;
  std::vector<int> model;
  for (int step = 0; step < 6000; ++step) {
    const std::size_t size = up_to(40);
    const std::size_t offset = up_to(model.size());
    const std::size_t count = up_to(model.size() - offset);
    const auto begin = model.begin() + offset;
    const std::vector<int> old(begin, begin + count);
    const auto fresh = counting(count, step * 100);
    auto part = vector.subrange(offset, count);
    const std::size_t operation = up_to(13);
    SCOPED_TRACE(testing::Message() << "step " << step << ", operation " << operation);
    if (operation < 5) std::copy(fresh.begin(), fresh.end(), begin);
    switch (operation) {
      case 0:
        this->store(part.device_write(this->exec), fresh);
        break;
      case 1:
        std::copy(fresh.begin(), fresh.end(), part.host_write().data());
        break;
      case 2: {
        const auto view = part.device_update(this->exec);
        ASSERT_EQ(to_host(view), old);
        this->store(view, fresh);
        break;
      }
      case 3: {
        int* data = part.host_update().data();
        ASSERT_EQ(std::vector<int>(data, data + count), old);
        std::copy(fresh.begin(), fresh.end(), data);
        break;
      }
      case 4:
        for (std::size_t i = 0; i < count; ++i) vector[offset + i] += fresh[i] - old[i];
        break;
      case 5:
        ASSERT_EQ(this->on_device(part), old);
        break;
      case 6:
        ASSERT_EQ(this->on_host(vector, offset), std::vector<int>(begin, model.end()));
        break;
      case 7:
        for (std::size_t i = 0; i < std::min<std::size_t>(count, 2); ++i) {
          ASSERT_EQ(part.fetch(i), old[i]);
        }
        break;
      case 8:
        vector.recreate(size);
        model.assign(size, 0);
        break;
      case 9: {
        const std::size_t kept = std::min(size, model.size());
        vector.resize_for_overwrite(size);
        vector.subrange(kept, size - kept).zero(this->exec);
        model.resize(size);
        break;
      }
      case 10:
        if (step % 5 != 0) break;
        vector = typename TestFixture::Ints(vector);
        part.zero(this->exec);  // the copy is deep, so this reaches only the original
        break;
      default:
        vector.resize(size);
        model.resize(size);
    }
    ASSERT_EQ(vector.size(), model.size());
  }
  EXPECT_EQ(this->on_device(vector), model);
}

}  // namespace tilework::test
