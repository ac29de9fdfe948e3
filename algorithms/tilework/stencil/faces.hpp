// Packs the cells that a volume's neighbours need into a buffer, and unpacks its ghost cells.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/stencil/engine/face_copy.hpp>
#include <tilework/stencil/engine/grid.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace tilework::stencil {

/// Where a neighbour lies: -1, 0 or 1 along each axis.
using Direction = PerAxis<int>;

/// The 26 neighbours across faces, edges and corners, which a box stencil needs.
inline std::vector<Direction> box_neighbours() {
  std::vector<Direction> all;
  for (int number = 0; number < 27; ++number) {
    if (number != 13) all.emplace_back(number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1);
  }
  return all;
}

/// The six neighbours across faces, which a star needs.
inline std::vector<Direction> star_neighbours() {
  return {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
}

/// The cells that volumes with ghost layers exchange with their neighbours. A buffer has one
/// message for each neighbour, in their order, and each message holds all fields.
class Faces {
 public:
  /// Takes only the extents of `volume`. Throws std::invalid_argument for a neighbour that is none
  /// or is named twice, or that needs more layers than lie between the ghosts.
  template <class View>
  Faces(const View& volume, PerAxis<int> ghosts,
        std::vector<Direction> neighbours = star_neighbours())
      : extent_(detail::extents_of(name, volume)),
        inner_(detail::checked_grid(name, extent_, 0, {.ghosts = ghosts}).region),
        neighbours_(std::move(neighbours)) {
    static_assert(detail::rank_of<View> == 3, "A volume is a View of rank 3.");
    for (std::size_t i = 0; i < count(); ++i) {
      require_valid(i);
      first_cells_.push_back(first_cells_.back() + sent(i).size());
    }
  }

  const PerAxis<int>& extent() const { return extent_; }
  std::size_t count() const { return neighbours_.size(); }
  const Direction& direction(std::size_t i) const { return neighbours_.at(i); }

  /// The cells of one field, in all messages and in those before a neighbour's.
  std::size_t cells() const { return first_cells_.back(); }
  std::size_t cells_before(std::size_t i) const { return first_cells_.at(i); }

  /// The cells that neighbour `i` needs, and the ghost cells that it fills.
  Region sent(std::size_t i) const { return layers(i, false); }
  Region received(std::size_t i) const { return layers(i, true); }

  /// The part of a buffer that goes to neighbour `i`, or comes from it.
  template <class Buffer>
  auto message(const Buffer& buffer, std::size_t i) const {
    const std::size_t fields = cells() == 0 ? 0 : buffer.size() / cells();
    require_buffer(name, buffer.size(), fields);
    return Kokkos::subview(buffer,
                           std::pair(fields * cells_before(i), fields * cells_before(i + 1)));
  }

  void require_buffer(const char* function, std::size_t size, std::size_t fields) const {
    if (size == fields * cells()) return;
    detail::refuse(function, "the buffer has " + std::to_string(size) +
                                 " elements, but must have exactly " + std::to_string(cells()) +
                                 " for each field");
  }

 private:
  static constexpr const char* name = "stencil::Faces";

  Region layers(std::size_t i, bool are_ghosts) const {
    Region region = inner_;
    for (int axis = 0; axis < 3; ++axis) {
      const int way = direction(i)[axis];
      if (way == 0) continue;
      const int depth = inner_.begin[axis];
      const int boundary = way < 0 ? inner_.begin[axis] : inner_.end[axis];
      region.begin[axis] = (way < 0) == are_ghosts ? boundary - depth : boundary;
      region.end[axis] = region.begin[axis] + depth;
    }
    return region;
  }

  void require_valid(std::size_t i) const {
    using std::to_string;
    const Direction& way = direction(i);
    const auto refuse = [&](const std::string& cause) {
      detail::refuse(name, "the neighbour (" + to_string(way[0]) + ", " + to_string(way[1]) + ", " +
                               to_string(way[2]) + ") " + cause);
    };
    if (way == 0) refuse("is the volume itself");
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (way == direction(earlier)) refuse("is named twice");
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (way[axis] < -1 || way[axis] > 1) refuse("must be -1, 0 or 1 along each axis");
      if (way[axis] == 0 || inner_.begin[axis] <= inner_.extent(axis)) continue;
      refuse("needs " + to_string(inner_.begin[axis]) + " layers along axis " + to_string(axis) +
             ", but only " + to_string(inner_.extent(axis)) + " lie between the ghosts");
    }
  }

  PerAxis<int> extent_;
  Region inner_;
  std::vector<Direction> neighbours_;
  std::vector<std::size_t> first_cells_{0};
};

