// Vector: a resizable array with a copy on the host and one on the device, kept in step.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <tilework/containers/vector_range.hpp>
#include <vector>

namespace tilework {

/// Copies are deep. Where the host can reach `Space` there is one allocation and no transfer. A
/// call that throws changes nothing. VectorRange has the members that access the elements.
template <class T, class Space = DefaultMemorySpace>
class Vector : public VectorRange<T, Space> {
  using Range = VectorRange<T, Space>;
  using Mirror = typename Range::Mirror;
  using Range::mirror;

 public:
  using memory_space = typename Space::memory_space;

  /// A multiple of the warp width of every GPU, for the `padding` arguments.
  static constexpr std::size_t warp_padding = 64;

  Vector() = default;

  /// Zeros.
  explicit Vector(std::size_t size) { resize(size); }

  Vector(std::initializer_list<T> values) { assign(values.begin(), values.size()); }
  explicit Vector(const std::vector<T>& values) { assign(values.data(), values.size()); }

  /// These use memory in `Space` as the device's copy, until the Vector outgrows it.
  explicit Vector(const Buffer<T, memory_space>& contents) : Range(Mirror(contents)) {}
  Vector(T* data, std::size_t size) : Vector(Buffer<T, memory_space>(data, size)) {}
  template <detail::KokkosView View>
  explicit Vector(const View& view) : Vector(Buffer<T, memory_space>(view)) {}

  Vector(const Vector& other) : Range(other.mirror().clone()) {}
  Vector(Vector&&) noexcept = default;
  Vector& operator=(Vector other) noexcept {
    swap(other);
    return *this;
  }
  ~Vector() = default;

  void swap(Vector& other) noexcept { std::swap<Range>(*this, other); }

  std::size_t capacity() const { return mirror().capacity(); }

  /// Makes the capacity at least `size` rounded up to a multiple of `padding`.
  void reserve(std::size_t size, std::size_t padding = 1) {
    mirror().reserve(padded(size, padding), true);
  }

  /// Keeps the prefix and zeroes the tail. The capacity grows geometrically.
  void resize(std::size_t size, std::size_t padding = 1) {
    mirror().reserve(grown(size, padding), true);
    mirror().resize(size, true);
  }

  /// As resize, but leaves the tail unset.
  void resize_for_overwrite(std::size_t size, std::size_t padding = 1) {
    mirror().reserve(grown(size, padding), true);
    mirror().resize(size, false);
  }

  /// As resize, but discards the contents: all elements are zero.
  void recreate(std::size_t size, std::size_t padding = 1) {
    mirror().reserve(grown(size, padding), false);
    mirror().resize(size, true);
  }

  /// Keeps the capacity.
  void clear() { mirror().resize(0, false); }

  /// Says that the device's copy was changed on `exec`, through a View that was kept.
  template <class Exec>
  void mark_host_stale(const Exec& exec) {
    mirror().trust_device();
    this->device_update(exec);
  }

  /// Says that the host's copy was changed, through a View that was kept.
  void mark_device_stale() {
    mirror().trust_host();
    this->host_update();
  }

 private:
  static std::size_t padded(std::size_t size, std::size_t padding) {
    if (padding == 0) detail::refuse("Vector", "the padding is 0, but must be at least 1");
    detail::checked_bytes(size, sizeof(T));
    return detail::checked_round_up(size, padding);
  }

  std::size_t grown(std::size_t size, std::size_t padding) const {
    if (padded(size, padding) <= capacity()) return capacity();
    return padded(std::max(size, capacity() + capacity() / 2), padding);
  }

  void assign(const T* values, std::size_t count) {
    resize(count);
    std::copy_n(values, count, this->host_write().data());
  }
};

}  // namespace tilework
