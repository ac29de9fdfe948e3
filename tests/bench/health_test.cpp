// The tests of memory and arithmetic, and what a run makes of the drivers' readings.
#include "driver/machine.hpp"
#include "driver/vitals.hpp"
#include "harness.hpp"

namespace tilework::bench {
namespace {

using testing::ContainsRegex;

class Health : public Harness {
 protected:
  int run_on_gpus(const std::string& variables) {
    worker = PRETENDED_GPUS;
    return run("", variables + " LD_LIBRARY_PATH='" PRETENDED_NVML_FOLDER "':\"$LD_LIBRARY_PATH\"");
  }

  int fleet() { return shell("'" DRIVER "' fleet out.json"); }
};

TEST_F(Health, ASoundMachineGetsRatesInBytesAndFlops) {
  write_suite(R"({"workload": "health.memory", "size": 1001},
                 {"workload": "health.peak", "size": 97, "type": "all", "expect": {"gflop_per_second": 1e-6}})",
              R"("backends": ["serial", "openmp"],)", R"("rounds": 1)");
  ASSERT_EQ(run(), 0) << output;
  ASSERT_EQ(report().rows.size(), 6);
  for (const Row& row : report().rows) {
    const bool is_peak = row.workload == "health.peak";
    EXPECT_EQ(row.bytes, is_peak ? 0 : 4 * 8 * 1001);
    EXPECT_EQ(row.flops, is_peak ? 97 * 2 * 4096 : 0);
  }
  EXPECT_THAT(output, ContainsRegex("GFLOP/s.*Expectations: 4 met, 0 missed"));
}

TEST_F(Health, ABitFlippedInTheMiddleOfASampleIsNamedWithItsHost) {
  write_suite(R"({"workload": "health.memory", "size": 1000, "flip": 2},
                 {"workload": "health.memory", "size": 1, "flip": 30, "sample_seconds": 9},
                 {"workload": "health.peak", "size": 200, "type": "all", "flip": 4},
                 {"workload": "health.memory", "size": 1000})");
  ASSERT_EQ(run(), 3) << output;
  EXPECT_THAT(kinds_of(report().failed), ElementsAre("wrong", "wrong", "wrong", "wrong"));
  EXPECT_EQ(report().rows.size(), 1);
  const std::string host = report().context.host_name;
  EXPECT_THAT(output, ContainsRegex("in call 2, the word at byte 7992 is [^\n]*: bit 17 is flipped "
                                    "\\(on " +
                                    host + "'s CPU\\)"));
  EXPECT_THAT(output, HasSubstr("in call 30, the word"));
  EXPECT_THAT(output, HasSubstr("in call 4, the end of chain 0 is"));
  EXPECT_EQ(fleet(), 3);
  EXPECT_THAT(output, ContainsRegex(host + " +failed +health.memory[^\n]*bit 17"));
}

TEST_F(Health, AWrongResultNamesItsGpu) {
  write_suite(R"({"workload": "memory.copy"})", R"("devices": "all",)");
  EXPECT_EQ(run_on_gpus("GPUS=3 FLIPS=1"), 3);
  EXPECT_THAT(output, HasSubstr("(on " + report().context.host_name + "'s GPU-1)"));
  EXPECT_EQ(fleet(), 3);
  EXPECT_THAT(output, ContainsRegex("failed [^\n]*device:1[^\n]*\\(on GPU-1\\)"));
}

TEST_F(Health, AShareIsOfTheBackendsMemory) {
  write_suite(R"({"workload": "health.memory", "size": "0.001%"})");
  ASSERT_EQ(run(), 0) << output;
  EXPECT_EQ(report().rows.at(0).axes.at("size"), "0.001%");
  EXPECT_NEAR(report().rows.at(0).bytes / 4.0, find_resources().usable_memory / 1e5, 8);
  write_suite(R"({"workload": "health.memory", "size": "101%"})");
  EXPECT_EQ(run(), 2);
  EXPECT_THAT(output, HasSubstr("cannot fit"));

  write_suite(R"({"workload": "memory.copy", "size": "25%"})", "");
  ASSERT_EQ(run_on_gpus("GPUS=1"), 0) << output;
  EXPECT_EQ(report().rows.at(0).bytes, 500'000);
}

TEST_F(Health, ALongSampleGetsItsEnergyAndClock) {
  write_suite(R"({"workload": "memory.copy", "sample_seconds": 2})", "", R"("rounds": 1)");
  ASSERT_EQ(run_on_gpus("GPUS=1"), 0) << output;
  EXPECT_NEAR(report().rows.at(0).joules(), 200 * 1e-6, 40 * 1e-6);
  EXPECT_THAT(output,
              HasSubstr("GPU-0: 0 uncorrected errors, 7 corrected errors, up to 1000 MHz, "
                        "1000 MHz under load, memory at 2000 MHz, up to 40 C, up to 200 W"));
}

TEST_F(Health, OnlyNewUncorrectedErrorsFailARun) {
  folder.write("errors", "...");
  write_suite(R"({"workload": "memory.copy"})", R"("devices": "all",)");
  ASSERT_EQ(run_on_gpus("GPUS=2"), 0) << output;
  EXPECT_EQ(report().rows.at(0).watts, 0);
  EXPECT_EQ(run_on_gpus("GPUS=2 BREAKS=1"), 3);
  EXPECT_THAT(output, HasSubstr("GPU-1 had 4 uncorrected errors during the run"));
  EXPECT_EQ(fleet(), 3);
  EXPECT_THAT(output, ContainsRegex("failed +GPU-1 had 4 uncorrected errors"));

  write_suite(R"({"workload": "memory.copy"})", R"("devices": "all", "check_only": true,)");
  EXPECT_EQ(run_on_gpus("GPUS=2 BREAKS=1"), 3);
  EXPECT_THAT(output,
              HasSubstr("FAILED: 2 of 2 cases right, on cuda, and uncorrected memory errors"));
}

TEST_F(Health, TheHostsErrorsAreTheSumOverItsControllers) {
  std::vector<Vitals> known;
  const auto read = [&] { merge_vitals(known, host_memory_errors(folder / "")); };
  read();
  EXPECT_THAT(known, IsEmpty());
  const std::string controllers = "sys/devices/system/edac/mc/";
  for (const char* name : {"mc0", "mc1"}) {
    std::filesystem::create_directories(folder / (controllers + name));
    folder.write(controllers + name + "/ce_count", "10\n");
    folder.write(controllers + name + "/ue_count", "1\n");
  }
  read();
  for (const char* count : {"4\n", "0\n"}) {
    folder.write(controllers + "mc1/ue_count", count);
    read();
  }
  EXPECT_THAT(known, ElementsAre(Vitals{host_device, 20, 1, 0, 3}));
}

}  // namespace
}  // namespace tilework::bench
