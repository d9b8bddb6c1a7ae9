// What the step alone must achieve, without routes, fields or right of way.

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "agentlib/core/walking_parameters.h"
#include "agentlib/motion/kernel.h"
#include "base/shape.h"

namespace throng::agentlib {
namespace {

/// A corridor along the x axis, in which people walk straight east or west.
class Corridor {
 public:
  static constexpr float half_length = 100;

  explicit Corridor(float width) : width_(width) {
    const Shape floor{
        {{{-half_length, 0}, {half_length, 0}, {half_length, width}, {-half_length, width}}}};
    std::vector<Segment> edges;
    floor.for_each_edge([&](const Segment& edge) { edges.push_back(edge); });
    walls_.edit(ground_level) = city::WallGrid(edges);
  }

  /// A negative velocity is westward.
  PersonId add(Vec2 position, float velocity, float eagerness = 0) {
    const PersonId id = PersonId::at(bodies.size());
    const Vec2 course{std::copysign(1.0F, velocity), 0};
    bodies.commit({{Body{.id = id,
                         .position = position,
                         .heading = course,
                         .aim = position + course * 5000,
                         .desired_speed = std::abs(velocity),
                         .eagerness = eagerness}}});
    return id;
  }

  /// Fills the width with loose rows, from `front` backwards.
  std::vector<PersonId> add_rows(int rows, float front, float velocity, float eagerness = 0) {
    constexpr float pitch = 0.7F;
    const int abreast = floor_to_int(width_ / pitch);
    std::vector<PersonId> added;
    for (int row = 0; row < rows; ++row) {
      for (int file = 0; file < abreast; ++file) {
        const Vec2 spot{front - std::copysign(static_cast<float>(row) * pitch, velocity),
                        width_ * (static_cast<float>(file) + 0.5F) / static_cast<float>(abreast)};
        added.push_back(add(random_.near(spot, 0.12F), velocity, eagerness));
      }
    }
    return added;
  }

  void walk(float seconds) {
    for (const Tick end = tick_ + static_cast<Tick>(std::lround(seconds * ticks_per_second));
         tick_ < end; ++tick_) {
      move_bodies(bodies, walls_, parameters_, city::DrivingSide::right, 1, tick_);
      bodies.commit();
    }
  }

  Vec2 operator[](PersonId id) const { return bodies.position_at(bodies.slot_of(id)); }

  std::vector<PersonId> between(float west, float east) const {
    std::vector<PersonId> found;
    bodies.for_each_in({{west, 0}, {east, width_}},
                       [&](Slot slot) { found.push_back(bodies.id_at(slot)); });
    return found;
  }

  float density_between(float west, float east) const {
    return static_cast<float>(between(west, east).size()) / ((east - west) * width_);
  }

  float mean_x(const std::vector<PersonId>& people) const {
    const auto add_x = [&](float sum, PersonId id) { return sum + ((*this)[id].x - half_length); };
    return half_length + std::accumulate(people.begin(), people.end(), 0.0F, add_x) /
                             static_cast<float>(people.size());
  }

  Bodies bodies;

