// An execution space that runs the tuned GPU kernels on the host, with warps of 32 or 64 lanes.
//
// Each GPU thread is a fiber that runs until it has to wait for another. So lanes are never in
// lockstep, and several teams are in flight, which take turns in a seeded random order.
#pragma once

#include <tilework/core/launch.hpp>

#include <cstdint>
#include <functional>
#include <typeinfo>

namespace tilework::test {

/// One GPU thread.
class Fiber {
 public:
  struct Team;

  Fiber(Team* team, int rank) : team_(team), rank_(rank) {}

  int rank() const { return rank_; }
  int team_index() const;
  void yield() const;
  void team_barrier() const;
  bool team_vote(bool vote) const;
  /// Waits for the warp's first `lanes` lanes, and returns the `value` of each.
  const void* const* gather(const void* value, int lanes) const;
  void warp_barrier(int lanes) const;
  void* shared(const std::type_info& type, std::size_t bytes) const;

 private:
  Team* team_;
  int rank_;
};

void run_fibers(int teams, int threads, int warp_width, const std::function<void(Fiber)>& kernel);

template <int Width>
struct EmulatedWarp {
  static constexpr int width = Width;

  Fiber fiber;
  int lane;
  int lanes = Width;

  template <class T>
  T shuffle(const T& value, int source) const {
    const T result = *static_cast<const T*>(fiber.gather(&value, lanes)[source & (Width - 1)]);
    barrier();
    return result;
  }

  template <class T>
  T shuffle_up(const T& value, int distance) const {
    return shuffle(value, lane >= distance ? lane - distance : lane);
  }

  std::uint64_t ballot(bool vote) const {
    const void* const* votes = fiber.gather(&vote, lanes);
    std::uint64_t mask = 0;
    for (int i = 0; i < lanes; ++i) mask |= std::uint64_t{*static_cast<const bool*>(votes[i])} << i;
    barrier();
    return mask;
  }

  void barrier() const { fiber.warp_barrier(lanes); }
};

template <int Threads, int Width>
struct EmulatedTeam {
  static constexpr int size = Threads;
  using Warp = EmulatedWarp<Width>;

  Fiber fiber;
  int rank;
  int index;
  int count;

  Warp warp() const { return {fiber, rank % Width}; }
  int warp_index() const { return rank / Width; }
  void barrier() const { fiber.team_barrier(); }
  bool any(bool vote) const { return fiber.team_vote(vote); }
  void pause() const { fiber.yield(); }

  template <class T>
  T& shared() const {
    return *static_cast<T*>(fiber.shared(typeid(T), sizeof(T)));
  }

  template <class Room>
  Room& room() const {
    return shared<Room>();
  }
};

template <detail::GpuFamily Family>
struct EmulatedGpu : Kokkos::DefaultHostExecutionSpace {};

// A GPU compiler refuses kernels that call host functions, and has the real thing anyway. Builds
// that are about another CPU save the time.
#if defined(TILEWORK_HAS_GPU) || defined(TILEWORK_TEST_CPU_ONLY)
template <detail::GpuFamily>
using EmulatedFamily = detail::NotBuilt;
#else
#define TILEWORK_TEST_EMULATES
template <detail::GpuFamily Family>
using EmulatedFamily = EmulatedGpu<Family>;
#endif

template <int Width>
using Emulated = EmulatedFamily<Width == 64 ? detail::GpuFamily::cdna : detail::GpuFamily::nvidia>;
using EmulatedRdna = EmulatedFamily<detail::GpuFamily::rdna>;

template <class Exec>
inline constexpr bool is_emulated = false;
template <detail::GpuFamily Family>
inline constexpr bool is_emulated<EmulatedGpu<Family>> = true;

}  // namespace tilework::test

template <tilework::detail::GpuFamily Family>
struct Kokkos::is_execution_space<tilework::test::EmulatedGpu<Family>> : std::true_type {};

namespace tilework::detail {

template <GpuFamily Family>
inline constexpr Executor executor_for<test::EmulatedGpu<Family>> = Executor::gpu;
template <GpuFamily Family>
inline constexpr GpuFamily family_of<test::EmulatedGpu<Family>> = Family;
template <>
inline constexpr int shared_bytes_of<test::EmulatedGpu<GpuFamily::nvidia>> = 228 << 10;

template <GpuFamily Family>
struct TeamLauncher<test::EmulatedGpu<Family>> {
  static constexpr int width = Family == GpuFamily::cdna ? 64 : 32;

  template <int Threads, int Resident, class Kernel>
  static void launch(const test::EmulatedGpu<Family>&, const char*, int teams,
                     const Kernel& kernel) {
    test::run_fibers(teams, Threads, width, [&](test::Fiber fiber) {
      kernel(test::EmulatedTeam<Threads, width>{fiber, fiber.rank(), fiber.team_index(), teams});
    });
  }

  static gpu::Properties properties(const test::EmulatedGpu<Family>&) { return {2, 1 << 16}; }
};

}  // namespace tilework::detail
