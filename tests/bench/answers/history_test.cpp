// Holds history against made-up nights whose steps and their causes are known.
#include "answers/history.hpp"

#include "scratch.hpp"

namespace tilework::bench::simulation {

class HistoryCommand : public Scratch {
 protected:
  int history(const std::vector<Report>& reports, HistoryOptions options = {}) {
    options.reports = save(reports);
    options.html = path("page.html");
    return run(history_command, options);
  }

  static void slow_down(Report& report, double factor) {
    for (double& sample : report.rows[0].samples) sample *= factor;
  }

  Noise noise{1};
};

TEST_F(HistoryCommand, DatesAStepAndLeavesCalmNightsAlone) {
  int dated = 0;
  int alarms = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const int step = 10 + 2 * trial;
    History stepped({});
    History calm({});
    for (const Report& night : nightly_reports(noise, 60, 4, step, 1.15)) stepped.add(night);
    for (const Report& night : nightly_reports(noise, 60, 4)) calm.add(night);
    stepped.judge();
    calm.judge();
    const auto changes = stepped.changes();
    dated += changes.size() == 1 && changes[0].change.first->date >= night_date(step - 1) &&
             changes[0].change.first->date <= night_date(step + 1);
    alarms += !calm.changes().empty() || calm.count(Latest::slower) > 0;
  }
  EXPECT_GE(dated, 19);
  EXPECT_LE(alarms, 1);
}

TEST_F(HistoryCommand, NamesTheDateAndCommitWhateverTheOrderOfFiles) {
  auto nights = nightly_reports(noise, 30, 2, 10, 2);
  std::reverse(nights.begin(), nights.end());
  EXPECT_EQ(history(nights), exit_fine);
  EXPECT_THAT(printed, ContainsRegex("2027-01-11 02:00 +c10 +node +scan/size:1000[^\n]* "
                                     "\\+(9|10)[0-9].[0-9]% +the code: commit c9 to c10\n\n"));
  EXPECT_THAT(folder.read("page.html"), HasSubstr("2027-01-11 02:00, c10, the code"));
}

TEST_F(HistoryCommand, TellsTheMachineFromTheCode) {
  auto nights = nightly_reports(noise, 20, 1, 10, 2);
  for (int night = 10; night < 20; ++night) nights[night].context.machine.cores = 32;
  history(nights);
  EXPECT_THAT(printed, HasSubstr("the machine: cores 64 to 32; or the code: commit c9 to c10\n"));

  auto one_build = nights;
  for (Report& night : one_build) night.context.build.commit = "same";
  history(one_build);
  EXPECT_THAT(printed, HasSubstr("the machine: cores 64 to 32, the build is the same\n"));

  for (int night = 10; night < 20; ++night) {
    nights[night].context.machine.cores = 64;
    nights[night].rows[0].copy_samples[0] *= 2;
  }
  history(nights);
  EXPECT_THAT(printed,
              ContainsRegex("the machine: its plain copy takes \\+(9|10)[0-9].[0-9]% time\n"));
}

TEST_F(HistoryCommand, AStrayNightIsNoChangeButAWeekIsTwo) {
  auto nights = nightly_reports(noise, 50, 1);
  for (const int night : {0, 9, 10, 40}) slow_down(nights[night], 3);
  EXPECT_EQ(history(nights), exit_fine);
  EXPECT_THAT(printed, HasSubstr("No lasting change"));
  for (int night = 20; night < 27; ++night) slow_down(nights[night], 1.5);
  EXPECT_EQ(history(nights), exit_fine);
  EXPECT_THAT(printed, ContainsRegex("what changed\n[^\n]* c20 [^\n]*\n[^\n]* c27 [^\n]*-3.*"));
}

TEST_F(HistoryCommand, ALossIsSlowerUntilItFillsHalfOfTheWindow) {
  EXPECT_EQ(history(nightly_reports(noise, 20, 2, 19, 1.4)), exit_slower);
  EXPECT_THAT(printed, HasSubstr("1 slower, 1 steady"));
  const auto fifth_night = nightly_reports(noise, 20, 1, 15, 1.4);
  EXPECT_EQ(history(fifth_night), exit_slower);
  EXPECT_EQ(history(fifth_night, {{}, "", 5, 5}), exit_fine);
  EXPECT_EQ(history(fifth_night, {{}, "", 60}), exit_fine);
}

