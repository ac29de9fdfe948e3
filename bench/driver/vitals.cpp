// Turns single readings into the extremes and counts of a run.
#include "driver/vitals.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace tilework::bench {
namespace {

void add_count(const std::filesystem::path& file, std::int64_t& total) {
  std::int64_t count = 0;
  if (std::ifstream(file) >> count) total = std::max<std::int64_t>(total, 0) + count;
}

// A counter that was reset has no new errors.
void follow_counter(std::int64_t reading, std::int64_t& total, std::int64_t& risen) {
  if (reading < 0) return;
  if (total >= 0) risen += std::max<std::int64_t>(reading - total, 0);
  total = reading;
}

void merge_gauges(Vitals& known, const Vitals& reading) {
  for (const auto gauge :
       {&Vitals::clock_mhz, &Vitals::memory_clock_mhz, &Vitals::celsius, &Vitals::watts}) {
    known.*gauge = std::max(known.*gauge, reading.*gauge);
  }
  const double clock = reading.sustained_clock_mhz;
  if (clock > 0 && (known.sustained_clock_mhz == 0 || clock < known.sustained_clock_mhz)) {
    known.sustained_clock_mhz = clock;
  }
}

}  // namespace

Vitals host_memory_errors(const std::string& root) {
  Vitals vitals{.device = host_device};
  std::error_code none;
  for (const auto& controller :
       std::filesystem::directory_iterator(root + "/sys/devices/system/edac/mc", none)) {
    add_count(controller.path() / "ce_count", vitals.corrected_errors);
    add_count(controller.path() / "ue_count", vitals.uncorrected_errors);
  }
  return vitals;
}

void merge_vitals(std::vector<Vitals>& known, const Vitals& reading) {
  const Vitals blank{.device = reading.device};
  if (reading == blank) return;
  auto own = std::find_if(known.begin(), known.end(),
                          [&](const Vitals& vitals) { return vitals.device == reading.device; });
  if (own == known.end()) own = known.insert(own, blank);
  follow_counter(reading.corrected_errors, own->corrected_errors, own->new_corrected_errors);
  follow_counter(reading.uncorrected_errors, own->uncorrected_errors, own->new_uncorrected_errors);
  merge_gauges(*own, reading);
}

std::vector<GpuState> GpuWatch::busy_states(const Reply& reply) const {
  // The clocks take a moment to rise, and the driver's counters lag.
  constexpr double settling_seconds = 0.2;
  std::vector<GpuState> busy = states_;
  std::erase_if(busy, [&](const GpuState& state) {
    return state.seconds < reply.busy_from + settling_seconds || state.seconds > reply.busy_until;
  });
  return busy;
}

Vitals GpuWatch::vitals(const Reply& reply) const {
  Vitals vitals{.device = uuid_};
  for (const GpuState& state : states_) merge_gauges(vitals, state.gauges);
  for (const GpuState& state : busy_states(reply)) {
    merge_gauges(vitals, {.device = uuid_, .sustained_clock_mhz = state.gauges.clock_mhz});
  }
  return vitals;
}

double GpuWatch::mean_watts(const Reply& reply) const {
  constexpr double least_seconds = 0.5;  // The counter of energy moves about ten times a second.
  const auto busy = busy_states(reply);
  if (busy.empty() || busy.front().joules == 0) return 0;
  const double seconds = busy.back().seconds - busy.front().seconds;
  return seconds < least_seconds
             ? 0
             : std::max(busy.back().joules - busy.front().joules, 0.0) / seconds;
}

std::string GpuWatch::throttle_causes() const {
  unsigned long long reasons = 0;
  for (const GpuState& state : states_) reasons |= state.throttle_reasons;
  return throttle_text(reasons);
}

}  // namespace tilework::bench
