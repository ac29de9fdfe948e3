// Axes, and the settings of a case.
#include <tilework/bench/case.hpp>

#include "model/text.hpp"

namespace tilework::bench {

Axis Axis::count(const char* fallback) { return {"size", Kind::count, fallback, 0, 0, {}}; }
Axis Axis::extent(const char* fallback) { return {"size", Kind::extent, fallback, 0, 0, {}}; }
Axis Axis::volume(const char* fallback) { return {"size", Kind::volume, fallback, 0, 0, {}}; }
Axis Axis::image() { return {"input", Kind::image, "", 0, 0, {}}; }
Axis Axis::file(const char* name) { return {name, Kind::file, "", 0, 0, {}}; }

Axis Axis::integer(const char* name, std::int64_t fallback, std::int64_t least, std::int64_t most) {
  return {name, Kind::integer, std::to_string(fallback), double(least), double(most), {}};
}

Axis Axis::real(const char* name, double fallback, double least, double most) {
  return {name, Kind::real, number_text(fallback), least, most, {}};
}

Axis Axis::choice(const char* name, const std::vector<std::string>& choices) {
  return {name, Kind::choice, choices.at(0), 0, 0, choices};
}

std::string Case::text(const char* axis) const {
  for (const Setting& setting : settings) {
    if (setting.axis == axis) return setting.value;
  }
  return {};
}

namespace {

std::string required_text(const Case& c, const char* axis) {
  std::string value = c.text(axis);
  if (value.empty()) throw std::logic_error(c.workload + " declares no axis '" + axis + "'");
  return value;
}

}  // namespace

std::int64_t Case::integer(const char* axis) const {
  return std::stoll(required_text(*this, axis));
}
double Case::real(const char* axis) const { return std::stod(required_text(*this, axis)); }

}  // namespace tilework::bench
