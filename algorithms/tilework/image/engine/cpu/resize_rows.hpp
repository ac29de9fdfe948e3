// Resizing by weighted runs on CPU threads, a row at a time.
#pragma once

#include <tilework/image/engine/cpu/executor.hpp>
#include <tilework/image/engine/cpu/resize_across.hpp>

#include <optional>
#include <variant>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// The most elements in a row of a part. Whole rows gain more in memory than their tables cost.
inline constexpr int resize_strip_elements = 1 << 15;

template <class Exec, class T, class Out, class Body>
void for_each_resized_part(const Exec& exec, const ResizeJob<T, Out>& job, const Body& body) {
  const int channels = job.in.channel_count;
  const std::size_t bytes = (job.in.pixels() + job.out.pixels()) * channels * sizeof(T);
  for_each_part(exec, resize_label, job.out.width, job.out.height, resize_strip_elements / channels,
                bytes, body);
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
  static constexpr bool has_vectors = cpu::blends_pairs_of<T> && std::is_same_v<Real, float>;
  using Pairs =
      std::conditional_t<has_vectors, cpu::PairBlend<T, has_byte_weights<T, Out>>, std::monostate>;

 public:
  TILEWORK_NO_INLINE WeighedRows(const ResizeJob<T, Out>& job, const Rect& part)
      : job_(job),
        count_(part.columns * job.in.channel_count),
        across_(job, part.column, part.columns),
        totals_(IsAcrossFirst ? count_ : across_.sources()) {
    if constexpr (has_vectors) {
      if (!job.has_inner() && !across_.template takes_whole_pixels<T>()) {
        pairs_ = across_.template as_pairs<Pairs>();
      }
    }
  }

  void make(int y, Out* out) {
    const SourceRun<Real> run = job_.template run_down<Real>(y);
    // Sums across are kept only for a growing image, which needs each row several times.
    [[maybe_unused]] const bool takes_both_rows = !IsAcrossFirst || job_.down.to <= job_.down.from;
    if constexpr (IsAcrossFirst && std::is_same_v<T, Real> && std::is_same_v<Out, Real>) {
      if (!pairs_ && takes_both_rows && run.last - run.first < 2) {
        return across_.blend_rows(run, source(run.first), source(run.last), out);
      }
    }
    if constexpr (has_vectors && !std::is_same_v<Out, double>) {
      if (pairs_ && takes_both_rows) {
        return pairs_->template blend_rows<IsAcrossFirst>(run.head, source(run.first), run.tail,
                                                          source(run.last), out);
      }
    }
    if constexpr (!IsAcrossFirst) {
      auto* const sums = static_cast<Real*>(slots_.at(0));
      sum_down(run, across_.sources(), [&](int j) { return source(j); });
      across_.sum(totals_.data(), sums);
      round_row(sums, out);
    } else if (run.last - run.first < 2) {
      blend_rows(run, summed_across(run.first, run.first % 2),
                 summed_across(run.last, run.last % 2), count_, out);
    } else {
      sum_down(run, count_, [&](int j) { return summed_across(j, j == run.first ? 0 : 1); });
      round_row(totals_.data(), out);
    }
  }

 private:
  const T* source(int y) const { return job_.in.row(y) + across_.origin(); }

  /// Row `y` stays in its `slot` until another takes that.
  const Real* summed_across(int y, int slot) {
    auto* const sums = static_cast<Real*>(slots_.at(slot));
    if (std::exchange(held_[slot], y) == y) return sums;
    if constexpr (has_vectors) {
      if (pairs_) (*pairs_)(source(y), sums);
    }
    if (!pairs_) across_.sum(source(y), sums);
    return sums;
  }

  void round_row(const Real* sums, Out* out) const {
    make_row<Real>(out, count_, [sums](std::ptrdiff_t i) { return sums[i]; });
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

  const ResizeJob<T, Out>& job_;
  int count_;
  RunsAcross<Real> across_;
  std::optional<Pairs> pairs_;
  std::vector<Real> totals_;
  RowSlots slots_{2, sizeof(Real) * count_};
  int held_[2] = {-1, -1};
};

template <bool IsAcrossFirst, class Real, class Exec, class T, class Out>
void weigh_on_cpu(const Exec& exec, const ResizeJob<T, Out>& job) {
  for_each_resized_part(exec, job, [&](const Rect& part) {
    WeighedRows<IsAcrossFirst, Real, T, Out> rows(job, part);
    for (int y = part.row; y < part.row + part.rows; ++y) rows.make(y, &job.out.at(part.column, y));
  });
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
