// Kernel launches and the working memory that is kept between calls.
#include <tilework/core/launch.hpp>
#include <tilework/core/scratch.hpp>
#include <tilework/core/views.hpp>
#include <tilework/hardware/cpu.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/hardware/transfer.hpp>

#include <numeric>

#include "support/backends.hpp"
#include "support/emulated_gpu.hpp"
#include "support/temporary_folder.hpp"
#include "support/tool_events.hpp"

namespace tilework::test {
namespace {

#if defined(TILEWORK_HAS_GPU) || defined(TILEWORK_TEST_EMULATES)

/// Reverses the packs of each team, through shared memory and a shuffle.
struct ReverseTeams {
  static constexpr int threads = 128;
  int* values;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    using Pack = detail::Pack<int, 4>;
    constexpr int width = Team::Warp::width;
    auto& packs = team.template shared<Pack[threads]>();
    int* mine = values + 4 * (team.index * threads + team.rank);
    const auto warp = team.warp();
    packs[team.rank] = warp.shuffle(detail::load_pack<4>(mine), width - 1 - warp.lane);
    team.barrier();
    detail::store_pack(mine, packs[threads - (team.warp_index() + 1) * width + warp.lane]);
  }
};

template <class Exec>
struct Teams : testing::Test {};
using TeamBackends = Built<detail::GpuSpace, Emulated<32>, Emulated<64>>;
TYPED_TEST_SUITE(Teams, TeamBackends);

TYPED_TEST(Teams, ShareMemoryAndShuffle) {
  constexpr int teams = 7;
  constexpr int per_team = 4 * ReverseTeams::threads;
  std::vector<int> values(teams * per_team);
  std::iota(values.begin(), values.end(), 0);
  const auto view = to_device<TypeParam>(values);
  const TypeParam exec;
  detail::launch_teams<ReverseTeams::threads>(exec, "reverse", teams, ReverseTeams{view.data()});
  values = to_host(view);
  for (int i = 0; i < teams * per_team; ++i) {
    ASSERT_EQ(values[i], i / per_team * per_team + per_team - 4 - i % per_team / 4 * 4 + i % 4);
  }
}

/// Too large for the hardware's atomics, so Kokkos takes a lock.
struct Tally {
  double counts[4];

  KOKKOS_FUNCTION Tally operator+(const Tally& other) const {
    return {{counts[0] + other.counts[0], 0, 0, counts[3] + other.counts[3]}};
  }
};

struct CountTeams {
  Tally* tally;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (team.rank == 0) Kokkos::atomic_add(tally, Tally{{1, 0, 0, 2}});
  }
};

#if KOKKOS_VERSION >= 40000
TYPED_TEST(Teams, MayUseAtomicsOnLargeTypes) {
  const auto tally = to_device<TypeParam>(std::vector<Tally>(1));
  detail::launch_teams<64>(TypeParam{}, "count", 50, CountTeams{tally.data()});
  EXPECT_EQ(to_host(tally)[0].counts[3], 100);
}
#endif

#endif

TEST(ZeroByKernel, TouchesOnlyItsRowsAtAnyAlignment) {
  using Exec = Kokkos::DefaultExecutionSpace;
  for (const std::size_t width : {1, 15, 16, 33, 100}) {
    for (const std::size_t offset : {0, 5}) {
      std::vector<char> expected(400, 7);
      const auto bytes = to_device<Exec>(expected);
      auto* const first = reinterpret_cast<std::byte*>(bytes.data()) + offset;
      detail::zero_by_kernel(Exec{}, {first, 107, nullptr, 107, width, 3});
      for (int row = 0; row < 3; ++row) std::fill_n(&expected[offset + 107 * row], width, 0);
      EXPECT_EQ(to_host(bytes), expected);
    }
  }
}

TEST(LastLevelCache, IsOneInstanceWithItsSharers) {
  const TemporaryFolder folder;
  for (const char* index : {"index0", "index1"}) std::filesystem::create_directory(folder / index);
  folder.write("index0/size", "64K\n");
  folder.write("index1/size", "116736K\n");
  folder.write("index1/shared_cpu_map", "00,000000ff,a0000001\n");
  const auto cache = detail::cpu::find_last_level(std::string(folder / "").c_str());
  EXPECT_EQ(cache.bytes, std::size_t{114} << 20);
  EXPECT_EQ(cache.sharers, 11);
}

template <class Exec>
struct Workers : testing::Test {};
using CpuBackends = Built<detail::SerialSpace, detail::OpenMpSpace>;
TYPED_TEST_SUITE(Workers, CpuBackends);

TYPED_TEST(Workers, EachRunsOnce) {
  for (const int workers : {1, 2, 37}) {
    std::vector<int> runs(workers);
    detail::for_each_worker(TypeParam{}, "count", workers, [&](int worker) { ++runs[worker]; });
    EXPECT_EQ(runs, std::vector<int>(workers, 1));
  }
}

template <class Exec>
struct Scratch : testing::Test {};
TYPED_TEST_SUITE(Scratch, Backends);

TYPED_TEST(Scratch, KeptBlocksAreZeroAtFirstAndKnownByLabel) {
  const TypeParam exec;
  int* first = detail::Scratch(exec).template kept<int>("test::a", 100);
  EXPECT_EQ(to_host(ViewOn<TypeParam, int>(first, 100)), std::vector<int>(100));
  EXPECT_EQ(detail::Scratch(exec).template kept<int>("test::a", 50), first);
  EXPECT_NE(detail::Scratch(exec).template kept<int>("test::b", 50), first);
  const auto epoch = detail::Scratch(exec).with_epoch("test::c", 1).epoch;
  EXPECT_EQ(detail::Scratch(exec).with_epoch("test::c", 1).epoch, epoch + 1);
  release_scratch();
  EXPECT_EQ(detail::Scratch(exec).with_epoch("test::c", 1).epoch, 1U);
}

TYPED_TEST(Scratch, KeepsWhatTheLargestCallNeeds) {
  const TypeParam exec;
  const auto call = [&](std::initializer_list<std::size_t> mebibytes) {
    detail::Scratch scratch(exec);
    std::vector<detail::Footprint> parts;
    for (const std::size_t size : mebibytes) {
      const auto part = detail::footprint_at(scratch.template take<char>(size << 20));
      parts.push_back(part.repeated(size << 20, 1));
      for (std::size_t i = 0; i + 1 < parts.size(); ++i) EXPECT_FALSE(parts[i].meets(parts.back()));
    }
  };
  release_scratch();
  const ToolEvents events;
  const auto calls = [&] { call({10}), call({6, 6}), call({1, 9, 1}), call({11}); };
  calls();
  EXPECT_GE(ToolEvents::held_bytes, 12 << 20);
  EXPECT_LT(ToolEvents::held_bytes, 14 << 20);
  ToolEvents::allocations.clear();
  calls();
  EXPECT_EQ(ToolEvents::allocations, ToolEvents::Labels{});
}

}  // namespace
}  // namespace tilework::test
