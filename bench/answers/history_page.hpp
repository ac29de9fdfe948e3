// Shows a history as one HTML file, with no script and nothing to fetch.
#pragma once

#include <string>

#include "answers/history.hpp"

namespace tilework::bench {

std::string history_page(const History& history);

}  // namespace tilework::bench
