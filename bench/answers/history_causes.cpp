// Weighs what the reports record around a step, and how the plain copy fared there.
#include "answers/history_causes.hpp"

#include <algorithm>
#include <cmath>

#include "model/statistics.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

std::string altered(const std::string& what, const std::string& from, const std::string& to) {
  return from == to ? "" : what + " " + from + " to " + to;
}

Gpu gpu_of(const Reading& reading) {
  for (const Gpu& gpu : reading.context->machine.gpus) {
    if (gpu.uuid == reading.device) return gpu;
  }
  return {};
}

std::string machine_news(const Reading& before, const Reading& after) {
  const Machine& a = before.context->machine;
  const Machine& b = after.context->machine;
  const auto old_memory = static_cast<double>(a.memory_bytes);
  const auto new_memory = static_cast<double>(b.memory_bytes);
  // The kernel's total moves a little from boot to boot.
  const bool same_memory = std::abs(new_memory - old_memory) <= old_memory / 100;
  const bool same_host = before.context->host_name == after.context->host_name;
  return join({altered("CPU", a.cpu, b.cpu),
               altered("cores", std::to_string(a.cores), std::to_string(b.cores)),
               altered("threads", std::to_string(before.threads), std::to_string(after.threads)),
               same_memory ? "" : altered("memory", bytes_text(old_memory), bytes_text(new_memory)),
               altered("GPU", gpu_of(before).name, gpu_of(after).name),
               same_host ? altered("device", before.device, after.device) : "",
               altered("driver", gpu_of(before).driver, gpu_of(after).driver)},
              ", ");
}

std::string code_news(const Reading& before, const Reading& after) {
  const Build& a = before.context->build;
  const Build& b = after.context->build;
  std::string news =
      join({altered("commit", commit_of(*before.context), commit_of(*after.context)),
            altered("compiler", a.compiler, b.compiler), altered("Kokkos", a.kokkos, b.kokkos),
            altered("build type", a.type, b.type), a.flags == b.flags ? "" : "other flags",
            before.context->inputs == after.context->inputs ? "" : "other input files"},
           ", ");
  return news.empty() && a != b ? "another build of the same commit" : news;
}

// Noise can put the run next to a step on its wrong side. If nothing is known to have changed at
// the step, but just beside it, and the run between fits either level, that is the likelier place.
std::size_t likeliest_start(const std::vector<Reading>& readings, const Level& before,
                            const Level& after, double noise) {
  const auto has_news = [&](std::size_t i) {
    return !code_news(readings[i - 1], readings[i]).empty() ||
           !machine_news(readings[i - 1], readings[i]).empty();
  };
  const auto fits = [&](std::size_t i, const Level& level) {
    return std::abs(readings[i].time - level.value) < 4 * noise;
  };
  const std::size_t start = after.first;
  if (has_news(start)) return start;
  if (has_news(start - 1) && fits(start - 1, after)) return start - 1;
  return has_news(start + 1) && fits(start, before) ? start + 1 : start;
}

// NaN where a side has no copy.
double copy_step(const std::vector<Reading>& readings, const Level& before, const Level& after) {
  constexpr std::size_t nearest = 14;
  const auto typical = [&](std::size_t first, std::size_t end) {
    std::vector<double> times;
    for (std::size_t i = first; i < end; ++i) {
      if (!std::isnan(readings[i].copy_time)) times.push_back(readings[i].copy_time);
    }
    return times.empty() ? NAN : median(times);
  };
  return typical(after.first, std::min(after.end, after.first + nearest)) -
         typical(before.end - std::min(nearest, before.end - before.first), before.end);
}

std::string cause_of(const Reading& before, const Reading& after, double step, double copy) {
  const std::string machine = machine_news(before, after);
  const std::string code = code_news(before, after);
  // A build leaves the plain copy as it was.
  if (copy / step > 0.5) {
    return "the machine: " +
           join({machine, "its plain copy takes " + change_text(std::exp(copy)) + " time"}, ", ");
  }
  if (code.empty()) return "the machine: " + join({machine, "the build is the same"}, ", ");
  if (machine.empty()) return "the code: " + code;
  return "the machine: " + machine + "; or the code: " + code;
}

}  // namespace

std::vector<LastingChange> explain_steps(const std::vector<Reading>& readings,
                                         const Levels& levels) {
  std::vector<LastingChange> changes;
  for (std::size_t i = 1; i < levels.levels.size(); ++i) {
    const Level& before = levels.levels[i - 1];
    const Level& after = levels.levels[i];
    const std::size_t start = likeliest_start(readings, before, after, levels.noise);
    const double step = after.value - before.value;
    changes.push_back(
        {readings[start].context, std::exp(step),
         cause_of(readings[start - 1], readings[start], step, copy_step(readings, before, after))});
  }
  return changes;
}

}  // namespace tilework::bench
