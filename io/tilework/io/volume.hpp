// Loads and saves a View of rank 3 as the pages of a TIFF file. Link tilework::io and
// tilework::core.
#pragma once

#include <tilework/io/image.hpp>

namespace tilework::io {
namespace detail {

template <class T, class Exec>
using PackedVolume = Kokkos::View<T***, Kokkos::LayoutRight, typename Exec::memory_space>;

template <class T, class Exec>
PackedVolume<T, Exec> allocate_volume(const Exec& exec, std::size_t pages,
                                      const RasterShape& each) {
  return PackedVolume<T, Exec>(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("tilework::volume")), pages,
      each.rows, each.columns);
}

template <class View>
auto page_of(const View& volume, std::size_t page) {
  return Buffer2D<typename View::value_type, typename View::memory_space>(
      Kokkos::subview(volume, page, Kokkos::ALL, Kokkos::ALL));
}

}  // namespace detail

/// Reads a file of one channel into a View of (page, row, column) that `exec` can reach, and fences
/// `exec`. Throws FileError, also for another depth or more channels; read_volume takes any.
template <FileSample T, class Exec>
detail::PackedVolume<T, Exec> load_volume(const Exec& exec, const std::filesystem::path& path) {
  const std::vector<Raster> pages = read_volume(path, threads_of(exec));
  detail::require_samples(path, pages[0], 1, 8 * sizeof(T));
  auto volume = detail::allocate_volume<T>(exec, pages.size(), pages[0]);
  for (std::size_t page = 0; page < pages.size(); ++page) {
    const T* samples = std::get<std::vector<T>>(pages[page].samples).data();
    detail::page_of(volume, page).upload(exec, samples, pages[0].columns * sizeof(T));
  }
  tilework::detail::fence(exec, "tilework::load_volume");
  return volume;
}

/// Fences `exec`, and writes a View of (page, row, column) in any layout as write_volume does.
template <class Exec, class View>
void save_volume(const Exec& exec, const std::filesystem::path& path, const View& volume,
                 const TiffOptions& options = {}) {
  using T = typename View::non_const_value_type;
  static_assert(tilework::detail::rank_of<View> == 3 && FileSample<T>,
                "A volume to save is a View of rank 3, of std::uint8_t or std::uint16_t.");
  const RasterShape each{volume.extent(1), volume.extent(2), 1};
  // Kokkos changes the layout only within a memory space.
  const auto packed = detail::allocate_volume<T>(exec, volume.extent(0), each);
  Kokkos::deep_copy(exec, packed, volume);
  std::vector<Raster> pages(volume.extent(0), {each, std::vector<T>()});
  for (std::size_t page = 0; page < pages.size(); ++page) {
    detail::page_of(packed, page).download(exec, std::get<std::vector<T>>(pages[page].samples));
  }
  write_volume(path, pages, options, threads_of(exec));
}

}  // namespace tilework::io
