#pragma once

#include <unordered_map>

#include "agentlib/crew.h"

namespace throng::agentlib {

struct Circle {
  Vec2 centre;
  float radius = 0;
};

/// Everybody, by id and by position, whichever rank holds them. Somebody on another rank is
/// borrowed when they are first looked at, and handed back before the ranks next act. So what runs
/// in order on the lead is written as if there were one rank, and gives the same result.
///
/// A reference holds good until somebody is added, or the ranks steer, move or commit.
class People {
 public:
  People(const city::Atlas& atlas, Seed seed, const Clips& clips, Ranks* ranks)
      : crew_(atlas, seed, clips, ranks), amendments_(1) {}

  /// Whether other ranks hold anybody, so that fetching ahead can be worth it.
  bool is_spread() const { return crew_.size() > 1; }

  // By id.

  std::size_t size() const { return owners_.size(); }
  bool contains(PersonId id) const { return owners_.contains(id); }
  IdRange<PersonId> ids() const { return owners_.ids(); }
  PersonId add(Person person);
  const Person& operator[](PersonId id) const {
    return is_here(id) ? own().people()[id] : borrow(id).person;
  }
  Person& edit(PersonId id);
  /// Saves looking at these a message each.
  void fetch(std::span<const PersonId> ids) const;

  PartyId add_party();
  const Party& party(PartyId id) const { return own().parties()[id]; }
  Party& edit(PartyId id);
  void set_fringe(GatheringId id, const Fringe& fringe);
  void set_zones(ObjectId id, std::vector<Zone> zones);

  // Bodies. One that is given or taken counts from the next commit.

  std::optional<Body> body_of(PersonId id) const;
  std::optional<Sighting> sighting_of(PersonId id) const;
  /// Has them choose their step afresh.
  void wake(PersonId id);
  void give_body(const Body& body);
  void take_body(PersonId id);

  // By position, at about that height.

  bool anybody_within(const Circle& circle, float z) const;
  /// In an order that nothing may depend on.
  std::vector<Sighting> within(const Circle& circle, float z) const;
  /// The same, and quicker: calls `visit(id, position)` for each.
  void for_each_within(const Circle& circle, float z,
                       const std::function<void(PersonId, Vec2)>& visit) const;
  /// Saves looking there a message each.
  void survey(std::span<const Circle> circles) const;

  // All at once. Lists of people are in order of id.

  std::vector<Notice> steer(Tick tick);
  /// Ends with a commit. Returns a hash of where everybody is.
  std::uint64_t move(Tick tick, const std::vector<Hazard>& hazards);
  void commit();
  void notice_change(const city::Change& change);

  std::vector<PersonId> present_within(const std::optional<Vec2>& centre, float radius) const;
  /// Those whose routes run into it.
  std::vector<PersonId> barred_by(const city::Alteration& alteration) const;
  /// In order of level, row and column.
  std::vector<city::Jam> jams() const;
  std::uint64_t count_background(const View& view) const;
  std::vector<Likeness> portray(const View& view, Tick tick) const;
  std::vector<Body> bodies_in(const Box& box) const;
  /// Of all who are outdoors and do not ride, in an order that nothing may depend on.
  std::vector<Glimpse> glimpses() const;
  /// In order of box, and within one in an order that nothing may depend on.
  std::vector<Passer> passers_in(const std::vector<Box>& boxes) const;
  /// Who stands in which of those places.
  std::vector<std::pair<PersonId, PlaceId>> occupants_of(const std::vector<PlaceId>& places) const;
  Walkers count_walkers() const;
  /// Of those who have entered the world.
  std::vector<std::uint64_t> count_by_rank() const;
  void for_each_record(const std::function<void(const PersonRecord&)>& visit) const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  Shard& own() const { return crew_.own(); }
  bool is_here(PersonId id) const { return owners_[id] == lead_rank; }
  Loan& borrow(PersonId id) const;
  /// Visits the first key of each plot on another rank that the circle touches.
  void for_each_foreign_plot(const Circle& circle, auto&& visit) const;
  void for_each_foreigner(const Circle& circle, float z, auto&& visit) const;
  /// Tells the ranks what has been changed. What was borrowed stays good.
  void hand_back() const;
  /// The same, before the ranks act.
  void return_loans();
  /// The shards' lists, one after the other.
  template <auto Method>
  ResultOf<Method> gather(const auto&... arguments) const;
  std::optional<Territories> rebalance(Tick tick);
  std::uint64_t note(std::span<const Settlement> settlements);

  /// The directory.
  Table<PersonId, Rank> owners_;
  Table<GatheringId, Fringe> fringes_;

  // Borrowing changes nobody, so questions are const although they need these.
  mutable Crew crew_;
  mutable std::unordered_map<std::uint32_t, Loan> loans_;
  mutable std::unordered_map<std::uint32_t, std::vector<Sighting>> plots_;
  mutable std::vector<PersonId> changed_people_;
  mutable std::vector<PartyId> changed_parties_;
  /// By rank.
  mutable std::vector<Amendments> amendments_;
  /// The ids that were last borrowed together.
  mutable std::uint32_t run_end_ = 0;
  mutable std::uint32_t run_length_ = 1;
};

}  // namespace throng::agentlib
