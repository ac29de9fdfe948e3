// One call of a separable filter, in a form that knows no machine.
//
// A rule has `start()`, `add(total, value, tap)` and `finish(total)`, as for an image's folds. An
// executor folds along axis 0, which it walks fastest, then along axis 1, and then along axis 2.
#pragma once

#include <tilework/stencil/engine/grid.hpp>

#include <utility>

namespace tilework::stencil::detail {

template <class Rule>
using TotalOf = decltype(std::declval<Rule>().start());

template <class LineRule, class In, class Out>
struct FilterJob {
  using Rule = LineRule;
  using Total = TotalOf<Rule>;

  Grid grid;
  Cell radius;
  PerAxis<Rule> rules;
  Volume<const In> from;
  Volume<Out> to;
  Total outside;
};

}  // namespace tilework::stencil::detail
