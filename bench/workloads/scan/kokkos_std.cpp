// Peers of the scan workloads: Kokkos' standard algorithms, whose scan calls Thrust on CUDA.
#include <Kokkos_StdAlgorithms.hpp>

#include "problems.hpp"

namespace tilework::bench::scan {
namespace {

namespace algorithms = Kokkos::Experimental;

const auto std_inclusive =
    InclusiveWorkload("scan.inclusive")
        .peer("kokkos_std", "Kokkos::Experimental::inclusive_scan",
              [](auto& p) { algorithms::inclusive_scan(p.exec, p.from, p.to); });

const auto std_copy_if =
    CopyIfWorkload("scan.copy_if").peer("kokkos_std", "Kokkos::Experimental::copy_if", [](auto& p) {
      p.kept.count =
          algorithms::copy_if(p.exec, p.in, p.out, p.predicate) - algorithms::begin(p.out);
    });

}  // namespace
}  // namespace tilework::bench::scan
