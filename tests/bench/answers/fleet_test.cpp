// Plants each kind of fault in a simulated fleet, and checks that it alone is named.
#include "answers/fleet_speed.hpp"
#include "answers/host_list.hpp"
#include "scratch.hpp"

namespace tilework::bench::simulation {

class FleetCommand : public Scratch {
 protected:
  std::vector<Report> nodes(int count, double slowdown = 1) {
    std::vector<Report> reports;
    reports.reserve(count);
    for (int i = 0; i < count; ++i) {
      reports.push_back(node_report("node" + std::to_string(i), noise, slowdown, 8));
    }
    return reports;
  }

  // Three hosts with two ranks each, which have a GPU and two CPUs of their own.
  std::vector<Report> job() {
    auto reports = nodes(6);
    for (int rank = 0; rank < 6; ++rank) {
      Context& context = reports[rank].context;
      context.host_name = "node" + std::to_string(rank / 2);
      context.job = "7.0";
      context.rank = rank;
      context.ranks = 6;
      context.local_ranks = 2;
      context.machine.affinity = {rank % 2, 2 + rank % 2};
    }
    return reports;
  }

  int fleet(const std::vector<Report>& reports) {
    options.reports = save(reports);
    return run(fleet_command, options);
  }

  static void slow_down(Row& entry, double factor) {
    for (double& sample : entry.samples) sample *= factor;
  }

