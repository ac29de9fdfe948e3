// An application of Tilework: runs a scan, an axpy and a blur, checks them and prints their times.
#include <algorithm>
#include <cstdio>
#include <tilework/tilework.hpp>
#include <vector>

using Exec = Kokkos::DefaultExecutionSpace;

template <class Call>
void print_time(const Exec& exec, const char* name, const Call& call) {
  std::vector<double> seconds;
  for (const Kokkos::Timer all; seconds.empty() || all.seconds() < 0.3;) {
    const Kokkos::Timer one;
    call();
    exec.fence();
    seconds.push_back(one.seconds());
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf("%-32s %-8s %10.1f us\n", name, Exec::name(), 1e6 * seconds[seconds.size() / 2]);
}

bool scan_is_right(const Exec& exec, std::size_t size) {
  tilework::Vector<int> counts(std::vector<int>(size, 2));
  tilework::Vector<int> offsets(size);
  print_time(exec, "scan.inclusive i32 2^24",
             [&] { tilework::inclusive_scan(exec, counts, offsets); });
  return offsets.fetch(size - 1) == static_cast<int>(2 * size);
}

bool axpy_is_right(const Exec& exec, std::size_t size) {
  const tilework::Buffer<float> x(exec, size), y(exec, size);
  tilework::fill(exec, x, 1.0F);
  int calls = 0;
  print_time(exec, "vector.axpy f32 2^24", [&] {
    tilework::axpy(exec, 2.0F, x, y);
    ++calls;
  });
  std::vector<float> last;
  y.subrange(size - 1, 1).download(exec, last);
  return last[0] == 2.0F * calls;
}

bool blur_is_right(const Exec& exec) {
  const tilework::ImageU8<1> dot(exec, 1080, 1920), blurred(exec, 1080, 1920);
  const std::uint8_t brightness = 128;
  dot.subrect(9, 9, 1, 1).upload(exec, &brightness, 1);
  print_time(exec, "image.gaussian u8c1 1920x1080",
             [&] { tilework::image::apply(exec, dot, blurred, tilework::image::gaussian<5>()); });
  std::vector<std::uint8_t> row;
  blurred.subrect(9, 7, 1, 5).download(exec, row);
  return row == std::vector<std::uint8_t>{3, 12, 18, 12, 3};
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  constexpr std::size_t size = 1 << 24;
  const bool is_right =
      scan_is_right(exec, size) && axpy_is_right(exec, size) && blur_is_right(exec);
  std::puts(is_right ? "All results are right." : "A result is wrong.");
  return is_right ? 0 : 1;
}
