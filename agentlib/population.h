#pragma once

#include <optional>
#include <set>

#include "agentlib/core/arbiter.h"
#include "agentlib/interaction/encounters.h"
#include "agentlib/interaction/inhabitant_request.h"
#include "agentlib/interaction/messages.h"
#include "agentlib/interaction/object_queries.h"
#include "agentlib/motion/pending_spawns.h"
#include "agentlib/shards/agent_directory.h"
#include "base/sections.h"

namespace throng::agentlib {

/// All the people in the world: their state, the commands that direct them, and the tick's phases.
class Population {
 public:
  /// If `ranks` is given, this process is the lead, and distributes the people at the first move.
  Population(const city::Atlas& atlas, Seed seed, Ranks* ranks = nullptr)
      : atlas_(atlas), seed_(seed), people_(atlas, seed, clips_, ranks) {}

  // Adding and removing people.

  /// Adds a person who will spawn at `spot`. The caller must then add them to a party.
  PersonId add_person(GroupId group, const BodyTraits& body_traits, Position spot);
  /// Spawns an expected person exactly on their spot, whether or not there is room.
  void place(PersonId id);
  /// Puts an expected person inside a place, which must have a door.
  void place_indoors(PersonId id, PlaceId place);
  /// Spawns an expected person as soon as there is room near their spot.
  void request_spawn(PersonId id);
  /// Removes a person from the world permanently.
  void remove_person(PersonId id);

  // Parties and walking options. These are defined in population_commands.cpp.

  PartyId add_party() { return people_.add_party(); }
  /// Moves a person to a party. The person stands until the next command.
  void join(PersonId id, PartyId party);
  void set_group(PersonId id, GroupId group);
  void set_walk_options(PersonId id, const WalkOptions& walk_options);
  void set_speed_factor(PartyId party, float speed_factor) {
    people_.edit(party).speed_factor = speed_factor;
  }

  /// A speed factor of 1 with no ballots removes the person's bias.
  void set_steering_bias(PersonId id, float speed_factor, float route_weight,
                         std::vector<Ballot> ballots);

  // Activities. A person who is indoors and has to walk comes out first.

  /// Gives a party a route. Each member must then `set_off`.
  void set_route(PartyId party, const city::Route& route);
  /// Appends to the routes of the party's members, including members who have already arrived.
  void extend_route(PartyId party, const city::Route& onward);
  void set_gathering(PartyId party, GatheringId gathering);
  void set_arrival_distance(PartyId party, float metres) {
    people_.edit(party).arrival_distance = metres;
  }
  /// Starts a person on the party's route. Returns false if no leg of it is near and in sight.
  bool set_off(PersonId id);
  void set_enters_building(PersonId id, bool enters_building) {
    people_.edit(id).enters_building = enters_building;
  }
  /// Starts a person on an individual route.
  void set_off(PersonId id, const city::Route& route);
  /// Gives a lost person a new route to their goal, spot or leader.
  void reroute(PersonId id, const city::Route& route);
  /// Stops a person and interrupts any task. The person keeps an assigned spot, unless in a queue.
  void halt(PersonId id);
  /// Like `halt`, but always gives up the spot.
  void halt_and_release_spot(PersonId id) {
    release_spot(id);
    halt(id);
  }
  /// Assigns the person a spot in the gathering, if one is left, and sends them to it.
  void join_gathering(PersonId id, GatheringId gathering, Vec2 near);
  /// Poses a person on their spot, or else where they are. A zero `facing` keeps the current one.
  void set_pose(PersonId id, Pose pose, ClipId clip = {}, Vec2 facing = {});
  void follow(PersonId id, PersonId leader);
  void set_velocity(PersonId id, Vec2 velocity);

  // Tasks for objects. These are defined in population_tasks.cpp.

  /// Gives an object control of a person who is outdoors. The task runs on behalf of the concern
  /// that already has the body, so it needs no demon of its own.
  void begin_task(PersonId id, ObjectId object);
  void set_step(PersonId id, const TaskStep& step);
  /// Sets the pose for the rest of the current step.
  void set_step_pose(PersonId id, Pose pose);
  /// Sets where the person ends this tick, overriding the kernel. A zero `facing` keeps the current
  /// one. `walk_velocity` is the part of the motion that comes from the person's own legs.
  void carry(PersonId id, Position to, float z, Vec2 facing = {}, Vec2 walk_velocity = {});
  void end_task(PersonId id);
  /// For a person who is waiting at a link, the level on which their route continues.
  std::optional<Level> level_after_link(PersonId id) const;
  void set_zones(ObjectId id, std::vector<Zone> zones) { people_.set_zones(id, std::move(zones)); }

  // Traffic.

  /// Sets the hazards that people avoid in this tick's move.
  void set_hazards(std::vector<Hazard> hazards) { hazards_ = std::move(hazards); }
  /// Nobody spawns at a point where the predicate says that a vehicle is, or is about to be.
  void set_traffic_predicate(std::function<bool(Vec2, float z)> is_in_traffic) {
    is_in_traffic_ = std::move(is_in_traffic);
  }

