#pragma once

#include <vector>

#include "agentlib/core/physique.h"
#include "agentlib/core/task.h"
#include "agentlib/core/voting.h"
#include "base/id_set.h"
#include "base/shape.h"
#include "base/sparse_table.h"
#include "base/sparse_value.h"
#include "city/model/routes/packed_route.h"

namespace throng::agentlib {

using GatheringId = Id<struct GatheringTag>;
using FieldId = Id<struct FieldTag>;

enum class Presence : std::uint8_t {
  /// The person has not entered the world yet.
  expected,
  /// The person has a body.
  outdoors,
  /// The person is in a building that has no modelled floor.
  indoors,
  gone,
};

enum class Activity : std::uint8_t {
  standing,
  /// Following a route, or waiting for room to spawn and then follow it.
  walking,
  /// Walking to an individual spot after arriving at an outdoor goal.
  settling,
  /// Keeping that spot and a stance. A person who is pushed off the spot walks back.
  holding,
  /// Staying near the party's leader.
  following,
  /// Walking at the party's `velocity`.
  steered,
};

/// A person's walking settings. Unlike BodyTraits, they can change during a run.
struct WalkOptions {
  /// Whether the person keeps together with the other flocking members of the party.
  bool flocks = true;
  /// Whether the person steers around others. If false, the person only waits for a gap.
  bool avoids = true;
  /// How hard the person presses on in a crowd, in per cent. A calm person has 0.
  std::uint8_t eagerness = 0;
  /// Overrides the free speed of BodyTraits, in m/s. Zero means no override.
  float speed = 0;

  THRONG_FIELDS(flocks, avoids, eagerness, speed);
};

/// Detects a person who wants to move but makes no progress.
struct ProgressTracker {
  /// The person has not advanced more than a few steps from `origin` since tick `since`.
  Vec2 origin;
  Tick since = 0;
  bool is_reported = false;

  THRONG_FIELDS(origin, since, is_reported);
};

/// Per-person state that most pedestrians do not need, stored apart to keep Person small.
struct PersonColdData {
  /// An individual route. Unless empty, it overrides the party's route.
  city::PackedRoute own_route;
  /// The field that the person follows. Meanwhile, `leg` is the one at which the route resumes.
  FieldId field;
  /// Unless zero, the leg that ends at a goal which the person has yet to pass through.
  std::uint32_t via_leg = 0;
  HeapOptional<Task> task;
  HeapOptional<SteeringBias> steering_bias;
  /// The remaining corners of a detour around a vehicle, with the next corner last. Walls and kerbs
  /// are ignored during a detour.
  HeapOptional<Line> detour;

  /// The position where the person will spawn, or the spot to settle on.
  Position spot;
  Stance stance;
  /// The gathering that reserves the person's spot until the person walks off.
  GatheringId gathering;

  /// While the person is indoors, these give the place and the entrance that was used.
  PlaceId place;
  EntranceId entrance;

  THRONG_FIELDS(own_route, field, via_leg, task, steering_bias, detour, spot, stance, gathering,
                place, entrance);
};

/// All of a person's state except the body. The walking kernel never reads it.
struct Person {
  GroupId group;
  /// The party that the person currently walks with.
  PartyId party;
  /// The next three one-byte members are packed into the tracker's tail padding.
  [[no_unique_address]] ProgressTracker progress_tracker;
  Presence presence = Presence::expected;
  Activity activity = Activity::standing;
  /// If false, a route to a building ends on the doorstep.
  bool enters_building = true;
  WalkOptions walk_options;
  BodyTraits body_traits;
  /// The preferred position across a gate, from 0 at the left to 1 at the right.
  float lane = 0.5F;

  /// The index of the waypoint that the person is heading for.
  std::uint32_t leg = 0;
  /// The smallest distance so far to that waypoint or to the spot, and the tick when it last fell.
  float best_distance = 0;
  Tick progress_at = 0;
  /// The person requests no new route before this tick.
  Tick next_route_request_at = 0;
  /// The person stands still until this tick, to let a companion catch up.
  Tick waits_until = 0;
  /// The object whose barrier or link is stopping the person.
  ObjectId held_by;
  /// The last tick at which the person stopped or stepped aside for traffic.
  Tick yielded_at = never;
  SparseValue<PersonColdData> cold;

