// Peers of the vector workloads from cuBLAS, with results returned to the host as ours are.
#include <cublas_v2.h>

#include <limits>
#include <memory>
#include <stdexcept>

#include "problems.hpp"

namespace tilework::bench::vectors {
namespace {

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

/// A handle on the problem's stream, and cuBLAS' calls for vectors of its type and size.
template <class T>
class Blas {
 public:
  explicit Blas(const Operands<Kokkos::Cuda, T>& p) : n_(static_cast<int>(p.size)) {
    if (p.size > std::numeric_limits<int>::max()) throw NotApplicable("the size exceeds an int");
    cublasHandle_t handle = nullptr;
    require(cublasCreate(&handle));
    handle_.reset(handle, cublasDestroy);
    require(cublasSetStream(handle, p.exec.cuda_stream()));
  }

  void copy(const T* x, T* y) const { call(cublasScopy, cublasDcopy, n_, x, 1, y, 1); }
  void scal(T a, T* x) const { call(cublasSscal, cublasDscal, n_, &a, x, 1); }
  void axpy(T a, const T* x, T* y) const { call(cublasSaxpy, cublasDaxpy, n_, &a, x, 1, y, 1); }
  T dot(const T* x, const T* y) const { return get<T>(cublasSdot, cublasDdot, x, 1, y, 1); }
  T asum(const T* x) const { return get<T>(cublasSasum, cublasDasum, x, 1); }
  T nrm2(const T* x) const { return get<T>(cublasSnrm2, cublasDnrm2, x, 1); }
  int iamax(const T* x) const { return get<int>(cublasIsamax, cublasIdamax, x, 1); }

  /// z = a x + b y. It is a call for matrices, so it gets the vectors in columns where they divide.
  void geam(T a, const T* x, T b, const T* y, T* z) const {
    const int rows = n_ % 4096 == 0 ? 4096 : n_;
    call(cublasSgeam, cublasDgeam, CUBLAS_OP_N, CUBLAS_OP_N, rows, n_ / rows, &a, x, rows, &b, y,
         rows, z, rows);
  }

 private:
  template <class Single, class Double, class... Arguments>
  void call([[maybe_unused]] Single for_float, [[maybe_unused]] Double for_double,
            Arguments... arguments) const {
    if constexpr (std::is_same_v<T, float>) {
      require(for_float(handle_.get(), arguments...));
    } else {
      require(for_double(handle_.get(), arguments...));
    }
  }

  template <class Result, class Single, class Double, class... Arguments>
  Result get(Single for_float, Double for_double, Arguments... arguments) const {
    Result result{};
    call(for_float, for_double, n_, arguments..., &result);
    return result;
  }

  int n_;
  std::shared_ptr<cublasContext> handle_;
};

template <class Operation, class Body>
void with_cublas(const char* call, Body /*body*/) {
  workload<Operation>().template peer<On::cuda>("cublas", call, [](auto& p) {
    using T = typename std::remove_cvref_t<decltype(p)>::Value;
    return [&p, blas = Blas<T>(p)] { Body{}(blas, p); };
  });
}

[[maybe_unused]] const bool cublas_is_registered = [] {
  with_cublas<Copy>("cublas<t>copy",
                    [](auto& blas, auto& p) { blas.copy(p.x.data(), p.y.data()); });
  with_cublas<Scale>("cublas<t>scal", [](auto& blas, auto& p) { blas.scal(p.b, p.x.data()); });
  with_cublas<Axpy>("cublas<t>axpy",
                    [](auto& blas, auto& p) { blas.axpy(p.a, p.x.data(), p.y.data()); });
  with_cublas<Axpby>("cublas<t>geam", [](auto& blas, auto& p) {
    blas.geam(p.a, p.x.data(), p.b, p.y.data(), p.y.data());
  });
  with_cublas<Add>("cublas<t>geam", [](auto& blas, auto& p) {
    blas.geam(1, p.x.data(), 1, p.y.data(), p.z.data());
  });
  with_cublas<Triad>("cublas<t>geam", [](auto& blas, auto& p) {
    blas.geam(1, p.x.data(), p.a, p.y.data(), p.z.data());
  });
  with_cublas<Dot>("cublas<t>dot",
                   [](auto& blas, auto& p) { p.result = blas.dot(p.x.data(), p.y.data()); });
  with_cublas<Norm1>("cublas<t>asum",
                     [](auto& blas, auto& p) { p.result = blas.asum(p.x.data()); });
  with_cublas<Norm2>("cublas<t>nrm2",
                     [](auto& blas, auto& p) { p.result = blas.nrm2(p.x.data()); });
  // It gives only the index. The value comes from the input's formula, at no cost to the peer.
  with_cublas<NormMax>("cublasI<t>amax", [](auto& blas, auto& p) {
    p.result = std::abs(Inputs(blas.iamax(p.x.data()) - 1).x);
  });
  with_cublas<Fused>("cublas<t>geam, axpy, nrm2", [](auto& blas, auto& p) {
    blas.geam(p.a, p.x.data(), p.b, p.y.data(), p.w.data());
    blas.axpy(p.c, p.z.data(), p.w.data());
    p.result = blas.nrm2(p.w.data());
  });
  return true;
}();

}  // namespace
}  // namespace tilework::bench::vectors
