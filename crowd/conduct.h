#pragma once

// Goals, plans, reactions and settings of crowds, groups and people, as plain data.

#include "agentlib/formation.h"
#include "agentlib/mind/minds.h"
#include "crowd/delay.h"

namespace throng::crowd {

/// What a person does at a goal.
struct Action {
  /// The values match proto::Action::Kind.
  enum class Kind : std::uint8_t { stay, wait, sit, applaud, talk, use, enter, leave, play };

  Kind kind = Kind::stay;
  /// For `use`, an object's name, kind or offer. For `play`, the clip's name.
  std::string name;
  agentlib::ClipId clip;
  /// The object's behaviour to use. Empty selects its first.
  std::string behaviour;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.name, self.clip, self.behaviour);
  }
};

struct Goal {
  /// The means of travel. The values match proto::Goal::Means.
  enum class Means : std::uint8_t { quickest, foot, bus };
  /// The name or kind of a place.
  std::string place;
  std::optional<Position> point;
  float weight = 1;
  std::optional<agentlib::Formation> formation;
  std::optional<Action> action;
  std::optional<Tick> stay;
  Means means = Means::quickest;
  /// Replaces `place` for a mind's errand. It is never stored in a shared plan.
  PlaceId known_place;

  bool is_anywhere() const { return place.empty() && !point && !known_place; }
  Action::Kind verb() const { return action ? action->kind : Action::Kind::stay; }
  static auto fields(auto& self) {
    return std::tie(self.place, self.point, self.weight, self.formation, self.action, self.stay,
                    self.means);
  }
};

struct Plan {
  enum class Kind : std::uint8_t {
    stand,
    sequence,
    choice,
    /// `errands` and `escape` have one goal, whose location is chosen as the trip starts.
    errands,
    escape,
    follow,
    steered,
  };

  Kind kind = Kind::stand;
  std::vector<Goal> goals;
  bool repeats = false;
  float haste = 1;
  /// For `follow`: the leader is this person, or else the first member of `leading_group`.
  PersonId leader;
  GroupId leading_group;
  /// For `escape`: the point to flee from, and the distance to reach in metres.
  Vec2 danger;
  float safe_distance = 0;
  /// Zero means directly away from the danger.
  Vec2 way_out;
  /// For `steered`, in metres a second.
  Vec2 velocity;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.goals, self.repeats, self.haste, self.leader,
                    self.leading_group, self.danger, self.safe_distance, self.way_out,
                    self.velocity);
  }
};

inline constexpr float hurry = 1.4F;

/// What the crowd's demons bid in the arbiter. A group's own plan runs without a demon.
namespace loudness {
inline constexpr float own_plan = 0.1F;
/// A reaction keeps this loudness after its event, if the person has given up their plan.
inline constexpr float resignation = 0.15F;
inline constexpr float least_reaction = 0.2F;
inline constexpr float reaction = 0.3F;
inline constexpr float order = 0.5F;
inline constexpr float flight = 0.9F;
/// For orders to a person whom an operator has taken over. No other bid is above 1.
inline constexpr float takeover = 2;
}  // namespace loudness

struct Reaction {
  Plan plan;
  Delay delay;
  float loudness = loudness::reaction;
  bool gives_up = false;

  static auto fields(auto& self) {
    return std::tie(self.plan, self.delay, self.loudness, self.gives_up);
  }
};

/// The settings of one crowd, group or person. Unset values are inherited from the level above.
struct Conduct {
  std::optional<Plan> plan;
  std::optional<bool> flocks;
  std::optional<bool> avoids;
  std::optional<float> speed;
  std::optional<std::string> profile;
  std::optional<agentlib::Formation> formation;
  std::optional<Action> on_arrival;
  std::optional<Tick> stay;
  /// Keyed by the event's case-folded name.
  std::map<std::string, Reaction> reactions;
  /// An invalid id means no mind.
  std::optional<mind::BlueprintId> mind;
  std::optional<Tick> think_every;
  std::optional<agentlib::Schedule> schedule;
  /// Applied to each new mind, after the inherited adjustments.
  std::vector<mind::Adjustment> attributes;

  /// Copies every value that `newer` sets.
  void amend(const Conduct& newer) {
    const auto take = [](auto& mine, const auto& theirs) {
      if (theirs) mine = theirs;
    };
    take(plan, newer.plan);
    take(flocks, newer.flocks);
    take(avoids, newer.avoids);
    take(speed, newer.speed);
    take(profile, newer.profile);
    take(formation, newer.formation);
    take(on_arrival, newer.on_arrival);
    take(stay, newer.stay);
    take(mind, newer.mind);
    take(think_every, newer.think_every);
    take(schedule, newer.schedule);
    attributes.insert(attributes.end(), newer.attributes.begin(), newer.attributes.end());
    for (const auto& [event, reaction] : newer.reactions) {
      reactions[event] = reaction;
    }
  }

  static auto fields(auto& self) {
    return std::tie(self.plan, self.flocks, self.avoids, self.speed, self.profile, self.formation,
                    self.on_arrival, self.stay, self.reactions, self.mind, self.think_every,
                    self.schedule, self.attributes);
  }
};

}  // namespace throng::crowd
