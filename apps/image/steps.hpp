// The list of steps. A new one is a file in steps/ and a name here.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "steps/demosaic.hpp"
#include "steps/diffusion.hpp"
#include "steps/edges.hpp"
#include "steps/filters.hpp"
#include "steps/flow.hpp"
#include "steps/harris.hpp"
#include "steps/objects.hpp"
#include "steps/pyramid.hpp"
#include "steps/stereo.hpp"

namespace tilework::apps {

/// A step has an `info`, is built from its Arguments, and is called with the Picture.
template <class... Steps>
struct StepList {
  using Step = std::variant<Steps...>;

  /// Throws std::invalid_argument, with the usage of the step if its name is known.
  static Step parse(const std::string& text) {
    const std::size_t colon = text.find(':');
    const std::string name = text.substr(0, colon);
    Arguments arguments(colon == text.npos ? std::nullopt : std::optional(text.substr(colon + 1)));
    std::optional<Step> step;
    ((Steps::info.name() == name ? void(step.emplace(make<Steps>(arguments))) : void()), ...);
    if (step) return *step;
    std::string names;
    ((names += " " + std::string(Steps::info.name())), ...);
    throw std::invalid_argument("there is no such step; the steps are" + names);
  }

  static std::string help() {
    constexpr std::size_t usage_width = 24;
    std::string text = "Steps:\n";
    for (const StepInfo& info : {Steps::info...}) {
      text.append("  ").append(info.usage).append(usage_width - info.usage.size(), ' ');
      text.append(info.summary).append("\n");
    }
    return text;
  }

 private:
  template <class One>
  static One make(Arguments& arguments) try {
    One step(arguments);
    arguments.finish();
    return step;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(error.what() + ("; write " + std::string(One::info.usage)));
  }
};

using AllSteps =
    StepList<Grey, Gaussian, Box, Median, Erode, Dilate, Equalize, PyrDown, Resize, Threshold, Otsu,
             Label, Canny, Edges, Harris, Diffusion, Demosaic, Stereo, Flow, Pyramid>;

}  // namespace tilework::apps
