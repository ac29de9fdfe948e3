// Binds a compaction of rows, of several arrays, or by an array of flags. It marks the chosen rows,
// and then moves one array after another.
#pragma once

#include <tilework/scan/engine/move_marked.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tilework::detail::scan {

template <class T>
inline constexpr bool is_tuple = false;
template <class... Operands>
inline constexpr bool is_tuple<std::tuple<Operands...>> = true;

template <class In>
concept HasRows = is_tuple<In> || OfRankTwo<In>;

/// A tuple of references to the arrays that an operand stands for.
template <class Operand>
auto arrays_in(Operand& operand) {
  if constexpr (is_tuple<std::remove_const_t<Operand>>) {
    return std::apply([](auto&... arrays) { return std::tie(arrays...); }, operand);
  } else {
    return std::tie(operand);
  }
}

/// Chooses the first of each run of equal elements or rows.
template <class Equal>
struct StartsRun {
  Equal equal;
};

struct IsSet {
  template <class Flag>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Flag& flag) const {
    return static_cast<bool>(flag);
  }
};

/// A job that only flags, by a predicate of `first` or by an array of flags.
template <class Exec, class First, class Choice>
auto flagging_job(Call<Exec>& call, [[maybe_unused]] const First& first, const Choice& choice) {
  if constexpr (Operand<Choice>) {
    const auto flags = source_of(call, choice, reading("the array of flags"));
    return selection_job(call.length(), flags, Matches<IsSet>{}, Nowhere{});
  } else {
    return selection_job(call.length(), first, Matches<Choice>{choice}, Nowhere{});
  }
}

template <class Exec, class First, class Equal>
auto flagging_job(Call<Exec>& call, const First& first, const StartsRun<Equal>& choice) {
  return selection_job(call.length(), first, KeyChanges<First, Equal>{first, choice.equal},
                       Nowhere{});
}

template <class Out, class Exec, class In>
auto row_source_of(Call<Exec>& call, const In& in) {
  if constexpr (OfRankTwo<In>) {
    const auto rows = call.template rows<Access::read>(in, reading("the input"));
    call.require_length({"the input", rows.size});
    return rows;
  } else {
    return source_of<Out>(call, in, reading("the input"));
  }
}

template <class Exec, class Source, class Out>
auto row_target_of(Call<Exec>& call, const Source& source, Out& out, const char* name) {
  const auto rows = call.template rows<Access::update>(out, writing(name, Reach::anywhere));
  static_assert(std::is_trivially_copyable_v<typename decltype(rows)::Element>,
                "A scan moves elements as bytes, so their type must be trivially copyable.");
  require_same_extent(call.name(), {"a row of the input", width_of(source)},
                      {"a row of the output", rows.width()});
  return rows;
}

/// The arrays of one output, each with its source.
template <class Sources, class Targets, std::size_t... Index>
struct RowOutput {
  Sources sources;
  Targets targets;
  const char* name;

  template <class Exec>
  void fill(Call<Exec>& call, const Marks& marks) const {
    (move_marked(call, std::get<Index>(sources), marks, std::get<Index>(targets)), ...);
  }

  void require_room_for(const char* function, std::size_t count) const {
    (require_room(function, {name, std::get<Index>(targets).size}, count), ...);
  }
};

template <class Exec, class Sources, class Outs, std::size_t... Index>
auto row_output_of(Call<Exec>& call, const Sources& sources, const Outs& outs, const char* name,
                   std::index_sequence<Index...>) {
  auto targets =
      std::tuple{row_target_of(call, std::get<Index>(sources), std::get<Index>(outs), name)...};
  return RowOutput<Sources, decltype(targets), Index...>{sources, targets, name};
}

template <class Outs, class Exec, class Ins, std::size_t... Index>
auto row_sources_of(Call<Exec>& call, const Ins& ins, std::index_sequence<Index...>) {
  // Braces bind the operands from left to right, which is the order of their names in messages.
  return std::tuple{
      row_source_of<std::tuple_element_t<Index, Outs>>(call, std::get<Index>(ins))...};
}

/// `Rejected` is a `RowOutput`, or none.
template <class Flagging, class Selected, class... Rejected>
struct RowSelection {
  using Total = std::size_t;

  Flagging flagging;
  Selected selected;
  std::tuple<Rejected...> rejected;
  Total* total = nullptr;
};

template <class Exec, class Flagging, class Selected, class... Rejected>
void run(Call<Exec>& call, const RowSelection<Flagging, Selected, Rejected...>& job) {
  const Marks marks = find_marks(call, job.flagging, job.total);
  job.selected.fill(call, marks);
  (std::get<Rejected>(job.rejected).fill(call, marks.inverted()), ...);
}

/// `choice` is a predicate, flags or a `StartsRun`. A partition has one `rejected`.
template <class Exec, class In, class Choice, class Out, class... Rejected>
auto compact_rows(Call<Exec>& call, const In& in, const Choice& choice, Out& out,
                  Rejected&... rejected) {
  using Outs = decltype(arrays_in(without_total(out)));
  constexpr std::size_t arrays = std::tuple_size_v<decltype(arrays_in(in))>;
  static_assert(arrays > 0 && ((std::tuple_size_v<Outs> == arrays) && ... &&
                               (std::tuple_size_v<decltype(arrays_in(rejected))> == arrays)),
                "Each output of a compaction has as many arrays as its input, and at least one.");
  constexpr auto each = std::make_index_sequence<arrays>{};
  const auto sources = row_sources_of<Outs>(call, arrays_in(in), each);
  auto flagging = flagging_job(call, std::get<0>(sources), choice);
  auto selected = row_output_of(call, sources, arrays_in(without_total(out)), "the output", each);
  const RowSelection<decltype(flagging), decltype(selected),
                     decltype(row_output_of(call, sources, arrays_in(rejected), "", each))...>
      job{flagging,
          selected,
          {row_output_of(call, sources, arrays_in(rejected), "the second output", each)...}};
  return run_counted(call, job, out, [&](std::size_t count) {
    selected.require_room_for(call.name(), count);
    if constexpr (sizeof...(Rejected) != 0) {
      std::get<0>(job.rejected).require_room_for(call.name(), call.length() - count);
    }
  });
}

}  // namespace tilework::detail::scan
