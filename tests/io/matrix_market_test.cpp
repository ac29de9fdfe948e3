// Tests of Matrix Market files: the forms that people have, broken ones, and the round trip.
#include <gmock/gmock.h>

#include <limits>
#include <string>
#include <tilework/io/matrix_market.hpp>
#include <vector>

#include "support/temporary_folder.hpp"

namespace tilework::test {
namespace {

using namespace std::string_literals;

struct MatrixMarket : testing::Test {
  TemporaryFolder folder;

  /// The matrix row by row.
  std::vector<double> dense(const std::string& text) const {
    const io::Triplets matrix = io::read_matrix_market(folder.write("a.mtx", text));
    std::vector<double> cells(matrix.row_count * matrix.column_count);
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
      cells.at(matrix.rows[i] * matrix.column_count + matrix.columns[i]) += matrix.values[i];
    }
    return cells;
  }

  static std::string file(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }
};

TEST_F(MatrixMarket, ReadsEveryFormOfOneMatrix) {
  for (const std::string& text : {
           file("coordinate real general\n2 2 4\n1 1 4\n1 2 -1\n2 1 -1\n2 2 3\n"),
           file("coordinate real symmetric\n2 2 3\n2 2 .3e1\n2 1 -1.\n1 1 +4E0\n"),
           file("coordinate real symmetric\n2 2 3\n1 1 4\n1 2 -1\n2 2 3\n"),
           file("coordinate integer symmetric\n2 2 5\n1 1 1\n2 1 1\n1 1 3\n2 1 -2\n2 2 3\n"),
           file("array real general\n2 2\n4\n-1\n-1\n3\n"),
           file("array integer symmetric\n2 2\n4\n-1\n3\n"),
           file("COORDINATE Real Symmetric \r\n% note\r\n\r\n 2\t2  3\r\n1 1 4 % note\r\n%\r\n"
                "2 1 -1\r\n2 2 3\r\n\r\n \r\n% the end"),
           "\xEF\xBB\xBF\n%%matrixmarket MATRIX array real symmetric\n2 2\n4\n-1\n3\n"s,
       }) {
    EXPECT_THAT(dense(text), testing::ElementsAre(4, -1, -1, 3)) << text;
  }
}

TEST_F(MatrixMarket, ReadsPatternsSkewAndColumnOrder) {
  using testing::ElementsAre;
  EXPECT_THAT(dense(file("coordinate pattern symmetric\n3 3 3\n1 1\n2 1\n3 2\n")),
              ElementsAre(1, 1, 0, 1, 0, 1, 0, 1, 0));
  EXPECT_THAT(dense(file("coordinate real skew-symmetric\n2 2 1\n2 1 5\n")),
              ElementsAre(0, -5, 5, 0));
  EXPECT_THAT(dense(file("array real skew-symmetric\n2 2\n5\n")), ElementsAre(0, -5, 5, 0));
  EXPECT_THAT(dense(file("array real general\n2 3\n1\n2\n3\n4\n5\n6\n")),
              ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST_F(MatrixMarket, NamesTheLineAndCauseOfAFault) {
  const std::string general = file("coordinate real general\n");
  const std::pair<std::string, const char*> faults[] = {
      {"", "empty"},
      {file("array real general\r%\r1 1\r1\r"), "CR alone"},
      {"2 2 1\n1 1 1\n", "line 1: expected '%%MatrixMarket'"},
      {std::string("\xFF\xFE%\0%\0", 6), "UTF-16"},
      {std::string(2 << 20, 'x'), "longer than 1 MiB"},
      {file("coordinate complex general\n1 1 1\n1 1 1 0\n"), "found 'complex'"},
      {file("coordinate real symmetric\n2 3 0\n"), "must be square, but this one is 2 x 3"},
      {file("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"), "line 4: a symmetric file"},
      {file("array real general\n2 1\n1\n"), "cut off before row 2"},
      {general + "3000000000 2 0\n", "row count 3000000000 is outside"},
      {general + "2 2 999999999999\n1 1 1\n", "cut off after 1 of its 999999999999"},
      {general + "2 2 1\n0 1 1\n", "line 3: the row 0 is outside 1 to 2"},
      {general + "2 2 1\n1 3 1\n", "the column 3 is outside 1 to 2"},
      {general + "2 2 1\n1.5 1 1\n", "the row '1.5' is not a whole number"},
      {general + "2 2 1\n1 1\n", "the value is missing"},
      {general + "2 2 1\n1 1 1,5\n", "'1,5' is not a finite number"},
      {general + "2 2 1\n1 1 nan\n", "'nan' is not a finite number"},
      {general + "2 2 1\n1 1 1e999\n", "out of range"},
      {general + "2 2 1\n1 1 1 2\n", "unexpected '2'"},
      {general + "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more entries"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { dense(fault.first); },
                testing::ThrowsMessage<io::FileError>(testing::HasSubstr(fault.second)));
  }
  EXPECT_THROW(io::read_matrix_market(folder / "absent.mtx"), io::FileError);
  EXPECT_THROW(io::read_matrix_market(folder / "."), io::FileError);
}

TEST_F(MatrixMarket, RefusesAFileCutOffAtAnyByte) {
  const std::string whole = file("coordinate real symmetric\n12 12 2\n1 1 4.25\n12 11 -1.5e10\n");
  EXPECT_EQ(dense(whole).at(142), -1.5e10);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(dense(whole.substr(0, size)), io::FileError) << size;
  }
}

TEST_F(MatrixMarket, NeedsNoLastNewlineIfTheLastNumberLooksWhole) {
  for (const std::string& text : {
           file("coordinate real symmetric\r\n2 2 3\r\n1 1 4\r\n2 1 -1\r\n2 2 3"),
           file("coordinate pattern general\n12 12 2\n1 1\n12 12"),
           file("array real general\n2 1\n-1.250e+01\n3.125e-10"),
           file("array real general\n2 1\n1\n2.5 % typed"),
       }) {
    EXPECT_EQ(dense(text), dense(text + "\n")) << text;
  }
  for (const std::string& text : {
           file("coordinate pattern general\n12 12 2\n1 1\n12 1"),
           file("array real general\n2 1\n-1.250e+01\n3.125e-1"),
           file("array real general\n1 1\n3"),
       }) {
    EXPECT_THAT([&] { dense(text); },
                testing::ThrowsMessage<io::FileError>(testing::HasSubstr("add the newline")));
  }
}

TEST_F(MatrixMarket, VectorsComeBackWithEveryBit) {
  using Limits = std::numeric_limits<double>;
  const std::vector<double> values = {0.1, -1.0 / 3, Limits::lowest(), -Limits::min(), 5e-324};
  io::write_matrix_market_vector(folder / "x.mtx", values);
  EXPECT_EQ(io::read_matrix_market_vector(folder / "x.mtx", 5), values);
  EXPECT_THAT([&] { io::read_matrix_market_vector(folder / "x.mtx", 4); },
              testing::ThrowsMessage<io::FileError>(
                  testing::HasSubstr("4 elements, but the file holds 5 x 1")));
  const auto row = folder.write("b.mtx", file("coordinate real general\n1 3 1\n1 2 7\n"));
  EXPECT_THAT(io::read_matrix_market_vector(row, 3), testing::ElementsAre(0, 7, 0));
}

}  // namespace
}  // namespace tilework::test
