// Calls that do not fence, in a CUDA graph. The program has one test, so that nothing has run
// before.
#include <tilework/tilework.hpp>

#include "support/backends.hpp"
#include "support/cuda_stream.hpp"
#include "support/untuned.hpp"

namespace tilework::test {
namespace {

using Space = Kokkos::CudaSpace;
constexpr int side = 1001;
constexpr int size = side * side;

/// Too large for the hardware's atomics, so Kokkos takes a lock.
struct Tally {
  double counts[4];

  KOKKOS_FUNCTION Tally& operator+=(const Tally& other) {
    counts[3] += other.counts[3];
    return *this;
  }
  KOKKOS_FUNCTION Tally operator+(const Tally& other) const { return Tally(*this) += other; }
};

struct ToTally {
  KOKKOS_FUNCTION Tally operator()(int value) const { return {{0, 0, 0, double(value)}}; }
};

struct IsPositive {
  KOKKOS_FUNCTION bool operator()(int value) const { return value > 0; }
};

struct Results {
  Buffer<int> sums{size}, kept{size}, order{size}, counts{8};
  Buffer<Tally> tally{1};
  Buffer2D<int> columns{side, side}, blurred{side, side};
  Buffer2D<std::int64_t> table{side + 1, side + 1};
  Kokkos::View<std::size_t, Space> count{"count"};
  Kokkos::View<std::int64_t, Space> total{"total"};
  Kokkos::View<int, Space> status{"status"};

  template <class Exec>
  void queue(const Exec& exec, const ViewOn<Kokkos::Cuda, int>& in) {
    const Buffer2D<int> square(in.data(), side, side, side * sizeof(int));
    inclusive_scan(exec, in, sums);
    copy_if(exec, in, with_total(kept, count), IsPositive{});
    argsort(exec, sums, order, descending);
    inclusive_scan_2d(exec, Along::columns, square, columns);
    evaluate(exec, assign(total, sum(in)));
    tally.zero(static_cast<const Kokkos::Cuda&>(exec));
    scatter_add(exec, transformed(Buffer<int>(in).subrange(0, 100), ToTally{}), 0 * positions(100),
                tally, status);
    image::apply(exec, square, blurred, image::gaussian(41) | image::box(9));
    image::integral(exec, square, table);
    image::histogram(exec, square, counts, 0, 8);
  }

  void check(int value) const {
    const auto at = [](const auto* element) {
      return to_host(Kokkos::View<decltype(element), Space>(element, 1))[0];
    };
    EXPECT_EQ(at(sums.data() + size - 1), value * size);
    EXPECT_EQ(at(count.data()), std::size_t{size});
    EXPECT_EQ(at(order.data() + 7), size - 8);
    EXPECT_EQ(at(columns.row(side - 1)), value * side);
    EXPECT_EQ(at(total.data()), value * size);
    EXPECT_EQ(at(tally.data()).counts[3], value * 100);
    EXPECT_EQ(at(blurred.row(500) + 500), value);
    EXPECT_EQ(at(table.row(side) + side), value * size);
    EXPECT_EQ(at(counts.data() + value), size);
  }
};

TEST(Graph, TakesAnyCallWithNoWarmUpAndIsRightAtEachReplay) {
  const Stream stream;
  const Kokkos::Cuda exec(stream.get());
  const ViewOn<Kokkos::Cuda, int> in("in", size);
  Results tuned, plain;
  Kokkos::fence();
  cudaGraph_t graph{};
  cudaGraphExec_t runnable{};
  ASSERT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
  plain.queue(UntunedLikeHip{exec}, in);
  tuned.queue(exec, in);
  EXPECT_THROW(sum(exec, in), std::logic_error);
  ASSERT_EQ(cudaStreamEndCapture(stream.get(), &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&runnable, graph, 0), cudaSuccess);
  for (int value = 1; value < 6; ++value) {
    fill(exec, in, value);
    ASSERT_EQ(cudaGraphLaunch(runnable, stream.get()), cudaSuccess);
    tuned.check(value);
    plain.check(value);
    inclusive_scan(exec, tuned.sums, tuned.sums);
    release_scratch();
  }
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}

}  // namespace
}  // namespace tilework::test
