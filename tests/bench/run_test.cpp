// What `run` measures, validates and records.
#include <cmath>
#include <set>

#include <iterator>

#include "driver/machine.hpp"
#include "harness.hpp"
#include "model/json.hpp"
#include "model/statistics.hpp"

namespace tilework::bench {
namespace {

using Running = Harness;

TEST_F(Running, WritesAValidatedReportInGoogleBenchmarksFormat) {
  write_suite(R"({"workload": "test.fault", "type": "f64", "size": "1KiB"})", "");
  ASSERT_EQ(run(), 0) << output;
  EXPECT_THAT(output, HasSubstr("GB/s"));
  const Json document = parse_json(folder.read("out.json"));
  const Json& context = document.at("context");
  EXPECT_EQ(context.at("tilework_report"), 1);
  EXPECT_EQ(context.at("complete"), true);
  EXPECT_EQ(context.at("suite").at("measure").at("max_rounds"), 2);
  for (const auto& fact : context.at("build")) EXPECT_TRUE(fact.is_string());
  EXPECT_THAT(report().context.build.kokkos, testing::ContainsRegex("^[3-9][.]"));
  EXPECT_THAT(report().context.build.flags, HasSubstr(" -O0"));  // The worker's own.

  const Json& row = document.at("benchmarks").at(0);
  EXPECT_EQ(row.at("name"),
            "test.fault/fault:none/number:0/share:0.5/size:128/type:f64/serial/tilework");
  EXPECT_EQ(row.at("axes").at("size"), 128);
  EXPECT_EQ(row.at("time_unit"), "ns");
  EXPECT_EQ(row.at("validated"), true);
  EXPECT_EQ(row.at("in_cache"), true);
  const double time = median(row.at("samples"));
  EXPECT_DOUBLE_EQ(row.at("real_time"), time);
  EXPECT_DOUBLE_EQ(row.at("bytes_per_second"), 1024 / time * 1e9);
  EXPECT_DOUBLE_EQ(row.at("fraction_of_copy"), median(row.at("copy_samples")) / time);
  EXPECT_EQ(row.at("copy_samples").size(), 2);
  EXPECT_EQ(document.at("benchmarks").at(1).at("backend"), "openmp");
}

TEST_F(Running, ReadsReportsThatOtherToolsRewrote) {
  folder.write("out.json", R"({"context": {"tilework_report": 1.0, "later": 1}, "benchmarks": [
      {"name": "a", "axes": {"size": 1024.0, "share": 0.5}, "bytes": 8.0, "samples": [2]}]})");
  EXPECT_EQ(report().rows.at(0).axes, (Axes{{"share", "0.5"}, {"size", "1024"}}));
  EXPECT_EQ(report().rows.at(0).bytes_per_second(), 4e9);
}

TEST_F(Running, GivesAWrongResultNoTiming) {
  // The lazy one writes nothing, into the array that the peer before it has just got right.
  write_suite(
      R"({"workload": "test.fault", "fault": ["wrong", "lazy", "once"], "impl": ["right", "tilework"]})");
  EXPECT_EQ(run(), 3);
  const Report result = report();
  ASSERT_THAT(kinds_of(result.failed), ElementsAre("wrong", "wrong", "wrong"));
  EXPECT_THAT(result.failed[0].reason, HasSubstr("element 63 is"));
  EXPECT_EQ(result.rows.size(), 3);
  for (const Row& row : result.rows) EXPECT_EQ(row.impl, "right");
}

TEST_F(Running, SkipsAWrongPeerAndWhatDoesNotApply) {
  write_suite(R"({"workload": "test.fault", "impl": "all"},
                 {"workload": "test.fault", "fault": "not_applicable"},
                 {"workload": "test.fault", "impl": "sloppy", "backends": "openmp"})",
              R"("backends": ["serial", "openmp"],)");
  EXPECT_EQ(run(), 0) << output;
  EXPECT_THAT(kinds_of(report().skipped),
              ElementsAre("wrong", "not_applicable", "not_applicable", "not_applicable"));
  EXPECT_EQ(report().rows.size(), 4);
}

