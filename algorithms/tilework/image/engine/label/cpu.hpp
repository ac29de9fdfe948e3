// Labelling on CPUs. Each thread joins the runs in a band of strips, one joins the bands at their
// seams, and each then numbers and paints its own.
//
// Only a run that touches none above gets a new node. The others share one of the strip above.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/image/engine/label/cpu_paint_columns.hpp>
#include <tilework/operands/call.hpp>

#include <algorithm>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

using CpuSets = DisjointSets<std::uint32_t*, Joined::in_turn>;

/// Runs in a word from which on it pays to treat them all at once, if they are alike.
inline constexpr int many_runs = 16;

/// As `std::iota`, for a `count` that fills a register.
TILEWORK_HOST_INLINE void count_up(std::uint32_t* to, int count, std::uint32_t first) {
  cpu::Simd<std::uint32_t> steps{};
  for (int lane = 0; lane < paint_lanes; ++lane) steps[lane] = first + lane;
  const std::uint32_t last = count - paint_lanes;
  for (std::uint32_t i = 0; i < last; i += paint_lanes) cpu::store(to + i, steps + i);
  cpu::store(to + last, steps + last);
}

/// Which of 64 nodes are roots, and how many roots come before them.
struct RootGroup {
  static constexpr std::uint32_t size = 64;

  std::uint64_t roots;
  std::uint32_t before;
};

/// What all bands share.
struct CpuForest {
  BitRows rows;
  int strip_rows;
  const std::uint64_t* empty_row;
  std::uint32_t* runs_of_strip;
  CpuSets sets;
  RootGroup* groups;

  Strip strip(int index, std::uint32_t* nodes) const {
    return {rows.row(index * strip_rows), rows.row((index + 1) * strip_rows - 1), nodes};
  }

  std::uint32_t label_of(std::uint32_t root) const {
    const RootGroup& group = groups[root / RootGroup::size];
    const std::uint64_t bit = std::uint64_t{1} << root % RootGroup::size;
    return group.before + count_bits(group.roots & up_to_lowest(bit));
  }
};

/// One thread's strips. Its nodes start a group.
struct alignas(cpu::line_bytes) CpuBand {
  int first_strip;
  int end_strip;
  std::uint32_t first_node;
  std::uint32_t* run_nodes;  ///< Strip after strip, with a register of room at the end.
  std::uint32_t* spare;      ///< Room for the runs of a strip, and a register more.
  std::uint32_t end_node = first_node;
  Strip last{};

  std::uint32_t first_group() const { return first_node / RootGroup::size; }
  std::uint32_t end_group() const { return divide_up(end_node, RootGroup::size); }

  template <int Rows, class T>
  TILEWORK_ROW_LOOP void find_sets(const CpuForest forest, const Surface<const T, 1> in) {
    last = {forest.empty_row, forest.empty_row, run_nodes};
    std::uint32_t* nodes = run_nodes;
    const int end = lesser(end_strip * Rows, in.height);
    for (int index = first_strip; index < end_strip; ++index) {
      if ((index - first_strip) % (BitRows::batch / Rows) == 0) {
        forest.rows.pack(in, index * Rows, lesser(index * Rows + BitRows::batch, end));
      }
      const Strip next = forest.strip(index, nodes);
      forest.runs_of_strip[index] = append<Rows>(forest, next);
      nodes += forest.runs_of_strip[index];
      last = next;
    }
    note_roots(forest);
  }

