// Gives libtiff the bytes of a file or of memory, and collects its complaints.
#include "file.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

namespace tilework::io::detail {
namespace {

TiffFile& file_of(void* self) { return *static_cast<TiffFile*>(self); }

}  // namespace

TiffFile::TiffFile(std::FILE* file) {
  if (std::ftell(file) >= 0 && std::fseek(file, 0, SEEK_END) == 0) {
    descriptor_ = fileno(file);
    size_ = std::ftell(file);
  } else {
    memory_ = read_to_end(file);
    size_ = memory_.size();
  }
  std::array<char, 4> start{};
  read(this, start.data(), start.size());
  position_ = 0;
  using namespace std::string_view_literals;
  constexpr std::array signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  if (std::ranges::count(signatures, std::string_view(start.data(), start.size())) == 0) {
    throw std::runtime_error(unknown_format);
  }
  open("rc");  // Without c, libtiff would chop a large strip into many small reads.
  is_from_imagej_ =
      std::string_view(field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")).starts_with("ImageJ=");
}

TiffFile::TiffFile(const TiffFile& origin, std::uint64_t directory)
    : descriptor_(origin.descriptor_), source_(origin.source_), size_(origin.size_) {
  open("rc");
  require(TIFFSetSubDirectory(handle(), directory) != 0);
}

TiffFile::TiffFile(bool is_big, std::size_t expected_bytes) {
  memory_.reserve(expected_bytes);
  open(is_big ? "w8" : "w");
}

void TiffFile::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  const auto keep_open = [](thandle_t /*self*/) { return 0; };
  const auto size = [](thandle_t self) -> toff_t { return file_of(self).size_; };
  tiff_.reset(TIFFClientOpenExt("the file", mode, this, read, write, seek, keep_open, size, nullptr,
                                nullptr, options.get()));
  if (!tiff_) complaint_ = "its tags are damaged or give an impossible size: " + complaint_;
  require(tiff_ != nullptr);
}

// libtiff passes over a tag that lies beyond the end, even a palette.
void TiffFile::require(bool succeeded) {
  const std::string complaint = std::exchange(complaint_, "");
  if (ran_out_of_bytes_) throw std::runtime_error(std::string("bad TIFF: ") + cut_off);
  if (succeeded) return;
  throw std::runtime_error("bad TIFF: " + (complaint.empty() ? "the file is damaged" : complaint));
}

std::string TiffFile::take_bytes() {
  tiff_.reset();
  return std::move(memory_);
}

tmsize_t TiffFile::read(thandle_t self, void* to, tmsize_t wanted) {
  TiffFile& file = file_of(self);
  const std::uint64_t start = std::min(file.position_, file.size_);
  const std::size_t count = std::min<std::uint64_t>(wanted, file.size_ - start);
  file.ran_out_of_bytes_ |= std::cmp_less(count, wanted);
  file.position_ += count;
  if (file.descriptor_ < 0)
    return tmsize_t(file.source_->copy(static_cast<char*>(to), count, start));
  for (std::size_t done = 0; done < count;) {
    const ssize_t more =
        pread(file.descriptor_, static_cast<char*>(to) + done, count - done, off_t(start + done));
    if (more <= 0) {
      file.complaint_ =
          more == 0 ? cut_off : "cannot read: " + std::generic_category().message(errno);
      return -1;
    }
    done += more;
  }
  return static_cast<tmsize_t>(count);
}

tmsize_t TiffFile::write(thandle_t self, void* from, tmsize_t count) {
  TiffFile& file = file_of(self);
  try {
    if (file.position_ > file.size_) file.memory_.resize(file.position_);
    file.memory_.replace(file.position_, count, static_cast<const char*>(from), count);
  } catch (const std::bad_alloc&) {  // An exception must not pass through libtiff.
    file.complaint_ = "out of memory";
    return -1;
  }
  file.position_ += count;
  file.size_ = file.memory_.size();
  return count;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int whence) {
  TiffFile& file = file_of(self);
  const std::uint64_t origin = whence == SEEK_END   ? file.size_
                               : whence == SEEK_CUR ? file.position_
                                                    : 0;
  return file.position_ = origin + offset;
}

int TiffFile::on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                       va_list list) {
  std::array<char, 256> text{};
  static_cast<void>(std::vsnprintf(text.data(), text.size(), format, list));
  std::ranges::replace(text, '\n', ' ');
  if (file_of(self).complaint_.empty()) file_of(self).complaint_ = text.data();
  return 1;
}

// These decoders only warn of damaged data. Other warnings concern tags, or quirks that lose
// nothing.
int TiffFile::on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                         va_list list) {
  file_of(self).has_untagged_samples_ |= std::string_view(format).starts_with("Sum of Photometric");
  const std::string_view source = module == nullptr ? "" : module;
  const bool is_damage =
      source == "JPEGLib" || source == "PackBitsDecode" || source.starts_with("Fax");
  return is_damage ? on_error(tiff, self, module, format, list) : 1;
}

}  // namespace tilework::io::detail
