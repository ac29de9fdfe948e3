// Shows merged results as one HTML file, with no script and nothing to fetch.
#pragma once

#include <string>

#include "answers/results.hpp"

namespace tilework::bench {

std::string html_page(const Results& results);

}  // namespace tilework::bench
