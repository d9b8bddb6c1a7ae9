#pragma once

#include <optional>
#include <set>

#include "agentlib/arbiter.h"
#include "agentlib/encounters.h"
#include "agentlib/letters.h"
#include "agentlib/newcomers.h"
#include "agentlib/people.h"
#include "agentlib/tenancy.h"
#include "agentlib/usables.h"
#include "base/archive.h"

namespace throng::agentlib {

/// All the people in the world: their state, the commands that direct them, and the tick's phases.
class Population {
 public:
  /// If `ranks` is given, this process is the lead, and distributes the people at the first move.
  Population(const city::Atlas& atlas, Seed seed, Ranks* ranks = nullptr)
      : atlas_(atlas), seed_(seed), people_(atlas, seed, clips_, ranks) {}

  // Adding and removing people.

  /// Adds a person who will spawn at `spot`. The caller must then add them to a party.
  PersonId add_person(GroupId group, const Build& build, Position spot);
  /// Spawns an expected person exactly on their spot, whether or not there is room.
  void place(PersonId id);
  /// Puts an expected person inside a place, which must have a door.
  void house(PersonId id, PlaceId place);
  /// Spawns an expected person as soon as there is room near their spot.
  void admit(PersonId id);
  /// Removes a person from the world permanently.
  void dismiss(PersonId id);

  // Parties and walking options. These are defined in population_commands.cpp.

  PartyId add_party() { return people_.add_party(); }
  /// Moves a person to a party. The person stands until the next command.
  void join(PersonId id, PartyId party);
  void set_group(PersonId id, GroupId group);
  void set_manner(PersonId id, const Manner& manner);
  void set_haste(PartyId party, float haste) { people_.edit(party).haste = haste; }

  /// A speed factor of 1 with no ballots removes the person's bias.
  void sway(PersonId id, float vigour, float resolve, std::vector<Ballot> ballots);

  // Activities. A person who is indoors and has to walk comes out first.

  /// Gives a party a route. Each member must then `set_off`.
  void set_route(PartyId party, const city::Route& route);
  /// Appends to the routes of the party's members, including members who have already arrived.
  void extend_route(PartyId party, const city::Route& onward);
  void set_gathering(PartyId party, GatheringId gathering);
  void set_near_enough(PartyId party, float metres) { people_.edit(party).near_enough = metres; }
  /// Starts a person on the party's route. Returns false if no leg of it is near and in sight.
  bool set_off(PersonId id);
  void set_goes_in(PersonId id, bool goes_in) { people_.edit(id).goes_in = goes_in; }
  /// Starts a person on an individual route.
  void set_off(PersonId id, const city::Route& route);
  /// Gives a lost person a new route to their goal, spot or leader.
  void redirect(PersonId id, const city::Route& route);
  /// Stops a person and interrupts any task. The person keeps an assigned spot, unless in a queue.
  void halt(PersonId id);
  /// Like `halt`, but always gives up the spot.
  void stand_by(PersonId id) {
    give_up_spot(id);
    halt(id);
  }
  /// Assigns the person a spot in the gathering, if one is left, and sends them to it.
  void gather(PersonId id, GatheringId gathering, Vec2 near);
  /// Poses a person on their spot, or else where they are. A zero `facing` keeps the current one.
  void strike(PersonId id, Pose pose, ClipId clip = {}, Vec2 facing = {});
  void trail(PersonId id, PersonId leader);
  void drive(PersonId id, Vec2 velocity);

  // Tasks for objects. These are defined in population_tasks.cpp.

  /// Gives an object control of a person who is outdoors. The task runs on behalf of the concern
  /// that already has the body, so it needs no demon of its own.
  void lend(PersonId id, ObjectId object);
  void set_step(PersonId id, const Step& step);
  /// Sets the pose for the rest of the current step.
  void set_pose(PersonId id, Pose pose);
  /// Sets where the person ends this tick, overriding the kernel. A zero `facing` keeps the current
  /// one. `walk_velocity` is the part of the motion that comes from the person's own legs.
  void carry(PersonId id, Position to, float z, Vec2 facing = {}, Vec2 stride = {});
  void give_back(PersonId id);
  /// For a person who is waiting at a link, the level on which their route continues.
  std::optional<Level> level_wanted_by(PersonId id) const;
  void set_zones(ObjectId id, std::vector<Zone> zones) { people_.set_zones(id, std::move(zones)); }

  // Traffic.

