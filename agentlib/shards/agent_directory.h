#pragma once

#include "agentlib/shards/remote_cache.h"
#include "base/sections.h"

namespace throng::agentlib {

/// Access to all people by id or position, whichever rank owns them. A remote person is copied on
/// first access, and changes are sent back before the ranks next act. So sequential code on the
/// lead is written as if there were one rank, and gives the same result.
///
/// With several ranks, even a const method can block on a message: reads by id or position when
/// they miss the RemoteCache, and operations on all ranks always. None is thread-safe.
///
/// An id stays valid for ever. Once a person who has left is forgotten, they read as a blank person
/// who is gone, and cannot be edited. A removed party reads as an empty one.
///
/// A returned reference is valid until anybody is added or forgotten, or the ranks steer, move or
/// commit.
class AgentDirectory {
 public:
  AgentDirectory(const city::Atlas& atlas, Seed seed, const WalkingParameters& walking,
                 const Clips& clips, Ranks* ranks)
      : local_{atlas, seed, walking, clips},
        rpc_(local_, ranks),
        forgotten_by_rank_(rpc_.total_ranks()) {}

  /// Whether other ranks are running, in which case prefetching can save messages.
  bool is_distributed() const { return rpc_.size() > 1; }

  // Access by id.

  /// These two cover everybody who was ever added.
  std::size_t size() const { return id_count_; }
  bool contains(PersonId id) const { return id.value < id_count_; }
  /// The people who are not forgotten, in order of id.
  std::vector<PersonId> ids() const { return owners_.ids(); }
  bool is_forgotten(PersonId id) const { return !owners_.contains(id); }
  std::size_t count_forgotten() const { return id_count_ - owners_.size(); }
  PersonId add(Person person);
  const Person& operator[](PersonId id) const {
    const Person* local = local_.people.find(id);
    return local != nullptr ? *local : person_elsewhere(id);
  }
  Person& edit(PersonId id) {
    Person* local = local_.people.find(id);
    THRONG_ASSERT(local != nullptr || is_remote(id));
    return local != nullptr ? *local : remote_.edit(id);
  }
  /// Frees the people who left the world at that tick or earlier, and returns them in order of id.
  std::vector<PersonId> forget_departed(Tick left_by);
  /// Fetches remote people in one batch, rather than with one message each.
  void fetch(std::span<const PersonId> ids) const { remote_.fetch(ids); }

  std::vector<PartyId> party_ids() const { return local_.parties.ids(); }
  bool has_party(PartyId id) const { return local_.parties.contains(id); }
  PartyId add_party() { return local_.parties.add({}); }
  const Party& party(PartyId id) const {
    const Party* found = local_.parties.find(id);
    return found != nullptr ? *found : removed_party_;
  }
  Party& edit(PartyId id);
  /// The party must be empty.
  void remove_party(PartyId id);
  void set_arrival_radius(GatheringId id, const ArrivalRadius& arrival_radius);
  void remove_arrival_radius(GatheringId id);
  const Zones& zones() const { return local_.zones; }
  void set_zones(ObjectId id, std::vector<Zone> zones);
  const FieldTable& fields() const { return local_.fields; }
  void set_field(FieldId id, TravelField field);
  void remove_field(FieldId id);

  // Bodies. Adding or removing one takes effect at the next commit.

  std::optional<Body> body_of(PersonId id) const;
  std::optional<NeighbourState> neighbour_state_of(PersonId id) const {
    return is_remote(id) ? remote_.copy_of(id).neighbour_state : local_.neighbour_state_of(id);
  }
  /// Makes the person due for a steering update.
  void wake(PersonId id);
  void spawn_body(const Body& body);
  /// Replaces the person's body at the next move, if they are still outdoors.
  void carry_body(const Body& body) { carried_[body.id] = body; }
  void remove_body(PersonId id) {
    (is_remote(id) ? remote_.updates_for(owners_[id]).leaving : local_.leaving).push_back(id);
  }

  // Access by position. These consider only bodies near height `z`.

  /// Unlike the others, this also sees the bodies that have spawned since the last commit.
  bool anybody_within(const Circle& circle, float z) const;
  /// The order of the result is unspecified.
  std::vector<NeighbourState> within(const Circle& circle, float z) const;
  /// A quicker form of `within`, which calls `visit(id, position)` for each person.
  void for_each_within(const Circle& circle, float z,
                       const std::function<void(PersonId, Vec2)>& visit) const;
  /// Fetches the remote bodies in all the circles in one batch.
  void fetch_bodies(std::span<const Circle> circles) const { remote_.fetch_bodies(circles); }

  // Operations on all ranks. Lists of people are sorted by id, unless stated otherwise.

  std::vector<Notice> steer(Tick tick);
  /// Moves the bodies and commits. Returns a hash of everybody's position.
  std::uint64_t move(Tick tick, const std::vector<Hazard>& hazards);
  void commit();
  void on_city_change(const city::Change& change);

  /// The people in the world who are within the radius, or all of them if there is no centre.
  std::vector<PersonId> present_within(const std::optional<Vec2>& centre, float radius) const;
  /// The people whose routes the change blocks, or whose field has been removed.
  std::vector<PersonId> blocked_by(const city::CityEdit& city_edit) const;
  std::vector<QueueingPerson> queueing() const;
  /// The jams are sorted by level, row and column.
  std::vector<city::Jam> jams() const;
  /// The number of people in the view's region but outside its foreground.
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
  /// Counts the people who have entered the world, including those who have left it again.
  std::vector<std::uint64_t> count_by_rank() const;
  void for_each_record(const std::function<void(const PersonRecord&)>& visit) const;

  /// Validates every shard, and that each person has one owner.
  void validate() const;
  void save(StateWriter& state) const;
  void restore(StateReader& state);

 private:
  bool is_remote(PersonId id) const {
    return is_distributed() && owners_.contains(id) && owners_[id] != lead_rank;
  }
  /// For a person who is on another rank, or forgotten.
  const Person& person_elsewhere(PersonId id) const;
  /// Calls the function on every shard, once it has the lead's changes.
  template <auto Call>
  std::vector<ResultOf<Call>> ask_all(const auto&... arguments) const;
  /// Like `ask_all`, but concatenates the answers in order of rank.
  template <auto Call>
  ResultOf<Call> gather(const auto&... arguments) const;
  void add_body(const Body& body);
  std::uint64_t finish_commit(std::span<const CommitResult> results);

  const Person forgotten_person_{.presence = Presence::gone};
  const Party removed_party_{};

  std::uint32_t id_count_ = 0;
  /// The rank that owns each person who is not forgotten.
  IdMap<PersonId, Rank> owners_;
  Shard local_;
  /// The position and height of each body that has spawned since the last commit, by cell key.
  std::unordered_multimap<std::uint32_t, std::pair<Vec2, float>> pending_spawns_;
  std::map<PersonId, Body> carried_;
  // Messages and cached copies change no person, so queries are const.
  mutable ShardRpc rpc_;
  mutable RemoteCache remote_{local_, rpc_, owners_};
  /// Those who were forgotten before the run was restored count for the lead.
  std::vector<std::uint64_t> forgotten_by_rank_;
};

}  // namespace throng::agentlib
