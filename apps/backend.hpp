// Starts Kokkos, and turns a program's --backend option into an execution space instance.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "threads.hpp"

namespace tilework::apps {

/// Whether `Exec` can work on what a file was read into.
template <class Exec>
inline constexpr bool is_on_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

template <class Exec>
std::string backend_name() {
  std::string name = Exec::name();
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name;
}

/// Returns the exit code `program(exec)` for the backend called `name`: serial, openmp, cuda, hip,
/// gpu, or empty for Kokkos' default. Throws if that backend is not built. For openmp it may start
/// the program again from `argv`, as pin_threads says.
template <class Program>
int run_on_backend(char** argv, std::string name, const Program& program) {
  if (name.empty()) name = backend_name<Kokkos::DefaultExecutionSpace>();
  if (name == "openmp") pin_threads(argv);
  // Kokkos would print its advice on threads among the results.
  setenv("KOKKOS_DISABLE_WARNINGS", "true", 0);
  int only_the_name = 1;
  const Kokkos::ScopeGuard kokkos(only_the_name, argv);

  int code = 0;
  std::string built;
  const auto runs = [&]<class Exec>(std::type_identity<Exec>) {
    if constexpr (!std::is_same_v<Exec, detail::NotBuilt>) {
      built += (built.empty() ? "" : ", ") + backend_name<Exec>();
      if (name == backend_name<Exec>() ||
          (name == "gpu" && std::is_same_v<Exec, detail::GpuSpace>)) {
        code = program(Exec{});
        return true;
      }
    }
    return false;
  };
  if (runs(std::type_identity<detail::SerialSpace>{}) ||
      runs(std::type_identity<detail::OpenMpSpace>{}) ||
      runs(std::type_identity<detail::GpuSpace>{}) ||
      runs(std::type_identity<detail::OtherSpace>{})) {
    return code;
  }
  throw std::invalid_argument("backend '" + name + "' is not built; this build has " + built);
}

}  // namespace tilework::apps
