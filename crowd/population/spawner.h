#pragma once

#include <functional>

#include "crowd/model/crowd_context.h"

namespace throng::crowd {

/// When people enter the world, as a piecewise linear rate over time.
class Arrivals {
 public:
  struct RatePoint {
    double tick = 0;
    /// Only the ratios between rates matter.
    double rate = 0;
  };

  /// Everybody arrives at once.
  Arrivals() = default;
  /// The points must be in order of time, and their rates must not all be zero.
  explicit Arrivals(std::vector<RatePoint> points);
  static Arrivals evenly(Tick from, double ticks) {
    return Arrivals({{double(from), 1}, {from + ticks, 1}});
  }

  bool is_gradual() const { return !points_.empty(); }
  /// The ticks from the first arrival to the last.
  double duration() const { return is_gradual() ? points_.back().tick - points_.front().tick : 0; }
  /// The tick by which that share of the people has arrived.
  Tick tick_of(double share) const;

 private:
  std::vector<RatePoint> points_;
  /// The integral of the rate up to each point.
  std::vector<double> totals_;
};

/// Creates people and their groups, and finds them a spot. New people have no party yet.
class Spawner {
 public:
  struct SpawnedGroup {
    GroupId group;
    /// The tick at which the group enters the world, or zero for at once.
    Tick due = 0;
  };

  /// Without `physique`, each person's is drawn from the crowd's mix. Rules can test `sort`.
  explicit Spawner(CrowdContext& context, std::optional<agentlib::Physique> physique = {},
                   std::string sort = "")
      : context_(context), physique_(physique), sort_(std::move(sort)) {}

  /// Spawns at `place`, or else where the crowd's SpawnSpec says. Throws InputError if there is no
  /// walkable ground, or if `must_fit` is set and there is too little room.
  std::vector<SpawnedGroup> add_to_crowd(CrowdId id, std::uint32_t count, PlaceId place,
                                         const Arrivals& arrivals, bool must_fit);
  /// Spawns at `place` or `point`, or else beside the group's first member.
  std::vector<PersonId> add_to_group(GroupId id, std::uint32_t count, PlaceId place,
                                     std::optional<Position> point);
  /// Adds a person without placing a body, for the caller to put indoors.
  PersonId add_expected(GroupId id, Position spot);

 private:
  struct SpawnSite {
    Level level = ground_level;
    /// The next person is placed beside one of these. The first may be an unoccupied start point.
    std::vector<Vec2> spots;
    std::function<bool(Vec2)> is_suitable;
  };

  SpawnSite site_at(PlaceId place) const;
  PersonId add_person(GroupId group, const SpawnSpec& spawn_spec, Position spot, Random& random);
  PersonId add_beside(GroupId group, const SpawnSpec& spawn_spec, SpawnSite& site, bool enters_now);
  void add_in_area(GroupId group, const SpawnSpec& spawn_spec, std::uint32_t size,
                   std::uint32_t first, bool enters_now, bool must_fit);
  void add_on_street(GroupId group, const SpawnSpec& spawn_spec, std::uint32_t size,
                     bool enters_now, bool must_fit);

  CrowdContext& context_;
  std::optional<agentlib::Physique> physique_;
  std::string sort_;
  std::vector<city::SpawnPoint> errand_starts_;
  bool are_streets_full_ = false;
};

}  // namespace throng::crowd
