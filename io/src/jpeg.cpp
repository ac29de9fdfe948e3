// JPEG, through libjpeg or libjpeg-turbo.
#include "codecs.hpp"

#ifdef TILEWORK_HAS_JPEG
#include <jpeglib.h>
// jerror.h needs jpeglib.h first.
#include <jerror.h>

#include <algorithm>
#include <array>
#include <span>

namespace tilework::io::detail {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

struct JpegSession {
  std::string bytes;
  ErrorTrap trap;
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  bool ran_out_of_bytes = false;

  explicit JpegSession(std::FILE* file) : bytes(read_to_end(file)) {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = this;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() { jpeg_destroy_decompress(&jpeg); }

  [[noreturn]] static void on_error(j_common_ptr jpeg) {
    auto& session = *static_cast<JpegSession*>(jpeg->client_data);
    if (jpeg->err->msg_code == JERR_NO_SOI) session.trap.fail("", unknown_format);
    std::array<char, JMSG_LENGTH_MAX> cause{};
    jpeg->err->format_message(jpeg, cause.data());
    session.trap.fail("bad JPEG: ", session.ran_out_of_bytes ? cut_off : cause.data());
  }

  // libjpeg only warns when it makes pixels up, so its warnings are errors here, except for the
  // quirks of real cameras that lose nothing. When the bytes run out it supplies the end marker,
  // and warns again if that comes too early.
  static void on_message(j_common_ptr jpeg, int level) {
    if (level >= 0) return;
    auto& session = *static_cast<JpegSession*>(jpeg->client_data);
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_NOT_SEQUENTIAL || code == JWRN_JPEG_EOF;
    if (!harmless || session.ran_out_of_bytes) on_error(jpeg);
    if (code == JWRN_EXTRANEOUS_DATA && session.has_decoded_padding(jpeg->err->msg_parm.i[0])) {
      session.trap.fail("bad JPEG: ", "the file is cut off and padded");
    }
    session.ran_out_of_bytes = code == JWRN_JPEG_EOF;
  }

  // Padding decodes as well as any bytes, and then some of it is left over. Cameras pad whole scans
  // too, so what counts is whether it begins before the 8 bytes that libjpeg reads ahead.
  bool has_decoded_padding(std::size_t left_over) const {
    constexpr std::size_t telling_run = 16;
    const std::size_t position = bytes.size() - jpeg.src->bytes_in_buffer;
    if (jpeg.input_scan_number == 0 || position < left_over + telling_run) return false;
    const auto last =
        std::string_view(bytes).substr(position - left_over - telling_run, telling_run);
    return last.find_first_not_of(last[0]) == last.npos;
  }
};

// libjpeg does not warn of a file that ends between two scans, nor anywhere in arithmetic coding,
// which takes missing bytes for zeros.
bool is_known_to_be_whole(const jpeg_decompress_struct& jpeg) {
  const auto was_scanned = [](const jpeg_component_info& component) {
    return component.quant_table != nullptr;
  };
  const auto has_every_bit = [](const auto& missing_bits) {
    return std::ranges::count(missing_bits, 0) == DCTSIZE2;
  };
  if (jpeg.arith_code) return false;
  return jpeg.progressive_mode
             ? std::ranges::all_of(std::span(jpeg.coef_bits, jpeg.num_components), has_every_bit)
             : std::ranges::all_of(std::span(jpeg.comp_info, jpeg.num_components), was_scanned);
}

}  // namespace

Raster decode_jpeg(std::FILE* file) {
  JpegSession session(file);
  jpeg_decompress_struct& jpeg = session.jpeg;
  session.trap.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, reinterpret_cast<unsigned char*>(session.bytes.data()),
                 session.bytes.size());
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
    // Only on its way to the end marker does libjpeg find bytes that are left over.
    while (jpeg_input_complete(&jpeg) == FALSE) jpeg_consume_input(&jpeg);
  });
  if (session.ran_out_of_bytes && !is_known_to_be_whole(jpeg)) {
    throw std::runtime_error(std::string("bad JPEG: ") + cut_off);
  }
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    turn_upright(raster, exif_orientation(
                             {reinterpret_cast<const char*>(marker->data), marker->data_length}));
  }
  return raster;
}

}  // namespace tilework::io::detail

#else

tilework::io::Raster tilework::io::detail::decode_jpeg(std::FILE* /*file*/) {
  throw std::runtime_error("this build has no JPEG support; install libjpeg and build again");
}

#endif
