// Maps a struct to a JSON object through one list of its fields, for reading and writing alike.
#pragma once

#include <string>

#include "model/errors.hpp"
#include "model/json.hpp"
#include "model/report.hpp"

/// A missing key keeps the field's default, and an unknown key is ignored, so that files outlive
/// releases. nlohmann's own macros do not serve its ordered type.
#define TILEWORK_JSON_FIELDS(Type, ...)                                        \
  inline void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  inline void from_json(const Json& object, Type& record) {                    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(TILEWORK_JSON_READ, __VA_ARGS__)) \
  }
#define TILEWORK_JSON_READ(field) read_field(object, #field, record.field);

namespace tilework::bench {

template <class T>
void read_field(const Json& object, const char* key, T& field) {
  if (!object.is_object()) throw BadInput("expected an object");
  const auto found = object.find(key);
  if (found == object.end()) return;
  try {
    found->get_to(field);
  } catch (const std::exception& error) {
    refuse(key, error.what());
  }
}

// Both reports and workers' messages hold these.
TILEWORK_JSON_FIELDS(Gpu, name, uuid, driver, memory_bytes)
TILEWORK_JSON_FIELDS(Build, version, commit, compiler, flags, type, cpu_arch, kokkos, fingerprint)

}  // namespace tilework::bench
