// What a functor or reducer declares: its `init`, `join` and `final`, and the type that it scans.
//
// Kokkos' versions differ in the signatures that they heed. So a member of one of these names is
// either one that all call alike, or the whole call is left to Kokkos.
#pragma once

#include <type_traits>

namespace tilework::detail::parallel {

struct SpecialNames {
  int init, join, final, value_count;
};

/// A name is ambiguous here if `Owner` has it too, whatever its signature.
template <class Owner>
struct WithSpecialNames : Owner, SpecialNames {};

template <class Owner>
concept Inspectable = std::is_class_v<Owner> && !std::is_final_v<Owner>;

template <class Owner>
concept LacksInit = requires {
  &WithSpecialNames<Owner>::init;
};
template <class Owner>
concept LacksJoin = requires {
  &WithSpecialNames<Owner>::join;
};
template <class Owner>
concept LacksFinal = requires {
  &WithSpecialNames<Owner>::final;
};
template <class Owner>
concept LacksValueCount = requires {
  &WithSpecialNames<Owner>::value_count;
};

template <class Owner>
concept LacksSpecialNames = Inspectable<Owner> && LacksInit<Owner> && LacksJoin<Owner> &&
    LacksFinal<Owner> && LacksValueCount<Owner>;

/// `match` takes the address of a member with these parameters, after the tag if there is one.
template <class Owner, class Tag, class... Parameters>
struct Signature {
  static void match(void (Owner::*)(Tag, Parameters...) const);
  static void match(void (Owner::*)(const Tag&, Parameters...) const);
  static void match(void (*)(Tag, Parameters...));
  static void match(void (*)(const Tag&, Parameters...));
};

template <class Owner, class... Parameters>
struct Signature<Owner, void, Parameters...> {
  static void match(void (Owner::*)(Parameters...) const);
  static void match(void (*)(Parameters...));
};

template <class Owner, class Tag, class T>
concept HasInit = requires {
  Signature<Owner, Tag, T&>::match(&Owner::init);
};
template <class Owner, class Tag, class T>
concept HasFinal = requires {
  Signature<Owner, Tag, T&>::match(&Owner::final);
};
template <class Owner, class Tag, class T>
concept HasJoin = requires {
  Signature<Owner, Tag, T&, const T&>::match(&Owner::join);
}
|| requires { Signature<Owner, Tag, volatile T&, const volatile T&>::match(&Owner::join); };

template <class T>
concept Addable = requires(T& sum, const T& term) {
  sum += term;
};

template <class Owner, class T>
concept NamesNoOtherValue = !requires {
  typename Owner::value_type;
}
|| std::is_same_v<typename Owner::value_type, T>;

/// A value that may be moved as bytes, as Kokkos does too, and fits a GPU's tiles.
template <class T>
concept SmallValue =
    std::is_object_v<T> && !std::is_array_v<T> && !std::is_pointer_v<T> && !std::is_const_v<T> &&
    std::is_trivially_destructible_v<T> && std::is_default_constructible_v<T> &&
    std::is_copy_constructible_v<T> && std::is_copy_assignable_v<T> && sizeof(T) <= 128;

/// Whether it is certain how Kokkos folds values of `T` for this owner.
template <class Owner, class Tag, class T>
concept FoldsPlainly = Inspectable<Owner> && SmallValue<T> && LacksValueCount<Owner> &&
    NamesNoOtherValue<Owner, T> &&
    (LacksInit<Owner> || HasInit<Owner, Tag, T>)&&(LacksFinal<Owner> || HasFinal<Owner, Tag, T>)&&(
        HasJoin<Owner, Tag, T> || (LacksJoin<Owner> && Addable<T>));

template <class Tag>
struct ScanSignature {
  template <class Functor, class Index, class T, class Flag>
  static T value(void (Functor::*)(Tag, Index, T&, Flag) const);
  template <class Functor, class Index, class T, class Flag>
  static T value(void (Functor::*)(const Tag&, Index, T&, Flag) const);
};

template <>
struct ScanSignature<void> {
  template <class Functor, class Index, class T, class Flag>
  static T value(void (Functor::*)(Index, T&, Flag) const);
};

/// The identity of the type that a functor scans, or of `Otherwise` if it does not say.
template <class Functor, class Tag, class Otherwise>
auto scanned_type() {
  if constexpr (requires { typename Functor::value_type; }) {
    return std::type_identity<typename Functor::value_type>{};
  } else if constexpr (requires { ScanSignature<Tag>::value(&Functor::operator()); }) {
    return std::type_identity<decltype(ScanSignature<Tag>::value(&Functor::operator()))>{};
  } else {
    return std::type_identity<Otherwise>{};
  }
}

}  // namespace tilework::detail::parallel
