// Holds rows to what the suite expects of them.
#pragma once

#include <vector>

#include "driver/plan.hpp"

namespace tilework::bench {

/// Sets `unmet` in each row that has samples. There is a row for each case.
void judge_expectations(const std::vector<PlannedCase>& cases, std::vector<Row>& rows);

}  // namespace tilework::bench
