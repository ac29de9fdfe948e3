// JPEG, through libjpeg or libjpeg-turbo.
#include "codecs.hpp"

#ifdef TILEWORK_HAS_JPEG
#include <jpeglib.h>
// jerror.h needs jpeglib.h first.
#include <jerror.h>

#include <array>

namespace tilework::io::detail {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

[[noreturn]] void on_jpeg_error(j_common_ptr jpeg) {
  auto* trap = static_cast<ErrorTrap*>(jpeg->client_data);
  if (jpeg->err->msg_code == JERR_NO_SOI) trap->fail("", unknown_format);
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) trap->fail("bad JPEG: ", cut_off);
  std::array<char, JMSG_LENGTH_MAX> cause{};
  jpeg->err->format_message(jpeg, cause.data());
  trap->fail("bad JPEG: ", cause.data());
}

// libjpeg only warns when it makes pixels up, so its warnings are errors here, except for the
// quirks of real cameras that lose nothing.
void on_jpeg_message(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  const bool harmless =
      code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !harmless) on_jpeg_error(jpeg);
}

struct JpegSession {
  ErrorTrap trap;
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};

  JpegSession() {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &trap;
    errors.error_exit = on_jpeg_error;
    errors.emit_message = on_jpeg_message;
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() { jpeg_destroy_decompress(&jpeg); }
};

}  // namespace

Raster decode_jpeg(std::FILE* file) {
  JpegSession session;
  jpeg_decompress_struct& jpeg = session.jpeg;
  session.trap.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, file);
    jpeg_save_markers(&jpeg, exif_marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
  });
  if (jpeg.out_color_space != JCS_GRAYSCALE && jpeg.out_color_space != JCS_RGB) {
    throw std::runtime_error("a CMYK JPEG cannot be read; save it as RGB or grey");
  }
  Raster raster = start_raster(
      {jpeg.image_height, jpeg.image_width, static_cast<std::size_t>(jpeg.num_components)}, false);
  session.trap.run([&] {
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      JSAMPROW row = row_to_fill(raster, jpeg.output_scanline);
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
  });
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    apply_exif_orientation({reinterpret_cast<const char*>(marker->data), marker->data_length},
                           raster);
  }
  return raster;
}

}  // namespace tilework::io::detail

#else

tilework::io::Raster tilework::io::detail::decode_jpeg(std::FILE* /*file*/) {
  throw std::runtime_error("this build has no JPEG support; install libjpeg and build again");
}

#endif
