// Leaves out each figure that the driver did not give.
#include "answers/vitals_text.hpp"

#include "model/text.hpp"

namespace tilework::bench {

std::string device_text(const Vitals& vitals) {
  return vitals.device == host_device ? "the host's memory" : vitals.device;
}

std::string vitals_text(const Vitals& vitals) {
  const auto gauge = [](const std::string& lead, double value, const char* unit) {
    return value > 0 ? lead + decimals(value, 0) + unit : "";
  };
  const auto errors = [](std::int64_t total, std::int64_t risen, const char* noun) {
    if (total < 0) return std::string();
    return counted(total, noun) + (risen > 0 ? " (" + std::to_string(risen) + " new)" : "");
  };
  return device_text(vitals) + ": " +
         join(
             {errors(vitals.uncorrected_errors, vitals.new_uncorrected_errors, "uncorrected error"),
              errors(vitals.corrected_errors, vitals.new_corrected_errors, "corrected error"),
              gauge("up to ", vitals.clock_mhz, " MHz"),
              gauge("", vitals.sustained_clock_mhz, " MHz under load"),
              gauge("memory at ", vitals.memory_clock_mhz, " MHz"),
              gauge("up to ", vitals.celsius, " C"), gauge("up to ", vitals.watts, " W")},
             ", ");
}

std::vector<std::string> new_memory_errors(const Context& context) {
  std::vector<std::string> sentences;
  for (const Vitals& vitals : context.vitals) {
    if (vitals.new_uncorrected_errors <= 0) continue;
    sentences.push_back(device_text(vitals) + " had " +
                        counted(vitals.new_uncorrected_errors, "uncorrected error") +
                        " during the run");
  }
  return sentences;
}

}  // namespace tilework::bench
