// NPP's labelling as a peer. It labels the background's components too.
#include <climits>

#include "npp.hpp"
#include "objects.hpp"

namespace tilework::bench::images {
namespace {

std::function<void()> label_with_npp(Label<Kokkos::Cuda, u8c1>& p) {
  if (p.given.integer("offset") != 0) throw NotApplicable("NPP's labels must have tight rows");
  if (p.given.size > INT_MAX / 16) throw NotApplicable("NPP counts its working memory in an int");
  const NppiSize size = size_of(p.in);
  const int pixels = size.width * size.height;
  int label_bytes = 0;
  int compress_bytes = 0;
  require(nppiLabelMarkersUFGetBufferSize_32u_C1R(size, &label_bytes));
  require(nppiCompressMarkerLabelsGetBufferSize_32u_C1R(pixels, &compress_bytes));
  const auto buffer = array<Npp8u>(p.exec, std::max(label_bytes, compress_bytes));
  return [&p, size, pixels, buffer, context = context_of(p.exec)] {
    auto* labels = reinterpret_cast<Npp32u*>(p.out.data());
    const NppiNorm norm = p.neighbours == 8 ? nppiNormInf : nppiNormL1;
    int count = 0;
    require(nppiLabelMarkersUF_8u32u_C1R_Ctx(p.in.data(), p.in.pitch(), labels, p.out.pitch(), size,
                                             norm, buffer.data(), context));
    require(nppiCompressMarkerLabelsUF_32u_C1IR_Ctx(labels, p.out.pitch(), size, pixels, &count,
                                                    buffer.data(), context));
  };
}

// NPP 13 splits some components of most patterns, and not the same ones in each run. "npp" is then
// listed as wrong. "npp_splitting" is the same call, held only to keeping components apart.
const auto npp_label =
    Workload<Label, u8c1>("image.label")
        .peer<On::cuda>("npp", "nppiLabelMarkersUF, nppiCompressMarkerLabelsUF",
                        [](auto& p) {
                          return Prepared{.run = label_with_npp(p),
                                          .check = [&p] { return p.check_parts(); }};
                        })
        .peer<On::cuda>(
            "npp_splitting", "nppiLabelMarkersUF, nppiCompressMarkerLabelsUF; may split components",
            [](auto& p) {
              const auto check = [&p]() -> std::string {
                return keeps_apart(p.expected(), plane_from(p.out)) ? ""
                                                                    : "components share a label";
              };
              return Prepared{.run = label_with_npp(p), .check = check};
            });

}  // namespace
}  // namespace tilework::bench::images