namespace detail {

template <class T, std::size_t Count>
void require_apart(const char* name, const Volume<T> (&fields)[Count], const Cell& extent) {
  for (std::size_t i = 0; i < Count; ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (overlap(fields[i], fields[earlier], extent)) refuse(name, "two fields share memory");
    }
  }
}

template <bool Packs, class Exec, class Buffer, class... Fields>
void copy_faces(const Exec& exec, const char* label, const Faces& faces, Buffer& buffer,
                const Fields&... fields) {
  static_assert(sizeof...(Fields) > 0, "Faces are copied for at least one field.");
  using T = std::remove_const_t<stored_in<Buffer>>;
  static_assert((std::is_same_v<value_of<Fields>, T> && ...),
                "The fields and their buffer have elements of one type.");
  using InField = std::conditional_t<Packs, const T, T>;
  using InBuffer = std::conditional_t<Packs, T, const T>;
  constexpr Access buffer_access = Packs ? Access::write : Access::read;
  constexpr Access field_access = Packs ? Access::read : Access::update;

  Call call(exec, label);
  const auto packed = call.template array<buffer_access>(buffer, reading("the buffer"));
  if (packed.packed() == nullptr && packed.size > 1) refuse(call.name(), "the buffer has gaps");
  faces.require_buffer(call.name(), packed.size, sizeof...(Fields));

  const auto axes = axes_by_stride(volume_of(std::get<0>(std::tie(fields...))));
  const auto turned = [&](const auto& values) {
    return std::remove_cvref_t<decltype(values)>{values[axes[0]], values[axes[1]], values[axes[2]]};
  };
  const auto bind = [&](const auto& field) {
    const auto volume = volume_of(call.template view<field_access>(field));
    const Cell extent = extents_of(call.name(), field);
    if (extent != faces.extent()) {
      refuse(call.name(), "the faces are those of " + describe_extents(faces.extent()) +
                              " cells, but a field has " + describe_extents(extent));
    }
    if (footprint_of(field).meets(footprint_at(packed.data).repeated(packed.size, sizeof(T)))) {
      refuse(call.name(), "the buffer and a field share memory");
    }
    return Volume<InField>{volume.data, turned(volume.stride)};
  };
  FaceCopy<InField, InBuffer, sizeof...(Fields)> copy{packed.data, {bind(fields)...}};
  for (std::size_t i = 0; i < faces.count(); ++i) {
    const Region region = Packs ? faces.sent(i) : faces.received(i);
    copy.add({turned(region.begin), turned(region.end)}, faces.cells_before(i));
  }
  if (!Packs && copy.pieces != 0) require_apart(call.name(), copy.fields, turned(faces.extent()));
  run_face_copy(exec, label, copy);
  call.finish();
}

}  // namespace detail

/// Copies the cells that each neighbour needs, of all `fields`, into its message in `buffer`. They
/// lie in the order of the first field's memory, so that must be the same for the neighbour.
///
/// The fields are Views of rank 3 in any layout, and `buffer` has `faces.cells()` elements for
/// each. Throws `std::invalid_argument` otherwise. One kernel, and no fence.
template <class Exec, class Buffer, class... Fields>
void pack_faces(const Exec& exec, const Faces& faces, Buffer&& buffer, const Fields&... fields) {
  detail::copy_faces<true>(exec, "tilework::stencil::pack_faces", faces, buffer, fields...);
}

/// Fills the ghost cells towards each neighbour from its message, which it packed for the opposite
/// direction. Otherwise like `pack_faces`.
template <class Exec, class Buffer, class... Fields>
void unpack_faces(const Exec& exec, const Faces& faces, const Buffer& buffer,
                  const Fields&... fields) {
  detail::copy_faces<false>(exec, "tilework::stencil::unpack_faces", faces, buffer, fields...);
}

TILEWORK_TAKES_NO_LABEL(pack_faces)
TILEWORK_TAKES_NO_LABEL(unpack_faces)

}  // namespace tilework::stencil
