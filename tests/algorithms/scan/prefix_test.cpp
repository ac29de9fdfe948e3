// Prefix scans with a general operator, on every executor.
#include <gmock/gmock.h>

#include "support.hpp"

namespace tilework::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Exec>
struct Prefix : testing::Test {};
TYPED_TEST_SUITE(Prefix, Executors);

TYPED_TEST(Prefix, KeepsOrderAtEveryLengthAndAlignment) {
  const TypeParam exec;
  const Map init{3, 7};
  int variant = 0;
  for (const std::size_t size : lengths<TypeParam, Map>()) {
    for (int repeat = 0; repeat < (size < 70 && !is_emulated<TypeParam> ? 12 : 1); ++repeat) {
      const std::size_t in_offset = variant % 2;
      const std::size_t out_offset = 1 + variant / 2 % 2;
      const int kind = variant++ % 3;
      const auto values = random_maps(size + 1);
      const auto in = to_device<TypeParam>(values);
      std::vector<Map> expected(size + 4, sentinel);
      const auto out = to_device<TypeParam>(expected);
      const auto first = values.begin() + in_offset;
      const auto to = expected.begin() + out_offset;
      Map total = sentinel;
      const auto from = part(in, in_offset, size);
      const auto output = with_total(part(out, out_offset, size), total);
      if (kind == 0) {
        inclusive_scan(exec, from, output, Compose{});
        std::inclusive_scan(first, first + size, to, Compose{});
      } else if (kind == 1) {
        inclusive_scan(exec, from, output, Compose{}, init);
        std::inclusive_scan(first, first + size, to, Compose{}, init);
      } else {
        exclusive_scan(exec, from, output, init, Compose{});
        std::exclusive_scan(first, first + size, to, init, Compose{});
      }
      ASSERT_TRUE(same(to_host(out), expected)) << "kind " << kind;
      const Map start = kind != 0 ? init : size == 0 ? Map{0, 0} : Map{1, 0};
      ASSERT_EQ(total, std::accumulate(first, first + size, start, Compose{})) << size;
    }
  }
}

TYPED_TEST(Prefix, WorksInPlaceAndLeavesTheTotalOnTheDevice) {
  auto values = random_maps(40'001);
  const auto view = to_device<TypeParam>(values);
  const auto total = to_device<TypeParam>(std::vector{sentinel});
  const Kokkos::View<Map, typename TypeParam::memory_space> scalar(total.data());
  exclusive_scan(TypeParam{}, view, with_total(view, scalar), Map{5, 1}, Compose{});
  EXPECT_EQ(to_host(total)[0], std::accumulate(values.begin(), values.end(), Map{5, 1}, Compose{}));
  std::vector<Map> expected(values.size());
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), Map{5, 1}, Compose{});
  EXPECT_TRUE(same(to_host(view), expected));
}

/// Has an odd size, and no default constructor.
template <int Size>
struct Digits {
  std::uint8_t digit[Size];

  explicit Digits(int seed) {
    for (int i = 0; i < Size; ++i) digit[i] = seed * (i + 1);
  }
  bool operator==(const Digits&) const = default;
  KOKKOS_FUNCTION Digits operator+(Digits other) const {
    for (int i = 0; i < Size; ++i) other.digit[i] += digit[i];
    return other;
  }
};

template <class Exec, int Size>
void check_digits() {
  using Space = typename Exec::memory_space;
  std::vector<Digits<Size>> values;
  while (values.size() < 30'011) values.emplace_back(static_cast<int>(values.size()));
  const std::size_t bytes = values.size() * Size;
  const ViewOn<Exec, char> memory("digits", bytes);
  copy_bytes<Space, Kokkos::HostSpace>(memory.data(), values.data(), bytes);
  const ViewOn<Exec, Digits<Size>> view(reinterpret_cast<Digits<Size>*>(memory.data()),
                                        values.size());
  inclusive_scan(Exec{}, view, view);
  auto actual = values;
  copy_bytes<Kokkos::HostSpace, Space>(actual.data(), memory.data(), bytes);
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT_TRUE(same(actual, values));
}

TYPED_TEST(Prefix, TakesAnyTriviallyCopyableType) { check_digits<TypeParam, 7>(); }

TEST(PrefixOfLargeElements, IsRight) { check_digits<Kokkos::DefaultExecutionSpace, 132>(); }

TYPED_TEST(Prefix, GoesFromOneColumnOfAMatrixToAnother) {
  constexpr std::size_t rows = 20'003;
  auto values = random_maps(3 * rows);
  const auto matrix = to_device<TypeParam>(values);
  using Column = Kokkos::View<Map*, Kokkos::LayoutStride, typename TypeParam::memory_space>;
  const Kokkos::LayoutStride layout(rows, 3);
  inclusive_scan(TypeParam{}, Column(matrix.data(), layout), Column(matrix.data() + 2, layout),
                 Compose{});
  Map so_far{1, 0};
  for (std::size_t i = 0; i < rows; ++i)
    values[3 * i + 2] = so_far = Compose{}(so_far, values[3 * i]);
  EXPECT_TRUE(same(to_host(matrix), values));
}

struct LastNonZero {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return b != 0 ? b : a; }
};

TEST(PrefixCases, LastNonZero) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto view = to_device<Exec>(std::vector{5, 0, 0, 7, 0});
  inclusive_scan(Exec{}, view, view, LastNonZero{});
  EXPECT_THAT(to_host(view), ElementsAre(5, 5, 5, 7, 7));
}

TEST(PrefixMisuse, IsRefusedBeforeAnythingIsWritten) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto values = random_maps(9);
  const auto view = to_device<Exec>(values);
  EXPECT_THAT([&] { inclusive_scan(Exec{}, part(view, 0, 4), part(view, 4, 5), Compose{}); },
              ThrowsMessage<std::invalid_argument>(AllOf(
                  HasSubstr("inclusive_scan"), HasSubstr("extent 4"), HasSubstr("extent 5"))));
  EXPECT_THAT([&] { inclusive_scan(Exec{}, part(view, 0, 8), part(view, 1, 8), Compose{}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("overlap")));
  EXPECT_TRUE(same(to_host(view), values));
}

}  // namespace
}  // namespace tilework::test
