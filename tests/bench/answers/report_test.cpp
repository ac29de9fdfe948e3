// Checks the table, the page, the charts and the CSV against figures worked out on paper.
#include "answers/portability.hpp"
#include "answers/table.hpp"
#include "model/text.hpp"
#include "scratch.hpp"

namespace tilework::bench::simulation {

class ReportCommand : public Scratch {
 protected:
  // 8 MB a call, for which the copy takes 200 µs.
  static Report two_backends() {
    Report report = empty_report();
    const auto add = [&](const char* backend, const char* impl, double time) {
      report.rows.push_back(row(case_id("scan", 1000000, backend, impl), {time}));
    };
    add("serial", "tilework", 8e5);
    add("serial", "std", 4e5);
    add("openmp", "tilework", 2.5e5);
    add("openmp", "std", 1e6);
    add("openmp", "tbb", 5e5);
    return report;
  }

  int report(const std::vector<Report>& reports) {
    return run(report_command, {save(reports), path("page.html"), path("rows.csv"), path("svg")});
  }
};

TEST_F(ReportCommand, PutsBackendsSideBySide) {
  EXPECT_EQ(report({two_backends()}), exit_fine);
  EXPECT_THAT(printed, ContainsRegex("f32 1000000 \\| 800 us +10.0 +25% +0.50x std +\\| +"
                                     "250 us +32.0 +80% +2.00x tbb\n"));
  EXPECT_THAT(printed, ContainsRegex("\n +\\(tbb\\) +\\| +- +\\| +500 us +16.0 +40%\n"));
}

TEST_F(ReportCommand, OpensWithTheExpectationsAndAnOverview) {
  Report judged = two_backends();
  judged.rows[0].unmet = "too slow";
  judged.rows[2].met = "fast enough";
  judged.rows.push_back(row(case_id("scan", 2000000), {5e5}));
  judged.rows.push_back(row(case_id("sum", 1000, "serial"), {400}));
  judged.rows.push_back(row(case_id("sum", 2000), {400}));
  report({judged});
  EXPECT_THAT(printed,
              ContainsRegex("^Expectations: 1 met, 1 missed. No case failed.*too slow.*"
                            "scan f32 1000000 \\| +10.0 +25% +0/0/1 \\| +32.0 +80% +1/0/0\n"
                            "sum f32 2000 +\\| !20.0 +50% +\\| +40.0 +100%\n.*vs peer"));
  EXPECT_THAT(
      folder.read("page.html"),
      ContainsRegex("1 met, 1 missed.*too slow.*fast enough.*>Overview<.*10.0 GB/s.*width:31%"
                    ".*1 below expectation.*1 lost.*32.0 GB/s.*1 won.*id=workload0"));
}

TEST_F(ReportCommand, ARatioWithinTheNoiseIsNeitherWinNorLoss) {
  const auto shown = [&](const std::vector<double>& ours, const std::vector<double>& peers) {
    Report pair = empty_report();
    pair.rows = {row(case_id("scan", 100), ours),
                 row(case_id("scan", 100, "openmp", "tbb"), peers)};
    report({pair});
    return printed + folder.read("page.html");
  };
  const auto tie = [](const std::string& ratio) {
    return testing::AllOf(HasSubstr("(" + ratio + ") tbb"), HasSubstr("1 tied"),
                          Not(ContainsRegex("class=(win|loss)>")));
  };
  EXPECT_THAT(shown({100, 100, 100}, {101, 101, 101}), tie("1.01"));
  EXPECT_THAT(shown({80, 100, 120}, {70, 90, 110}), tie("0.90"));
  EXPECT_THAT(shown({100}, {110}), tie("1.10"));
  EXPECT_THAT(shown({99, 100, 101}, {109, 110, 111}), ContainsRegex(" 1.10x tbb.*class=win>1.10"));
  EXPECT_THAT(shown({99, 100, 101}, {89, 90, 91}), ContainsRegex(" 0.90x tbb.*class=loss>0.90"));
}

TEST_F(ReportCommand, PanelsShareTheirScalesAndShowTheSpread) {
  const auto chart_with = [&](double gpu_time) {
    Report sweep = empty_report();
    for (const int size : {1000, 2000}) {
      sweep.rows.push_back(row(case_id("scan", size, "serial"), {400, 500, 600}));
      sweep.rows.push_back(row(case_id("scan", size, "cuda"), {gpu_time}));
    }
    report({sweep});
    return folder.read("svg/scan-f32.svg");
  };
  EXPECT_THAT(chart_with(160), ContainsRegex("serial.*>0<.*>100<.*<path.*cuda.*>0<.*>100<"));
  EXPECT_THAT(chart_with(4), ContainsRegex("serial.*>10<.*>10000<.*cuda.*>10<.*>10000<"));
  EXPECT_THAT(chart_with(4), Not(ContainsRegex("cuda.*<path")));
}

TEST_F(ReportCommand, ThreeBackendsWithLongNamesFitATerminal) {
  Report wide = empty_report();
  for (const char* backend : {"serial", "openmp", "cuda"}) {
    for (const char* impl : {"tilework", "kokkos_kernels"}) {
      wide.rows.push_back(row(case_id("vector.axpy", 100000007, backend, impl), {1.23e7}));
      wide.rows.push_back(wide.rows.back());
      wide.rows.back().axes["direction"] = "download";
    }
  }
  std::stringstream table;
  print_table(table, {&wide, 1});
  EXPECT_THAT(table.str(), HasSubstr("[1] kokkos_kernels"));
  EXPECT_THAT(table.str(), HasSubstr("\nvector.axpy direction=download\n"));
  for (std::string line; std::getline(table, line);) EXPECT_LE(line.size(), 120U) << line;
}

TEST_F(ReportCommand, SortsSizesByValueAndShowsAPeerThatRanAlone) {
  Report sizes = empty_report();
  for (const int size : {10000, 999, 2048}) {
    sizes.rows.push_back(row(case_id("scan", size, "serial", "std"), {100}));
  }
  report({sizes});
  EXPECT_THAT(printed, ContainsRegex("f32 999 \\(std\\).*f32 2\\^11 .*f32 10000 "));
}

TEST_F(ReportCommand, SaysWhatFailedWasSkippedOrIsUnfinished) {
  Report broken = empty_report();
  broken.context.complete = false;
  broken.context.flags = {{"debug_build", "A debug build."}};
  broken.failed = {{case_id("scan", 8), "crash", "signal 11"}};
  broken.skipped = {{case_id("scan", 8, "openmp", "tbb"), "wrong", "element 3"}};
  report({broken});
  for (const auto& text : {printed, folder.read("page.html")}) {
    for (const char* remark :
         {"tilework: crash: signal 11", "tbb: wrong: element 3", "incomplete", "A debug build."}) {
      EXPECT_THAT(text, HasSubstr(remark));
    }
  }
  EXPECT_THAT(folder.read("rows.csv"), HasSubstr("failed,\"crash: signal 11\",,,,,,,,,,,,1\r\n"));
}

TEST_F(ReportCommand, MergesNodesButNeverBuildsOrHardware) {
  std::vector<Report> reports;
  for (const double time : {100, 125, 250, 900, 700}) {
    reports.push_back(empty_report("node" + decimals(time, 0)));
    reports.back().rows = {row(case_id("scan", 100, "serial"), {time})};
  }
  reports[3].context.build.commit = "other";
  reports[4].context.machine.cpu = "Zen";
  report(reports);
  EXPECT_THAT(printed, ContainsRegex("125 ns.*\\| 900 ns.*\\| 700 ns"));
  EXPECT_THAT(printed, ContainsRegex("scan f32 100 +3 +-50.0% +\\+25.0% +node250"));
}

TEST_F(ReportCommand, SaysWhenItBlendsNightsThatDiffer) {
  std::vector<Report> nights;
  for (int night = 30; night > 0; --night) {
    nights.push_back(empty_report());
    nights.back().context.date = "2027-01-" + std::to_string(100 + night).substr(1) + "T01:00:00Z";
    nights.back().rows = {row(case_id("scan", 100), {night > 20 ? 200.0 : 100.0}),
                          row(case_id("scan", 200), {100.0 + night / 2.0})};
  }
  report(nights);
  for (const auto& text : {printed, folder.read("page.html")}) {
    EXPECT_THAT(text,
                ContainsRegex("blend[^\n]* 1 case: scan/size:100[^\n]* from 100 ns to 200 ns, "
                              "and 200 ns in the last report, of 2027-01-30"));
  }
  for (int night = 0; night < 10; ++night) nights[night].context.host_name = "other";
  report(nights);
  EXPECT_THAT(printed, Not(HasSubstr("blend")));
}

TEST_F(ReportCommand, PortabilityIsAHarmonicMeanAndZeroWhereAPlatformFails) {
  Results results;
  results.add(two_backends());
  auto scores = portability(results.whole());
  ASSERT_EQ(scores.size(), 3U);
  EXPECT_DOUBLE_EQ(scores[0].of_best, 2 / (1 / 0.5 + 1 / 1.0));
  EXPECT_DOUBLE_EQ(scores[0].of_copy, 2 / (1 / 0.25 + 1 / 0.8));
  EXPECT_DOUBLE_EQ(scores[1].of_best, 2 / (1 / 1.0 + 1 / 0.25));
  EXPECT_EQ(scores[2].impl, "tbb");
  EXPECT_EQ(scores[2].of_best, 0);

  Report gpu = empty_report();
  gpu.failed = {{case_id("scan", 1000000, "hip"), "wrong", "element 0"}};
  results.add(gpu);
  EXPECT_EQ(portability(results.whole())[0].of_best, 0);
}

TEST_F(ReportCommand, ChartsShowEveryCurveAndTheCopyLimit) {
  Report sweep = two_backends();
  sweep.rows.push_back(row(case_id("scan", 1 << 23), {1 << 22}));
  report({sweep});
  const auto chart = folder.read("svg/scan-f32.svg");
  for (const char* point : {"tilework: 16.0 GB/s at 64.0 MiB", "tbb: 16.0 GB/s at 7.63 MiB",
                            "copy limit: 40.0 GB/s at 64.0 MiB"}) {
    EXPECT_THAT(chart, HasSubstr(point));
  }
  EXPECT_THAT(folder.read("page.html"), HasSubstr(chart));
}

TEST_F(ReportCommand, NamesOfHardwareStayWithinTheirPanels) {
  std::vector<Report> reports;
  for (const std::string& cpu : {std::string("Short"), std::string(200, 'W')}) {
    Report& node = reports.emplace_back(empty_report());
    node.context.machine.cpu = cpu;
    for (const int size : {1000, 2000}) node.rows.push_back(row(case_id("scan", size), {100}));
  }
  report(reports);
  const std::string chart = folder.read("svg/scan-f32.svg");
  EXPECT_THAT(chart, ContainsRegex("2 threads</text>\n[^\n]*'11'>Short<"));
  EXPECT_THAT(chart, ContainsRegex("2 threads</text>\n[^\n]*textLength='474'>W+<"));
}

TEST_F(ReportCommand, RowsWithoutBytesOrCopyDrawNothingOdd) {
  Report bare = empty_report();
  bare.rows = {row(case_id("scan", 0), {5}), row(case_id("scan", 1), {5})};
  for (Row& entry : bare.rows) entry.copy_samples.clear();
  report({bare});
  EXPECT_THAT(printed + folder.read("page.html"), Not(ContainsRegex("[^a-z](nan|inf)[^a-z]")));
}

TEST_F(ReportCommand, NamesStayText) {
  const std::string name = "=1+1\"'><script>\x1b[2J/../x";
  Report odd = empty_report(name);
  odd.context.machine.cpu = odd.context.date = odd.context.build.commit = name;
  odd.context.flags = {{name, name}};
  for (const int size : {10, 20}) {
    for (const auto& impl : {std::string("tilework"), name}) {
      odd.rows.push_back(row(case_id(name, size, name, impl), {100}));
      odd.rows.back().axes[name] = odd.rows.back().call = name;
      (size == 10 ? odd.rows.back().met : odd.rows.back().unmet) = name;
    }
  }
  odd.failed = {{case_id(name, 30), name, name}};
  report({odd, odd});
  EXPECT_THAT(printed, Not(HasSubstr("\x1b")));
  EXPECT_THAT(folder.read("page.html"), Not(ContainsRegex("<script|\"'")));
  EXPECT_THAT(folder.read("rows.csv"), HasSubstr(",\"'=1+1\"\"'><script> [2J/../x\","));
  EXPECT_THAT(folder.read("rows.csv"), Not(ContainsRegex("[,\n]\"?=")));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path("svg")), {}), 1);
  for (const char* formula : {"+1", "-1", "@A1", "\t=1", " =1"}) {
    EXPECT_EQ(csv_text(formula).substr(0, 2), "\"'");
  }
}

