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
    while (!is_done() && guests() < most_guests) tally_row(job, rows_.begin++);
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

  TILEWORK_ROW_LOOP void tally_row(const Job job, int y) {
    const auto* const labels = job.labels.row(y);
    const std::int64_t stride = job.labels.column_stride;
    const Range owned = owned_;
    const auto add_run = [&](int first, int end) {
      if (!job.is_region(labels[first * stride])) return;
      const std::uint32_t region = labels[first * stride] - 1;
      Tally& tally = owned.holds(region) ? job.tallies[region] : guest(region);
      tally.add(job.rule(region, Rect{first, y, end - first, 1}));
    };
    // Bit i stands for the step from column x + i - 1 to x + i. A run that starts in one word may
    // end in a later one.
    int open = 0;
    for (int x = 1; x < job.labels.width; x += 64) {
      const auto steps = [&](std::int64_t apart, const auto& test) {
        const auto* const before = labels + (x - 1) * apart;
        return bits_where(job.labels.width - x,
                          [&](int i) { return test(before[i * apart], before[(i + 1) * apart]); });
      };
      const auto where = [&](const auto& test) {
        return stride == 1 ? steps(1, test) : steps(stride, test);
      };
      const std::uint64_t changes = where([](auto a, auto b) { return a != b; });
      if (changes == 0) continue;
      add_run(open, x + lowest_bit(changes));
      open = x + highest_bit(changes);
      const std::uint64_t closed = changes ^ std::uint64_t{1} << highest_bit(changes);
      std::uint64_t starts = closed & where([](auto, auto b) { return b != 0; });
      for (; starts != 0; starts &= starts - 1) {
        const int first = lowest_bit(starts);
        add_run(x + first, x + first + 1 + lowest_bit(changes >> first >> 1));
      }
    }
    add_run(open, job.labels.width);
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
