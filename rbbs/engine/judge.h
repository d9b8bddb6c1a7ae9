#pragma once

#include "rbbs/engine/book.h"

namespace throng::rbbs {

/// Tells whether conditions hold, and whom nouns stand for.
class Judge {
 public:
  /// How many are like that, and of how many of them the claim holds.
  struct Tally {
    std::uint32_t all = 0;
    std::uint32_t matching = 0;
    /// By id: whether each is in the one number, and in the other.
    std::vector<std::uint8_t> marks;
  };

  /// `start` is the time of day at which the run began.
  Judge(const Knowledge& knowledge, const Book& book, Tick start)
      : knowledge_(knowledge), book_(book), start_(start) {}

  void set_time(Tick now) { now_ = now; }
  Tick now() const { return now_; }
  Tick time_of_day(Tick tick) const { return (start_ + tick % ticks_per_day) % ticks_per_day; }
  /// When something that is said at that tick is first due.
  Tick due(const Schedule& schedule, Tick said) const;

  /// For when the book has changed.
  void count_afresh();
  /// For a person, also their group.
  void count_again(std::uint32_t tally, Subject subject);
  const Tally& tally(const Test& test) const { return tallies_[test.key]; }

  /// Picks the first partner with whom it does.
  bool holds(const Rule& rule, Binding& binding) const;
  bool qualifies(const Rule& rule, Subject subject) const {
    return is_like(rule.qualities, subject);
  }
  bool passes(const Rule& rule, const Test& test, const Binding& binding) const;
  /// It changes whenever the rule may have come to hold for somebody who has not changed.
  std::uint64_t signature_of(const Rule& rule, Tick since) const;

  /// In order, and before any share is taken. Unlike all else, this may look at everybody.
  std::vector<Subject> those(const Noun& noun, const Rule& rule, const Binding& binding) const;

  /// All who have that relation to the rule's subject.
  std::vector<Subject> partners(std::uint32_t relation, const Rule& rule,
                                const Binding& binding) const;

 private:
  bool is_like(const std::vector<Claim>& qualities, Subject subject) const;
  bool holds(const Rule& rule, const Condition& condition, const Binding& binding) const;
  bool claim_holds(const Rule& rule, const Test& test, const Binding& binding) const;
  bool relates(Subject subject, const Rule& rule, const Test& test, const Binding& binding) const;
  bool count_holds(const Test& test) const;
  bool object_holds(const Test& test) const;
  Subject named(const Noun& noun) const;

  void mark(std::uint32_t tally, Subject subject);

  const Knowledge& knowledge_;
  const Book& book_;
  Tick start_;
  Tick now_ = 0;
  std::vector<Tally> tallies_;
};

}  // namespace throng::rbbs
