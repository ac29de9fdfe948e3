// Chooses the codec of an image file, and holds every codec to the same limits.
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <memory>
#include <new>
#include <system_error>

#include "codecs.hpp"

namespace tilework::io {
namespace {

std::string describe(const RasterShape& shape) {
  return std::to_string(shape.columns) + "x" + std::to_string(shape.rows) + " pixels";
}

Raster decode(std::FILE* file) {
  const int first = std::getc(file);
  if (std::ferror(file) != 0) throw std::system_error(errno, std::generic_category());
  if (std::ungetc(first, file) == EOF) throw std::runtime_error("the file is empty");
  switch (first) {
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

std::string output_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  if (extension != ".png" && extension != ".pgm" && extension != ".ppm" && extension != ".pnm") {
    throw FileError(path, "the name of an image to write must end in .png, .pgm, .ppm or .pnm");
  }
  return extension;
}

std::string encode(const Raster& raster, const std::string& extension) {
  detail::require_within_limits(raster);
  const std::size_t samples =
      std::visit([](const auto& all) { return all.size(); }, raster.samples);
  if (raster.channels < 1 || raster.channels > 4 ||
      samples != raster.rows * raster.columns * raster.channels) {
    throw std::runtime_error(std::to_string(samples) + " samples in " +
                             std::to_string(raster.channels) + " channels are no image of " +
                             describe(raster));
  }
  if (extension == ".png") return detail::encode_png(raster);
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

}  // namespace

void detail::require_within_limits(const RasterShape& shape) {
  if (shape.rows == 0 || shape.columns == 0) {
    throw std::runtime_error("an image of " + describe(shape) + " is empty");
  }
  if (std::max(shape.rows, shape.columns) > max_image_side ||
      shape.rows * shape.columns > max_image_pixels) {
    throw std::runtime_error("an image of " + describe(shape) + " is too large; the limits are " +
                             std::to_string(max_image_side) + " a side and " +
                             std::to_string(max_image_pixels) + " in all");
  }
}

Raster detail::start_raster(const RasterShape& shape, bool sixteen_bits) {
  require_within_limits(shape);
  Raster raster{shape, {}};
  if (sixteen_bits) raster.samples = std::vector<std::uint16_t>();
  std::visit([&](auto& all) { all.reserve(shape.rows * shape.columns * shape.channels); },
             raster.samples);
  return raster;
}

unsigned char* detail::row_to_fill(Raster& raster, std::size_t row) {
  const std::size_t length = raster.columns * raster.channels;
  return std::visit(
      [&](auto& all) {
        all.resize(std::max(all.size(), (row + 1) * length));
        return reinterpret_cast<unsigned char*>(&all[row * length]);
      },
      raster.samples);
}

Raster read_image(const std::filesystem::path& path) {
  return naming_the_file(path, [&] {
    const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
    if (!file) throw std::system_error(errno, std::generic_category(), "cannot open");
    return decode(file.get());
  });
}

void write_image(const std::filesystem::path& path, const Raster& raster) {
  const std::string extension = output_extension(path);
  replace_file(path, naming_the_file(path, [&] { return encode(raster, extension); }));
}

void require_writable_image(const std::filesystem::path& path) {
  output_extension(path);
  require_writable(path);
}

}  // namespace tilework::io
