#pragma once

#include "crowd/placement.h"
#include "crowd/stage.h"

namespace throng::crowd {

/// When people enter the world: a rate that runs in straight lines between points in time.
class Arrivals {
 public:
  struct Knot {
    double tick = 0;
    /// Only the proportions count.
    double rate = 0;
  };

  /// All at once.
  Arrivals() = default;
  /// In order of time, and not all zero.
  explicit Arrivals(std::vector<Knot> knots);
  static Arrivals evenly(Tick from, double ticks) {
    return Arrivals({{double(from), 1}, {from + ticks, 1}});
  }

  bool take_time() const { return !knots_.empty(); }
  /// When that share of the people has come.
  Tick tick_of(double share) const;

 private:
  std::vector<Knot> knots_;
  /// How many have come by each knot.
  std::vector<double> totals_;
};

/// Makes people and their groups, and finds them somewhere to stand. They have no party yet.
class Recruiter {
 public:
  struct Recruits {
    GroupId group;
    /// When they are to enter, if they have not.
    Tick due = 0;
  };

  /// Without a physique, each has one from their crowd's mix. `sort` is for the rules.
  explicit Recruiter(Stage& stage, std::optional<agentlib::Physique> physique = {},
                     std::string sort = "")
      : stage_(stage), physique_(physique), sort_(std::move(sort)) {}

  /// At the place, or else where the crowd's recipe says. Throws InputError if they have no ground,
  /// or if `must_fit` and they do not.
  std::vector<Recruits> add_to_crowd(CrowdId id, std::uint32_t count, PlaceId place,
                                     const Arrivals& arrivals, bool must_fit);
  /// At the place or the point, or else beside its first member.
  std::vector<PersonId> add_to_group(GroupId id, std::uint32_t count, PlaceId place,
                                     std::optional<Position> point);
  /// One who is to be housed.
  PersonId add_expected(GroupId id, Position spot);

 private:
  /// Where a batch of people is being put.
  struct Pitch {
    Level level = ground_level;
    /// The next one stands beside these. The first may be only a point to start from.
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
