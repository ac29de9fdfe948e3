// tilework-image as users run it: each step against a plain reference or a known scene.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <support/temporary_folder.hpp>
#include <tilework/io/image_file.hpp>

namespace tilework::test {
namespace {

using io::Raster;
using Scene = std::function<double(int y, int x, int c)>;

template <class T = std::uint8_t>
Raster render(int rows, int columns, int channels, const Scene& scene) {
  std::vector<T> samples(std::size_t(rows) * columns * channels);
  for (int i = 0; i < rows * columns * channels; ++i) {
    samples[i] =
        T(std::lround(scene(i / channels / columns, i / channels % columns, i % channels)));
  }
  return {{std::size_t(rows), std::size_t(columns), std::size_t(channels)}, samples};
}

// The border is "replicate".
int at(const Raster& raster, int y, int x, int c = 0) {
  const std::size_t row = std::clamp<int>(y, 0, raster.rows - 1);
  const std::size_t column = std::clamp<int>(x, 0, raster.columns - 1);
  const std::size_t index = (row * raster.columns + column) * raster.channels + c;
  return std::visit([&](const auto& samples) -> int { return samples[index]; }, raster.samples);
}

template <class T = std::uint8_t>
Raster noise(int rows, int columns, int channels) {
  std::mt19937 random(rows);
  return render<T>(rows, columns, channels, [&](int, int, int) { return T(random()); });
}

Raster grey_row(const std::vector<std::uint8_t>& row) { return {{1, row.size(), 1}, row}; }

double waves(double y, double x) {
  return 128 + 40 * std::sin(x / 9 + std::sin(y / 13)) + 40 * std::cos(y / 7 + x / 31) +
         20 * std::sin(x / 2.3) * std::cos(y / 2.9);
}

// The share of the pixels at least `margin` from the edge that pass.
double share(const Raster& raster, int margin, const std::function<bool(int, int)>& passes) {
  double passed = 0, all = 0;
  for (int y = margin; y + margin < int(raster.rows); ++y) {
    for (int x = margin; x + margin < int(raster.columns); ++x, ++all) passed += passes(y, x);
  }
  return passed / all;
}

struct TileworkImage : testing::Test {
  TemporaryFolder folder;

