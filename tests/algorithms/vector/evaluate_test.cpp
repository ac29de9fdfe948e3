// Tests of fused statements on every executor: order, lengths, alignment, strides and scalars.
#include <cmath>
#include <stdexcept>

#include "executors.hpp"

namespace tilework::test {
namespace {

using testing::ElementsAre;

template <class Exec>
struct Fusion : testing::Test {};
TYPED_TEST_SUITE(Fusion, AllExecutors);

TYPED_TEST(Fusion, StatementsRunInOrderAtEveryLengthAndAlignment) {
  const TypeParam exec;
  constexpr std::size_t margin = 8;
  for (const std::size_t size : lengths) {
    const std::size_t offset = size % 5;
    auto x = small_numbers<float>(size + margin, 1);
    auto r = small_numbers<float>(size + margin, 2);
    const auto p = small_numbers<float>(size, 3);
    const auto all_x = to_device<TypeParam>(x);
    const auto all_r = to_device<TypeParam>(r);
    const auto dx = part(all_x, offset, size);
    const auto dr = part(all_r, 3, size);
    const auto dp = to_device<TypeParam>(p);

    const auto [before, after] =
        evaluate(exec, sum(dr), assign(dx, dx + 0.5 * dp), assign(dr, dr - 2 * dx), dot(dr, dr));
    axpy(exec, 2.0F, dp, dx);  // Without a result, a GPU aligns its tiles to the output.

    double expected_before = 0;
    double expected_after = 0;
    for (std::size_t i = 0; i < size; ++i) {
      expected_before += r[3 + i];
      x[offset + i] += p[i] / 2;
      r[3 + i] -= 2 * x[offset + i];
      expected_after += r[3 + i] * r[3 + i];
      x[offset + i] += 2 * p[i];
    }
    ASSERT_EQ(to_host(all_x), x) << size;
    ASSERT_EQ(to_host(all_r), r) << size;
    EXPECT_EQ(before, expected_before) << size;
    EXPECT_EQ(after, static_cast<float>(expected_after)) << size;
  }
}

template <class Exec>
struct Evaluate : testing::Test {
  Exec exec;
  using Scalar = Kokkos::View<double, typename Exec::memory_space>;

