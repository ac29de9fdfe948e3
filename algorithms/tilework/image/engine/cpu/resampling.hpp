// Resizing on CPU threads, a row at a time.
#pragma once

#include <tilework/hardware/byte_gather.hpp>
#include <tilework/image/engine/cpu/executor.hpp>
#include <tilework/image/engine/resampling.hpp>

#include <cstring>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// The most elements in a row of a part, whose tables should stay in the nearest caches.
inline constexpr int resize_strip_elements = 4096;

template <class Exec, class T, class Out, class Body>
void for_each_resized_part(const Exec& exec, const Resampling<T, Out>& job, const Body& body) {
  const int channels = job.in.channel_count;
  const std::size_t bytes = (job.in.pixels() + job.out.pixels()) * channels * sizeof(T);
  for_each_part(exec, resize_label, job.out.width, job.out.height, resize_strip_elements / channels,
                bytes, body);
}

template <class T>
TILEWORK_NO_INLINE void take_nearest(const Resampling<T, T>& job, const Rect& part) {
  const int channels = job.in.channel_count;
  std::vector<int> places(part.columns * channels);
  for (int x = 0; x < part.columns; ++x) {
    const int first = job.across.nearest(part.column + x) * channels;
    for (int c = 0; c < channels; ++c) places[x * channels + c] = first + c;
  }
  const cpu::ByteGather<sizeof(T)> gather(std::move(places), job.in.width * channels);
  for (int y = part.row, latest = -1; y < part.row + part.rows; ++y) {
    T* const out = &job.out.at(part.column, y);
    const int source = job.down.nearest(y);
    if (std::exchange(latest, source) == source) {
      std::memcpy(out, out - job.out.row_stride, sizeof(T) * part.columns * channels);
    } else {
      gather(job.in.row(source), out);
    }
  }
}

/// `out[i] = value(i)`, rounded, in vectors. It may make an element twice.
template <class Source, class Out, class Value>
TILEWORK_ROW_LOOP void make_row(Out* out, int count, const Value value) {
  in_whole_vectors<Source, Out>(count, [=](std::ptrdiff_t begin, std::ptrdiff_t end) {
    TILEWORK_INDEPENDENT_ITERATIONS
    for (std::ptrdiff_t i = begin; i < end; ++i) out[i] = rounded_mean<Out>(value(i));
  });
}

template <class Real, class Source>
TILEWORK_ROW_LOOP void add_weighted_row(Real* __restrict totals, int count, Real weight,
                                        const Source* row) {
  for (int i = 0; i < count; ++i) totals[i] = multiply_add<Real>(weight, row[i], totals[i]);
}

/// The rows of a part of the result.
template <bool IsAcrossFirst, class Real, class T, class Out>
class WeighedRows {
 public:
  TILEWORK_NO_INLINE WeighedRows(const Resampling<T, Out>& job, const Rect& part)
      : job_(job),
        count_(part.columns * job.in.channel_count),
        origin_(job.across.template run<Real>(part.column).first * job.in.channel_count),
        places_(2 * count_),
        weights_(2 * count_) {
    const int channels = job.in.channel_count;
    for (int x = 0; x < part.columns; ++x) {
      const SourceRun<Real> run =
          in_elements(job.across.template run<Real>(part.column + x), channels, -origin_);
      for (int c = 0, i = x * channels; c < channels; ++c, ++i) {
        places_[i] = run.first + c, places_[count_ + i] = run.last + c;
        weights_[i] = run.head, weights_[count_ + i] = run.tail;
      }
      sources_ = greater(sources_, run.last + channels);
    }
    totals_.resize(IsAcrossFirst ? count_ : sources_);
    if (IsAcrossFirst && job.across.longest_run() == 2) {
      gather_ = {places_, sources_};
      ends_.resize(2 * count_);
    }
  }

