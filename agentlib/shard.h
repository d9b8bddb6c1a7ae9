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

/// Something that happened to a person on their way, for whoever sent them.
struct Notice {
  PersonId person;
  Progress progress = Progress::arrived;
  /// The one that has sensed them or holds them up.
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

/// A copy of somebody, for the lead to read or change.
struct Loan {
  PersonId id;
  Person person;
  std::optional<Sighting> sighting;

  static auto fields(auto& self) { return std::tie(self.id, self.person, self.sighting); }
};

/// What the lead has done that concerns one rank.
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
  /// On their way somewhere.
  std::uint32_t walking = 0;
  /// They have been reported, and have not got on since.
  std::uint32_t stuck = 0;

  static auto fields(auto& self) { return std::tie(self.walking, self.stuck); }
};

struct Settlement {
  /// Who has left for which rank.
  std::vector<std::pair<PersonId, Rank>> moves;
  /// Of where its own bodies are. The sum over ranks does not depend on who has which.
  std::uint64_t fingerprint = 0;

  static auto fields(auto& self) { return std::tie(self.moves, self.fingerprint); }
};

/// The people of one rank, and the phases of a tick in which each acts alone. With a single rank
/// that is everybody. Besides its own bodies it has copies of those just beyond its borders.
class Shard {
 public:
  /// Cells of the bodies' grid are surveyed this many at a time.
  static constexpr std::uint32_t cells_in_a_plot = 4;

  Shard(const city::Atlas& atlas, Seed seed, const Clips& clips)
      : atlas_(atlas), seed_(seed), clips_(clips) {}

  /// Until then it is alone. `own_atlas` is the atlas itself, if nobody else keeps it up to date.
  void join(Ranks& ranks, city::Atlas* own_atlas);

  // What all ranks do together. These are in shard.cpp and borders.cpp.

  /// Lets those who are due choose their steps. The notices are in no order.
  std::vector<Notice> steer(Tick tick);
  /// Takes a step, and then settles, within new borders if there are any.
  Settlement move(Tick tick, const std::vector<Hazard>& hazards,
                  const std::optional<Territories>& territories);
  /// Makes those who came and went count, and hands over those who have crossed a border.
  Settlement settle() { return settle_in(std::nullopt); }

  // What the lead tells and asks. These are in shard_answers.cpp.

  void amend(const Amendments& amendments);
  void notice_change(const city::Change& change);
  std::vector<Loan> lend(const std::vector<PersonId>& ids) const;
  /// Its own bodies in each plot, which is given by its first key.
  std::vector<std::vector<Sighting>> survey(const std::vector<std::uint32_t>& plots) const;
  /// Of its own people, among that many ids.
  std::vector<PersonRecord> records(PersonId first, std::uint32_t count) const;
  /// Those in the world who are that near, or anywhere if there is no centre.
  std::vector<PersonId> present_within(const std::optional<Vec2>& centre, float radius) const;
  std::vector<PersonId> barred_by(const city::Alteration& alteration) const;
  std::vector<city::Jam> jams() const;
  /// How many there are in the region beyond the foreground.
  std::uint64_t count_background(const View& view) const;
  std::vector<Likeness> portray(const View& view, Tick tick) const;
  std::vector<Body> bodies_in(const Box& box) const;
  std::vector<Glimpse> glimpses() const;
  /// In order of box. This is in shard_traffic.cpp.
  std::vector<Passer> passers_in(const std::vector<Box>& boxes) const;
  std::vector<std::pair<PersonId, PlaceId>> occupants_of(const std::vector<PlaceId>& places) const;
  Walkers count_walkers() const;
  /// How many of its people have entered the world.
  std::uint64_t headcount() const;
  Load report_load();

  // For the lead, which needs no messages to reach its own. It has every party.

  Persons& people() { return people_; }
  Parties& parties() { return parties_; }
  Zones& zones() { return zones_; }
  const Bodies& bodies() const { return bodies_; }
  const Territories& territories() const { return territories_; }
  bool is_own(Slot slot) const { return slot >= first_own_ && slot < end_own_; }
  Sighting sight(Slot slot) const { return right_of_way_.sight(slot, bodies_); }
  /// Somebody new, who is handed over to the rank that has their spot when it next settles.
  void add(PersonRecord record);
  void wake(PersonId id);
  void add_body(const Body& body) { arriving_.push_back(body); }
  void remove_body(PersonId id) { leaving_.push_back(id); }
  /// Call for a party that has changed.
  void mind(PartyId party);

 private:
  /// What one rank sends another when they settle.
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
  /// Of those in these slots who are due.
  Choices choose(Slot first, Slot end, const Surroundings& around);
  void review(Slot slot, const Steering& steering, Tick tick);
  void give_way(const Surroundings& around);
  /// A body, and the position in a list of a hazard that it is near.
  using Exposure = std::pair<Slot, std::uint32_t>;
  /// In order.
  std::vector<Exposure> find_exposures(std::span<const Hazard> hazards) const;
  void yield_to_traffic(std::span<const Hazard> hazards, std::span<const Exposure> exposures,
                        Tick tick);
  void keep_out_of_vehicles(std::span<const Hazard> hazards, std::span<const Exposure> exposures);
  void follow_slopes();
  std::uint64_t fingerprint() const;

  Settlement settle_in(const std::optional<Territories>& territories);
  void cross_borders(bool have_moved, Settlement& settlement);
  /// Returns whether the body stays this rank's own.
  bool dispatch(const Body& body, std::vector<Parcel>& parcels, Settlement& settlement);
  void emigrate(PersonId id, const std::optional<Body>& body, Rank to, Parcel& parcel,
                Settlement& settlement);
  void unpack(Parcel parcel);
  /// Sends each neighbour `describe(slot)` for the bodies in its strip, and returns what they send.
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
  /// At least those of its own people.
  Parties parties_;
  Table<GatheringId, Fringe> fringes_;
  Zones zones_;
  Bodies bodies_;
  RightOfWay right_of_way_;
  std::vector<Body> arriving_;
  std::vector<PersonId> leaving_;

  /// Null while it is alone.
  Ranks* ranks_ = nullptr;
  city::Atlas* own_atlas_ = nullptr;
  Territories territories_;
  Slot first_own_ = 0;
  Slot end_own_ = 0;
  std::vector<PersonId> newcomers_;
  /// Parties whose members may have to see somebody on another rank.
  std::set<PartyId> straddling_;
  std::map<PersonId, Body> distant_;
  std::chrono::duration<float> busy_for_{};
};

}  // namespace throng::agentlib
