#pragma once

#include <set>

#include "agentlib/core/arbiter.h"
#include "base/heap_optional.h"
#include "base/sparse_table.h"
#include "crowd/model/behaviour_settings.h"
#include "crowd/traffic/transit/buses.h"

namespace throng::crowd {

using PlanId = Id<struct PlanTag>;

enum class Motive : std::uint8_t { routine, order, reaction, mind };

/// The progress of a run within one leg. Only `RunHandle::enter` changes it.
enum class Phase : std::uint8_t {
  /// The party is empty, or has no goal left.
  idle,
  /// Waiting for a route from CITY.
  routing,
  walking,
  /// Waiting for CITY to confirm that the party is in the place that it was ordered to.
  confirming,
  /// At the goal, where the members are finding their spots or waiting their turn.
  gathering,
  staying,
  /// The goal could not be reached. The next goal is tried after a delay.
  failed,
  following,
  /// Waiting at a bus stop, or on a bus.
  riding,
  /// No member has a way to the goal until the city changes.
  blocked,
};

/// The members of a party who have no way, and wait for one.
struct Wait {
  agentlib::Members members;
  /// Why there is no way.
  std::string reason;
  /// The party has yet to choose an object, and waits for a way to any.
  bool is_for_object = false;
  /// The party has waited so long that a way to a later goal will do.
  bool is_impatient = false;

  THRONG_FIELDS(members, reason, is_for_object, is_impatient);
};

/// A plan and its progress, for some members of a group. The people whom it currently controls are
/// the agentlib party with the same id. While that is empty, the run is suspended.
struct PlanRun {
  /// The walks and rides that lead to one goal. An interruption ends the trip.
  struct Trip {
    /// The trip is already counted as started, so a further route is only its next leg.
    bool is_counted = false;
    /// The party has given up on buses for this trip.
    bool is_on_foot = false;
    std::uint8_t rides = 0;

    THRONG_FIELDS(is_counted, is_on_foot, rides);
  };

  /// Fields that most runs never set, kept on the heap to save memory.
  struct ColdData {
    /// The resolved position of the current goal, unless the goal is a place.
    std::optional<Position> point;
    agentlib::GatheringId gathering;
    /// The route from a pass-through goal to the next, prefetched so that nobody has to stop.
    city::Route onward_route;
    /// For a steered plan. The velocity changes too often to be stored in the shared plan.
    Vec2 velocity;
    /// The target of a mind's errand, kept out of the shared plan for the same reason.
    PlaceId errand_place;
    std::optional<Position> errand_point;
    Tick due = never;
    /// The object that the party has booked at the current goal.
    ObjectId object;
    /// While an object is being chosen: how many routes are outstanding, and those received.
    std::uint32_t candidates_pending = 0;
    std::map<ObjectId, city::Route> candidate_routes;
    /// Set from when the party heads for a stop until it alights.
    std::optional<traffic::Ride> ride;
    /// Set while any member waits for a way.
    HeapOptional<Wait> wait;
    /// A member is listed once for each time that they have left a queue on this walk.
    std::vector<PersonId> queue_leavers;
    /// A mind's errand has failed for a blocked way, and none has had a route since.
    bool has_reported_block = false;

    bool is_default() const {
      return !point && !gathering && onward_route.empty() && velocity == Vec2{} && !errand_place &&
             !errand_point && due == never && !object && candidates_pending == 0 &&
             candidate_routes.empty() && !ride && !wait && queue_leavers.empty() &&
             !has_reported_block;
    }
    THRONG_FIELDS(point, gathering, onward_route, velocity, errand_place, errand_point, due, object,
                  candidates_pending, candidate_routes, ride, wait, queue_leavers,
                  has_reported_block);
  };

  GroupId group;
  /// Set if the run is for one member only.
  PersonId owner;
  Motive motive = Motive::routine;
  Phase phase = Phase::idle;
  Trip trip;
  /// The party has boarded a bus for the current goal, which satisfies an order to take the bus.
  bool has_ridden = false;
  /// Incremented with each new route or restart, so that stale answers are recognised. No answer is
  /// late enough for wrap-around to matter.
  std::uint16_t generation = 0;
  PlanId plan;
  /// The current and the next goal. An index beyond the plan's goals means none.
  std::uint32_t goal_index = 0;
  std::uint32_t next_goal_index = 0;

  /// The place that the current goal resolved to.
  PlaceId destination;
  SparseValue<ColdData> cold;

  bool has_reached_goal() const { return phase == Phase::gathering || phase == Phase::staying; }
  std::optional<Position> point() const { return cold->point; }
  agentlib::GatheringId gathering() const { return cold->gathering; }
  ObjectId object() const { return cold->object; }
  std::optional<traffic::Ride> ride() const { return cold->ride; }
  bool is_waiting(PersonId member) const {
    return cold->wait && cold->wait->members.contains(member);
  }
  /// Sets one cold field, and frees the cold data if all of it is back at its defaults.
  template <class Value>
  void set(Value ColdData::* field, std::type_identity_t<Value> value) {
    cold.edit().*field = std::move(value);
    if (cold->is_default()) cold.reset();
  }

  THRONG_FIELDS(group, owner, motive, phase, trip, has_ridden, plan, goal_index, next_goal_index,
                generation, destination, cold);
};

/// A group's trip counts once for each member.
struct TripCounts {
  std::uint64_t started = 0;
  std::uint64_t arrived = 0;
  std::uint64_t failed = 0;

  THRONG_FIELDS(started, arrived, failed);
};

/// The state that the executor shares with the handlers of legs.
struct PlanRuns {
  SparseTable<PartyId, PlanRun> plan_runs;
  /// Each distinct plan is stored once, and shared by its runs.
  SparseTable<PlanId, Plan> plans;
  TripCounts trips;
  /// Has one entry for each run whose `due` is set.
  std::set<std::pair<Tick, PartyId>> timers;
  /// Why the scenario cannot be run. Only a failure during set-up counts.
  std::string set_up_error;
  bool is_setting_up = true;

  THRONG_FIELDS(plan_runs, plans, trips, timers);
};

inline agentlib::Concern concern_of(PartyId plan_run) {
  return {agentlib::Concern::Owner::crowd, plan_run.value};
}

}  // namespace throng::crowd
