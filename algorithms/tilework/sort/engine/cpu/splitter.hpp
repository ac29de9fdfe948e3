// Splits pairs into buckets, back and forth between the caller's arrays and a spare copy, until
// each bucket is a leaf. Threads share the large splits, and take the other buckets one by one.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/sort/engine/cpu/leaf.hpp>
#include <tilework/sort/engine/cpu/scatter.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting {

/// Some of a sort's threads. It hides the execution space, so that a sort is compiled once.
struct Crew {
  int first;
  int size;
  const void* context = nullptr;
  void (*launch)(const void* context, int size, const ErasedBody& body) = nullptr;

  /// Calls `body(member)` for each member, counted from 0.
  template <class Body>
  void each(const Body& body) const {
    const ErasedBody erased{&body, call_erased<Body>};
    size == 1 ? erased(0) : launch(context, size, erased);
  }

  Crew member(int number) const { return {first + number, 1}; }

  Crew enough_for(std::size_t keys) const {
    const auto worth = std::clamp<std::size_t>(keys / CpuTuning::least_for_a_thread, 1, size);
    return {first, int(worth), context, launch};
  }

  /// Of `keys` in all, a part with more than this is too much for one member.
  std::size_t most_for_one(std::size_t keys) const {
    return size == 1 ? keys : std::max(keys / (2 * size), 2 * CpuTuning::largest_leaf);
  }
};

template <class Order, class Value>
class Splitter {
  using Key = typename Order::Key;
  using Bits = typename Order::Bits;
  using Data = Pairs<Key, Value>;
  using Leaf = LeafSorter<Order, Value>;
  using Scatter = Scatterer<Order, Value>;
  using Tuning = CpuTuning;
  static constexpr std::size_t pair_bytes = sizeof(Key) + (Data::has_values ? sizeof(Value) : 0);

 public:
  /// One thread's memory.
  struct Workspace {
    union {
      Leaf leaf;
      Scatter scatter;
    };
    std::size_t counts[Tuning::most_buckets];
    Survey<Bits> survey;
  };

  /// Pairs that are still to be sorted among themselves.
  struct Part {
    Range range;
    bool is_home = true;
    int splits = 0;
  };

  Order order;
  Data home;
  Data spare;
  Workspace* workspaces;

  /// Leaves the part sorted in the caller's arrays.
  TILEWORK_NO_INLINE void sort(const Crew& all, const Part& part) const {
    const std::size_t size = part.range.size();
    const Data from = after(source(part), part.range.begin);
    const Data to = after(home, part.range.begin);
    if (size <= Tuning::most_ranked) return Leaf::rank(order, from, to, size);
    const Crew crew = all.enough_for(size);
    const bool is_leaf = size <= Tuning::largest_leaf && crew.size == 1;
    // A sample can mislead again and again, and a survey cannot.
    if (!is_leaf && part.splits < 2) {
      const auto range = sample(order, from.keys, size);
      if (!range.is_sorted) return split(crew, part, range, false);
    }
    const Survey<Bits> range = survey_by(crew, from.keys, size);
    if (range.is_sorted) return bring_home(crew, part);
    if (!is_leaf || range.span() < std::min(size, Tuning::most_buckets)) {
      return split(crew, part, range, true);
    }
    workspaces[crew.first].leaf.sort(order, from, to, after(spare, part.range.begin), size, range);
  }

 private:
  Data source(const Part& part) const { return part.is_home ? home : spare; }

  Survey<Bits> survey_by(const Crew& crew, const Key* keys, std::size_t size) const {
    Workspace* const own = workspaces + crew.first;
    crew.each([&](int member) {
      const Range share = Range{0, size}.share(member, crew.size);
      own[member].survey = survey(order, keys + share.begin, share.size());
    });
    Survey<Bits> all = own[0].survey;
    for (int member = 1; member < crew.size; ++member) all.append(own[member].survey);
    return all;
  }

