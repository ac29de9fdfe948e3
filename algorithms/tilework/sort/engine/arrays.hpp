// Brings the arrays of a sort into the contiguous form that a job has, and back.
#pragma once

#include <tilework/sort/engine/rearrange.hpp>
#include <tilework/sort/engine/run.hpp>
#include <tilework/vector/evaluate.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <utility>

namespace tilework::detail::sorting {

template <class Target, class Source>
struct AssignElement {
  Target target;
  Source source;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const {
    target(i) = static_cast<element_of<Target>>(with_scalars_loaded(source)(i));
  }
};

/// Queues `target(i) = source(i)` for the call's length, whatever the type of the elements.
template <class Exec, class Target, class Source>
void assign_elements(Call<Exec>& call, const Target& target, const Source& source) {
  if constexpr (executor_for<Exec> == Executor::gpu && Number<element_of<Target>>) {
    vec::run_step(call, vec::Store<Target, Source>{{}, target, source});
  } else {
    for_each_index(call.exec(), call.label(), call.length(),
                   AssignElement<Target, Source>{target, source});
  }
}

/// Working memory of the call's length.
template <class T, class Exec>
Array<T> spare_array(Call<Exec>& call) {
  return {call.scratch().template take<T>(call.length()), call.length()};
}

/// An array that a job writes: the array itself if it is contiguous, or else working memory.
template <class T, bool IsStrided, class Packed = T>
struct Staged {
  static constexpr bool may_be_apart = IsStrided || sizeof(Packed) != sizeof(T);

  Array<T, IsStrided> own;
  Array<Packed> packed;
  bool is_apart;

  template <class Exec>
  Staged(Call<Exec>& call, const Array<T, IsStrided>& array)
      : own(array),
        packed{reinterpret_cast<Packed*>(array.data), array.size},
        is_apart(array.packed() == nullptr || sizeof(Packed) != sizeof(T)) {
    if (may_be_apart && is_apart) packed = spare_array<Packed>(call);
  }

  template <class Exec>
  void load([[maybe_unused]] Call<Exec>& call) const {
    if constexpr (may_be_apart) {
      if (is_apart) sorting::assign_elements(call, packed, own);
    }
  }

