// The peers of the solvers' workloads: the same algorithms in Kokkos Kernels calls.
#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_mult.hpp>
#include <KokkosBlas1_nrm2.hpp>
#include <KokkosBlas1_update.hpp>
#include <KokkosSparse_spmv.hpp>
#include <memory>

#include "problem.hpp"

namespace tilework::bench::solver {
namespace {

enum class Method { jacobi_cg, plain_cg, bicgstab };

template <class Exec>
class KernelsSolver {
  using Problem = Poisson<Exec, f64>;
  using Vector = typename Problem::Vector;

 public:
  KernelsSolver(Problem& problem, Method method) : s_(problem), method_(method) {
    Kokkos::deep_copy(inverse_diagonal_, 1.0 / 6);
    if (method != Method::bicgstab) return;
    for (Vector* vector : {&shadow_, &z_, &t_}) *vector = s_.vector();
    tilework::copy(s_.exec, generated(shadow_.size(), shadow_entry), shadow_);
  }

  /// Like ours, it takes x as a first guess, watches the residual's norm, and ends on the true one.
  void solve() {
    Kokkos::deep_copy(s_.exec, s_.x, 0.0);
    const double goal = 1e-20 * KokkosBlas::nrm2(s_.b);
    const double r_norm = true_residual();
    if (method_ == Method::jacobi_cg) run_jacobi_cg(r_norm, goal);
    if (method_ == Method::plain_cg) run_plain_cg(r_norm, goal);
    if (method_ == Method::bicgstab) run_bicgstab(r_norm, goal);
    true_residual();
  }

 private:
  void run_jacobi_cg(double r_norm, double goal) {
    KokkosBlas::mult(0.0, p_, 1.0, inverse_diagonal_, r_);
    double rz = KokkosBlas::dot(r_, p_);
    for (std::size_t i = 0; i < s_.iterations && r_norm > goal; ++i) {
      spmv(p_, q_);
      const double alpha = rz / KokkosBlas::dot(p_, q_);
      KokkosBlas::axpy(alpha, p_, s_.x);
      KokkosBlas::axpy(-alpha, q_, r_);
      r_norm = KokkosBlas::nrm2(r_);
      KokkosBlas::mult(0.0, q_, 1.0, inverse_diagonal_, r_);
      const double next_rz = KokkosBlas::dot(r_, q_);
      KokkosBlas::axpby(1.0, q_, next_rz / rz, p_);
      rz = next_rz;
    }
  }

  /// Without a preconditioner, as ours is for the stencil.
  void run_plain_cg(double r_norm, double goal) {
    double rr = r_norm * r_norm;
    Kokkos::deep_copy(s_.exec, p_, r_);
    for (std::size_t i = 0; i < s_.iterations && std::sqrt(rr) > goal; ++i) {
      spmv(p_, q_);
      const double alpha = rr / KokkosBlas::dot(p_, q_);
      KokkosBlas::axpy(alpha, p_, s_.x);
      KokkosBlas::axpy(-alpha, q_, r_);
      const double next_rr = KokkosBlas::dot(r_, r_);
      KokkosBlas::axpby(1.0, r_, next_rr / rr, p_);
      rr = next_rr;
    }
  }

  void run_bicgstab(double r_norm, double goal) {
    Kokkos::deep_copy(s_.exec, p_, r_);
    double rho = KokkosBlas::dot(shadow_, r_);
    for (std::size_t i = 0; i < s_.iterations && r_norm > goal; ++i) {
      KokkosBlas::mult(0.0, z_, 1.0, inverse_diagonal_, p_);
      spmv(z_, q_);
      const double alpha = rho / KokkosBlas::dot(shadow_, q_);
      KokkosBlas::axpy(alpha, z_, s_.x);
      KokkosBlas::axpy(-alpha, q_, r_);
      KokkosBlas::mult(0.0, z_, 1.0, inverse_diagonal_, r_);
      spmv(z_, t_);
      const double omega = KokkosBlas::dot(t_, r_) / KokkosBlas::dot(t_, t_);
      KokkosBlas::axpy(omega, z_, s_.x);
      KokkosBlas::axpy(-omega, t_, r_);
      r_norm = KokkosBlas::nrm2(r_);
      const double next_rho = KokkosBlas::dot(shadow_, r_);
      const double beta = next_rho / rho * (alpha / omega);
      KokkosBlas::update(1.0, r_, -beta * omega, q_, beta, p_);
      rho = next_rho;
    }
  }

  double true_residual() {
    spmv(s_.x, r_);
    KokkosBlas::axpby(1.0, s_.b, -1.0, r_);
    return KokkosBlas::nrm2(r_);
  }

#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40300
  // A handle keeps the analysis of the matrix from one product to the next.
  KokkosSparse::SPMVHandle<Exec, typename Problem::Matrix, Vector, Vector> handle_;
  void spmv(const Vector& x, const Vector& y) {
    KokkosSparse::spmv(s_.exec, &handle_, "N", 1.0, s_.matrix, x, 0.0, y);
  }
#else
  void spmv(const Vector& x, const Vector& y) {
    KokkosSparse::spmv("N", 1.0, s_.matrix, x, 0.0, y);
  }
#endif

  Problem& s_;
  Method method_;
  Vector r_ = s_.vector();
  Vector p_ = s_.vector();
  Vector q_ = s_.vector();
  Vector inverse_diagonal_ = s_.vector();
  Vector shadow_, z_, t_;
};

template <class Exec>
auto solving_by(Method method, Poisson<Exec, f64>& problem) {
  return [solver = std::make_shared<KernelsSolver<Exec>>(problem, method)] { solver->solve(); };
}

const auto kernels_cg_is_registered = cg_workload().peer(
    "kokkos_kernels", "KokkosSparse::spmv, and KokkosBlas::dot, axpy, nrm2, mult and axpby",
    [](auto& p) { return solving_by(Method::jacobi_cg, p); });

const auto kernels_stencil_is_registered = stencil_workload().peer(
    "kokkos_kernels", "KokkosSparse::spmv, and KokkosBlas::dot, axpy and axpby",
    [](auto& p) { return solving_by(Method::plain_cg, p); });

const auto kernels_bicgstab_is_registered = bicgstab_workload().peer(
    "kokkos_kernels", "KokkosSparse::spmv, and KokkosBlas::dot, axpy, nrm2, mult and update",
    [](auto& p) { return solving_by(Method::bicgstab, p); });

}  // namespace
}  // namespace tilework::bench::solver
