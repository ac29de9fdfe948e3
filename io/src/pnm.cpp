// PGM and PPM: binary or plain to read, binary to write.
#include <cctype>
#include <limits>

#include "codecs.hpp"

namespace tilework::io::detail {
namespace {

class PnmReader {
 public:
  explicit PnmReader(std::FILE* file) : file_(file) {}

  Raster read() {
    next();
    const int kind = next();
    if (kind != '2' && kind != '3' && kind != '5' && kind != '6') {
      throw std::runtime_error(unknown_format);
    }
    plain_ = kind < '5';
    const std::size_t columns = number("width");
    const std::size_t rows = number("height");
    maximum_ = number("maximum value");
    if (maximum_ == 0 || maximum_ > 65535) {
      fail("the maximum value " + std::to_string(maximum_) + " is outside 1 to 65535");
    }
    // One whitespace ends the header. Where its lines end in CRLF, so does the last.
    if (last_ == '\r' && saw_crlf_ && next() != '\n') fail("the header mixes line endings");

    const std::size_t channels = kind == '3' || kind == '6' ? 3 : 1;
    Raster raster = start_raster({rows, columns, channels}, maximum_ > 255);
    for (std::size_t row = 0; row < rows; ++row) {
      unsigned char* memory = row_to_fill(raster, row);
      if (maximum_ > 255) {
        read_row(reinterpret_cast<std::uint16_t*>(memory), columns * channels);
      } else {
        read_row(memory, columns * channels);
      }
    }
    return raster;
  }

 private:
  [[noreturn]] static void fail(const std::string& cause) {
    throw std::runtime_error("bad PGM or PPM: " + cause);
  }

  int next() {
    const int before = last_;
    last_ = std::getc(file_);
    saw_crlf_ = saw_crlf_ || (before == '\r' && last_ == '\n');
    return last_;
  }

  void skip_comment() {
    if (last_ != '#') return;
    while (last_ != '\n' && last_ != '\r' && last_ != EOF) next();
  }

  // Reads a decimal number and the character that ends it.
  std::size_t number(const char* name) {
    do {
      next();
      skip_comment();
    } while (std::isspace(last_) != 0);
    if (last_ == EOF) fail(cut_off);
    std::size_t value = 0;
    for (; std::isdigit(last_) != 0; next()) {
      if (value > std::numeric_limits<std::size_t>::max() / 16) {
        fail(std::string("the ") + name + " is too large");
      }
      value = value * 10 + static_cast<std::size_t>(last_ - '0');
    }
    skip_comment();
    if (last_ != EOF && std::isspace(last_) == 0) {
      fail(std::string("the ") + name + " is not a whole number");
    }
    return value;
  }

  template <class Sample>
  void read_row(Sample* samples, std::size_t count) {
    constexpr std::size_t full = std::numeric_limits<Sample>::max();
    if (!plain_ && std::fread(samples, sizeof(Sample), count, file_) != count) fail(cut_off);
    if (!plain_ && maximum_ == 255) return;
    for (std::size_t i = 0; i < count; ++i) {
      const auto* bytes = reinterpret_cast<const unsigned char*>(samples + i);
      const std::size_t stored = sizeof(Sample) == 1 ? bytes[0] : bytes[0] * 256U + bytes[1];
      const std::size_t value = plain_ ? number("sample") : stored;
      if (value > maximum_) {
        fail("the sample " + std::to_string(value) + " is above the maximum value " +
             std::to_string(maximum_));
      }
      samples[i] =
          static_cast<Sample>(maximum_ == full ? value : (value * full + maximum_ / 2) / maximum_);
    }
  }

  std::FILE* file_;
  int last_ = 0;
  bool saw_crlf_ = false;
  bool plain_ = false;
  std::size_t maximum_ = 0;
};

}  // namespace

Raster decode_pnm(std::FILE* file) { return PnmReader(file).read(); }

std::string encode_pnm(const Raster& raster, std::size_t channels) {
  const auto encode = [&]<class Sample>(const std::vector<Sample>& samples) {
    std::string bytes = (channels == 1 ? "P5\n" : "P6\n") + std::to_string(raster.columns) + " " +
                        std::to_string(raster.rows) + "\n" +
                        std::to_string(std::numeric_limits<Sample>::max()) + "\n";
    const std::size_t repeats = channels / raster.channels;
    const std::size_t header = bytes.size();
    bytes.resize(header + samples.size() * repeats * sizeof(Sample));
    // The short loop is the outer one, or it would become a call of memset for each sample.
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      char* const first = bytes.data() + header + repeat * sizeof(Sample);
      std::size_t at = 0;
      for (const Sample sample : samples) {
        if constexpr (sizeof(Sample) == 2) first[at] = static_cast<char>(sample >> 8);
        first[at + sizeof(Sample) - 1] = static_cast<char>(sample);
        at += repeats * sizeof(Sample);
      }
    }
    return bytes;
  };
  return std::visit(encode, raster.samples);
}

}  // namespace tilework::io::detail