  /// Returns the number of its runs.
  template <int Rows>
  std::uint32_t append(const CpuForest& forest, const Strip& strip) {
    const CpuSets sets = forest.sets;
    std::uint32_t fresh = end_node;
    const auto start_set = [&](std::uint32_t& node) {
      sets.parents[fresh] = fresh;
      node = fresh++;
    };
    std::uint32_t* late = spare;
    LinkWalk<Rows> walk{last, strip};
    MarkWalk linked;
    MarkWalk in_top_row;
    const RunWalk& upper = walk.upper;
    const RunWalk& lower = walk.lower;
    for (int word = 0, words = forest.rows.words; word < words; ++word) {
      const std::uint64_t links = walk.advance(word);
      const std::uint64_t has_link = linked.after(links, lower.starts());
      std::uint64_t firsts = links & ~has_link;
      if (count_bits(firsts) >= many_runs && firsts == lower.starts() && firsts == upper.starts()) {
        std::copy_n(upper.nodes, count_bits(firsts), lower.nodes);
      } else {
        for (; firsts != 0; firsts &= firsts - 1) lower.node(firsts) = upper.node(firsts);
      }
      for (auto further = links & has_link; further != 0; further &= further - 1) {
        std::uint32_t& node = lower.node(further);
        node = sets.parents[node];
        if (node != sets.parents[upper.node(further)]) sets.join(node, upper.node(further));
      }
      std::uint64_t alone = lower.ends() & ~(links | has_link);
      if constexpr (Rows == 2) {
        // In raster order, the runs with no pixel in the top row come after all others.
        const std::uint64_t has_top = in_top_row.after(strip.top[word], lower.starts());
        for (auto low = alone & ~has_top; low != 0; low &= low - 1) {
          *late++ = &lower.node(low) - strip.nodes;
        }
        alone &= has_top;
      }
      if (count_bits(alone) >= many_runs && alone == lower.ends()) {
        const int count = count_bits(alone);
        count_up(&lower.node(alone), count, fresh);
        count_up(sets.parents + fresh, count, fresh);
        fresh += count;
      } else {
        for (; alone != 0; alone &= alone - 1) start_set(lower.node(alone));
      }
    }
    for (const std::uint32_t* run = spare; run != late; ++run) start_set(strip.nodes[*run]);
    end_node = fresh;
    return lower.nodes + count_bits(lower.starts()) - strip.nodes;
  }

  /// The runs at the seams get roots for their nodes, so that joining them changes no other node.
  TILEWORK_ROW_LOOP void note_roots(const CpuForest& forest) const {
    const auto use_roots = [&](std::uint32_t* nodes, int strip) {
      for (std::uint32_t run = 0; run < forest.runs_of_strip[strip]; ++run) {
        nodes[run] = forest.sets.root(nodes[run]);
      }
    };
    use_roots(run_nodes, first_strip);
    use_roots(last.nodes, end_strip - 1);
    const std::uint32_t* const parents = forest.sets.parents + first_node;
    for (std::uint32_t group = first_group(); group < end_group(); ++group) {
      forest.groups[group].roots =
          bits_where(group * RootGroup::size - first_node, end_node - first_node,
                     [&](auto i) { return parents[i] == first_node + std::uint32_t(i); });
    }
  }

  /// Replaces each node's parent by its label. A parent in another band must be a root.
  TILEWORK_ROW_LOOP void number(const CpuForest& forest) const {
    std::uint32_t* const cells = forest.sets.parents;
    const std::uint32_t own_first = first_node;
    for (std::uint32_t group = first_group(); group < end_group(); ++group) {
      const std::uint32_t first = group * RootGroup::size;
      std::uint32_t next = forest.groups[group].before + 1;
      if (~forest.groups[group].roots == 0) {
        count_up(cells + first, RootGroup::size, next);
        continue;
      }
      for (auto node = first, end = lesser(first + RootGroup::size, end_node); node < end; ++node) {
        const std::uint32_t parent = cells[node];
        cells[node] = next;
        next += parent == node ? 1 : 0;
        cells[node] = parent < own_first ? forest.label_of(parent) : cells[parent];
      }
    }
  }

  template <class Label>
  TILEWORK_ROW_LOOP void paint_rows(const CpuForest forest, const LabelRows<Label> out) const {
    const std::uint32_t* const labels = forest.sets.parents;
    const std::uint32_t* nodes = run_nodes;
    const int end = lesser(end_strip * forest.strip_rows, out.target.height);
    for (int index = first_strip; index < end_strip; ++index) {
      const Strip strip = forest.strip(index, spare);
      const std::uint32_t runs = forest.runs_of_strip[index];
      for (std::uint32_t run = 0; run < runs; ++run) strip.nodes[run] = labels[nodes[run]];
      nodes += runs;
      const int top = index * forest.strip_rows;
      for (int y = top; y < lesser(top + forest.strip_rows, end); ++y) {
        paint_row(strip, forest.rows.row(y), out.target.width, out.space(y));
        out.commit(y);
      }
    }
    if (out.streams) cpu::finish_streaming();
  }

