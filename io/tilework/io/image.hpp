// Loads and saves an Image. Link tilework::io and tilework::core.
#pragma once

#include <tilework/containers/image.hpp>
#include <tilework/io/image_file.hpp>

namespace tilework::io {

template <class T>
concept FileSample = std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t>;

/// The threads of `exec`, or those of the host if it is a device.
template <class Exec>
Threads threads_of(const Exec& exec) {
  if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    const int count = exec.concurrency();
    return {count, [exec, count](const std::function<void(int)>& work) {
              using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
              Kokkos::parallel_for("tilework::io::decode",
                                   Policy(exec, 0, count, Kokkos::ChunkSize(1)),
                                   [&work](int i) { work(i); });
              tilework::detail::fence(exec, "tilework::io::decode");
            }};
  } else {
    return threads_of(Kokkos::DefaultHostExecutionSpace{});
  }
}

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
  write_image(path, raster, options);
}

}  // namespace tilework::io
