#pragma once

#include <map>

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// A body, together with what a person who is blocked by it can observe.
struct NeighbourState {
  Body body;
  /// The intended direction, even while stepping aside. It is zero for a person who is standing.
  Vec2 course;
  bool has_claim = false;

  THRONG_FIELDS(body, course, has_claim);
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
  static constexpr float same_direction_cosine = 0.3F;

  struct Yield {
    PersonId person;
    /// A unit vector.
    Vec2 direction;
  };

  struct Claim {
    /// Priority goes to the earlier claim, then to the lower id, then to the one with fewer hops.
    Tick since = 0;
    PersonId claimant;
    std::uint32_t hops = 0;
    /// The holder's intended direction, and the direction to yield in, which is zero if not needed.
    Vec2 course;
    Vec2 yield_direction;
    /// The last tick at which somebody was in the claimant's way.
    Tick contested_at = 0;
    Tick made_at = 0;

    auto priority() const { return std::tuple(since, claimant, hops); }
    THRONG_FIELDS(since, claimant, hops, course, yield_direction, contested_at, made_at);
  };

  /// All right-of-way state of one person.
  struct PersonState {
    std::optional<Claim> claim;
    std::optional<Tick> last_turn_at;

    THRONG_FIELDS(claim, last_turn_at);
  };

  /// A person in a neighbouring rank's halo. Both ranks evaluate the claim, with the same result.
  struct HaloPerson {
    PersonId id;
    PlaceId goal;
    Tick progress_since = 0;
    PersonState state;

    THRONG_FIELDS(id, goal, progress_since, state);
  };

  /// Whether a body at this lateral offset from another's path would touch it in passing.
  static bool is_in_line(float lateral_offset, float extra_radius, float other_extra_radius) {
    constexpr float claimed_half_width = 0.55F;
    return std::abs(lateral_offset) < claimed_half_width + extra_radius + other_extra_radius;
  }

  /// Returns who among `people` must yield until the next round, and in which direction. Every body
  /// must belong to `people` or to `halo`.
  std::vector<Yield> negotiate(const SteeringContext& context, const PersonTable& people,
                               std::span<const HaloPerson> halo);

  NeighbourState neighbour_state_at(Slot slot, const Bodies& bodies) const {
    return {bodies.at(slot), course_of(slot, bodies), claims_.contains(bodies.id_at(slot))};
  }
  PersonState state_of(PersonId id) const;
  void set_state(PersonId id, const PersonState& state);

 private:
  using Claims = std::map<PersonId, Claim>;
  struct Round;

  /// Returns zero for a person who is standing.
  Vec2 course_of(Slot slot, const Bodies& bodies) const;

  Claims claims_;
  /// When each person who is still blocked last had the right of way. Their wait counts from then.
  std::map<PersonId, Tick> last_turn_at_;
};

}  // namespace throng::agentlib
