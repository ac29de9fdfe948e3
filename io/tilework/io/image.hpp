// Loads and saves an Image. Link tilework::io and tilework::core.
#pragma once

#include <tilework/containers/image.hpp>
#include <tilework/io/image_file.hpp>
#include <tilework/io/threads_of.hpp>

namespace tilework::io {

template <class T>
concept FileSample = std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t>;

/// Reads a file into an Image that `exec` can reach, and fences `exec`. Throws FileError, also if
/// the file has another depth or number of channels; read_image takes any.
template <FileSample T, std::size_t Channels, class Exec>
Image<T, Channels, typename Exec::memory_space> load_image(const Exec& exec,
                                                           const std::filesystem::path& path) {
  const Raster raster = read_image(path, threads_of(exec));
  detail::require_samples(path, raster, Channels, 8 * sizeof(T));
  Image<T, Channels, typename Exec::memory_space> image;
  image.upload(exec, std::get<std::vector<T>>(raster.samples), raster.rows, raster.columns);
  return image;
}

/// Fences `exec`, and writes the image as write_image does.
template <class Exec, FileSample T, std::size_t Channels, class Space>
void save_image(const Exec& exec, const std::filesystem::path& path,
                const Image<T, Channels, Space>& image, const TiffOptions& options = {}) {
  Raster raster{{image.rows(), image.columns(), Channels}, std::vector<T>()};
  image.download(exec, std::get<std::vector<T>>(raster.samples));
  write_image(path, raster, options, threads_of(exec));
}

}  // namespace tilework::io
