#pragma once

#include <deque>
#include <set>

#include "crowd/stage.h"
#include "crowd/traffic/saloon.h"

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
  balked,
  trailing,
  /// Waiting at a bus stop, or on a bus.
  riding,
};

/// A plan and its progress, for some members of a group. The people whom it currently controls are
/// the agentlib party with the same id. While that is empty, the run is suspended.
struct Pursuit {
  /// The walks and rides that lead to one goal. An interruption ends the trip.
  struct Trip {
    /// The trip is already counted as started, so a further route is only its next leg.
    bool is_counted = false;
    /// The party has given up on buses for this trip.
    bool is_on_foot = false;
    std::uint8_t rides = 0;

    static auto fields(auto& self) {
      return std::tie(self.is_counted, self.is_on_foot, self.rides);
    }
  };

  /// Fields that most runs never set, kept on the heap to save memory.
  struct Particulars {
    /// The resolved position of the current goal, unless the goal is a place.
    std::optional<Position> point;
    agentlib::GatheringId gathering;
    /// The route from a pass-through goal to the next, prefetched so that nobody has to stop.
    city::Route onward;
    /// For a steered plan. The velocity changes too often to be stored in the shared plan.
    Vec2 velocity;
    /// The target of a mind's errand, kept out of the shared plan for the same reason.
    PlaceId aim_place;
    std::optional<Position> aim_point;
    Tick due = never;
    /// The object that the party has booked at the current goal.
    ObjectId object;
    /// While an object is being chosen: how many routes are outstanding, and those received.
    std::uint32_t prospects_awaited = 0;
    std::map<ObjectId, city::Route> prospects;
    /// Set from when the party heads for a stop until it alights.
    std::optional<traffic::Ride> ride;

    bool are_none() const {
      return !point && !gathering && onward.empty() && velocity == Vec2{} && !aim_place &&
             !aim_point && due == never && !object && prospects_awaited == 0 && prospects.empty() &&
             !ride;
    }
    static auto fields(auto& self) {
      return std::tie(self.point, self.gathering, self.onward, self.velocity, self.aim_place,
                      self.aim_point, self.due, self.object, self.prospects_awaited, self.prospects,
                      self.ride);
    }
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
  std::uint16_t journey = 0;
  PlanId plan;
  /// The current and the next goal. An index beyond the plan's goals means none.
  std::uint32_t step = 0;
  std::uint32_t next_step = 0;

  /// The place that the current goal resolved to.
  PlaceId destination;
  Seldom<Particulars> particulars;

  std::optional<Position> point() const { return particulars->point; }
  agentlib::GatheringId gathering() const { return particulars->gathering; }
  ObjectId object() const { return particulars->object; }
  std::optional<traffic::Ride> ride() const { return particulars->ride; }
  /// Sets one cold field, and frees the cold data if all of it is back at its defaults.
  template <class Value>
  void set(Value Particulars::* field, std::type_identity_t<Value> value) {
    particulars.edit().*field = std::move(value);
    if (particulars->are_none()) particulars.reset();
  }

  static auto fields(auto& self) {
    return std::tie(self.group, self.owner, self.motive, self.phase, self.trip, self.has_ridden,
                    self.plan, self.step, self.next_step, self.journey, self.destination,
                    self.particulars);
  }
};

/// A group's trip counts once for each member.
struct Trips {
  std::uint64_t started = 0;
  std::uint64_t arrived = 0;
  std::uint64_t failed = 0;

  static auto fields(auto& self) { return std::tie(self.started, self.arrived, self.failed); }
};

inline agentlib::Concern concern_of(PartyId pursuit) {
  return {agentlib::Concern::Owner::crowd, pursuit.value};
}

/// Executes plans. Requests for CITY go to the outbox, and their answers come back later by tag.
class Pursuits {
 public:
  explicit Pursuits(Stage& stage) : stage_(stage) {}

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
  void reconsider(PartyId id);
  void hand_over(PersonId person, PartyId to);
  void dismiss(PersonId person);
  /// Counts the trip of a person who was given a route before entering the world.
  void note_entry(PersonId person);

  void take_notice(const agentlib::Notice& notice);
  void keep_appointments();

  // Routes, in executor_routes.cpp.

  /// Moves queued requests to the outbox, until that holds `budget` routes.
  void ask_for_routes(std::size_t budget);
  /// Sorts the queued requests by origin, because CITY answers neighbouring ones faster together.
  void sort_questions();
  void take_route(std::uint64_t tag, city::RouteAnswer answer);
  void take_confirmation(std::uint64_t tag, bool is_inside);
  /// Requests new routes for people whose routes cross the edited ground or end at its doors.
  void avoid(const city::Alteration& alteration);

  // Notifications from traffic.

  void note_boarding(PartyId id) { pursuits_[id].has_ridden = true; }
  void go_on_from_a_stop(PartyId id);

  const Pursuit& operator[](PartyId id) const { return pursuits_[id]; }
  const Plan& plan_of(PartyId id) const { return plans_[pursuits_[id].plan]; }
  std::string goal_label(PartyId id) const;
  const Trips& trips() const { return trips_; }
  /// Why the scenario cannot be run, or empty if it can.
  const std::string& refusal() const { return refusal_; }
  void end_set_up() { is_setting_up_ = false; }

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  using Particulars = Pursuit::Particulars;

  enum class Purpose : std::uint8_t {
    setting_out,
    onward,
    /// The current route is blocked, so the trip fails without a new one.
    detour,
    /// The current route is kept if no new one is found.
    better_way,
    /// A route to the person's spot or leader.
    approach,
    /// A route for a member who returns to a party that is already at its goal.
    rejoining,
    confirmation,
    /// One route to each candidate object.
    prospecting,
  };

