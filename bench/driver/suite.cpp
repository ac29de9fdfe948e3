// Reads a suite's JSON. configs/suite.schema.json describes the same format.
#include "driver/suite.hpp"

#include <cmath>

#include "driver/axis_value.hpp"
#include "driver/spelling.hpp"
#include "model/errors.hpp"
#include "model/json_fields.hpp"
#include "model/text.hpp"

namespace tilework::bench {

TILEWORK_JSON_FIELDS(Measure, rounds, max_rounds, precision, seconds, sample_seconds,
                     timeout_seconds)

const std::vector<std::string> entry_keys = {"workload", "impl",           "backends",
                                             "threads",  "cache",          "queue",
                                             "expect",   "sample_seconds", "optional"};

namespace {

constexpr double shortest_seconds = 1e-4;

/// A JSON object of the suite, and its place there.
class Section {
 public:
  Section(const Json& object, std::string place) : object_(object), place_(std::move(place)) {
    if (!object.is_object()) refuse(name(), "expected an object in braces");
  }

  void allow_only(const std::vector<std::string>& keys) const {
    for (const auto& item : object_.items()) require_known(name(), "key", item.key(), keys);
  }

  [[nodiscard]] bool has(const std::string& key) const { return object_.contains(key); }

  [[nodiscard]] const Json& at(const std::string& key) const { return object_.at(key); }

  void require(const std::string& key) const {
    if (!has(key)) refuse(name(), "the key " + in_quotes(key) + " is missing");
  }

  [[nodiscard]] Section section(const std::string& key) const {
    static const Json empty = Json::object();
    return {has(key) ? at(key) : empty, place_of(key)};
  }

  template <class T>
  void read(const std::string& key, T& value, double least, double most) const {
    if (!has(key)) return;
    if (!at(key).is_number()) refuse(place_of(key), "expected a number");
    value = static_cast<T>(
        parse_number(place_of(key), format_json(at(key)), least, most, std::is_integral_v<T>));
  }

  [[nodiscard]] std::string text(const std::string& key, const std::string& fallback) const {
    if (has(key) && !at(key).is_string()) refuse(place_of(key), "expected a string");
    return has(key) ? at(key).get<std::string>() : fallback;
  }

  [[nodiscard]] bool flag(const std::string& key) const {
    if (has(key) && !at(key).is_boolean()) refuse(place_of(key), "expected true or false");
    return has(key) && at(key) == true;
  }

  [[nodiscard]] Values values(const std::string& key, const Values& fallback = {}) const {
    if (!has(key)) return {fallback.place.empty() ? place_of(key) : fallback.place, fallback.items};
    Values values{place_of(key), {}};
    // Iterating over a string or number visits the value itself.
    for (const Json& item : at(key)) {
      if (at(key).is_object() || !(item.is_string() || item.is_number())) break;
      values.items.push_back(item.is_string() ? item.get<std::string>() : format_json(item));
    }
    if (values.items.empty() || values.items.size() < at(key).size()) {
      refuse(values.place, "expected a string or a number, or a list of at least one");
    }
    return values;
  }

  [[nodiscard]] Values choices(const std::string& key, const std::vector<std::string>& known,
                               const Values& fallback = {}) const {
    Values chosen = values(key, fallback);
    for (const std::string& item : chosen.items) require_known(chosen.place, "value", item, known);
    return chosen;
  }

 private:
  [[nodiscard]] std::string name() const { return place_.empty() ? "top level" : place_; }
  [[nodiscard]] std::string place_of(const std::string& key) const {
    return place_.empty() ? key : place_ + "." + key;
  }

