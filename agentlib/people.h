#pragma once

#include <unordered_map>

#include "agentlib/crew.h"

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
class People {
 public:
  People(const city::Atlas& atlas, Seed seed, const Clips& clips, Ranks* ranks)
      : crew_(atlas, seed, clips, ranks), amendments_(1) {}

  /// Whether other ranks are running, in which case prefetching can save messages.
  bool is_spread() const { return crew_.size() > 1; }

  // Access by id.

  std::size_t size() const { return owners_.size(); }
  bool contains(PersonId id) const { return owners_.contains(id); }
  IdRange<PersonId> ids() const { return owners_.ids(); }
  PersonId add(Person person);
  const Person& operator[](PersonId id) const {
    return is_here(id) ? own().people()[id] : borrow(id).person;
  }
  Person& edit(PersonId id);
  /// Fetches remote people in one batch, rather than with one message each.
  void fetch(std::span<const PersonId> ids) const;

  PartyId add_party();
  const Party& party(PartyId id) const { return own().parties()[id]; }
  Party& edit(PartyId id);
  void set_fringe(GatheringId id, const Fringe& fringe);
  void set_zones(ObjectId id, std::vector<Zone> zones);

  // Bodies. Adding or removing one takes effect at the next commit.

  std::optional<Body> body_of(PersonId id) const;
  std::optional<Sighting> sighting_of(PersonId id) const;
  /// Makes the person due for a steering update.
  void wake(PersonId id);
  void give_body(const Body& body);
  void take_body(PersonId id);

  // Access by position. These consider only bodies near height `z`.

  bool anybody_within(const Circle& circle, float z) const;
  /// The order of the result is unspecified.
  std::vector<Sighting> within(const Circle& circle, float z) const;
  /// A quicker form of `within`, which calls `visit(id, position)` for each person.
  void for_each_within(const Circle& circle, float z,
                       const std::function<void(PersonId, Vec2)>& visit) const;
  /// Fetches the remote bodies in all the circles in one batch.
  void survey(std::span<const Circle> circles) const;

  // Operations on all ranks. Lists of people are sorted by id, unless stated otherwise.

  std::vector<Notice> steer(Tick tick);
  /// Moves the bodies and commits. Returns a hash of everybody's position.
  std::uint64_t move(Tick tick, const std::vector<Hazard>& hazards);
  void commit();
  void notice_change(const city::Change& change);

  std::vector<PersonId> present_within(const std::optional<Vec2>& centre, float radius) const;
  /// The people whose routes the change blocks.
  std::vector<PersonId> barred_by(const city::Alteration& alteration) const;
  /// The jams are sorted by level, row and column.
  std::vector<city::Jam> jams() const;
  std::uint64_t count_background(const View& view) const;
  std::vector<Likeness> portray(const View& view, Tick tick) const;
  std::vector<Body> bodies_in(const Box& box) const;
  /// One sample for each person who is outdoors and not being carried, in an unspecified order.
  std::vector<Glimpse> glimpses() const;
  /// The result is sorted by box. The order within a box is unspecified.
  std::vector<Passer> passers_in(const std::vector<Box>& boxes) const;
  /// Each person who stands in one of the places, paired with that place.
  std::vector<std::pair<PersonId, PlaceId>> occupants_of(const std::vector<PlaceId>& places) const;
  Walkers count_walkers() const;
  /// Counts only the people who have entered the world.
  std::vector<std::uint64_t> count_by_rank() const;
  void for_each_record(const std::function<void(const PersonRecord&)>& visit) const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  Shard& own() const { return crew_.own(); }
  bool is_here(PersonId id) const { return owners_[id] == lead_rank; }
  Loan& borrow(PersonId id) const;
  /// Visits the first key and the owner of each remote block that the circle touches.
  void for_each_foreign_plot(const Circle& circle, auto&& visit) const;
  void for_each_foreigner(const Circle& circle, float z, auto&& visit) const;
  /// Sends the pending changes to the ranks. The cached copies stay valid.
  void hand_back() const;
  /// Sends the pending changes and clears the caches. Call it before the ranks act.
  void return_loans();
  /// Calls the method on every shard, and concatenates the results in order of rank.
  template <auto Method>
  ResultOf<Method> gather(const auto&... arguments) const;
  std::optional<Territories> rebalance(Tick tick);
  std::uint64_t note(std::span<const Settlement> settlements);

  /// The rank that owns each person.
  Table<PersonId, Rank> owners_;
  Table<GatheringId, Fringe> fringes_;

  // These are caches and buffers. Filling them changes no person, so queries are const.
  mutable Crew crew_;
  mutable std::unordered_map<std::uint32_t, Loan> loans_;
  mutable std::unordered_map<std::uint32_t, std::vector<Sighting>> plots_;
  mutable std::vector<PersonId> changed_people_;
  mutable std::vector<PartyId> changed_parties_;
  /// Indexed by rank.
  mutable std::vector<Amendments> amendments_;
  /// The read-ahead window: the range of ids that was last fetched together.
  mutable std::uint32_t run_end_ = 0;
  mutable std::uint32_t run_length_ = 1;
};

}  // namespace throng::agentlib
