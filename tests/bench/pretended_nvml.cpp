// Stands in for NVIDIA's management library: GPU-1 is too hot, and the others are idle. All draw
// 200 W, and GPU-1 has an uncorrected error for each byte of the file "errors".
#include <chrono>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace {

unsigned long long idle = 0x01;
unsigned long long hot = 0x40;

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  std::snprintf(version, length, "123.45");
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** device) {
  *device = std::strcmp(uuid, "GPU-1") == 0 ? &hot : &idle;
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int clock, unsigned* megahertz) {
  *megahertz = 1000 * clock;
  return 0;
}

int nvmlDeviceGetTemperature(void* device, int /*sensor*/, unsigned* celsius) {
  *celsius = device == &hot ? 95 : 40;
  return 0;
}

int nvmlDeviceGetPowerUsage(void* /*device*/, unsigned* milliwatts) {
  *milliwatts = 200'000;
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void* /*device*/, unsigned long long* millijoules) {
  *millijoules = std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(5);
  return 0;
}

// It has no counts for a GPU's life, as in some virtual machines.
int nvmlDeviceGetTotalEccErrors(void* device, int is_uncorrected, int is_for_life,
                                unsigned long long* count) {
  constexpr int not_supported = 3;
  const bool has_errors = device == &hot && std::filesystem::exists("errors");
  *count = is_uncorrected == 0 ? 7 : has_errors ? std::filesystem::file_size("errors") : 0;
  return is_for_life != 0 ? not_supported : 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* device, unsigned long long* reasons) {
  *reasons = *static_cast<unsigned long long*>(device);
  return 0;
}
}
