#pragma once

// Goals, plans, reactions and settings of crowds, groups and people, as plain data.

#include "agentlib/groups/formation.h"
#include "agentlib/mind/minds.h"
#include "base/random.h"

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

  THRONG_FIELDS(kind, name, clip, behaviour);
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

  bool has_no_location() const { return place.empty() && !point && !known_place; }
  Action::Kind action_kind() const { return action ? action->kind : Action::Kind::stay; }
  /// If false, a route to a building ends on its doorstep.
  bool enters_building() const {
    return action_kind() == Action::Kind::enter || action_kind() == Action::Kind::leave ||
           (action_kind() == Action::Kind::stay && !formation);
  }
  THRONG_FIELDS(place, point, weight, formation, action, stay, means);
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
  float speed_factor = 1;
  /// For `follow`: the leader is this person, or else the first member of `leading_group`.
  PersonId leader;
  GroupId leading_group;
  /// For people who flee: the point to flee from, and the distance to reach in metres. If the plan
  /// is not `escape`, they do so only while there is no way to its goal.
  Vec2 danger;
  float safe_distance = 0;
  /// Zero means directly away from the danger.
  Vec2 escape_direction;
  /// For `steered`, in metres a second.
  Vec2 velocity;
  /// For a mind's errand: how long to wait for a blocked way before the errand fails.
  Tick patience = never;

  THRONG_FIELDS(kind, goals, repeats, speed_factor, leader, leading_group, danger, safe_distance,
                escape_direction, velocity, patience);
};

inline constexpr float hurry_speed_factor = 1.4F;

/// What the crowd's demons bid in the arbiter. A group's own plan runs without a demon.
namespace loudness {
inline constexpr float own_plan = 0.1F;
/// A reaction keeps this loudness after its event, if the person has given up their plan.
inline constexpr float gave_up = 0.15F;
inline constexpr float min_reaction = 0.2F;
inline constexpr float reaction = 0.3F;
inline constexpr float order = 0.5F;
inline constexpr float escape = 0.9F;
/// For orders to a person whom an operator has taken over. No other bid is above 1.
inline constexpr float takeover = 2;
}  // namespace loudness

/// The distribution of reaction times.
struct Delay {
  /// The values match proto::Reaction::Shape.
  enum class Shape : std::uint8_t { lognormal, normal, uniform };

  Shape shape = Shape::lognormal;
  Tick mean = 0;
  /// The standard deviation. A normal or uniform draw below zero counts as zero.
  Tick spread = 0;

  Tick draw(Random& random) const;
  THRONG_FIELDS(shape, mean, spread);
};

struct Reaction {
  Plan plan;
  Delay delay;
  float loudness = loudness::reaction;
  bool gives_up = false;
  bool flees = false;

  THRONG_FIELDS(plan, delay, loudness, gives_up, flees);
};

/// The settings of one crowd, group or person. Unset values are inherited from the level above.
struct BehaviourSettings {
  std::optional<Plan> plan;
  std::optional<bool> flocks;
  std::optional<bool> avoids;
  std::optional<float> speed;
  /// In per cent.
  std::optional<std::uint8_t> eagerness;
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
  /// Applied to each new mind, after the inherited adjustments. None is relative.
  std::vector<mind::Adjustment> attributes;

  /// Copies every value that `newer` sets.
  void merge(const BehaviourSettings& newer) {
    const auto take = [](auto& mine, const auto& theirs) {
      if (theirs) mine = theirs;
    };
    take(plan, newer.plan);
    take(flocks, newer.flocks);
    take(avoids, newer.avoids);
    take(speed, newer.speed);
    take(eagerness, newer.eagerness);
    take(profile, newer.profile);
    take(formation, newer.formation);
    take(on_arrival, newer.on_arrival);
    take(stay, newer.stay);
    take(mind, newer.mind);
    take(think_every, newer.think_every);
    take(schedule, newer.schedule);
    for (const mind::Adjustment& change : newer.attributes) {
      std::erase_if(attributes, [&](const mind::Adjustment& older) {
        return older.attribute == change.attribute && older.aspect == change.aspect;
      });
      attributes.push_back(change);
    }
    for (const auto& [event, reaction] : newer.reactions) {
      reactions[event] = reaction;
    }
  }

  THRONG_FIELDS(plan, flocks, avoids, speed, eagerness, profile, formation, on_arrival, stay,
                reactions, mind, think_every, schedule, attributes);
};

}  // namespace throng::crowd
