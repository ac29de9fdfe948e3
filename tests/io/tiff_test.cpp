// TIFF files: every way to store pixels, pages as volumes, and what bad files get.
#ifdef TILEWORK_HAS_TIFF
#include <tiffio.h>
#include <unistd.h>

#include <functional>
#include <map>
#include <tilework/io/volume.hpp>

#include "image_files.hpp"

namespace tilework::test {
namespace {

// Each tag has numbers, or else the bytes of a text.
using Tags = std::map<int, std::vector<std::uint32_t>>;

struct HandPage {
  Tags tags;
  std::string pixels = "ab";
};

std::string little_endian(std::size_t number, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += char(number >> (8 * i));
  return text;
}

// A file that owes nothing to libtiff. Unless its tags say otherwise, a page has 2x1 grey bytes.
std::string tiff_by_hand(std::vector<HandPage> pages) {
  const auto is_text = [](int tag) { return tag == TIFFTAG_IMAGEDESCRIPTION; };
  std::string bytes = "II*\0"s + little_endian(8, 4);
  for (HandPage& page : pages) {
    page.tags.insert({{TIFFTAG_IMAGEWIDTH, {2}},
                      {TIFFTAG_IMAGELENGTH, {1}},
                      {TIFFTAG_BITSPERSAMPLE, {8}},
                      {TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_MINISBLACK}},
                      {TIFFTAG_STRIPOFFSETS, {}},
                      {TIFFTAG_STRIPBYTECOUNTS, {std::uint32_t(page.pixels.size())}}});
    const std::size_t start = bytes.size() + 2 + 12 * page.tags.size() + 4;
    std::string rest;
    std::map<int, std::size_t> offsets;
    for (const auto& [tag, values] : page.tags) {
      if (values.size() < 2) continue;
      offsets[tag] = start + rest.size();
      for (const std::uint32_t value : values) rest += little_endian(value, is_text(tag) ? 1 : 4);
    }
    page.tags[TIFFTAG_STRIPOFFSETS] = {std::uint32_t(start + rest.size())};
    rest += page.pixels;
    bytes += little_endian(page.tags.size(), 2);
    for (const auto& [tag, values] : page.tags) {
      bytes += little_endian(tag, 2) + little_endian(is_text(tag) ? TIFF_ASCII : TIFF_LONG, 2) +
               little_endian(values.size(), 4) +
               little_endian(values.size() == 1 ? values[0] : offsets[tag], 4);
    }
    bytes += little_endian(&page == &pages.back() ? 0 : start + rest.size(), 4) + rest;
  }
  return bytes;
}

std::string one_page(const Tags& tags, const std::string& pixels = "ab") {
  return tiff_by_hand({{tags, pixels}});
}

Tags noted(const std::string& text) {
  return {{TIFFTAG_IMAGEDESCRIPTION, {text.c_str(), text.c_str() + text.size() + 1}}};
}

struct Storage {
  const char* mode;
  int compression;
  bool is_planar;
  bool is_tiled;
};

// RGB in strips of 16 rows or in tiles of 16x16.
template <class Samples>
void write_by_libtiff(const std::string& path, const io::Raster& raster, const Storage& storage) {
  constexpr std::size_t side = 16;
  const auto& samples = std::get<Samples>(raster.samples);
  TIFF* tiff = TIFFOpen(path.c_str(), storage.mode);
  const auto set = [&](int tag, int value) { TIFFSetField(tiff, tag, value); };
  set(TIFFTAG_IMAGEWIDTH, raster.columns);
  set(TIFFTAG_IMAGELENGTH, raster.rows);
  set(TIFFTAG_SAMPLESPERPIXEL, 3);
  set(TIFFTAG_BITSPERSAMPLE, raster.bits());
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
  set(TIFFTAG_COMPRESSION, storage.compression);
  set(TIFFTAG_PLANARCONFIG, storage.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  set(storage.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, side);
  if (storage.is_tiled) set(TIFFTAG_TILEWIDTH, side);
  TIFFWriteCheck(tiff, storage.is_tiled, "counting the pieces");

  const std::size_t width = storage.is_tiled ? side : raster.columns;
  const std::size_t step = storage.is_planar ? 1 : 3;
  std::map<std::uint32_t, Samples> pieces;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t y = i / 3 / raster.columns, x = i / 3 % raster.columns, c = i % 3;
    Samples& piece =
        pieces[storage.is_tiled ? TIFFComputeTile(tiff, x, y, 0, c) : TIFFComputeStrip(tiff, y, c)];
    piece.resize((storage.is_tiled ? side : y % side + 1) * width * step);
    piece[(y % side * width + x % width) * step + c % step] = samples[i];
  }
  const auto write = storage.is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  for (auto& [index, piece] : pieces)
    write(tiff, index, piece.data(), piece.size() * sizeof(piece[0]));
  TIFFClose(tiff);
}

struct TiffFiles : ImageFiles {
  std::vector<io::Raster> decode_volume(const std::vector<HandPage>& pages) const {
    return io::read_volume(folder.write("volume", tiff_by_hand(pages)));
  }

