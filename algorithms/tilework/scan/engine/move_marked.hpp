// Copies the marked rows of one array to another, as far as there is room, on each executor.
#pragma once

#include <tilework/operands/row_tiles.hpp>
#include <tilework/scan/engine/marks.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tilework::detail::scan {

/// `From` is a node or rows.
template <class From, class To>
struct MarkedMove {
  using Element = typename To::Element;
  static constexpr bool skips_rows = true;

  From from;
  Marks marks;
  To to;

  KOKKOS_FORCEINLINE_FUNCTION bool is_called_off() const { return false; }
  KOKKOS_FORCEINLINE_FUNCTION std::size_t rows() const { return marks.size; }
  KOKKOS_FORCEINLINE_FUNCTION std::size_t place(std::size_t i) const { return marks.place(i); }
  KOKKOS_FORCEINLINE_FUNCTION Element element(std::size_t i, std::size_t column) const {
    return static_cast<Element>(column_of(from, column)(i));
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.from, visit);
  }
};

TILEWORK_BEGIN_CPU_CODE
/// Calls `visit(mask, at, count)` for the `count` rows from `at` of each word that has a mark.
template <class Visit>
TILEWORK_HOST_INLINE void for_masks(const Marks& marks, Range words, const Visit& visit) {
  for (std::size_t word = words.begin; word < words.end; ++word) {
    const std::size_t at = word * flag_chunk;
    const std::size_t count = std::min(flag_chunk, marks.size - at);
    const std::uint64_t mask = marks.mask(word) & ~std::uint64_t{0} >> (flag_chunk - count);
    if (mask != 0) visit(mask, at, count);
  }
}

template <class From, class To>
void move_marked_on_cpu(const MarkedMove<From, To>& unloaded_move, Range words, bool streams) {
  const auto move = with_scalars_loaded(unloaded_move);
  std::size_t place = move.marks.marked_before(words.begin);
  if (To::fixed_width != 1 && move.to.row_stride != 1) {
    return for_masks(move.marks, words, [&](std::uint64_t mask, std::size_t at, std::size_t) {
      for (; mask != 0 && place < move.to.size; mask &= mask - 1, ++place) {
        const std::size_t i = at + __builtin_ctzll(mask);
        for (std::size_t c = 0; c < move.to.width(); ++c) move.to(place, c) = move.element(i, c);
      }
    });
  }
  for (std::size_t c = 0; c < move.to.width(); ++c) {
    auto writer = element_writer<flag_chunk>(column_of(move.to, c), place, streams);
    for_masks(move.marks, words, [&](std::uint64_t mask, std::size_t at, std::size_t count) {
      writer.commit(pick(mask, column_of(move.from, c), at, count, writer.space()));
    });
  }
  if (streams) cpu::finish_streaming();
}
TILEWORK_END_CPU_CODE

template <class Exec, class From, class To>
void move_marked(Call<Exec>& call, const From& from, const Marks& marks, const To& to) {
  if (to.bytes() == 0) return;
  const Exec& exec = call.exec();
  const MarkedMove<From, To> move{from, marks, to};
  with_executor<Exec>([&](auto executor) {
    if constexpr (executor == Executor::cpu) {
      const bool streams = cpu::is_worth_streaming(exec, call.claims().bytes());
      const int workers = workers_for(exec, marks.words() * to.width(), words_for_a_worker);
      for_each_share(exec, call.label(), workers, marks.words(),
                     [&](Range words) { move_marked_on_cpu(move, words, streams); });
    } else {
      queue_move(exec, call.label(), move);
    }
  });
}

}  // namespace tilework::detail::scan
