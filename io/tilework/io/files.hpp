// Errors about files, and the replacement of a file in one step.
#pragma once

#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tilework::io {

/// A file that cannot be read or written. The message is "PATH: cause".
class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& path, const std::string& cause)
      : std::runtime_error(path.string() + ": " + cause) {}
};

/// Makes `contents` the file at `path`. Readers see the old file or the new one, never a part, and
/// a FileError leaves the old one untouched. Permissions and symbolic links are kept. A device or
/// pipe is written in place.
void replace_file(const std::filesystem::path& path, std::string_view contents);

struct FileContents {
  std::filesystem::path path;
  std::string_view contents;
};

/// The same for files that belong together: none is replaced until all are written.
void replace_files(std::span<const FileContents> files);

/// Throws the FileError that replace_file would meet in starting, so that a program can fail
/// before its long work. Changes nothing.
void require_writable(const std::filesystem::path& path);

}  // namespace tilework::io
