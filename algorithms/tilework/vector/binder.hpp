// Turns the caller's operands into a kernel's nodes, and brings its results back to the host.
#pragma once

#include <tilework/core/scratch.hpp>
#include <tilework/core/views.hpp>
#include <tilework/vector/accesses.hpp>
#include <tilework/vector/steps.hpp>

#include <memory>
#include <stdexcept>
#include <string>

namespace tilework {

/// The base of vector expressions, which have a member `bind(binder)` that returns their node.
struct VectorExpression {};

namespace detail::vec {

template <class T>
concept Number = std::is_arithmetic_v<std::remove_cvref_t<T>>;

template <class T>
concept Expression = std::is_base_of_v<VectorExpression, std::remove_cvref_t<T>>;

template <class T>
concept ScalarView = is_view<T> && rank_of<T>
== 0;

template <class T>
concept Container = rank_of<typename std::remove_cvref_t<T>::view_type>
== 1;

/// What an operator takes beside a number.
template <class T>
concept Operand = Expression<T> ||(is_view<T>&& rank_of<T> <= 1) || Container<T>;

/// Stands for the status that the caller did not give.
struct ThrowOnBadIndex {};

/// What kernels leave for the host: a place for each statement's result.
template <std::size_t Statements>
struct Mailbox {
  struct alignas(16) Place {
    unsigned char bytes[sizeof(Extremum<long double>)];
  };

  BadIndex bad_index;
  Place results[Statements];
};

template <class Exec, std::size_t Statements>
class Binder {
 public:
  Binder(const Exec& exec, const char* function, Access* room)
      : exec_(exec), accesses_(function, room) {}

  const Exec& exec() const { return exec_; }
  Accesses& accesses() { return accesses_; }

  /// The node for a number, a View, a container or an expression.
  template <class T>
  auto read(const T& operand) {
    if constexpr (Number<T>) {
      return Constant<T>{operand};
    } else if constexpr (Expression<T>) {
      return operand.bind(*this);
    } else if constexpr (ScalarView<T>) {
      return DeviceScalar<value_of<T>>{{}, scalar(operand, Effect::read)};
    } else {
      const auto& view = read_view(exec_, operand);
      accesses_.require_length(view.size());
      return array<const value_of<decltype(view)>>(view, Reach::own_element, Effect::read);
    }
  }

  template <class T>
  auto write(T& operand) {
    // A container drops its other copy in write_view, so no error may come after that.
    accesses_.require_length(operand.size());
    if constexpr (Statements == 1) {
      return writable(write_view(exec_, operand), Reach::own_element, Effect::write);
    } else {
      return writable(update_view(exec_, operand), Reach::own_element, Effect::write);
    }
  }

  /// For an operand of which any element may be read.
  template <class T>
  auto read_anywhere(const T& operand) {
    const auto& view = read_view(exec_, operand);
    return array<const value_of<decltype(view)>>(view, Reach::anywhere, Effect::read);
  }

  template <class T>
  auto update_anywhere(T& operand, Effect effect) {
    return writable(update_view(exec_, operand), Reach::anywhere, effect);
  }

  template <class View>
  auto* scalar(const View& view, Effect effect) {
    if (view.data() == nullptr) refuse(accesses_.function(), "a scalar View is not allocated");
    accesses_.add({elements_of(view), Reach::scalar, effect});
    return reachable<Exec>(view).data();
  }

  template <class Elements, class Status>
  Table<Elements> table(const Elements& elements, std::size_t extent, const Status& status) {
    if constexpr (std::is_same_v<Status, ThrowOnBadIndex>) {
      BadIndex* report = &mailbox()->bad_index;
      return {elements, extent, &report->is_set, report};
    } else {
      static_assert(ScalarView<Status> && std::is_same_v<typename Status::value_type, int>,
                    "A status is a Kokkos::View<int> of rank 0.");
      return {elements, extent, scalar(status, Effect::add), nullptr};
    }
  }

  /// Where the kernel puts the result of a statement. After `collect`, where the host finds it.
  template <class T>
  T* result(std::size_t statement) {
    static_assert(sizeof(T) <= sizeof(typename Box::Place));
    return reinterpret_cast<T*>(mailbox()->results + statement);
  }

  /// If the host needs anything from the kernel, waits for it. Throws for an index out of range.
  void collect() {
    if (mailbox_ == nullptr) return;
    if constexpr (!is_shared_with_host) {
      Kokkos::deep_copy(Queue(exec_), bytes<Kokkos::HostSpace>(&local_), bytes<Memory>(mailbox_));
      mailbox_ = &local_;
    }
    if constexpr (!is_cpu<Exec>) fence(exec_, "tilework::vector::return_value");
    if (const BadIndex& bad = mailbox_->bad_index; bad.is_set != 0) {
      throw std::out_of_range(std::string("tilework::") + accesses_.function() + ": the index " +
                              std::to_string(bad.index) + " is outside an array of extent " +
                              std::to_string(bad.extent));
    }
  }

 private:
  using Box = Mailbox<Statements>;
  using Queue = typename Exec::execution_space;
  using Memory = typename Exec::memory_space;
  static constexpr bool is_shared_with_host =
      is_gpu<Exec> || Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible;

  template <class T, class View>
  auto array(const View& view, Reach reach, Effect effect) {
    static_assert(rank_of<View> == 1, "A vector operand has rank 1, and a scalar rank 0.");
    constexpr bool strided = std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>;
    accesses_.add({elements_of(view), reach, effect});
    return Array<T, strided>{view.data(), view.stride(0)};
  }

  template <class View>
  auto writable(const View& view, Reach reach, Effect effect) {
    static_assert(!std::is_const_v<typename View::value_type>, "An output cannot be const.");
    return array<value_of<View>>(view, reach, effect);
  }

  template <class Space>
  static auto bytes(Box* box) {
    return Kokkos::View<char*, Space, Kokkos::MemoryUnmanaged>(reinterpret_cast<char*>(box),
                                                               sizeof(Box));
  }

  Box* mailbox() {
    if (mailbox_ != nullptr) return mailbox_;
    constexpr const char* label = "tilework::vector::results";
    if constexpr (is_gpu<Exec>) {
      scratch_ = std::make_unique<Scratch<Queue>>(exec_);
      mailbox_ = scratch_->template get_host<Box>(label, 1);
      mailbox_->bad_index = {};
    } else if constexpr (is_shared_with_host) {
      mailbox_ = &local_;
    } else {
      scratch_ = std::make_unique<Scratch<Queue>>(exec_);
      mailbox_ = scratch_->template get<Box>(label, 1);
      Kokkos::deep_copy(Queue(exec_), bytes<Memory>(mailbox_), bytes<Kokkos::HostSpace>(&local_));
    }
    return mailbox_;
  }

  const Exec& exec_;
  Accesses accesses_;
  std::unique_ptr<Scratch<Queue>> scratch_;  // Held until the results are read.
  Box local_{};
  Box* mailbox_ = nullptr;
};

}  // namespace detail::vec
}  // namespace tilework
