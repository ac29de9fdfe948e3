// Histograms.
#pragma once

#include <tilework/image/apply.hpp>
#include <tilework/image/engine/counting.hpp>
#include <tilework/vector/engine/bins.hpp>

#include <bit>

namespace tilework::image {
namespace detail {

/// Counts of (bin) or (bin, channel), as an image with a row for each bin.
template <class View>
Surface<value_of<View>, 1> counts_surface(const View& view) {
  if constexpr (rank_of<View> == 1) {
    return {view.data(), std::int64_t(view.stride(0)), 1, 1, 1, view.extent_int(0), 1};
  } else {
    static_assert(is_plane<View>, "Counts are a View of (bin) or (bin, channel).");
    return describe<value_of<View>>(view);
  }
}

template <class Exec, class Source, class Target, class Bins>
void histogram_of_views(Call<Exec>& call, const Source& source, const Target& target,
                        const Bins& bins) {
  const auto out = counts_surface(target);
  require_same_extent(call.name(), {"the range of values", std::size_t(bins.count)},
                      {"counts", target.extent(0)});
  require_same_extent(call.name(),
                      {"the image's channel axis", rank_of<Source> == 3 ? source.extent(2) : 1},
                      {"that of counts", std::size_t(out.width)});
  const auto count = [&](auto& pipeline, const auto& input) {
    copy_region(call.exec(), count_bins(pipeline, input, bins), sink_to(out.transposed()));
  };
  with_inputs<any_channels, all_layout_left<Source>>(call, {}, count, source);
  call.finish();
}

}  // namespace detail

/// Counts each value of a u8 or u16 image. `counts` is a View of (bin), or of (bin, channel), with
/// 256 or 65536 bins. Does not fence.
template <class Exec, class In, class Out>
void histogram(const Exec& exec, const In& in, Out&& counts) {
  detail::Call call(exec, "tilework::image::histogram");
  const auto& source = call.template view<detail::Access::read>(in);
  detail::histogram_of_views(call, source, call.template view<detail::Access::write>(counts),
                             detail::ValueBins<detail::value_of<decltype(source)>>{});
}

/// The same for any type, with equal bins from `low` to `high`. A float that equals `high` is in
/// the last bin, and an integer in none.
template <class Exec, class In, class Out>
void histogram(const Exec& exec, const In& in, Out&& counts, double low, double high) {
  detail::Call call(exec, "tilework::image::histogram");
  const auto& source = call.template view<detail::Access::read>(in);
  const auto& target = call.template view<detail::Access::write>(counts);
  constexpr int most_bits = std::countr_zero(detail::most_extent);
  const auto bins = tilework::detail::vec::even_bins<detail::value_of<decltype(source)>>(
      call.name(), target.extent(0), most_bits, low, high);
  detail::histogram_of_views(call, source, target, bins);
}

TILEWORK_TAKES_NO_LABEL(histogram)

}  // namespace tilework::image
