#pragma once

#include <map>

#include "agentlib/surroundings.h"

namespace throng::agentlib {

/// A body, together with what a person who is blocked by it can observe.
struct Sighting {
  Body body;
  /// The intended direction, even while stepping aside. It is zero for a person who is standing.
  Vec2 course;
  bool has_claim = false;

  static auto fields(auto& self) { return std::tie(self.body, self.course, self.has_claim); }
};

/// Breaks deadlocks as people do, by letting one side go first. The person who has been blocked the
/// longest claims the way. People in the claimant's path step aside, or back where walls leave no
/// room, and pass the claim on to those in their own path. People going the same way share the
/// claim. Everybody moves by the ordinary walking model, so nobody passes through anything.
class RightOfWay {
 public:
  /// The number of ticks between negotiation rounds.
  static constexpr Tick period = 5;

  static constexpr float claimed_length = 1.3F;
  /// Two courses count as the same direction if their cosine exceeds this.
  static constexpr float same_way = 0.3F;

  struct Yield {
    PersonId person;
    /// A unit vector.
    Vec2 direction;
  };

  struct Claim {
    /// Priority goes to the earlier claim, then to the lower id, then to the one with fewer hops.
    Tick since = 0;
    PersonId claimant;
    std::uint32_t hands = 0;
    /// The holder's intended direction, and the direction to yield in, which is zero if not needed.
    Vec2 course;
    Vec2 aside;
    /// The last tick at which somebody was in the claimant's way.
    Tick contested_at = 0;
    Tick made_at = 0;

    auto rank() const { return std::tuple(since, claimant, hands); }
    static auto fields(auto& self) {
      return std::tie(self.since, self.claimant, self.hands, self.course, self.aside,
                      self.contested_at, self.made_at);
    }
  };

  /// All right-of-way state of one person.
  struct Standing {
    std::optional<Claim> claim;
    std::optional<Tick> had_turn;

    static auto fields(auto& self) { return std::tie(self.claim, self.had_turn); }
  };

  /// A person in a neighbouring rank's halo. Both ranks evaluate the claim, with the same result.
  struct Guest {
    PersonId id;
    PlaceId goal;
    Tick headway_since = 0;
    Standing standing;

    static auto fields(auto& self) {
      return std::tie(self.id, self.goal, self.headway_since, self.standing);
    }
  };

  /// Whether a body at this lateral offset from another's path would touch it in passing.
  static bool is_in_line(float aside, float girth, float other_girth) {
    constexpr float claimed_half_width = 0.55F;
    return std::abs(aside) < claimed_half_width + girth + other_girth;
  }

  /// Returns who among `people` must yield until the next round, and in which direction. Every body
  /// must belong to `people` or to `halo`.
  std::vector<Yield> negotiate(const Surroundings& surroundings, const Persons& people,
                               std::span<const Guest> guests);

  Sighting sight(Slot slot, const Bodies& bodies) const;
  Standing standing_of(PersonId id) const;
  void set_standing(PersonId id, const Standing& standing);

 private:
  using Claims = std::map<PersonId, Claim>;
  using Offers = std::vector<std::pair<PersonId, Claim>>;
  struct Round;

  /// Returns zero for a person who is standing.
  Vec2 course_of(Slot slot, const Bodies& bodies) const;
  bool is_opposed(const Body& body, const Round& around) const;
  void raise_claims(const Round& around);
  /// Adds to `offers` the claims that the holder passes on, and the holder's own if it is kept.
  void press(PersonId holder, const Claim& claim, const Round& around, Offers& offers) const;
  void pass_claims_on(const Round& around);

  Claims claims_;
  /// When each person who is still blocked last had the right of way. Their wait counts from then.
  std::map<PersonId, Tick> had_turn_;
};

}  // namespace throng::agentlib
