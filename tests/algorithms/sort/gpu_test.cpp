// The GPU radix sort, at sizes that reach each of its kernels: on a GPU, or else in the emulator.
#include <tilework/sort.hpp>

#include "algorithms/sort/inputs.hpp"
#include "support/backends.hpp"
#include "support/emulated_gpu.hpp"

#if defined(TILEWORK_HAS_GPU) || defined(TILEWORK_TEST_EMULATES)

namespace tilework::test::gpu_sort {
namespace {

template <class Exec>
class GpuSort : public testing::Test {};
using Gpus = Built<detail::GpuSpace, Emulated<32>, Emulated<64>>;
TYPED_TEST_SUITE(GpuSort, Gpus);

/// One team's share, and several buckets.
template <class Exec>
std::vector<std::size_t> sizes() {
  if (is_emulated<Exec>) return {700, 3 * detail::shared_bytes_of<Exec> / 32 + 1};
  return {2, 33, 4'099, 9'208, 9'209, 100'003, 2'100'011};
}

template <class Exec, class Key, class Value = void>
void expect_sorted(const std::vector<Key>& keys, bool is_descending,
                   const std::vector<std::size_t>& offsets = {}) {
  const auto order = stable_order(keys, is_descending, offsets);
  const auto sorted = to_device<Exec>(keys);
  const auto direction = is_descending ? descending : ascending;
  if constexpr (std::is_void_v<Value>) {
    sort(Exec{}, sorted, direction);
  } else {
    const auto positions = first_positions<Value>(keys.size());
    const auto values = to_device<Exec>(positions);
    sort_by_key(Exec{}, sorted, values, direction);
    EXPECT_TRUE(have_same_bits(to_host(values), in_order(positions, order)));
  }
  EXPECT_TRUE(have_same_bits(to_host(sorted), in_order(keys, order)));
}

template <class Exec, class Key, class Value = void>
void expect_all_skews_sorted() {
  bool is_descending = false;
  for (const std::size_t size : sizes<Exec>()) {
    for (const Skew skew : all_skews) {
      SCOPED_TRACE(testing::Message() << size << " keys of skew " << int(skew));
      expect_sorted<Exec, Key, Value>(skewed_keys<Key>(skew, size), is_descending);
      is_descending = !is_descending;
    }
  }
}

TYPED_TEST(GpuSort, SortsFloats) { expect_all_skews_sorted<TypeParam, float>(); }

TYPED_TEST(GpuSort, SortsWideKeysWithValues) {
  expect_all_skews_sorted<TypeParam, std::int64_t, std::uint32_t>();
}

// Each level can split off only the largest few powers, so this takes the most levels.
TYPED_TEST(GpuSort, SortsKeysThatCrowdAtEveryScale) {
  std::vector<std::int64_t> keys(sizes<TypeParam>().back());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = i % 3 == 0 && i < 189 ? std::int64_t{1} << i / 3 : std::int64_t(i % 2);
  }
  expect_sorted<TypeParam, std::int64_t, std::uint32_t>(keys, false);
}

// Each key fills a long bin of a task, or a bucket that ends in the spare arrays.
TYPED_TEST(GpuSort, SortsKeysThatRepeat) {
  const std::size_t size = is_emulated<TypeParam> ? 20'011 : 12'000'017;
  auto keys = skewed_keys<std::int64_t>(Skew::uniform, size);
  for (std::size_t i = size - 1; i > 0; --i) keys[i] = keys[i % 3 == 0 ? 0 : i % (size / 300)];
  expect_sorted<TypeParam, std::int64_t, std::uint32_t>(keys, true);
}

// Chunks have several tiles, and start anywhere in a sector. The keys around them must stay.
TYPED_TEST(GpuSort, SortsLongStretchesAtAnyAddress) {
  const std::size_t size = is_emulated<TypeParam> ? 70'001 : 20'000'003;
  for (const std::size_t first : {1, 6}) {
    const auto keys = skewed_keys<std::int64_t>(first == 1 ? Skew::uniform : Skew::normal, size);
    const auto sorted = to_device<TypeParam>(keys);
    const auto values = to_device<TypeParam>(first_positions(size));
    const std::pair stretch(first, size - 3);
    sort_by_key(TypeParam{}, Kokkos::subview(sorted, stretch), Kokkos::subview(values, stretch));
    const auto order = stable_order(keys, false, {stretch.first, stretch.second});
    EXPECT_TRUE(have_same_bits(to_host(sorted), in_order(keys, order)));
    EXPECT_TRUE(have_same_bits(to_host(values), order));
  }
}

TYPED_TEST(GpuSort, SortsSegments) {
  const std::size_t size = is_emulated<TypeParam> ? 12'000 : 3'000'000;
  unsigned seed = 0;
  for (const std::size_t mean : {1, 8, 30, 2'000}) {
    for (const Skew skew : {Skew::uniform, Skew::normal, Skew::zipf, Skew::special}) {
      SCOPED_TRACE(testing::Message() << "segments of " << mean << ", skew " << int(skew));
      const auto keys = skewed_keys<float>(skew, size, ++seed);
      const auto offsets = random_offsets(size, mean, seed % 3 * size / 3, seed);
      const auto sorted = to_device<TypeParam>(keys);
      sort_segments(TypeParam{}, to_device<TypeParam>(offsets), sorted);
      EXPECT_TRUE(
          have_same_bits(to_host(sorted), in_order(keys, stable_order(keys, false, offsets))));
    }
  }
}

}  // namespace
}  // namespace tilework::test::gpu_sort

#endif
