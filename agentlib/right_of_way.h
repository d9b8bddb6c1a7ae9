#pragma once

#include <map>

#include "agentlib/surroundings.h"

namespace throng::agentlib {

/// Breaks deadlocks as people do, by letting one side go first. Whoever has been blocked the
/// longest claims the way. Those in their path step aside, or back where walls leave no room, and
/// pass the claim on to those in theirs. Those who are going the same way share it. Everybody moves
/// by the ordinary step, so nobody passes through anything.
class RightOfWay {
 public:
  /// Claims are weighed anew this often.
  static constexpr Tick period = 5;

  struct Yield {
    PersonId person;
    /// A unit vector.
    Vec2 direction;
  };

  /// Returns who is to step where, until the next round.
  std::vector<Yield> negotiate(const Surroundings& around);

  /// Why somebody who wants to move does not.
  std::string explain_standstill(PersonId id, const Surroundings& around) const;

  static auto fields(auto& self) { return std::tie(self.claims_, self.had_turn_); }

 private:
  struct Claim {
    /// The earlier goes first, then the lower id, then the one that has passed through fewer hands.
    Tick since = 0;
    PersonId claimant;
    std::uint32_t hands = 0;
    /// Where its holder wants to go, and where they step instead; zero if they need not.
    Vec2 course;
    Vec2 aside;
    /// When its claimant last had somebody in their way.
    Tick contested_at = 0;
    Tick made_at = 0;

    auto rank() const { return std::tuple(since, claimant, hands); }
    static auto fields(auto& self) {
      return std::tie(self.since, self.claimant, self.hands, self.course, self.aside,
                      self.contested_at, self.made_at);
    }
  };

  using Claims = std::map<PersonId, Claim>;

  /// Zero for somebody who stands.
  Vec2 course_of(Slot slot, const Bodies& bodies) const;
  bool is_opposed(const Body& body, const Surroundings& around) const;
  void raise_claims(const Surroundings& around);
  void press(PersonId holder, const Claim& claim, const Surroundings& around, Claims& next) const;

  Claims claims_;
  /// When those who are still held up last had the way. They have waited only since then.
  std::map<PersonId, Tick> had_turn_;
};

}  // namespace throng::agentlib
