// The end of a file's name, which chooses the format that is written.
#pragma once

#include <cctype>
#include <filesystem>
#include <string>

namespace tilework::io::detail {

inline std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return extension;
}

}  // namespace tilework::io::detail