TEST_F(Running, GoesOnAfterEveryKindOfFailure) {
  write_suite(
      R"({"workload": "test.fault", "fault": ["crash", "exit", "killed", "memory", "error", "none"]})");
  EXPECT_EQ(run(), 3);
  const Report result = report();
  ASSERT_THAT(kinds_of(result.failed), ElementsAre("crash", "crash", "memory", "memory", "error"));
  EXPECT_THAT(result.failed[0].reason, HasSubstr("out of bounds"));
  EXPECT_THAT(result.failed[4].reason, HasSubstr("it broke"));
  ASSERT_EQ(result.rows.size(), 1);
  EXPECT_EQ(result.rows[0].samples.size(), 2);
}

TEST_F(Running, EndsACaseThatHangs) {
  write_suite(R"({"workload": "test.fault", "fault": "hang"})", R"("backends": "serial",)",
              R"("timeout_seconds": 0.2)");
  EXPECT_EQ(run(), 3);
  EXPECT_THAT(kinds_of(report().failed), ElementsAre("timeout"));
}

TEST_F(Running, TakesEachSampleInAnotherProcess) {
  write_suite(R"({"workload": "test.probe", "size": [1, 2], "timed_us": 1000})",
              R"("backends": "serial",)", R"("rounds": 3)");
  ASSERT_EQ(run(), 0) << output;
  std::set<int> processes;
  for (const Probe& probe : probes()) processes.insert(probe.process);
  EXPECT_EQ(probes().size(), 6);
  EXPECT_EQ(processes.size(), 3);
  for (const Row& row : report().rows) EXPECT_GE(row.time(), 1e6);
}

TEST_F(Running, TurnsTheOrderFromRoundToRound) {
  write_suite(R"({"workload": "test.probe", "size": [1, 2, 3], "impl": "all"})",
              R"("backends": "serial",)", R"("rounds": 3)");
  ASSERT_EQ(run(), 0) << output;
  std::string order;
  for (const Probe& probe : probes()) order += probe.impl[0] + std::to_string(probe.size) + " ";
  EXPECT_EQ(order, "t1 p1 t2 p2 t3 p3 p2 t2 p3 t3 p1 t1 t3 p3 t1 p1 t2 p2 ");
}

TEST_F(Running, LetsSeveralWorkersTakeTurns) {
  folder.write("other", "#!/bin/sh\nOMP_WAIT_POLICY=active exec '" FAULTY_WORKER "' \"$@\"\n");
  ASSERT_EQ(shell("chmod +x other"), 0);
  write_suite(R"({"workload": "test.probe"})");
  ASSERT_EQ(run("--worker other -o other.json"), 0) << output;
  std::vector<std::string> order;
  for (const Probe& probe : probes()) order.push_back(probe.wait_policy);
  EXPECT_THAT(order, ElementsAre("default", "active", "active", "default"));
  EXPECT_EQ(report().context.date, report("other.json").context.date);
  EXPECT_NE(report().context.build, report("other.json").context.build);
  EXPECT_EQ(run("--worker other"), 2);
  EXPECT_EQ(run("--worker other -o ./out.json"), 2);
}

TEST_F(Running, TwoWorkersGoOnWithTheCasesThatAreUndecided) {
  worker = PRETENDED_GPUS;
  const auto samples = [&](const std::string& measure) {
    folder.write("samples", "");
    write_suite(R"({"workload": "memory.copy", "size": [10, 20, 30]})", "", measure);
    EXPECT_EQ(run("--worker '" + worker + "' -o new.json", "GPUS=1 NOISY_SIZE=20"), 0) << output;
    EXPECT_EQ(report().rows.at(1).samples.size(), report("new.json").rows.at(1).samples.size());
    return std::pair(report().rows.at(0).samples.size(), report().rows.at(1).samples.size());
  };
  EXPECT_THAT(samples(R"("timeout_seconds": 9)"), testing::Pair(5, testing::Gt(15)));
  EXPECT_EQ(report().rows.at(1).copy_samples.size(), 5);
  EXPECT_EQ(shell("'" DRIVER "' compare out.json new.json"), 0) << output;
  EXPECT_THAT(samples(R"("rounds": 4)"), testing::Pair(4, 4));
  EXPECT_THAT(samples(R"("max_rounds": 7, "paired_seconds": 0.001)"), testing::Pair(5, 7));
}

