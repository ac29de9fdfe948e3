// The workloads containers.linear and containers.pitched: a user's kernel, out = in + 1, through
// each handle that the containers give out, against the same kernel on raw pointers.
#include <tilework/bench.hpp>
#include <tilework/containers.hpp>

namespace tilework::bench {
namespace {

template <class Exec, class T>
struct LinearIncrement {
  Exec exec;
  Case c;
  Buffer<T, Exec> in{random_array<T>(exec, c.size)};
  Buffer<T, Exec> out{c.size};

  void reset() { spoil(out.view()); }
  std::string check() const {
    return check_each(out.view(), [](std::size_t i) { return Random{}(i) + 1; });
  }
};

template <class Exec, class In, class Out>
void increment(const Exec& exec, std::size_t size, In in, Out out) {
  Kokkos::parallel_for(
      "tilework::bench::increment", Kokkos::RangePolicy<Exec>(exec, 0, size),
      KOKKOS_LAMBDA(std::size_t i) { out[i] = in[i] + 1; });
}

template <class Exec, class T>
struct PitchedIncrement {
  Exec exec;
  Case c;
  Buffer2D<T, Exec> in{c.height, c.width};
  Buffer2D<T, Exec> out{c.height, c.width};

  void reset() {
    fill_random(in.view());
    spoil(out.view());
  }
  std::string check() const {
    return check_each(out.view(),
                      [&](std::size_t y, std::size_t x) { return Random{}(y * c.width + x) + 1; });
  }
};

template <class T>
struct RawRows {
  T* data;
  std::size_t stride;

  explicit RawRows(const auto& buffer) : data(buffer.data()), stride(buffer.pitch() / sizeof(T)) {}
  KOKKOS_FUNCTION T& operator()(std::size_t y, std::size_t x) const { return data[y * stride + x]; }
};

template <class Exec, class Rows>
void increment_rows(const Exec& exec, const Case& c, Rows in, Rows out) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  const std::size_t columns = c.width;
  const int threads = tilework::detail::is_gpu<Exec> ? 256 : 1;
  Kokkos::parallel_for(
      "tilework::bench::increment", Policy(exec, static_cast<int>(c.height), threads),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const std::size_t y = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, columns),
                             [&](std::size_t x) { out(y, x) = in(y, x) + 1; });
      });
}

Cost increment_cost(const Case& c) {
  constexpr std::size_t most_padding = 128;
  return {.bytes = 2 * c.array_bytes(), .memory = 2 * (c.array_bytes() + c.height * most_padding)};
}

const auto linear_kernel =
    Workload<LinearIncrement, f32>("containers.linear")
        .describe({.summary = "A user's kernel through Buffer and Vector",
                   .axes = {Axis::count()},
                   .cost = increment_cost})
        .ours("tilework", "buffer.view()",
              [](auto& p) { increment(p.exec, p.c.size, p.in.view(), p.out.view()); })
        .ours("span", "buffer.span()",
              [](auto& p) { increment(p.exec, p.c.size, p.in.span(), p.out.span()); })
        .ours("vector", "in.device_read(exec), out.device_write(exec)",
              [](auto& p) {
                using Floats = Vector<f32, decltype(p.exec)>;
                return [&p, in = std::make_shared<Floats>(p.in.view()),
                        out = std::make_shared<Floats>(p.out.view())] {
                  increment(p.exec, p.c.size, in->device_read(p.exec), out->device_write(p.exec));
                };
              })
        .peer("raw_pointer", "the same kernel on float*",
              [](auto& p) { increment(p.exec, p.c.size, p.in.data(), p.out.data()); });

const auto pitched_kernel =
    Workload<PitchedIncrement, f32>("containers.pitched")
        .describe({.summary = "A user's kernel through Buffer2D",
                   .axes = {Axis::extent()},
                   .cost = increment_cost})
        .ours("tilework", "buffer.span()",
              [](auto& p) { increment_rows(p.exec, p.c, p.in.span(), p.out.span()); })
        .ours("view", "buffer.view()",
              [](auto& p) { increment_rows(p.exec, p.c, p.in.view(), p.out.view()); })
        .peer("raw_pointer", "the same kernel on float* and a stride", [](auto& p) {
          increment_rows(p.exec, p.c, RawRows<f32>(p.in), RawRows<f32>(p.out));
        });

}  // namespace
}  // namespace tilework::bench
