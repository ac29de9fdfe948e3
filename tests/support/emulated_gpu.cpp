// The fibers behind the emulated GPU, and their scheduler.
//
// A change of ucontext is a system call, so one only starts a fiber, and _longjmp does the rest.
// The fortified one would refuse to change stacks.
#undef _FORTIFY_SOURCE
#include "support/emulated_gpu.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <typeindex>
#include <utility>
#include <vector>

namespace tilework::test {
namespace fibers {

constexpr std::size_t stack_bytes = 64 << 10;
constexpr std::size_t teams_in_flight = 4;

struct Barrier {
  int arrived = 0;
  unsigned generation = 0;
};

/// Not inlined, so that a caller's variables survive the jump back.
[[gnu::noinline]] void change_fiber(std::jmp_buf& from, std::jmp_buf& to) {
  if (_setjmp(from) == 0) _longjmp(to, 1);
}

[[gnu::noinline]] void start_fiber(std::jmp_buf& from, char* stack, void (*body)()) {
  ucontext_t context{};
  getcontext(&context);
  context.uc_stack = {stack, 0, stack_bytes};
  makecontext(&context, body, 0);
  if (_setjmp(from) == 0) setcontext(&context);
}

struct Thread {
  std::jmp_buf context{};
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  const Barrier* waits_at = nullptr;
  unsigned waits_in = 0;
  bool has_started = false;
  bool is_done = false;
};

struct alignas(64) SharedLine {
  std::array<unsigned char, 64> bytes;
};

}  // namespace fibers

using namespace fibers;

struct Fiber::Team {
  const std::function<void(Fiber)>* kernel;
  int index = 0;
  int warp_width;
  int running = 0;
  std::vector<Thread> threads;
  std::vector<const void*> gathered;
  std::vector<Barrier> warp_barriers;
  Barrier barrier;
  std::array<unsigned, 2> last_with_vote{};
  std::map<std::type_index, std::vector<SharedLine>> shared;
  std::jmp_buf scheduler{};

  static thread_local inline Fiber starting{nullptr, 0};

  Team(const std::function<void(Fiber)>& body, int size, int width)
      : kernel(&body), warp_width(width), threads(size), gathered(size), warp_barriers(size) {}

  static void enter() {
    const Fiber fiber = starting;
    (*fiber.team_->kernel)(fiber);
    fiber.team_->threads[fiber.rank_].is_done = true;
    --fiber.team_->running;
    _longjmp(fiber.team_->scheduler, 1);
  }

  void start(int team_index) {
    index = team_index;
    running = static_cast<int>(threads.size());
    shared.clear();
    for (auto& thread : threads) thread.has_started = thread.is_done = false;
  }

  /// Gives each thread that can go on one turn.
  void step(bool backwards) {
    const int size = static_cast<int>(threads.size());
    for (int i = 0; i < size; ++i) {
      const int rank = backwards ? size - 1 - i : i;
      auto& thread = threads[rank];
      if (thread.is_done) continue;
      if (thread.waits_at != nullptr && thread.waits_at->generation == thread.waits_in) continue;
      thread.waits_at = nullptr;
      starting = Fiber(this, rank);
      if (std::exchange(thread.has_started, true)) {
        change_fiber(scheduler, thread.context);
      } else {
        start_fiber(scheduler, thread.stack.get(), enter);
      }
    }
  }

  void wait(int rank, Barrier& at, int parties) {
    if (++at.arrived == parties) {
      at = {0, at.generation + 1};
      return;
    }
    threads[rank].waits_at = &at;
    threads[rank].waits_in = at.generation;
    change_fiber(threads[rank].context, scheduler);
  }
};

int Fiber::team_index() const { return team_->index; }

void Fiber::yield() const { change_fiber(team_->threads[rank_].context, team_->scheduler); }

void Fiber::team_barrier() const {
  team_->wait(rank_, team_->barrier, static_cast<int>(team_->threads.size()));
}

// No thread gets two barriers ahead, so the votes at one need only be told from those at the next.
bool Fiber::team_vote(bool vote) const {
  const unsigned generation = team_->barrier.generation;
  auto& last_with_vote = team_->last_with_vote[generation % 2];
  if (vote) last_with_vote = generation + 1;
  team_barrier();
  return last_with_vote == generation + 1;
}

void Fiber::warp_barrier(int lanes) const {
  team_->wait(rank_, team_->warp_barriers[rank_ / team_->warp_width], lanes);
}

const void* const* Fiber::gather(const void* value, int lanes) const {
  team_->gathered[rank_] = value;
  warp_barrier(lanes);
  return &team_->gathered[rank_ - rank_ % team_->warp_width];
}

void* Fiber::shared(const std::type_info& type, std::size_t bytes) const {
  SharedLine garbage{};
  garbage.bytes.fill(0xa5);
  return team_->shared.try_emplace(type, bytes / sizeof(SharedLine) + 1, garbage)
      .first->second.data();
}

void run_fibers(int teams, int threads, int warp_width, const std::function<void(Fiber)>& kernel) {
  static thread_local std::minstd_rand random;
  std::list<Fiber::Team> in_flight;
  int started = 0;
  while (started < teams && in_flight.size() < teams_in_flight) {
    in_flight.emplace_back(kernel, threads, warp_width).start(started++);
  }
  while (!in_flight.empty()) {
    const auto team = std::next(in_flight.begin(), static_cast<int>(random() % in_flight.size()));
    team->step(random() % 2 == 0);
    if (team->running > 0) continue;
    if (started < teams) {
      team->start(started++);
    } else {
      in_flight.erase(team);
    }
  }
}

}  // namespace tilework::test
