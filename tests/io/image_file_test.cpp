// Image files: each format against bytes made here, and what bad files get.
#include <zlib.h>

#include <functional>
#include <random>
#include <tilework/io/image.hpp>

#include "image_files.hpp"

#ifdef TILEWORK_HAS_JPEG
#include <jpeglib.h>
#endif

namespace tilework::test {

TEST_F(ImageFiles, PnmIsReadInEveryForm) {
  const io::Raster grey{{1, 2, 1}, Bytes{10, 255}};
  for (const auto& form : {"P5 2 1 255\n\n\xff"s, "P5\r\n2 1\r\n255\r\n\n\xff"s,
                           "P5\r2 1\r255\r\n\xff"s, "P5\n# note\n2\t1# more\n255\n\n\xff"s,
                           "P2\r\n2 1\r\n255\r\n10 255"s, "P2 2 1 51 2 51\n"s}) {
    EXPECT_EQ(decode(form), grey) << form;
  }
  EXPECT_EQ(decode("P6 1 1 65535\n\1\2\3\4\5\6"), (io::Raster{{1, 1, 3}, Words{258, 772, 1286}}));
  EXPECT_EQ(decode("P3 1 1 1023 0 341 1023"), (io::Raster{{1, 1, 3}, Words{0, 21845, 65535}}));
}

TEST_F(ImageFiles, BadFilesNameTheCause) {
  expect_refusal("", "empty");
  expect_refusal("GIF89a", "not a PNG, JPEG, TIFF, PGM or PPM");
  expect_refusal("\xef\xbb\xbfP2 1 1 1 1", "byte-order mark");
  expect_refusal("P5 0 4 255\n", "0x4 pixels is empty");
  expect_refusal("P5 -1 4 255\n", "width is not a whole number");
  expect_refusal("P5 99999999999999999999999 1 255\n", "width is too large");
  expect_refusal("P5 4294967296 4294967296 255\n", "too large");
  expect_refusal("P5 20000 20000 255\nab", "cut off");
  expect_refusal("P2 1 1 70000 1", "70000");
  expect_refusal("P2 1 1 9 10", "above the maximum");
  expect_only_the_end_spared("P6 1 2 255\nabcdef\n", 1);
  EXPECT_THROW(io::read_image(folder / "missing"), io::FileError);
  EXPECT_THROW(io::read_image(folder / "."), io::FileError);
}

TEST_F(ImageFiles, PnmIsWrittenOnlyWithoutLoss) {
  expect_round_trip<Bytes>("a.pgm", 1);
  expect_round_trip<Words>("a.PPM", 3);
  expect_round_trip<Words>("a.pnm", 1);
  io::write_image(folder / "a.ppm", {{1, 1, 1}, Bytes{'x'}});
  EXPECT_THROW(io::write_image(folder / "a.ppm", {{1, 1, 4}, Bytes(4)}), io::FileError);
  EXPECT_THROW(io::write_image(folder / "a.ppm", {{2, 1, 3}, Bytes(3)}), io::FileError);
  EXPECT_THROW(io::write_image(folder / "b.pgm", {{1, 1, 3}, Bytes(3)}), io::FileError);
  EXPECT_THROW(io::write_image(folder / "b.jpg", {{1, 1, 3}, Bytes(3)}), io::FileError);
  EXPECT_EQ(folder.read("a.ppm"), "P6\n1 1\n255\nxxx");
}

TEST_F(ImageFiles, ImagesLoadAndSave) {
  const Kokkos::DefaultExecutionSpace exec;
  const auto path = folder.write("in.ppm", "P6 2 2 255\nabcdefghijkl");
  io::save_image(exec, folder / "out.ppm",
                 io::load_image<std::uint8_t, 3>(exec, path).subrect(0, 1, 2, 1));
  EXPECT_EQ(folder.read("out.ppm"), "P6\n1 2\n255\ndefjkl");
  EXPECT_THAT(([&] { io::load_image<std::uint16_t, 1>(exec, path); }),
              testing::ThrowsMessage<io::FileError>(testing::HasSubstr("3 channels of 8 bits")));
}

#ifdef TILEWORK_HAS_PNG

std::string big_endian(std::size_t n) {
  return {char(n >> 24), char(n >> 16), char(n >> 8), char(n)};
}

std::string png_chunk(const std::string& name, const std::string& data) {
  const std::string body = name + data;
  const auto* bytes = reinterpret_cast<const Bytef*>(body.data());
  return big_endian(data.size()) + body + big_endian(crc32(0, bytes, body.size()));
}

// `form` is the bit depth, colour type, compression, filter and interlace method.
std::string png_file(std::size_t side, const std::string& form, const std::string& rows,
                     const std::string& chunks = "") {
  std::string packed(compressBound(rows.size()), '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(rows.data()), rows.size());
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", big_endian(side) + big_endian(side) + form) +
         chunks + png_chunk("IDAT", packed.substr(0, size)) + png_chunk("IEND", "");
}

TEST_F(ImageFiles, PngIsExpandedToWholeSamples) {
  EXPECT_EQ(decode(png_file(2, "\2\0\0\0\0"s, "\0\x10\0\xb0"s)),
            (io::Raster{{2, 2, 1}, Bytes{0, 85, 170, 255}}));
  EXPECT_EQ(decode(png_file(1, "\x10\4\0\0\0"s, "\0\1\2\3\4"s)),
            (io::Raster{{1, 1, 2}, Words{258, 772}}));
  EXPECT_EQ(decode(png_file(2, "\x8\0\0\0\1"s, "\0a\0b\0cd"s)),
            (io::Raster{{2, 2, 1}, Bytes{'a', 'b', 'c', 'd'}}));
  const std::string palette = png_chunk("PLTE", "abcdef") + png_chunk("tRNS", "xy");
  EXPECT_EQ(decode(png_file(1, "\x8\3\0\0\0"s, "\0\1"s, palette)),
            (io::Raster{{1, 1, 4}, Bytes{'d', 'e', 'f', 'y'}}));
}

TEST_F(ImageFiles, PngRoundTripsAndRefusesDamage) {
  for (std::size_t channels = 1; channels <= 4; ++channels) {
    expect_round_trip<Words>("a.png", channels);
    expect_round_trip<Bytes>("a.png", channels);
  }
  std::string bytes = folder.read("a.png");
  expect_only_the_end_spared(bytes, png_chunk("IEND", "").size());
  bytes[bytes.size() / 2] ^= 1;
  expect_refusal(bytes, "bad PNG");
  expect_refusal(png_file(2'000'000'000, "\x10\6\0\0\0"s, ""), "too large");
  expect_refusal(png_file(20'000, "\x8\0\0\0\0"s, "\0"s), "bad PNG");
}

TEST_F(ImageFiles, PngOfManyBandsIsTheSameOnAnyThreads) {
  int runs = 0;
  for (const io::Raster& raster : {noise<Words>({301, 211, 3}), noise<Bytes>({3, 140'000, 1}),
                                   io::Raster{{1024, 512, 1}, Bytes(1 << 19, 7)}}) {
    const std::string bytes = io::encode_image("a.png", raster, {}, five_threads(runs));
    EXPECT_TRUE(decode(bytes) == raster);
    EXPECT_TRUE(bytes == io::encode_image("a.png", raster));
  }
  EXPECT_EQ(runs, 3);
}

TEST_F(ImageFiles, PngNeedsItsPixelsAndTheirChecksumButNoEnd) {
  const std::string end = png_chunk("IEND", "");
  const std::string note = png_chunk("tEXt", "Title\0Late"s);
  for (std::string bytes :
       {png_file(2, "\x8\0\0\0\0"s, "\0ab\0cd"s), png_file(2, "\x8\0\0\0\1"s, "\0a\0b\0cd"s),
        png_file(1, "\x8\0\0\0\1"s, "\0a"s)}) {
    const std::size_t after_pixels = bytes.size() - end.size();
    expect_only_the_end_spared(bytes.insert(after_pixels, note), note.size() + end.size());
    bytes[after_pixels - 1] ^= 1;
    expect_refusal(bytes, "CRC error");
  }
}

#endif
#ifdef TILEWORK_HAS_JPEG

using JpegStep = std::function<void(jpeg_compress_struct&)>;

// A file of 24x16 pixels. `choose_form` runs before the header is written.
std::string jpeg_file(Bytes samples, const JpegStep& choose_form, const std::string& exif = "") {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* memory = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &memory, &size);
  jpeg.image_width = 24;
  jpeg.image_height = 16;
  jpeg.input_components = samples.size() / (24 * 16);
  jpeg.in_color_space = jpeg.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  choose_form(jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()),
                    exif.size());
  for (int y = 0; y < 16; ++y) {
    JSAMPROW row = &samples[y * 24 * jpeg.input_components];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string bytes(memory, memory + size);
  std::free(memory);
  return bytes;
}

// Grey blocks of 8x8 pixels, which JPEG keeps exactly: 0 40 80 above 120 160 200.
std::string jpeg_of_blocks(char orientation) {
  Bytes samples(24 * 16);
  for (int i = 0; i < 24 * 16; ++i) samples[i] = 40 * (i / 24 / 8 * 3 + i % 24 / 8);
  const std::string exif =
      orientation % 2 == 0
          ? "Exif\0\0MM\0*\0\0\0\x8\0\1\1\x12\0\3\0\0\0\1\0"s + orientation + "\0\0"s
          : "Exif\0\0II*\0\x8\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + "\0\0\0"s;
  const JpegStep best_quality = [](auto& jpeg) { jpeg_set_quality(&jpeg, 100, TRUE); };
  return jpeg_file(samples, best_quality, exif);
}

std::string jpeg_of_noise(const JpegStep& choose_form) {
  Bytes samples(24 * 16 * 3);
  std::generate(samples.begin(), samples.end(), std::mt19937());
  return jpeg_file(samples, choose_form);
}

constexpr std::size_t jpeg_end_marker = 2;

TEST_F(ImageFiles, JpegIsTurnedUpright) {
  const std::vector<std::string> blocks{"012/345/",  "210/543/",  "543/210/",  "345/012/",
                                        "03/14/25/", "30/41/52/", "52/41/30/", "25/14/03/"};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const io::Raster raster = decode(jpeg_of_blocks(orientation));
    std::string seen;
    for (std::size_t y = 0; y < raster.rows; y += 8, seen += '/') {
      for (std::size_t x = 0; x < raster.columns; x += 8) {
        seen += std::to_string(std::get<Bytes>(raster.samples)[y * raster.columns + x] / 40);
      }
    }
    EXPECT_EQ(seen, blocks[orientation - 1]);
  }
}

TEST_F(ImageFiles, JpegRefusesDamage) {
  std::string bytes = jpeg_of_blocks(1);
  expect_only_the_end_spared(bytes, jpeg_end_marker);
  expect_refusal(bytes.substr(0, bytes.size() - 5), "cut off");
  const std::size_t extents = bytes.find("\xff\xc0") + 5;
  expect_refusal(bytes.replace(extents, 4, "\xf0\0\xf0\0"s), "too large");
  expect_refusal(bytes.replace(extents, 4, "\x40\0\x40\0"s), "premature end");
}

TEST_F(ImageFiles, JpegNeedsEveryScanButNoEndMarker) {
  const jpeg_scan_info scan_for_each_channel[] = {
      {1, {0}, 0, 63, 0, 0}, {1, {1}, 0, 63, 0, 0}, {1, {2}, 0, 63, 0, 0}};
  const std::pair<const char*, JpegStep> forms[] = {
      {"baseline", [](auto&) {}},
      {"restarts", [](auto& jpeg) { jpeg.restart_interval = 1; }},
      {"progressive", [](auto& jpeg) { jpeg_simple_progression(&jpeg); }},
      {"three scans",
       [&](auto& jpeg) {
         jpeg.scan_info = scan_for_each_channel;
         jpeg.num_scans = 3;
       }},
  };
  for (const auto& [name, form] : forms) {
    SCOPED_TRACE(name);
    expect_only_the_end_spared(jpeg_of_noise(form), jpeg_end_marker);
  }
}

TEST_F(ImageFiles, JpegRefusesZerosInPlaceOfItsLastScan) {
  const std::string bytes = jpeg_of_noise([](auto& jpeg) { jpeg_simple_progression(&jpeg); });
  expect_refusal(bytes.substr(0, bytes.size() - 20) + std::string(4096, '\0'), "cut off");
}

TEST_F(ImageFiles, JpegThatIsCutAndPaddedIsRefused) {
  for (const JpegStep& form :
       {JpegStep([](auto&) {}), JpegStep([](auto& jpeg) { jpeg_simple_progression(&jpeg); })}) {
    const std::string bytes = jpeg_of_noise(form);
    const std::string pixels = bytes.substr(0, bytes.size() - jpeg_end_marker);
    for (const std::string& padding : {std::string(4096, '\0'), std::string(4096, ' ')}) {
      expect_refusal(pixels.substr(0, pixels.size() - 30) + padding, "cut off");
      expect_refusal(pixels.substr(0, pixels.size() - 30) + padding + "\xff\xd9", "bad JPEG");
      EXPECT_EQ(decode(pixels + padding + "\xff\xd9"), decode(bytes));
      EXPECT_EQ(decode(bytes + padding), decode(bytes));
    }
  }
}

#ifdef C_ARITH_CODING_SUPPORTED
TEST_F(ImageFiles, ArithmeticJpegNeedsItsEndMarker) {
  const std::string bytes = jpeg_of_noise([](auto& jpeg) { jpeg.arith_code = TRUE; });
  EXPECT_EQ(decode(bytes), decode(jpeg_of_noise([](auto&) {})));
  for (std::size_t size = 2; size + jpeg_end_marker < bytes.size(); ++size) {
    expect_refusal(bytes.substr(0, size), "cut off");
  }
}
#endif

#endif

}  // namespace tilework::test