TEST_F(HistoryCommand, AGainIsTheBaselineAtOnce) {
  auto nights = nightly_reports(noise, 20, 1, 15, 0.5);
  slow_down(nights.back(), 1.4);
  EXPECT_EQ(history(nights), exit_slower);
}

TEST_F(HistoryCommand, OnlyAFailureOfTheLatestRunCounts) {
  auto nights = nightly_reports(noise, 20, 2);
  const auto fail = [](Report& night) {
    night.failed = {{night.rows[1], "crash", "signal 11"}};
    night.rows.pop_back();
  };
  fail(nights[18]);
  EXPECT_EQ(history(nights), exit_fine);
  fail(nights[19]);
  EXPECT_EQ(history(nights), exit_failed);
  EXPECT_THAT(printed, ContainsRegex("failed +crash: signal 11"));
}

TEST_F(HistoryCommand, ACaseThatIsNoLongerRunRaisesNoAlarm) {
  auto nights = nightly_reports(noise, 30, 2, 14, 2);
  for (int night = 15; night < 30; ++night) nights[night].rows.erase(nights[night].rows.begin());
  EXPECT_EQ(history(nights), exit_fine);
  EXPECT_THAT(printed, ContainsRegex("ended +last run on 2027-01-15"));
}

TEST_F(HistoryCommand, KeepsHostsApartUnlessTheyArePooled) {
  auto nights = nightly_reports(noise, 20, 1, 19, 2);
  for (Report& night : nights) night.context.host_name = "runner-" + night.context.build.commit;
  EXPECT_EQ(history(nights), exit_too_noisy);
  EXPECT_THAT(printed, HasSubstr("--pool-hosts"));
  EXPECT_EQ(history(nights, {{}, "", 5, 14, true}), exit_slower);
}

TEST_F(HistoryCommand, GivesNoVerdictOnTooFewRuns) {
  auto nights = nightly_reports(noise, 3, 1);
  nights.push_back(nights.back());
  EXPECT_EQ(history(nights), exit_too_noisy);
  nights.back().context.date = night_date(3);
  for (const int night : {0, 1, 2, 3}) {
    nights[night].rows[0].samples = {std::array{100.0, 103.0, 97.0, 118.0}[night]};
  }
  EXPECT_EQ(history(nights), exit_too_noisy);
  EXPECT_THAT(printed, HasSubstr("1 cannot tell"));
}

TEST_F(HistoryCommand, NamesWhatItLeavesOutAndRefusesBadInput) {
  auto nights = nightly_reports(noise, 12, 1, 10, 5);
  nights[10].context.date = "yesterday";
  nights[11].context.flags = {{"check_only", ""}};
  EXPECT_EQ(history(nights), exit_fine);
  EXPECT_THAT(printed, ContainsRegex("11.json: it has no date.*12.json: the run only checked"));
  EXPECT_THAT([&] { history({nights[10]}); }, refused("no report has"));
  EXPECT_THAT([&] { history(nights, {{}, "", 5, 2}); }, refused("--window"));
  const auto files = save(nights);
  EXPECT_THAT([&] { run(history_command, {files, files[0]}); }, refused("--html"));
}

TEST_F(HistoryCommand, NamesStayText) {
  const std::string name = "\"'><script>\x1b[2J";
  auto nights = nightly_reports(noise, 12, 1, 8, 2);
  for (Report& night : nights) {
    night.context.host_name = night.rows[0].name = name;
    night.context.build.commit += name;
  }
  EXPECT_EQ(history(nights), exit_slower);
  EXPECT_THAT(printed, Not(HasSubstr("\x1b")));
  EXPECT_THAT(folder.read("page.html"), Not(ContainsRegex("<script|\"'")));
}

}  // namespace tilework::bench::simulation
