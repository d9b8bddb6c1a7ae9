#pragma once

#include <map>

#include "agentlib/surroundings.h"

namespace throng::agentlib {

/// A body, with what somebody who is held up by it can tell.
struct Sighting {
  Body body;
  /// Where they want to go, even while they step aside. Zero for somebody who stands.
  Vec2 course;
  bool has_claim = false;

  static auto fields(auto& self) { return std::tie(self.body, self.course, self.has_claim); }
};

/// Breaks deadlocks as people do, by letting one side go first. Whoever has been blocked the
/// longest claims the way. Those in their path step aside, or back where walls leave no room, and
/// pass the claim on to those in theirs. Those who are going the same way share it. Everybody moves
/// by the ordinary step, so nobody passes through anything.
class RightOfWay {
 public:
  /// Claims are weighed anew this often.
  static constexpr Tick period = 5;

  static constexpr float claimed_length = 1.3F;
  /// The cosine between two courses that are much the same.
  static constexpr float same_way = 0.3F;

  struct Yield {
    PersonId person;
    /// A unit vector.
    Vec2 direction;
  };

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

  /// All that it knows of one person.
  struct Standing {
    std::optional<Claim> claim;
    std::optional<Tick> had_turn;

    static auto fields(auto& self) { return std::tie(self.claim, self.had_turn); }
  };

  /// Somebody in a neighbour's strip. Both ranks weigh their claims, and come to the same end.
  struct Guest {
    PersonId id;
    PlaceId goal;
    Tick headway_since = 0;
    Standing standing;

    static auto fields(auto& self) {
      return std::tie(self.id, self.goal, self.headway_since, self.standing);
    }
  };

  /// Whether one body that is this far to the side of another's line would touch it in passing.
  static bool is_in_line(float aside, float girth, float other_girth) {
    constexpr float claimed_half_width = 0.55F;
    return std::abs(aside) < claimed_half_width + girth + other_girth;
  }

  /// Returns which of `people` are to step where, until the next round. Every body must be one of
  /// theirs, or a guest's.
  std::vector<Yield> negotiate(const Surroundings& surroundings, const Persons& people,
                               std::span<const Guest> guests);

  Sighting sight(Slot slot, const Bodies& bodies) const;
  Standing standing_of(PersonId id) const;
  void set_standing(PersonId id, const Standing& standing);

 private:
  using Claims = std::map<PersonId, Claim>;
  using Offers = std::vector<std::pair<PersonId, Claim>>;
  struct Round;

  /// Zero for somebody who stands.
  Vec2 course_of(Slot slot, const Bodies& bodies) const;
  bool is_opposed(const Body& body, const Round& around) const;
  void raise_claims(const Round& around);
  /// Adds what one who has a claim keeps of it, and passes on.
  void press(PersonId holder, const Claim& claim, const Round& around, Offers& offers) const;
  void pass_claims_on(const Round& around);

  Claims claims_;
  /// When those who are still held up last had the way. They have waited only since then.
  std::map<PersonId, Tick> had_turn_;
};

}  // namespace throng::agentlib
