// Writes and reads dates through the C library.
#include "model/dates.hpp"

#include <array>
#include <ctime>

namespace tilework::bench {

constexpr const char* date_format = "%FT%TZ";

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), date_format, std::gmtime(&now));
  return text.data();
}

bool is_date(const std::string& text) {
  constexpr std::size_t padded_length = 20;  // Other lengths would not sort as text.
  std::tm date{};
  return text.size() == padded_length && strptime(text.c_str(), date_format, &date) != nullptr;
}

std::chrono::seconds time_between(const std::string& earlier, const std::string& later) {
  std::tm from{};
  std::tm to{};
  const bool are_dates = strptime(earlier.c_str(), date_format, &from) != nullptr &&
                         strptime(later.c_str(), date_format, &to) != nullptr;
  return std::chrono::seconds(are_dates ? timegm(&to) - timegm(&from) : 0);
}

}  // namespace tilework::bench
