#pragma once

#include <unordered_map>

#include "agentlib/shards/shard_rpc.h"
#include "base/sections.h"

namespace throng::agentlib {

struct Circle {
  Vec2 centre;
  float radius = 0;
};

/// Access to all people by id or position, whichever rank owns them. A remote person is copied on
/// first access, and changes are sent back before the ranks next act. So sequential code on the
/// lead is written as if there were one rank, and gives the same result.
///
/// A returned reference is valid until a person is added, or the ranks steer, move or commit.
class AgentDirectory {
 public:
  AgentDirectory(const city::Atlas& atlas, Seed seed, const Clips& clips, Ranks* ranks)
      : rpc_(atlas, seed, clips, ranks), updates_(1) {}

  /// Whether other ranks are running, in which case prefetching can save messages.
  bool is_distributed() const { return rpc_.size() > 1; }

  // Access by id.

  std::size_t size() const { return owners_.size(); }
  bool contains(PersonId id) const { return owners_.contains(id); }
  IdRange<PersonId> ids() const { return owners_.ids(); }
  PersonId add(Person person);
  const Person& operator[](PersonId id) const {
    return is_local(id) ? local_shard().people()[id] : remote_copy_of(id).person;
  }
  Person& edit(PersonId id);
  /// Fetches remote people in one batch, rather than with one message each.
  void fetch(std::span<const PersonId> ids) const;

  PartyId add_party();
  const Party& party(PartyId id) const { return local_shard().parties()[id]; }
  Party& edit(PartyId id);
  void set_arrival_radius(GatheringId id, const ArrivalRadius& arrival_radius);
  void set_zones(ObjectId id, std::vector<Zone> zones);

  // Bodies. Adding or removing one takes effect at the next commit.

  std::optional<Body> body_of(PersonId id) const;
  std::optional<NeighbourState> neighbour_state_of(PersonId id) const;
  /// Makes the person due for a steering update.
  void wake(PersonId id);
  void add_body(const Body& body);
  void remove_body(PersonId id);

  // Access by position. These consider only bodies near height `z`.

  bool anybody_within(const Circle& circle, float z) const;
  /// The order of the result is unspecified.
  std::vector<NeighbourState> within(const Circle& circle, float z) const;
  /// A quicker form of `within`, which calls `visit(id, position)` for each person.
  void for_each_within(const Circle& circle, float z,
                       const std::function<void(PersonId, Vec2)>& visit) const;
  /// Fetches the remote bodies in all the circles in one batch.
  void fetch_bodies(std::span<const Circle> circles) const;

  // Operations on all ranks. Lists of people are sorted by id, unless stated otherwise.

  std::vector<Notice> steer(Tick tick);
  /// Moves the bodies and commits. Returns a hash of everybody's position.
  std::uint64_t move(Tick tick, const std::vector<Hazard>& hazards);
  void commit();
  void on_city_change(const city::Change& change);

  std::vector<PersonId> present_within(const std::optional<Vec2>& centre, float radius) const;
  /// The people whose routes the change blocks.
  std::vector<PersonId> blocked_by(const city::CityEdit& city_edit) const;
  /// The jams are sorted by level, row and column.
  std::vector<city::Jam> jams() const;
  std::uint64_t count_background(const ViewFilter& view) const;
  std::vector<RenderState> render_states_in(const ViewFilter& view, Tick tick) const;
  std::vector<Body> bodies_in(const Box& box) const;
  /// One sample for each person who is outdoors and not being carried, in an unspecified order.
  std::vector<DensitySample> density_samples() const;
  /// The result is sorted by box. The order within a box is unspecified.
  std::vector<NearbyPedestrian> pedestrians_in(const std::vector<Box>& boxes) const;
  /// Each person who stands in one of the places, paired with that place.
  std::vector<std::pair<PersonId, PlaceId>> occupants_of(const std::vector<PlaceId>& places) const;
  WalkerCounts count_walkers() const;
  /// Counts only the people who have entered the world.
  std::vector<std::uint64_t> count_by_rank() const;
  void for_each_record(const std::function<void(const PersonRecord&)>& visit) const;

  void save(StateWriter& state) const;
  void restore(StateReader& state);

 private:
  Shard& local_shard() const { return rpc_.local_shard(); }
  bool is_local(PersonId id) const { return owners_[id] == lead_rank; }
  RemoteAgentCopy& remote_copy_of(PersonId id) const;
  /// Visits the first key and the owner of each remote block that the circle touches.
  void for_each_remote_block(const Circle& circle, auto&& visit) const;
  void for_each_remote_body(const Circle& circle, float z, auto&& visit) const;
  /// Sends the pending changes to the ranks. The cached copies stay valid.
  void flush_updates() const;
  /// Sends the pending changes and clears the caches. Call it before the ranks act.
  void flush_and_clear_caches();
  /// Calls the method on every shard, and concatenates the results in order of rank.
  template <auto Method>
  ResultOf<Method> gather(const auto&... arguments) const;
  std::optional<Partition> rebalance(Tick tick);
  std::uint64_t apply_migrations(std::span<const MigrationResult> migrations);

  /// The rank that owns each person.
  Table<PersonId, Rank> owners_;
  Table<GatheringId, ArrivalRadius> arrival_radii_;

  // These are caches and buffers. Filling them changes no person, so queries are const.
  mutable ShardRpc rpc_;
  mutable std::unordered_map<std::uint32_t, RemoteAgentCopy> remote_copies_;
  mutable std::unordered_map<std::uint32_t, std::vector<NeighbourState>> remote_blocks_;
  mutable std::vector<PersonId> changed_people_;
  mutable std::vector<PartyId> changed_parties_;
  /// Indexed by rank.
  mutable std::vector<ShardUpdates> updates_;
  /// The read-ahead window: the range of ids that was last fetched together.
  mutable std::uint32_t read_ahead_end_ = 0;
  mutable std::uint32_t read_ahead_length_ = 1;
};

}  // namespace throng::agentlib
