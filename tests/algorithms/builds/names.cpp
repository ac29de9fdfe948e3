// Tilework's names beside those of Kokkos and the standard library. The file need only compile.
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

// Some backends live in Kokkos::Experimental, beside algorithms that have the names of ours. These
// stand for them, and would win or tie wherever Tilework called its own without a namespace.
namespace Kokkos {
template <class... Arguments>
void copy(Arguments&&...) = delete;
template <class... Arguments>
void fill(Arguments&&...) = delete;
template <class... Arguments>
void dot(Arguments&&...) = delete;
template <class... Arguments>
void norm2(Arguments&&...) = delete;
template <class... Arguments>
void maximum(Arguments&&...) = delete;
template <class... Arguments>
void evaluate(Arguments&&...) = delete;
template <class... Arguments>
void exclusive_scan(Arguments&&...) = delete;
}  // namespace Kokkos

#include <tilework/tilework.hpp>
#if __has_include(<KokkosSparse_spmv.hpp>)
#include <tilework/sparse.hpp>

bool solve(const Kokkos::View<double*>& b, const Kokkos::View<double*>& x) {
  const Kokkos::DefaultExecutionSpace exec;
  const auto a = tilework::sparse::poisson_3d<tilework::sparse::Matrix<double>>(exec, 2, 2, 2);
  return tilework::sparse::conjugate_gradient(exec, a, b, x).converged();
}
#endif

double use_standard_names(std::vector<double>& values) {
  using namespace std;
  using namespace tilework;
  fill(values.begin(), values.end(), 1.0);
  copy(values.begin(), values.begin() + 1, values.begin() + 1);
  sort(values.begin(), values.end());
  sort(values.data(), values.data() + 1, greater<>{});
  values[0] = reduce(values.begin(), values.end(), 0.0);
  return sqrt(values[0]) + abs(values[1]) + pow(values[0], 2);
}

void count_with_both_namespaces(const Kokkos::View<unsigned char**>& photo,
                                const Kokkos::View<int*>& cells, const Kokkos::View<int*>& counts) {
  using namespace tilework;
  using namespace tilework::image;
  histogram(Kokkos::DefaultExecutionSpace{}, photo, counts);
  histogram(Kokkos::DefaultExecutionSpace{}, cells, counts);
}
