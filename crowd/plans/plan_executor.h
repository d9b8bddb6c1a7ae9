#pragma once

#include <deque>
#include <set>

#include "base/sections.h"
#include "crowd/model/crowd_context.h"
#include "crowd/traffic/transit/vehicle_layout.h"

namespace throng::crowd {

using PlanId = Id<struct PlanTag>;

enum class Motive : std::uint8_t { routine, order, reaction, mind };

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
  struct PlanRunColdData {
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

    bool is_default() const {
      return !point && !gathering && onward_route.empty() && velocity == Vec2{} && !errand_place &&
             !errand_point && due == never && !object && candidates_pending == 0 &&
             candidate_routes.empty() && !ride;
    }
    THRONG_FIELDS(point, gathering, onward_route, velocity, errand_place, errand_point, due, object,
                  candidates_pending, candidate_routes, ride);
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
  SparseValue<PlanRunColdData> cold;

  std::optional<Position> point() const { return cold->point; }
  agentlib::GatheringId gathering() const { return cold->gathering; }
  ObjectId object() const { return cold->object; }
  std::optional<traffic::Ride> ride() const { return cold->ride; }
  /// Sets one cold field, and frees the cold data if all of it is back at its defaults.
  template <class Value>
  void set(Value PlanRunColdData::* field, std::type_identity_t<Value> value) {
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

inline agentlib::Concern concern_of(PartyId plan_run) {
  return {agentlib::Concern::Owner::crowd, plan_run.value};
}

/// Executes plans. Requests for CITY go to the outbox, and their answers come back later by tag.
class PlanExecutor {
 public:
  explicit PlanExecutor(CrowdContext& context) : context_(context) {}

  // Plans and membership, in plan_executor.cpp.

  PartyId add(GroupId group, PersonId owner, Motive motive, const Plan& plan);
  /// Adds a run with the plan and progress of `original`, for a group that has split off.
  PartyId add_copy(PartyId original, GroupId group);
  /// Starts the plan from its beginning.
  void set_plan(PartyId id, const Plan& plan);
  /// Like `set_plan`, for a mind's errand whose one goal may be that place or point.
  void set_errand(PartyId id, const Plan& plan, PlaceId place, std::optional<Position> point);
  /// Pass an invalid id while several people share a mind's run.
  void set_owner(PartyId id, PersonId owner);
  /// Call when the settings that apply to the current goal have changed.
  void refresh_goal(PartyId id);
  void assign(PersonId person, PartyId to);
  void remove_person(PersonId person);
  /// Counts the trip of a person who was given a route before entering the world.
  void on_entered_world(PersonId person);

  void handle_notice(const agentlib::Notice& notice);
  void fire_timers();

  // Routes, in executor_routes.cpp.

  /// Moves queued requests to the outbox, until that holds `budget` routes.
  void send_route_requests(std::size_t budget);
  /// Sorts the queued requests by origin, because CITY answers neighbouring ones faster together.
  void sort_requests();
  void handle_route(std::uint64_t tag, city::RouteAnswer answer);
  void handle_confirmation(std::uint64_t tag, bool is_inside);
  /// Requests new routes for people whose routes cross the edited ground or end at its doors.
  void reroute_around(const city::CityEdit& city_edit);

  // Notifications from traffic.

  void on_boarded(PartyId id) { plan_runs_[id].has_ridden = true; }
  void on_alighted(PartyId id);

  const PlanRun& operator[](PartyId id) const { return plan_runs_[id]; }
  const Plan& plan_of(PartyId id) const { return plans_[plan_runs_[id].plan]; }
  std::string goal_label(PartyId id) const;
  const TripCounts& trips() const { return trips_; }
  /// Why the scenario cannot be run, or empty if it can.
  const std::string& set_up_error() const { return set_up_error_; }
  void end_set_up() { is_setting_up_ = false; }

  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(plan_runs_, plans_, trips_, timers_, queued_, in_flight_, last_tag_);

 private:
  using PlanRunColdData = PlanRun::PlanRunColdData;

  enum class Purpose : std::uint8_t {
    trip_start,
    onward,
    /// The current route is blocked, so the trip fails without a new one.
    detour,
    /// The current route is kept if no new one is found.
    reroute,
    /// A route to the person's spot or leader.
    approach,
    /// A route for a member who returns to a party that is already at its goal.
    rejoin,
    confirmation,
    /// One route to each candidate object.
    choosing_object,
  };

  /// A request to CITY, from when it is queued until it is answered.
  struct CityRequest {
    PartyId party;
    std::uint16_t generation = 0;
    Purpose purpose = Purpose::trip_start;
    /// Set if the request is for one member only.
    PersonId person;
    ObjectId candidate;

    THRONG_FIELDS(party, generation, purpose, person, candidate);
  };

  const agentlib::Members& members_of(PartyId id) const {
    return context_.population.party(id).members;
  }
  bool is_walking(PersonId person) const {
    return context_.person(person).activity == agentlib::Activity::walking;
  }
  std::string name_of(PartyId id) const;

  PlanId intern_plan(Plan plan);
  std::uint32_t pick_goal(PartyId id, std::optional<std::uint32_t> after) const;
  /// The current goal, completed from the settings of `person`, or else of the owner or the group.
  Goal goal_of(PartyId id, PersonId person = {}) const;
  void set_timer(PartyId id, Tick wait);
  void reset_to_idle(PartyId id);
  void start_goal(PartyId id);
  void head_for_goal(PartyId id);
  void advance_to_next_goal(PartyId id);
  void follow_leader(PartyId id);
  PersonId leader_of(PartyId id) const;
  void on_member_left(PartyId id);
  void on_member_joined(PartyId id, PersonId person);
  void report_stuck(PersonId person);
  /// Does nothing unless the run's motive is `mind`.
  void report_to_minds(PartyId id, bool has_succeeded);

  void queue_request(PartyId id, Purpose purpose, PersonId person = {});
  void request_reroute(PersonId person);
  city::RouteQuery query_for(const CityRequest& request) const;
  std::vector<std::string> visitor_labels_of(PersonId person) const;
  std::uint64_t tag_request(const CityRequest& request);
  bool is_current(const CityRequest& request) const;
  std::optional<CityRequest> take_request(std::uint64_t tag);
  void handle_member_route(const CityRequest& request, city::RouteAnswer answer);
  void handle_detour(PartyId id, city::RouteAnswer answer);
  void adopt_route(PartyId id, const city::Route& route);
  void prepare_arrival(PartyId id);
  /// Removes a person whose plan has them leave, and records the exit. `goal` may be empty.
  void leave_world(PersonId person, std::string goal);
  void put_on_route(PartyId id, PersonId person);
  void count_start(PersonId person);
  void pass_through_goal(PartyId id);
  void start_trip(PartyId id, city::RouteAnswer answer);
  void fail_trip_start(PartyId id, std::string why);
  void fail(PartyId id, std::string why);

  // Taking the bus, in executor_buses.cpp.

  std::optional<Vec2> trip_end_point(PartyId id, const city::Route& walk) const;
  /// If `walk` is null, a ride need not be quicker than walking.
  std::optional<traffic::Ride> best_ride(PartyId id, Vec2 from, Vec2 to,
                                         const city::Route* walk) const;
  bool may_ride(PartyId id, std::uint32_t goal_index) const;
  /// Whether the party would take a bus to the next goal instead of walking `onward`.
  bool would_ride_to_next_goal(PartyId id, const city::Route& onward) const;
  /// Returns false if the party is to take `walk`.
  bool choose_ride(PartyId id, const city::Route& walk);
  void walk_instead_of_ride(PartyId id);
  agentlib::GatheringId gathering_at_stop(PartyId id);
  void wait_for_bus(PartyId id);
  void on_bus_wait_timeout(PartyId id);
  void on_member_joined_ride(PartyId id, PersonId person);
  /// Requests a route from the party's current position, as part of the same trip.
  void request_next_leg(PartyId id);
  void cancel_ride(PartyId id);

  // At a goal, in executor_goals.cpp.

  bool is_passed_through(PartyId id) const;
  static bool enters(const Goal& goal);
  agentlib::GatheringId gathering_for(PartyId id, const Goal& goal, const city::PackedRoute& route);
  void on_arrived(PersonId person);
  void gather_at_goal(PartyId id, PersonId person);
  bool is_at_goal(PartyId id, PersonId person) const;
  void set_goal_pose(PartyId id, PersonId person);
  void finish_if_all_arrived(PartyId id);
  void begin_stay(PartyId id);
  bool can_stay_in_place(PartyId id);
  bool is_ready_for_action(PartyId id) const;
  void start_action(PartyId id);
  void end_stay(PartyId id);

  // Using an object, in executor_objects.cpp.

  /// Returns nothing unless some member is to use an object at the current goal.
  std::optional<agentlib::ObjectQueries::ObjectRequest> object_request_of(PartyId id) const;
  void start_object_choice(PartyId id);
  void request_candidate_routes(const CityRequest& request);
  void handle_candidate_route(const CityRequest& request, city::RouteAnswer answer);
  void lend_to_object(PartyId id, PersonId person);
  void leave_object(PartyId id);
  void cancel_booking(PartyId id);

  CrowdContext& context_;

  LargeTable<PartyId, PlanRun> plan_runs_;
  /// Each distinct plan is stored once, and shared by its runs.
  Table<PlanId, Plan> plans_;
  TripCounts trips_;
  std::set<std::pair<Tick, PartyId>> timers_;
  std::deque<CityRequest> queued_;
  std::map<std::uint64_t, CityRequest> in_flight_;
  std::uint64_t last_tag_ = 0;

  std::unordered_map<std::string, PlanId> plan_by_bytes_;
  std::string set_up_error_;
  bool is_setting_up_ = true;
};

}  // namespace throng::crowd
