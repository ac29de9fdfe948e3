// Puts the rows of several arrays into a new order, in place and one array after another.
//
//     const auto arrays = rearranged(call, "an array of values", values...);
//     … find an order, or throw: nothing has been written …
//     arrays.apply(call, order);
#pragma once

#include <tilework/vector/engine/move_rows.hpp>

#include <algorithm>
#include <cstddef>
#include <tuple>

namespace tilework::detail::sorting {

template <class... Arrays>
struct Rearranged {
  std::tuple<Arrays...> arrays;
  std::byte* spare;  ///< As large as the largest array, and free for other uses until `apply`.

  /// Row i becomes the old row `order(i)`. `order` is a node, such as an `Array`, whose indices are
  /// not checked.
  template <class Exec, class Order>
  void apply(Call<Exec>& call, const Order& order, vec::Veto veto = {}) const {
    std::apply([&](const Arrays&... each) { (apply_to(each, call, order, veto), ...); }, arrays);
  }

 private:
  // The copy comes first: the scattered reads then find it in the cache, each row in one piece.
  template <class Rows, class Exec, class Order>
  void apply_to(const Rows& rows, Call<Exec>& call, const Order& order, vec::Veto veto) const {
    const Rows old = rows.packed_in(spare);
    vec::move_rows(call.exec(), call.label(), rows, Position<std::size_t>{}, old);
    vec::move_rows(call.exec(), call.label(), old, order, rows, veto);
  }
};

template <class Exec, class T>
auto bind_rearranged(Call<Exec>& call, const char* name, T& array) {
  const auto rows = call.template rows<Access::update>(array, writing(name, Reach::anywhere));
  static_assert(std::is_trivially_copyable_v<typename decltype(rows)::Element>,
                "Elements are moved through working memory, so their type must be trivially "
                "copyable.");
  call.require_length({name, rows.size});
  return rows;
}

/// Binds Views or containers of rank 1 or 2 with as many rows as the call's length, and takes all
/// the working memory that they need. `name` stands for any of them in messages.
template <class Exec, class... Operands>
auto rearranged(Call<Exec>& call, [[maybe_unused]] const char* name, Operands&... operands) {
  Rearranged<decltype(sorting::bind_rearranged(call, name, operands))...> bound{
      {sorting::bind_rearranged(call, name, operands)...}, nullptr};
  const auto largest = [](const auto&... rows) {
    return std::max({std::size_t{0}, rows.bytes()...});
  };
  bound.spare = call.scratch().template take<std::byte>(std::apply(largest, bound.arrays));
  return bound;
}

}  // namespace tilework::detail::sorting
