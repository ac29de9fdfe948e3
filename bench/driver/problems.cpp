// The product of an entry's axes, and the checking of each value against its axis.
#include "driver/problems.hpp"

#include <fstream>

#include "driver/axis_value.hpp"
#include "driver/spelling.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

std::string resolve_value(const std::string& place, const Axis& axis, const std::string& text,
                          const Capacity& capacity, Case& c) {
  using Kind = Axis::Kind;
  if (axis.kind == Kind::count || axis.kind == Kind::extent || axis.kind == Kind::volume) {
    return parse_size(place, text, axis.kind, capacity, c);
  }
  if (axis.kind == Kind::integer || axis.kind == Kind::real) {
    return number_text(
        parse_number(place, text, axis.least, axis.most, axis.kind == Kind::integer));
  }
  if (axis.kind == Kind::choice) require_known(place, axis.name, text, axis.choices);
  return text;
}

}  // namespace

ProblemExpander::ProblemExpander(const std::string& suite_path)
    : folder_(std::filesystem::absolute(suite_path).parent_path()) {}

std::vector<ResolvedProblem> ProblemExpander::expand(const std::string& place, const Entry& entry,
                                                     const WorkloadInfo& workload,
                                                     const Capacity& capacity) {
  std::vector<std::string> keys = {"type"};
  for (const Axis& axis : workload.axes) keys.push_back(axis.name);
  const std::vector<std::string> axis_order = keys;
  keys.insert(keys.end(), entry_keys.begin(), entry_keys.end());
  for (const auto& axis : entry.axes)
    require_known(place, workload.name + " key", axis.first, keys);

  std::vector<Axes> product(1);
  for (const std::string& name : axis_order) {
    if (!entry.axes.contains(name)) continue;
    std::vector<std::string> values = entry.axes.at(name).items;
    if (name == "type" && values == std::vector<std::string>{"all"}) values = workload.type_names();
    std::vector<Axes> longer;
    for (const Axes& start : product) {
      for (const std::string& value : values) {
        longer.emplace_back(start)[name] = value;
      }
    }
    product = std::move(longer);
  }
  std::vector<ResolvedProblem> problems;
  problems.reserve(product.size());
  for (const Axes& given : product) problems.push_back(resolve(place, given, workload, capacity));
  return problems;
}

ResolvedProblem ProblemExpander::resolve(const std::string& place, Axes given,
                                         const WorkloadInfo& workload, const Capacity& capacity) {
  TypeInfo type = workload.types.at(0);
  if (const Picture* picture = picture_of(place, workload, given)) {
    const io::RasterShape& shape = picture->shape;
    given.emplace("size", std::to_string(shape.columns) + "x" + std::to_string(shape.rows));
    type = type_for(*picture, workload);
  }
  if (given.contains("type")) {
    type = workload.types[require_known(place + ".type", workload.name + " type", given.at("type"),
                                        workload.type_names())];
  }
  ResolvedProblem problem;
  Case& c = problem.values;
  c.workload = workload.name;
  c.element_bytes = type.bytes;
  c.settings.push_back({"type", type.name});
  problem.axes["type"] = type.name;

  for (const Axis& axis : workload.axes) {
    if (!given.contains(axis.name) && axis.fallback.empty()) continue;
    const std::string here = place + "." + axis.name;
    const std::string& text = given.emplace(axis.name, axis.fallback).first->second;
    std::string value = problem.axes[axis.name] = resolve_value(here, axis, text, capacity, c);
    if (axis.kind == Axis::Kind::image || axis.kind == Axis::Kind::file) {
      value = problem.files[text] = (folder_ / text).string();
      if (!std::filesystem::is_regular_file(value) || !std::ifstream(value)) {
        refuse(here, "cannot read the file " + value);
      }
    }
    c.settings.push_back({axis.name, value});
  }
  return problem;
}

const ProblemExpander::Picture* ProblemExpander::picture_of(const std::string& place,
                                                            const WorkloadInfo& workload,
                                                            const Axes& given) {
  for (const Axis& axis : workload.axes) {
    if (axis.kind != Axis::Kind::image || !given.contains(axis.name)) continue;
    const std::string& name = given.at(axis.name);
    if (!pictures_.contains(name)) {
      try {
        const io::Raster raster = io::read_image(folder_ / name);
        pictures_[name] = {raster, raster.samples.index() == 0 ? 1U : 2U};
      } catch (const io::FileError& error) {
        refuse(place + "." + axis.name, error.what());
      }
    }
    return &pictures_.at(name);
  }
  return nullptr;
}

/// Bytes fit any type, but 16 bits are never narrowed unasked. A workload without that depth gets
/// a type that it lacks, and so is skipped.
TypeInfo ProblemExpander::type_for(const Picture& picture, const WorkloadInfo& workload) {
  const bool is_deep = picture.sample_bytes > 1;
  const std::string depth = is_deep ? "u16c" : "u8c";
  TypeInfo own{depth + std::to_string(picture.shape.channels),
               picture.sample_bytes * picture.shape.channels};
  if (contains(workload.type_names(), own.name)) return own;
  if (!is_deep) return workload.types.at(0);
  for (const TypeInfo& type : workload.types) {
    if (type.name.starts_with(depth)) return type;
  }
  return own;
}

}  // namespace tilework::bench
