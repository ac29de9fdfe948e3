// Finds the axes of a stack in the notes of ImageJ, OME, tifffile and MetaMorph.
#include "stack.hpp"

#include <algorithm>
#include <charconv>

namespace tilework::io::detail {
namespace {

struct StackAxis {
  std::string name;
  std::size_t extent;
};

using StackAxes = std::vector<StackAxis>;

// Removes the text up to the end of the next number, and returns that; 0 if there is none.
std::size_t take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  std::size_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  return number;
}

std::string_view text_from(std::string_view key, std::string_view text) {
  return text.substr(std::min(text.find(key), text.size()));
}

std::size_t number_after(std::string_view key, std::string_view text) {
  text = text_from(key, text);
  return take_number(text);
}

// The shape of a NumPy array, whose last axes are those of a page.
StackAxes tifffile_axes(std::string_view text, const TiffPage& page) {
  text = text_from("\"shape\":", text);
  text = text.substr(0, text.find(']'));
  StackAxes axes;
  for (std::size_t extent = take_number(text); extent > 0; extent = take_number(text)) {
    if (extent > 1) axes.push_back({"", extent});
  }
  for (const std::size_t extent : {page.rows, page.columns, page.channels}) {
    if (extent > 1 && !axes.empty()) axes.pop_back();
  }
  return axes;
}

StackAxes described_axes(const TiffFile& file, const TiffPage& page) {
  const std::string_view text = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (file.is_from_imagej()) {
    StackAxes axes{{" channels", number_after("\nchannels=", text)},
                   {" slices", number_after("\nslices=", text)},
                   {" frames", number_after("\nframes=", text)}};
    if (std::ranges::any_of(axes, [](const auto& axis) { return axis.extent > 1; })) return axes;
    return {{" images", number_after("\nimages=", text)}};
  }
  if (text.find("<OME") != text.npos) {
    return {{" channels", number_after(" SizeC=", text) / page.channels},
            {" slices", number_after(" SizeZ=", text)},
            {" frames", number_after(" SizeT=", text)}};
  }
  return text.starts_with("{") ? tifffile_axes(text, page) : StackAxes{};
}

// MetaMorph's STK and SGI's volumes keep all their planes in one directory.
std::size_t planes_in_directory(const TiffFile& file) {
  constexpr std::uint32_t metamorph_planes_tag = 33629;
  std::uint32_t planes = 0;
  const void* entries = nullptr;
  const TIFFField* field = TIFFFindField(file.handle(), metamorph_planes_tag, TIFF_ANY);
  if (field != nullptr && TIFFFieldIsAnonymous(field) != 0) {
    TIFFGetField(file.handle(), metamorph_planes_tag, &planes, &entries);
  }
  return std::max(planes, file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH));
}

// ImageJ and tifffile may give a large stack one directory, with the pixels of all planes after it.
// The file of a single page ends with its pixels or its directory.
bool hides_planes(const TiffFile& file, const TiffPage& page) {
  const std::uint64_t pixels = TIFFGetStrileOffset(file.handle(), 0);
  return file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
         TIFFCurrentDirOffset(file.handle()) < pixels && pixels + page.bytes() * 2 <= file.size();
}

[[noreturn]] void refuse_hidden_planes(std::size_t planes) {
  throw std::runtime_error(
      "the TIFF holds " + std::to_string(planes) +
      " planes behind one page, which cannot be read; save each plane as a page");
}

}  // namespace

void require_plain_stack(const TiffFile& file, const TiffPage& first, std::size_t pages) {
  if (const std::size_t depth = planes_in_directory(file); depth > 1) {
    refuse_hidden_planes(depth);
  }
  StackAxes axes = described_axes(file, first);
  std::erase_if(axes, [](const StackAxis& axis) { return axis.extent <= 1; });
  std::string extents;
  std::size_t planes = 1;
  for (const StackAxis& axis : axes) {
    extents += (extents.empty() ? "" : " x ") + std::to_string(axis.extent) + axis.name;
    planes *= axis.extent;
  }
  if (axes.empty()) return;
  // A page or a stack that was split off keeps the notes of the whole, which then do no harm.
  if (pages == 1) {
    if (hides_planes(file, first)) refuse_hidden_planes(planes);
    return;
  }
  const bool is_one_axis = axes.size() == 1
                               ? pages <= axes[0].extent
                               : std::ranges::count(axes, pages, &StackAxis::extent) > 0;
  if (is_one_axis) return;
  throw std::runtime_error("the " + std::to_string(pages) + " pages are noted as " + extents +
                           ", which is neither an image nor a volume; save each stack as a file");
}

}  // namespace tilework::io::detail
