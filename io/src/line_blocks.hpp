// Reads gzip and plain files alike through zlib, in blocks of whole lines.
#pragma once

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>
#include <tilework/io/files.hpp>

namespace tilework::io::detail {

/// Throws FileError.
class LineBlocks {
 public:
  LineBlocks(const std::filesystem::path& path, std::size_t block_bytes)
      : path_(path),
        room_(block_bytes),
        bytes_(std::make_unique_for_overwrite<char[]>(room_)),
        file_(gzopen(path.c_str(), "rb")) {
    if (file_ == nullptr) throw FileError(path_, cause(Z_ERRNO));
  }
  LineBlocks(const LineBlocks&) = delete;
  LineBlocks& operator=(const LineBlocks&) = delete;
  ~LineBlocks() { gzclose(file_); }

  /// Takes the place of the last block, and is empty at the end. Only the file's last line, or one
  /// that fills a block, may lack its newline.
  std::string_view next() {
    const std::size_t kept = left_over_.size();
    if (kept != 0) std::memmove(bytes_.get(), left_over_.data(), kept);
    const int count = gzread(file_, &bytes_[kept], static_cast<unsigned>(room_ - kept));
    // The count does not show that the data was cut off.
    int status = Z_OK;
    gzerror(file_, &status);
    if (status != Z_OK) throw FileError(path_, cause(status));
    const std::string_view text(bytes_.get(), kept + count);
    const std::size_t newline = text.size() == room_ ? text.rfind('\n') : text.npos;
    left_over_ = newline == text.npos ? "" : text.substr(newline + 1);
    return text.substr(0, text.size() - left_over_.size());
  }

  /// Reads on to the checksum, if the file has one.
  void require_intact() {
    while (gzdirect(file_) == 0 && !next().empty()) continue;
  }

 private:
  static std::string cause(int status) {
    if (status == Z_BUF_ERROR) return "the gzip data is cut off";
    if (status == Z_DATA_ERROR) return "the gzip data is corrupt";
    return "cannot read: " + std::generic_category().message(errno);
  }

  std::filesystem::path path_;
  std::size_t room_;
  std::unique_ptr<char[]> bytes_;
  std::string_view left_over_;
  gzFile file_;
};

}  // namespace tilework::io::detail
