#pragma once

#include <deque>
#include <set>

#include "crowd/stage.h"
#include "crowd/traffic/saloon.h"

namespace throng::crowd {

using PlanId = Id<struct PlanTag>;

enum class Motive : std::uint8_t { routine, order, reaction, mind };

enum class Phase : std::uint8_t {
  /// Has nobody, or nowhere to go.
  idle,
  /// Has asked CITY for a route.
  routing,
  walking,
  /// Has asked CITY whether it is where it was ordered to.
  confirming,
  /// Is at its goal, where people find their spots or wait their turn.
  gathering,
  staying,
  /// Has failed to reach a goal, and tries the next one later.
  balked,
  trailing,
  /// Is at a stop, or in a bus.
  riding,
};

/// A plan, and how far some members of a group have got with it. Those whose bodies it has just now
/// are agentlib's party with the same id. With none of them it rests, and goes on when they return.
struct Pursuit {
  /// The way to a goal, in walks and rides. An interruption ends it.
  struct Trip {
    /// It is among those started, and the route that they ask for is only its next part.
    bool is_counted = false;
    /// They have given up on buses.
    bool is_on_foot = false;
    std::uint8_t rides = 0;

    static auto fields(auto& self) {
      return std::tie(self.is_counted, self.is_on_foot, self.rides);
    }
  };

  /// What most of those who walk to a place have none of.
  struct Particulars {
    /// Where the goal in hand has turned out to be, unless that is a place.
    std::optional<Position> point;
    agentlib::GatheringId gathering;
    /// From a goal that is only passed through to the next, fetched ahead so that nobody stops
    /// there.
    city::Route onward;
    /// For those who are steered. It changes too often to be filed with the plan.
    Vec2 velocity;
    /// So do the place and the point that a mind's errand leads to.
    PlaceId aim_place;
    std::optional<Position> aim_point;
    Tick due = never;
    /// The one that they have booked, at a goal where they use one.
    ObjectId object;
    /// While they choose it: those that are still to be answered for, and the ways to the others.
    std::uint32_t prospects_awaited = 0;
    std::map<ObjectId, city::Route> prospects;
    /// Set from when they make for a stop until they are set down.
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
  /// Set if it is one member's own.
  PersonId owner;
  Motive motive = Motive::routine;
  Phase phase = Phase::idle;
  Trip trip;
  /// For the goal in hand. After that an order to take the bus has been followed.
  bool has_ridden = false;
  /// Counts its journeys, so that a late answer about an earlier one is known for what it is. No
  /// answer is so late that going round matters.
  std::uint16_t journey = 0;
  PlanId plan;
  /// The goal in hand and the one after it; beyond the plan's goals if there is none.
  std::uint32_t step = 0;
  std::uint32_t next_step = 0;

  /// Where the goal in hand has turned out to be.
  PlaceId destination;
  Seldom<Particulars> particulars;

  std::optional<Position> point() const { return particulars->point; }
  agentlib::GatheringId gathering() const { return particulars->gathering; }
  ObjectId object() const { return particulars->object; }
  std::optional<traffic::Ride> ride() const { return particulars->ride; }
  /// Changes one of the particulars, which take room only while there are any.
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

/// Counted per person.
struct Trips {
  std::uint64_t started = 0;
  std::uint64_t arrived = 0;
  std::uint64_t failed = 0;

  static auto fields(auto& self) { return std::tie(self.started, self.arrived, self.failed); }
};

inline agentlib::Concern concern_of(PartyId pursuit) {
  return {agentlib::Concern::Owner::crowd, pursuit.value};
}

/// Carries plans out. Questions for CITY go to the outbox, and the answers are handed in later with
/// their tags.
class Pursuits {
 public:
  explicit Pursuits(Stage& stage) : stage_(stage) {}

  // Plans, and who is about which. These are in pursuits.cpp.

  PartyId add(GroupId group, PersonId owner, Motive motive, const Plan& plan);
  /// One that has got as far as `original`, for part of its group.
  PartyId add_copy(PartyId original, GroupId group);
  /// From its beginning.
  void set_plan(PartyId id, const Plan& plan);
  /// The same for a mind's, whose one goal may lead to that place or point.
  void set_errand(PartyId id, const Plan& plan, PlaceId place, std::optional<Position> point);
  /// None while a mind's is shared.
  void set_owner(PartyId id, PersonId owner);
  /// For when the settings that shape its goal have changed.
  void reconsider(PartyId id);
  void hand_over(PersonId person, PartyId to);
  /// Takes somebody out of the world.
  void dismiss(PersonId person);
  /// For somebody who was given a route before they entered the world.
  void note_entry(PersonId person);

