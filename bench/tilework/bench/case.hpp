// What a workload says about itself, and the values that one case of it receives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace tilework::bench {

/// A parameter that a suite can set. Every workload also has the axis `type`.
struct Axis {
  enum class Kind { count, extent, integer, real, choice, image, file, volume };

  std::string name;
  Kind kind = Kind::count;
  std::string fallback;  // for a suite that leaves the axis out; if empty, the axis is optional
  double least = 0;
  double most = 0;
  std::vector<std::string> choices;

  /// `size` in elements: 1000003, "2^24", or the size of one array as "64MiB" or "4xLLC".
  static Axis count(const char* fallback = "2^24");
  /// `size` as "WIDTHxHEIGHT". A count gives a square.
  static Axis extent(const char* fallback = "1920x1080");
  /// `size` as "WIDTHxHEIGHTxDEPTH". A count gives a cube.
  static Axis volume(const char* fallback = "256x256x256");
  /// `input`, an optional image file for `fill_image`. It sets the default type and size.
  static Axis image();
  /// The path of a file that the workload reads itself; optional.
  static Axis file(const char* name);
  static Axis integer(const char* name, std::int64_t fallback, std::int64_t least,
                      std::int64_t most);
  static Axis real(const char* name, double fallback, double least, double most);
  /// The first choice is the default.
  static Axis choice(const char* name, const std::vector<std::string>& choices);
};

/// One value for each axis of a workload.
struct Case {
  struct Setting {
    std::string axis;
    std::string value;
  };

  std::string workload;
  std::vector<Setting> settings;
  std::size_t size = 0;  // elements; width × height × depth for an extent or volume
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t element_bytes = 0;  // of the type
  int threads = 1;                // that a peer with threads of its own may use
  std::size_t depth = 1;

  [[nodiscard]] std::size_t array_bytes() const { return size * element_bytes; }
  /// Empty for an optional axis that the suite left out.
  [[nodiscard]] std::string text(const char* axis) const;
  [[nodiscard]] std::int64_t integer(const char* axis) const;
  [[nodiscard]] double real(const char* axis) const;
};

struct Cost {
  std::size_t bytes = 0;   // that one call moves: each input and each output once
  std::size_t memory = 0;  // at its peak, with scratch; 0 means as much as `bytes`
  std::size_t flops = 0;   // for a workload that is measured in these instead of bytes
};

/// The cost of a call that reads or writes `Count` arrays of the case's size, each once.
template <int Count>
Cost cost_of_arrays(const Case& c) {
  return {.bytes = Count * c.array_bytes()};
}

struct Description {
  const char* summary = "";
  std::vector<Axis> axes;
  /// Allocates nothing. A std::invalid_argument refuses the suite before anything runs.
  Cost (*cost)(const Case&) = nullptr;
};

/// Thrown by a problem or an implementation to list the case under `skipped`, with this reason.
struct NotApplicable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown by an implementation that checks its own result, in any call, to fail the case as wrong.
struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tilework::bench
