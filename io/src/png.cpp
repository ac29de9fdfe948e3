// PNG, through libpng.
#include "codecs.hpp"

#ifdef TILEWORK_HAS_PNG
#include <png.h>

#include <array>
#include <bit>
#include <new>

#include "png_pixels.hpp"

namespace tilework::io::detail {
namespace {

[[noreturn]] void on_png_error(png_structp png, png_const_charp cause) {
  static_cast<ErrorTrap*>(png_get_error_ptr(png))->fail("bad PNG: ", cause);
}

// Warnings concern ancillary chunks, which do not change the pixels.
void on_png_warning(png_structp /*png*/, png_const_charp /*cause*/) {}

void read_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  auto* file = static_cast<std::FILE*>(png_get_io_ptr(png));
  if (std::fread(bytes, 1, count, file) != count) png_error(png, cut_off);
}

void append_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
    return;
  } catch (const std::bad_alloc&) {  // reported below, since a jump must not leave a handler
  }
  png_error(png, "out of memory");
}

template <bool Reading>
struct PngSession {
  ErrorTrap trap;
  png_structp png = (Reading ? png_create_read_struct : png_create_write_struct)(
      PNG_LIBPNG_VER_STRING, &trap, on_png_error, on_png_warning);
  png_infop info = png_create_info_struct(png);

  PngSession() {
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours have the clearer message
  }
  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;
  ~PngSession() {
    if constexpr (Reading) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  [[nodiscard]] RasterShape shape() const {
    return {png_get_image_height(png, info), png_get_image_width(png, info),
            png_get_channels(png, info)};
  }
};

}  // namespace

Raster decode_png(std::FILE* file) {
  PngSession<true> session;
  png_structp png = session.png;
  png_set_read_fn(png, file, read_png_bytes);
  int passes = 0;
  session.trap.run([&] {
    png_read_info(png, session.info);
    require_within_limits(session.shape());
    png_set_expand(png);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, session.info);
  });
  Raster raster = start_raster(session.shape(), png_get_bit_depth(png, session.info) == 16);
  // The last row comes with the pixels' checksums, so nothing after it is needed.
  session.trap.run([&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t row = 0; row < raster.rows; ++row) {
        png_read_row(png, row_to_fill(raster, row), nullptr);
      }
    }
  });
  return raster;
}

std::string encode_png(const Raster& raster, const Threads& threads) {
  constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                    PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const std::vector<std::string> parts = std::visit(
      [&](const auto& samples) { return png_pixels(raster, samples, threads); }, raster.samples);
  constexpr std::size_t around_chunk = 12;
  std::size_t size = 64;  // The header and the end.
  for (const std::string& part : parts) size += part.size() + around_chunk;
  std::string bytes;
  bytes.reserve(size);
  PngSession<false> session;
  png_structp png = session.png;
  png_set_write_fn(png, &bytes, append_png_bytes, [](png_structp /*png*/) {});
  const auto write_chunk = [&](const char* name, std::string_view data) {
    png_write_chunk(png, reinterpret_cast<png_const_bytep>(name),
                    reinterpret_cast<png_const_bytep>(data.data()), data.size());
  };
  session.trap.run([&] {
    png_set_IHDR(png, session.info, static_cast<png_uint_32>(raster.columns),
                 static_cast<png_uint_32>(raster.rows), static_cast<int>(raster.bits()),
                 colour_types.at(raster.channels - 1), PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, session.info);
    for (const std::string& part : parts) write_chunk("IDAT", part);
    write_chunk("IEND", "");
  });
  return bytes;
}

}  // namespace tilework::io::detail

#else

namespace tilework::io::detail {

constexpr const char* no_png = "this build has no PNG support; install libpng and build again";

Raster decode_png(std::FILE* /*file*/) { throw std::runtime_error(no_png); }
std::string encode_png(const Raster& /*raster*/, const Threads& /*threads*/) {
  throw std::runtime_error(no_png);
}

}  // namespace tilework::io::detail

#endif
