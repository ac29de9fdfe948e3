// Reads the tags of a page, and gives its samples their meaning.
#include "page.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace tilework::io::detail {
namespace {

using std::uint16_t;
using std::uint32_t;

[[noreturn]] void refuse_page(const std::string& what, const std::string& remedy) {
  throw std::runtime_error("a TIFF with " + what + " cannot be read; save it " + remedy);
}

void require_unsigned_samples(const TiffFile& file, int bits) {
  const auto format = file.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  if (is_unsigned && bits >= 1 && bits <= 16) return;
  const char* kind = is_unsigned                     ? "unsigned"
                     : format == SAMPLEFORMAT_INT    ? "signed"
                     : format == SAMPLEFORMAT_IEEEFP ? "floating-point"
                                                     : "complex";
  refuse_page(std::string(kind) + " samples of " + std::to_string(bits) + " bits",
              "with unsigned samples of 8 or 16 bits");
}

// The samples of a pixel that are not alpha.
std::size_t colour_samples(int photometric) {
  switch (photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_PALETTE:
      return 1;
    case PHOTOMETRIC_RGB:
      return 3;
    case PHOTOMETRIC_SEPARATED:
      refuse_page("CMYK colours", "as RGB or grey");
    case PHOTOMETRIC_YCBCR:
      refuse_page("YCbCr colours that are not interleaved JPEG", "as RGB or grey");
    default:
      refuse_page("the photometric interpretation " + std::to_string(photometric),
                  "as RGB or grey");
  }
}

uint16_t first_extra_sample(const TiffFile& file) {
  uint16_t count = 0;
  const uint16_t* kinds = nullptr;
  TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return count > 0 ? kinds[0] : uint16_t{EXTRASAMPLE_UNSPECIFIED};
}

// Stretches the samples to the range of their type, with black as 0 and alpha apart from colour.
template <class Sample>
void normalise(std::vector<Sample>& samples, const TiffPage& page) {
  constexpr uint32_t full = std::numeric_limits<Sample>::max();
  const uint32_t most = (1U << page.bits) - 1;
  if (most != full) {
    for (Sample& sample : samples) sample = (sample * full + most / 2) / most;
  }
  if (page.photometric == PHOTOMETRIC_MINISWHITE) {
    for (std::size_t i = 0; i < samples.size(); i += page.channels) samples[i] = full - samples[i];
  }
  if (!page.is_premultiplied) return;
  for (std::size_t i = 0; i < samples.size(); i += page.channels) {
    const uint32_t alpha = samples[i + page.channels - 1];
    for (std::size_t c = i; c + 1 < i + page.channels && alpha > 0; ++c) {
      samples[c] = std::min((samples[c] * full + alpha / 2) / alpha, full);
    }
  }
}

using Palette = std::array<std::span<const uint16_t>, 3>;

// Each sample is an entry of the palette, less its `shift` low bits.
template <class Sample>
Raster look_up(const Raster& indices, const TiffPage& page, const Palette& palette, int shift) {
  std::vector<Sample> colours;
  colours.reserve(page.rows * page.columns * (page.channels + 2));
  const uint32_t most = (1U << page.bits) - 1;
  const auto append = [&](const auto& stored) {
    for (std::size_t i = 0; i < stored.size(); i += page.channels) {
      for (const auto& entries : palette) colours.push_back(entries[stored[i]] >> shift);
      if (page.channels == 1) continue;
      colours.push_back(uint32_t{stored[i + 1]} * std::numeric_limits<Sample>::max() / most);
    }
  };
  std::visit(append, indices.samples);
  return {{page.rows, page.columns, page.channels + 2}, std::move(colours)};
}

// A palette has 16 bits, but most hold bytes: as both halves, the high one or the low one.
Raster apply_palette(TiffFile& file, const TiffPage& page, const Raster& indices) {
  const uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
  file.require(TIFFGetField(file.handle(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
  const std::size_t count = std::size_t{1} << page.bits;
  const Palette palette{{{red, count}, {green, count}, {blue, count}}};
  const auto all_entries = [&](const auto& pass) {
    return std::ranges::all_of(palette, [&](auto each) { return std::ranges::all_of(each, pass); });
  };
  if (all_entries([](int entry) { return entry % 257 == 0 || entry % 256 == 0; })) {
    return look_up<std::uint8_t>(indices, page, palette, 8);
  }
  return all_entries([](int entry) { return entry < 256; })
             ? look_up<std::uint8_t>(indices, page, palette, 0)
             : look_up<uint16_t>(indices, page, palette, 0);
}

}  // namespace

TiffPage describe_page(const TiffFile& file) {
  TiffPage page{{file.field<uint32_t>(TIFFTAG_IMAGELENGTH),
                 file.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
                 file.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL)}};
  require_within_limits(page);
  page.bits = file.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  require_unsigned_samples(file, page.bits);
  page.is_planar = file.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  page.photometric = file.field<uint16_t>(
      TIFFTAG_PHOTOMETRIC, page.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);

  const auto compression = file.field<uint16_t>(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    refuse_page("compression " + std::to_string(compression) + ", which this libtiff lacks,",
                "uncompressed, or with LZW or Deflate");
  }
  if (page.photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !page.is_planar) {
    TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    page.photometric = PHOTOMETRIC_RGB;
  }

  const std::size_t colours = colour_samples(page.photometric);
  // ImageJ saves how it shows an image as a palette or an inversion, and measures what is stored.
  if (colours == 1 && file.is_from_imagej()) page.photometric = PHOTOMETRIC_MINISBLACK;

  // Many programs give the alpha of RGBA no tag. An unspecified sample may be a measurement.
  const uint16_t extra = first_extra_sample(file);
  const bool may_have_alpha =
      extra != EXTRASAMPLE_UNSPECIFIED || (colours == 3 && file.has_untagged_samples());
  if (page.channels != colours && (page.channels != colours + 1 || !may_have_alpha)) {
    refuse_page(std::to_string(page.channels) + " channels that are not grey, RGB or alpha",
                "with one channel in each file");
  }
  page.is_premultiplied = page.channels > colours && extra == EXTRASAMPLE_ASSOCALPHA;
  return page;
}

Raster read_page(TiffFile& file, const Threads& threads) {
  const TiffPage page = describe_page(file);
  Raster raster = read_samples(file, page, threads);
  if (page.photometric == PHOTOMETRIC_PALETTE) {
    raster = apply_palette(file, page, raster);
  } else {
    std::visit([&](auto& samples) { normalise(samples, page); }, raster.samples);
  }
  turn_upright(raster, file.field<uint16_t>(TIFFTAG_ORIENTATION));
  return raster;
}

}  // namespace tilework::io::detail
