#pragma once

#include "crowd/placement.h"
#include "crowd/stage.h"

namespace throng::crowd {

/// When people enter the world, as a piecewise linear rate over time.
class Arrivals {
 public:
  struct Knot {
    double tick = 0;
    /// Only the ratios between rates matter.
    double rate = 0;
  };

  /// Everybody arrives at once.
  Arrivals() = default;
  /// The points must be in order of time, and their rates must not all be zero.
  explicit Arrivals(std::vector<Knot> knots);
  static Arrivals evenly(Tick from, double ticks) {
    return Arrivals({{double(from), 1}, {from + ticks, 1}});
  }

  bool take_time() const { return !knots_.empty(); }
  /// The tick by which that share of the people has arrived.
  Tick tick_of(double share) const;

 private:
  std::vector<Knot> knots_;
  /// The integral of the rate up to each point.
  std::vector<double> totals_;
};

/// Creates people and their groups, and finds them a spot. New people have no party yet.
class Recruiter {
 public:
  struct Recruits {
    GroupId group;
    /// The tick at which the group enters the world, or zero for at once.
    Tick due = 0;
  };

  /// Without `physique`, each person's is drawn from the crowd's mix. Rules can test `sort`.
  explicit Recruiter(Stage& stage, std::optional<agentlib::Physique> physique = {},
                     std::string sort = "")
      : stage_(stage), physique_(physique), sort_(std::move(sort)) {}

  /// Spawns at `place`, or else where the crowd's SpawnSpec says. Throws InputError if there is no
  /// walkable ground, or if `must_fit` is set and there is too little room.
  std::vector<Recruits> add_to_crowd(CrowdId id, std::uint32_t count, PlaceId place,
                                     const Arrivals& arrivals, bool must_fit);
  /// Spawns at `place` or `point`, or else beside the group's first member.
  std::vector<PersonId> add_to_group(GroupId id, std::uint32_t count, PlaceId place,
                                     std::optional<Position> point);
  /// Adds a person without placing a body, for the caller to put indoors.
  PersonId add_expected(GroupId id, Position spot);

 private:
  struct Pitch {
    Level level = ground_level;
    /// The next person is placed beside one of these. The first may be an unoccupied start point.
    std::vector<Vec2> spots;
    Placement::Filter is_suitable;
  };

  Pitch pitch_at(PlaceId place) const;
  Placement placement_for(Level level) const;
  PersonId add_person(GroupId group, const Recipe& recipe, Position spot, Random& random);
  PersonId add_beside(GroupId group, const Recipe& recipe, Pitch& pitch, bool enters_now);
  void add_from_recipe(GroupId group, std::uint32_t size, std::uint32_t first, bool enters_now,
                       bool must_fit);
  void add_on_a_street(GroupId group, std::uint32_t size, bool enters_now, bool must_fit);

  Stage& stage_;
  std::optional<agentlib::Physique> physique_;
  std::string sort_;
  std::vector<city::StreetSpot> errand_starts_;
};

}  // namespace throng::crowd
