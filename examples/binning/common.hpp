// What both examples need: a size from the command line, copies to the host, and a clock.
#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <vector>

using Exec = Kokkos::DefaultExecutionSpace;
using Each = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;

/// The size to be timed, or 0 if none is asked for. Prints the usage for anything else.
inline std::optional<int> size_to_time(int argc, char** argv) {
  if (argc == 1) return 0;
  char* end = nullptr;
  const long size = std::strtol(argv[1], &end, 10);
  if (argc == 2 && *end == '\0' && size >= 1000 && size <= 50'000'000) return int(size);
  std::fprintf(stderr, "usage: %s [SIZE], with a size from 1000 to 50000000\n", argv[0]);
  return {};
}

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
}

/// The times of one piece of work.
class Clock {
 public:
  template <class Work>
  void time(const Work& work) {
    Kokkos::fence();
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    seconds_.push_back(timer.seconds());
  }

  double median_milliseconds() {
    std::sort(seconds_.begin(), seconds_.end());
    return 1e3 * seconds_[seconds_.size() / 2];
  }

 private:
  std::vector<double> seconds_;
};
