#pragma once

// What crowds, groups and people intend, as plain data.

#include "agentlib/formation.h"
#include "agentlib/mind/minds.h"
#include "crowd/delay.h"

namespace throng::crowd {

/// What somebody does at a goal.
struct Action {
  /// As in proto::Action.
  enum class Kind : std::uint8_t { stay, wait, sit, applaud, talk, use, enter, leave, play };

  Kind kind = Kind::stay;
  /// An object's name or kind or what it offers, or the clip's name.
  std::string name;
  agentlib::ClipId clip;
  /// The object's; empty for its first.
  std::string behaviour;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.name, self.clip, self.behaviour);
  }
};

struct Goal {
  /// As in proto::Goal.
  enum class Means : std::uint8_t { quickest, foot, bus };
  /// A kind or a name.
  std::string place;
  std::optional<Position> point;
  float weight = 1;
  std::optional<agentlib::Formation> formation;
  std::optional<Action> action;
  std::optional<Tick> stay;
  Means means = Means::quickest;
  /// Instead of a name, for a mind's errand. It is never filed with a plan.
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
    /// These two have one goal, whose whereabouts are found as they set out.
    errands,
    escape,
    follow,
    steered,
  };

  Kind kind = Kind::stand;
  std::vector<Goal> goals;
  bool repeats = false;
  /// A factor on their speed.
  float haste = 1;
  /// To follow: a person, or else a group's first member.
  PersonId leader;
  GroupId leading_group;
  /// To escape from, and how far.
  Vec2 danger;
  float safe_distance = 0;
  /// Zero for straight away from the danger.
  Vec2 way_out;
  /// To be steered at, in metres a second.
  Vec2 velocity;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.goals, self.repeats, self.haste, self.leader,
                    self.leading_group, self.danger, self.safe_distance, self.way_out,
                    self.velocity);
  }
};

/// The factor on the speed of those who hurry.
inline constexpr float hurry = 1.4F;

/// How loud the crowds' demons are. A group's own plan needs none.
namespace loudness {
inline constexpr float own_plan = 0.1F;
/// What is left of a reaction for somebody who has given up on their plan.
inline constexpr float resignation = 0.15F;
inline constexpr float least_reaction = 0.2F;
inline constexpr float reaction = 0.3F;
inline constexpr float order = 0.5F;
inline constexpr float flight = 0.9F;
/// The orders for somebody whom an operator has taken over. No other demon is above 1.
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

/// The settings of one crowd, group or person. What is unset comes from the level above.
struct Conduct {
  std::optional<Plan> plan;
  std::optional<bool> flocks;
  std::optional<bool> avoids;
  std::optional<float> speed;
  std::optional<std::string> profile;
  std::optional<agentlib::Formation> formation;
  std::optional<Action> on_arrival;
  std::optional<Tick> stay;
  /// By the event's folded name.
  std::map<std::string, Reaction> reactions;
  /// None for no mind.
  std::optional<mind::BlueprintId> mind;
  std::optional<Tick> think_every;
  std::optional<agentlib::Schedule> schedule;
  /// For each new mind, after those of the level above.
  std::vector<mind::Adjustment> attributes;

  /// Takes over all that `newer` sets.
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