  Noise noise{1};
  FleetOptions options;
};

TEST_F(FleetCommand, PassesAHealthyJob) {
  EXPECT_EQ(fleet(job()), exit_fine);
  EXPECT_EQ(printed, "node0  ok\nnode1  ok\nnode2  ok\n\n3 hosts: 3 ok\n");
}

TEST_F(FleetCommand, PassesAWholeJobWhoseRanksAreUnevenlySpread) {
  auto reports = job();
  reports[0].context.local_ranks = reports[1].context.local_ranks = 3;
  EXPECT_EQ(fleet(reports), exit_fine) << printed;
}

TEST_F(FleetCommand, NamesExactlyTheSlowNodesOfAThousand) {
  FleetSpeed speed;
  for (int i = 0; i < 1000; ++i) {
    speed.add(node_report(std::to_string(i), noise, i % 400 == 7 ? 1.15 : 1));
  }
  Findings findings;
  speed.judge(std::log(1.1), findings);
  std::vector<std::string> named;
  for (const auto& [host, found] : findings) {
    named.push_back(host);
    EXPECT_EQ(found.begin()->fault, Fault::slow);
  }
  EXPECT_THAT(named, testing::UnorderedElementsAre("7", "407", "807"));
}

TEST_F(FleetCommand, JudgesAbsoluteSpeedEvenAmongThree) {
  auto reports = nodes(3);
  for (Row& entry : reports[1].rows) {
    slow_down(entry, 1.2);
    entry.copy_samples[0] *= 1.2;
  }
  EXPECT_EQ(fleet(reports), exit_slower);
  EXPECT_THAT(printed, ContainsRegex("node1 +slow.*1 slow, 2 ok"));
}

TEST_F(FleetCommand, SaysThatHostsDisagreeWhereHalfOrMoreAreSlow) {
  for (const auto& [slow, all, slowdown] : std::vector<std::tuple<int, int, double>>{
           {2, 3, 3}, {2, 3, 1.15}, {2, 4, 3}, {9, 10, 1.3}, {20, 40, 2}}) {
    auto reports = nodes(all);
    for (int i = 0; i < slow; ++i) {
      for (Row& entry : reports[i].rows) slow_down(entry, slowdown);
    }
    options.baseline.clear();
    EXPECT_EQ(fleet(reports), exit_too_noisy);
    EXPECT_THAT(printed, ContainsRegex("node0 +cannot tell +openmp: the hosts disagree"));
    EXPECT_THAT(printed, HasSubstr(std::to_string(slow) + " cannot tell, "));
    options.baseline = save(nodes(3));
    EXPECT_EQ(fleet(reports), exit_slower);
  }
}

TEST_F(FleetCommand, OneFastNodeOfManyPutsNoOtherInDoubt) {
  auto reports = nodes(30);
  for (Row& entry : reports[0].rows) slow_down(entry, 0.7);
  EXPECT_EQ(fleet(reports), exit_fine) << printed;
}

TEST_F(FleetCommand, SamplesThatScatterAlikeOnEveryNodeHideNothing) {
  auto reports = nodes(20);
  for (Report& report : reports) {
    for (Row& entry : report.rows) {
      const double time = entry.time() * (&report == &reports[4] ? 1.15 : 1);
      entry.samples = {0.6 * time, 0.8 * time, time, 1.3 * time, 2 * time};
    }
  }
  EXPECT_EQ(fleet(reports), exit_slower);
  EXPECT_THAT(printed, ContainsRegex("node4 +slow.*1 slow, 19 ok"));
}

TEST_F(FleetCommand, AFewUnevenNodesAreSeldomCalledSlow) {
  int alarms = 0;
  for (int trial = 0; trial < 100; ++trial) {
    FleetSpeed speed;
    for (int i = 0; i < 4; ++i) {
      Report report = node_report(std::to_string(i), noise);
      for (Row& entry : report.rows) slow_down(entry, noise.factor(0.03));
      speed.add(report);
    }
    Findings findings;
    speed.judge(std::log(1.1), findings);
    alarms += std::any_of(findings.begin(), findings.end(), [](const auto& host) {
      return host.second.begin()->fault == Fault::slow;
    });
  }
  EXPECT_LE(alarms, 5);
}

TEST_F(FleetCommand, NamesTheDeviceAndTheCase) {
  auto reports = job();
  slow_down(reports[3].rows[1], 2);
  EXPECT_EQ(fleet(reports), exit_slower);
  EXPECT_THAT(printed, ContainsRegex("node1 +slow +cuda GPU-node3: .*worst .* in .*size:65536"));
  EXPECT_THAT(printed, Not(HasSubstr("openmp")));
}

TEST_F(FleetCommand, InterferenceInSomeLaunchesIsNoVerdict) {
  auto reports = nodes(5);
  for (int i = 0; i < 3; ++i) reports[2].rows[0].samples[i] *= 2;
  EXPECT_EQ(fleet(reports), exit_too_noisy);
  EXPECT_THAT(printed, ContainsRegex("node2 +cannot tell"));
}

TEST_F(FleetCommand, ComparesOnlyLikeWithLike) {
  auto reports = nodes(7);
  for (int i = 0; i < 3; ++i) {
    Machine& machine = reports[i].context.machine;
    machine.cpu = machine.gpus[0].name = "Older";
    machine.cores = 16;
    for (Row& entry : reports[i].rows) slow_down(entry, 3);
  }
  EXPECT_EQ(fleet(reports), exit_fine) << printed;
}

TEST_F(FleetCommand, TwoAlikeAreTooFewHoweverOftenTheyReport) {
  auto reports = nodes(2);
  reports.insert(reports.end(), 3, nodes(1)[0]);
  EXPECT_EQ(fleet(reports), exit_too_noisy);
  EXPECT_THAT(printed, HasSubstr("fewer than three alike, and no baseline"));
}

TEST_F(FleetCommand, ABaselineCatchesABatchThatIsSlowThroughout) {
  const auto slow = nodes(4, 1.2);
  EXPECT_EQ(fleet(slow), exit_fine);
  options.baseline = save(nodes(1));
  EXPECT_EQ(fleet(slow), exit_slower);
  EXPECT_THAT(printed, ContainsRegex("against the baseline.*4 hosts: 4 slow"));
  EXPECT_EQ(fleet(nodes(1)), exit_fine);
}

TEST_F(FleetCommand, ABaselineOfOtherHardwareIsNoPass) {
  auto other = nodes(1);
  other[0].context.machine.cpu = other[0].context.machine.gpus[0].name = "Other";
  options.baseline = save(other);
  EXPECT_EQ(fleet(nodes(4, 1.2)), exit_too_noisy);
}

TEST_F(FleetCommand, NamesEachPlantedFault) {
  using Job = std::vector<Report>;
  struct Planted {
    void (*plant)(Job&);
    int exit_code;
    const char* pattern;
  };
  const std::vector<Planted> faults{
      {[](Job& job) {
         job[2].failed = {{case_id("scan", 8), "wrong", "element 3"}};
       },
       exit_failed, "node1 +failed +rank 2: scan.*wrong: element 3"},
      {[](Job& job) { job[5].context.complete = false; }, exit_failed, "node2 +incomplete +rank 5"},
      {[](Job& job) { job.erase(job.begin() + 1); }, exit_failed,
       "node0 +incomplete +only 1 of its 2 ranks.*no report from rank 1\n"},
      {[](Job& job) { job.resize(4); }, exit_failed, "7.0 of 6 ranks has no report from rank 4-5"},
      {[](Job& job) { job[0].rows[0].unmet = "under 80%"; }, exit_slower, "node0 +slow.*under 80%"},
      {[](Job& job) { job[1].rows = job[0].rows; }, exit_slower,
       "node0 +shared +ranks 0, 1 shared the GPU GPU-node0"},
      {[](Job& job) {
         job[3].context.machine.affinity = {1, 2};
       },
       exit_slower, "node1 +shared +ranks 2, 3 shared cores"},
      {[](Job& job) { job[0].context.machine.cores = job[1].context.machine.cores = 32; },
       exit_slower, "node0 +smaller +32 cores, where its like has 64"},
      {[](Job& job) { job[4].context.machine.gpus = job[5].context.machine.gpus; }, exit_slower,
       "node2 +smaller +1 GPU, where its like has 2"},
  };
  for (const auto& [plant, exit_code, pattern] : faults) {
    auto reports = job();
    plant(reports);
    EXPECT_EQ(fleet(reports), exit_code) << pattern;
    EXPECT_THAT(printed, ContainsRegex(pattern));
  }
}

TEST_F(FleetCommand, NamesANodeWhoseUncorrectedErrorsRose) {
  const auto with_errors = [&](int night, std::int64_t host_errors, std::int64_t gpu_errors) {
    auto reports = nodes(4);
    for (Report& node : reports) {
      node.context.date = night_date(night);
      node.context.vitals = {{host_device, night, 0}, {node.context.machine.gpus[0].uuid, 0, 5}};
    }
    reports[1].context.vitals[0].uncorrected_errors += host_errors;
    reports[2].context.vitals[1].uncorrected_errors += gpu_errors;
    return reports;
  };
  EXPECT_EQ(fleet(with_errors(1, 1, 2)), exit_fine) << printed;
  options.baseline = save(with_errors(0, 0, 0));
  EXPECT_EQ(fleet(with_errors(1, 0, 0)), exit_fine) << printed;
  EXPECT_EQ(fleet(with_errors(1, 1, 2)), exit_failed);
  EXPECT_THAT(printed,
              ContainsRegex("node1 +failed +the host's memory has had 1 uncorrected error since "
                            "2027-01-01.*node2 +failed +GPU-node2 has had 2 .*2 failed, 2 ok"));
}

TEST_F(FleetCommand, IsNeverOkForWhatWasNotMeasured) {
  struct Planted {
    void (*plant)(Report&);
    const char* pattern;
  };
  const std::vector<Planted> gaps{
      {[](Report& node) {
         std::erase_if(node.rows, [](const Row& entry) { return entry.backend == "openmp"; });
       },
       "lacks 4 cases of its like, such as vector.copy"},
      {[](Report& node) {
         node.skipped = {{node.rows.back(), "wrong", ""}};
         node.rows.pop_back();
       },
       "lacks 1 case of its like"},
      {[](Report& node) { node.rows[2].threads = 7; },
       "three alike[^\n]* 1 case, such as .*131072"},
      {[](Report& node) { node.rows.push_back(row(case_id("scan", 8), {5})); }, "such as scan"},
      {[](Report& node) {
         node.context.machine.gpus.push_back({"Simulated GPU", "GPU-2", "", 0});
       },
       "no case was measured on the GPU GPU-2"},
      {[](Report& node) { node.context.date = "2027-02-01T00:00:00Z"; }, "report is from 2027-02"}};
  for (const auto& [plant, pattern] : gaps) {
    auto reports = nodes(5);
    for (Report& node : reports) node.context.date = "2027-05-01T00:00:00Z";
    plant(reports[1]);
    EXPECT_EQ(fleet(reports), exit_too_noisy) << pattern;
    EXPECT_THAT(printed, ContainsRegex(std::string("node1 +cannot tell .*") + pattern));
    EXPECT_THAT(printed, HasSubstr("1 cannot tell, 4 ok"));
  }
}

TEST_F(FleetCommand, HoldsASingleNodeToAllCasesOfTheBaseline) {
  options.baseline = save(nodes(1));
  auto reports = nodes(2);
  reports[1].context.host_name = "node0";
  reports[0].rows.resize(4);
  EXPECT_EQ(fleet({reports[0]}), exit_too_noisy);
  EXPECT_THAT(printed, HasSubstr("lacks 4 cases of the baseline"));
  EXPECT_EQ(fleet(reports), exit_fine) << printed;
}

TEST_F(FleetCommand, TellsTheLaunchesOfAJobWithoutANameByTheirDates) {
  const auto launch = [&](const std::string& hour) {
    auto reports = job();
    for (Report& rank : reports) {
      rank.context.job = "";
      rank.context.date = hour + ":0" + std::to_string(rank.context.rank) + ":00Z";
    }
    return reports;
  };
  auto reports = launch("2027-05-01T09");
  for (const char* earlier : {"2027-01-01T09", "2027-05-01T08"}) {
    reports[3] = launch(earlier)[3];
    EXPECT_EQ(fleet(reports), exit_failed);
    EXPECT_THAT(printed, ContainsRegex("node1 +incomplete +rank 3: the report is from 2027.*"
                                       "no report from rank 3\n"));
  }
  reports[3].context.resume_date = reports[2].context.date;
  EXPECT_EQ(fleet(reports), exit_fine) << printed;
  for (const Report& rank : launch("2027-05-02T09")) reports.push_back(rank);
  EXPECT_EQ(fleet(reports), exit_fine) << printed;
}

TEST_F(FleetCommand, NoticesALostModuleOrEveryGpuButNotTheKernelsShare) {
  auto reports = nodes(6);
  reports[0].context.machine.memory_bytes -= std::uint64_t{16} << 30;
  reports[1].context.machine.memory_bytes -= 50 << 20;
  reports[2].context.machine.gpus.clear();
  std::erase_if(reports[2].rows, [](const Row& entry) { return entry.backend == "cuda"; });
  EXPECT_EQ(fleet(reports), exit_slower);
  EXPECT_THAT(printed, ContainsRegex("node0 +smaller +240 GiB of memory.*node2 +smaller +0 GPUs.*"
                                     "2 smaller, 4 ok"));
}

TEST_F(FleetCommand, FindsAnAbsentHostWhateverTheDomain) {
  auto reports = nodes(3);
  reports[0].context.host_name += ".example.org";
  std::ofstream(path("hosts")) << "\xef\xbb\xbfnode2.example.org\r\nnode3\r\n";
  options.hosts = {"node[0-1]", path("hosts")};
  EXPECT_EQ(fleet(reports), exit_failed);
  EXPECT_THAT(printed, ContainsRegex("node3 +absent.*4 hosts: 1 absent, 3 ok"));
}

TEST_F(FleetCommand, LeavesNoFileOfAFolderOutInSilence) {
  save(nodes(4));
  std::filesystem::create_directory(path("rack"));
  std::filesystem::create_directory_symlink("..", path("rack/loop"));
  write_report(node_report("n8", noise, 2, 8), path("rack/n8.json"));
  write_report(node_report("n9", noise, 2, 8), path("n9.JSON"));
  folder.write("n7.json.old", "");
  options.reports = {path(""), path("rack")};
  EXPECT_EQ(run(fleet_command, options), exit_slower);
  EXPECT_THAT(printed, ContainsRegex("n8 +slow.*n9 +slow.*n7.json.old.*6 hosts: 2 slow, 4 ok"));
}

TEST_F(FleetCommand, NamesAFileThatIsNoReportAndJudgesTheRest) {
  const auto files = save(nodes(3));
  for (const char* text : {"", "{\"context\": {}}", "[1]", "{\"context\": {\"tilework_"}) {
    folder.write("odd.json", text);
    for (const FleetOptions& given :
         std::vector<FleetOptions>{{{path("")}, {}, {}},
                                   {{files[0], path("odd.json"), files[1], files[2]}, {}, {}},
                                   {files, {path("")}, {}}}) {
      EXPECT_EQ(run(fleet_command, given), exit_failed);
      EXPECT_THAT(printed, ContainsRegex("Not read:\n[^\n]*odd.json: .*3 hosts: 3 ok"));
    }
  }
}

TEST(HostList, ExpandsAsSlurmDoes) {
  using testing::ElementsAre;
  EXPECT_THAT(expand_hosts("login,gpu[08-10,2]"),
              ElementsAre("login", "gpu08", "gpu09", "gpu10", "gpu2"));
  EXPECT_THAT(expand_hosts("r[1-2]n[9-10]"), ElementsAre("r1n9", "r1n10", "r2n9", "r2n10"));
  EXPECT_THAT(expand_hosts("a\r\nb, c\n"), ElementsAre("a", "b", "c"));
}

TEST(HostList, ReadsAFileWithCommentsAndMissesOneThatIsGone) {
  const test::TemporaryFolder folder;
  EXPECT_THAT(read_hosts({folder.write("all", "# rack 1\na[1-2] # b\r\n#c\nd#"), "e.example.org"}),
              testing::ElementsAre("a1", "a2", "d", "e.example.org"));
  EXPECT_THAT([] { read_hosts({"missing.txt"}); }, refused("missing.txt: No such file"));
  EXPECT_THAT([&] { read_hosts({folder / "gone"}); }, refused("gone: No such file"));
  EXPECT_THAT([&] { read_hosts({folder / ""}); }, refused("Is a directory"));
  EXPECT_THAT([&] { read_hosts({"a", folder.write("none", "# a\n")}); }, refused("names no host"));
}

TEST(HostList, RefusesWhatItCannotRead) {
  const std::vector<std::pair<const char*, const char*>> lists{{"n[1-", "never closed"},
                                                               {"n[3-1]", "backwards"},
                                                               {"n[a]", "not a number"},
                                                               {"n[]", "not a number"},
                                                               {"n[1-4000000000]", "more than"},
                                                               {"n slots=4", "\"=\""},
                                                               {" ", "empty"},
                                                               {"a[1-2000]b[1-2000]", "more than"}};
  for (const auto& list : lists) {
    EXPECT_THAT([&] { expand_hosts(list.first); }, refused(list.second));
  }
}

}  // namespace tilework::bench::simulation