  void take_notice(const agentlib::Notice& notice);
  void keep_appointments();

  // Routes. These are in journeys.cpp.

  /// Moves at most that many of the questions that wait to the outbox.
  void ask_for_routes(std::size_t budget);
  /// Puts those that wait in order of where they start. CITY answers neighbours' far sooner
  /// together.
  void sort_questions();
  void take_route(std::uint64_t tag, city::RouteAnswer answer);
  void take_confirmation(std::uint64_t tag, bool is_inside);
  /// Has those whose routes cross that ground, or end at those doors, find new ones.
  void avoid(const city::Alteration& alteration);

  // What traffic has to tell. These are in rides.cpp.

  void note_boarding(PartyId id) { pursuits_[id].has_ridden = true; }
  void go_on_from_a_stop(PartyId id);

  const Pursuit& operator[](PartyId id) const { return pursuits_[id]; }
  const Plan& plan_of(PartyId id) const { return plans_[pursuits_[id].plan]; }
  /// What the goal in hand is called.
  std::string goal_label(PartyId id) const;
  const Trips& trips() const { return trips_; }
  /// Why the scenario cannot be run; empty if it can.
  const std::string& refusal() const { return refusal_; }
  void end_set_up() { is_setting_up_ = false; }

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  using Particulars = Pursuit::Particulars;

  enum class Purpose : std::uint8_t {
    setting_out,
    onward,
    /// Their route is spoilt, so without a new one the journey fails.
    detour,
    /// Without a new route they go on with the old one.
    better_way,
    /// To their spot or their leader.
    approach,
    /// For somebody who comes back to those who are at the goal.
    rejoining,
    confirmation,
    /// To each of the objects that might serve.
    prospecting,
  };

  /// A question for CITY, from when it is queued until it is answered.
  struct Question {
    PartyId party;
    std::uint16_t journey = 0;
    Purpose purpose = Purpose::setting_out;
    /// Set if it is for one member alone.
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
  /// The goal in hand, with the settings that hold for that member, or else for the first.
  Goal goal_of(PartyId id, PersonId person = {}) const;
  void schedule(PartyId id, Tick wait);
  void set_aside(PartyId id);
  /// Sets about the goal in hand afresh.
  void begin(PartyId id);
  void head_for_goal(PartyId id);
  void go_on(PartyId id);
  void keep_up(PartyId id);
  PersonId leader_of(PartyId id) const;
  void note_departure(PartyId id);
  void take_in(PartyId id, PersonId person);
  void report_stuck(PersonId person);
  /// Does nothing unless it is a mind's.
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
  /// Dismisses somebody who leaves the world of their own accord. `goal` may be empty.
  void see_off(PersonId person, std::string goal);
  void put_on_route(PartyId id, PersonId person);
  void count_start(PersonId person);
  void pass_on(PartyId id);
  void set_out(PartyId id, city::RouteAnswer answer);
  void fail_to_set_out(PartyId id, std::string why);
  void fail(PartyId id, std::string why);

  // Taking the bus. These are in rides.cpp.

  std::optional<Vec2> end_of_journey(PartyId id, const city::Route& walk) const;
  /// Without a walk to compare it with, any ride will do.
  std::optional<traffic::Ride> best_ride(PartyId id, Vec2 from, Vec2 to,
                                         const city::Route* walk) const;
  bool is_free_to_ride(PartyId id, std::uint32_t step) const;
  /// From the goal in hand, instead of that walk to the next.
  bool would_ride_on(PartyId id, const city::Route& onward) const;
  /// Returns false if they are to take that walk.
  bool choose_a_ride(PartyId id, const city::Route& walk);
  void do_without_the_ride(PartyId id);
  agentlib::GatheringId gathering_at_the_stop(PartyId id);
  void wait_for_the_bus(PartyId id);
  void tire_of_waiting(PartyId id);
  void take_in_on_a_ride(PartyId id, PersonId person);
  /// Asks for the way from where they are, as a part of the same trip.
  void plan_the_rest(PartyId id);
  void give_up_the_ride(PartyId id);

  // At a goal. These are in stays.cpp.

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

  // Using an object. These are in visits.cpp.

  /// Nothing unless some member is to use an object at the goal in hand.
  std::optional<agentlib::Usables::Wish> wish_of(PartyId id) const;
  void look_for_object(PartyId id);
  void ask_about_prospects(const Question& question);
  void take_prospect(const Question& question, city::RouteAnswer answer);
  void lend_to_object(PartyId id, PersonId person);
  void leave_object(PartyId id);
  void cancel_booking(PartyId id);

  Stage& stage_;

  LargeTable<PartyId, Pursuit> pursuits_;
  /// Each only once, however many pursue it.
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
