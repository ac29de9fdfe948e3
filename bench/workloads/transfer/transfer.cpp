// The workloads transfer.linear and transfer.pitched: between host memory and a container.
#include <cstring>
#include <tilework/bench.hpp>
#include <tilework/containers.hpp>

namespace tilework::bench {
namespace {

constexpr Random random_bytes{1, 0, 255};

// The host's rows are tight, as in a file. A linear case is one row.
template <class Exec, class T>
struct Transfer {
  Exec exec;
  Case c;
  bool is_upload = c.text("direction") == "upload";
  std::size_t rows = std::max<std::size_t>(c.height, 1);
  std::size_t columns = c.size / rows;
  std::size_t host_pitch = columns * sizeof(T);
  Buffer<T, Kokkos::HostSpace> pageable{c.text("host") == "pageable" ? c.size : 0};
  Buffer<T, PinnedSpace> pinned{c.size - pageable.size()};
  T* host = pageable.empty() ? pinned.data() : pageable.data();
  Buffer2D<T, Exec> device{rows, columns};
  Buffer<T, Exec> linear{device.data(), columns};

  auto host_view() const {
    return Buffer2D<T, Kokkos::HostSpace>(host, rows, columns, host_pitch).view();
  }

  void reset() {
    if (is_upload) {
      fill_random(host_view(), random_bytes);
      spoil(device.view());
    } else {
      fill_random(device.view(), random_bytes);
      spoil(host_view());
    }
  }

  std::string check() const {
    const auto expected = [&](std::size_t y, std::size_t x) {
      return random_bytes(y * columns + x);
    };
    return is_upload ? check_each(device.view(), expected) : check_each(host_view(), expected);
  }

  void* to() const { return is_upload ? device.data() : host; }
  const void* from() const { return is_upload ? host : device.data(); }
  std::size_t to_pitch() const { return is_upload ? device.pitch() : host_pitch; }
  std::size_t from_pitch() const { return is_upload ? host_pitch : device.pitch(); }
};

template <class Problem>
void memcpy_rows(const Problem& p) {
  for (std::size_t row = 0; row < p.rows; ++row) {
    std::memcpy(static_cast<char*>(p.to()) + row * p.to_pitch(),
                static_cast<const char*>(p.from()) + row * p.from_pitch(), p.host_pitch);
  }
}

Description describe_transfer(const char* summary, const Axis& size) {
  return {.summary = summary,
          .axes = {size, Axis::choice("direction", {"upload", "download"}),
                   Axis::choice("host", {"pageable", "pinned"})},
          .cost = [](const Case& c) {
            constexpr std::size_t most_padding = 128;
            return Cost{.bytes = 2 * c.array_bytes(),
                        .memory = 2 * c.array_bytes() + c.height * most_padding};
          }};
}

const auto linear_transfer =
    Workload<Transfer, u8>("transfer.linear")
        .describe(describe_transfer("Host memory to or from a Buffer", Axis::count("64MiB")))
        .ours("tilework", "buffer.upload(exec, host, count), buffer.download(exec, host)",
              [](auto& p) {
                p.is_upload ? p.linear.upload(p.exec, p.host, p.columns)
                            : p.linear.download(p.exec, p.host);
              })
        .peer<On::cpu>("memcpy", "std::memcpy", [](auto& p) { memcpy_rows(p); })
        .peer("kokkos", "Kokkos::deep_copy(exec, to, from)", [](auto& p) {
          const Kokkos::View<u8*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> host(p.host,
                                                                                   p.columns);
          p.is_upload ? Kokkos::deep_copy(p.exec, p.linear.view(), host)
                      : Kokkos::deep_copy(p.exec, host, p.linear.view());
        });

const auto pitched_transfer =
    Workload<Transfer, u8>("transfer.pitched")
        .describe(describe_transfer("Tight host rows to or from a padded Buffer2D",
                                    Axis::extent("8191x8191")))
        .ours("tilework", "buffer.upload(exec, host, pitch), buffer.download(exec, host, pitch)",
              [](auto& p) {
                p.is_upload ? p.device.upload(p.exec, p.host, p.host_pitch)
                            : p.device.download(p.exec, p.host, p.host_pitch);
              })
        .peer<On::cpu>("memcpy", "std::memcpy for each row", [](auto& p) { memcpy_rows(p); });

#ifdef TILEWORK_HAS_GPU
namespace gpu = tilework::detail::gpu;

auto runtime_direction(bool is_upload) {
  return is_upload ? TILEWORK_GPU(MemcpyHostToDevice) : TILEWORK_GPU(MemcpyDeviceToHost);
}

const auto linear_runtime =
    Workload<Transfer, u8>("transfer.linear")
        .peer<On::gpu>("runtime", "cudaMemcpyAsync or hipMemcpyAsync", [](auto& p) {
          gpu::check(
              TILEWORK_GPU(MemcpyAsync)(p.to(), p.from(), p.host_pitch,
                                        runtime_direction(p.is_upload), gpu::stream_of(p.exec)),
              "copy");
        });

const auto pitched_runtime =
    Workload<Transfer, u8>("transfer.pitched")
        .peer<On::gpu>("runtime", "cudaMemcpy2DAsync or hipMemcpy2DAsync", [](auto& p) {
          gpu::check(TILEWORK_GPU(Memcpy2DAsync)(
                         p.to(), p.to_pitch(), p.from(), p.from_pitch(), p.host_pitch, p.rows,
                         runtime_direction(p.is_upload), gpu::stream_of(p.exec)),
                     "copy");
        });
#endif

}  // namespace
}  // namespace tilework::bench
