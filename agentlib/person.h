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
  /// Has not entered the world yet.
  expected,
  /// Has a body.
  outdoors,
  /// In a building that has no modelled floor.
  indoors,
  gone,
};

enum class Activity : std::uint8_t {
  standing,
  /// Follows a route, or waits for room to appear and do so.
  walking,
  /// Has arrived in the open, and makes for a spot of their own.
  settling,
  /// Keeps that spot and their stance, and goes back to it if jostled.
  holding,
  /// Keeps near their party's leader.
  trailing,
  /// Walks at their party's `drive`.
  steered,
};

/// How somebody goes about walking. Unlike their build, it can be changed.
struct Manner {
  /// Keeps with the others of their party who do the same.
  bool flocks = true;
  /// Steers around people. Without it they only wait for a gap.
  bool avoids = true;
  /// Instead of their build's, unless zero.
  float speed = 0;

  static auto fields(auto& self) { return std::tie(self.flocks, self.avoids, self.speed); }
};

/// Whether somebody who wants to move is getting anywhere.
struct Headway {
  /// They have not got a few steps beyond here since then.
  Vec2 mark;
  Tick since = 0;
  bool is_reported = false;

  static auto fields(auto& self) { return std::tie(self.mark, self.since, self.is_reported); }
};

/// What most people who walk along a street have none of.
struct Circumstances {
  /// Used instead of the party's route by somebody who is not on that.
  city::PackedRoute own_route;
  Boxed<Task> task;
  Boxed<Sway> sway;
  /// The turns that are left of a way round a vehicle, the next one last. Kerbs do not hold them
  /// meanwhile.
  Boxed<Line> detour;

  /// Where they will appear, or where they settle.
  Position spot;
  Stance stance;
  /// Where their spot is kept for them, until they walk off.
  GatheringId gathering;

  /// While indoors: where, and the way they came in.
  PlaceId place;
  EntranceId entrance;

  static auto fields(auto& self) {
    return std::tie(self.own_route, self.task, self.sway, self.detour, self.spot, self.stance,
                    self.gathering, self.place, self.entrance);
  }
};

/// What is known of a person besides their body. The kernel never reads this.
struct Person {
  GroupId group;
  /// Those they walk with just now.
  PartyId party;
  /// The three bytes after it fill its padding.
  [[no_unique_address]] Headway headway;
  Presence presence = Presence::expected;
  Activity activity = Activity::standing;
  /// If not, a route to a building ends for them on its doorstep.
  bool goes_in = true;
  Manner manner;
  Build build;
  /// Where in a gate they like to pass: from 0 at the left to 1 at the right.
  float lane = 0.5F;

  /// The waypoint that they are making for.
  std::uint32_t leg = 0;
  /// The nearest they have been to that waypoint or their spot, and when they last gained on it.
  float best_distance = 0;
  Tick progress_at = 0;
  /// They want no new route before then.
  Tick asks_at = 0;
  /// They leave half of the way free until then, having met people who come the other way.
  Tick keeps_side_until = 0;
  /// They stand until then, for a companion to catch up.
  Tick waits_until = 0;
  /// The object at which they stand, since it does not let them by.
  ObjectId held_by;
  /// When they last stood or stepped aside for traffic.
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
  /// For somebody who has a body: forgets their circumstances, if those no longer matter.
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
  /// What few parties have.
  struct Arrangements {
    /// For those who trail.
    PersonId leader;
    /// For those who are steered, in metres a second.
    Vec2 drive;
    /// The members who do not flock.
    Members loners;

    static auto fields(auto& self) { return std::tie(self.leader, self.drive, self.loners); }
  };

  Members members;
  /// The free speed of the slowest who flocks.
  float pace = infinity;
  /// A factor on everybody's speed.
  float haste = 1;
  city::PackedRoute route;
  /// Whoever meets its fringe has arrived.
  GatheringId gathering;
  /// So has whoever sees the end of the route this near.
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

/// How events name somebody. The number is the id in exported tracks.
inline std::string name_of(PersonId id) {
  return "person " + std::to_string(id.value);
}

inline const city::PackedRoute& route_of(const Person& person, const Party& party) {
  return person.own_route().empty() ? party.route : person.own_route();
}

/// Those who are not on their way to a goal can still have a route, to their spot or their leader.
inline const city::PackedRoute& route_in_use(const Person& person, const Party& party) {
  return person.activity == Activity::walking ? route_of(person, party) : person.own_route();
}

/// None unless they are on their way to a place.
inline PlaceId goal_of(const Person& person, const Party& party) {
  return person.activity == Activity::walking ? route_of(person, party).place : PlaceId{};
}

inline float pace_of(const Person& person, const Party& party) {
  return std::min((person.manner.flocks ? party.pace : person.free_speed()) * party.haste,
                  model::fastest_speed);
}

}  // namespace throng::agentlib
