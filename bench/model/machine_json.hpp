// The JSON form of the records that both reports and workers' messages hold.
#pragma once

#include "model/json_fields.hpp"
#include "model/report.hpp"

namespace tilework::bench {

TILEWORK_JSON_FIELDS(Gpu, name, uuid, driver, memory_bytes)
TILEWORK_JSON_FIELDS(Build, version, commit, compiler, flags, type, cpu_arch, kokkos, fingerprint)

}  // namespace tilework::bench
