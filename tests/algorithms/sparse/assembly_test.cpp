// Tests of assembly from triplets, the Poisson matrix and the product as an expression.
#include <cstdlib>
#include <map>
#include <random>
#include <stdexcept>

#include "matrices.hpp"

namespace tilework::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Exec>
struct Assembly : testing::Test {};
TYPED_TEST_SUITE(Assembly, Backends);

TYPED_TEST(Assembly, KeepsAnEmptyLastRow) {
  const auto matrix =
      assembled<TypeParam>({4, 4, {0, 1, 0, 2, 1}, {0, 0, 1, 1, 2}, {1, 1, 1, 1, 1}});
  EXPECT_THAT(to_host(matrix.graph.row_map), ElementsAre(0, 2, 4, 5, 5));
  EXPECT_THAT(to_host(matrix.graph.entries), ElementsAre(0, 1, 0, 2, 1));
  EXPECT_THAT(to_host(matrix.values), testing::Each(1));
}

TYPED_TEST(Assembly, EqualsAnOrderedMapBitForBit) {
  std::minstd_rand random(1);
  for (const auto& [rows, count] :
       {std::pair{0, 0}, {3, 0}, {1, 9000}, {50, 9000}, {7001, 40000}}) {
    io::Triplets entries{rows, 300, {}, {}, {}};
    std::map<std::pair<int, int>, double> cells;
    for (int i = 0; i < count; ++i) {
      add_entry(entries, random() % rows, random() % 300, 1.0 / (1 + random() % 1000));
      cells[{entries.rows[i], entries.columns[i]}] += entries.values[i];
    }
    const auto matrix = assembled<TypeParam>(entries);
    const auto offsets = to_host(matrix.graph.row_map);
    const auto columns = to_host(matrix.graph.entries);
    const auto values = to_host(matrix.values);
    std::vector<std::pair<const std::pair<int, int>, double>> found;
    for (int row = 0; row < rows; ++row) {
      for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
        found.emplace_back(std::pair(row, columns[k]), values[k]);
      }
    }
    EXPECT_TRUE(std::ranges::equal(found, cells)) << rows << " rows";
    EXPECT_EQ(static_cast<std::size_t>(matrix.nnz()), cells.size());
  }
}

TEST(AssemblyOfWideOrdinals, TakesColumnsThatFillTheirType) {
  using Exec = Kokkos::DefaultExecutionSpace;
  using Matrix =
      KokkosSparse::CrsMatrix<double, std::int64_t, Exec::device_type, void, std::size_t>;
  constexpr std::int64_t far = std::int64_t{1} << 62;
  const auto matrix = sparse::assemble<Matrix>(
      Exec{}, 6, far + 1, to_device<Exec, int>({5, 0, 5, 5}),
      to_device<Exec, std::int64_t>({far, 7, 3, far}), to_device<Exec, double>({1, 2, 4, 8}));
  EXPECT_THAT(to_host(matrix.graph.row_map), ElementsAre(0, 1, 1, 1, 1, 1, 3));
  EXPECT_THAT(to_host(matrix.graph.entries), ElementsAre(7, 3, far));
  EXPECT_THAT(to_host(matrix.values), ElementsAre(2, 4, 9));
}

TYPED_TEST(Assembly, NamesATripletOutsideTheMatrix) {
  const auto assembling = [](const io::Triplets& entries) {
    return [entries] { assembled<TypeParam>(entries); };
  };
  EXPECT_THAT(
      assembling({2, 3, {0, 2}, {0, 0}, {1, 1}}),
      ThrowsMessage<std::out_of_range>(HasSubstr("entry 1 is in row 2, but the matrix has 2")));
  EXPECT_THAT(assembling({2, 3, {0, 1}, {-1, 2}, {1, 1}}),
              ThrowsMessage<std::out_of_range>(HasSubstr("entry 0 is in column -1")));
  EXPECT_THAT(assembling({2, 3, {0, 1}, {0, 1}, {1}}),
              ThrowsMessage<std::invalid_argument>(HasSubstr("values has extent 1")));
}

TYPED_TEST(Assembly, ThePoissonMatrixJoinsGridNeighbours) {
  using Matrix = sparse::Matrix<double, TypeParam>;
  const TypeParam exec;
  constexpr int nx = 13, ny = 9, nz = 7, size = nx * ny * nz;
  io::Triplets expected{size, size, {}, {}, {}};
  std::vector<double> x(size);
  for (int i = 0; i < size; ++i) {
    x[i] = i * i % 101;
    for (int j = 0; j < size; ++j) {
      const int distance = std::abs(i % nx - j % nx) + std::abs(i / nx % ny - j / nx % ny) +
                           std::abs(i / nx / ny - j / nx / ny);
      if (distance <= 1) add_entry(expected, i, j, distance == 0 ? 6 : -1);
    }
  }
  const auto matrix = sparse::poisson_3d<Matrix>(exec, nx, ny, nz);
  EXPECT_EQ(to_host(matrix.graph.entries), expected.columns);
  const auto y = to_device<TypeParam>(x);
  copy(exec, sparse::product(matrix, to_device<TypeParam>(x)), y);
  EXPECT_EQ(to_host(y), times(expected, x));

  EXPECT_THAT([&] { copy(exec, sparse::product(matrix, decltype(y)(y)), y); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("share memory")));
  EXPECT_THAT([&] { sparse::poisson_3d<Matrix>(exec, 700, 700, 700); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("too many entries")));
}

}  // namespace
}  // namespace tilework::test
