// Tallies regions on CPU threads, with no atomics.
//
// A thread has a band of rows, and owns the tallies of the labels that seem to begin there. For any
// other label it keeps a tally of its own, which is added later. That is right for any labels, and
// rarely needed for those in raster order.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/image/engine/cpu/bits_where.hpp>
#include <tilework/image/engine/regions/tally.hpp>

#include <array>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

template <class Job>
class alignas(cpu::line_bytes) TallyBand {
  using Tally = typename Job::Tally;

 public:
  TallyBand(Range rows, Range owned) : rows_(rows), owned_(owned) {}

  bool is_done() const { return rows_.size() == 0; }
  std::size_t guests() const { return guests_.size(); }

  /// Stops early if it has many guests, so that their memory is bounded.
  void tally_rows(const Job& job) {
    constexpr std::size_t most_guests = 1 << 14;
    guests_.clear();
    for (; !is_done() && guests() < most_guests; ++rows_.begin) {
      if (job.labels.column_stride == 1) {
        tally_row<true>(job, rows_.begin);
      } else {
        tally_row<false>(job, rows_.begin);
      }
    }
  }

  void hand_over(const Job& job, Range regions) const {
    for (const Guest& guest : guests_) {
      if (regions.holds(guest.region)) job.tallies[guest.region].add(guest.tally);
    }
  }

 private:
  struct Guest {
    std::uint32_t region;
    Tally tally;
  };

  /// Of 64 pixels, those with the first label go in at once, and any others run by run.
  template <bool IsPacked>
  TILEWORK_ROW_LOOP void tally_row(const Job job, int y) {
    const std::int64_t stride = IsPacked ? 1 : job.labels.column_stride;
    const Range owned = owned_;
    const int width = job.labels.width;
    const auto label = [row = job.labels.row(y), stride](auto x) { return row[x * stride]; };
    for (int x = 0; x < width; x += 64) {
      const auto add = [&](const Piece<false>& piece) {
        if (!job.is_region(label(x + piece.first))) return;
        const std::uint32_t region = label(x + piece.first) - 1;
        Tally& tally = owned.holds(region) ? job.tallies[region] : guest(region);
        tally.add(job.rule(region, piece));
      };
      const std::uint64_t labelled = bits_where(x, width, [&](auto i) { return label(i) != 0; });
      if (labelled == 0) continue;
      const auto first = label(x + lowest_bit(labelled));
      const std::uint64_t same = bits_where(x, width, [&](auto i) { return label(i) == first; });
      add({x, y, same});
      const std::uint64_t others = labelled ^ same;
      if (others == 0) continue;
      const std::uint64_t goes_on =
          bits_where(x, width - 1, [&](auto i) { return label(i) == label(i + 1); }) << 1;
      std::uint64_t lasts = others & ~(goes_on >> 1);
      for (auto firsts = others & ~goes_on; firsts != 0; firsts &= firsts - 1, lasts &= lasts - 1) {
        add(Piece<false>::run(x, y, lowest_bit(firsts), lowest_bit(lasts)));
      }
    }
  }

  Tally& guest(std::uint32_t region) {
    std::uint32_t& place = places_[region % places_.size()];
    if (place >= guests_.size() || guests_[place].region != region) place = new_guest(region);
    return guests_[place].tally;
  }

  TILEWORK_NO_INLINE std::uint32_t new_guest(std::uint32_t region) {
    guests_.push_back({region, {}});
    return guests_.size() - 1;
  }

  Range rows_;
  Range owned_;
  std::vector<Guest> guests_;
  std::array<std::uint32_t, 512> places_{};  // Where a region's guest may be.
};

template <class Job>
std::size_t greatest_label(const Job& job, int y) {
  typename decltype(job.labels)::Scalar most = 0;
  for (int x = 0; x < job.labels.width; ++x) most = greater(most, job.labels.at(x, y));
  return lesser<std::size_t>(most, job.count);
}

template <class Exec, class Job>
void tally_on_cpu(const Exec& exec, const char* label, const Job& job) {
  const int workers = lesser(workers_for(exec, job.labels.pixels(), 1 << 14), job.labels.height);
  std::vector<TallyBand<Job>> bands;
  bands.reserve(workers);
  Range owned{0, 0};
  for (int band = 0; band < workers; ++band) {
    const Range rows = Range{0, std::size_t(job.labels.height)}.share(band, workers);
    const std::size_t end = band == workers - 1 ? job.count : greatest_label(job, rows.end - 1);
    owned = {owned.end, greater(owned.end, end)};
    bands.emplace_back(rows, owned);
  }
  for (bool is_done = false; !is_done;) {
    for_each_worker(exec, label, workers, [&](int band) { bands[band].tally_rows(job); });
    std::size_t guests = 0;
    is_done = true;
    for (const auto& band : bands) {
      guests += band.guests();
      is_done = is_done && band.is_done();
    }
    for_each_share(exec, label, workers_for(exec, guests, 256), job.count, [&](Range regions) {
      for (const auto& band : bands) band.hand_over(job, regions);
    });
  }
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