TEST_F(Running, TakesWhatAWorkerLacksFromTheShippedOne) {
  // In this installation the faulty worker is the shipped one, and the user's has only a copy.
  folder.write("own", "#!/bin/sh\nexec '" PRETENDED_GPUS "' \"$@\"\n");
  ASSERT_EQ(shell("mkdir bin old && cp '" DRIVER "' bin && cp own old/tilework-worker && "
                  "chmod +x own old/* && ln -s '" FAULTY_WORKER "' bin/tilework-worker"),
            0);
  const auto run_with = [&](const std::string& program) {
    return shell(R"(env -i LD_LIBRARY_PATH="$LD_LIBRARY_PATH" ON_CPU=1 )"
                 "bin/tilework-bench run suite.json -o out.json --worker " +
                 program);
  };
  write_suite(R"({"workload": ["memory.copy", "test.pro*"], "size": 10})");
  ASSERT_EQ(run_with("own"), 0) << output;
  EXPECT_EQ(report().rows.at(0).time(), 1000);
  EXPECT_EQ(report().rows.at(1).workload, "test.probe");
  EXPECT_EQ(probes().size(), 2);
  EXPECT_THAT(output, HasSubstr("the shipped worker runs test.probe"));
  EXPECT_EQ(report().context.inputs.size(), 1);

  EXPECT_EQ(run_with("old/tilework-worker"), 2) << output;
  write_suite(R"({"workload": "test.absent"})");
  EXPECT_EQ(run_with("own"), 2) << output;
}

TEST_F(Running, QueuesCallsForOursAndPeersAndGivesTheTimeOfOne) {
  write_suite(R"({"workload": "test.tally", "impl": "all", "queue": 101})",
              R"("backends": "serial",)", R"("rounds": 1)");
  ASSERT_EQ(run(), 0) << output;
  ASSERT_EQ(report().rows.size(), 2) << output;
  for (const Row& row : report().rows) {
    EXPECT_THAT(row.name, testing::EndsWith("/queue:101"));
    EXPECT_THAT(row.time(), testing::AllOf(testing::Ge(1e5), testing::Lt(101 * 1e5)));
    EXPECT_EQ(row.copy_samples.size(), 1);
  }
  // Before each reset there was no call, a checked one, or a first one and then whole queues.
  std::istringstream resets(folder.read("calls"));
  const auto whole_queues = testing::Truly([](int calls) { return calls > 1 && calls % 101 == 1; });
  EXPECT_THAT(std::vector<int>(std::istream_iterator<int>(resets), {}),
              ElementsAre(0, whole_queues, 1, whole_queues));
  EXPECT_THAT(output, HasSubstr("queue=101"));
}

TEST_F(Running, SkipsWhatCannotBeQueued) {
  write_suite(
      R"({"workload": "test.probe"}, {"workload": "test.fault", "cache": "cold", "queue": 2})",
      R"("backends": "serial", "queue": [1, 2],)");
  ASSERT_EQ(run(), 0) << output;
  EXPECT_EQ(report().rows.size(), 1);
  EXPECT_THAT(output, testing::AllOf(HasSubstr("needs a set-up"), HasSubstr("cannot be cold")));

  worker = PRETENDED_GPUS;
  write_suite(R"({"workload": "memory.copy", "queue": [1, 2]})", "");
  ASSERT_EQ(run("", "GPUS=1"), 0) << output;
  EXPECT_THAT(output, HasSubstr("a release that cannot queue"));
}

