// The rows or planes under the taps of a filter, as a CPU thread moves it along one axis.
#pragma once

#include <tilework/image/engine/cpu/row.hpp>
#include <tilework/stencil/engine/filter/job.hpp>

#include <algorithm>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::stencil::detail {

/// Hands out one thread's working memory in whole cache lines. Without memory it only counts.
struct Allotment {
  char* memory = nullptr;
  std::size_t bytes = 0;

  template <class T>
  T* take(std::size_t count) {
    char* const start = memory == nullptr ? nullptr : memory + bytes;
    bytes += divide_up(count * sizeof(T), cpu::line_bytes) * cpu::line_bytes;
    return reinterpret_cast<T*>(start);
  }
};

/// A row for each tap, as both the pass and the window of an image's fold.
template <class Rule>
struct TapRows {
  using Total = TotalOf<Rule>;

  Rule rule;
  const Total* const* starts;
  int taps;
  std::size_t offset;

  template <class Visit>
  void for_each_tap(const Visit& visit) const {
    // Unless it sees that there is a tap, GCC clears the totals in memory.
    int tap = 0;
    do visit(0, tap, tap);
    while (++tap < taps);
  }

  const Total* address(int /*dx*/, int tap) const { return starts[tap] + offset; }
};

template <class Rule>
TILEWORK_ROW_LOOP void fold_taps(const TapRows<Rule>& given, TotalOf<Rule>* results, int count) {
  const TapRows<Rule> rows = given;  // A copy, which the stores cannot change.
  image::detail::fold_row(rows, results, count, rows);
}

/// Keeps a slice, which is a row or a plane, only once, however often the border repeats it.
template <class T>
class SliceRing {
 public:
  SliceRing(const Grid& grid, int axis, int radius, std::size_t slice_cells, Allotment& allotment)
      : extent_(grid.extent[axis]),
        border_(grid.border[axis]),
        taps_(2 * radius + 1),
        places_(lesser(taps_, extent_)),
        slice_cells_(slice_cells),
        cells_(allotment.take<T>((places_ + (border_ == Border::constant ? 1 : 0)) * slice_cells)),
        sources_(allotment.take<int>(places_ + 1)),
        starts_(allotment.take<const T*>(taps_)) {}

  void forget() { std::fill_n(sources_, places_ + 1, extent_); }

  /// Moves the last tap on to `index`. `compute(source, cells)` makes a slice that is not kept.
  template <class Compute>
  void advance(int index, T outside, const Compute& compute) {
    const int source = border_index(index, extent_, border_);
    // Under the other borders, the taps cover sources that follow one another.
    const int place =
        source < 0 ? places_ : wrapped(border_ == Border::wrap ? index : source, places_);
    T* const slice = cells_ + place * slice_cells_;
    if (std::exchange(sources_[place], source) != source) {
      if (source < 0) {
        std::fill_n(slice, slice_cells_, outside);
      } else {
        compute(source, slice);
      }
    }
    std::copy(starts_ + 1, starts_ + taps_, starts_);
    starts_[taps_ - 1] = slice;
  }

  template <class Rule>
  TapRows<Rule> rows(const Rule& rule, std::size_t offset = 0) const {
    return {rule, starts_, taps_, offset};
  }

 private:
  int extent_;
  Border border_;
  int taps_;
  int places_;  // The constant has one more.
  std::size_t slice_cells_;
  T* cells_;
  int* sources_;  // Of the slice in each place, or `extent_` for none.
  const T** starts_;
};

}  // namespace tilework::stencil::detail
TILEWORK_END_CPU_CODE
