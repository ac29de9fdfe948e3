// Peers of the image workloads from NPP, on the problem's stream.
#include "npp.hpp"

#include "resize.hpp"

namespace tilework::bench::images {
namespace {

using Kokkos::Cuda;
constexpr NppiBorderType edge = NPP_BORDER_REPLICATE;
constexpr NppiMaskSize three = NPP_MASK_SIZE_3_X_3;

/// What NPP's fixed Gaussian of 5 by 5 was measured to use; its header says 1.6.
constexpr double sigma_of_five = 1.4;

/// The call of one of NPP's functions with a border, whose own arguments are `more`.
template <class Function, class In, class Out, class... More>
std::function<void()> bordered(Function function, const Cuda& exec, const In& in, const Out& out,
                               More... more) {
  return [=, context = context_of(exec)] {
    require(function(in.data(), in.pitch(), size_of(in), {0, 0}, out.data(), out.pitch(),
                     size_of(out), more..., context));
  };
}

/// The same for a problem's own images.
template <class Problem, class Function, class... More>
std::function<void()> filter(Problem& p, Function function, More... more) {
  return bordered(function, p.exec, p.in, p.out, more...);
}

template <class T>
Array<Cuda, T> on_device(const T* values, std::size_t count) {
  const auto copy = array<T>(Cuda(), count);
  Kokkos::deep_copy(
      copy, Kokkos::View<const T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(values, count));
  return copy;
}

/// Keeps `memory` for as long as `call`.
template <class Memory>
std::function<void()> keeping(const Memory& memory, std::function<void()> call) {
  return [memory, call = std::move(call)] { call(); };
}

std::function<void()> to_grey(const Cuda& exec, const Frame<Cuda, u8c3>& in,
                              const Frame<Cuda, u8c1>& out) {
  return [=, context = context_of(exec)] {
    require(nppiRGBToGray_8u_C3C1R_Ctx(in.data(), in.pitch(), out.data(), out.pitch(), size_of(out),
                                       context));
  };
}

/// Of functions for u8c1, u16c1, u8c4, u8c3 and f32c1, the one for the pixels of `frame`. The last
/// two are optional.
template <class P, class... Functions>
auto for_pixels(const Frame<Cuda, P>&, Functions... functions) {
  constexpr int index = std::is_same_v<P, u8c1>    ? 0
                        : std::is_same_v<P, u16c1> ? 1
                        : std::is_same_v<P, u8c4>  ? 2
                        : std::is_same_v<P, u8c3>  ? 3
                                                   : 4;
  return std::get<index>(std::tuple(functions...));
}

/// A 255th of the range of the samples: NPP's fixed weights are known no better than that.
template <class P>
double byte_step(const Frame<Cuda, P>&) {
  return std::is_same_v<P, u16c1> ? 257 : 1;
}

template <class P>
std::function<void()> blur(const Cuda& exec, const Frame<Cuda, P>& in, const Frame<Cuda, P>& out,
                           int size) {
  const auto taps = on_device(gaussian_square(size).weight, size);
  const auto function = for_pixels(
      in, nppiFilterGaussAdvancedBorder_8u_C1R_Ctx, nppiFilterGaussAdvancedBorder_16u_C1R_Ctx,
      nppiFilterGaussAdvancedBorder_8u_C4R_Ctx, nppiFilterGaussAdvancedBorder_8u_C3R_Ctx,
      nppiFilterGaussAdvancedBorder_32f_C1R_Ctx);
  return keeping(taps, bordered(function, exec, in, out, size, taps.data(), edge));
}

template <class Problem, class Fixed, class Masked>
std::function<void()> morphology(Problem& p, Fixed of_three, Masked of_mask) {
  const int n = p.window;
  if (n == 3) return filter(p, of_three, edge);
  const auto mask = on_device(std::vector<u8>(n * n, 1).data(), n * n);
  return keeping(mask,
                 filter(p, of_mask, mask.data(), NppiSize{n, n}, NppiPoint{n / 2, n / 2}, edge));
}

const auto npp_grey =
    Workload<Grey, u8c3>("image.grey").peer<On::cuda>("npp", "nppiRGBToGray", [](auto& p) {
      return to_grey(p.exec, p.in, p.out);
    });

// NPP's fixed Gaussians have sigmas of their own, and both kinds truncate.
const auto npp_gaussian =
    Workload<Gaussian, u8c1, u8c3, f32c1, u16c1, u8c4>("image.gaussian")
        .peer<On::cuda>(
            "npp", "nppiFilterGaussBorder",
            [](auto& p) {
              if (p.window > 5) throw NotApplicable("NPP's weights for this window are not known");
              const auto function =
                  for_pixels(p.in, nppiFilterGaussBorder_8u_C1R_Ctx,
                             nppiFilterGaussBorder_16u_C1R_Ctx, nppiFilterGaussBorder_8u_C4R_Ctx,
                             nppiFilterGaussBorder_8u_C3R_Ctx, nppiFilterGaussBorder_32f_C1R_Ctx);
              const auto own = gaussian_square(p.window, p.window == 3 ? 1.0 : sigma_of_five);
              return Prepared{
                  .run = filter(p, function, p.window == 3 ? three : NPP_MASK_SIZE_5_X_5, edge),
                  .check = [&p, own] {
                    return p.compare(p.defined_by(own), {.absolute = byte_step(p.in)});
                  }};
            })
        .peer<On::cuda>("npp_advanced", "nppiFilterGaussAdvancedBorder", [](auto& p) {
          return Prepared{.run = blur(p.exec, p.in, p.out, p.window),
                          .check = [&p] { return p.compare(p.reference(), {.absolute = 2}); }};
        });

const auto npp_box =
    Workload<Box, u8c1, u16c1, u8c4>("image.box")
        .peer<On::cuda>("npp", "nppiFilterBoxBorder", [](auto& p) {
          const int n = p.window;
          return filter(p,
                        for_pixels(p.in, nppiFilterBoxBorder_8u_C1R_Ctx,
                                   nppiFilterBoxBorder_16u_C1R_Ctx, nppiFilterBoxBorder_8u_C4R_Ctx),
                        NppiSize{n, n}, NppiPoint{n / 2, n / 2}, edge);
        });

const auto npp_median =
    Workload<Median, u8c1, u16c1, u8c4>("image.median")
        .peer<On::cuda>("npp", "nppiFilterMedianBorder", [](auto& p) {
          const int n = p.window;
          if (n * n * sizeof(*p.in.data()) * p.in.view.extent(2) > 13 * 13) {
            throw NotApplicable(
                "NPP 13 stops the GPU with an illegal address on windows this large");
          }
          Npp32u bytes = 0;
          const auto find_bytes = for_pixels(p.in, nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx,
                                             nppiFilterMedianBorderGetBufferSize_16u_C1R_Ctx,
                                             nppiFilterMedianBorderGetBufferSize_8u_C4R_Ctx);
          require(find_bytes(size_of(p.out), {n, n}, &bytes, edge, context_of(p.exec)));
          const auto scratch = array<u8>(p.exec, bytes + 1);
          return keeping(scratch,
                         filter(p,
                                for_pixels(p.in, nppiFilterMedianBorder_8u_C1R_Ctx,
                                           nppiFilterMedianBorder_16u_C1R_Ctx,
                                           nppiFilterMedianBorder_8u_C4R_Ctx),
                                NppiSize{n, n}, NppiPoint{n / 2, n / 2}, scratch.data(), edge));
        });

const auto npp_erode =
    Workload<Erode, u8c1, u16c1, u8c4>("image.erode")
        .peer<On::cuda>("npp", "nppiErode3x3Border, or nppiErodeBorder", [](auto& p) {
          return morphology(
              p,
              for_pixels(p.in, nppiErode3x3Border_8u_C1R_Ctx, nppiErode3x3Border_16u_C1R_Ctx,
                         nppiErode3x3Border_8u_C4R_Ctx),
              for_pixels(p.in, nppiErodeBorder_8u_C1R_Ctx, nppiErodeBorder_16u_C1R_Ctx,
                         nppiErodeBorder_8u_C4R_Ctx));
        });

const auto npp_dilate =
    Workload<Dilate, u8c1, u16c1, u8c4>("image.dilate")
        .peer<On::cuda>("npp", "nppiDilate3x3Border, or nppiDilateBorder", [](auto& p) {
          return morphology(
              p,
              for_pixels(p.in, nppiDilate3x3Border_8u_C1R_Ctx, nppiDilate3x3Border_16u_C1R_Ctx,
                         nppiDilate3x3Border_8u_C4R_Ctx),
              for_pixels(p.in, nppiDilateBorder_8u_C1R_Ctx, nppiDilateBorder_16u_C1R_Ctx,
                         nppiDilateBorder_8u_C4R_Ctx));
        });

const auto npp_sobel = Workload<Sobel, u8c1>("image.sobel")
                           .peer<On::cuda>("npp", "nppiFilterSobelVertBorder", [](auto& p) {
                             return filter(p, nppiFilterSobelVertBorder_8u16s_C1R_Ctx, three, edge);
                           });

// NPP replicates the products of the gradients, not the pixels, so its outermost pixels differ.
const auto npp_harris =
    Workload<Harris, u8c1>("image.harris")
        .peer<On::cuda>("npp", "nppiFilterHarrisCornersBorder", [](auto& p) {
          int bytes = 0;
          require(nppiFilterHarrisCornersBorderGetBufferSize(size_of(p.out), &bytes));
          const auto scratch = array<u8>(p.exec, bytes);
          return Prepared{
              .run = keeping(
                  scratch, filter(p, nppiFilterHarrisCornersBorder_8u32f_C1R_Ctx, NPP_FILTER_SOBEL,
                                  three, three, harris_k, harris_scale, edge, scratch.data())),
              .check = [&p] { return p.compare(p.reference(), {.absolute = 1e-6}, 1); }};
        });

const auto npp_integral =
    Workload<Integral, u8c1>("image.integral").peer<On::cuda>("npp", "nppiIntegral", [](auto& p) {
      return [&p, context = context_of(p.exec)] {
        require(nppiIntegral_8u32s_C1R_Ctx(p.in.data(), p.in.pitch(), p.out.data(), p.out.pitch(),
                                           size_of(p.in), 0, context));
      };
    });

const auto npp_resize =
    Workload<Resize, u8c1, u8c3, f32c1, u16c1, u8c4>("image.resize")
        .peer<On::cuda>("npp", "nppiResize", [](auto& p) {
          constexpr int modes[] = {NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_SUPER};
          const NppiSize from = size_of(p.in);
          const NppiSize to = size_of(p.out);
          if (p.interpolation == Method::area &&
              (to.width == from.width || to.height == from.height)) {
            throw NotApplicable("NPP takes means only where both axes shrink");
          }
          const auto function =
              for_pixels(p.in, nppiResize_8u_C1R_Ctx, nppiResize_16u_C1R_Ctx, nppiResize_8u_C4R_Ctx,
                         nppiResize_8u_C3R_Ctx, nppiResize_32f_C1R_Ctx);
          const auto run = [=, &p, mode = modes[int(p.interpolation)],
                            context = context_of(p.exec)] {
            require(function(p.in.data(), p.in.pitch(), from, {0, 0, from.width, from.height},
                             p.out.data(), p.out.pitch(), to, {0, 0, to.width, to.height}, mode,
                             context));
          };
          return Prepared{.run = run, .check = [&p] { return p.check(Resizer::npp); }};
        });

const auto npp_sharpen =
    Workload<Sharpen, u8c1>("image.sharpen").peer<On::cuda>("npp", "nppiFilterBorder", [](auto& p) {
      constexpr Npp32s weights[] = {0, -1, 0, -1, 5, -1, 0, -1, 0};
      const auto kernel = on_device(weights, 9);
      return keeping(kernel, filter(p, nppiFilterBorder_8u_C1R_Ctx, kernel.data(), NppiSize{3, 3},
                                    NppiPoint{1, 1}, 1, edge));
    });

template <class Problem>
Prepared edge_chain(Problem& p, const std::function<void()>& gaussian, double sigma) {
  const auto run = [&p, grey = to_grey(p.exec, p.in, p.grey), gaussian,
                    context = context_of(p.exec)] {
    grey();
    gaussian();
    require(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
        p.blurred.data(), p.blurred.pitch(), size_of(p.blurred), {0, 0}, nullptr, 0, nullptr, 0,
        p.out.data(), p.out.pitch(), nullptr, 0, size_of(p.out), three, nppiNormL1, edge, context));
  };
  return {.run = run, .check = [&p, sigma] { return p.check(2, sigma); }};
}

const auto npp_edges =
    Workload<Edges, u8c3>("image.edges")
        .peer<On::cuda>("npp", "nppiRGBToGray, FilterGaussBorder, GradientVectorSobelBorder",
                        [](auto& p) {
                          return edge_chain(p,
                                            bordered(nppiFilterGaussBorder_8u_C1R_Ctx, p.exec,
                                                     p.grey, p.blurred, NPP_MASK_SIZE_5_X_5, edge),
                                            sigma_of_five);
                        })
        .peer<On::cuda>(
            "npp_advanced", "nppiRGBToGray, FilterGaussAdvancedBorder, GradientVectorSobelBorder",
            [](auto& p) { return edge_chain(p, blur(p.exec, p.grey, p.blurred, 5), 0); });

}  // namespace
}  // namespace tilework::bench::images
