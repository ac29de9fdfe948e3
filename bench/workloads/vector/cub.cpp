// A peer of the vector's histogram: CUB.
#include <cub/device/device_histogram.cuh>

#include "histogram.hpp"
#include "workloads/peer_scratch.hpp"

namespace tilework::bench::vectors {
namespace {

template <class T>
auto prepare_cub(Histogram<Kokkos::Cuda, T>& p) {
  return with_scratch(p, [&p](void* scratch, std::size_t& bytes, int size, cudaStream_t stream) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, p.values.data(), p.counts.data(),
                                               p.bins + 1, T{0}, T(p.high), size, stream);
  });
}

const auto cub_histogram = HistogramWorkload("vector.histogram")
                               .peer<On::cuda>("cub", "cub::DeviceHistogram::HistogramEven",
                                               [](auto& p) { return prepare_cub(p); });

}  // namespace
}  // namespace tilework::bench::vectors
