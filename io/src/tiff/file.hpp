// An open TIFF file: libtiff's handle, the bytes under it, and its complaints as exceptions.
#pragma once

#include <tiffio.h>

#include <cstdarg>
#include <memory>

#include "../codecs.hpp"

namespace tilework::io::detail {

/// libtiff prints nothing about such a file, and the handlers of an application are left alone.
class TiffFile {
 public:
  /// Reads `file`, which may be a pipe, and starts at its first directory.
  explicit TiffFile(std::FILE* file);
  /// Reads the same bytes on another thread, from the directory at this offset. `origin` must
  /// outlive it.
  TiffFile(const TiffFile& origin, std::uint64_t directory);
  /// Writes into memory. `is_big` chooses BigTIFF.
  TiffFile(bool is_big, std::size_t expected_bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* handle() const { return tiff_.get(); }
  std::uint64_t size() const { return size_; }

  /// A tag of the current directory that holds one value, or else its default.
  template <class T>
  T field(std::uint32_t tag, T fallback = {}) const {
    TIFFGetFieldDefaulted(handle(), tag, &fallback);
    return fallback;
  }

  /// ImageJ says so on the first page alone.
  bool is_from_imagej() const { return is_from_imagej_; }

  /// Whether samples beyond the colours have no tag. libtiff then makes up one: "unspecified".
  bool has_untagged_samples() const { return has_untagged_samples_; }

  /// Throws libtiff's first complaint since the last call, unless what it did since has succeeded.
  void require(bool succeeded);

  /// The same for decoding, which can succeed with pixels that libtiff has made up.
  void require_whole_pixels(bool succeeded) { require(succeeded && complaint_.empty()); }

  /// The stored bytes of a strip or tile of the directory that is being written.
  std::string_view written_piece(std::uint32_t index) const {
    return std::string_view(memory_).substr(TIFFGetStrileOffset(handle(), index),
                                            TIFFGetStrileByteCount(handle(), index));
  }

  /// Ends a file that was written.
  std::string take_bytes();

 private:
  void open(const char* mode);

  static tmsize_t read(thandle_t self, void* to, tmsize_t wanted);
  static tmsize_t write(thandle_t self, void* from, tmsize_t count);
  static toff_t seek(thandle_t self, toff_t offset, int whence);
  static int on_error(TIFF* tiff, void* self, const char* module, const char* format, va_list list);
  static int on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                        va_list list);

  int descriptor_ = -1;  // none if the bytes are in memory
  std::string memory_;
  const std::string* source_ = &memory_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  bool ran_out_of_bytes_ = false;
  bool is_from_imagej_ = false;
  bool has_untagged_samples_ = false;
  std::string complaint_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace tilework::io::detail
