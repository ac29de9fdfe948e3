// Labelling on GPUs: a team joins the runs of a tile in shared memory, so that only the tiles'
// edges are joined in global memory.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/image/engine/label/words.hpp>
#include <tilework/image/engine/plane.hpp>

namespace tilework::image::detail {

/// A tile has a thread for each of its words.
struct WordTile {
  static constexpr int across = 8;
  static constexpr int rows = word_pixels;
  static constexpr int threads = across * rows;
  static constexpr int resident = threads_per_multiprocessor / threads * 3 / 4;

  struct Memory {
    /// Odd, so that the runs of one word lie in different banks.
    static constexpr int pitch = threads + 1;

    std::uint32_t masks[threads];
    std::uint32_t cells[word_runs * pitch];
  };

  std::uint32_t first_word;  ///< Of a row.
  std::uint32_t first_row;

  KOKKOS_FORCEINLINE_FUNCTION WordTile(const WordSets& sets, std::uint32_t index)
      : first_word(index % divide_up(sets.across, across) * across),
        first_row(index / divide_up(sets.across, across) * rows) {}

  /// The image's word for one of the tile's. It is `sets.words()` or more if there is none.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t word(const WordSets& sets, std::uint32_t own) const {
    const std::uint32_t x = first_word + own % across;
    return x < sets.across ? (first_row + own / across) * sets.across + x : sets.words();
  }
};

template <class T>
struct LabelTile {
  Surface<const T, 1> in;
  WordSets sets;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& memory = team.template shared<WordTile::Memory>();
    const WordTile tile(sets, team.index);
    const std::uint32_t rank = team.rank;
    const std::uint32_t first = rank * word_runs;
    const DisjointSets<RunCells, Joined::in_shared_memory> local{
        {memory.cells, WordTile::Memory::pitch}};
    pack(team, tile, memory.masks);
    team.barrier();

    const std::uint32_t mask = memory.masks[rank];
    const int runs = runs_in(mask);
    for (int k = 0; k < runs; ++k) local.parents[first + k] = first + k;
    team.barrier();
    WordMasks{memory.masks, WordTile::across, sets.joins_diagonals}.link(
        rank % WordTile::across, rank / WordTile::across, false,
        [&](std::uint32_t a, std::uint32_t b) { local.join(a, b); });
    team.barrier();

    // The words of a row all write a parent if one does, since part of a sector costs more.
    const auto warp = team.warp();
    const auto row_lanes = std::uint64_t{(1 << WordTile::across) - 1}
                           << (warp.lane - warp.lane % WordTile::across);
    const std::uint32_t word = tile.word(sets, rank);
    std::uint32_t roots = 0;
    TILEWORK_NO_UNROLL
    for (int k = 0; k < word_runs; ++k) {
      const std::uint64_t lanes = warp.ballot(k < runs);
      if (lanes == 0) break;
      const std::uint32_t root = k < runs ? local.root(first + k) : 0;
      if (k < runs && root == first + k) roots |= 1U << k;
      if (word < sets.words() && (lanes & row_lanes) != 0) {
        sets.parents[word * word_runs + k] =
            tile.word(sets, root / word_runs) * word_runs + root % word_runs;
      }
    }
    if (word < sets.words()) {
      sets.masks[word] = mask;
      sets.roots[word] = roots;
    }
  }

  /// Neighbouring lanes read neighbouring pixels.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void pack(const Team& team, const WordTile& tile,
                                        std::uint32_t* masks) const {
    const int x = unsigned(team.rank) / WordTile::rows;
    const int y = unsigned(team.rank) % WordTile::rows;
    std::uint32_t mask = 0;
    if (runs_down_columns(in)) {
      mask = pack_word(in, tile.first_word + x, tile.first_row + y);
    } else {
      const std::uint32_t column = pack_word(in.transposed(), tile.first_row / word_pixels,
                                             tile.first_word * word_pixels + team.rank);
      mask = transposed_bits(team.warp(), column);
    }
    masks[y * WordTile::across + x] = mask;
  }

  /// Each 32 lanes hold a square of bits, whose blocks change places from the largest down.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t transposed_bits(const Warp& warp,
                                                                   std::uint32_t bits) {
    TILEWORK_UNROLL
    for (int side = word_pixels / 2; side > 0; side /= 2) {
      const std::uint32_t low = ~0U / ((1U << side) + 1);
      const std::uint32_t other = warp.shuffle(bits, warp.lane ^ side);
      bits = (warp.lane & side) == 0 ? (bits & low) | (other << side & ~low)
                                     : (bits & ~low) | (other >> side & low);
    }
    return bits;
  }
};