TEST_F(Running, PinsOursAndGivesAPeersThreadsTheSameCores) {
  const int cores = find_resources().allowance.usable_cores;
  write_suite(R"({"workload": "test.probe", "impl": "all"})",
              R"("backends": ["serial", "openmp"],)", R"("rounds": 1)");
  ASSERT_EQ(run(), 0) << output;
  const auto is = [](const char* impl, int threads, int cpus, const char* policy) {
    return testing::FieldsAre(testing::_, impl, threads, cpus, policy, testing::_);
  };
  EXPECT_THAT(probes(), ElementsAre(is("tilework", 1, 1, "default"), is("pool", 1, 1, "default"),
                                    is("pool", cores, cores, "passive"),
                                    is("tilework", cores, 1, "default")));
  EXPECT_EQ(report().rows.back().threads, cores);

  ASSERT_EQ(run("--backend openmp", "OMP_PROC_BIND=false OMP_NUM_THREADS=3"), 0) << output;
  EXPECT_THAT(probes().back(),
              is("tilework", 3, std::ssize(io::detail::own_affinity()), "default"));
}

TEST_F(Running, AlsoTriesAPeersThreadsPinned) {
  write_suite(R"({"workload": "test.pinning", "impl": "pool"})", R"("backends": "openmp",)");
  ASSERT_EQ(run(), 0) << output;
  EXPECT_EQ(report().rows.size(), 1) << output;
}

TEST_F(Running, SweepsThreadsAndFlagsWhatSpoilsTheNumbers) {
  const int many = find_resources().allowance.usable_cores + 1;
  write_suite(R"({"workload": "test.probe"})",
              R"("backends": "openmp", "threads": [1, )" + std::to_string(many) + "],",
              R"("rounds": 1)");
  ASSERT_EQ(run(), 0) << output;
  EXPECT_EQ(probes().at(0).threads, 1);
  EXPECT_EQ(probes().at(1).threads, many);
  EXPECT_THAT(report().rows.at(0).name, testing::EndsWith("/threads:1"));
  EXPECT_THAT(kinds_of(report().context.flags),
              testing::IsSupersetOf({"debug_build", "oversubscribed"}));
}

TEST_F(Running, EvictsTheCachesForColdCasesAndTheirCopies) {
  worker = PRETENDED_GPUS;
  write_suite(R"({"workload": "memory.copy", "size": 100, "cache": ["warm", "cold"]})", "");
  ASSERT_EQ(run("", "GPUS=1"), 0) << output;
  const std::vector<Row> rows = report().rows;
  EXPECT_THAT(rows.at(0).samples, ElementsAre(1000, 1000));
  EXPECT_THAT(rows.at(1).samples, ElementsAre(3000, 3000));
  EXPECT_EQ(rows[1].copy_samples, rows[1].samples);
  EXPECT_TRUE(rows[0].in_cache);
  EXPECT_FALSE(rows[1].in_cache);
}

TEST_F(Running, StopsAtThePrecisionTheRoundsOrTheTime) {
  worker = PRETENDED_GPUS;
  const auto samples_with = [&](const std::string& measure, const std::string& variables) {
    write_suite(R"({"workload": "memory.copy"})", "", measure);
    EXPECT_EQ(run("", "GPUS=1 " + variables), 0) << output;
    return report().rows.at(0).samples.size();
  };
  EXPECT_EQ(samples_with(R"("rounds": 3, "max_rounds": 9)", ""), 3);
  EXPECT_EQ(samples_with(R"("rounds": 3, "max_rounds": 9, "precision": 1e-6)", "NOISY=1"), 9);
  EXPECT_EQ(samples_with(R"("rounds": 3, "seconds": 0.0001)", ""), 1);
  // t = 4.303 for two degrees of freedom, and the logarithms have a deviation of 0.1.
  EXPECT_NEAR(relative_uncertainty({std::exp(0.9), std::exp(1.0), std::exp(1.1)}), 0.2484, 1e-3);
}

