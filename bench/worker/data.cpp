// Fills and fetches Views of any type and layout, through one kernel for each side.
#include <cstring>
#include <limits>
#include <sstream>
#include <string_view>
#include <tilework/bench/check.hpp>
#include <tilework/io/image_file.hpp>

namespace tilework::bench::detail {
namespace {

using DeviceSpace = Kokkos::DefaultExecutionSpace::memory_space;

template <class Space>
using Bytes = Kokkos::View<char*, Space, Kokkos::MemoryUnmanaged>;

std::size_t element_count(const Block& block) {
  return block.extent[0] * block.extent[1] * block.extent[2];
}

/// How many elements in a row lie side by side in memory.
std::size_t dense_run(const Block& block) {
  std::size_t run = 1;
  for (int d = 2; d >= 0 && (block.extent[d] == 1 || block.stride[d] == run); --d) {
    run *= block.extent[d];
  }
  return run;
}

/// Calls `write(address, index, count)` for the dense runs of one chunk of a block.
template <class Write>
struct WriteChunk {
  Block block;
  std::size_t count;
  std::size_t run;
  std::size_t chunk;
  Write write;

  KOKKOS_FUNCTION void operator()(std::size_t number) const {
    const std::size_t last = (number + 1) * chunk < count ? (number + 1) * chunk : count;
    for (std::size_t index = number * chunk; index < last;) {
      const std::size_t pixel = index / block.extent[2];
      const std::size_t offset = pixel / block.extent[1] * block.stride[0] +
                                 pixel % block.extent[1] * block.stride[1] +
                                 index % block.extent[2] * block.stride[2];
      const std::size_t to_run_end = run - index % run;
      const std::size_t length = to_run_end < last - index ? to_run_end : last - index;
      write(static_cast<char*>(block.data) + offset * block.element_bytes, index, length);
      index += length;
    }
  }
};

template <class Write>
void write_block(const Block& block, const Write& write) {
  const std::size_t count = element_count(block);
  const std::size_t chunk = block.on_device ? 4 : 4096;
  const WriteChunk<Write> kernel{block, count, dense_run(block), chunk, write};
  const auto launch = [&](auto exec) {
    using Policy = Kokkos::RangePolicy<decltype(exec), Kokkos::IndexType<std::size_t>>;
    Kokkos::parallel_for("tilework::bench::fill", Policy(0, (count + chunk - 1) / chunk), kernel);
  };
  Kokkos::fence();
  // NOLINTNEXTLINE(bugprone-branch-clone): the two differ in a GPU build.
  block.on_device ? launch(Kokkos::DefaultExecutionSpace())
                  : launch(Kokkos::DefaultHostExecutionSpace());
  Kokkos::fence();
}

bool is_float(const Block& block) { return block.type[0] == 'f'; }

struct WriteRandom {
  Random random;
  std::size_t element_bytes;
  bool floating;

  template <class T>
  KOKKOS_FUNCTION void write(char* to, std::size_t index, std::size_t count) const {
    const Random values = random;  // A local copy, which no store of bytes can alias.
    for (std::size_t i = 0; i < count; ++i) {
      reinterpret_cast<T*>(to)[i] = static_cast<T>(values(index + i));
    }
  }

  KOKKOS_FUNCTION void operator()(char* to, std::size_t index, std::size_t count) const {
    if (floating) {
      return element_bytes == 4 ? write<f32>(to, index, count) : write<f64>(to, index, count);
    }
    if (element_bytes == 1) return write<u8>(to, index, count);
    if (element_bytes == 2) return write<u16>(to, index, count);
    return element_bytes == 4 ? write<u32>(to, index, count) : write<u64>(to, index, count);
  }
};

/// Copies tightly packed elements, or without a source repeats one byte.
struct WriteBytes {
  const char* source;
  int byte;
  std::size_t element_bytes;

