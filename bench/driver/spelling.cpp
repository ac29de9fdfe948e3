// Finds the nearest name to a misspelt one.
#include "driver/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::size_t require_known(const std::string& place, const std::string& kind,
                          const std::string& name, const std::vector<std::string>& known) {
  const auto found = std::find(known.begin(), known.end(), name);
  if (found != known.end()) return found - known.begin();
  constexpr std::size_t longest_name = 80;
  const std::string start = name.substr(0, longest_name);
  const auto nearest = std::min_element(known.begin(), known.end(), [&](auto& a, auto& b) {
    return edit_distance(start, a) < edit_distance(start, b);
  });
  constexpr std::size_t longest_list = 20;
  refuse(place, "unknown " + kind + " " + in_quotes(name) + "; the nearest is " +
                    in_quotes(*nearest) +
                    (known.size() <= longest_list ? " (known: " + join(known, ", ") + ")"
                                                  : " (see `tilework-bench list`)"));
}

}  // namespace tilework::bench
