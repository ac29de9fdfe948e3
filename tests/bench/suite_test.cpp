// How suites expand, and how bad ones are refused.
#include "driver/axis_value.hpp"
#include "harness.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

class Suites : public Harness {
 protected:
  void expect_refusal(const std::string& cause) {
    EXPECT_EQ(run(), 2);
    EXPECT_THAT(output, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(folder / "out.json"));
  }
};

std::string resolved_size(const std::string& text, Axis::Kind kind) {
  Case c;
  c.element_bytes = 4;
  return parse_size("size", text, kind, {1000, 8000}, c);
}

TEST(Sizes, AreCountsBytesCachesOrExtents) {
  const std::vector<std::array<std::string, 2>> counts = {
      {"1000003", "1000003"}, {"1e6", "1000000"},   {"2^33", "8589934592"}, {"64MiB", "16777216"},
      {"1.5 KiB", "384"},     {"1GB", "250000000"}, {"4xLLC", "1000"},      {"0.5xLLC", "125"}};
  for (const auto& [text, size] : counts) EXPECT_EQ(resolved_size(text, Axis::Kind::count), size);
  EXPECT_EQ(resolved_size("25.0 %", Axis::Kind::count), "25%");
  EXPECT_EQ(resolved_size("1920x1080", Axis::Kind::extent), "1920x1080");
  EXPECT_EQ(resolved_size("3 x 5", Axis::Kind::extent), "3x5");
  EXPECT_EQ(resolved_size("2^20", Axis::Kind::extent), "1024x1024");
  EXPECT_EQ(resolved_size("10xLLC", Axis::Kind::extent), "50x50");
  for (const char* bad : {"", "0", "-4", "1.5", "1,000", "2^", "2^-1", "-2^2", "2^64", "1B", "64M",
                          "nan", "inf", "1e999", "0x10", "3x", "3x0", "3x4x5", "1e9x1e9"}) {
    EXPECT_THROW(resolved_size(bad, Axis::Kind::count), BadInput) << bad;
    EXPECT_THROW(resolved_size(bad, Axis::Kind::extent), BadInput) << bad;
  }
}

TEST(Sizes, OfVolumesHaveThreeExtents) {
  EXPECT_EQ(resolved_size("200 x 180x160", Axis::Kind::volume), "200x180x160");
  EXPECT_EQ(resolved_size("2^27", Axis::Kind::volume), "512x512x512");
  EXPECT_EQ(resolved_size("4xLLC", Axis::Kind::volume), "10x10x10");
  for (const char* bad :
       {"3x4", "3x4x", "3xx5", "3x0x5", "3x4y5", "3x4x5x6", "3x4.5x5", "1e6x1e6x1e6"}) {
    EXPECT_THROW(resolved_size(bad, Axis::Kind::volume), BadInput) << bad;
  }
}

