// The fixture of the tests of image files.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <support/temporary_folder.hpp>
#include <tilework/io/image_file.hpp>

#include "lent_threads.hpp"

namespace tilework::test {

using namespace std::string_literals;
using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint16_t>;

template <class Samples>
io::Raster noise(const io::RasterShape& shape) {
  Samples samples(shape.rows * shape.columns * shape.channels);
  std::generate(samples.begin(), samples.end(), std::mt19937(shape.channels));
  return {shape, samples};
}

struct ImageFiles : testing::Test {
  TemporaryFolder folder;

  io::Raster decode(const std::string& bytes) const {
    return io::read_image(folder.write("image", bytes));
  }

  void expect_refusal(const std::string& bytes, const std::string& cause) const {
    EXPECT_THAT([&] { decode(bytes); },
                testing::ThrowsMessage<io::FileError>(testing::HasSubstr(cause)));
  }

  /// The file must lose nothing with its last `spare` bytes, and be refused without any more.
  void expect_only_the_end_spared(const std::string& bytes, std::size_t spare) const {
    for (std::size_t size = 0; size + spare < bytes.size(); ++size) {
      EXPECT_THROW(decode(bytes.substr(0, size)), io::FileError) << size;
    }
    for (std::size_t lost = 1; lost <= spare; ++lost) {
      EXPECT_EQ(decode(bytes.substr(0, bytes.size() - lost)), decode(bytes)) << lost;
    }
  }

  template <class Samples>
  void expect_round_trip(const char* name, std::size_t channels) const {
    const io::Raster raster = noise<Samples>({5, 7, channels});
    io::write_image(folder / name, raster);
    EXPECT_EQ(io::read_image(folder / name), raster) << name << channels;
  }
};

}  // namespace tilework::test
