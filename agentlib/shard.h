#pragma once

#include <chrono>
#include <functional>
#include <set>

#include "agentlib/glimpse.h"
#include "agentlib/hazard.h"
#include "agentlib/likeness.h"
#include "agentlib/right_of_way.h"
#include "agentlib/steering.h"
#include "agentlib/territories.h"
#include "city/model/congestion.h"

namespace throng::agentlib {

/// An event from a person's steering, for the code that directs the person.
struct Notice {
  PersonId person;
  Progress progress = Progress::arrived;
  /// The object that has sensed or stopped the person.
  ObjectId object;

  static auto fields(auto& self) { return std::tie(self.person, self.progress, self.object); }
};

/// All the state of one person. It is what crosses a border, and what a checkpoint holds.
struct PersonRecord {
  PersonId id;
  Person person;
  std::optional<Body> body;
  RightOfWay::Standing standing;

  static auto fields(auto& self) {
    return std::tie(self.id, self.person, self.body, self.standing);
  }
};

/// A copy of a person on another rank, for the lead to read or change.
struct Loan {
  PersonId id;
  Person person;
  std::optional<Sighting> sighting;

  static auto fields(auto& self) { return std::tie(self.id, self.person, self.sighting); }
};

/// The changes that the lead has made to one rank's state.
struct Amendments {
  std::vector<std::pair<PersonId, Person>> people;
  std::vector<std::pair<PartyId, Party>> parties;
  std::vector<std::pair<GatheringId, Fringe>> fringes;
  std::vector<std::pair<ObjectId, std::vector<Zone>>> zones;
  std::vector<PersonId> woken;
  std::vector<PersonId> leaving;
  std::vector<Body> arriving;

  static auto fields(auto& self) {
    return std::tie(self.people, self.parties, self.fringes, self.zones, self.woken, self.leaving,
                    self.arriving);
  }
  bool empty() const {
    return std::apply([](const auto&... lists) { return (lists.empty() && ...); }, fields(*this));
  }
};

struct Walkers {
  /// The people who are on their way somewhere.
  std::uint32_t walking = 0;
  /// The people who were reported as stuck and have made no progress since.
  std::uint32_t stuck = 0;

  static auto fields(auto& self) { return std::tie(self.walking, self.stuck); }
};

struct Settlement {
  /// The people who have migrated, each with their new rank.
  std::vector<std::pair<PersonId, Rank>> moves;
  /// A hash of the rank's own positions. Its sum over ranks does not depend on the partition.
  std::uint64_t fingerprint = 0;

  static auto fields(auto& self) { return std::tie(self.moves, self.fingerprint); }
};

/// The people that one rank owns, and the tick's phases that need no global order. With one rank,
/// that is everybody. A shard also holds copies of the bodies in its halo.
class Shard {
 public:
  /// The lead fetches cells of the bodies' grid in blocks of this many.
  static constexpr std::uint32_t cells_in_a_plot = 4;

  Shard(const city::Atlas& atlas, Seed seed, const Clips& clips)
      : atlas_(atlas), seed_(seed), clips_(clips) {}

  /// Connects to the other ranks. Pass `own_atlas` if the shard must itself apply city changes.
  void join(Ranks& ranks, city::Atlas* own_atlas);

  // Collective operations, which all ranks run together. See shard.cpp and shard_exchange.cpp.

  /// Steers the people who are due. The notices are unsorted.
  std::vector<Notice> steer(Tick tick);
  /// Moves the bodies by one tick and commits, switching to a new partition if one is given.
  Settlement move(Tick tick, const std::vector<Hazard>& hazards,
                  const std::optional<Territories>& territories);
  /// Applies added and removed bodies, and migrates the people who have crossed a border.
  Settlement settle() { return settle_in(std::nullopt); }

  // Commands and queries from the lead. These are defined in shard_queries.cpp.

  void amend(const Amendments& amendments);
  void notice_change(const city::Change& change);
  std::vector<Loan> lend(const std::vector<PersonId>& ids) const;
  /// The rank's own bodies in each block. A block is identified by its first cell key.
  std::vector<std::vector<Sighting>> survey(const std::vector<std::uint32_t>& plots) const;
  /// The records of the rank's own people among `count` ids from `first`.
  std::vector<PersonRecord> records(PersonId first, std::uint32_t count) const;
  /// The people in the world who are within the radius, or all of them if there is no centre.
  std::vector<PersonId> present_within(const std::optional<Vec2>& centre, float radius) const;
  std::vector<PersonId> barred_by(const city::Alteration& alteration) const;
  std::vector<city::Jam> jams() const;
  /// The number of people in the view's region but outside its foreground.
  std::uint64_t count_background(const View& view) const;
  std::vector<Likeness> portray(const View& view, Tick tick) const;
  std::vector<Body> bodies_in(const Box& box) const;
  std::vector<Glimpse> glimpses() const;
  /// The result is sorted by box. This is defined in shard_traffic.cpp.
  std::vector<Passer> passers_in(const std::vector<Box>& boxes) const;
  std::vector<std::pair<PersonId, PlaceId>> occupants_of(const std::vector<PlaceId>& places) const;
  Walkers count_walkers() const;
  /// The number of the rank's people who have entered the world.
  std::uint64_t headcount() const;
  Load report_load();

