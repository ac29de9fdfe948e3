// Histograms, and histogram equalisation.
#pragma once

#include <tilework/image/apply.hpp>

#include <cmath>

namespace tilework::image {
namespace detail {

/// A bin for each value. Like `EvenBins`, it gives a value that has no bin a number out of range.
template <class T>
struct ValueBins {
  static_assert(std::is_unsigned_v<T> && sizeof(T) <= 2,
                "Only u8 and u16 have a bin for each value, and can be equalised.");
  static constexpr int count = 1 << 8 * sizeof(T);

  KOKKOS_FORCEINLINE_FUNCTION int operator()(T value) const { return value; }
};

struct EvenBins {
  int count;
  double low;
  double high;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(double value) const {
    if (!(value >= low && value < high)) return -1;
    return lesser(static_cast<int>((value - low) * count / (high - low)), count - 1);
  }
};

/// The count of bin x of channel y.
using Counts = Surface<std::uint64_t, 1>;

struct ClearCount {
  Counts counts;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int bin, int c) const { counts.at(bin, c) = 0; }
};

template <class Input, class Bins>
struct CountPixel {
  Input in;
  Bins bins;
  Counts counts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y) const {
    for (int c = 0; c < Input::channels; ++c) {
      if (const int bin = bins(in.at(x, y, c)); bin >= 0)
        Kokkos::atomic_add(&counts.at(bin, c), std::uint64_t{1});
    }
  }
};

/// A team counts one tile in shared memory.
template <class Input, class Bins>
struct CountTile {
  static constexpr int threads = 256;
  static constexpr int most_bins = 4096;
  struct Memory {
    unsigned count[most_bins];
  };

  Input in;
  Bins bins;
  Counts counts;
  int rows;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    unsigned* local = team.template shared<Memory>().count;
    const int total = bins.count * Input::channels;
    for (int i = team.rank; i < total; i += threads) local[i] = 0;
    team.barrier();
    const int across = divide_up(in.width, threads);
    const int x = team.index % across * threads + team.rank;
    const int first = team.index / across * rows;
    const int end = x < in.width ? lesser(first + rows, in.height) : 0;
    constexpr int batch = 8;  // Loads in flight.
    for (int top = first; top < end; top += batch) {
      for (int c = 0; c < Input::channels; ++c) {
        int found[batch];
        TILEWORK_UNROLL
        for (int j = 0; j < batch; ++j) found[j] = top + j < end ? bins(in.at(x, top + j, c)) : -1;
        TILEWORK_UNROLL
        for (const int bin : found) {
          if (bin >= 0) Kokkos::atomic_add(&local[c * bins.count + bin], 1U);
        }
      }
    }
    team.barrier();
    for (int i = team.rank; i < total; i += threads) {
      const std::uint64_t count = local[i];
      if (count != 0) Kokkos::atomic_add(&counts.at(i % bins.count, i / bins.count), count);
    }
  }
};

/// A CPU thread counts in tables of its own. Neighbours take turns in them, or equal ones would
/// wait for each other.
template <class Input, class Bins>
void count_part(const Input in, const Bins bins, const Counts& counts, const Rect& part) {
  constexpr int channels = Input::channels;
  constexpr int turns = channels == 1 ? 4 : 1;
  const std::size_t pitch = bins.count + 9;  // With room for bin -1.
  std::vector<std::uint64_t> tables(pitch * turns * channels);
  const auto count = [&, table = tables.data() + 1](int x, int y, int turn) {
    for (int c = 0; c < channels; ++c) ++(table + (turn + c) * pitch)[bins(in.at(x, y, c))];
  };
  for (int y = part.row, bottom = y + part.rows, end = part.column + part.columns; y < bottom;
       ++y) {
    int x = part.column;
    for (; x + turns <= end; x += turns) {
      for (int turn = 0; turn < turns; ++turn) count(x + turn, y, turn);
    }
    for (; x < end; ++x) count(x, y, 0);
  }
  const bool is_alone = part.columns == in.width && part.rows == in.height;
  for (int c = 0; c < channels; ++c) {
    for (int bin = 0; bin < bins.count; ++bin) {
      std::uint64_t total = 0;
      for (int turn = 0; turn < turns; ++turn) total += tables[(turn + c) * pitch + 1 + bin];
      if (is_alone) {
        counts.at(bin, c) = total;
      } else if (total != 0) {
        Kokkos::atomic_add(&counts.at(bin, c), total);
      }
    }
  }
}

template <class Work, class Input, class Bins>
Counts count_bins(Work& job, const Input& in, const Bins& bins) {
  constexpr const char* label = "tilework::image::histogram";
  const auto& exec = job.exec();
  const Counts counts =
      temporary<std::uint64_t, 1>(job.scratch(), label, bins.count, Input::channels);
  for_each_pixel(exec, label, counts.width, counts.height, ClearCount{counts});
  if (in.pixels() == 0) return counts;
  if constexpr (Work::executor == Executor::cpu) {
    for_each_part(exec, label, in.width, in.height, in.width, in.pixels(),
                  [&](const Rect& part) { count_part(in, bins, counts, part); });
  } else {
    if constexpr (Work::executor == Executor::gpu) {
      using Kernel = CountTile<Input, Bins>;
      if (bins.count * Input::channels <= Kernel::most_bins) {
        const int across = divide_up(in.width, Kernel::threads);
        const int wanted = divide_up(8 * gpu_properties(exec).multiprocessors, across);
        const int rows = clamped(divide_up(in.height, wanted), 32, 1 << 20);
        launch_teams<Kernel::threads>(exec, label, across * divide_up(in.height, rows),
                                      Kernel{in, bins, counts, rows});
        return counts;
      }
    }
    for_each_pixel(exec, label, in.width, in.height, CountPixel<Input, Bins>{in, bins, counts});
  }
  return counts;
}

