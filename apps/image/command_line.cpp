// Parses the command line of tilework-image.
#include "command_line.hpp"

#include <CLI/CLI.hpp>

#include "../program.hpp"

namespace tilework::apps {

std::optional<int> CommandLine::parse(int argc, char** argv,
                                      const std::vector<std::string>& borders,
                                      const std::string& steps_help) {
  CLI::App app("Applies steps to an image, one after another.", "tilework-image");
  app.footer(steps_help);
  app.add_option("in", input, "A PNG, JPEG, TIFF, PGM or PPM file")->required();
  app.add_option("out", output, "A .png, .tif, .tiff, .pgm, .ppm or .pnm file")->required();
  app.add_option("step", steps, "As listed below; with none, the file is converted");
  app.add_option("--regions", regions,
                 "A CSV file for the measurements of what the step label finds");
  app.add_flag("--compress", is_compressed, "Write a TIFF with Deflate");
  app.add_option("--border", border, "What lies outside the image")
      ->check(CLI::IsMember(borders))
      ->capture_default_str();
  app.add_option("--backend", backend, "serial, openmp, cuda, hip or gpu");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  return std::nullopt;
}

}  // namespace tilework::apps