  // Direct access, for the lead's own shard. That shard holds every party.

  Persons& people() { return people_; }
  Parties& parties() { return parties_; }
  Zones& zones() { return zones_; }
  const Bodies& bodies() const { return bodies_; }
  const Territories& territories() const { return territories_; }
  bool is_own(Slot slot) const { return slot >= first_own_ && slot < end_own_; }
  Sighting sight(Slot slot) const { return right_of_way_.sight(slot, bodies_); }
  /// Adds a new person, who migrates to the rank that owns their spot at the next commit.
  void add(PersonRecord record);
  void wake(PersonId id);
  void add_body(const Body& body) { arriving_.push_back(body); }
  void remove_body(PersonId id) { leaving_.push_back(id); }
  /// Call this after a party has changed, so that its remote members and leader are fetched.
  void mind(PartyId party);

 private:
  /// The data that one rank sends another during a commit.
  struct Parcel {
    std::vector<PersonRecord> migrants;
    std::map<PartyId, Party> parties;
    std::vector<Body> strip;

    static auto fields(auto& self) { return std::tie(self.migrants, self.parties, self.strip); }
  };

  Surroundings surroundings(Tick tick) const {
    return {atlas_, bodies_, distant_, parties_, fringes_, zones_, clips_, seed_, tick};
  }
  std::vector<Notice> review_everyone(const Surroundings& around);
  using Choices = std::vector<std::pair<Slot, Steering>>;
  /// Steers the people in these slots who are due.
  Choices choose(Slot first, Slot end, const Surroundings& around);
  void review(Slot slot, const Steering& steering, Tick tick);
  void give_way(const Surroundings& around);
  /// A body's slot, and the index of a hazard that is near it.
  using Exposure = std::pair<Slot, std::uint32_t>;
  /// The result is sorted by slot and then by hazard.
  std::vector<Exposure> find_exposures(std::span<const Hazard> hazards) const;
  void yield_to_traffic(std::span<const Hazard> hazards, std::span<const Exposure> exposures,
                        Tick tick);
  void keep_out_of_vehicles(std::span<const Hazard> hazards, std::span<const Exposure> exposures);
  void follow_slopes();
  std::uint64_t fingerprint() const;

  Settlement settle_in(const std::optional<Territories>& territories);
  void cross_borders(bool have_moved, Settlement& settlement);
  /// Returns whether this rank still owns the body.
  bool dispatch(const Body& body, std::vector<Parcel>& parcels, Settlement& settlement);
  void emigrate(PersonId id, const std::optional<Body>& body, Rank to, Parcel& parcel,
                Settlement& settlement);
  void unpack(Parcel parcel);
  /// Sends each neighbour `describe(slot)` for the bodies in its halo, and returns what they send.
  template <class Item>
  std::vector<Item> swap_strips(const std::function<Item(Slot)>& describe);
  void refresh_strips();
  void refresh_paces();
  std::vector<RightOfWay::Guest> swap_guests();
  std::vector<PersonId> missing_companions();
  void find_distant_companions();
  void forget_unused_parties();

  const city::Atlas& atlas_;
  Seed seed_;
  const Clips& clips_;

  Persons people_;
  /// Holds at least the parties of the rank's own people.
  Parties parties_;
  Table<GatheringId, Fringe> fringes_;
  Zones zones_;
  Bodies bodies_;
  RightOfWay right_of_way_;
  std::vector<Body> arriving_;
  std::vector<PersonId> leaving_;

  /// Null while there are no other ranks.
  Ranks* ranks_ = nullptr;
  city::Atlas* own_atlas_ = nullptr;
  Territories territories_;
  Slot first_own_ = 0;
  Slot end_own_ = 0;
  std::vector<PersonId> newcomers_;
  /// The parties whose members may need to see a person on another rank.
  std::set<PartyId> straddling_;
  std::map<PersonId, Body> distant_;
  std::chrono::duration<float> busy_for_{};
};

}  // namespace throng::agentlib