/// The words along the top of all tiles, and then those at their left. Each join takes several
/// trips to memory, so it has a thread of its own.
struct LinkTileEdges {
  static constexpr int most_joins = word_pixels;

  WordSets sets;
  std::uint32_t height;
  std::uint32_t tops = divide_up(height, WordTile::rows) * sets.across * most_joins;

  std::size_t count() const { return tops + (sets.across - 1) / WordTile::across * height; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t i) const {
    const bool is_top = i < tops;
    const std::uint32_t top = i / most_joins;
    const std::uint32_t x =
        is_top ? top % sets.across : ((i - tops) / height + 1) * WordTile::across;
    const std::uint32_t y = is_top ? top / sets.across * WordTile::rows : (i - tops) % height;
    if (!is_top && y % WordTile::rows == 0) return;
    int to_skip = is_top ? i % most_joins : 0;
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    sets.link(x, y, !is_top, [&](std::uint32_t a, std::uint32_t b) {
      if (to_skip-- != 0) return;
      first = a;
      second = b;
    });
    if (to_skip < 0) sets.join(first, second);
  }
};

template <class Label>
struct PaintTile {
  WordSets sets;
  Surface<Label, 1> out;
  std::size_t* count;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& memory = team.template shared<WordTile::Memory>();
    const WordTile tile(sets, team.index);
    const std::uint32_t rank = team.rank;
    if (team.index == 0 && rank == 0) *count = sets.components();
    if (sizeof(Label) < 4 && sets.components() > std::uint64_t{highest<Label>}) return;

    const RunCells labels{memory.cells, WordTile::Memory::pitch};
    const std::uint32_t word = tile.word(sets, rank);
    const std::uint32_t mask = word < sets.words() ? sets.masks[word] : 0;
    memory.masks[rank] = mask;
    for (int k = 0; k < runs_in(mask); ++k) {
      labels[rank * word_runs + k] = sets.label_of(word * word_runs + k);
    }
    team.barrier();

    const auto label_at = [&](std::uint32_t x, std::uint32_t y) {
      const std::uint32_t own = y * WordTile::across + x / word_pixels;
      const std::uint32_t bits = memory.masks[own];
      const bool is_set = (bits >> x % word_pixels & 1) != 0;
      const int run = run_at(bits, x % word_pixels);
      return Label(is_set ? memory.cells[run * WordTile::Memory::pitch + own] : 0);
    };
    const int left = tile.first_word * word_pixels;
    const int columns = out.width - left;
    const int rows = out.height - tile.first_row;
    const bool is_down = runs_down_columns(out);
    const int x = is_down ? rank / WordTile::rows * word_pixels : rank;
    const int y = is_down ? rank % WordTile::rows : 0;
    if (x >= columns || y >= rows) return;
    Label* to = &out.at(left + x, tile.first_row + y);
    const auto paint = [&](int length, std::int64_t stride, int across, int down) {
      TILEWORK_UNROLL
      for (int i = 0; i < word_pixels; ++i) {
        const Label label = label_at(x + i * across, y + i * down);
        if (i < length) store_once(to[i * stride], label);
      }
    };
    if (is_down) {
      paint(columns - x, out.column_stride, 1, 0);
    } else {
      paint(rows, out.row_stride, 0, 1);
    }
  }
};

template <class Exec, class T, class Label>
void label_on_gpu(Call<Exec>& call, const Labelling<T, Label>& job) {
  const int words = divide_up(job.in.width, word_pixels);
  const int tiles_across = divide_up(words, WordTile::across);
  const int tiles = tiles_across * divide_up(job.in.height, WordTile::rows);
  const int across = tiles_across == 1 ? words : tiles_across * WordTile::across;
  const WordSets sets = word_sets(call.scratch(), across, job.in.height, job.joins_diagonals);
  const LinkTileEdges edges{sets, std::uint32_t(job.in.height)};
  launch_teams<WordTile::threads, WordTile::resident>(call.exec(), call.label(), tiles,
                                                      LabelTile<T>{job.in, sets});
  if (tiles > 1) for_each_index(call.exec(), call.label(), edges.count(), edges);
  count_roots(call, sets);
  launch_teams<WordTile::threads, WordTile::resident>(call.exec(), call.label(), tiles,
                                                      PaintTile<Label>{sets, job.out, job.count});
}

}  // namespace tilework::image::detail
