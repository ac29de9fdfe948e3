// Reads the pages of a TIFF file as one image or as a volume.
#include <algorithm>
#include <tilework/io/allowance.hpp>

#include "stack.hpp"

namespace tilework::io::detail {
namespace {

template <class Visit>
void for_each_directory(TiffFile& file, const Visit& visit) {
  file.require(TIFFSetDirectory(file.handle(), 0) != 0);
  for (;;) {
    visit();
    if (TIFFLastDirectory(file.handle()) != 0) return;
    file.require(TIFFReadDirectory(file.handle()) != 0);
  }
}

std::uint32_t width_of(const TiffFile& file) {
  return file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
}

std::uint32_t greatest_width(TiffFile& file) {
  std::uint32_t widest = 0;
  for_each_directory(file, [&] { widest = std::max(widest, width_of(file)); });
  return widest;
}

// Calls `visit` at each directory that is neither a thumbnail, a level of a pyramid nor a mask.
// One that is marked as reduced is a page all the same if no other is wider.
template <class Visit>
void for_each_page(TiffFile& file, std::uint32_t widest, const Visit& visit) {
  for_each_directory(file, [&] {
    const auto kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    const bool is_reduced = (kind & FILETYPE_REDUCEDIMAGE) != 0 && width_of(file) < widest;
    if (!is_reduced && (kind & FILETYPE_MASK) == 0) visit();
  });
}

std::size_t count_pages(TiffFile& file, std::uint32_t widest) {
  std::size_t pages = 0;
  for_each_page(file, widest, [&] { ++pages; });
  if (pages == 0) throw std::runtime_error("the TIFF has only masks and their thumbnails");
  return pages;
}

void require_memory_for(std::size_t pages, const TiffPage& each) {
  if (double(pages) * double(each.bytes()) <= usable_memory()) return;
  throw std::runtime_error(std::to_string(pages) + " pages of " + describe(each) +
                           " do not fit in memory");
}

std::vector<Raster> read_pages(std::FILE* bytes, bool may_be_volume, const Threads& threads) {
  TiffFile file(bytes);
  const std::uint32_t widest = greatest_width(file);
  const std::size_t count = count_pages(file, widest);
  std::vector<Raster> pages;
  for_each_page(file, widest, [&] {
    if (pages.empty()) {
      const TiffPage first = describe_page(file);
      require_plain_stack(file, first, count);
      if (count > 1 && !may_be_volume) {
        throw std::runtime_error("the TIFF has " + std::to_string(count) +
                                 " pages, so it is a volume and not one image; split it, as with "
                                 "tiffsplit");
      }
      if (count > 1) require_memory_for(count, first);
    }
    try {
      pages.push_back(read_page(file, threads));
    } catch (const std::runtime_error& error) {
      if (count == 1) throw;
      throw std::runtime_error("page " + std::to_string(pages.size() + 1) + ": " + error.what());
    }
    require_like_first(pages, pages.size() - 1);
  });
  return pages;
}

}  // namespace

Raster decode_tiff(std::FILE* file, const Threads& threads) {
  return std::move(read_pages(file, false, threads).front());
}

std::vector<Raster> decode_tiff_volume(std::FILE* file, const Threads& threads) {
  return read_pages(file, true, threads);
}

}  // namespace tilework::io::detail
