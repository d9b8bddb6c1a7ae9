#pragma once

#include <chrono>
#include <functional>
#include <set>

#include "agentlib/interaction/hazard.h"
#include "agentlib/observe/density_sample.h"
#include "agentlib/observe/render_state.h"
#include "agentlib/partition/partition.h"
#include "agentlib/steering/right_of_way.h"
#include "agentlib/steering/steering.h"
#include "city/model/routes/congestion.h"

namespace throng::agentlib {

/// An event from a person's steering, for the code that directs the person.
struct Notice {
  PersonId person;
  Progress progress = Progress::arrived;
  /// The object that has sensed or stopped the person.
  ObjectId object;

  THRONG_FIELDS(person, progress, object);
};

/// All the state of one person. It is what crosses a border, and what a checkpoint holds.
struct PersonRecord {
  PersonId id;
  Person person;
  std::optional<Body> body;
  RightOfWay::PersonState right_of_way;

  THRONG_FIELDS(id, person, body, right_of_way);
};

/// A copy of a person on another rank, for the lead to read or change.
struct RemoteAgentCopy {
  PersonId id;
  Person person;
  std::optional<NeighbourState> neighbour_state;

  THRONG_FIELDS(id, person, neighbour_state);
};

/// The changes that the lead has made to one rank's state.
struct ShardUpdates {
  std::vector<std::pair<PersonId, Person>> people;
  std::vector<std::pair<PartyId, Party>> parties;
  std::vector<std::pair<GatheringId, ArrivalRadius>> arrival_radii;
  std::vector<std::pair<ObjectId, std::vector<Zone>>> zones;
  std::vector<PersonId> woken;
  std::vector<PersonId> leaving;
  std::vector<Body> arriving;

  THRONG_FIELDS(people, parties, arrival_radii, zones, woken, leaving, arriving);
  bool empty() const {
    return std::apply([](const auto&... lists) { return (lists.empty() && ...); }, fields(*this));
  }
};

struct WalkerCounts {
  /// The people who are on their way somewhere.
  std::uint32_t walking = 0;
  /// The people who were reported as stuck and have made no progress since.
  std::uint32_t stuck = 0;

  THRONG_FIELDS(walking, stuck);
};

struct MigrationResult {
  /// The people who have migrated, each with their new rank.
  std::vector<std::pair<PersonId, Rank>> moves;
  /// A hash of the rank's own positions. Its sum over ranks does not depend on the partition.
  std::uint64_t fingerprint = 0;

  THRONG_FIELDS(moves, fingerprint);
};

/// The people that one rank owns, and the tick's phases that need no global order. With one rank,
/// that is everybody. A shard also holds copies of the bodies in its halo.
class Shard {
 public:
  /// The lead fetches cells of the bodies' grid in blocks of this many.
  static constexpr std::uint32_t cells_per_block = 4;

  Shard(const city::Atlas& atlas, Seed seed, const Clips& clips)
      : atlas_(atlas), seed_(seed), clips_(clips) {}

  /// Connects to the other ranks. Pass `own_atlas` if the shard must itself apply city changes.
  void join(Ranks& ranks, city::Atlas* own_atlas);

  // Collective operations, which all ranks run together. See shard.cpp and shard_exchange.cpp.

  /// Steers the people who are due. The notices are unsorted.
  std::vector<Notice> steer(Tick tick);
  /// Moves the bodies by one tick and commits, switching to a new partition if one is given.
  MigrationResult move(Tick tick, const std::vector<Hazard>& hazards,
                       const std::optional<Partition>& partition);
  /// Applies added and removed bodies, and migrates the people who have crossed a border.
  MigrationResult commit() { return commit_with_partition(std::nullopt); }

  // Commands and queries from the lead. These are defined in shard_queries.cpp.

  void apply_updates(const ShardUpdates& updates);
  void on_city_change(const city::Change& change);
  std::vector<RemoteAgentCopy> copy_people(const std::vector<PersonId>& ids) const;
  /// The rank's own bodies in each block. A block is identified by its first cell key.
  std::vector<std::vector<NeighbourState>> bodies_in_blocks(
      const std::vector<std::uint32_t>& blocks) const;
  /// The records of the rank's own people among `count` ids from `first`.
  std::vector<PersonRecord> records(PersonId first, std::uint32_t count) const;
  /// The people in the world who are within the radius, or all of them if there is no centre.
  std::vector<PersonId> present_within(const std::optional<Vec2>& centre, float radius) const;
  std::vector<PersonId> blocked_by(const city::CityEdit& city_edit) const;
  std::vector<city::Jam> jams() const;
  /// The number of people in the view's region but outside its foreground.
  std::uint64_t count_background(const ViewFilter& view) const;
  std::vector<RenderState> render_states_in(const ViewFilter& view, Tick tick) const;
  std::vector<Body> bodies_in(const Box& box) const;
  std::vector<DensitySample> density_samples() const;
  /// The result is sorted by box. This is defined in shard_traffic.cpp.
  std::vector<NearbyPedestrian> pedestrians_in(const std::vector<Box>& boxes) const;
  std::vector<std::pair<PersonId, PlaceId>> occupants_of(const std::vector<PlaceId>& places) const;
  WalkerCounts count_walkers() const;
  /// The number of the rank's people who have entered the world.
  std::uint64_t headcount() const;
  RankLoad report_load();

