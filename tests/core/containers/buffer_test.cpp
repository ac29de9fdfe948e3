// Buffer: sharing, transfers, refusals, and agreement with a std::vector model.
#include <memory>
#include <random>

#include "support.hpp"

// The tests of running out of memory need the failure that an ordinary allocator reports.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }

namespace tilework::test {

template <class Exec>
struct Buffers : testing::Test {
  Exec exec;
  Buffer<int, Exec> buffer;

  Buffers() { buffer.upload(exec, counting(5)); }
};
TYPED_TEST_SUITE(Buffers, Backends);

TYPED_TEST(Buffers, StartAsZeros) {
  const Buffer<int, TypeParam> large(100'003);
  EXPECT_EQ(large.size_bytes(), 400'012U);
  EXPECT_EQ(contents(this->exec, large), std::vector<int>(100'003));
  EXPECT_TRUE((Buffer<int, TypeParam>().empty()));
}

TYPED_TEST(Buffers, CreateDetachesOneHandleOnlyAtAnotherSize) {
  auto other = this->buffer;
  other.create(5);
  EXPECT_EQ(other.data(), this->buffer.data());
  other.create(6);
  EXPECT_NE(other.data(), this->buffer.data());
  other.create(0);
  EXPECT_TRUE(other.empty());
  EXPECT_EQ(other.data(), nullptr);
  other.swap(this->buffer);
  EXPECT_EQ(contents(this->exec, other), counting(5));
}

TYPED_TEST(Buffers, SubrangeKeepsTheMemoryAlive) {
  const ToolEvents events;
  auto part = this->buffer.subrange(1, 4).subrange(1, 2);
  EXPECT_EQ(part.data(), this->buffer.data() + 2);
  this->buffer.release();
  EXPECT_EQ(ToolEvents::ours(ToolEvents::frees), 0U);
  EXPECT_EQ(contents(this->exec, part), (std::vector{3, 4}));
  part.release();
  EXPECT_EQ(ToolEvents::ours(ToolEvents::frees), 1U);
}

TYPED_TEST(Buffers, ShareViewsAndNeverFreeForeignMemory) {
  auto view = to_device<TypeParam>(counting(9));
  const Buffer<int, TypeParam> shared(Kokkos::subview(view, std::pair(2, 5)));
  EXPECT_EQ(view.use_count(), 2);
  Buffer<int, TypeParam>(view.data(), 3).zero(this->exec);
  view = {};
  EXPECT_EQ(to_host(shared.view()), (std::vector{0, 4, 5}));

  using Strided = Kokkos::View<int*, Kokkos::LayoutStride, typename TypeParam::memory_space>;
  const Strided strided(shared.data(), Kokkos::LayoutStride(2, 2));
  expect_error<std::invalid_argument>([&] { Buffer<int, TypeParam>{strided}; }, "stride 2");
}

TYPED_TEST(Buffers, ShowBytesAsAnyType) {
  const auto bytes = this->buffer.template as<std::uint8_t>();
  EXPECT_EQ(bytes.size(), 20U);
  EXPECT_EQ(contents(this->exec, bytes.subrange(4, 8).template as<int>()), (std::vector{2, 3}));
  expect_error<std::invalid_argument>([&] { bytes.template as<double>(); }, "20 bytes");
  expect_error<std::invalid_argument>([&] { bytes.subrange(1, 4).template as<int>(); },
                                      "alignment");
}

TYPED_TEST(Buffers, UploadOfNothingEmpties) {
  this->buffer.upload(this->exec, nullptr, 0);
  EXPECT_TRUE(this->buffer.empty());
}

TYPED_TEST(Buffers, RefusalsNameTheNumbersAndChangeNothing) {
  auto& buffer = this->buffer;
  const auto& exec = this->exec;
  std::vector<int> host(8);
  expect_error<std::out_of_range>([&] { buffer.upload(exec, host.data(), SIZE_MAX, 2); },
                                  "2 elements at offset 18446744073709551615 do not fit in 5");
  expect_error<std::out_of_range>([&] { buffer.download(exec, host.data(), 3, 3); }, "fit in 5");
  expect_error<std::out_of_range>([&] { buffer.subrange(2, SIZE_MAX); }, "offset 2");
  expect_error<std::length_error>([&] { buffer.create(SIZE_MAX / 4 + 2); }, "times 4 bytes");
  expect_error<std::bad_alloc>([&] { buffer.create(too_many_bytes / 4); },
                               std::to_string(too_many_bytes) + " bytes");
  expect_error<std::invalid_argument>([&] { buffer.upload(exec, nullptr, 3); }, "null pointer");
  expect_error<std::invalid_argument>([&] { buffer.copy_from(exec, buffer.subrange(0, 2)); },
                                      "2 elements into 5");
  EXPECT_EQ(contents(exec, buffer), counting(5));
}

template <class Exec>
void double_each(const Exec& exec, Span<int> span) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(exec, 0, span.size),
      KOKKOS_LAMBDA(std::size_t i) { span[i] *= 2; });
}

TYPED_TEST(Buffers, SpanReachesKernels) {
  double_each(this->exec, this->buffer.subrange(1, 3).span());
  EXPECT_EQ(contents(this->exec, this->buffer), (std::vector{1, 4, 6, 8, 5}));
}

TYPED_TEST(Buffers, AgreeWithAModelOverRandomOperations) {
  struct Handle {
    Buffer<int, TypeParam> buffer;
    std::shared_ptr<std::vector<int>> model = std::make_shared<std::vector<int>>();
    std::size_t offset = 0;

    auto begin() const { return model->begin() + offset; }
    std::vector<int> values() const { return {begin(), begin() + buffer.size()}; }
    void expect_assigned(const std::vector<int>& values) {
      if (values.size() != buffer.size()) {
        model = std::make_shared<std::vector<int>>(values.size());
        offset = 0;
      }
      std::copy(values.begin(), values.end(), begin());
    }
  };
  const auto& exec = this->exec;
  std::mt19937 random(1);
  const auto up_to = [&](std::size_t most) { return random() % (most + 1); };
  std::vector<Handle> handles(3);
  for (int step = 0; step < 600; ++step) {
    Handle& a = handles[up_to(2)];
    const Handle b = handles[up_to(2)];
    const std::size_t count = up_to(std::min(a.buffer.size(), b.buffer.size()));
    const std::size_t at = up_to(a.buffer.size() - count);
    const std::size_t from = up_to(b.buffer.size() - count);
    const auto fresh = counting(up_to(step % 20 == 0 ? 90'000 : 12), step * 100);
    switch (up_to(5)) {
      case 0:
        a.expect_assigned(fresh);
        a.buffer.upload(exec, fresh);
        break;
      case 1:
        a = {b.buffer.subrange(from, count), b.model, b.offset + from};
        break;
      case 2:
        a.expect_assigned(b.values());
        b.buffer.copy_to(exec, a.buffer);
        break;
      case 3:
        std::copy_n(b.values().begin() + from, count, a.begin() + at);
        a.buffer.subrange(at, count).copy_from(exec, b.buffer.subrange(from, count));
        break;
      case 4:
        std::copy_n(fresh.begin(), std::min(count, fresh.size()), a.begin() + at);
        a.buffer.upload(exec, fresh.data(), at, std::min(count, fresh.size()));
        break;
      default:
        a = b;
    }
    for (const Handle& each : handles)
      ASSERT_EQ(contents(exec, each.buffer), each.values()) << step;
  }
}

}  // namespace tilework::test
