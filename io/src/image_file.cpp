// Chooses the codec of an image file, and names the file in its errors.
#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <new>
#include <system_error>

#include "codecs.hpp"
#include "extension.hpp"

namespace tilework::io {
namespace {

int first_byte(std::FILE* file) {
  const int first = std::getc(file);
  if (std::ferror(file) != 0) throw std::system_error(errno, std::generic_category());
  if (std::ungetc(first, file) == EOF) throw std::runtime_error("the file is empty");
  return first;
}

bool may_be_tiff(std::FILE* file) { return first_byte(file) == 'I' || first_byte(file) == 'M'; }

Raster decode(std::FILE* file, const Threads& threads) {
  if (may_be_tiff(file)) return detail::decode_tiff(file, threads);
  switch (first_byte(file)) {
    case 0x89:
      return detail::decode_png(file);
    case 0xFF:
      return detail::decode_jpeg(file);
    case 'P':
      return detail::decode_pnm(file);
    case 0xEF:
      throw std::runtime_error("starts with a byte-order mark, which no image format allows");
    default:
      throw std::runtime_error(detail::unknown_format);
  }
}

std::vector<Raster> decode_volume(std::FILE* file, const Threads& threads) {
  if (may_be_tiff(file)) return detail::decode_tiff_volume(file, threads);
  std::vector<Raster> pages;
  pages.push_back(decode(file, threads));
  return pages;
}

std::string output_extension(const std::filesystem::path& path) {
  constexpr std::array known{".png", ".tif", ".tiff", ".pgm", ".ppm", ".pnm"};
  std::string extension = detail::lower_case_extension(path);
  if (std::ranges::count(known, extension) == 0) {
    throw FileError(
        path, "the name of an image to write must end in .png, .tif, .tiff, .pgm, .ppm or .pnm");
  }
  return extension;
}

void require_consistent(const Raster& raster) {
  detail::require_within_limits(raster);
  const std::size_t samples =
      std::visit([](const auto& all) { return all.size(); }, raster.samples);
  if (raster.channels < 1 || raster.channels > 4 ||
      samples != raster.rows * raster.columns * raster.channels) {
    throw std::runtime_error(std::to_string(samples) + " samples in " +
                             std::to_string(raster.channels) + " channels are no image of " +
                             detail::describe(raster));
  }
}

std::string encode(std::span<const Raster> pages, const std::string& extension,
                   const TiffOptions& options, const Threads& threads) {
  if (pages.empty()) throw std::runtime_error("a volume without pages cannot be written");
  for (std::size_t page = 0; page < pages.size(); ++page) {
    require_consistent(pages[page]);
    detail::require_like_first(pages, page);
  }
  if (extension.starts_with(".tif")) return detail::encode_tiff(pages, options, threads);
  if (pages.size() > 1) throw std::runtime_error("only TIFF can hold a volume; write a .tif");
  const Raster& raster = pages.front();
  if (extension == ".png") return detail::encode_png(raster, threads);
  if (raster.channels % 2 == 0) {
    throw std::runtime_error("PGM and PPM cannot hold the image's alpha channel; write a .png");
  }
  if (extension == ".pgm" && raster.channels == 3) {
    throw std::runtime_error("PGM cannot hold a colour image; write a .ppm or .png");
  }
  return detail::encode_pnm(raster, extension == ".ppm" ? 3 : raster.channels);
}

template <class Work>
auto naming_the_file(const std::filesystem::path& path, const Work& work) try {
  return work();
} catch (const std::bad_alloc&) {
  throw FileError(path, "the image does not fit in memory");
} catch (const std::runtime_error& error) {
  throw FileError(path, error.what());
}

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

template <class Decoder>
auto read_file(const std::filesystem::path& path, const Decoder& decoder, const Threads& threads) {
  return naming_the_file(path, [&] {
    const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
    if (!file) throw std::system_error(errno, std::generic_category(), "cannot open");
    return decoder(file.get(), threads);
  });
}

std::string encode_for(const std::filesystem::path& path, std::span<const Raster> pages,
                       const TiffOptions& options, const Threads& threads) {
  const std::string extension = output_extension(path);
  return naming_the_file(path, [&] { return encode(pages, extension, options, threads); });
}

}  // namespace

Raster read_image(const std::filesystem::path& path, const Threads& threads) {
  return read_file(path, decode, threads);
}

std::vector<Raster> read_volume(const std::filesystem::path& path, const Threads& threads) {
  return read_file(path, decode_volume, threads);
}

std::string encode_image(const std::filesystem::path& path, const Raster& raster,
                         const TiffOptions& options, const Threads& threads) {
  return encode_for(path, {&raster, 1}, options, threads);
}

void write_image(const std::filesystem::path& path, const Raster& raster,
                 const TiffOptions& options, const Threads& threads) {
  replace_file(path, encode_image(path, raster, options, threads));
}

void write_volume(const std::filesystem::path& path, std::span<const Raster> pages,
                  const TiffOptions& options, const Threads& threads) {
  replace_file(path, encode_for(path, pages, options, threads));
}

void require_writable_image(const std::filesystem::path& path) {
  output_extension(path);
  require_writable(path);
}

}  // namespace tilework::io