 private:
  float width_;
  city::LevelWallGrids walls_;
  WalkingParameters parameters_ = standard_walking_parameters();
  Random random_{1, 0, 0, "test"};
  Tick tick_ = 0;
};

TEST(WalkingModel, TheQuickPassTheSlowWithoutBraking) {
  for (const float offset : {-0.2F, 0.0F, 0.2F}) {
    Corridor path(3);
    path.add({0, 1.5F}, 0.9F);
    const PersonId quick = path.add({-4, 1.5F + offset}, 1.6F);
    path.walk(15);
    EXPECT_GT(path[quick].x + 4, 15 * 1.5F) << offset;
  }
}

TEST(WalkingModel, NobodyTriesToPassBetweenASlowWalkerAndTheWall) {
  for (const float side : {-1.0F, 1.0F}) {
    Corridor path(3);
    path.add({0, 1.5F + side * 1.1F}, 0.9F);
    const PersonId quick = path.add({-3, 1.5F + side * 1.29F}, 1.6F);
    path.walk(15);
    EXPECT_GT(path[quick].x + 3, 15 * 1.4F) << side;
  }
}

TEST(WalkingModel, PeoplePassThoseWhoStandWithoutMovingThem) {
  Corridor path(3);
  const PersonId standing = path.add({0, 1.5F}, 0);
  const PersonId walker = path.add({-5, 1.5F}, 1.3F);
  path.walk(9);
  EXPECT_GT(path[walker].x, 5);
  EXPECT_EQ(path[standing], (Vec2{0, 1.5F}));
}

TEST(WalkingModel, PackedStreamsThatMeetHeadOnGetPastEachOther) {
  for (const float width : {1.2F, 2.2F, 3.6F}) {
    Corridor corridor(width);
    const std::vector<PersonId> eastbound = corridor.add_rows(20, -1, 1.34F);
    const std::vector<PersonId> westbound = corridor.add_rows(20, 1, -1.34F);
    corridor.walk(90);
    EXPECT_TRUE(std::ranges::all_of(eastbound, [&](PersonId id) { return corridor[id].x > 15; }))
        << width;
    EXPECT_TRUE(std::ranges::all_of(westbound, [&](PersonId id) { return corridor[id].x < -15; }))
        << width;
  }
}

TEST(WalkingModel, TwoWhoStartOnOnePointPart) {
  Corridor corridor(4);
  const PersonId one = corridor.add({0, 2}, 1.3F);
  const PersonId other = corridor.add({0, 2}, 1.3F);
  corridor.walk(3);
  EXPECT_GT(distance(corridor[one], corridor[other]), 0.4F);
}

constexpr float dead_end = Corridor::half_length;

Corridor crowd_at_a_dead_end(float eagerness) {
  Corridor corridor(5);
  corridor.add_rows(30, dead_end - 1, 1.34F, eagerness);
  corridor.walk(40);
  return corridor;
}

TEST(WalkingModel, EagernessSetsHowTightlyPeoplePack) {
  const auto density_at = [](float eagerness) {
    return crowd_at_a_dead_end(eagerness).density_between(dead_end - 3.5F, dead_end - 0.5F);
  };
  const float calm = density_at(0);
  const float keen = density_at(0.5F);
  const float eager = density_at(1);
  EXPECT_NEAR(calm, 5, 1);
  EXPECT_TRUE(calm < keen && keen < eager) << keen;
  EXPECT_NEAR(eager, 8.5, 1);
}

TEST(WalkingModel, APushTravelsThroughAnEagerCrowdOnly) {
  // The front rows are shoved back, and we watch those who stand well behind them.
  const auto recoil_at = [](float eagerness) {
    Corridor corridor = crowd_at_a_dead_end(eagerness);
    const std::vector<PersonId> watched = corridor.between(dead_end - 3, dead_end - 2);
    const float before = corridor.mean_x(watched);
    const std::vector<PersonId> shoved = corridor.between(dead_end - 0.8F, dead_end);
    constexpr float shove_speed = 0.8F;
    for (int tick = 0; tick < 5; ++tick) {
      for (const PersonId id : shoved) {
        const Slot slot = corridor.bodies.slot_of(id);
        corridor.bodies.columns().x[slot] -= shove_speed * seconds_per_tick;
        corridor.bodies.columns().velocity_x[slot] = -shove_speed;
      }
      corridor.bodies.commit();
      corridor.walk(seconds_per_tick);
    }
    corridor.walk(1.5F);
    return before - corridor.mean_x(watched);
  };
  EXPECT_GT(recoil_at(1), 0.012F);
  EXPECT_LT(recoil_at(0), 0.006F);
}

}  // namespace
}  // namespace throng::agentlib
