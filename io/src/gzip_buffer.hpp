// gzip through zlib: a stream buffer that reads gzip and plain files alike, and compression.
#pragma once

#include <zlib.h>

#include <cerrno>
#include <memory>
#include <new>
#include <streambuf>
#include <system_error>
#include <tilework/io/files.hpp>
#include <vector>

namespace tilework::io::detail {

/// Throws FileError, which a stream passes on only if badbit is among its exceptions.
class GzipBuffer : public std::streambuf {
 public:
  explicit GzipBuffer(const std::filesystem::path& path)
      : path_(path), bytes_(1 << 16), file_(gzopen(path.c_str(), "rb")) {
    if (file_ == nullptr) throw FileError(path_, cause(Z_ERRNO));
  }
  GzipBuffer(const GzipBuffer&) = delete;
  GzipBuffer& operator=(const GzipBuffer&) = delete;
  ~GzipBuffer() override { gzclose(file_); }

  /// Reads on to the checksum, if the file has one.
  void require_intact() {
    while (gzdirect(file_) == 0 && refill()) continue;
  }

 private:
  int_type underflow() override {
    return refill() ? traits_type::to_int_type(bytes_.front()) : traits_type::eof();
  }

  bool refill() {
    const int count = gzread(file_, bytes_.data(), static_cast<unsigned>(bytes_.size()));
    // The count does not show that the data was cut off.
    int status = Z_OK;
    gzerror(file_, &status);
    if (status != Z_OK) throw FileError(path_, cause(status));
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    return count > 0;
  }

  static std::string cause(int status) {
    if (status == Z_BUF_ERROR) return "the gzip data is cut off";
    if (status == Z_DATA_ERROR) return "the gzip data is corrupt";
    return "cannot read: " + std::generic_category().message(errno);
  }

  std::filesystem::path path_;
  std::vector<char> bytes_;
  gzFile file_;
};

/// The bytes of a gzip file that holds `text`.
inline std::string gzip(std::string_view text) {
  constexpr int gzip_window = 16 + MAX_WBITS;
  constexpr std::size_t block_bytes = 1 << 16;  // zlib's counts have only 32 bits.
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, deflateEnd);
  std::string packed;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    const std::string_view block = text.substr(stream.total_in, block_bytes);
    packed.resize(stream.total_out + block_bytes);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(block.data()));
    stream.avail_in = static_cast<uInt>(block.size());
    stream.next_out = reinterpret_cast<Bytef*>(&packed[stream.total_out]);
    stream.avail_out = block_bytes;
    status = deflate(&stream, block.empty() ? Z_FINISH : Z_NO_FLUSH);
  }
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace tilework::io::detail
