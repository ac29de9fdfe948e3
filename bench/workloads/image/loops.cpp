// Peers of the image workloads as plain Kokkos loops.
#include "problems.hpp"

namespace tilework::bench::images {
namespace {

constexpr const char* loop_call = "Kokkos::parallel_for over pixels, clamping each coordinate";

template <template <class, class> class Problem, class... Types>
bool add_loop(const char* name) {
  Workload<Problem, Types...>(name).peer("kokkos_loop", loop_call, [](auto& p) {
    constexpr double most_cpu_taps = 4e8;
    const bool is_cpu = Kokkos::SpaceAccessibility<decltype(p.exec), Kokkos::HostSpace>::accessible;
    if (is_cpu && double(p.out.view.size()) * p.window * p.window > most_cpu_taps) {
      throw NotApplicable("a plain loop would take seconds for each call");
    }
    return [&p] { p.loop(); };
  });
  return true;
}

const bool loops[] = {add_loop<Grey, u8c3>("image.grey"),
                      add_loop<Gaussian, u8c1, u8c3, f32c1, u16c1, u8c4>("image.gaussian"),
                      add_loop<Box, u8c1, u16c1, u8c4>("image.box"),
                      add_loop<Median, u8c1, u16c1, u8c4>("image.median"),
                      add_loop<Erode, u8c1, u16c1, u8c4>("image.erode"),
                      add_loop<Dilate, u8c1, u16c1, u8c4>("image.dilate"),
                      add_loop<Sobel, u8c1>("image.sobel"),
                      add_loop<Harris, u8c1>("image.harris"),
                      add_loop<PyrDown, u8c1, u16c1, u8c4>("image.pyr_down"),
                      add_loop<Sharpen, u8c1>("image.sharpen")};

const auto edges_loop =
    Workload<Edges, u8c3>("image.edges").peer("kokkos_loop", loop_call, [](auto& p) {
      p.loop(p.out);
    });

}  // namespace
}  // namespace tilework::bench::images
