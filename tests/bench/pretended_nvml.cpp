// Stands in for NVIDIA's management library: GPU-1 is too hot, and the others are idle.
#include <cstdio>
#include <cstring>

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  std::snprintf(version, length, "123.45");
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** device) {
  static unsigned long long idle = 0x01;
  static unsigned long long hot = 0x40;
  *device = std::strcmp(uuid, "GPU-1") == 0 ? &hot : &idle;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* device, unsigned long long* reasons) {
  *reasons = *static_cast<unsigned long long*>(device);
  return 0;
}
}
