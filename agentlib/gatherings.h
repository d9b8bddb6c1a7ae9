#pragma once

#include <map>
#include <set>

#include "agentlib/formation.h"
#include "agentlib/person.h"

namespace throng::agentlib {

/// How far a gathering reaches beyond its place, with a step to spare.
struct Fringe {
  Position anchor;
  float reach = 0;

  static auto fields(auto& self) { return std::tie(self.anchor, self.reach); }
};

/// The people at one goal, in one formation.
struct Gathering {
  Formation formation;
  Venue venue;
  /// How many are on their way to it, and how many were when the first came.
  std::uint32_t expected = 0;
  std::uint32_t planned_for = 0;
  /// Laid out as they are needed.
  std::vector<Vec2> spots;
  /// By spot. A queue has no gaps.
  std::vector<PersonId> holders;
  /// No spot before this one is free.
  std::uint32_t first_free = 0;
  /// The ground has no room for more spots.
  bool is_complete = false;
  /// How far from the anchor it reaches beyond its place, with a step to spare.
  float fringe = 0;

  static auto fields(auto& self) {
    return std::tie(self.formation, self.venue, self.expected, self.planned_for, self.spots,
                    self.holders, self.first_free, self.is_complete, self.fringe);
  }
};

/// Gives each of those who share a goal a spot of their own.
class Gatherings {
 public:
  struct Assignment {
    PersonId person;
    Position spot;
    Vec2 facing;
  };

  /// Finds the one with that formation, place, level and landmark, or else begins it at the venue.
  GatheringId open(const Formation& formation, const Venue& venue, Vec2 landmark);
  /// That many more, or fewer, are on their way.
  void expect(GatheringId id, std::ptrdiff_t people);

  /// One of the foremost free spots, and of those a near one. Nothing if the ground is full.
  std::optional<Assignment> take(GatheringId id, PersonId person, Vec2 near,
                                 const city::Atlas& atlas);
  /// Gives each of two people the other's spot.
  std::array<Assignment, 2> swap(GatheringId id, PersonId one, PersonId other);
  /// Returns those in a queue who move up.
  std::vector<Assignment> leave(GatheringId id, PersonId person);

  const Gathering& operator[](GatheringId id) const { return all_[id]; }

  IdRange<GatheringId> ids() const { return all_.ids(); }
  /// Those whose fringes may have changed since the last call.
  std::set<GatheringId> take_changed() { return std::exchange(changed_, {}); }

  static auto fields(auto& self) { return std::tie(self.all_, self.by_key_, self.taken_); }

 private:
  /// Of a grid so fine that it holds at most one spot.
  using Cell = std::tuple<Level, int, int>;
  using Spots = std::map<Cell, Vec2>;

  static Cell cell_of(Position at);
  static bool is_crowded(const Spots& spots, Position at);
  static void add_spots(Gathering& gathering, const city::Atlas& atlas);
  std::optional<std::size_t> choose(const Gathering& gathering, Vec2 near) const;

  Table<GatheringId, Gathering> all_;
  std::map<std::string, GatheringId> by_key_;
  /// Of all gatherings, since they can overlap.
  Spots taken_;
  std::set<GatheringId> changed_;
};

}  // namespace throng::agentlib
