// tilework-image: reads a file, applies steps to it on a backend, and writes the result.
#include <malloc.h>

#include <algorithm>

#include "../backend.hpp"
#include "../program.hpp"
#include "command_line.hpp"
#include "regions.hpp"
#include "steps.hpp"

namespace tilework::apps {
namespace {

template <class Work>
auto naming_the_step(const std::string& step, const Work& work) try {
  return work();
} catch (const std::exception& error) {
  throw std::runtime_error("step '" + step + "': " + error.what());
}

// The step whose labels --regions measures.
std::size_t step_to_measure(const std::vector<AllSteps::Step>& steps) {
  std::optional<std::size_t> last;
  bool is_sheet = false;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    is_sheet |= std::holds_alternative<Pyramid>(steps[i]);
    if (!std::holds_alternative<Label>(steps[i])) continue;
    if (is_sheet) throw std::invalid_argument("--regions cannot match a pyramid to the input");
    last = i;
  }
  if (!last) throw std::invalid_argument("--regions needs the step label, as in: otsu label");
  return *last;
}

void require_own_file(const std::string& regions, const CommandLine& given) {
  const auto resolved = [](const std::string& path) {
    std::error_code ignored;  // Reading and writing have the clearer messages.
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  io::require_writable(regions);
  const std::filesystem::path file = resolved(regions);
  if (!file.empty() && (file == resolved(given.input) || file == resolved(given.output))) {
    throw io::FileError(regions, "--regions would replace an image; give it a file of its own");
  }
}

// Each step takes a new image and frees an old one. glibc would hand that back to the system, and
// the faults on the next one's pages take longer than most steps.
void keep_freed_memory() {
#ifdef M_MMAP_MAX
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

int run(int argc, char** argv) {
  // In the order of image::Border.
  const std::vector<std::string> borders{"replicate", "reflect", "reflect101", "wrap", "constant"};
  CommandLine given;
  if (const auto code = given.parse(argc, argv, borders, AllSteps::help())) return *code;
  image::Options options;
  options.border =
      image::Border(std::find(borders.begin(), borders.end(), given.border) - borders.begin());

  std::vector<AllSteps::Step> steps;
  steps.reserve(given.steps.size());
  for (const std::string& text : given.steps) {
    steps.push_back(naming_the_step(text, [&] { return AllSteps::parse(text); }));
  }
  io::require_writable_image(given.output);
  std::optional<std::size_t> measured_step;
  if (given.regions) {
    measured_step = step_to_measure(steps);
    require_own_file(*given.regions, given);
  }

  keep_freed_memory();
  std::string bytes;
  std::string table;
  const auto apply_steps = [&]<class Exec>(const Exec& exec) {
    Picture<Exec> picture(exec, options, given.input);
    auto input = given.regions ? std::optional(picture) : std::nullopt;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      naming_the_step(given.steps[i],
                      [&] { std::visit([&](const auto& step) { step(picture); }, steps[i]); });
      picture.release_unused_file();
      if (!input || i != measured_step) continue;
      table = to_csv(regions_of(picture, *input));
      input.reset();
    }
    return picture.raster();
  };
  run_on_backend(argv, given.backend, [&](const auto& exec) {
    bytes = io::encode_image(given.output, apply_steps(exec), {.compressed = given.is_compressed},
                             io::threads_of(exec));
    return 0;
  });

  std::vector<io::FileContents> files{{given.output, bytes}};
  if (given.regions) files.push_back({*given.regions, table});
  io::replace_files(files);
  return 0;
}

}  // namespace
}  // namespace tilework::apps

int main(int argc, char** argv) {
  return tilework::apps::run_program("tilework-image", tilework::apps::run, argc, argv);
}
