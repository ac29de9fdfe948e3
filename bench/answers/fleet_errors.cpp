// Holds each device's last count against its first. A GPU is followed from host to host.
#include "answers/fleet_errors.hpp"

#include "answers/vitals_text.hpp"
#include "model/text.hpp"

namespace tilework::bench {

void FleetErrors::add(const Context& context, bool is_judged) {
  const std::string& host = context.host_name;
  for (const Vitals& vitals : context.vitals) {
    if (vitals.uncorrected_errors < 0) continue;
    Device& device = devices_[vitals.device == host_device ? host : vitals.device];
    device.name = device_text(vitals);
    if (device.first.errors < 0 || context.date < device.first.date) {
      device.first = {host, context.date, vitals.uncorrected_errors};
    }
    if (is_judged && context.date >= device.last.date) {
      device.last = {host, context.date, vitals.uncorrected_errors - vitals.new_uncorrected_errors};
    }
  }
  if (!is_judged) return;
  for (const auto& text : new_memory_errors(context))
    during_runs_[host].insert({Fault::failed, text});
}

void FleetErrors::judge(Findings& findings) const {
  for (const auto& [host, found] : during_runs_) findings[host].insert(found.begin(), found.end());
  for (const auto& [key, device] : devices_) {
    const auto& [name, first, last] = device;
    if (last.errors <= first.errors) continue;
    findings[last.host].insert(
        {Fault::failed, name + " has had " +
                            counted(last.errors - first.errors, "uncorrected error") + " since " +
                            first.date});
  }
}

}  // namespace tilework::bench
