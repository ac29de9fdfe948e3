// Labels the connected components of an image.
#pragma once

#include <tilework/image/engine/label/cpu.hpp>
#include <tilework/image/engine/label/gpu.hpp>
#include <tilework/image/engine/label/plain.hpp>

#include <stdexcept>
#include <string>

namespace tilework::image {

/// Pixels are joined at their sides, or at their corners too.
enum class Neighbours { four = 4, eight = 8 };

namespace detail {

struct CountNothing {
  std::size_t* count;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t) const { *count = 0; }
};

/// A job that lacks only the place for its count.
template <class Exec, class In, class Out>
auto labelling(Call<Exec>& call, const In& in, Out& labels, Neighbours neighbours) {
  const auto source = plane_of<Access::read>(call, in);
  const auto target = label_plane_of<Access::write>(call, labels);
  require_size_of_labels(call.name(), target, "the input", source);
  if (neighbours != Neighbours::four && neighbours != Neighbours::eight) {
    refuse(call.name(), "a pixel has 4 or 8 neighbours, not " + std::to_string(int(neighbours)));
  }
  call.claim(target.footprint(), writing("the labels"));
  return Labelling<typename decltype(source)::Scalar, typename decltype(target)::Scalar>{
      source, target, neighbours == Neighbours::eight, nullptr};
}

template <class Exec, class Job>
void run_labelling(Call<Exec>& call, const Job& job) {
  if (job.in.pixels() == 0) {
    for_each_index(call.exec(), call.label(), 1, CountNothing{job.count});
  } else {
    with_executor<Exec>([&](auto executor) {
      if constexpr (executor == Executor::cpu) {
        label_on_cpu(call, job);
      } else if constexpr (executor == Executor::gpu) {
        label_on_gpu(call, job);
      } else {
        label_plainly(call, job);
      }
    });
  }
  call.finish();
}

/// Those of a chessboard, or of a dot in every other row and column.
template <class Job>
std::size_t most_components(const Job& job) {
  if (!job.joins_diagonals) return divide_up(job.in.pixels(), 2);
  return std::size_t(divide_up(job.in.width, 2)) * divide_up(job.in.height, 2);
}

}  // namespace detail

/// Gives the pixels of `in` that are not 0 the number of their component, and the others 0.
/// Components are numbered from 1, in the order of their first pixels row by row. Both images have
/// one channel, and they may overlap.
///
/// Fences, and returns the number of components. Throws `std::overflow_error`, with `labels`
/// untouched, if their type cannot hold it.
template <class Exec, class In, class Out>
std::size_t label(const Exec& exec, const In& in, Out&& labels,
                  Neighbours neighbours = Neighbours::eight) {
  detail::Call call(exec, "tilework::image::label");
  auto job = detail::labelling(call, in, labels, neighbours);
  std::size_t count = 0;
  job.count = call.returned(count);
  detail::run_labelling(call, job);
  if (count > job.most_labels) {
    throw std::overflow_error("tilework::image::label: the image has " + std::to_string(count) +
                              " components, but the labels' type holds only " +
                              std::to_string(job.most_labels));
  }
  return count;
}

/// The same with no fence, which leaves the number in `count`, a View of one `std::size_t`. The
/// labels' type must hold as many components as an image of this size can have.
template <class Exec, class In, class Out, class Count>
void label(const Exec& exec, const In& in, Out&& labels, Neighbours neighbours,
           const Count& count) {
  static_assert(
      detail::ScalarView<Count> && std::is_same_v<typename Count::value_type, std::size_t>,
      "The count of components goes into a Kokkos::View<std::size_t> of rank 0.");
  detail::Call call(exec, "tilework::image::label");
  auto job = detail::labelling(call, in, labels, neighbours);
  if (detail::most_components(job) > job.most_labels) {
    detail::refuse(call.name(), "an image of this size can have " +
                                    std::to_string(detail::most_components(job)) +
                                    " components, but the labels' type holds only " +
                                    std::to_string(job.most_labels) +
                                    "; take a wider type, or the call that returns the count");
  }
  job.count = call.scalar(count, detail::writing("the count", detail::Reach::anywhere));
  detail::run_labelling(call, job);
}

TILEWORK_TAKES_NO_LABEL(label)

}  // namespace tilework::image
