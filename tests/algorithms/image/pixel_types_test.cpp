// All 24 pixel types on two operators, and the conversions between channel types.
#include <cmath>

#include "oracle.hpp"
#include "subject.hpp"

namespace tilework::test {
namespace {

template <class Exec>
struct ImagePixelTypes : testing::Test {};
TYPED_TEST_SUITE(ImagePixelTypes, TunedExecutors);

/// As one chain, which compiles in half the time of two.
template <class Exec, class T, int Channels = 1>
void try_channels() {
  SCOPED_TRACE(testing::Message() << Channels << " channels of " << sizeof(T) << " bytes");
  expect_matches(subject<Exec, T, Channels>(image::dilate<3>() | image::gaussian<5>()),
                 oracle::then(oracle::dilate(3), oracle::gaussian(5, 0, oracle::In::doubles)),
                 std::is_integral_v<T> ? 0.5 : 1e-6);
  if constexpr (Channels < 4) try_channels<Exec, T, Channels + 1>();
}

TYPED_TEST(ImagePixelTypes, U8) { try_channels<TypeParam, u8>(); }
TYPED_TEST(ImagePixelTypes, U16) { try_channels<TypeParam, u16>(); }
TYPED_TEST(ImagePixelTypes, I16) { try_channels<TypeParam, i16>(); }
TYPED_TEST(ImagePixelTypes, I32) { try_channels<TypeParam, i32>(); }
TYPED_TEST(ImagePixelTypes, F32) { try_channels<TypeParam, float>(); }
TYPED_TEST(ImagePixelTypes, F64) { try_channels<TypeParam, double>(); }

template <class Exec, class From, class To>
std::vector<double> converted(const std::vector<double>& values) {
  const Picture in{1, static_cast<int>(values.size()), 1, values};
  return subject<Exec, From, 1, To>(image::Cut{}).run(in, in, Placement::tight, {}).values;
}

TYPED_TEST(ImagePixelTypes, ConversionsRoundAndSaturate) {
  using Values = std::vector<double>;
  const Values reals{-INFINITY, -1e30, -2e7, -1.5, 0.5, 1.5, 254.6, 1e7, 3e9, INFINITY, NAN};
  EXPECT_EQ((converted<TypeParam, float, u8>(reals)),
            (Values{0, 0, 0, 0, 0, 2, 255, 255, 255, 255, 0}));
  EXPECT_EQ((converted<TypeParam, double, i16>(reals)),
            (Values{-32768, -32768, -32768, -2, 0, 2, 255, 32767, 32767, 32767, 0}));
  EXPECT_EQ((converted<TypeParam, float, i32>(reals)),
            (Values{-0x1p31, -0x1p31, -2e7, -2, 0, 2, 255, 1e7, 0x1p31 - 1, 0x1p31 - 1, 0}));
  EXPECT_EQ((converted<TypeParam, i32, u16>({-1, 0, 65535, 65536})), (Values{0, 0, 65535, 65535}));
  EXPECT_EQ((converted<TypeParam, u16, i16>({32767, 32768})), (Values{32767, 32767}));
}

}  // namespace
}  // namespace tilework::test