  /// A request to CITY, from when it is queued until it is answered.
  struct Question {
    PartyId party;
    std::uint16_t journey = 0;
    Purpose purpose = Purpose::setting_out;
    /// Set if the request is for one member only.
    PersonId person;
    ObjectId prospect;

    static auto fields(auto& self) {
      return std::tie(self.party, self.journey, self.purpose, self.person, self.prospect);
    }
  };

  static auto fields(auto& self) {
    return std::tie(self.pursuits_, self.plans_, self.trips_, self.agenda_, self.queued_,
                    self.asked_, self.last_tag_);
  }

  const agentlib::Members& members_of(PartyId id) const {
    return stage_.population.party(id).members;
  }
  bool is_walking(PersonId person) const {
    return stage_.person(person).activity == agentlib::Activity::walking;
  }
  std::string name_of(PartyId id) const;

  PlanId file(Plan plan);
  std::uint32_t draw_step(PartyId id, std::optional<std::uint32_t> after) const;
  /// The current goal, completed from the settings of `person`, or else of the owner or the group.
  Goal goal_of(PartyId id, PersonId person = {}) const;
  void schedule(PartyId id, Tick wait);
  void set_aside(PartyId id);
  void begin(PartyId id);
  void head_for_goal(PartyId id);
  void go_on(PartyId id);
  void keep_up(PartyId id);
  PersonId leader_of(PartyId id) const;
  void note_departure(PartyId id);
  void take_in(PartyId id, PersonId person);
  void report_stuck(PersonId person);
  /// Does nothing unless the run's motive is `mind`.
  void tell_minds(PartyId id, bool has_succeeded);

  void ask(PartyId id, Purpose purpose, PersonId person = {});
  void ask_for_better_way(PersonId person);
  city::RouteQuery query_for(const Question& question) const;
  std::vector<std::string> kinds_of_visitor(PersonId person) const;
  std::uint64_t remember(const Question& question);
  bool is_current(const Question& question) const;
  std::optional<Question> recall(std::uint64_t tag);
  void take_own_route(const Question& question, city::RouteAnswer answer);
  void take_detour(PartyId id, city::RouteAnswer answer);
  void adopt(PartyId id, const city::Route& route);
  void prepare_arrival(PartyId id);
  /// Removes a person whose plan has them leave, and records the exit. `goal` may be empty.
  void see_off(PersonId person, std::string goal);
  void put_on_route(PartyId id, PersonId person);
  void count_start(PersonId person);
  void pass_on(PartyId id);
  void set_out(PartyId id, city::RouteAnswer answer);
  void fail_to_set_out(PartyId id, std::string why);
  void fail(PartyId id, std::string why);

  // Taking the bus, in executor_buses.cpp.

  std::optional<Vec2> end_of_journey(PartyId id, const city::Route& walk) const;
  /// If `walk` is null, a ride need not be quicker than walking.
  std::optional<traffic::Ride> best_ride(PartyId id, Vec2 from, Vec2 to,
                                         const city::Route* walk) const;
  bool is_free_to_ride(PartyId id, std::uint32_t step) const;
  /// Whether the party would take a bus to the next goal instead of walking `onward`.
  bool would_ride_on(PartyId id, const city::Route& onward) const;
  /// Returns false if the party is to take `walk`.
  bool choose_a_ride(PartyId id, const city::Route& walk);
  void do_without_the_ride(PartyId id);
  agentlib::GatheringId gathering_at_the_stop(PartyId id);
  void wait_for_the_bus(PartyId id);
  void tire_of_waiting(PartyId id);
  void take_in_on_a_ride(PartyId id, PersonId person);
  /// Requests a route from the party's current position, as part of the same trip.
  void plan_the_rest(PartyId id);
  void give_up_the_ride(PartyId id);

  // At a goal, in executor_goals.cpp.

  bool is_passed_through(PartyId id) const;
  static bool enters(const Goal& goal);
  agentlib::GatheringId gathering_for(PartyId id, const Goal& goal, const city::PackedRoute& route);
  void note_arrival(PersonId person);
  void receive(PartyId id, PersonId person);
  bool is_at_goal(PartyId id, PersonId person) const;
  void take_up_pose(PartyId id, PersonId person);
  void finish_if_all_arrived(PartyId id);
  void begin_stay(PartyId id);
  bool can_stay_put(PartyId id);
  bool is_ready(PartyId id) const;
  void act(PartyId id);
  void end_stay(PartyId id);

  // Using an object, in executor_objects.cpp.

  /// Returns nothing unless some member is to use an object at the current goal.
  std::optional<agentlib::Usables::Wish> wish_of(PartyId id) const;
  void look_for_object(PartyId id);
  void ask_about_prospects(const Question& question);
  void take_prospect(const Question& question, city::RouteAnswer answer);
  void lend_to_object(PartyId id, PersonId person);
  void leave_object(PartyId id);
  void cancel_booking(PartyId id);

  Stage& stage_;

  LargeTable<PartyId, Pursuit> pursuits_;
  /// Each distinct plan is stored once, and shared by its runs.
  Table<PlanId, Plan> plans_;
  Trips trips_;
  std::set<std::pair<Tick, PartyId>> agenda_;
  std::deque<Question> queued_;
  std::map<std::uint64_t, Question> asked_;
  std::uint64_t last_tag_ = 0;

  std::unordered_map<std::string, PlanId> plan_with_bytes_;
  std::string refusal_;
  bool is_setting_up_ = true;
};

}  // namespace throng::crowd