  /// Sets the hazards that people avoid in this tick's move.
  void set_hazards(std::vector<Hazard> hazards) { hazards_ = std::move(hazards); }
  /// Nobody spawns at a point where the predicate says that a vehicle is, or is about to be.
  void keep_clear_of(std::function<bool(Vec2, float z)> is_in_traffic) {
    is_in_traffic_ = std::move(is_in_traffic);
  }

  /// Call this after the change has been applied to the atlas.
  void notice_change(const city::Change& change) {
    ++changes_noticed_;
    people_.notice_change(change);
  }
  /// The number of changes since this process started.
  std::uint64_t changes_noticed() const { return changes_noticed_; }

  // Change tracking, for observers.

  /// Starts to record the people who enter, leave, arrive, or change party or activity.
  void note_stirrings() { notes_stirrings_ = true; }
  void stir(PersonId id) {
    if (notes_stirrings_) stirred_.insert(id);
  }
  std::set<PersonId> take_stirred() { return std::exchange(stirred_, {}); }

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
  const People& people() const { return people_; }
  std::uint32_t count(Presence presence) const {
    return counts_[static_cast<std::size_t>(presence)];
  }
  const Party& party(PartyId id) const { return people_.party(id); }
  Arbiter& arbiter() { return arbiter_; }
  Gatherings& gatherings() { return gatherings_; }
  Clips& clips() { return clips_; }
  const Clips& clips() const { return clips_; }
  Encounters& encounters() { return encounters_; }
  Post& post() { return post_; }
  /// The requests from buildings for which the crowd service has not yet created people.
  std::vector<Tenancy>& tenancies() { return tenancies_; }
  /// The people who belong to each building.
  std::map<ObjectId, std::vector<PersonId>>& tenants() { return tenants_; }

  /// False for a person who is standing, even if only to wait for a door.
  bool is_walking(PersonId id) const;
  /// For a person who is indoors, this is the position of the place.
  Position position_of(PersonId id) const;
  /// The position at which the person's next walk would begin.
  Position departure_of(PersonId id) const;
  /// Whether a new person could stand there, clear of walls, people and traffic.
  bool has_room(Position spot) const;
  /// The reason why a stuck person is not moving.
  std::string explain_standstill(PersonId id) const;

  /// Call these only between ticks.
  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  static auto fields(auto& self) {
    return std::tie(self.tick_, self.counts_, self.emerging_, self.arbiter_, self.stirred_,
                    self.post_, self.tenancies_, self.tenants_);
  }

  void set_presence(PersonId id, Presence presence);
  void begin(PersonId id, Activity activity);
  void give_spot(const Gatherings::Assignment& assignment);
  void give_up_spot(PersonId id);
  void trade_spots(PersonId id);
  void leave_party(PersonId id);
  void interrupt(PersonId id);
  /// Returns whether the notice was one for objects.
  bool take_for_objects(const Notice& notice);
  void move_the_carried();
  /// `least` is a lower bound on the members' speeds, which lets the search stop early.
  void find_pace(Party& party, float least) const;
  void fetch_for(std::span<const Notice> notices) const;
  void notice_the_shut_in(std::vector<Notice>& notices);
  /// Returns whether the door was open.
  bool try_to_enter(PersonId id);
  std::optional<Position> room_to_appear(PersonId id) const;
  void appear(PersonId id, Position position);
  bool is_free(Position spot) const;
  void publish_fringe(GatheringId id);

  const city::Atlas& atlas_;
  Seed seed_;
  /// The clips come from the scenario, so they are not saved.
  Clips clips_;

  Tick tick_ = 0;
  People people_;
  std::array<std::uint32_t, 4> counts_{};
  Newcomers newcomers_;
  /// The people who were placed since the last commit or move.
  std::vector<PersonId> placed_;
  /// The people who are expected or indoors, and are waiting to appear outdoors.
  std::set<PersonId> emerging_;
  Arbiter arbiter_;
  Gatherings gatherings_;
  bool notes_stirrings_ = false;
  std::set<PersonId> stirred_;

  Encounters encounters_;
  Post post_;
  std::vector<Tenancy> tenancies_;
  std::map<ObjectId, std::vector<PersonId>> tenants_;
  std::map<PersonId, Body> carried_;
  std::vector<Hazard> hazards_;
  std::function<bool(Vec2, float)> is_in_traffic_;
  std::uint64_t changes_noticed_ = 0;
};

}  // namespace throng::agentlib
