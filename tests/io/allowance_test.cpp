// Reads a pretended node of four cores, with two threads a core.
#include <gmock/gmock.h>

#include <support/temporary_folder.hpp>
#include <tilework/io/allowance.hpp>

namespace tilework::test {
namespace {

struct Allowance : testing::Test {
  TemporaryFolder root;
  const std::vector<int> all = {0, 1, 2, 3, 4, 5, 6, 7};

  Allowance() {
    put("proc/self/cgroup", "4:cpu,cpuacct:/job\n0::/job/step\n");
    for (const int cpu : all) {
      put("sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology/thread_siblings_list",
          std::to_string(cpu % 4) + "," + std::to_string(cpu % 4 + 4));
    }
  }

  void put(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    root.write(path, text);
  }

  io::detail::Allowance seen_from(const std::vector<int>& cpus) const {
    return io::detail::find_allowance(cpus, root / "");
  }
};

TEST_F(Allowance, SpreadsThreadsOverTheCoresWithinReachBeforeDoublingUp) {
  using testing::ElementsAre;
  EXPECT_EQ(seen_from(all).usable_cores, 4);
  EXPECT_THAT(spread_threads(seen_from(all), 2), ElementsAre(0, 2));
  EXPECT_THAT(spread_threads(seen_from(all), 4), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(spread_threads(seen_from(all), 6), ElementsAre(0, 1, 2, 3, 4, 6));
  EXPECT_EQ(seen_from({0, 4, 5}).usable_cores, 2);
  EXPECT_THAT(spread_threads(seen_from({0, 4, 5}), 99), ElementsAre(0, 5, 4));
}

TEST_F(Allowance, ObeysTheTightestControlGroupOfEitherVersion) {
  put("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/job/cpu.max", "350000 100000\n");
  put("sys/fs/cgroup/job/memory.max", "5000\n");
  EXPECT_EQ(seen_from(all).usable_cores, 3);
  EXPECT_EQ(seen_from(all).memory_limit, 5000);
  EXPECT_EQ(io::detail::usable_memory(root / ""), 5000);
  put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000\n");
  put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "50000\n");
  EXPECT_EQ(seen_from(all).usable_cores, 2);
}

}  // namespace
}  // namespace tilework::test
