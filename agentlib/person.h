#pragma once

#include <vector>

#include "agentlib/physique.h"
#include "agentlib/task.h"
#include "agentlib/voting.h"
#include "base/id_set.h"
#include "base/seldom.h"
#include "base/shape.h"
#include "base/sparse_table.h"
#include "city/model/packed_route.h"

namespace throng::agentlib {

using GatheringId = Id<struct GatheringTag>;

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
  trailing,
  /// Walking at the party's `velocity`.
  steered,
};

/// A person's walking settings. Unlike BodyTraits, they can change during a run.
struct Manner {
  /// Whether the person keeps together with the other flocking members of the party.
  bool flocks = true;
  /// Whether the person steers around others. If false, the person only waits for a gap.
  bool avoids = true;
  /// Overrides the free speed of BodyTraits, in m/s. Zero means no override.
  float speed = 0;

  static auto fields(auto& self) { return std::tie(self.flocks, self.avoids, self.speed); }
};

/// Detects a person who wants to move but makes no progress.
struct Headway {
  /// The person has not advanced more than a few steps from `origin` since tick `since`.
  Vec2 mark;
  Tick since = 0;
  bool is_reported = false;

  static auto fields(auto& self) { return std::tie(self.mark, self.since, self.is_reported); }
};

/// Per-person state that most pedestrians do not need, stored apart to keep Person small.
struct Circumstances {
  /// An individual route. Unless empty, it overrides the party's route.
  city::PackedRoute own_route;
  Boxed<Task> task;
  Boxed<Sway> sway;
  /// The remaining corners of a detour around a vehicle, with the next corner last. Walls and kerbs
  /// are ignored during a detour.
  Boxed<Line> detour;

  /// The position where the person will spawn, or the spot to settle on.
  Position spot;
  Stance stance;
  /// The gathering that reserves the person's spot until the person walks off.
  GatheringId gathering;

  /// While the person is indoors, these give the place and the entrance that was used.
  PlaceId place;
  EntranceId entrance;

  static auto fields(auto& self) {
    return std::tie(self.own_route, self.task, self.sway, self.detour, self.spot, self.stance,
                    self.gathering, self.place, self.entrance);
  }
};

/// All of a person's state except the body. The walking kernel never reads it.
struct Person {
  GroupId group;
  /// The party that the person currently walks with.
  PartyId party;
  /// The next three one-byte members are packed into the tracker's tail padding.
  [[no_unique_address]] Headway headway;
  Presence presence = Presence::expected;
  Activity activity = Activity::standing;
  /// If false, a route to a building ends on the doorstep.
  bool goes_in = true;
  Manner manner;
  Build build;
  /// The preferred position across a gate, from 0 at the left to 1 at the right.
  float lane = 0.5F;

  /// The index of the waypoint that the person is heading for.
  std::uint32_t leg = 0;
  /// The smallest distance so far to that waypoint or to the spot, and the tick when it last fell.
  float best_distance = 0;
  Tick progress_at = 0;
  /// The person requests no new route before this tick.
  Tick asks_at = 0;
  /// After meeting oncoming people, the person keeps to one half of a passage until this tick.
  Tick keeps_side_until = 0;
  /// The person stands still until this tick, to let a companion catch up.
  Tick waits_until = 0;
  /// The object whose barrier or link is stopping the person.
  ObjectId held_by;
  /// The last tick at which the person stopped or stepped aside for traffic.
  Tick yielded_at = never;
  Seldom<Circumstances> circumstances;

  const city::PackedRoute& own_route() const { return circumstances->own_route; }
  const Boxed<Task>& task() const { return circumstances->task; }
  const Boxed<Sway>& sway() const { return circumstances->sway; }
  const Boxed<Line>& detour() const { return circumstances->detour; }
  Position spot() const { return circumstances->spot; }
  const Stance& stance() const { return circumstances->stance; }
  GatheringId gathering() const { return circumstances->gathering; }
  PlaceId place() const { return circumstances->place; }
  EntranceId entrance() const { return circumstances->entrance; }
  Circumstances& amend() { return circumstances.edit(); }
  void drop_own_route() {
    if (!own_route().empty()) amend().own_route = {};
  }
  /// Frees the cold data if none of it is in use. Call it only for a person who has a body.
  void tidy() {
    if (circumstances.is_edited() && activity != Activity::settling &&
        activity != Activity::holding && own_route().empty() && !task() && !sway() && !detour() &&
        !gathering())
      circumstances.reset();
  }

  float free_speed() const { return manner.speed > 0 ? manner.speed : build.free_speed; }
  bool takes_steps() const { return build.physique != Physique::wheelchair; }
  bool is_lent() const { return task() && task()->object; }
  bool is_carried() const { return is_lent() && task()->step.is_carried; }
  Pose pose() const {
    if (is_lent()) return task()->is_there || is_carried() ? task()->step.pose : Pose::standing;
    return activity == Activity::holding ? stance().pose : Pose::standing;
  }

  static auto fields(auto& self) {
    return std::tie(self.group, self.party, self.presence, self.activity, self.goes_in, self.manner,
                    self.build, self.lane, self.leg, self.best_distance, self.progress_at,
                    self.headway, self.asks_at, self.keeps_side_until, self.waits_until,
                    self.held_by, self.yielded_at, self.circumstances);
  }
};

static_assert(sizeof(Person) <= 88, "there may be millions: what few have goes in Circumstances");

using Members = IdSet<PersonId>;
using Persons = SparseTable<PersonId, Person>;

/// People who are going the same way for the same reason, and so share a route.
struct Party {
  /// State that few parties need, stored apart to keep Party small.
  struct Arrangements {
    /// The person whom members with Activity::following stay near.
    PersonId leader;
    /// The velocity of members with Activity::steered, in m/s.
    Vec2 drive;
    /// The members who do not flock.
    Members loners;

    static auto fields(auto& self) { return std::tie(self.leader, self.drive, self.loners); }
  };

  Members members;
  /// The free speed of the slowest flocking member.
  float pace = infinity;
  /// Multiplies every member's speed.
  float haste = 1;
  city::PackedRoute route;
  /// A member who comes within this gathering's arrival radius has arrived.
  GatheringId gathering;
  /// A member who sees the end of the route from within this many metres has also arrived.
  float near_enough = 0;
  Seldom<Arrangements> arrangements;

  PersonId leader() const { return arrangements->leader; }
  Vec2 drive() const { return arrangements->drive; }
  bool has(PersonId id) const { return members.contains(id); }
  bool is_loner(PersonId id) const { return arrangements->loners.contains(id); }

  static auto fields(auto& self) {
    return std::tie(self.members, self.pace, self.haste, self.route, self.gathering,
                    self.near_enough, self.arrangements);
  }
};

using Parties = SparseTable<PartyId, Party>;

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

inline float pace_of(const Person& person, const Party& party) {
  return std::min((person.manner.flocks ? party.pace : person.free_speed()) * party.haste,
                  model::fastest_speed);
}

}  // namespace throng::agentlib
