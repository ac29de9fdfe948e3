// Loads NVML at run time: it comes with the GPU's driver, which a login node does not have.
#include "driver/gpu_monitor.hpp"

#include <dlfcn.h>

#include <array>
#include <vector>

#include "model/text.hpp"

namespace tilework::bench {
namespace {

template <class... Arguments>
bool call_in(void* library, const char* name, Arguments... arguments) {
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

template <class... Arguments>
bool nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  static const bool started = call_in(library, "nvmlInit_v2");
  return started && call_in(library, name, arguments...);
}

}  // namespace

std::string nvidia_driver_version() {
  std::array<char, 80> version{};
  nvml("nvmlSystemGetDriverVersion", version.data(), static_cast<unsigned>(version.size()));
  return version.data();
}

std::string throttle_causes(const std::string& uuid) {
  void* device = nullptr;
  unsigned long long reasons = 0;
  if (!nvml("nvmlDeviceGetHandleByUUID", uuid.c_str(), &device) ||
      !nvml("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons)) {
    return {};
  }
  const auto cause = [&](unsigned bits, const char* name) {
    return std::string((reasons & bits) != 0 ? name : "");
  };
  return join({cause(0x04, "its power cap"), cause(0x08, "a hardware slowdown"),
               cause(0x20 | 0x40, "its temperature"), cause(0x80, "the power supply")},
              " and ");
}

}  // namespace tilework::bench
