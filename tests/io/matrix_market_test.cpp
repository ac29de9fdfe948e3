// Tests of Matrix Market files: the forms that people have, broken ones, and the round trip.
#include <gmock/gmock.h>
#include <zlib.h>

#include <limits>
#include <string>
#include <tilework/io/matrix_market.hpp>
#include <utility>
#include <vector>

#include "lent_threads.hpp"
#include "support/temporary_folder.hpp"

namespace tilework::test {
namespace {

using namespace std::string_literals;

struct MatrixMarket : testing::Test {
  TemporaryFolder folder;
  std::vector<std::string> warnings;
  const io::WarningHandler warn = [this](const std::string& text) { warnings.push_back(text); };

  /// The matrix row by row.
  std::vector<double> dense(const std::string& text) const {
    const io::Triplets matrix = io::read_matrix_market(folder.write("a.mtx", text), warn);
    std::vector<double> cells(matrix.row_count * matrix.column_count);
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
      cells.at(matrix.rows[i] * matrix.column_count + matrix.columns[i]) += matrix.values[i];
    }
    return cells;
  }

  void expect_refusal(const std::string& text, const std::string& cause) const {
    EXPECT_THAT([&] { dense(text); },
                testing::ThrowsMessage<io::FileError>(testing::HasSubstr(cause)));
  }

  std::string gzipped(const std::string& text, const char* mode = "wb") const {
    gzFile packed = gzopen((folder / "packed").c_str(), mode);
    gzwrite(packed, text.data(), text.size());
    gzclose(packed);
    return folder.read("packed");
  }