  /// Call this after the change has been applied to the atlas.
  void on_city_change(const city::Change& change) {
    ++city_change_count_;
    people_.on_city_change(change);
  }
  /// The number of changes since this process started.
  std::uint64_t city_change_count() const { return city_change_count_; }

  // Change tracking, for observers.

  /// Starts to record the people who enter, leave, arrive, or change party or activity.
  void enable_dirty_tracking() { tracks_dirty_ = true; }
  void mark_dirty(PersonId id) {
    if (tracks_dirty_) dirty_.insert(id);
  }
  std::set<PersonId> take_dirty() { return std::exchange(dirty_, {}); }

  // The phases of a tick, in this order.

  /// Steers the people who are due, and moves those at an open door indoors. Each notice is
  /// `arrived`, `lost`, `queueing` or `stuck`.
  std::vector<Notice> steer_everyone();
  /// Spawns the people who are waiting to appear, where there is room.
  void bring_out();
  /// Moves all bodies and ends the tick. Returns a hash of everybody's position.
  std::uint64_t move();
  /// During set-up, makes the bodies that `place` has added visible to queries.
  void commit();

  /// The tick in progress or, between ticks, the next one.
  Tick tick() const { return tick_; }
  const AgentDirectory& people() const { return people_; }
  std::uint32_t count(Presence presence) const {
    return counts_[static_cast<std::size_t>(presence)];
  }
  const Party& party(PartyId id) const { return people_.party(id); }
  Arbiter& arbiter() { return arbiter_; }
  Gatherings& gatherings() { return gatherings_; }
  Clips& clips() { return clips_; }
  const Clips& clips() const { return clips_; }
  Encounters& encounters() { return encounters_; }
  MessageQueue& message_queue() { return message_queue_; }
  /// The requests from buildings for which the crowd service has not yet created people.
  std::vector<InhabitantRequest>& inhabitant_requests() { return inhabitant_requests_; }
  /// The people who belong to each building.
  std::map<ObjectId, std::vector<PersonId>>& inhabitants_by_building() {
    return inhabitants_by_building_;
  }

  /// False for a person who is standing, even if only to wait for a door.
  bool is_walking(PersonId id) const;
  /// For a person who is indoors, this is the position of the place.
  Position position_of(PersonId id) const;
  /// The position at which the person's next walk would begin.
  Position start_position_of(PersonId id) const;
  /// Whether a new person could stand there, clear of walls, people and traffic.
  bool has_room(Position spot) const;
  /// The reason why a stuck person is not moving.
  std::string explain_standstill(PersonId id) const;

  /// Call these only between ticks.
  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(tick_, counts_, waiting_to_spawn_, arbiter_, dirty_, message_queue_,
                inhabitant_requests_, inhabitants_by_building_);

 private:
  void set_presence(PersonId id, Presence presence);
  void start_activity(PersonId id, Activity activity);
  void assign_spot(const Gatherings::Assignment& assignment);
  void release_spot(PersonId id);
  void swap_spots(PersonId id);
  void leave_party(PersonId id);
  void interrupt(PersonId id);
  /// Returns whether the notice was one for objects.
  bool forward_to_objects(const Notice& notice);
  void move_carried_people();
  /// `least` is a lower bound on the members' speeds, which lets the search stop early.
  void update_shared_speed(Party& party, float min_speed) const;
  void fetch_for(std::span<const Notice> notices) const;
  void report_stuck_spawns(std::vector<Notice>& notices);
  /// Returns whether the door was open.
  bool try_to_enter(PersonId id);
  std::optional<Position> find_spawn_position(PersonId id) const;
  void spawn(PersonId id, Position position);
  bool is_free(Position spot) const;
  void publish_arrival_radius(GatheringId id);

  const city::Atlas& atlas_;
  Seed seed_;
  /// The clips come from the scenario, so they are not saved.
  Clips clips_;

  Tick tick_ = 0;
  AgentDirectory people_;
  std::array<std::uint32_t, 4> counts_{};
  PendingSpawns pending_spawns_;
  /// The people who were placed since the last commit or move.
  std::vector<PersonId> placed_;
  /// The people who are expected or indoors, and are waiting to appear outdoors.
  std::set<PersonId> waiting_to_spawn_;
  Arbiter arbiter_;
  Gatherings gatherings_;
  bool tracks_dirty_ = false;
  std::set<PersonId> dirty_;

  Encounters encounters_;
  MessageQueue message_queue_;
  std::vector<InhabitantRequest> inhabitant_requests_;
  std::map<ObjectId, std::vector<PersonId>> inhabitants_by_building_;
  std::map<PersonId, Body> carried_;
  std::vector<Hazard> hazards_;
  std::function<bool(Vec2, float)> is_in_traffic_;
  std::uint64_t city_change_count_ = 0;
};

}  // namespace throng::agentlib