TEST_F(Suites, ExpandToTheProductOfTheirAxesWithoutRepeats) {
  write_suite(
      R"({"workload": "test.fault", "type": ["i32", "f64"], "size": [8, "2^3", "1MiB"], "impl": "all"},
                 {"workload": ["not.built", "test.fault"], "impl": "not_built", "optional": true},
                 {"workload": "test.probe", "backends": "hip"})",
      R"("backends": ["serial", "openmp"],)");
  ASSERT_EQ(run("--dry-run"), 0) << output;
  EXPECT_THAT(output, HasSubstr("\n20 cases\n"));
  EXPECT_THAT(output, HasSubstr("peak memory on serial: 1.00 MiB"));
  ASSERT_EQ(run("--dry-run --backend openmp --filter 'f64.*(right|sloppy)'"), 0) << output;
  EXPECT_THAT(output, HasSubstr("\n2 cases\n"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out.json"));
  EXPECT_EQ(run("--filter nothing"), 2);
  EXPECT_EQ(run("--filter '('"), 2);
  EXPECT_EQ(run("--backend sycl"), 2);
}

TEST_F(Suites, NameAFamilyWithAStar) {
  write_suite(R"({"workload": "test.p*", "impl": "pool", "optional": true})");
  ASSERT_EQ(run("--dry-run"), 0) << output;
  EXPECT_THAT(output, testing::ContainsRegex("^test.pinning/.*\ntest.probe/.*\n2 cases\n"));
  write_suite(R"({"workload": "tset.*"})");
  expect_refusal("unknown workload 'tset.*'");
}

TEST_F(Suites, MayHaveCommentsAndAByteOrderMark) {
  folder.write("suite.json",
               "\xef\xbb\xbf// one\r\n{\"version\": 1, /* two */ \"backends\": \"serial\",\r\n"
               "\"cases\": [{\"workload\": \"test.fault\"}]} // three");
  ASSERT_EQ(run("--dry-run"), 0) << output;
  EXPECT_THAT(output, HasSubstr("\n1 case\n"));
}

TEST_F(Suites, WithABadCaseAreRefusedWithThePlaceAndCause) {
  const std::vector<std::array<std::string, 2>> table = {
      {R"("workload": "test.falt")",
       "cases[1].workload: unknown workload 'test.falt'; the nearest is 'test.fault'"},
      {R"("size": 1)", "cases[1]: the key 'workload' is missing"},
      {R"("workload": "test.fault", "szie": 1)", "key 'szie'; the nearest is 'size'"},
      {R"("workload": "test.fault", "size": 1, "size": 2)", "cases[1].size: repeated key"},
      {R"("workload": "test.fault", "size": [])", "cases[1].size: expected a string or a number"},
      {R"("workload": "test.fault", "size": [1, [2]])",
       "cases[1].size: expected a string or a number"},
      {R"("workload": "test.fault", "size": "2^45")", "cannot fit in memory: it needs 128 TiB"},
      {R"("workload": "test.fault", "size": "2^70")", "cases[1].size: '2^70' cannot fit in memory"},
      {R"("workload": "test.fault", "size": 13)", "13 is unlucky"},
      {R"("workload": "test.fault", "type": "i33")",
       "cases[1].type: unknown test.fault type 'i33'"},
      {R"("workload": "test.fault", "impl": "rihgt")", "the nearest is 'right'"},
      {R"("workload": "test.fault", "fault": "crush")", "the nearest is 'crash'"},
      {R"("workload": "test.fault", "number": 1.5)", "cases[1].number: expected a whole number"},
      {R"("workload": "test.fault", "share": 2)", "expected a number from 0 to 1, not '2'"},
      {R"("workload": "test.probe", "data": "absent")", "cases[1].data: cannot read the file"},
      {R"("workload": "test.picture", "input": "suite.json")", "cases[1].input: "}};
  for (const auto& [keys, cause] : table) {
    write_suite(R"({"workload": "test.fault"}, {)" + keys + "}");
    expect_refusal(cause);
  }
}

TEST_F(Suites, ThatAreNoSuitesAreRefused) {
  const std::vector<std::array<std::string, 2>> table = {
      {"", "the file is empty"},
      {"[]", "expected an object"},
      {R"({"context": {}, "benchmarks": []})", "this is a report"},
      {"{\n\"version\": 1,\n}", "line 3"},
      {std::string("\xff\xfe{\0}\0", 6), "UTF-16"},
      {R"({"version": 2, "later": 1})", "this release reads version 1"},
      {R"({"version": 1, "measure": {"rounds": 9, "max_rounds": 3}, "cases": []})", "from 1 to 3"},
      {R"({"version": 1, "backends": ["cuda", "hip"], "cases": [{"workload": "test.fault"}]})",
       "is not built"}};
  for (const auto& [text, cause] : table) {
    folder.write("suite.json", text);
    expect_refusal(cause);
  }
}

TEST_F(Suites, PastALimitAreRefused) {
  folder.write("suite.json", std::string((1 << 20) + 1, ' '));
  expect_refusal("the limit of 1 MiB");
  folder.write("suite.json", std::string(100'000, '['));
  expect_refusal("nested deeper than the limit of 16");

  std::string keys;
  std::string hundred = "100";
  for (int i = 0; i < 300; ++i) keys += "\"k" + std::to_string(i) + "\": 1,";
  for (int i = 101; i < 200; ++i) hundred += "," + std::to_string(i);
  write_suite("", keys);
  expect_refusal("the limit of 256 keys");
  const std::string full =
      R"({"workload": "test.fault", "size": [)" + hundred + R"(], "number": [)" + hundred + "]";
  write_suite(full + R"(, "type": ["i32", "f64"]})");
  expect_refusal("the limit of 10000 cases");
  write_suite(full + R"(, "impl": "all"})");
  expect_refusal("the limit of 10000 cases");
  const std::string families = join(std::vector<std::string>(99, R"("test.*")"), ",");
  write_suite(R"({"backends": "hip", "impl": "all", "workload": [)" + families + R"(], "size": [)" +
              hundred + "]}");
  expect_refusal("the limit of 10000 cases");
  write_suite(full + "}");
  EXPECT_EQ(run("--dry-run --filter size:100/"), 0) << output;
}

}  // namespace
}  // namespace tilework::bench
