// Workloads that go wrong on request, and that tell the tests how they were run.
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <tilework/bench.hpp>

namespace tilework::bench {
namespace {

template <class Exec, class T>
struct Count {
  Exec exec;
  Case c;
  Array<Exec, T> out = array<T>(exec, c.size);

  void reset() { spoil(out); }
  [[nodiscard]] std::string check() const { return check_each(out, Random{}); }
};

template <class Problem>
void count_with_fault(const Problem& p, const std::string& fault) {
  if (fault == "crash") Kokkos::abort("out of bounds");
  if (fault == "exit") _exit(0);
  if (fault == "hang") pause();
  if (fault == "killed") raise(SIGKILL);
  if (fault == "memory") static_cast<void>(array<char>(p.exec, std::size_t{1} << 60U));
  if (fault == "error") throw std::runtime_error("it broke");
  if (fault == "not_applicable") throw NotApplicable("not today");
  static int calls = 0;
  if (fault == "lazy" || (fault == "once" && ++calls > 1)) return;
  fill_random(p.out);
  if (fault == "wrong") p.out(p.c.size - 1) += 1;
}

Cost count_cost(const Case& c) {
  if (c.size == 13) throw std::invalid_argument("13 is unlucky");
  return {.bytes = c.array_bytes()};
}

const auto faults =
    Workload<Count, i32, f64>("test.fault")
        .describe({.summary = "Goes wrong as asked",
                   .axes = {Axis::count("64"),
                            Axis::choice("fault",
                                         {"none", "wrong", "lazy", "once", "crash", "exit", "hang",
                                          "killed", "memory", "error", "not_applicable"}),
                            Axis::integer("number", 0, 0, 100000), Axis::real("share", 0.5, 0, 1)},
                   .cost = count_cost})
        .peer<On::cpu>("right", "fill", [](auto& p) { fill_random(p.out); })
        .ours<On::cpu>("tilework", "count", [](auto& p) { count_with_fault(p, p.c.text("fault")); })
        .peer<On::serial>("sloppy", "count", [](auto& p) { count_with_fault(p, "wrong"); });

/// Right only after exactly one call, which takes at least 100 microseconds.
template <class Exec, class T>
struct Tally {
  Exec exec;
  Case c;
  int calls = 0;

  void add() { ++calls, usleep(100); }
  void reset() {
    std::ofstream("calls", std::ios::app) << calls << '\n';
    calls = 0;
  }
  [[nodiscard]] std::string check() const { return check_value(calls, 1); }
};

const auto tallies =
    Workload<Tally, i32>("test.tally")
        .describe({.summary = "Counts its calls", .axes = {Axis::count("64")}, .cost = count_cost})
        .ours<On::cpu>("tilework", "add", [](auto& p) { p.add(); })
        .peer<On::cpu>("other", "add", [](auto& p) { p.add(); });

int cpus_of_new_thread() {
  cpu_set_t cpus;
  std::thread([&] { sched_getaffinity(0, sizeof(cpus), &cpus); }).join();
  return CPU_COUNT(&cpus);
}

/// Adds the fields of a Probe to the file "log" as each sample begins.
template <class Problem>
Prepared logged_sample(const Problem& p, const char* impl) {
  const char* policy = std::getenv("OMP_WAIT_POLICY");
  std::ofstream("log", std::ios::app)
      << getpid() << ' ' << impl << ' ' << p.exec.concurrency() << ' ' << cpus_of_new_thread()
      << ' ' << (policy != nullptr ? policy : "default") << ' ' << p.c.size << '\n';
  const auto nap = [&p](const char* axis) { usleep(p.c.integer(axis)); };
  return {.run = [&p, nap] { fill_random(p.out), nap("timed_us"); },
          .before = [nap] { nap("untimed_us"); }};
}

const auto probes =
    Workload<Count, i32>("test.probe")
        .describe({.summary = "Logs its samples",
                   .axes = {Axis::count("64"), Axis::file("data"),
                            Axis::integer("timed_us", 0, 0, 1000000),
                            Axis::integer("untimed_us", 0, 0, 1000000)},
                   .cost = count_cost})
        .ours<On::cpu>("tilework", "probe", [](auto& p) { return logged_sample(p, "tilework"); })
        .threaded_peer("pool", "probe", [](auto& p) { return logged_sample(p, "pool"); });

/// Passes its check if it ever ran with its caller on one CPU, and is free again by then.
template <class Problem>
Prepared watch_pinning(const Problem& p) {
  const auto was_pinned = std::make_shared<bool>(false);
  return {.run = [was_pinned] { *was_pinned |= cpus_of_new_thread() == 1; },
          .check = [was_pinned, &p]() -> std::string {
            return *was_pinned && cpus_of_new_thread() == p.c.threads ? "" : "badly pinned";
          }};
}

const auto pinning =
    Workload<Count, i32>("test.pinning")
        .describe(
            {.summary = "Watches its threads", .axes = {Axis::count("1")}, .cost = count_cost})
        .threaded_peer("pool", "watch", [](auto& p) { return watch_pinning(p); });

/// Prints its samples, which lie inside a padded image whose rim must stay as it was.
template <class Exec, class P>
struct Picture {
  using Scalar = typename P::Scalar;
  Exec exec;
  Case c;
  Kokkos::View<Scalar***, Kokkos::LayoutRight, Kokkos::HostSpace> padded{
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "padded"), c.height, c.width + 1,
      P::channels};

  void reset() { fill_random(padded, {1, 7, 7}); }
  void fill() const {
    fill_image(
        Kokkos::subview(padded, Kokkos::ALL, std::pair(std::size_t{0}, c.width), Kokkos::ALL), c);
  }
  [[nodiscard]] std::string check() const {
    std::string samples;
    for (std::size_t i = 0; i < padded.size(); ++i)
      samples += " " + std::to_string(padded.data()[i]);
    return samples;
  }
};

const auto pictures = Workload<Picture, Pixel<u8, 1>, Pixel<u8, 3>, Pixel<u16, 1>>("test.picture")
                          .describe({.summary = "Fails with its samples as the reason",
                                     .axes = {Axis::extent(), Axis::image()},
                                     .cost = count_cost})
                          .ours<On::serial>("tilework", "fill", [](auto& p) { p.fill(); });

const auto bytes_only = Workload<Picture, Pixel<u8, 1>>("test.bytes")
                            .describe({.summary = "The same, without a type of 16 bits",
                                       .axes = {Axis::extent(), Axis::image()},
                                       .cost = count_cost})
                            .ours<On::serial>("tilework", "fill", [](auto& p) { p.fill(); });

}  // namespace
}  // namespace tilework::bench
