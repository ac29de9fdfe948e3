// A worker without Kokkos that claims GPUS GPUs, of which number n takes n + 1 microseconds.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "model/protocol.hpp"

namespace {

using namespace tilework::bench;

int variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::atoi(value) : 0;
}

Catalogue pretended_catalogue() {
  Catalogue catalogue;
  catalogue.backends = {variable("ON_CPU") != 0 ? "serial" : "cuda"};
  catalogue.workloads = {{copy_limit_workload,
                          "",
                          {{"u8", 1}},
                          {{"size", Axis::Kind::count, "4xLLC", 0, 0, {}}},
                          {{"tilework", catalogue.backends[0], "u8", "", false, false}}}};
  catalogue.gpu_cache_bytes = 1000;
  for (int gpu = 0; gpu < variable("GPUS"); ++gpu) {
    catalogue.gpus.push_back({"Pretended", "GPU-" + std::to_string(gpu), "API 1", 1'000'000});
  }
  if (catalogue.gpus.empty()) catalogue.gpu_error = "no driver";
  return catalogue;
}

}  // namespace

int main() {
  const Channel driver(worker_socket);
  for (Request request; driver.receive(request) == Channel::Status::received;) {
    Reply reply;
    if (request.action == Request::Action::catalogue) reply.catalogue = pretended_catalogue();
    reply.bytes = reply.memory = 2 * request.problem.size;
    reply.time =
        1000.0 * (variable("KOKKOS_DEVICE_ID") + 1) + static_cast<double>(request.evicted_bytes);
    if (variable("NOISY") != 0) reply.time *= 1 + getpid() % 1000;
    // Noise in the case of this size alone, which is the same from run to run of a test.
    if (std::cmp_equal(request.problem.size, variable("NOISY_SIZE")) &&
        request.action == Request::Action::measure) {
      std::ofstream("samples", std::ios::app) << '.';
      reply.time *= 1 + 0.04 * static_cast<double>(std::filesystem::file_size("samples") % 11);
    }
    if (request.action != Request::Action::catalogue && request.action != Request::Action::cost &&
        variable("KOKKOS_DEVICE_ID") == 1) {
      if (variable("BREAKS") != 0) std::ofstream("errors", std::ios::app) << '.';
      if (variable("FLIPS") != 0) reply.kind = reply.reason = "wrong";
    }
    reply.busy_from = monotonic_seconds();
    if (request.seconds >= 1) sleep(static_cast<unsigned>(request.seconds));
    reply.busy_until = monotonic_seconds();
    driver.send(reply);
    // A crash of the whole job, once the driver has saved so many samples.
    static int samples = 0;
    if (request.action == Request::Action::measure && ++samples == variable("KILL_DRIVER_AFTER")) {
      driver.receive(request);
      kill(getppid(), SIGKILL);
    }
  }
}