TEST_F(Running, ExitsWithOneForAnUnmetExpectation) {
  worker = PRETENDED_GPUS;
  const auto unmet = [&](const std::string& expect, int exit_code) {
    write_suite(R"({"workload": "memory.copy", "size": 1000, "expect": )" + expect + "}", "");
    EXPECT_EQ(run("", "GPUS=1"), exit_code) << output;
    return report().rows.at(0).unmet;
  };
  EXPECT_EQ(unmet(R"({"fraction_of_copy": 1, "gb_per_second": 2})", 0), "");
  EXPECT_THAT(report().rows.at(0).met, HasSubstr("at least 1; gb_per_second is 2.00"));
  EXPECT_THAT(unmet(R"({"fraction_of_copy": 1.1})", 1), HasSubstr("expected at least 1.1"));
  EXPECT_THAT(unmet(R"({"gb_per_second": 2.1})", 1), HasSubstr("gb_per_second is 2.00"));
  EXPECT_THAT(unmet(R"({"ratio_to_peer": 1})", 1), HasSubstr("unknown"));
}

TEST_F(Running, FillsImagesFromAFile) {
  folder.write("two.ppm", std::string("P6 2 1 255\n") + "\x0a\x14\x1e\xff\xff\xff");
  write_suite(R"({"workload": "test.picture", "input": "two.ppm"},
                 {"workload": "test.picture", "input": "two.ppm", "type": "u8c1", "size": "3x2"})");
  EXPECT_EQ(run(), 3);
  const Report result = report();
  ASSERT_EQ(result.failed.size(), 2) << output;
  EXPECT_EQ(result.failed[0].axes, (Axes{{"input", "two.ppm"}, {"size", "2x1"}, {"type", "u8c3"}}));
  EXPECT_THAT(result.failed[0].reason, testing::EndsWith(" 10 20 30 255 255 255 7 7 7"));
  EXPECT_THAT(result.failed[1].reason, testing::EndsWith(" 18 255 18 7 18 255 18 7"));
}

TEST_F(Running, NarrowsAnInputOfSixteenBitsOnlyOnRequest) {
  folder.write("grey.pgm", "P5 1 1 65535\n\x12\x34");
  folder.write("rgb.ppm", "P6 1 1 65535\n\x12\x34\x12\x34\x12\x34");
  write_suite(R"({"workload": "test.picture", "input": ["grey.pgm", "rgb.ppm"]},
                 {"workload": "test.bytes", "input": "grey.pgm"},
                 {"workload": "test.bytes", "input": "grey.pgm", "type": "u8c1"})");
  EXPECT_EQ(run(), 3);
  const Report result = report();
  ASSERT_EQ(result.failed.size(), 3) << output;
  for (const int deep : {0, 1}) {
    EXPECT_EQ(result.failed[deep].axes.at("type"), "u16c1");
    EXPECT_THAT(result.failed[deep].reason, testing::EndsWith(" 4660 7"));
  }
  EXPECT_THAT(result.failed[2].reason, testing::EndsWith(" 18 7"));
  EXPECT_THAT(result.skipped.at(0).reason, HasSubstr("none for u16c1"));
}

TEST_F(Running, ValidatesEveryCopyAtOddSizesAndCold) {
  write_suite(R"({"workload": "memory.copy", "size": [1, 1025, 200003], "impl": "all"},
                 {"workload": "memory.copy", "size": 64, "cache": "cold", "backends": "openmp"})",
              R"("backends": ["serial", "openmp"],)", R"("rounds": 1)");
  EXPECT_EQ(run(), 0) << output;
  EXPECT_EQ(report().rows.size(), 34);
}

TEST_F(Running, ListsAxesPeersAndBackends) {
  ASSERT_EQ(shell("'" DRIVER "' list --worker '" FAULTY_WORKER "'"), 0) << output;
  for (const char* part :
       {"serial, openmp", "test.fault", "i32, f64", "sloppy (serial)", "0 to 1"}) {
    EXPECT_THAT(output, HasSubstr(part));
  }
}

}  // namespace
}  // namespace tilework::bench
