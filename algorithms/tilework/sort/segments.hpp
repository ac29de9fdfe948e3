// Sorts each row of a CSR structure by itself, after a check of its offsets.
#pragma once

#include <tilework/hardware/stop.hpp>
#include <tilework/sort/engine/arrays.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>

namespace tilework {
namespace detail::sorting {

/// An offset that lies outside the keys, or below the one before it.
struct BadOffset {
  bool is_found;
  std::size_t position;
  std::int64_t offset;
  std::int64_t previous;
};

template <class Offsets>
struct CheckOffset {
  Offsets offsets;
  std::size_t keys;
  int* is_refused;
  int* status;        ///< The caller's, or null.
  BadOffset* report;  ///< For the host, or null. Without either, a bad offset stops the program.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const {
    const auto offset = static_cast<std::int64_t>(offsets(i));
    const auto previous = i == 0 ? 0 : static_cast<std::int64_t>(offsets(i - 1));
    if (offset >= previous && static_cast<std::size_t>(offset) <= keys) return;
    if (Kokkos::atomic_exchange(is_refused, 1) != 0) return;
    if (status != nullptr) {
      *status = 1;
    } else if (report != nullptr) {
      *report = {true, i, offset, previous};
    } else {
      stop_program("tilework::sort_segments: the offsets fall, or leave the keys");
    }
  }
};

/// A node in memory with integers of 32 or 64 bits. Any other offsets are copied.
template <class Exec, class Offsets>
auto bind_offsets(Call<Exec>& call, const Offsets& operand) {
  auto source = call.input(operand, reading("the array of offsets", Reach::anywhere));
  using Node = decltype(source);
  using Offset = element_of<Node>;
  static_assert(!Node::is_scalar && std::is_integral_v<Offset>,
                "Offsets are a vector of integers.");
  if constexpr (InMemory<Node> && (sizeof(Offset) == 4 || sizeof(Offset) == 8)) {
    return source;
  } else {
    auto copy = spare_array<std::int64_t>(call);
    sorting::assign_elements(call, copy, source);
    return copy;
  }
}

[[noreturn]] inline void refuse_offset(const char* function, const BadOffset& bad,
                                       std::size_t keys) {
  const bool is_inside = static_cast<std::size_t>(bad.offset) <= keys;
  refuse(function,
         "offset " + std::to_string(bad.position) + " is " + std::to_string(bad.offset) +
             (is_inside ? ", which is below the " + std::to_string(bad.previous) + " before it"
                        : ", which is outside the " + std::to_string(keys) + " keys"));
}

/// Queues the check of the offsets, whose outcome the segments refer to.
template <class Exec, class Offsets>
Segments checked_segments(Call<Exec>& call, const Offsets& offsets, int* status, BadOffset& bad) {
  int* const is_refused = call.scratch().template take<int>(1);
  BadOffset* const report = status != nullptr || is_gpu<Exec> ? nullptr : call.returned(bad);
  for_each_index(call.exec(), call.label(), 1,
                 AssignElement<Array<int>, Constant<int>>{{is_refused, 1}, {0}});
  for_each_index(call.exec(), call.label(), offsets.size,
                 CheckOffset<Offsets>{offsets, call.length(), is_refused, status, report});
  constexpr std::size_t bytes = Offsets::element_bytes;
  return {reinterpret_cast<const std::byte*>(offsets.data), offsets.stride * bytes, bytes == 8,
          offsets.size == 0 ? 0 : offsets.size - 1, is_refused};
}

template <class... Arguments>
constexpr bool ends_in_status() {
  bool is_status = false;
  ((is_status = ScalarView<Arguments>), ...);
  return is_status;
}

}  // namespace detail::sorting

/// `sort_segments(exec, offsets, keys, values..., [direction], [status])` is `sort_by_key` within
/// each range from `offsets[s]` to `offsets[s + 1]`. Keys outside all of them stay. It never
/// fences.
///
/// If the offsets fall or leave the keys, nothing moves, and `status`, a View<int> of rank 0, is
/// set to 1. Without one a CPU throws std::invalid_argument, and a GPU stops the program.
template <detail::ExecutionSpace Exec, class Offsets, class Keys, class... Rest>
void sort_segments(const Exec& exec, const Offsets& offsets, Keys&& keys, Rest&&... rest) {
  namespace sorting = detail::sorting;
  detail::Call call(exec, "tilework::sort_segments");
  const auto starts = sorting::bind_offsets(call, offsets);
  call.forget_length();
  const auto bound = sorting::bind_keys(call, keys);
  const auto arguments = std::tie(rest...);
  constexpr bool has_status = sorting::ends_in_status<Rest...>();
  constexpr std::size_t others = sizeof...(Rest) - (has_status ? 1 : 0);
  int* status = nullptr;
  if constexpr (has_status) status = call.table(bound, std::get<others>(arguments)).status;
  sorting::BadOffset bad{};
  const auto segments = sorting::checked_segments(call, starts, status, bad);
  sorting::sort_with_arguments<others>(call, bound, segments, arguments);
  call.finish();
  if (bad.is_found) sorting::refuse_offset(call.name(), bad, call.length());
}

TILEWORK_TAKES_NO_LABEL(sort_segments)

}  // namespace tilework