  static std::string file(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }
};

TEST_F(MatrixMarket, ReadsEveryFormOfOneMatrix) {
  for (const std::string& text : {
           file("coordinate real general\n2 2 4\n1 1 4\n1 2 -1\n2 1 -1\n2 2 3\n"),
           file("coordinate real symmetric\n2 2 3\n2 2 .3e1\n2 1 -1.\n1 1 +4E0\n"),
           file("coordinate real symmetric\n2 2 3\n1 1 4\n1 2 -1\n2 2 3\n"),
           file("coordinate integer symmetric\n2 2 5\n1 1 1\n2 1 1\n1 1 3\n2 1 -2\n2 2 3\n"),
           file("coordinate real hermitian\n2 2 3\n1 1 4.0D+00\n2 1 -1d0\n2 2 3\n"),
           file("array real general\n2 2\n4\n-1\n-1\n3\n"),
           file("array integer hermitian\n2 2\n4\n-1\n3\n"),
           file("array integer symmetric\n2 2\n4\n-1\n3\n"),
           file("COORDINATE Real Symmetric \r\n% note\r\n\r\n 2\t2  3\r\n1 1 4 % note\r\n%\r\n"
                "2 1 -1\r\n2 2 3\r\n\r\n \r\n% the end"),
           "\xEF\xBB\xBF\n%%matrixmarket MATRIX array real symmetric\n2 2\n4\n-1\n3\n"s,
       }) {
    EXPECT_THAT(dense(text), testing::ElementsAre(4, -1, -1, 3)) << text;
    EXPECT_THAT(dense(gzipped(text)), testing::ElementsAre(4, -1, -1, 3)) << text;
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(MatrixMarket, ReadsNumbersAsCAndFortranPrintThem) {
  const std::pair<std::string, double> numbers[] = {
      {"4.0D+00", 4},
      {"-.25d-1", -0.025},
      {"+1.5Q3", 1500},
      {"0.125-100", 0.125e-100},
      {"-0.125+101", -0.125e101},
      {"1e-310", 1e-310},
      {"1e-400", 0},
      {"-1D-99999", 0},
      {"0." + std::string(400, '0') + "1", 0},
  };
  for (const auto& [text, value] : numbers) {
    EXPECT_EQ(dense(file("array real general\n1 1\n" + text + "\n")).at(0), value) << text;
  }
  EXPECT_EQ(dense(file("array unsigned-integer general\n1 1\n18446744073709551615\n")).at(0),
            0x1p64);
  for (const std::string text : {"1D", "D1", "1d2d3", "1e2d3", "1-100", "1.0-2", "1.0e1-100", "+-1",
                                 "1e-400x", "0x10", "inf"}) {
    expect_refusal(file("array real general\n1 1\n" + text + "\n"), "'" + text + "' is not a");
  }
  for (const std::string text : {"1D400", "-1e99999", "0.1+400"}) {
    expect_refusal(file("array real general\n1 1\n" + text + "\n"), "'" + text + "' is out of");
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
      {file("coordinate complex hermitian\n1 1 1\n1 1 1 0\n"), "found 'complex'"},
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
  for (const auto& [text, cause] : faults) expect_refusal(text, cause);
  EXPECT_THROW(io::read_matrix_market(folder / "absent.mtx"), io::FileError);
  EXPECT_THROW(io::read_matrix_market(folder / "."), io::FileError);
}

TEST_F(MatrixMarket, NeverReadsACutFileInSilence) {
  const std::string whole = file("coordinate real symmetric\n12 12 2\n1 1 4.25\n12 11 1250\n");
  const std::size_t last_number = whole.find("1250");
  for (std::size_t size = 0; size <= last_number; ++size) {
    EXPECT_THROW(dense(whole.substr(0, size)), io::FileError) << size;
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
  for (const std::string left : {"1", "12", "125", "1250"}) {
    EXPECT_EQ(dense(whole.substr(0, last_number) + left).at(142), std::stod(left));
    EXPECT_THAT(std::exchange(warnings, {}),
                testing::ElementsAre(testing::EndsWith("read as '12 11 " + left + "'")));
  }
}

TEST_F(MatrixMarket, ReadsALastLineWithoutAnEndAndWarns) {
  const std::pair<std::string, std::string> starts_and_last_lines[] = {
      {"coordinate real general\n2 2 2\n1 1 4\n", "2 2 1250"},
      {"coordinate real symmetric\r\n2 2 3\r\n1 1 4\r\n2 1 -1\r\n", "2 2 3"},
      {"coordinate pattern general\n12 12 2\n1 1\n", "12 1"},
      {"coordinate real general\n", "2 2 0"},
      {"array real general\n2 1\n-1.250e+01\n", "3.125e-1"},
      {"array real general\n2 1\n1\n", "2.5 % typed"},
  };
  for (const auto& [start, last] : starts_and_last_lines) {
    EXPECT_EQ(dense(file(start + last)), dense(file(start + last + "\n"))) << last;
    EXPECT_THAT(std::exchange(warnings, {}),
                testing::ElementsAre(testing::EndsWith(
                    "a.mtx: the last line has no end, so it may be cut off; it was read as '" +
                    last + "'")));
  }
  const auto vector = folder.write("b.mtx", file("array real general\n1 1\n3"));
  EXPECT_THAT(io::read_matrix_market_vector(vector, 1), testing::ElementsAre(3));
  EXPECT_THAT(io::read_matrix_market_vector(vector, 1, warn), testing::ElementsAre(3));
  EXPECT_THAT(warnings, testing::SizeIs(1));
}

/// Lines 3 to 30002, which fill more than a block: entry i is i + 0.5 at (i + 1, 1).
std::string many_entries() {
  std::string text;
  for (int i = 0; i < 15'000; ++i) {
    text += std::to_string(i + 1) + " 1 " + std::to_string(i) + ".5\r\n%" +
            std::string(i % 293, '.') + "\n";
  }
  return text;
}

TEST_F(MatrixMarket, ThreadsKeepTheOrderOfTheEntries) {
  const auto path = folder.write("a.mtx", file("coordinate real general\n15001 9 15001\n" +
                                               many_entries() + "15001 1 15000.5"));
  int runs = 0;
  for (const io::Threads& threads : {io::Threads{}, five_threads(runs)}) {
    const io::Triplets matrix = io::read_matrix_market(path, warn, threads);
    EXPECT_EQ(matrix.columns, std::vector(15'001, 0));
    for (int i = 0; i <= 15'000; ++i) {
      ASSERT_EQ(matrix.rows.at(i), i);
      ASSERT_EQ(matrix.values.at(i), i + 0.5);
    }
  }
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(warnings.size(), 2U);
}

TEST_F(MatrixMarket, ThreadsNameTheFirstFaultAndItsLine) {
  const std::string start = file("coordinate real symmetric\n15000 15000 15001\n") + many_entries();
  int runs = 0;
  for (const auto& [end, cause] : {std::pair{"1 1 x\n1 1 y\n", "line 30003: the value 'x'"},
                                   {"1 2 1\n", "line 30003: a symmetric file holds one triangle"},
                                   {"1 1 1\n1 1 1\n", "line 30004: there are more entries"},
                                   {"", "line 30002: the file is cut off after 15000 of its"}}) {
    const auto path = folder.write("a.mtx", start + end);
    EXPECT_THAT([&] { io::read_matrix_market(path, warn, five_threads(runs)); },
                testing::ThrowsMessage<io::FileError>(testing::HasSubstr(cause)));
  }
  EXPECT_EQ(runs, 8);
}

TEST_F(MatrixMarket, WritesGzipUnderThatName) {
  std::vector<double> values(30'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1.0 / double(i + 1);
  io::write_matrix_market_vector(folder / "x.mtx.gz", values);
  EXPECT_THAT(folder.read("x.mtx.gz"), testing::StartsWith("\x1f\x8b"));
  EXPECT_EQ(io::read_matrix_market_vector(folder / "x.mtx.gz", 30'000), values);
}

TEST_F(MatrixMarket, RefusesGzipThatIsCutOffAtAnyByte) {
  const std::string packed = gzipped(file("array real general\n2 1\n1\n1250\n"));
  constexpr std::size_t signature = 2;
  for (std::size_t size = signature; size < packed.size(); ++size) {
    expect_refusal(packed.substr(0, size), "the gzip data is cut off");
  }
}

TEST_F(MatrixMarket, BlamesGzipForDamageFarFromItsChecksum) {
  constexpr int count = 200'000;
  std::string text = file("array real general\n" + std::to_string(count) + " 1\n");
  for (int row = 0; row < count; ++row) text += "1250\n";
  EXPECT_EQ(dense(gzipped(text.substr(0, 999)) + gzipped(text.substr(999))),
            std::vector<double>(count, 1250));
  expect_refusal(gzipped(text + "7\n"), "more entries");
  // At level 0 the text is stored as it is, so that one digit can be changed.
  std::string stored = gzipped(text, "wb0");
  const std::size_t digit = stored.find("1250");
  for (const char damage : {'7', 'x'}) {
    stored[digit] = damage;
    expect_refusal(stored, "the gzip data is corrupt");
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