  template <class Exec>
  void store([[maybe_unused]] Call<Exec>& call) const {
    if constexpr (may_be_apart) {
      if (is_apart) sorting::assign_elements(call, own, packed);
    }
  }
};

/// Binds the keys of a sort in place, which set the call's length.
template <class Exec, class Keys>
auto bind_keys(Call<Exec>& call, Keys& operand) {
  constexpr const char* name = "the array of keys";
  const auto keys = call.template array<Access::update>(operand, writing(name, Reach::anywhere));
  call.require_length({name, keys.size});
  return keys;
}

/// Refuses an array of integers that cannot hold `largest`.
template <class T>
void require_integers_to(const char* function, const char* name, std::size_t largest) {
  static_assert(std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                "An order and offsets are arrays of integers.");
  constexpr auto most = static_cast<std::size_t>(std::numeric_limits<T>::max());
  if (largest > most) {
    refuse(function, std::string(name) + " must hold numbers up to " + std::to_string(largest) +
                         ", but its type ends at " + std::to_string(most));
  }
}

/// Binds an output for a permutation, which a job carries as unsigned integers of 32 or 64 bits.
template <class Exec, class Order>
auto bind_order(Call<Exec>& call, Order& operand) {
  constexpr const char* name = "the order";
  const auto order = call.template array<Access::write>(operand, writing(name, Reach::anywhere));
  using T = element_of<decltype(order)>;
  call.require_length({name, order.size});
  require_integers_to<T>(call.name(), name, order.size == 0 ? 0 : order.size - 1);
  using Index = Unsigned<sizeof(T) == 8 ? 8 : 4>;
  return Staged<T, !std::is_same_v<decltype(order), const Array<T>>, Index>(call, order);
}

/// Whether a job can move the array's elements along with the keys, as unsigned integers.
template <class Operand>
constexpr bool is_carried() {
  if constexpr (Container<Operand>) {
    return is_carried<typename Operand::view_type>();
  } else if constexpr (ViewOfRank<Operand, 1>) {
    using T = value_of<Operand>;
    return is_one_of<typename Operand::array_layout, Kokkos::LayoutLeft, Kokkos::LayoutRight> &&
           std::is_trivially_copyable_v<T> && sizeof(T) <= largest_carried_value &&
           std::alignment_of_v<T> == sizeof(T);
  } else {
    return false;
  }
}

template <class Index, class Exec, class Sort, class Arrays>
void follow_index(Call<Exec>& call, const Sort& sort_with, const Arrays& arrays) {
  const Array<Index> index = spare_array<Index>(call);
  sorting::assign_elements(call, index, Position<Index>{});
  sort_with(index.data);
  arrays.apply(call, index);
}

/// Sorts keys from `bind_keys`, and any arrays of values with them.
template <class Exec, class Key, bool IsStrided, class Parts, class Asked, class... Values>
void sort_in_place(Call<Exec>& call, const Array<Key, IsStrided>& bound, const Parts& parts,
                   const Asked& asked, Values&... values) {
  [[maybe_unused]] constexpr const char* name = "an array of values";
  const auto sort_with = [&](auto* carried) {
    const Staged<Key, IsStrided> keys(call, bound);
    keys.load(call);
    sorting::sort_pairs(call, keys.packed.data, carried, sorting::ordering_for<Key>(asked), parts);
    keys.store(call);
  };
  if constexpr (sizeof...(Values) == 0) {
    sort_with(static_cast<NoValue*>(nullptr));
  } else if constexpr (sizeof...(Values) == 1 && (is_carried<std::remove_cv_t<Values>>() && ...)) {
    const auto array =
        call.template array<Access::update>(values..., writing(name, Reach::anywhere));
    call.require_length({name, array.size});
    sort_with(as_unsigned(array.data));
  } else {
    const auto arrays = sorting::rearranged(call, name, values...);
    if (call.length() <= UINT32_MAX) {
      sorting::follow_index<std::uint32_t>(call, sort_with, arrays);
    } else {
      sorting::follow_index<std::uint64_t>(call, sort_with, arrays);
    }
  }
}

/// Whether an argument after the keys is meant as an array, if perhaps a wrong kind of one.
template <class T>
concept MeantAsArray = KokkosView<T> || Container<T> || Expression<T> || requires(const T& range) {
  range.begin();
};

/// Calls `body(ordering, arrays...)` for a tuple of arrays that may end in an ordering.
template <class Arguments, class Body, std::size_t... Index>
void with_ordering_first(const Arguments& arguments, const Body& body,
                         std::index_sequence<Index...>) {
  auto& last = std::get<sizeof...(Index)>(arguments);
  if constexpr (MeantAsArray<std::remove_cvref_t<decltype(last)>>) {
    body(SortDirection::ascending, std::get<Index>(arguments)..., last);
  } else {
    body(last, std::get<Index>(arguments)...);
  }
}

/// `sort_in_place` for the first `Count` of a tuple of values that may end in an ordering.
template <std::size_t Count, class Exec, class Keys, class Parts, class Arguments>
void sort_with_arguments(Call<Exec>& call, const Keys& keys, const Parts& parts,
                         [[maybe_unused]] const Arguments& arguments) {
  const auto sort = [&](const auto& asked, auto&... values) {
    sorting::sort_in_place(call, keys, parts, asked, values...);
  };
  if constexpr (Count == 0) {
    sort(SortDirection::ascending);
  } else {
    sorting::with_ordering_first(arguments, sort, std::make_index_sequence<Count - 1>{});
  }
}

}  // namespace tilework::detail::sorting