  const Json& object_;
  std::string place_;
};

Values read_backends(const Section& section) {
  return section.choices("backends", {"serial", "openmp", "gpu", "cuda", "hip"});
}

/// The keys that an entry may set for itself or take from the top level.
void read_inheritable(const Section& section, Entry& entry) {
  constexpr double most_threads = 4096;
  constexpr double longest_queue = 10'000;
  entry.caches = section.choices("cache", {"warm", "cold"}, entry.caches);
  entry.queues = section.values("queue", entry.queues);
  for (std::string& count : entry.queues.items) {
    count = number_text(parse_number(entry.queues.place, count, 1, longest_queue, true));
  }
  entry.threads = section.values("threads", entry.threads);
  for (std::string& count : entry.threads.items) {
    if (count != "all")
      count = number_text(parse_number(entry.threads.place, count, 1, most_threads, true));
  }
}

Measure read_measure(const Section& section, bool is_paired) {
  section.allow_only({"rounds", "max_rounds", "precision", "seconds", "sample_seconds",
                      "timeout_seconds", "paired_seconds"});
  Measure measure;
  section.read("max_rounds", measure.max_rounds, 1, most_rounds);
  measure.rounds = std::min(measure.rounds, measure.max_rounds);
  section.read("rounds", measure.rounds, 1,
               section.has("max_rounds") ? measure.max_rounds : most_rounds);
  if (section.has("rounds") && !section.has("max_rounds")) {
    measure.max_rounds =
        std::max(measure.rounds, section.has("precision") ? measure.max_rounds : 1);
  }
  section.read("precision", measure.precision, 0, 1);
  section.read("seconds", measure.seconds, shortest_seconds, 1e6);
  section.read("timeout_seconds", measure.timeout_seconds, shortest_seconds, 1e6);
  // A suite that says when a case is done is taken at its word.
  if (section.has("rounds") || section.has("max_rounds") || section.has("precision"))
    measure.paired_seconds = 0;
  section.read("paired_seconds", measure.paired_seconds, 0, 1e6);
  if (!is_paired) measure.paired_seconds = 0;
  // Most noise lies between launches, so many short samples decide more than a few long ones.
  if (measure.paired_seconds > 0) measure.sample_seconds = 0.01;
  section.read("sample_seconds", measure.sample_seconds, shortest_seconds, 3600);
  return measure;
}

Expectation read_expectation(const Section& section) {
  section.allow_only({"fraction_of_copy", "gb_per_second", "gflop_per_second", "ratio_to_peer"});
  Expectation expect;
  section.read("fraction_of_copy", expect.fraction_of_copy, 0, 10);
  section.read("gb_per_second", expect.gb_per_second, 0, 1e6);
  section.read("gflop_per_second", expect.gflop_per_second, 0, 1e7);
  section.read("ratio_to_peer", expect.ratio_to_peer, 0, 1e6);
  return expect;
}

Entry read_entry(const Json& object, const std::string& place, Entry entry) {
  const Section section(object, place);
  section.require("workload");
  for (const auto& item : object.items()) {
    if (contains(entry_keys, item.key())) continue;
    entry.axes[item.key()] = section.values(item.key());
  }
  entry.workloads = section.values("workload");
  entry.impls = section.values("impl", {"", {"tilework"}});
  entry.backends = read_backends(section);
  read_inheritable(section, entry);
  entry.expect = read_expectation(section.section("expect"));
  section.read("sample_seconds", entry.sample_seconds, shortest_seconds, 3600);
  entry.optional = section.flag("optional");
  return entry;
}

/// The product of its lists, so that a huge suite is refused before any of it is expanded.
double least_case_count(const Entry& entry) {
  double count = 1;
  const auto multiply = [&](const Values& values) {
    count *= std::max(1.0, static_cast<double>(values.items.size()));
  };
  for (const Values* values :
       {&entry.workloads, &entry.impls, &entry.threads, &entry.caches, &entry.queues}) {
    multiply(*values);
  }
  for (const auto& axis : entry.axes) multiply(axis.second);
  return count;
}

Suite read_document(const Json& document, const std::string& path, bool is_paired) try {
  const Section top(document, "");
  if (top.has("version") && top.at("version") != 1) {
    refuse("version",
           "this release reads version 1, not " + in_quotes(format_json(top.at("version"))));
  }
  if (top.has("benchmarks"))
    refuse("top level", "this is a report; `tilework-bench report` shows it");
  top.allow_only({"$schema", "version", "description", "backends", "threads", "cache", "queue",
                  "devices", "filter", "check_only", "measure", "cases"});
  top.require("version");
  top.require("cases");
  for (const char* remark : {"$schema", "description"}) static_cast<void>(top.text(remark, ""));

  Suite suite;
  suite.path = path;
  suite.backends = read_backends(top);
  suite.filter = top.text("filter", "");
  require_known("devices", "value", top.text("devices", "own"), {"own", "all"});
  suite.all_devices = top.text("devices", "own") == "all";
  suite.check_only = top.flag("check_only");
  suite.measure = read_measure(top.section("measure"), is_paired && !suite.check_only);

  Entry inherited;
  inherited.caches.items = {"warm"};
  inherited.queues.items = {"1"};
  inherited.sample_seconds = suite.measure.sample_seconds;
  read_inheritable(top, inherited);
  const Json& cases = top.at("cases");
  if (!cases.is_array() || cases.empty()) refuse("cases", "expected a list of at least one case");
  double count = 0;
  for (const Json& object : cases) {
    const std::string place = "cases[" + std::to_string(suite.entries.size()) + "]";
    const Entry& entry = suite.entries.emplace_back(read_entry(object, place, inherited));
    if (suite.check_only && object.contains("expect")) {
      refuse(place + ".expect", "a suite with check_only measures no speed");
    }
    if (suite.check_only && entry.queues.items != std::vector<std::string>{"1"}) {
      refuse(entry.queues.place, "a suite with check_only makes single calls");
    }
    count += least_case_count(entry);
    require_few_cases(place, count);
  }
  suite.text = format_json(document);
  return suite;
} catch (const BadInput& error) {
  refuse(path, error.what());
}

}  // namespace

void require_few_cases(const std::string& place, double count) {
  if (count <= most_cases) return;
  refuse(place,
         "the suite expands to more than the limit of " + number_text(most_cases) + " cases");
}

Suite read_suite(const std::string& path, bool is_paired) {
  return read_document(read_json(path, largest_suite_mebibytes), path, is_paired);
}

std::string resolved_suite(const Suite& suite) {
  Json document = parse_json(suite.text);
  document.erase("$schema");
  document["backends"] = suite.backends.items;
  document["filter"] = suite.filter;
  document.emplace("cache", "warm");
  document.emplace("devices", "own");
  document["measure"] = suite.measure;
  if (suite.measure.paired_seconds > 0)
    document["measure"]["paired_seconds"] = suite.measure.paired_seconds;
  return format_json(document);
}

}  // namespace tilework::bench
