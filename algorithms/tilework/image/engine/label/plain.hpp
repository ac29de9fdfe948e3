// Labelling on the plain executor: all words are joined in global memory.
#pragma once

#include <tilework/image/engine/label/words.hpp>
#include <tilework/image/engine/plain_executor.hpp>

namespace tilework::image::detail {

template <class T>
struct StartWord {
  Surface<const T, 1> in;
  WordSets sets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y) const {
    const std::uint32_t word = y * sets.across + x;
    sets.masks[word] = pack_word(in, x, y);
    const int runs = runs_in(sets.masks[word]);
    sets.roots[word] = (1U << runs) - 1;
    for (int k = 0; k < runs; ++k) sets.parents[word * word_runs + k] = word * word_runs + k;
  }
};

struct LinkWord {
  WordSets sets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y) const {
    sets.link(x, y, false, [&](std::uint32_t a, std::uint32_t b) { sets.join(a, b); });
  }
};

template <class Label>
struct PaintPixel {
  WordSets sets;
  Surface<Label, 1> out;
  std::size_t* count;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y) const {
    if (x == 0 && y == 0) *count = sets.components();
    if (sets.components() > std::uint64_t{highest<Label>}) return;
    const std::uint32_t word = y * sets.across + x / word_pixels;
    const std::uint32_t mask = sets.masks[word];
    const int column = x % word_pixels;
    const bool is_set = (mask >> column & 1) != 0;
    out.at(x, y) = Label(is_set ? sets.label_of(word * word_runs + run_at(mask, column)) : 0);
  }
};

template <class Exec, class T, class Label>
void label_plainly(Call<Exec>& call, const Labelling<T, Label>& job) {
  const int across = divide_up(job.in.width, word_pixels);
  const int height = job.in.height;
  const WordSets sets = word_sets(call.scratch(), across, height, job.joins_diagonals);
  for_each_pixel(call.exec(), call.label(), across, height, StartWord<T>{job.in, sets});
  for_each_pixel(call.exec(), call.label(), across, height, LinkWord{sets});
  count_roots(call, sets);
  for_each_pixel(call.exec(), call.label(), job.in.width, height,
                 PaintPixel<Label>{sets, job.out, job.count});
}

}  // namespace tilework::image::detail