  const city::PackedRoute& own_route() const { return cold->own_route; }
  FieldId field() const { return cold->field; }
  const HeapOptional<Task>& task() const { return cold->task; }
  const HeapOptional<SteeringBias>& steering_bias() const { return cold->steering_bias; }
  const HeapOptional<Line>& detour() const { return cold->detour; }
  Position spot() const { return cold->spot; }
  const Stance& stance() const { return cold->stance; }
  GatheringId gathering() const { return cold->gathering; }
  PlaceId place() const { return cold->place; }
  EntranceId entrance() const { return cold->entrance; }
  PersonColdData& edit_cold() { return cold.edit(); }
  void drop_own_route() {
    if (!own_route().empty()) edit_cold().own_route = {};
  }
  /// Frees the cold data if none of it is in use. Call it only for a person who has a body.
  void trim_cold_data() {
    if (cold.is_edited() && !has_spot() && own_route().empty() && !field() &&
        cold->via_leg < std::max(leg, 1U) && !task() && !steering_bias() && !detour() &&
        !gathering())
      cold.reset();
  }

  float free_speed() const {
    return walk_options.speed > 0 ? walk_options.speed : body_traits.free_speed;
  }
  bool can_use_stairs() const { return body_traits.physique != Physique::wheelchair; }
  bool has_spot() const { return activity == Activity::settling || activity == Activity::holding; }
  bool is_on_task() const { return task() && task()->object; }
  bool is_carried() const { return is_on_task() && task()->step.is_carried; }
  Pose pose() const {
    if (is_on_task())
      return task()->is_at_spot || is_carried() ? task()->step.pose : Pose::standing;
    return activity == Activity::holding ? stance().pose : Pose::standing;
  }

  THRONG_FIELDS(group, party, presence, activity, enters_building, walk_options, body_traits, lane,
                leg, best_distance, progress_at, progress_tracker, next_route_request_at,
                waits_until, held_by, yielded_at, cold);
};

static_assert(sizeof(Person) <= 88, "there may be millions: put rare state in PersonColdData");

using Members = IdSet<PersonId>;
using PersonTable = SparseTable<PersonId, Person>;

/// People who are going the same way for the same reason, and so share a route.
struct Party {
  /// State that few parties need, stored apart to keep Party small.
  struct ColdData {
    /// The person whom members with Activity::following stay near.
    PersonId leader;
    /// The velocity of members with Activity::steered, in m/s.
    Vec2 velocity;
    /// The members who do not flock.
    Members non_flocking;

    THRONG_FIELDS(leader, velocity, non_flocking);
  };

  Members members;
  /// The free speed of the slowest flocking member.
  float shared_speed = infinity;
  /// Multiplies every member's speed.
  float speed_factor = 1;
  city::PackedRoute route;
  /// A member who comes within this gathering's arrival radius has arrived.
  GatheringId gathering;
  /// A member who sees the end of the route from within this many metres has also arrived.
  float arrival_distance = 0;
  SparseValue<ColdData> cold;

  PersonId leader() const { return cold->leader; }
  Vec2 velocity() const { return cold->velocity; }
  bool has(PersonId id) const { return members.contains(id); }
  bool is_non_flocking(PersonId id) const { return cold->non_flocking.contains(id); }

  THRONG_FIELDS(members, shared_speed, speed_factor, route, gathering, arrival_distance, cold);
};

using PartyTable = SparseTable<PartyId, Party>;

/// A person's name in events. The number is also the id in exported tracks.
inline std::string name_of(PersonId id) {
  return "person " + std::to_string(id.value);
}

inline const city::PackedRoute& route_of(const Person& person, const Party& party) {
  return person.own_route().empty() ? party.route : person.own_route();
}

/// A person who is not walking to a goal can still have a route, to a spot or to a leader.
inline const city::PackedRoute& route_in_use(const Person& person, const Party& party) {
  return person.activity == Activity::walking ? route_of(person, party) : person.own_route();
}

/// The place that the person is walking to, or no id if there is none.
inline PlaceId goal_of(const Person& person, const Party& party) {
  return person.activity == Activity::walking ? route_of(person, party).place : PlaceId{};
}

inline float desired_speed_of(const Person& person, const Party& party) {
  const float speed = person.walk_options.flocks ? party.shared_speed : person.free_speed();
  return std::min(speed * party.speed_factor, model::fastest_speed);
}

}  // namespace throng::agentlib
