// One call of an algorithm, from its operands to its results.
//
// An algorithm binds its operands, which checks their lengths and overlap, queues its kernels, and
// calls `finish`. Only then does a container count as written, so a refused call changes nothing.
#pragma once

#include <tilework/operands/claims.hpp>
#include <tilework/operands/concepts.hpp>
#include <tilework/operands/delivery.hpp>
#include <tilework/operands/nodes.hpp>
#include <tilework/operands/rows.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace tilework::detail {

/// Stands for the status that the caller of `indexed` did not give.
struct ThrowOnBadIndex {};

template <class Exec>
class Call {
  static_assert((require_execution_space<Exec>(), true));

 public:
  /// `label` is a string literal for Kokkos Tools: "tilework::" and the name for messages.
  Call(const Exec& exec, const char* label) : exec_(exec), label_(label), scratch_(exec) {}

  const Exec& exec() const { return exec_; }
  const char* label() const { return label_; }
  const char* name() const { return label_ + sizeof("tilework::") - 1; }
  Scratch<Exec>& scratch() { return scratch_; }
  const Claims& claims() const { return claims_; }

  /// The length of the operands, which the first one sets.
  std::size_t length() const { return length_.size; }

  void require_length(Extent operand) {
    if (length_.name == nullptr) length_ = operand;
    if (operand.size != length_.size) refuse_length(operand);
  }

  /// The next operand sets the length anew.
  void forget_length() { length_ = {}; }

  void claim(const Footprint& elements, Role role) { claims_.add(name(), {role, elements}); }

  /// A View of any rank that `exec` reaches, for a View or a container. It claims nothing.
  template <Access Mode, class T>
  decltype(auto) view(T& operand) {
    require_array<T>();
    if constexpr (KokkosView<T>) {
      return static_cast<const T&>(checked<Mode>(operand));
    } else if constexpr (!Mirrored<T>) {
      return decltype(operand.view())(checked<Mode>(operand.view()));
    } else if constexpr (Mode == Access::read) {
      return decltype(operand.view_for(exec_))(checked<Mode>(operand.view_for(exec_)));
    } else {
      static_assert(!std::is_const_v<T>, "An output cannot be const.");
      written_.push_back({&operand, [](void* container, const Exec& exec) {
                            static_cast<T*>(container)->mark_written(exec);
                          }});
      return decltype(operand.view_for(exec_, Mode))(checked<Mode>(operand.view_for(exec_, Mode)));
    }
  }

  /// The node for a View or container of rank 1, of any length.
  template <Access Mode, class T>
  auto array(T& operand, Role role) {
    const auto& elements = view<Mode>(operand);
    using View = std::remove_cvref_t<decltype(elements)>;
    static_assert(rank_of<View> == 1, "This operand must have rank 1.");
    using Element = std::conditional_t<Mode == Access::read, const value_of<View>, value_of<View>>;
    constexpr bool is_strided = !std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft> &&
                                !std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>;
    const Array<Element, is_strided> node{elements.data(), elements.extent(0),
                                          is_strided ? std::size_t(elements.stride(0)) : 1};
    claim(
        {footprint_at(node.data).start, node.size, node.stride * sizeof(Element), sizeof(Element)},
        role);
    return node;
  }

  /// The rows of a View or container of rank 1 or 2, of any number.
  template <Access Mode, class T>
  auto rows(T& operand, Role role) {
    const auto& elements = view<Mode>(operand);
    using Value = value_of<decltype(elements)>;
    claim(footprint_of(elements), role);
    return rows_of<std::conditional_t<Mode == Access::read, const Value, Value>>(elements);
  }

  /// The node for a number, an expression, or a View or container of rank 0 or 1. `Context` is the
  /// type that its elements go into, from which an expression's numbers may take their precision.
  template <class Context = void, class T>
  auto input(const T& operand, Role role) {
    if constexpr (Number<T>) {
      return Constant<T>{operand};
    } else if constexpr (Expression<T>) {
      return operand.template bind<Context>(*this, role);
    } else if constexpr (ScalarView<T>) {
      return DeviceScalar<value_of<T>>{{}, scalar(operand, reading("a scalar", Reach::scalar))};
    } else {
      require_array<T>();
      require_length({role.name, operand.size()});
      return array<Access::read>(operand, role);
    }
  }

  /// The node for an array of the call's length, all of which is overwritten.
  template <class T>
  auto output(T& operand) {
    require_array<T>();
    require_length({"the output", operand.size()});
    return array<Access::write>(operand, writing("the output"));
  }

  /// The address in a View of rank 0.
  template <class View>
  auto* scalar(const View& view, Role role) {
    if (view.data() == nullptr) refuse_with(name(), "the View for %s is not allocated", role.name);
    claim(footprint_at(view.data()), role);
    return checked<Access::read>(view).data();
  }

  /// A bad index sets `status`, or else makes `finish` throw.
  template <class Elements, class Status>
  Table<Elements> table(const Elements& elements, [[maybe_unused]] const Status& status) {
    if constexpr (std::is_same_v<Status, ThrowOnBadIndex>) {
      BadIndex* report = index_check_.expect(exec_, scratch_, "tilework::bad_index", bad_index_);
      return {elements, &report->is_set, report};
    } else {
      static_assert(ScalarView<Status> && std::is_same_v<typename Status::value_type, int>,
                    "A status is a Kokkos::View<int> of rank 0.");
      return {elements, scalar(status, {"the status", Reach::scalar, Effect::add}), nullptr};
    }
  }

  /// Where kernels put the call's one value for the host, which `finish` brings to `variable`.
  template <class T>
  T* returned(T& variable) {
    return result_.expect(exec_, scratch_, "tilework::result", variable);
  }

  /// Fences only if the host needs a value or the check of indices.
  void finish() {
    for (const auto& [container, mark] : written_) mark(container, exec_);
    if (!result_.is_expected() && !index_check_.is_expected()) return;
    if constexpr (!is_cpu<Exec>) fence(exec_, label_);
    result_.collect(exec_);
    index_check_.collect(exec_);
    if (bad_index_.is_set != 0) refuse_index();
  }

 private:
  struct Written {
    void* container;
    void (*mark)(void*, const Exec&);
  };

  template <Access Mode, class View>
  static const View& checked(const View& view) {
    static_assert(Kokkos::SpaceAccessibility<typename Exec::execution_space,
                                             typename View::memory_space>::accessible,
                  "This execution space cannot reach the memory of one of the operands.");
    static_assert(Mode == Access::read || !std::is_const_v<typename View::value_type>,
                  "An output cannot be const.");
    return view;
  }

  [[noreturn]] TILEWORK_RARELY_CALLED void refuse_length(Extent operand) const {
    if (std::string_view(operand.name) == length_.name) operand.name = "another";
    refuse_extents(name(), length_, operand, "they must be equal");
  }

  [[noreturn]] TILEWORK_RARELY_CALLED void refuse_index() const {
    refuse_with<std::out_of_range>(name(), "the index %jd is outside an array of extent %zu",
                                   std::intmax_t{bad_index_.index}, bad_index_.extent);
  }

  const Exec& exec_;
  const char* label_;
  Extent length_{};
  Scratch<Exec> scratch_;
  std::vector<Written> written_;
  Delivery<Exec> result_;
  Delivery<Exec> index_check_;
  BadIndex bad_index_{};
  Claims claims_;
};

}  // namespace tilework::detail