  static auto vector(const std::vector<double>& values) { return to_device<Exec>(values); }
};
TYPED_TEST_SUITE(Evaluate, EachExecutor);

TYPED_TEST(Evaluate, AScalarOnTheDeviceFeedsTheNextCall) {
  const auto x = this->vector({1, 2, 5});
  const typename TestFixture::Scalar total("total");
  const typename TestFixture::Scalar half("half");
  evaluate(this->exec, assign(total, sum(x)));
  evaluate(this->exec, assign(x, x / total), assign(half, total / 2), assign(total, sum(x)));
  EXPECT_THAT(to_host(x), ElementsAre(0.125, 0.25, 0.625));
  EXPECT_EQ(evaluate(this->exec, fetch(total + 10 * half)), 41);
}

TYPED_TEST(Evaluate, ColumnsOfOneMatrixAreSeparateVectors) {
  constexpr std::size_t rows = 3001;
  auto cells = small_numbers<double>(2 * rows, 1);
  const auto memory = this->vector(cells);
  const Kokkos::View<double**, Kokkos::LayoutRight, typename TypeParam::memory_space> matrix(
      memory.data(), rows, 2);
  const auto left = Kokkos::subview(matrix, Kokkos::ALL, 0);
  const auto right = Kokkos::subview(matrix, Kokkos::ALL, 1);
  const double total = evaluate(this->exec, assign(right, right - left), sum(right));
  double expected = 0;
  for (std::size_t row = 0; row < rows; ++row) expected += cells[2 * row + 1] -= cells[2 * row];
  EXPECT_EQ(to_host(memory), cells);
  EXPECT_EQ(total, expected);
}

struct Blend {
  double weight;
  KOKKOS_INLINE_FUNCTION double operator()(double a, float b, std::size_t i) const {
    return weight * a + b * static_cast<double>(i);
  }
};

TYPED_TEST(Evaluate, AFunctionTakesVectorsOfAnyTypesAndPositions) {
  const auto a = this->vector({1, 2, 3});
  const auto b = to_device<TypeParam>(std::vector<float>{10, 20, 30});
  evaluate(this->exec, assign(a, -elementwise(Blend{2}, a, b, positions(3))));
  EXPECT_THAT(to_host(a), ElementsAre(-2, -24, -66));
}

TYPED_TEST(Evaluate, PositionsAreSigned) {
  const auto out = this->vector({0, 0, 0, 0});
  copy(this->exec, 0.5 * (positions(4) - 2), out);
  EXPECT_THAT(to_host(out), ElementsAre(-1, -0.5, 0, 0.5));
}

TYPED_TEST(Evaluate, ANumberKeepsTheWidestPrecisionThatItMeets) {
  const auto one = to_device<TypeParam>(std::vector{1.0F});
  const auto y = this->vector({0});
  axpy(this->exec, 0.1, one, y);
  EXPECT_THAT(to_host(y), ElementsAre(0.1));
  copy(this->exec, -(one * 0.3), y);
  EXPECT_THAT(to_host(y), ElementsAre(-0.3));
  EXPECT_EQ(dot(this->exec, 0.1 * one, y), 0.1 * -0.3);
  static_assert(std::is_same_v<decltype(sum(this->exec, 0.1 * one)), float>);
}

TYPED_TEST(Evaluate, ExpressionsHaveTheUsualFunctions) {
  const std::vector values{0.25, 1.0, 7.5};
  const auto x = this->vector(values);
  const auto y = this->vector(values);
  copy(this->exec,
       sqrt(x) + 2 * cbrt(x) + 3 * exp(-x) + 5 * log(x) + 7 * sin(x) + 11 * cos(x) + 13 * tan(x) +
           17 * tanh(x) + floor(x) * abs(1 - x) + ceil(x) * pow(x, 3) + fmin(x, 2) / fmax(0.5, x),
       y);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double v = values[i];
    EXPECT_NEAR(to_host(y)[i],
                std::sqrt(v) + 2 * std::cbrt(v) + 3 * std::exp(-v) + 5 * std::log(v) +
                    7 * std::sin(v) + 11 * std::cos(v) + 13 * std::tan(v) + 17 * std::tanh(v) +
                    std::floor(v) * std::abs(1 - v) + std::ceil(v) * v * v * v +
                    std::fmin(v, 2) / std::fmax(0.5, v),
                1e-11);
  }
}

template <class Exec>
struct Misuse : Evaluate<Exec> {};
TYPED_TEST_SUITE(Misuse, DefaultBackend);

TYPED_TEST(Misuse, IsRefusedBeforeAnythingIsWritten) {
  const auto& exec = this->exec;
  const auto x = this->vector({1, 2, 3, 4});
  const auto y = this->vector({5, 6, 7});
  const auto first = Kokkos::subview(x, 0);
  const auto refused = throws_about<std::invalid_argument>;
  EXPECT_THAT([&] { axpy(exec, 2.0, x, y); },
              refused("tilework::axpy: an input has extent 4 and another has extent 3"));
  EXPECT_THAT([&] { dot(exec, y, x); }, refused("extent 3 and another has extent 4"));
  EXPECT_THAT([&] { copy(exec, part(x, 0, 3), part(x, 1, 3)); }, refused("overlap in part"));
  EXPECT_THAT([&] { copy(exec, part(x, 1, 3), part(x, 0, 3)); }, refused("overlap in part"));
  EXPECT_THAT([&] { evaluate(exec, assign(part(x, 0, 3), y), sum(part(x, 1, 3))); },
              refused("overlap in part"));
  EXPECT_THAT([&] { scale(exec, first, x); }, refused("a scalar and the output share memory"));
  EXPECT_THAT([&] { evaluate(exec, assign(first, sum(y)), assign(y, y / first)); },
              refused("second call"));
  EXPECT_THAT([&] { scale(exec, decltype(first){}, x); }, refused("not allocated"));
  EXPECT_THAT(to_host(x), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(to_host(y), ElementsAre(5, 6, 7));
}

struct LastDigit {
  KOKKOS_INLINE_FUNCTION int operator()(std::size_t i) const { return static_cast<int>(i % 10); }
};

TEST(Streaming, LaterStatementsSeeAnOutputThatPassesTheCache) {
  const Kokkos::DefaultHostExecutionSpace exec;
  const std::size_t size = (cache_bytes() / sizeof(double) / 10 + 101) * 10;
  const Kokkos::View<double*, Kokkos::HostSpace> all("all", size + 4);
  for (const std::size_t offset : {3, 0}) {
    const auto w = part(all, offset, size);
    const double total = evaluate(exec, assign(w, elementwise(LastDigit{}, positions(size))),
                                  assign(w, 2 * w), sum(w));
    EXPECT_EQ(total, 9.0 * static_cast<double>(size));
    for (std::size_t i = 0; i < size; ++i) {
      if (w(i) != 2 * LastDigit{}(i)) FAIL() << "element " << i << " is " << w(i);
    }
    EXPECT_EQ(all(offset == 0 ? size + 3 : offset - 1), 0);
    EXPECT_EQ(all(size + 3), 0);
  }
}

TEST(Gathers, InOneCallRunAsIfOneAfterAnother) {
  using Exec = Kokkos::DefaultExecutionSpace;
  constexpr int size = 40009;
  std::vector<int> next(size);
  for (int i = 0; i < size; ++i) next[i] = (7 * i + 1) % size;
  const auto k = to_device<Exec>(next);
  const ViewOn<Exec, int> twice("twice", size), thrice("thrice", size);
  evaluate(Exec{}, assign(twice, indexed(k, k)), assign(thrice, indexed(k, twice)));
  const auto second = to_host(twice), third = to_host(thrice);
  for (int i = 0; i < size; ++i) {
    ASSERT_EQ(second[i], next[next[i]]);
    ASSERT_EQ(third[i], next[second[i]]);
  }
}

/// A 3 by 3 matrix, of which a run does not fill whole cache lines.
struct Tensor {
  float entries[9];
};

struct TensorOfDigit {
  KOKKOS_FUNCTION Tensor operator()(std::size_t i) const {
    Tensor tensor{};
    for (float& entry : tensor.entries) entry = static_cast<float>(1 + i % 10);
    return tensor;
  }
};

TEST(Streaming, ElementsOfAnOddSizeArriveWhole) {
  const std::size_t size = cache_bytes() / sizeof(Tensor) + 101;
  const Kokkos::View<Tensor*, Kokkos::HostSpace> out("out", size);
  tilework::transform(Kokkos::DefaultHostExecutionSpace{}, positions(size), out, TensorOfDigit{});
  for (std::size_t i = 0; i < size; ++i) {
    for (const float entry : out(i).entries) {
      if (entry != static_cast<float>(1 + i % 10)) FAIL() << "element " << i << " has " << entry;
    }
  }
}

}  // namespace
}  // namespace tilework::test