TEST_F(ReportCommand, CsvHasALineForEachRow) {
  report({two_backends()});
  const auto csv = folder.read("rows.csv");
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 6);
  EXPECT_EQ(std::count(csv.begin(), csv.end(), ','), 6 * 30);
  EXPECT_THAT(csv, HasSubstr("ok,\"\",1,250000,250000,250000,8000000,3.2e+10,0.8,0,0,0,0,1\r\n"));
}

TEST_F(ReportCommand, NeverWritesOverAReport) {
  const auto files = save({two_backends(), two_backends()});
  const auto before = folder.read(files[0]);
  std::filesystem::create_symlink(files[0], path("link"));
  EXPECT_THAT([&] { run(report_command, {{files[1]}, "", files[0], ""}); }, refused("--csv"));
  EXPECT_THAT([&] { run(report_command, {files, path("link"), "", ""}); }, refused("--html"));
  EXPECT_EQ(folder.read(files[0]), before);
}

TEST_F(ReportCommand, NamesAFileThatIsNoReportAndShowsTheRest) {
  save(two_backends());
  folder.write("empty.json", "");
  EXPECT_EQ(run(report_command, {{path("")}, path("page.html"), "", ""}), exit_failed);
  for (const auto& text : {printed, folder.read("page.html")}) {
    EXPECT_THAT(text, HasSubstr("empty.json: the file is empty"));
    EXPECT_THAT(text, HasSubstr("250 us"));
  }
  EXPECT_THAT([&] { run(report_command, {{path("empty.json")}, "", "", ""}); }, refused("empty"));
  EXPECT_THAT([&] { run(report_command, {{path(""), "typo"}, "", "", ""}); }, refused("No such"));
}

TEST_F(ReportCommand, RefusesAFolderWithoutReports) {
  EXPECT_THAT([&] { run(report_command, {{path("")}, "", "", ""}); }, refused("no .json file"));
}

}  // namespace tilework::bench::simulation
