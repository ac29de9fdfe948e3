// Counts how often `history` is right on made-up nights with 3% noise: history_trials TRIALS CASES
// Or writes such nights of 20 cases, one of which slows by 15% halfway: --write FOLDER NIGHTS
#include <filesystem>
#include <iostream>

#include "answers/history.hpp"
#include "simulation.hpp"

namespace tilework::bench::simulation {
namespace {

constexpr int nights = 60;
constexpr double slowdown = 1.15;

void write_nights(const std::filesystem::path& folder, int count) {
  std::filesystem::create_directories(folder);
  Noise noise(1);
  for (const Report& report : nightly_reports(noise, count, 20, count / 2, slowdown)) {
    write_report(report, folder / (report.context.build.commit + ".json"));
  }
}

void run_trials(int trials, int cases) {
  int dated = 0;
  int caught = 0;
  int alarms = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Noise noise(static_cast<unsigned>(trial));
    const auto judge = [&](History& history, int step, double factor) {
      for (const Report& report : nightly_reports(noise, nights, cases, step, factor)) {
        history.add(report);
      }
      history.judge();
    };
    History stepped({});
    const int step = 5 + trial % (nights - 10);
    judge(stepped, step, slowdown);
    const auto changes = stepped.changes();
    dated += changes.size() == 1 && changes[0].change.first->date >= night_date(step - 1) &&
             changes[0].change.first->date <= night_date(step + 1) &&
             changes[0].change.cause.starts_with("the code");
    History fresh({});
    judge(fresh, nights - 1, slowdown);
    caught += fresh.trends.begin()->second.begin()->second.latest == Latest::slower;
    History calm({});
    judge(calm, 0, 1);
    alarms += !calm.changes().empty() || calm.count(Latest::slower) > 0;
  }
  std::cout << "Of " << trials << " trials: " << dated << " steps dated to within a night, "
            << caught << " caught on their first night, " << alarms << " calm histories alarmed\n";
}

}  // namespace
}  // namespace tilework::bench::simulation

int main(int argc, char** argv) {
  using namespace tilework::bench::simulation;
  if (argc == 4 && std::string(argv[1]) == "--write") {
    write_nights(argv[2], std::stoi(argv[3]));
  } else if (argc == 3) {
    run_trials(std::stoi(argv[1]), std::stoi(argv[2]));
  } else {
    std::cerr << "usage: history_trials TRIALS CASES, or history_trials --write FOLDER NIGHTS\n";
    return 2;
  }
}