template <class View>
struct CopyCount {
  Counts counts;
  View out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int bin, int c) const {
    if constexpr (rank_of<View> == 1) {
      put(out(bin), counts.at(bin, c));
    } else {
      put(out(bin, c), counts.at(bin, c));
    }
  }
};

template <class Exec, class Source, class Target, class Bins>
void histogram_of_views(const Exec& exec, const Source& source, const Target& target,
                        const Bins& bins) {
  static_assert(rank_of<Target> == 1 || rank_of<Target> == 2,
                "Counts are a View of (bin) or (bin, channel).");
  constexpr const char* name = "image::histogram";
  require_same_extent(name, {"the range of values", std::size_t(bins.count)},
                      {"counts", target.extent(0)});
  require_same_extent(name,
                      {"the image's channel axis", rank_of<Source> == 3 ? source.extent(2) : 1},
                      {"that of counts", rank_of<Target> == 2 ? target.extent(1) : 1});
  with_input<any_channels>(exec, name, source, {}, [&](auto& job, const auto& input) {
    const Counts counts = count_bins(job, input, bins);
    for_each_pixel(exec, "tilework::image::histogram", counts.width, counts.height,
                   CopyCount<Target>{counts, target});
  });
}

/// Bins are summed in groups of this many, so that no thread adds up more than two groups' worth.
template <class T>
inline constexpr int bin_group = 1 << 4 * sizeof(T);

template <class T>
struct SumGroup {
  Counts counts;
  Counts groups;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int group, int c) const {
    std::uint64_t total = 0;
    for (int i = 0; i < bin_group<T>; ++i) total += counts.at(group * bin_group<T> + i, c);
    groups.at(group, c) = total;
  }
};

/// The darkest value that occurs becomes 0, and the others their share of the remaining pixels.
template <class T>
struct EqualizeGroup {
  Counts counts;
  Counts groups;
  Surface<T, 1> table;
  std::int64_t pixels;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int group, int c) const {
    constexpr int size = bin_group<T>;
    if (groups.at(group, c) == 0) return;
    int darkest = 0;
    while (groups.at(darkest / size, c) == 0) darkest += size;
    while (counts.at(darkest, c) == 0) ++darkest;
    const auto first = static_cast<std::int64_t>(counts.at(darkest, c));
    const float scale = float{highest<T>} / float(greater<std::int64_t>(pixels - first, 1));
    std::int64_t below = -first;
    for (int i = 0; i < group; ++i) below += groups.at(i, c);
    for (int value = group * size; value < (group + 1) * size; ++value) {
      below += counts.at(value, c);
      table.at(value, c) = first == pixels ? T(value) : saturate<T>(float(below) * scale);
    }
  }
};

template <class T>
struct LookUp : Pointwise {
  static constexpr bool looks_up = true;

  Surface<T, 1> table;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    auto pixel = window(0, 0);
    for (int c = 0; c < channels_of<decltype(pixel)>; ++c) {
      channel(pixel, c) = table.data[c * ValueBins<T>::count + channel(pixel, c)];
    }
    return pixel;
  }
};

struct Equalize : Global {
  template <class T>
  using Result = T;

  template <class Work, class Input, class Output>
  void run(Work& job, const Input& input, const Output& destination) const {
    using T = typename Input::Scalar;
    constexpr const char* label = "tilework::image::equalize";
    const Counts counts = count_bins(job, input, ValueBins<T>{});
    const Counts groups = temporary<std::uint64_t, 1>(job.scratch(), "tilework::image::groups",
                                                      bin_group<T>, counts.height);
    const auto table = job.template temporary_like<T, 1>(label, counts);
    for_each_pixel(job.exec(), label, groups.width, groups.height, SumGroup<T>{counts, groups});
    for_each_pixel(job.exec(), label, groups.width, groups.height,
                   EqualizeGroup<T>{counts, groups, table, std::int64_t(input.pixels())});
    job.write(job.stage(LookUp<T>{{}, table}, job.boundary(), input), destination);
  }
};

}  // namespace detail

/// Counts each value of a u8 or u16 image. `counts` is a View of (bin), or of (bin, channel), with
/// 256 or 65536 bins. Does not fence.
template <class Exec, class In, class Out>
void histogram(const Exec& exec, const In& in, Out&& counts) {
  const auto& source = detail::read_view(exec, in);
  detail::histogram_of_views(exec, source, detail::write_view(exec, counts),
                             detail::ValueBins<detail::value_of<decltype(source)>>{});
}

/// The same for any type, with equal bins from `low` up to `high`, which is in none.
template <class Exec, class In, class Out>
void histogram(const Exec& exec, const In& in, Out&& counts, double low, double high) {
  const auto& source = detail::read_view(exec, in);
  const auto& target = detail::write_view(exec, counts);
  const std::size_t bins = target.extent(0);
  if (!(low < high && std::isfinite(high - low)) || bins == 0 || bins > detail::most_extent) {
    detail::refuse("image::histogram",
                   "there are " + std::to_string(bins) + " bins from " + std::to_string(low) +
                       " to " + std::to_string(high) +
                       ", but there must be 1 to 2^25 over a finite, rising range");
  }
  detail::histogram_of_views(exec, source, target,
                             detail::EvenBins{static_cast<int>(bins), low, high});
}

/// Spreads the values of each channel of a u8 or u16 image evenly over the type's range, as
/// OpenCV's `equalizeHist` does. A constant channel stays as it is.
inline auto equalize() { return detail::Equalize{}; }

}  // namespace tilework::image
