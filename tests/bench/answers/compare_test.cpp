// Checks compare's verdicts on reports whose true changes are known, and its error rates.
#include "answers/comparison.hpp"
#include "paired_simulation.hpp"
#include "scratch.hpp"

namespace tilework::bench::simulation {

class CompareCommand : public Scratch {
 protected:
  // A case for each time, with noise of the given deviation.
  Report suite(const std::vector<double>& times, double deviation = 0.005, std::size_t samples = 5,
               const char* backend = "openmp") {
    Report report = empty_report();
    for (const double time : times) {
      report.rows.push_back(row(case_id("scan", report.rows.size() + 1, backend),
                                noise.samples(time, deviation, samples)));
    }
    return report;
  }

  int compare_files(const Report& before, const Report& after) {
    options.old_report = save(before);
    options.new_report = save(after);
    return run(compare_command, options);
  }

  Noise noise{2};
  CompareOptions options;
};

TEST_F(CompareCommand, SamplingOnDecidesMoreCasesWithoutMoreFalseAlarms) {
  constexpr int trials = 20;
  std::size_t undecided_at_first = 0;
  std::size_t undecided = 0;
  int alarms = 0;
  for (int trial = 0; trial < trials; ++trial) {
    undecided_at_first +=
        PairedRun{.cases = 8, .samples = 0}.play(noise).count(Change::cannot_tell);
    const Comparison comparison = PairedRun{.cases = 8}.play(noise);
    undecided += comparison.count(Change::cannot_tell);
    alarms += comparison.count(Change::slower) > 0;
  }
  EXPECT_GT(undecided_at_first, trials * 8 / 2);
  EXPECT_LT(undecided, trials * 8 / 50);
  EXPECT_LE(alarms, trials / 20);
}

TEST_F(CompareCommand, GivesEachVerdictItsExitCode) {
  struct Expected {
    double time, deviation;
    std::size_t samples;
    int exit_code;
    const char* summary;
  };
  for (const auto& [time, deviation, samples, exit_code, summary] :
       std::vector<Expected>{{100, 0.005, 5, exit_fine, "1 same"},
                             {102, 0.005, 5, exit_fine, "1 same"},
                             {100, 0, 3, exit_fine, "1 same"},
                             {80, 0.005, 5, exit_fine, "1 faster"},
                             {120, 0.005, 3, exit_slower, "1 slower"},
                             {100, 0.2, 5, exit_too_noisy, "1 cannot tell"},
                             {200, 0, 1, exit_too_noisy, "fewer than 3 samples"}}) {
    EXPECT_EQ(compare_files(suite({100}, deviation, samples), suite({time}, deviation, samples)),
              exit_code);
    EXPECT_THAT(printed, HasSubstr(summary));
  }
}

TEST_F(CompareCommand, AWildSampleAmongThreeGivesNoFigure) {
  Report after = suite({50}, 0.005, 3);
  after.rows[0].samples[1] *= 500;
  EXPECT_EQ(compare_files(suite({100}, 0.005, 3), after), exit_too_noisy);
  EXPECT_THAT(printed, ContainsRegex(" ns +wider than tenfold"));
}

TEST_F(CompareCommand, TheThresholdSaysWhatMatters) {
  options.threshold_percent = 30;
  EXPECT_EQ(compare_files(suite({100}), suite({120})), exit_fine);
  options.threshold_percent = -1;
  EXPECT_THAT([&] { compare_files(suite({100}), suite({120})); }, refused("--threshold"));
}

TEST_F(CompareCommand, AVanishedOrFailedCaseIsNeverAPass) {
  const Report whole = suite({100, 100});
  Report part = suite({100});
  EXPECT_EQ(compare_files(whole, part), exit_failed);
  EXPECT_THAT(printed, ContainsRegex("vanished +scan/size:2"));
  EXPECT_EQ(compare_files(part, whole), exit_fine);
  EXPECT_THAT(printed, ContainsRegex("added +scan/size:2"));

  part.skipped = {{case_id("scan", 2), "wrong", "element 1"}};
  EXPECT_EQ(compare_files(whole, part), exit_failed);
  EXPECT_EQ(compare_files(part, part), exit_fine);

  part.failed = std::exchange(part.skipped, {});
  EXPECT_EQ(compare_files(whole, part), exit_failed);
  EXPECT_THAT(printed, HasSubstr("wrong: element 1"));
  EXPECT_EQ(compare_files(part, part), exit_failed);
  EXPECT_EQ(compare_files(part, whole), exit_too_noisy);
  EXPECT_THAT([&] { compare_files(empty_report(), whole); }, refused("no case"));
}

TEST_F(CompareCommand, ACaseThatAnUnfinishedOldLacksIsNoPass) {
  for (Report part : {suite({100}), suite({})}) {
    part.context.complete = false;
    EXPECT_EQ(compare_files(part, suite({100, 100})), exit_too_noisy);
    EXPECT_THAT(printed, ContainsRegex("cannot tell +scan/size:2[^\n]*OLD is unfinished"));
  }
}

TEST_F(CompareCommand, WarnsOfAnInputThatChanged) {
  Report before = suite({100});
  Report after = before;
  before.context.inputs = {{"a.png", "1"}};
  after.context.inputs = {{"a.png", "2"}};
  compare_files(before, after);
  EXPECT_THAT(printed, HasSubstr("The input a.png has other contents"));
}

TEST_F(CompareCommand, NeverPairsUnequalSizes) {
  const Report before = suite({100});
  Report after = before;
  after.rows[0].axes["size"] = "7";
  EXPECT_EQ(compare_files(before, after), exit_failed);
  EXPECT_THAT(printed, HasSubstr("1 vanished, 1 added"));

  after = before;
  after.rows[0].bytes *= 2;
  EXPECT_EQ(compare_files(before, after), exit_failed);
  EXPECT_THAT(printed, HasSubstr("unequal sizes"));
}

TEST_F(CompareCommand, PairsTwoBackendsAndWarnsOfOtherMachines) {
  Report cuda = suite({100}, 0.005, 5, "cuda");
  cuda.rows.push_back(row(case_id("scan", 1, "cuda", "cub"), {100}));
  cuda.rows.push_back(row(case_id("scan", 1, "serial"), {100}));
  cuda.context.machine.gpus = {{"H100", "", "", 0}};
  Report hip = suite({150}, 0.005, 5, "hip");
  hip.context.machine.gpus = {{"MI250X", "", "", 0}};
  EXPECT_EQ(compare_files(cuda, hip), exit_failed);
  EXPECT_THAT(printed, HasSubstr("--old-backend"));

  options.old_backend = "gpu";
  options.new_backend = "hip";
  EXPECT_EQ(compare_files(cuda, hip), exit_slower);
  EXPECT_THAT(printed, HasSubstr("differ in GPU: H100 in OLD, MI250X in NEW"));
  EXPECT_THAT(printed, HasSubstr("1 case: 1 slower"));
  options.old_backend = "cuda";
  EXPECT_THAT([&] { compare_files(hip, hip); }, refused("no case ran on cuda; it has hip"));
}

TEST_F(CompareCommand, AMachineThatDriftedIsNoSlowerBuildButAnotherHostIsASlowerHost) {
  const Report before = suite({100, 100});
  Report after = suite({130, 130});
  for (Row& entry : after.rows) entry.copy_samples[0] *= 1.2;
  EXPECT_EQ(compare_files(before, after), exit_too_noisy);
  EXPECT_THAT(printed, HasSubstr("copy speed differs by about 20%"));

  after.context.host_name = "other";
  EXPECT_EQ(compare_files(before, after), exit_slower);
  EXPECT_THAT(printed, HasSubstr("differ in host: node in OLD, other in NEW"));

  after.context.build.commit = "later";
  EXPECT_EQ(compare_files(before, after), exit_too_noisy);
}

TEST_F(CompareCommand, AHostThatIsTwiceAsSlowIsSlowerAndSaidToHaveChanged) {
  const Report healthy = suite({100, 100});
  Report slowed = suite({200, 200});
  for (Row& entry : slowed.rows) entry.copy_samples[0] *= 2;
  for (const char* commit : {"simulated", "later"}) {
    slowed.context.build.commit = commit;
    EXPECT_EQ(compare_files(healthy, slowed), exit_slower);
    EXPECT_THAT(printed, ContainsRegex("machine has changed: on openmp .*100.0%.*2 slower"));
  }
  // A machine that became faster could hide a slower build, and another host says nothing of it.
  EXPECT_EQ(compare_files(slowed, healthy), exit_too_noisy);
  slowed.context.host_name = "other";
  EXPECT_EQ(compare_files(healthy, slowed), exit_too_noisy);
}

TEST_F(CompareCommand, NoiseThatOneRunSharesCancels) {
  Report before = suite({100, 100}, 0.005, 10);
  Report after = suite({100, 120}, 0.005, 10);
  for (std::size_t round = 0; round < 10; ++round) {
    const double load = noise.factor(0.4);
    for (Row& entry : before.rows) entry.samples[round] *= load;
    for (Row& entry : after.rows) entry.samples[round] *= load;
  }
  before.context.date = "2027-01-01T00:00:00Z";
  EXPECT_EQ(compare_files(before, after), exit_too_noisy);
  after.context.date = before.context.date;
  EXPECT_EQ(compare_files(before, after), exit_slower);
  EXPECT_THAT(printed, HasSubstr("1 slower, 1 same"));
}

TEST_F(CompareCommand, AChangeJustPastTheThresholdSeldomPassesAsSame) {
  const Report before = suite(std::vector<double>(400, 100), 0.02);
  const Report after = suite(std::vector<double>(400, 105.1), 0.02);
  EXPECT_LE(compare(before, after, options).count(Change::same), 20U);
}

TEST_F(CompareCommand, WritesJUnit) {
  Report after = suite({100, 150});
  after.failed = {{case_id("scan", 3), "crash", "<a & 'b'>\x01"}};
  options.junit = path("junit.xml");
  compare_files(suite({100, 100, 100}), after);
  const auto xml = folder.read(options.junit);
  EXPECT_THAT(xml, HasSubstr("tests='3' failures='1' errors='1' skipped='0'"));
  EXPECT_THAT(xml, ContainsRegex("size:2[^>]*><failure message='slower"));
  EXPECT_THAT(xml, HasSubstr("<error message='failed: crash: &#60;a &#38; &#39;b&#39;&#62; '/>"));
}

// With no threshold to hide behind, this is the coverage of the intervals themselves.
TEST_F(CompareCommand, ManyCasesOfUnequalNoiseRaiseFewFalseAlarms) {
  options.threshold_percent = 0;
  for (const std::size_t samples : {3, 5, 10}) {
    int alarms = 0;
    for (int trial = 0; trial < 100; ++trial) {
      Report before = suite(std::vector<double>(30, 100));
      Report after = before;
      for (std::size_t i = 0; i < before.rows.size(); ++i) {
        const double deviation = 0.02 * noise.factor(0.8);
        before.rows[i].samples = noise.samples(100, deviation, samples);
        after.rows[i].samples = noise.samples(100, deviation, samples);
      }
      alarms += compare(before, after, options).count(Change::slower) > 0 ? 1 : 0;
    }
    EXPECT_LE(alarms, 5) << samples << " samples";
  }
}

TEST_F(CompareCommand, CatchesOneSlowCaseAmongManyDespiteADisturbedLaunch) {
  for (const auto& [samples, least_caught] : {std::pair{5, 30}, {8, 38}}) {
    int caught = 0;
    for (int trial = 0; trial < 40; ++trial) {
      std::vector<double> times(50, 100);
      Report before = suite(times, 0.02, samples);
      times[7] = 120;
      const Report after = suite(times, 0.02, samples);
      before.rows[7].samples[trial % samples] *= 3;
      caught += compare(before, after, options).cases[7].change == Change::slower ? 1 : 0;
    }
    EXPECT_GE(caught, least_caught) << samples << " samples";
  }
}

}  // namespace tilework::bench::simulation
