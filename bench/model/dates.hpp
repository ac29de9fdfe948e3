// The dates of reports, such as "2027-01-31T12:00:00Z", which sort as text.
#pragma once

#include <chrono>
#include <string>

namespace tilework::bench {

std::string utc_now();

bool is_date(const std::string& text);

/// Zero unless both are dates.
std::chrono::seconds time_between(const std::string& earlier, const std::string& later);

}  // namespace tilework::bench