  void expect_no_volume(const std::vector<HandPage>& pages, const std::string& cause) const {
    EXPECT_THAT([&] { decode_volume(pages); },
                testing::ThrowsMessage<io::FileError>(testing::HasSubstr(cause)));
  }

  template <class Samples>
  void expect_read_from(const Storage& storage) const {
    const io::Raster raster = noise<Samples>({19, 35, 3});
    write_by_libtiff<Samples>(folder / "stored", raster, storage);
    EXPECT_EQ(io::read_image(folder / "stored"), raster)
        << storage.mode << storage.compression << storage.is_planar << storage.is_tiled;
  }
};

TEST_F(TiffFiles, AreReadHoweverTheyAreStored) {
  for (const char* mode : {"wl", "wb", "wl8", "wb8"}) {
    for (const int compression :
         {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
      for (int form = 0; form < 4; ++form) {
        expect_read_from<Bytes>({mode, compression, form % 2 == 1, form / 2 == 1});
        expect_read_from<Words>({mode, compression, form % 2 == 1, form / 2 == 1});
      }
    }
  }
}

TEST_F(TiffFiles, ThreadsGiveTheSamePagesAndErrors) {
  int runs = 0;
  const io::Threads five = five_threads(runs);
  std::vector pages(2, noise<Words>({150, 301, 4}));
  std::ranges::reverse(std::get<Words>(pages[1].samples));
  for (const std::size_t tile_side : {0, 48}) {
    io::write_volume(folder / "a.tif", pages, {true, tile_side});
    io::write_volume(folder / "b.tif", pages, {true, tile_side}, five);
    EXPECT_TRUE(folder.read("a.tif") == folder.read("b.tif"));
    EXPECT_EQ(io::read_volume(folder / "a.tif", five), pages);
    EXPECT_EQ(io::read_volume(folder / "a.tif", io::threads_of(Kokkos::DefaultExecutionSpace{})),
              pages);
  }
  EXPECT_EQ(runs, 8);
  std::string bytes = folder.read("a.tif");
  bytes[bytes.size() * 3 / 4] ^= 1;
  EXPECT_THAT([&] { io::read_volume(folder.write("a.tif", bytes), five); },
              testing::ThrowsMessage<io::FileError>(testing::HasSubstr("page 2: bad TIFF")));
}

TEST_F(TiffFiles, AreReadFromAPipe) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const std::string bytes = one_page({});
  ASSERT_EQ(write(ends[1], bytes.data(), bytes.size()), ssize_t(bytes.size()));
  close(ends[1]);
  EXPECT_EQ(io::read_image("/dev/fd/" + std::to_string(ends[0])), decode(bytes));
  close(ends[0]);
}

TEST_F(TiffFiles, SamplesGetTheirMeaning) {
  const Tags::value_type two_samples{TIFFTAG_SAMPLESPERPIXEL, {2}};
  const auto palette = [](const std::vector<std::uint32_t>& entries) {
    return one_page({{TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_PALETTE}},
                     {TIFFTAG_BITSPERSAMPLE, {1}},
                     {TIFFTAG_COLORMAP, entries}},
                    "\x80");
  };
  const std::pair<std::string, io::Raster> cases[] = {
      {one_page({{TIFFTAG_BITSPERSAMPLE, {16}}}, "\1\2\3\4"), {{1, 2, 1}, Words{513, 1027}}},
      {one_page({{TIFFTAG_BITSPERSAMPLE, {2}}}, "\x70"), {{1, 2, 1}, Bytes{85, 255}}},
      {one_page({{TIFFTAG_BITSPERSAMPLE, {12}}}, "\xff\xf5\x55"), {{1, 2, 1}, Words{65535, 21845}}},
      {one_page({two_samples,
                 {TIFFTAG_EXTRASAMPLES, {EXTRASAMPLE_UNASSALPHA}},
                 {TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_MINISWHITE}}},
                "\1\2\3\4"),
       {{1, 2, 2}, Bytes{254, 2, 252, 4}}},
      {one_page({two_samples, {TIFFTAG_EXTRASAMPLES, {EXTRASAMPLE_ASSOCALPHA}}}, "\x11\x33\0\0"s),
       {{1, 2, 2}, Bytes{85, 51, 0, 0}}},
      {one_page({{TIFFTAG_SAMPLESPERPIXEL, {4}}, {TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_RGB}}},
                "\1\2\3\4\5\6\7\10"),
       {{1, 2, 4}, Bytes{1, 2, 3, 4, 5, 6, 7, 8}}},
      {palette({257, 514, 771, 1028, 1285, 65535}), {{1, 2, 3}, Bytes{2, 4, 255, 1, 3, 5}}},
      {palette({256, 512, 768, 1024, 1280, 65280}), {{1, 2, 3}, Bytes{2, 4, 255, 1, 3, 5}}},
      {palette({1, 2, 3, 4, 5, 255}), {{1, 2, 3}, Bytes{2, 4, 255, 1, 3, 5}}},
      {palette({1, 2, 3, 4, 5, 1000}), {{1, 2, 3}, Words{2, 4, 1000, 1, 3, 5}}},
      {one_page({{TIFFTAG_BITSPERSAMPLE, {16}}, {TIFFTAG_ORIENTATION, {ORIENTATION_LEFTBOT}}},
                "\1\2\3\4"),
       {{2, 1, 1}, Words{1027, 513}}},
  };
  for (const auto& [bytes, raster] : cases) EXPECT_EQ(decode(bytes), raster);
}

