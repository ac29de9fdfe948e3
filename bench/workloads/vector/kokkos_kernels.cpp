// Peers of the vector workloads from Kokkos Kernels.
#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_mult.hpp>
#include <KokkosBlas1_nrm1.hpp>
#include <KokkosBlas1_nrm2.hpp>
#include <KokkosBlas1_nrminf.hpp>
#include <KokkosBlas1_scal.hpp>
#include <KokkosBlas1_sum.hpp>
#include <KokkosBlas1_update.hpp>

#include "problems.hpp"

namespace tilework::bench::vectors {
namespace {

// Kokkos Kernels takes the backend from the View's type, and calls a vendor's BLAS for LayoutLeft.
template <class Exec, class T>
auto on(const Operands<Exec, T>& p, const Array<Exec, T>& array) {
  using Device = Kokkos::Device<Exec, typename Exec::memory_space>;
  return Kokkos::View<T*, Kokkos::LayoutLeft, Device, Kokkos::MemoryUnmanaged>(array.data(),
                                                                               p.size);
}

constexpr const char* kernels = "kokkos_kernels";

[[maybe_unused]] const bool kernels_are_registered = [] {
  workload<Scale>().peer(kernels, "KokkosBlas::scal(x, a, x)",
                         [](auto& p) { KokkosBlas::scal(on(p, p.x), p.b, on(p, p.x)); });
  workload<ScaledCopy>().peer(kernels, "KokkosBlas::scal(y, a, x)",
                              [](auto& p) { KokkosBlas::scal(on(p, p.y), p.a, on(p, p.x)); });
  workload<Axpy>().peer(kernels, "KokkosBlas::axpy(a, x, y)",
                        [](auto& p) { KokkosBlas::axpy(p.a, on(p, p.x), on(p, p.y)); });
  workload<Axpby>().peer(kernels, "KokkosBlas::axpby(a, x, b, y)",
                         [](auto& p) { KokkosBlas::axpby(p.a, on(p, p.x), p.b, on(p, p.y)); });
  workload<Add>().peer(kernels, "KokkosBlas::update(1, x, 1, y, 0, z)", [](auto& p) {
    KokkosBlas::update(1, on(p, p.x), 1, on(p, p.y), 0, on(p, p.z));
  });
  workload<Triad>().peer(kernels, "KokkosBlas::update(1, x, a, y, 0, z)", [](auto& p) {
    KokkosBlas::update(1, on(p, p.x), p.a, on(p, p.y), 0, on(p, p.z));
  });
  workload<Multiply>().peer(kernels, "KokkosBlas::mult(0, z, 1, x, y)", [](auto& p) {
    KokkosBlas::mult(0, on(p, p.z), 1, on(p, p.x), on(p, p.y));
  });
  workload<Dot>().peer(kernels, "KokkosBlas::dot(x, y)",
                       [](auto& p) { p.result = KokkosBlas::dot(on(p, p.x), on(p, p.y)); });
  workload<Sum>().peer(kernels, "KokkosBlas::sum(x)",
                       [](auto& p) { p.result = KokkosBlas::sum(on(p, p.x)); });
  workload<Norm1>().peer(kernels, "KokkosBlas::nrm1(x)",
                         [](auto& p) { p.result = KokkosBlas::nrm1(on(p, p.x)); });
  workload<Norm2>().peer(kernels, "KokkosBlas::nrm2(x)",
                         [](auto& p) { p.result = KokkosBlas::nrm2(on(p, p.x)); });
  workload<NormMax>().peer(kernels, "KokkosBlas::nrminf(x)",
                           [](auto& p) { p.result = KokkosBlas::nrminf(on(p, p.x)); });
  workload<Fused>().peer(kernels, "KokkosBlas::update(a, x, b, y, 0, w), axpy(c, z, w), nrm2(w)",
                         [](auto& p) {
                           KokkosBlas::update(p.a, on(p, p.x), p.b, on(p, p.y), 0, on(p, p.w));
                           KokkosBlas::axpy(p.c, on(p, p.z), on(p, p.w));
                           p.result = KokkosBlas::nrm2(on(p, p.w));
                         });
  return true;
}();

}  // namespace
}  // namespace tilework::bench::vectors