  template <class Label>
  void paint_columns(const CpuForest& forest, const Surface<Label, 1>& out) const {
    const std::uint32_t* const labels = forest.sets.parents;
    std::uint32_t* nodes = run_nodes;
    const int end = lesser(end_strip * forest.strip_rows, out.height);
    for (int index = first_strip; index < end_strip;) {
      const int top = index * forest.strip_rows;
      Surface<Label, 1> part = out;
      part.data = out.row(top);
      part.height = lesser(end - top, int{most_painted_rows});
      Strip strips[most_painted_rows];
      for (int y = 0; y < part.height; y += forest.strip_rows, ++index) {
        std::fill_n(strips + y, forest.strip_rows, forest.strip(index, nodes));
        for (auto runs = forest.runs_of_strip[index]; runs != 0; --runs, ++nodes) {
          *nodes = labels[*nodes];
        }
      }
      paint_down_columns(strips, {forest.rows.row(top), forest.rows.words}, part);
    }
  }
};

/// Joins the bands, and returns the number of components.
template <int Rows>
TILEWORK_ROW_LOOP std::uint32_t join_bands(const CpuForest& forest,
                                           const std::vector<CpuBand>& bands) {
  std::vector<std::uint32_t> former_roots;
  for (std::size_t band = 1; band < bands.size(); ++band) {
    LinkWalk<Rows> walk{bands[band - 1].last,
                        forest.strip(bands[band].first_strip, bands[band].run_nodes)};
    for (int word = 0; word < forest.rows.words; ++word) {
      for (std::uint64_t links = walk.advance(word); links != 0; links &= links - 1) {
        const auto former = forest.sets.join(walk.upper.node(links), walk.lower.node(links));
        if (former != 0) former_roots.push_back(former);
      }
    }
  }
  for (const std::uint32_t node : former_roots) {
    forest.sets.parents[node] = forest.sets.root(node);
    forest.groups[node / RootGroup::size].roots ^= std::uint64_t{1} << node % RootGroup::size;
  }
  std::uint32_t count = 0;
  for (const CpuBand& band : bands) {
    for (std::uint32_t group = band.first_group(); group < band.end_group(); ++group) {
      forest.groups[group].before = count;
      count += count_bits(forest.groups[group].roots);
    }
  }
  return count;
}

template <class Exec, class T, class Label>
void label_on_cpu(Call<Exec>& call, const Labelling<T, Label>& job) {
  auto& scratch = call.scratch();
  const int strip_rows = job.joins_diagonals ? 2 : 1;
  const int strips = divide_up(job.in.height, strip_rows);
  const int words = job.in.width / strip_word_pixels + 1;
  const std::size_t most_runs = divide_up(job.in.width, 2);
  const int workers = lesser(workers_for(call.exec(), job.in.pixels(), 1 << 14), strips);

  std::vector<CpuBand> bands;
  bands.reserve(workers);
  std::size_t groups = 1;  // No run has node 0.
  for (int band = 0; band < workers; ++band) {
    const Range own = Range{0, std::size_t(strips)}.share(band, workers);
    bands.push_back({int(own.begin), int(own.end), std::uint32_t(groups * RootGroup::size),
                     scratch.template take<std::uint32_t>(own.size() * most_runs + paint_lanes),
                     scratch.template take<std::uint32_t>(most_runs + paint_lanes)});
    groups += divide_up(own.size() * most_runs, RootGroup::size);
  }
  const int height = strips * strip_rows;
  const BitRows rows{scratch.template take<std::uint64_t>(std::size_t(height + 1) * words), words};
  std::fill(rows.row(job.in.height), rows.row(height + 1), 0);
  const CpuForest forest{rows,
                         strip_rows,
                         rows.row(height),
                         scratch.template take<std::uint32_t>(strips),
                         {scratch.template take<std::uint32_t>(groups * RootGroup::size)},
                         scratch.template take<RootGroup>(groups)};

  for_each_worker(call.exec(), call.label(), workers, [&](int band) {
    if (strip_rows == 1) return bands[band].find_sets<1>(forest, job.in);
    bands[band].find_sets<2>(forest, job.in);
  });
  *job.count = strip_rows == 1 ? join_bands<1>(forest, bands) : join_bands<2>(forest, bands);
  if (*job.count > job.most_labels) return;
  const bool streams =
      cpu::is_worth_streaming(call.exec(), job.in.pixels() * (sizeof(T) + sizeof(Label)));
  const std::size_t room = LabelRows<Label>::room_for(job.out);
  Label* const staged = scratch.template take<Label>(room * workers);
  for_each_worker(call.exec(), call.label(), workers, [&](int band) {
    bands[band].number(forest);
    if (runs_down_columns(job.out)) return bands[band].paint_columns(forest, job.out);
    bands[band].paint_rows(forest, LabelRows<Label>{job.out, streams, staged + band * room});
  });
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