  void make(int y, Out* out) {
    const SourceRun<Real> run = job_.down.template run<Real>(y);
    if constexpr (!IsAcrossFirst) {
      sum_down(run, sources_, [&](int j) { return source(j); });
      sum_across(totals_.data(), out);
    } else if (run.last - run.first < 2) {
      blend_rows(run, summed_across(run.first), summed_across(run.last), count_, out);
    } else {
      sum_down(run, count_, [&](int j) { return summed_across(j, j == run.first); });
      make_row<Real>(out, count_,
                     [totals = totals_.data()](std::ptrdiff_t i) { return totals[i]; });
    }
  }

 private:
  const T* source(int y) const { return job_.in.row(y) + origin_; }

  /// A row keeps the slot that it names until another takes that. By default, neighbours differ.
  const Real* summed_across(int y) { return summed_across(y, y % 2); }
  const Real* summed_across(int y, int slot) {
    auto* const sums = static_cast<Real*>(slots_.at(slot));
    if (std::exchange(held_[slot], y) == y) return sums;
    if (ends_.empty()) {
      sum_across(source(y), sums);
      return sums;
    }
    gather_(source(y), ends_.data());
    make_row<T>(sums, count_,
                [firsts = ends_.data(), lasts = ends_.data() + count_, heads = weights_.data(),
                 tails = weights_.data() + count_](std::ptrdiff_t i) {
                  return blend<Real>(heads[i], firsts[i], tails[i], lasts[i]);
                });
    return sums;
  }

  template <class Source, class Sum>
  TILEWORK_ROW_LOOP void sum_across(const Source* row, Sum* __restrict sums) const {
    const int count = count_;
    const int step = job_.in.channel_count;
    const Real inner = job_.across.template inner_weight<Real>();
    for (int i = 0; i < count; ++i) {
      const SourceRun<Real> run{places_[i], places_[count + i], weights_[i], weights_[count + i]};
      sums[i] = rounded_mean<Sum>(weigh(run, step, inner, [row](int at) { return row[at]; }));
    }
  }

  template <class Source, class Sum>
  static void blend_rows(const SourceRun<Real>& run, const Source* first, const Source* last,
                         int count, Sum* sums) {
    make_row<Source>(sums, count, [=, head = run.head, tail = run.tail](std::ptrdiff_t i) {
      return blend<Real>(head, first[i], tail, last[i]);
    });
  }

  template <class Row>
  void sum_down(const SourceRun<Real>& run, int count, const Row& row) {
    blend_rows(run, row(run.first), row(run.last), count, totals_.data());
    for (int j = run.first + 1; j < run.last; ++j) {
      add_weighted_row(totals_.data(), count, job_.down.template inner_weight<Real>(), row(j));
    }
  }

  const Resampling<T, Out>& job_;
  int count_;
  int origin_;       ///< The first element of the input's rows that the part reads,
  int sources_ = 0;  ///< and how many.
  /// For the first end of each element's run, and then for the last.
  std::vector<int> places_;
  std::vector<Real> weights_;
  std::vector<T> ends_;
  cpu::ByteGather<sizeof(T)> gather_;
  std::vector<Real> totals_;
  RowSlots slots_{2, sizeof(Real) * count_};
  int held_[2] = {-1, -1};
};

template <class Exec, class T>
void take_nearest_on_cpu(const Exec& exec, const Resampling<T, T>& job) {
  for_each_resized_part(exec, job, [&](const Rect& part) { take_nearest(job, part); });
}

template <bool IsAcrossFirst, class Real, class Exec, class T, class Out>
void weigh_on_cpu(const Exec& exec, const Resampling<T, Out>& job) {
  for_each_resized_part(exec, job, [&](const Rect& part) {
    WeighedRows<IsAcrossFirst, Real, T, Out> rows(job, part);
    for (int y = part.row; y < part.row + part.rows; ++y) rows.make(y, &job.out.at(part.column, y));
  });
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