  void bring_home(const Crew& crew, const Part& part) const {
    if (part.is_home) return;
    crew.each([&](int member) {
      const Range share = part.range.share(member, crew.size);
      copy_pairs(after(spare, share.begin), after(home, share.begin), share.size());
    });
  }

  static std::size_t buckets_for(const Survey<Bits>& range, std::size_t size) {
    if (range.span() < Tuning::most_buckets) return Tuning::most_buckets;
    return std::clamp<std::size_t>(size / Tuning::wanted_leaf, Tuning::fewest_buckets,
                                   Tuning::most_buckets);
  }

  /// `holds_all` says that no key lies outside the range.
  TILEWORK_NO_INLINE void split(const Crew& crew, const Part& part, const Survey<Bits>& range,
                                bool holds_all) const {
    const Digits<Bits> digits(range, buckets_for(range, part.range.size()));
    std::size_t starts[Tuning::most_buckets + 1];
    distribute(crew, part, digits, starts);
    if (holds_all && digits.is_exact()) return bring_home(crew, {part.range, !part.is_home});

    const auto bucket = [&](std::size_t number) {
      return Part{{starts[number], starts[number + 1]}, !part.is_home, part.splits + 1};
    };
    const std::size_t buckets = digits.count();
    const std::size_t most =
        std::max(crew.most_for_one(part.range.size()), 2 * part.range.size() / buckets);
    // Neighbours are taken together, so that one can be fetched while the other is sorted.
    const std::size_t together = std::clamp<std::size_t>(buckets / (32 * crew.size), 1, 8);
    std::atomic<std::size_t> next = 0;
    crew.each([&](int member) {
      for (std::size_t first = 0; (first = next.fetch_add(together)) < buckets;) {
        for (std::size_t b = first; b < std::min(first + together, buckets); ++b) {
          if (bucket(b).range.size() <= most) sort(crew.member(member), bucket(b));
        }
      }
    });
    for (std::size_t b = 0; b < buckets; ++b) {
      if (bucket(b).range.size() > most) sort(crew, bucket(b));
    }
  }

  /// Moves the part to the other arrays, and says where each bucket starts.
  void distribute(const Crew& crew, const Part& part, const Digits<Bits>& digits,
                  std::size_t* starts) const {
    Workspace* const own = workspaces + crew.first;
    const Data from = source(part);
    const Data to = part.is_home ? spare : home;
    const std::size_t buckets = digits.count();
    crew.each([&](int member) {
      Scatter::count(order, digits, from.keys, part.range.share(member, crew.size),
                     own[member].counts);
    });
    crew.each([&](int member) {
      std::size_t places[Tuning::most_buckets];
      find_places(crew, member, part.range.begin, buckets, places);
      if (member == 0) std::copy_n(places, buckets, starts);
      const Range share = part.range.share(member, crew.size);
      if (part.range.size() * pair_bytes > Tuning::most_cached_bytes) {
        own[member].scatter.stream(order, digits, from, share, to, places);
      } else {
        Scatter::scatter(order, digits, from, share, to, places);
      }
    });
    starts[buckets] = part.range.end;
  }

  /// A member's pairs come after all of the earlier buckets, and after those of earlier members.
  void find_places(const Crew& crew, int member, std::size_t start, std::size_t buckets,
                   std::size_t* places) const {
    std::size_t totals[Tuning::most_buckets];
    std::fill_n(totals, buckets, 0);
    for (int other = 0; other < crew.size; ++other) {
      if (other == member) std::copy_n(totals, buckets, places);
      const std::size_t* const counts = workspaces[crew.first + other].counts;
      for (std::size_t b = 0; b < buckets; ++b) totals[b] += counts[b];
    }
    for (std::size_t b = 0; b < buckets; ++b) {
      places[b] += start;
      start += totals[b];
    }
  }
};

}  // namespace tilework::detail::sorting
TILEWORK_END_CPU_CODE
