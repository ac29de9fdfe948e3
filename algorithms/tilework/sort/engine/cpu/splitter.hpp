// Splits pairs into buckets, back and forth between the caller's arrays and a spare copy, until
// each bucket is a leaf. Threads share the large splits, and take the other buckets one by one.
#pragma once

#include <tilework/sort/engine/cpu/common_keys.hpp>
#include <tilework/sort/engine/cpu/crew.hpp>
#include <tilework/sort/engine/cpu/leaf.hpp>
#include <tilework/sort/engine/cpu/scatter.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <type_traits>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

template <class Order, class Value>
class Splitter {
  using Key = typename Order::Key;
  static_assert(std::is_unsigned_v<Key>, "Floating-point keys too are given as their bits.");
  using Data = Pairs<Key, Value>;
  using Leaf = LeafSorter<Key, Value>;
  using Scatter = Scatterer<Key, Value>;
  using Common = CommonKeys<Key>;
  using Tuning = CpuTuning;
  static constexpr std::size_t pair_bytes = sizeof(Key) + (Data::has_values ? sizeof(Value) : 0);

 public:
  /// One thread's memory.
  struct Workspace {
    union {
      Leaf leaf;
      Scatter scatter;
    };
    std::conditional_t<Data::has_values, char, Common> common;
    std::conditional_t<Data::has_values, char, typename Common::Tally> tally;
    std::size_t counts[Tuning::most_buckets];
    Survey<Key> survey;
  };

  /// Pairs that are still to be sorted among themselves.
  struct Part {
    Range range;
    bool is_home = true;
    int splits = 0;
    bool has_all_keys = true;  ///< None have been split off, or set aside.
  };

  Order order;
  Data home;
  Data spare;
  Workspace* workspaces;

  /// Leaves the part sorted in the caller's arrays.
  TILEWORK_NO_INLINE void sort(const Crew& all, const Part& part) const {
    const std::size_t size = part.range.size();
    const Data from = after(source(part), part.range.begin);
    const typename Leaf::Places places{from, after(home, part.range.begin),
                                       after(spare, part.range.begin), size};
    if (size <= Tuning::most_ranked) return Leaf::rank(order, from, places.home, size);
    const Crew crew = all.enough_for(size);
    const bool is_leaf = size <= Tuning::largest_leaf && crew.size == 1;
    Leaf& leaf = workspaces[crew.first].leaf;
    if constexpr (Order::is_floating) {
      // After a split nearly every leaf has one sign.
      if (is_leaf && part.splits != 0) {
        const auto side = order_on_side_of(order, from.keys[0]);
        const auto range = survey(side, from.keys, size);
        if (!range.is_sorted && is_on_one_side(order, side, range)) {
          return leaf.sort(side, places, range);
        }
      }
    }

    // A sample can mislead again and again, and a survey cannot.
    const bool is_sampled = !is_leaf && part.splits < 2;
    const auto guess = is_sampled ? sample(order, from.keys, size) : Survey<Key>{0, 0, true};
    const bool is_guess_enough = !guess.is_sorted && !is_narrow(guess, size);
    const Survey<Key> range = is_guess_enough ? guess : survey_by(crew, from.keys, size);
    if (range.is_sorted) return bring_home(crew, part);
    if (is_narrow(range, size)) return sort_by_counting(crew, part, range);
    if constexpr (!Data::has_values && (sizeof(Key) > 1)) {
      if (part.has_all_keys && sort_around_common_keys(crew, part.range)) return;
    }
    if (is_leaf) return leaf.sort(order, places, range);
    guess.is_sorted ? split(crew, part, order, range) : split_by_guess(crew, part, guess);
  }

 private:
  Data source(const Part& part) const { return part.is_home ? home : spare; }