  int run(const std::string& arguments) const {
    const std::string command = "cd '" + (folder / "").string() +
                                "' && PATH='" PROGRAM_FOLDER "':$PATH tilework-image " + arguments +
                                " >log 2>&1";
    const int status = std::system(command.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  Raster apply(const Raster& input, const std::string& steps) const {
    const std::string extension = input.channels % 2 == 0 ? ".png" : ".pnm";
    io::write_image(folder / ("in" + extension), input);
    EXPECT_EQ(run("in" + extension + " out" + extension + " " + steps), 0) << folder.read("log");
    return io::read_image(folder / ("out" + extension));
  }

  template <class T>
  void expect_window_steps() const {
    const Raster in = noise<T>(23, 37, 3);
    const auto of_windows = [&](int size, const std::function<double(const std::vector<int>&)>& f) {
      return render<T>(23, 37, 3, [&](int y, int x, int c) {
        std::vector<int> values(size * size);
        for (int i = 0; i < size * size; ++i) {
          values[i] = at(in, y + i / size - size / 2, x + i % size - size / 2, c);
        }
        std::sort(values.begin(), values.end());
        return f(values);
      });
    };
    EXPECT_EQ(apply(in, "erode:3"), of_windows(3, [](auto& v) { return v.front(); }));
    EXPECT_EQ(apply(in, "dilate:9"), of_windows(9, [](auto& v) { return v.back(); }));
    EXPECT_EQ(apply(in, "median:5"), of_windows(5, [](auto& v) { return v[12]; }));
    const int largest = sizeof(T) == 1 ? 31 : 7;
    EXPECT_EQ(apply(in, "median:" + std::to_string(largest)),
              of_windows(largest, [](auto& v) { return v[v.size() / 2]; }));
    const Raster box = apply(in, "box:15");
    const Raster mean =
        of_windows(15, [](auto& v) { return std::accumulate(v.begin(), v.end(), 0.0) / 225; });
    const int rounding = sizeof(T) - 1;  // 16-bit sums are divided in floats
    for (int c = 0; c < 3; ++c) {
      const auto is_near = [&](int y, int x) {
        return std::abs(at(box, y, x, c) - at(mean, y, x, c)) <= rounding;
      };
      EXPECT_EQ(share(mean, 0, is_near), 1);
    }
  }
};

TEST_F(TileworkImage, WindowStepsKeepTheDepthAndChannels) {
  expect_window_steps<std::uint8_t>();
  expect_window_steps<std::uint16_t>();
}

TEST_F(TileworkImage, StepsRunInOrderUnderTheBorder) {
  const Raster row = render(1, 4, 3, [](int, int x, int) { return x == 0 ? 160 : 0; });
  EXPECT_EQ(apply(row, "grey gaussian:3"), grey_row({120, 40, 0, 0}));
  EXPECT_EQ(apply(row, "grey gaussian:3 --border reflect101"), grey_row({80, 40, 0, 0}));
  EXPECT_EQ(apply(row, "--border wrap grey gaussian:3"), grey_row({80, 40, 0, 40}));
  EXPECT_EQ(apply(row, "grey gaussian:3 --border constant"), grey_row({40, 20, 0, 0}));
  EXPECT_EQ(apply(row, "grey pyr_down --border reflect"), grey_row({100, 10}));
  EXPECT_EQ(apply(grey_row({7, 8, 9, 9}), "equalize"), grey_row({0, 85, 255, 255}));
}

TEST_F(TileworkImage, ResizesByEachMethod) {
  EXPECT_EQ(apply(grey_row({0, 1, 2, 3, 4}), "resize:3x1,nearest"), grey_row({0, 2, 4}));
  EXPECT_EQ(apply(grey_row({0, 100}), "resize:4x1"), grey_row({0, 25, 75, 100}));
  EXPECT_EQ(apply(grey_row({90, 0, 0, 0, 60, 0}), "resize:2x1,linear"), grey_row({0, 60}));
  EXPECT_EQ(apply(grey_row({90, 0, 0, 0, 60, 0}), "resize:2x1,area"), grey_row({30, 20}));
  EXPECT_EQ(io::RasterShape(apply(noise<std::uint16_t>(9, 7, 3), "resize:4x11")),
            (io::RasterShape{11, 4, 3}));
}

#ifdef TILEWORK_HAS_PNG
TEST_F(TileworkImage, AveragesAreWeightedByAlpha) {
  const auto beside_clear_green = [](int white) {
    return [=](int, int x, int c) { return (x < 19 ? c == 0 || c == 3 : c == 1) ? white : 0; };
  };
  for (const Raster& in : {render(20, 40, 4, beside_clear_green(255)),
                           render<std::uint16_t>(20, 40, 4, beside_clear_green(65535))}) {
    for (const char* step : {"gaussian:5", "gaussian:31", "box:4", "box:61", "pyr_down", "pyramid",
                             "resize:7x9,area", "resize:93x31", "diffusion:9,1000"}) {
      const Raster out = apply(in, step);
      const auto is_red_or_clear = [&](int y, int x) {
        return at(out, y, x, 3) == 0 ||
               (at(out, y, x, 0) == at(in, 0, 0, 0) && at(out, y, x, 1) == 0);
      };
      EXPECT_EQ(share(out, 0, is_red_or_clear), 1) << step;
      EXPECT_GT(at(out, 0, 0, 3), 0) << step;
    }
    EXPECT_EQ(apply(in, "box:1"), in);
  }
  const Raster two{{1, 2, 2}, std::vector<std::uint8_t>{200, 150, 40, 50}};
  EXPECT_EQ(apply(two, "resize:1x1,area"),
            (Raster{{1, 1, 2}, std::vector<std::uint8_t>{160, 100}}));
  apply(two, "label --regions r.csv");
  EXPECT_THAT(folder.read("r.csv"), testing::EndsWith("\n1,2,0,0,2,1,0.5,0,160\n"));
  EXPECT_EQ(apply({{1, 2, 2}, std::vector<std::uint8_t>{200, 0, 200, 255}}, "threshold:9"),
            grey_row({0, 255}));
}
#endif

TEST_F(TileworkImage, ObjectsAreLabelledAndMeasuredInTheInput) {
  const auto words = [](const std::vector<std::uint16_t>& all) { return Raster{{3, 4, 1}, all}; };
  const Raster in = words({900, 901, 7, 950, 8, 9, 999, 7, 7, 7, 8, 9});
  const std::string header = "label,area,left,top,width,height,centroid_x,centroid_y,mean\n";
  EXPECT_EQ(apply(in, "threshold:950"), words({0, 0, 0, 0, 0, 0, 65535, 0, 0, 0, 0, 0}));
  EXPECT_EQ(apply(in, "otsu label:4 --regions r.csv"), words({1, 1, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0}));
  EXPECT_EQ(folder.read("r.csv"),
            header + "1,2,0,0,2,1,0.5,0,900.5\n2,1,3,0,1,1,3,0,950\n3,1,2,1,1,1,2,1,999\n");
  apply(in, "otsu label erode:3 --regions r.csv");
  EXPECT_EQ(folder.read("r.csv"), header + "1,4,0,0,4,2,1.5,0.25,937.5\n");
  apply(in, "threshold:1000 label --regions r.csv");
  EXPECT_EQ(folder.read("r.csv"), header);
  apply(grey_row({0, 0, 10, 30}), "resize:2x1,nearest label --regions r.csv");
  EXPECT_EQ(folder.read("r.csv"), header + "1,1,1,0,1,1,1,0,20\n");
}

#ifdef TILEWORK_HAS_TIFF
TEST_F(TileworkImage, TakesATiffButNotItsFirstPageOfSeveral) {
  const Raster page =
      render<std::uint16_t>(300, 400, 1, [](int y, int x, int) { return y * 99 + x; });
  io::write_image(folder / "one.tif", page, {.compressed = true, .tile_side = 64});
  ASSERT_EQ(run("one.tif plain.tif"), 0);
  ASSERT_EQ(run("plain.tif small.tiff --compress"), 0);
  EXPECT_EQ(io::read_image(folder / "small.tiff"), page);
  EXPECT_LT(folder.read("small.tiff").size(), folder.read("plain.tif").size() / 10);
  io::write_volume(folder / "two.tif", std::vector{page, page});
  EXPECT_EQ(run("two.tif out.png otsu"), 2);
  EXPECT_THAT(folder.read("log"), testing::HasSubstr("has 2 pages"));
}
#endif

TEST_F(TileworkImage, EdgesAndCornersOfASquare) {
  const Raster square = render(
      40, 40, 1, [](int y, int x, int) { return y >= 10 && y < 30 && x >= 10 && x < 30 ? 90 : 0; });
  const Raster edges = apply(square, "edges");
  EXPECT_EQ(at(edges, 20, 10), 240);  // 4 x (90 - 30)
  EXPECT_EQ(at(edges, 20, 20), 0);
  const Raster canny = apply(square, "canny:72,256");
  EXPECT_EQ(at(canny, 20, 9) + at(canny, 20, 10), 255);
  EXPECT_EQ(at(canny, 20, 20), 0);
  const Raster marked = apply(square, "harris");
  EXPECT_EQ(at(marked, 10, 10) + at(marked, 10, 29) + at(marked, 29, 10) + at(marked, 29, 29),
            4 * 255);
  EXPECT_NEAR(1600 * share(marked, 0, [&](int y, int x) { return at(marked, y, x) == 255; }),
              4 * 13, 0.1);
}

TEST_F(TileworkImage, DiffusionRemovesNoiseAndKeepsAnEdge) {
  const Raster grain = noise(30, 40, 1);
  const auto level = [](int x) { return x < 20 ? 50 : 200; };
  const Raster out = apply(
      render(30, 40, 1, [&](int y, int x, int) { return level(x) + at(grain, y, x) % 17 - 8; }),
      "diffusion");
  EXPECT_GT(share(out, 0, [&](int y, int x) { return std::abs(at(out, y, x) - level(x)) <= 3; }),
            0.99);
}

TEST_F(TileworkImage, DemosaicFollowsStripesInEitherDirection) {
  for (const bool is_upright : {false, true}) {
    const Scene stripes = [&](int y, int x, int c) {
      return (is_upright ? x : y) % 5 * 30 + 40 * c;
    };
    const Raster mosaic =
        render(15, 17, 1, [&](int y, int x, int) { return stripes(y, x, y % 2 + x % 2); });
    EXPECT_EQ(apply(mosaic, "demosaic"), render(15, 17, 3, stripes));
  }
}

TEST_F(TileworkImage, StereoFindsAKnownDisparity) {
  const Raster left = noise(40, 90, 1);
  io::write_image(folder / "a,b.pgm",
                  render(40, 90, 1, [&](int y, int x, int) { return at(left, y, x + 7); }));
  const Raster depth = apply(left, "stereo:a,b.pgm,20");
  EXPECT_EQ(share(depth, 12, [&](int y, int x) { return at(depth, y, x) == 7 * 256; }), 1);
}

TEST_F(TileworkImage, FlowRecoversAKnownShiftAndRestsWhereFlat) {
  io::write_image(folder / "next.pgm",
                  render(120, 140, 1, [](int y, int x, int) { return waves(y + 2.25, x - 5.5); }));
  const Raster flow =
      apply(render(120, 140, 1, [](int y, int x, int) { return waves(y, x); }), "flow:next.pgm");
  const auto is_near = [&](int y, int x) {
    return std::hypot((at(flow, y, x, 0) - 32768) / 64.0 - 5.5,
                      (at(flow, y, x, 1) - 32768) / 64.0 + 2.25) < 0.15;
  };
  EXPECT_GT(share(flow, 8, is_near), 0.99);
  EXPECT_EQ(apply(render(3, 2, 1, [](int, int, int) { return 9; }), "flow:in.pnm"),
            render<std::uint16_t>(3, 2, 3, [](int, int, int c) { return c < 2 ? 32768 : 1; }));
}

TEST_F(TileworkImage, PyramidHoldsEachLevel) {
  const Raster in = noise(21, 13, 1);
  const Raster quarter = apply(in, "pyr_down pyr_down");
  const Raster sheet = apply(in, "pyramid:2");
  EXPECT_EQ(io::RasterShape(sheet), (io::RasterShape{21, 20, 1}));
  EXPECT_EQ(render(21, 13, 1, [&](int y, int x, int) { return at(sheet, y, x); }), in);
  EXPECT_EQ(render(6, 4, 1, [&](int y, int x, int) { return at(sheet, y + 11, x + 13); }), quarter);
}

TEST_F(TileworkImage, BadInputNamesTheCauseAndKeepsTheOutput) {
  folder.write("in.ppm", "P6 1 1 255\nabc");
  folder.write("wide.pgm", "P5 2 1 255\nab");
  folder.write("cut.pgm", "P5 9 9 255\nab");
  folder.write("huge.pgm", "P5 900000 900000 255\nab");
  io::write_image(folder / "dots.pgm", render<std::uint16_t>(512, 512, 1, [](int y, int x, int) {
                    return y % 2 * (x % 2);
                  }));
  folder.write("out.pgm", "precious");
  folder.write("r.csv", "dear");
  for (const auto& [arguments, cause] :
       {std::pair{"cut.pgm out.pgm grey", "cut off"},
        {"huge.pgm out.pgm grey", "too large"},
        {"none.pgm out.pgm grey", "No such file"},
        {"in.ppm out.jpg grey", "must end in .png"},
        {"in.ppm out.pgm box:3", "cannot hold a colour"},
        {"in.ppm out.pgm gray", "steps are grey"},
        {"in.ppm out.pgm gaussian", "SIZE is missing"},
        {"in.ppm out.pgm gaussian:4", "must be odd"},
        {"in.ppm out.pgm box:3.5", "whole number"},
        {"in.ppm out.pgm grey:1", "one too many"},
        {"in.ppm out.pgm canny:9,nan", "HIGH is 'nan'"},
        {"in.ppm out.pgm demosaic", "has 3"},
        {"in.ppm out.pgm stereo:wide.pgm", "2x1 pixels"},
        {"in.ppm out.pgm resize:9", "H is missing"},
        {"in.ppm out.pgm resize:0x9", "W is '0'"},
        {"in.ppm out.pgm resize:9x9,cubic", "linear or area"},
        {"in.ppm out.pgm resize:99999x99999", "at most"},
        {"in.ppm out.pgm threshold:256", "has 8 bits"},
        {"in.ppm out.pgm label:6", "must be 4 or 8"},
        {"dots.pgm out.pgm median:9", "above 7"},
        {"dots.pgm out.pgm label --regions r.csv", "65536 components"},
        {"in.ppm out.pgm otsu --regions r.csv", "needs the step label"},
        {"in.ppm out.pgm label --regions ./out.pgm", "its own"},
        {"in.ppm out.pgm label --regions in.ppm", "its own"},
        {"in.ppm out.pgm label --regions no/r.csv", "No such file"},
        {"in.ppm out.pgm label --regions /dev/full", "No space"},
        {"in.ppm out.pgm label harris --regions r.csv", "cannot hold"},
        {"in.ppm out.pgm --border edge", "reflect101"},
        {"in.ppm out.pgm grey --backend tpu", "not built"}}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(folder.read("log"), testing::HasSubstr(cause));
  }
  EXPECT_EQ(folder.read("out.pgm"), "precious");
  EXPECT_EQ(folder.read("r.csv"), "dear");
}

struct TileworkImageData : TileworkImage {
  const std::filesystem::path data = TILEWORK_TEST_DATA;

  void SetUp() override {
    if (!std::filesystem::exists(data / "photos")) GTEST_SKIP() << "TILEWORK_TEST_DATA is not set";
  }
};

TEST_F(TileworkImageData, StereoMeetsMiddleburysGroundTruth) {
  const std::string scene = data / "photos/motorcycle_";
  const Raster depth = apply(io::read_image(scene + "left.png"), "'stereo:" + scene + "right.png'");
  const Raster truth = io::read_image(scene + "disparity.png");
  const double known = share(truth, 0, [&](int y, int x) { return at(truth, y, x) != 0; });
  const double right = share(truth, 0, [&](int y, int x) {
    return at(truth, y, x) != 0 && std::abs(at(truth, y, x) - at(depth, y, x)) <= 2 * 256;
  });
  EXPECT_GT(right / known, 0.735);
}

TEST_F(TileworkImageData, PngSuitePassesThroughUnchanged) {
  for (const auto& file : std::filesystem::directory_iterator(data / "pngsuite")) {
    ASSERT_EQ(run(std::string("'") + file.path().string() + "' out.png box:1"), 0)
        << folder.read("log");
    EXPECT_EQ(io::read_image(folder / "out.png"), io::read_image(file.path())) << file;
  }
}

}  // namespace
}  // namespace tilework::test
