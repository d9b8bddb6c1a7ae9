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

/// Everybody in the world: where they are, and how they get to where they are sent.
class Population {
 public:
  /// With `ranks`, this is their lead, and shares the people out among them at the first move.
  Population(const city::Atlas& atlas, Seed seed, Ranks* ranks = nullptr)
      : atlas_(atlas), seed_(seed), people_(atlas, seed, clips_, ranks) {}

  // Coming and going.

  /// Adds somebody who is expected at `spot`. They must join a party.
  PersonId add_person(GroupId group, const Build& build, Position spot);
  /// Gives an expected person a body on their very spot, room or no room.
  void place(PersonId id);
  /// Puts an expected person in a place that has a door.
  void house(PersonId id, PlaceId place);
  /// Lets an expected person appear, as soon as there is room near their spot.
  void admit(PersonId id);
  /// Takes somebody out of the world for good.
  void dismiss(PersonId id);

  // Who walks with whom, and how. These are in commands.cpp.

  PartyId add_party() { return people_.add_party(); }
  /// Moves somebody over to a party. They stand until they are told otherwise.
  void join(PersonId id, PartyId party);
  void set_group(PersonId id, GroupId group);
  void set_manner(PersonId id, const Manner& manner);
  void set_haste(PartyId party, float haste) { people_.edit(party).haste = haste; }

  /// With full vigour and no ballots, it takes their sway off.
  void sway(PersonId id, float vigour, float resolve, std::vector<Ballot> ballots);

  // What they do. Whoever is indoors and has to walk comes out first.

  /// Gives a party a route. Each member must then `set_off`.
  void set_route(PartyId party, const city::Route& route);
  /// Carries the party's routes on from their end, also for those who have got there.
  void extend_route(PartyId party, const city::Route& onward);
  void set_gathering(PartyId party, GatheringId gathering);
  void set_near_enough(PartyId party, float metres) { people_.edit(party).near_enough = metres; }
  /// Puts somebody on their party's route. Returns false if it is too far off for them to find.
  bool set_off(PersonId id);
  void set_goes_in(PersonId id, bool goes_in) { people_.edit(id).goes_in = goes_in; }
  /// Puts somebody on a route of their own.
  void set_off(PersonId id, const city::Route& route);
  /// Shows somebody who has lost the way to their goal, spot or leader a new one.
  void redirect(PersonId id, const city::Route& route);
  /// They keep any spot that they have been given, but not in a queue. It interrupts a lent plan.
  void halt(PersonId id);
  /// The same, and they give up any spot.
  void stand_by(PersonId id) {
    give_up_spot(id);
    halt(id);
  }
  /// Gives somebody a spot, if there is one left, and sends them to it.
  void gather(PersonId id, GatheringId gathering, Vec2 near);
  /// Has somebody take up a pose on their spot, or else where they are. Zero keeps their facing.
  void strike(PersonId id, Pose pose, ClipId clip = {}, Vec2 facing = {});
  /// Has them keep near somebody.
  void trail(PersonId id, PersonId leader);
  /// Has them walk at that velocity.
  void drive(PersonId id, Vec2 velocity);

  // For objects. These are in lending.cpp.

  /// Lays a task over what somebody outdoors is doing. It is the plan of whichever concern has
  /// their body, and so is no demon of its own.
  void lend(PersonId id, ObjectId object);
  void set_step(PersonId id, const Step& step);
  /// For the rest of the step in hand.
  void set_pose(PersonId id, Pose pose);
  /// Where this tick leaves them, whatever the kernel does. Zero keeps their facing. `stride` is
  /// the velocity at which their own legs take them.
  void carry(PersonId id, Position to, float z, Vec2 facing = {}, Vec2 stride = {});
  void give_back(PersonId id);
  /// For somebody whom a link holds up, where their route goes on.
  std::optional<Level> level_wanted_by(PersonId id) const;
  void set_zones(ObjectId id, std::vector<Zone> zones) { people_.set_zones(id, std::move(zones)); }

  // For traffic.

  /// What people mind as this tick ends.
  void set_hazards(std::vector<Hazard> hazards) { hazards_ = std::move(hazards); }
  /// Nobody appears where this says that a vehicle is, or is about to be.
  void keep_clear_of(std::function<bool(Vec2, float z)> is_in_traffic) {
    is_in_traffic_ = std::move(is_in_traffic);
  }

  /// Call this once it has been applied to the atlas.
  void notice_change(const city::Change& change) {
    ++changes_noticed_;
    people_.notice_change(change);
  }
  /// Since this process started.
  std::uint64_t changes_noticed() const { return changes_noticed_; }

  // For whoever watches people.

  /// From now on, those are noted who come, go, arrive, change company or take up anything new.
  void note_stirrings() { notes_stirrings_ = true; }
  void stir(PersonId id) {
    if (notes_stirrings_) stirred_.insert(id);
  }
  std::set<PersonId> take_stirred() { return std::exchange(stirred_, {}); }

  // The phases of a tick, in this order.

  /// Lets those who are due choose their steps, and takes those at an open door indoors. The
  /// notices are `arrived`, `lost`, `queueing` or `stuck`.
  std::vector<Notice> steer_everyone();
  /// Brings out those who wait to appear and have room to.
  void bring_out();
  /// Ends the tick. Returns a hash of where everybody is.
  std::uint64_t move();
  /// While a run is set up, makes those who have been placed count.
  void commit();

  /// The tick that is being run, or the next one between two.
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
  /// Those that objects have asked for, until the crowds have made their people.
  std::vector<Tenancy>& tenancies() { return tenancies_; }
  /// Those who belong to each building.
  std::map<ObjectId, std::vector<PersonId>>& tenants() { return tenants_; }

  /// False for somebody who stands, also if that is to wait for a door.
  bool is_walking(PersonId id) const;
  /// For somebody indoors, the position of the place they are in.
  Position position_of(PersonId id) const;
  /// Where somebody's next walk begins.
  Position departure_of(PersonId id) const;
  /// Whether somebody new could stand there, clear of the walls and of everybody else.
  bool has_room(Position spot) const;
  /// For somebody who is stuck.
  std::string explain_standstill(PersonId id) const;

  /// Between ticks only.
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
  /// Returns whether it is for them.
  bool take_for_objects(const Notice& notice);
  void move_the_carried();
  /// Nobody in the party is slower than `least`.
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
  /// From the scenario, and so not state.
  Clips clips_;

  Tick tick_ = 0;
  People people_;
  std::array<std::uint32_t, 4> counts_{};
  Newcomers newcomers_;
  /// Since the last commit or move.
  std::vector<PersonId> placed_;
  /// Those who are expected or indoors, and want to be outdoors.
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