  Survey<Key> survey_by(const Crew& crew, const Key* keys, std::size_t size) const {
    Workspace* const own = workspaces + crew.first;
    crew.each([&](int member) {
      const Range share = Range{0, size}.share(member, crew.size);
      own[member].survey = survey(order, keys + share.begin, share.size());
    });
    Survey<Key> all = own[0].survey;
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

  static bool streams(const Crew& crew, const Part& part) {
    return part.range.size() * pair_bytes * crew.size > Tuning::most_cached_bytes;
  }

  /// Whether each value in the range can have a bucket.
  static bool is_narrow(const auto& range, std::size_t size) {
    return range.span() < std::min(size, Tuning::most_buckets);
  }

  TILEWORK_NO_INLINE void sort_by_counting(const Crew& crew, const Part& part,
                                           const Survey<Key>& range) const {
    const Digits<Key> digits(range, Tuning::most_buckets);
    const Classifier<Key> classifier(order, digits);
    count(crew, part, classifier);
    if constexpr (!Data::has_values && !Order::is_floating) {
      // Equal integers cannot be told apart, so they need not be moved.
      crew.each([&](int member) {
        std::size_t starts[Tuning::most_buckets + 1];
        find_places(crew, 0, part.range.begin, range.span() + 1, starts);
        starts[range.span() + 1] = part.range.end;
        write_runs(part.range.share(member, crew.size), range, starts);
      });
    } else {
      if (part.range.size() <= Tuning::largest_leaf) {
        // The buckets are too short to fetch their own lines ahead.
        const Data to = after(part.is_home ? spare : home, part.range.begin);
        cpu::prefetch(to.keys, part.range.size() * sizeof(Key));
        if constexpr (Data::has_values) cpu::prefetch(to.values, part.range.size() * sizeof(Value));
      }
      distribute(crew, part, classifier, nullptr);
      bring_home(crew, {part.range, !part.is_home});
    }
  }

  /// Writes the places `own` of a run of each key in the range.
  TILEWORK_ROW_LOOP void write_runs(Range own, const Survey<Key> range,
                                    const std::size_t* starts) const {
    // A short run is written at a fixed length, which needs no branch. The next covers its excess.
    constexpr std::size_t short_run = cpu::line_bytes / sizeof(Key);
    Key* const keys = home.keys;
    for (std::size_t b = 0, at = own.begin; at < own.end; ++b) {
      const std::size_t end = std::clamp(starts[b + 1], at, own.end);
      const Key key = order.key(range.low + b);
      if (end <= at + short_run && at + short_run <= own.end) {
        std::fill_n(keys + at, short_run, key);
      } else {
        std::fill(keys + at, keys + end, key);
      }
      at = end;
    }
  }

  /// Returns false, with the keys as they were, unless many are common.
  TILEWORK_NO_INLINE bool sort_around_common_keys(const Crew& crew, Range range) const {
    Workspace* const own = workspaces + crew.first;
    Common& common = own->common;
    if (!common.choose(order, home.keys + range.begin, range.size())) return false;
    std::atomic<bool> has_parted_zeros = false;
    crew.each([&](int member) {
      auto& tally = own[member].tally;
      common.separate(home.keys, range.share(member, crew.size), spare.keys, tally);
      if (Order::is_floating && common.has_parted_zeros(spare.keys, tally.rare)) {
        has_parted_zeros = true;
      }
    });
    if (has_parted_zeros) return false;

    // The rare keys are sorted into the spare array. Those of several members first come together.
    const auto end_of_rare = [&](int members) {
      std::size_t end = range.begin;
      for (int member = 0; member < members; ++member) end += own[member].tally.rare.size();
      return end;
    };
    const Range rare{range.begin, end_of_rare(crew.size)};
    if (crew.size > 1) {
      crew.each([&](int member) {
        const Range found = own[member].tally.rare;
        copy_pairs(after(spare, found.begin), after(home, end_of_rare(member)), found.size());
      });
    }
    const Splitter into_spare{order, spare, home, workspaces};
    into_spare.sort(crew, {.range = rare, .is_home = crew.size == 1, .has_all_keys = false});
    const Splitter of_list{order, {common.list, nullptr}, {common.spare, nullptr}, workspaces};
    of_list.sort(crew.member(0), {.range = {0, common.count}, .has_all_keys = false});

    common.add_up(crew.size, [&](int member) { return own[member].tally.counts; });
    crew.each([&](int member) {
      common.find_places(order, Range{0, common.count}.share(member, crew.size),
                         spare.keys + rare.begin, rare.size());
    });
    crew.each([&](int member) {
      common.merge(spare.keys + rare.begin, home.keys + range.begin,
                   Range{0, range.size()}.share(member, crew.size));
    });
    return true;
  }

  void split_by_guess(const Crew& crew, const Part& part, const Survey<Key>& guess) const {
    with_even_spread(
        order, guess, source(part).keys + part.range.begin, part.range.size(),
        [&](const auto& spread, const auto& range) { split(crew, part, spread, widened(range)); });
  }

  template <class Spread>
  void split(const Crew& crew, const Part& part, const Spread& spread,
             const Survey<typename Spread::Bits>& range) const {
    const std::size_t size = part.range.size();
    const std::size_t leaf = streams(crew, part) ? Tuning::streamed_leaf : Tuning::wanted_leaf;
    const std::size_t wanted = is_narrow(range, size) ? size : size / leaf;
    const DigitsOf<Spread> digits(range,
                                  std::clamp(wanted, Tuning::fewest_buckets, Tuning::most_buckets));
    sort_buckets(crew, part, {spread, digits});
  }

  TILEWORK_NO_INLINE void sort_buckets(const Crew& crew, const Part& part,
                                       const Classifier<Key>& classifier) const {
    const std::size_t buckets = classifier.count();
    std::size_t starts[Tuning::most_buckets + 1];
    count(crew, part, classifier);
    distribute(crew, part, classifier, starts);
    starts[buckets] = part.range.end;
    const auto bucket = [&](std::size_t number) {
      return Part{{starts[number], starts[number + 1]}, !part.is_home, part.splits + 1, false};
    };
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

  void count(const Crew& crew, const Part& part, const Classifier<Key>& classifier) const {
    crew.each([&](int member) {
      Scatter::count(classifier, source(part).keys, part.range.share(member, crew.size),
                     workspaces[crew.first + member].counts);
    });
  }

  /// Moves a part that has been counted to the other arrays. `starts`, unless it is null, gets the
  /// start of each bucket.
  void distribute(const Crew& crew, const Part& part, const Classifier<Key>& classifier,
                  std::size_t* starts) const {
    const Data from = source(part);
    const Data to = part.is_home ? spare : home;
    const std::size_t buckets = classifier.count();
    crew.each([&](int member) {
      std::size_t places[Tuning::most_buckets];
      find_places(crew, member, part.range.begin, buckets, places);
      if (member == 0 && starts != nullptr) std::copy_n(places, buckets, starts);
      const Range share = part.range.share(member, crew.size);
      if (streams(crew, part)) {
        workspaces[crew.first + member].scatter.stream(classifier, from, share, to, places);
      } else {
        Scatter::scatter(classifier, from, share, to, places);
      }
    });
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

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