  KOKKOS_FUNCTION void operator()(char* to, std::size_t index, std::size_t count) const {
    source != nullptr ? memcpy(to, source + index * element_bytes, count * element_bytes)
                      : memset(to, byte, count * element_bytes);
  }
};

/// Channel `channel` of `channels` at a pixel of the file; the file's own channels may differ.
template <class Sample>
unsigned sample_of(const Sample* pixel, std::size_t file_channels, std::size_t channel,
                   std::size_t channels) {
  if (file_channels < 3) return pixel[0];
  if (channels == 1) return (77U * pixel[0] + 150U * pixel[1] + 29U * pixel[2] + 128U) >> 8U;
  return pixel[channel % file_channels];
}

template <class T, class Sample>
void tile_image(const Block& block, const io::RasterShape& shape, const Sample* samples, T* to) {
  constexpr int surplus_bits = std::numeric_limits<Sample>::digits - std::numeric_limits<T>::digits;
  for (std::size_t row = 0; row < block.extent[0]; ++row) {
    const Sample* from = samples + row % shape.rows * shape.columns * shape.channels;
    for (std::size_t column = 0; column < block.extent[1]; ++column) {
      const Sample* pixel = from + column % shape.columns * shape.channels;
      for (std::size_t channel = 0; channel < block.extent[2]; ++channel) {
        const unsigned sample = sample_of(pixel, shape.channels, channel, block.extent[2]);
        *to++ = static_cast<T>(sample >> std::max(surplus_bits, 0));
      }
    }
  }
}

/// The file's samples in the block's type and extents, tightly packed.
template <class... Types>
std::vector<char> tiled_samples(const Block& block, const io::Raster& raster) {
  std::vector<char> bytes(element_count(block) * block.element_bytes);
  const auto tile_as = [&](auto* to, std::string_view type) {
    if (type != block.type) return false;
    std::visit([&](const auto& samples) { tile_image(block, raster, samples.data(), to); },
               raster.samples);
    return true;
  };
  if (!(tile_as(reinterpret_cast<Types*>(bytes.data()), type_name<Types>()) || ...)) {
    throw NotApplicable(std::string("an image file cannot be read as ") + block.type);
  }
  return bytes;
}

}  // namespace

void fill_random(const Block& block, Random random) {
  if (block.type[0] == '\0') throw std::logic_error("fill_random takes Views of numbers");
  write_block(block, WriteRandom{random, block.element_bytes, is_float(block)});
}

void fill_image(const Block& block, const Case& c, Random random) {
  if (c.text("input").empty()) return fill_random(block, random);
  auto samples = tiled_samples<u8, u16, i16, i32, f32, f64>(block, io::read_image(c.text("input")));
  if (!block.on_device)
    return write_block(block, WriteBytes{samples.data(), 0, block.element_bytes});
  const auto uploaded = array<char>(Kokkos::DefaultExecutionSpace(), samples.size());
  Kokkos::deep_copy(Bytes<DeviceSpace>(uploaded.data(), samples.size()),
                    Bytes<Kokkos::HostSpace>(samples.data(), samples.size()));
  write_block(block, WriteBytes{uploaded.data(), 0, block.element_bytes});
}

void spoil(const Block& block) {
  constexpr int not_a_number = 0xff;
  constexpr int unlikely_integer = 0xa5;
  write_block(block, WriteBytes{nullptr, is_float(block) ? not_a_number : unlikely_integer,
                                block.element_bytes});
}

std::shared_ptr<const void> to_host(const Block& block) {
  Kokkos::fence();
  if (!block.on_device || element_count(block) == 0) return {std::shared_ptr<void>(), block.data};
  std::size_t bytes = block.element_bytes;
  for (int d = 0; d < 3; ++d)
    bytes += (block.extent[d] - 1) * block.stride[d] * block.element_bytes;
  const std::shared_ptr<char[]> copy(new char[bytes]);
  // All threads take the page faults, which would otherwise slow the transfer several times over.
  spoil({copy.get(), false, "", 1, {bytes, 1, 1}, {1, 1, 1}});
  Kokkos::deep_copy(Bytes<Kokkos::HostSpace>(copy.get(), bytes),
                    Bytes<DeviceSpace>(static_cast<char*>(block.data), bytes));
  return copy;
}

std::string mismatch(std::array<std::size_t, 3> index, std::size_t rank, double value,
                     double expected) {
  std::ostringstream text;
  text.precision(17);
  text << (rank == 0 ? "the result" : "element");
  for (std::size_t d = 0; d < rank; ++d) text << (d == 0 ? " " : ", ") << index.at(d);
  text << " is " << value << ", and should be " << expected;
  return text.str();
}

}  // namespace tilework::bench::detail
