// Loads NVML at run time: it comes with the GPU's driver, which a login node does not have.
#include "driver/gpu_monitor.hpp"

#include <dlfcn.h>

#include <array>
#include <vector>

#include "model/protocol.hpp"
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

/// Leaves `value` as it is if there is no answer.
template <class Raw, class Value, class... Selectors>
bool query_gpu(const std::string& uuid, const char* name, Value& value, Selectors... selectors) {
  void* device = nullptr;
  Raw raw = 0;
  const bool has_answered = nvml("nvmlDeviceGetHandleByUUID", uuid.c_str(), &device) &&
                            nvml(name, device, selectors..., &raw);
  if (has_answered) value = static_cast<Value>(raw);
  return has_answered;
}

}  // namespace

std::string nvidia_driver_version() {
  std::array<char, 80> version{};
  nvml("nvmlSystemGetDriverVersion", version.data(), static_cast<unsigned>(version.size()));
  return version.data();
}

GpuState gpu_state(const std::string& uuid) {
  constexpr int multiprocessor_clock = 1, memory_clock = 2, die_sensor = 0;
  GpuState state;
  Vitals& gauges = state.gauges;
  gauges.device = uuid;
  query_gpu<unsigned long long>(uuid, "nvmlDeviceGetTotalEnergyConsumption", state.joules);
  state.seconds = monotonic_seconds();
  query_gpu<unsigned>(uuid, "nvmlDeviceGetClockInfo", gauges.clock_mhz, multiprocessor_clock);
  query_gpu<unsigned>(uuid, "nvmlDeviceGetClockInfo", gauges.memory_clock_mhz, memory_clock);
  query_gpu<unsigned>(uuid, "nvmlDeviceGetTemperature", gauges.celsius, die_sensor);
  query_gpu<unsigned>(uuid, "nvmlDeviceGetPowerUsage", gauges.watts);
  query_gpu<unsigned long long>(uuid, "nvmlDeviceGetCurrentClocksThrottleReasons",
                                state.throttle_reasons);
  state.joules /= 1000;
  gauges.watts /= 1000;
  return state;
}

Vitals gpu_memory_errors(const std::string& uuid) {
  constexpr int corrected = 0, uncorrected = 1, since_loading = 0, for_life = 1;
  Vitals vitals{.device = uuid};
  for (const int period : {for_life, since_loading}) {
    const char* name = "nvmlDeviceGetTotalEccErrors";
    query_gpu<unsigned long long>(uuid, name, vitals.corrected_errors, corrected, period);
    if (query_gpu<unsigned long long>(uuid, name, vitals.uncorrected_errors, uncorrected, period))
      break;
  }
  return vitals;
}

std::string throttle_text(unsigned long long reasons) {
  const auto cause = [&](unsigned bits, const char* name) {
    return std::string((reasons & bits) != 0 ? name : "");
  };
  return join({cause(0x04, "its power cap"), cause(0x08, "a hardware slowdown"),
               cause(0x20 | 0x40, "its temperature"), cause(0x80, "the power supply")},
              " and ");
}

}  // namespace tilework::bench