  // Direct access, for the lead's own shard. That shard holds every party.

  PersonTable& people() { return people_; }
  PartyTable& parties() { return parties_; }
  Zones& zones() { return zones_; }
  const Bodies& bodies() const { return bodies_; }
  const Partition& partition() const { return partition_; }
  bool is_own(Slot slot) const { return slot >= first_own_ && slot < end_own_; }
  NeighbourState neighbour_state_at(Slot slot) const {
    return right_of_way_.neighbour_state_at(slot, bodies_);
  }
  /// Adds a new person, who migrates to the rank that owns their spot at the next commit.
  void add(PersonRecord record);
  void wake(PersonId id);
  void add_body(const Body& body) { arriving_.push_back(body); }
  void remove_body(PersonId id) { leaving_.push_back(id); }
  /// Call this after a party has changed, so that its remote members and leader are fetched.
  void track_party(PartyId party);

 private:
  /// The data that one rank sends another during a commit.
  struct ExchangePacket {
    std::vector<PersonRecord> migrants;
    std::map<PartyId, Party> parties;
    std::vector<Body> halo;

    THRONG_FIELDS(migrants, parties, halo);
  };

  SteeringContext steering_context(Tick tick) const {
    return {atlas_, bodies_, remote_bodies_, parties_, arrival_radii_, zones_, clips_, seed_, tick};
  }
  std::vector<Notice> steer_due_people(const SteeringContext& context);
  using SteeringResults = std::vector<std::pair<Slot, Steering>>;
  /// Steers the people in these slots who are due.
  SteeringResults steer_slots(Slot first, Slot end, const SteeringContext& context);
  void apply_steering(Slot slot, const Steering& steering, Tick tick);
  void give_way(const SteeringContext& context);
  /// A body's slot, and the index of a hazard that is near it.
  using HazardContact = std::pair<Slot, std::uint32_t>;
  /// The result is sorted by slot and then by hazard.
  std::vector<HazardContact> find_hazard_contacts(std::span<const Hazard> hazards) const;
  void yield_to_traffic(std::span<const Hazard> hazards, std::span<const HazardContact> contacts,
                        Tick tick);
  void keep_out_of_vehicles(std::span<const Hazard> hazards,
                            std::span<const HazardContact> contacts);
  void follow_slopes();
  std::uint64_t fingerprint() const;

  MigrationResult commit_with_partition(const std::optional<Partition>& partition);
  void exchange_with_ranks(bool is_repartitioned, MigrationResult& migration);
  /// Returns whether this rank still owns the body.
  bool route_body(const Body& body, std::vector<ExchangePacket>& packets,
                  MigrationResult& migration);
  void emigrate(PersonId id, const std::optional<Body>& body, Rank to, ExchangePacket& packet,
                MigrationResult& migration);
  void unpack(ExchangePacket packet);
  /// Sends each neighbour `describe(slot)` for the bodies in its halo, and returns what they send.
  template <class Item>
  std::vector<Item> exchange_halos(const std::function<Item(Slot)>& describe);
  void refresh_halos();
  void refresh_halo_speeds();
  std::vector<RightOfWay::HaloPerson> exchange_halo_people();
  std::vector<PersonId> missing_companions();
  void fetch_remote_companions();
  void forget_unused_parties();

  const city::Atlas& atlas_;
  Seed seed_;
  const Clips& clips_;

  PersonTable people_;
  /// Holds at least the parties of the rank's own people.
  PartyTable parties_;
  Table<GatheringId, ArrivalRadius> arrival_radii_;
  Zones zones_;
  Bodies bodies_;
  RightOfWay right_of_way_;
  std::vector<Body> arriving_;
  std::vector<PersonId> leaving_;

  /// Null while there are no other ranks.
  Ranks* ranks_ = nullptr;
  city::Atlas* own_atlas_ = nullptr;
  Partition partition_;
  Slot first_own_ = 0;
  Slot end_own_ = 0;
  std::vector<PersonId> new_people_;
  /// The parties whose members may need to see a person on another rank.
  std::set<PartyId> split_parties_;
  std::map<PersonId, Body> remote_bodies_;
  std::chrono::duration<float> busy_time_{};
};

}  // namespace throng::agentlib
