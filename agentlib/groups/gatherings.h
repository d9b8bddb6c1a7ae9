#pragma once

#include <map>
#include <set>

#include "agentlib/core/person.h"
#include "agentlib/groups/formation.h"

namespace throng::agentlib {

/// The circle in which a walker has reached a gathering that extends beyond its place.
struct ArrivalRadius {
  Position anchor;
  float radius = 0;

  THRONG_FIELDS(anchor, radius);
};

/// The people at one goal, in one formation.
struct Gathering {
  Formation formation;
  FormationSite site;
  /// How many people are on their way now, and how many were when the first one arrived.
  std::uint32_t expected = 0;
  std::uint32_t planned_for = 0;
  /// Spots are laid out on demand.
  std::vector<Vec2> spots;
  /// The person on each spot. A queue has no gaps.
  std::vector<PersonId> holders;
  /// No spot before this one is free.
  std::uint32_t first_free = 0;
  /// Whether the ground has no room for more spots.
  bool is_complete = false;
  /// The distance from the anchor to the farthest spot outside the place, plus a margin.
  float arrival_radius = 0;
  /// Whether this is one of countless possible gatherings, rather than of the few that a place has.
  bool is_transient = false;

  bool is_queue() const { return formation.kind == Formation::Kind::queue; }
  Position position_of(std::size_t index) const { return {spots[index], site.anchor.level}; }

  THRONG_FIELDS(formation, site, expected, planned_for, spots, holders, first_free, is_complete,
                arrival_radius, is_transient);
};

/// A cell of a grid so fine that it holds at most one spot.
using SpotCell = std::tuple<Level, int, int>;
using SpotGrid = std::map<SpotCell, Vec2>;

/// Assigns individual spots to people who share a goal.
class Gatherings {
 public:
  struct Assignment {
    PersonId person;
    Position spot;
    Vec2 facing;
  };

  /// Finds the gathering with that formation, place, level and landmark, or else creates it.
  GatheringId open(const Formation& formation, const FormationSite& site, Vec2 landmark,
                   bool is_transient = true);
  /// Changes the number of people who are on their way. `people` may be negative.
  void expect(GatheringId id, std::ptrdiff_t people);

  /// Assigns the nearest of the first few free spots. Returns nothing if the ground is full.
  std::optional<Assignment> take(GatheringId id, PersonId person, Vec2 near,
                                 const city::Atlas& atlas);
  /// Exchanges the spots of two people.
  std::array<Assignment, 2> swap(GatheringId id, PersonId one, PersonId other);
  /// Frees the person's spot. Returns the new spots of the people who move up in a queue.
  std::vector<Assignment> leave(GatheringId id, PersonId person);

  /// Removes and returns transient gatherings that are empty, and not in the sorted list `in_use`.
  /// The newest are kept, so that people who come back to a goal line up the same way as before.
  std::vector<GatheringId> remove_unused(std::span<const GatheringId> in_use);

  const Gathering& operator[](GatheringId id) const { return all_[id]; }

  bool contains(GatheringId id) const { return all_.contains(id); }
  std::vector<GatheringId> ids() const { return all_.ids(); }
  std::uint32_t id_count() const { return all_.id_count(); }
  /// The gatherings whose arrival radius may have changed since the last call.
  std::set<GatheringId> take_changed() { return std::exchange(changed_, {}); }

  void validate() const;

  THRONG_FIELDS(all_, by_key_, taken_);

 private:
  /// What identifies a gathering. Keys are only looked up, so their order affects no result.
  struct Key {
    Formation formation;
    PlaceId place;
    Level level = ground_level;
    Vec2 landmark;

    /// Compares the bits of numbers, which is a strict order even for NaN.
    bool operator<(const Key& other) const;
    THRONG_FIELDS(formation, place, level, landmark);
  };

  SparseTable<GatheringId, Gathering> all_;
  std::map<Key, GatheringId> by_key_;
  /// The occupied spots of all gatherings together, since gatherings can overlap.
  SpotGrid taken_;
  std::set<GatheringId> changed_;
};

}  // namespace throng::agentlib