TEST_F(TiffFiles, FromImageJKeepTheirValuesWhateverTheDisplay) {
  std::vector<std::uint32_t> blue(std::size_t{3} * 256);
  for (std::uint32_t i = 0; i < 256; ++i) blue[512 + i] = i * 256;
  const Tags inverted{{TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_MINISWHITE}}};
  const Tags coloured{{TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_PALETTE}}, {TIFFTAG_COLORMAP, blue}};
  const io::Raster stored{{1, 2, 1}, Bytes{'a', 'b'}};
  for (const Tags& display : {inverted, coloured}) {
    Tags first = noted("ImageJ=1.54f\nimages=2\n");
    first.insert(display.begin(), display.end());
    EXPECT_THAT(decode_volume({{first}, {display}}), testing::ElementsAre(stored, stored));
  }
}

TEST_F(TiffFiles, BadOnesNameTheCauseAndPrintNothing) {
  testing::internal::CaptureStderr();
  expect_refusal("Index of /", "not a PNG, JPEG, TIFF");
  expect_refusal(one_page({{TIFFTAG_SAMPLEFORMAT, {3}}, {TIFFTAG_BITSPERSAMPLE, {32}}}),
                 "floating-point samples of 32 bits");
  expect_refusal(one_page({{TIFFTAG_SAMPLEFORMAT, {2}}}), "with signed samples of 8 bits");
  expect_refusal(one_page({{TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_SEPARATED}}}), "CMYK");
  expect_refusal(one_page({{TIFFTAG_SAMPLESPERPIXEL, {2}}}, "abcd"), "2 channels that are not");
  expect_refusal(one_page({{TIFFTAG_COMPRESSION, {34712}}}), "compression 34712");
  expect_refusal(one_page({{TIFFTAG_SUBFILETYPE, {FILETYPE_MASK}}}), "only masks");
  expect_refusal(one_page({{TIFFTAG_SAMPLESPERPIXEL, {4}},
                           {TIFFTAG_PHOTOMETRIC, {PHOTOMETRIC_RGB}},
                           {TIFFTAG_EXTRASAMPLES, {EXTRASAMPLE_UNSPECIFIED}}},
                          "rgbxrgbx"),
                 "4 channels that are not");
  expect_refusal(one_page({{TIFFTAG_IMAGEWIDTH, {2'000'000'000}}}), "too large");
  expect_refusal(one_page({{TIFFTAG_IMAGELENGTH, {0}}}), "impossible size");
  for (const std::uint32_t compression :
       {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
    expect_refusal(one_page({{TIFFTAG_IMAGEWIDTH, {20'000}},
                             {TIFFTAG_IMAGELENGTH, {20'000}},
                             {TIFFTAG_COMPRESSION, {compression}}}),
                   "bad TIFF");
  }
  expect_refusal(one_page({{TIFFTAG_IMAGELENGTH, {2}}, {TIFFTAG_ROWSPERSTRIP, {1}}}),
                 "row 1 are missing");
  expect_only_the_end_spared(one_page(noted("a remark")) + "?", 1);

  io::write_image(folder / "a.tif", noise<Bytes>({9, 9, 1}), {.compressed = true});
  std::string bytes = folder.read("a.tif");
  expect_only_the_end_spared(bytes, 0);
  bytes[40] ^= 1;
  expect_refusal(bytes, "bad TIFF");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(TiffFiles, PagesAreAVolumeAndNeverAnImage) {
  const HandPage thumbnail{
      {{TIFFTAG_SUBFILETYPE, {FILETYPE_REDUCEDIMAGE}}, {TIFFTAG_IMAGEWIDTH, {1}}}, "t"};
  const io::Raster first{{1, 2, 1}, Bytes{'a', 'b'}}, second{{1, 2, 1}, Bytes{'c', 'd'}};
  EXPECT_THAT(decode_volume({{}, thumbnail, {{}, "cd"}, thumbnail}),
              testing::ElementsAre(first, second));
  EXPECT_EQ(decode(tiff_by_hand({thumbnail, {}})), first);
  const HandPage marked_as_reduced{{{TIFFTAG_SUBFILETYPE, {FILETYPE_REDUCEDIMAGE}}}};
  EXPECT_EQ(decode(tiff_by_hand({marked_as_reduced})), first);
  expect_refusal(tiff_by_hand({{}, marked_as_reduced}), "has 2 pages");
  EXPECT_THAT(io::read_volume(folder.write("a.pgm", "P5 2 1 255\nab")),
              testing::ElementsAre(first));
  const std::string three = tiff_by_hand({{}, {}, {}});
  expect_refusal(three, "has 3 pages");
  for (std::size_t size = 0; size < three.size(); ++size) {
    EXPECT_THROW(io::read_volume(folder.write("cut", three.substr(0, size))), io::FileError)
        << size;
  }
  expect_no_volume({{}, {}, {{{TIFFTAG_IMAGEWIDTH, {1}}}, "a"}}, "page 3 has 1x1 pixels");
  expect_no_volume({{}, {{{TIFFTAG_BITSPERSAMPLE, {16}}}, "abcd"}},
                   "page 2 has 2x1 pixels with 1 channel of 16 bits");
  expect_no_volume({{}, {{{TIFFTAG_SAMPLEFORMAT, {2}}}}}, "page 2: a TIFF with signed");
}

TEST_F(TiffFiles, StacksOfSeveralAxesAreNoVolume) {
  const auto six_pages = [](const std::string& note) {
    return std::vector<HandPage>(6, {noted(note)});
  };
  expect_no_volume(six_pages("ImageJ=1.54\nimages=6\nchannels=2\nslices=3\n"),
                   "2 channels x 3 slices");
  expect_no_volume(six_pages(R"(<OME><Pixels SizeC="1" SizeT="3" SizeZ="2"/></OME>)"),
                   "2 slices x 3 frames");
  expect_no_volume(six_pages(R"(<OME><Pixels SizeZ="3"/><Pixels SizeZ="3"/></OME>)"),
                   "as 3 slices");
  expect_no_volume(six_pages(R"({"shape": [3, 2, 1, 2]})"), "as 3 x 2,");
  for (const char* note : {"ImageJ=1.54\nimages=6\nframes=6\n", R"({"shape": [1, 6, 1, 2]})",
                           R"(<OME><Pixels SizeC="2" SizeZ="6"/></OME>)"}) {
    EXPECT_EQ(decode_volume(six_pages(note)).size(), 6) << note;
  }
  expect_no_volume({{noted("ImageJ=1.54\nimages=3\n"), "abcdef"}}, "3 planes behind one page");
  expect_no_volume({{{{33629, {1, 2, 3}}}, "abcdef"}}, "3 planes behind one page");
  const std::string split_off = one_page(noted("ImageJ=1.54\nimages=6\nslices=6\n"));
  EXPECT_EQ(decode(split_off).columns, 2);
}

TEST_F(TiffFiles, AreWrittenAsAsked) {
  for (const io::TiffOptions options : {io::TiffOptions{}, {true, 0}, {false, 16}, {true, 32}}) {
    for (std::size_t channels = 1; channels <= 4; ++channels) {
      for (const io::Raster& page :
           {noise<Bytes>({19, 35, channels}), noise<Words>({150, 301, channels})}) {
        io::write_image(folder / "a.TIF", page, options);
        EXPECT_EQ(io::read_image(folder / "a.TIF"), page);
      }
    }
    TIFF* tiff = TIFFOpen((folder / "a.TIF").c_str(), "r");
    std::uint16_t compression = 0;
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    EXPECT_EQ(compression != COMPRESSION_NONE, options.compressed);
    EXPECT_EQ(TIFFIsTiled(tiff) != 0, options.tile_side > 0);
    TIFFClose(tiff);
  }
  const io::Raster small = noise<Bytes>({2, 3, 1});
  EXPECT_THROW(io::write_image(folder / "b.tif", small, {.tile_side = 20}), io::FileError);
  EXPECT_THROW(io::write_volume(folder / "b.tif", {}), io::FileError);
  EXPECT_THROW(io::write_volume(folder / "b.png", std::vector{small, small}), io::FileError);
  EXPECT_THROW(io::write_volume(folder / "b.tif", std::vector{small, noise<Words>({2, 3, 1})}),
               io::FileError);
  EXPECT_EQ(folder.file_count(), 1);
}

TEST_F(TiffFiles, ViewsOfAnyLayoutSaveAndLoad) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<std::uint16_t***, Kokkos::LayoutLeft> cube("cube", 2, 3, 4);
  const auto host = Kokkos::create_mirror_view(cube);
  for (int i = 0; i < 24; ++i) host(i / 12, i / 4 % 3, i % 4) = 1000 + i;
  Kokkos::deep_copy(cube, host);
  const auto path = folder / "cube.tiff";
  io::save_volume(exec, path, cube);
  EXPECT_EQ(std::get<Words>(io::read_volume(path).at(1).samples).at(6), 1018);

  const auto stack = io::load_volume<std::uint16_t>(exec, path);
  const auto loaded = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, stack);
  ASSERT_EQ(loaded.size(), 24);
  for (int i = 0; i < 24; ++i) EXPECT_EQ(loaded(i / 12, i / 4 % 3, i % 4), 1000 + i);
  EXPECT_THROW(io::load_volume<std::uint8_t>(exec, path), io::FileError);
}

}  // namespace
}  // namespace tilework::test

#endif
