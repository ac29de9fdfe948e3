// What NPP's peers share: its errors, its stream, and the size of an image.
#pragma once

#include <npp.h>

#include <stdexcept>

#include "problems.hpp"

namespace tilework::bench::images {

inline void require(NppStatus status) {
  if (status != NPP_SUCCESS) throw std::runtime_error("NPP returned " + std::to_string(status));
}

inline NppStreamContext context_of(const Kokkos::Cuda& exec) {
  const cudaDeviceProp& device = exec.cuda_device_prop();
  NppStreamContext context{};
  context.hStream = exec.cuda_stream();
  context.nCudaDeviceId = exec.cuda_device();
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

template <class P>
NppiSize size_of(const Frame<Kokkos::Cuda, P>& frame) {
  return {frame.width(), frame.height()};
}

}  // namespace tilework::bench::images
