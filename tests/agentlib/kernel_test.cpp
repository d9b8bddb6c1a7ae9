#include "agentlib/motion/kernel.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "agentlib/core/physique.h"
#include "agentlib/core/walking_parameters.h"
#include "base/archive.h"
#include "base/shape.h"
#include "base/threads.h"

namespace throng::agentlib {
namespace {

const WalkingParameters standard = standard_walking_parameters();

/// A square room with a sharp wedge standing in it.
const Shape room{{{{-30, -30}, {30, -30}, {30, 30}, {-30, 30}}, {{0, 0}, {20, 3}, {20, 0}}}};

city::WallGrid walls_of(const Shape& shape) {
  std::vector<Segment> walls;
  shape.for_each_edge([&](const Segment& edge) { walls.push_back(edge); });
  return city::WallGrid(walls);
}

/// People who push towards points that lie beyond the walls.
std::vector<Body> mob(std::uint32_t count) {
  const city::WallGrid walls = walls_of(room);
  std::vector<Body> bodies;
  Random random(1, 0, 0, "test");
  while (bodies.size() < count) {
    const Vec2 position = random.in(room.bounds());
    if (!room.contains(position) || walls.clearance(position) < model::wall_distance) continue;
    bodies.push_back({.id = PersonId::at(bodies.size()),
                      .position = position,
                      .aim = random.near({}, 80),
                      .desired_speed = random.uniform(0.5F, model::fastest_speed),
                      .eagerness = random.uniform(0, 1),
                      .headway_factor = random.uniform(0.5F, 1.5F)});
  }
  return bodies;
}

std::vector<Body> after(Tick ticks, const std::vector<Body>& start, Tick first = 0,
                        city::DrivingSide side = city::DrivingSide::right) {
  city::LevelWallGrids walls;
  walls.edit(ground_level) = walls_of(room);
  Bodies bodies;
  bodies.commit(start);
  for (Tick tick = first; tick < first + ticks; ++tick) {
    move_bodies(bodies, walls, standard, side, 1, tick);
    bodies.commit();
  }
  std::vector<Body> end;
  end.reserve(bodies.size());
  for (Slot slot = 0; slot < bodies.size(); ++slot) {
    end.push_back(bodies.at(slot));
  }
  std::ranges::sort(end, {}, &Body::id);
  return end;
}

TEST(Kernel, EveryInstructionSetGivesTheSameBits) {
  const std::string expected = to_bytes(after(50, mob(3000)));
  const auto targets = hwy::SupportedAndGeneratedTargets();
  for (const auto target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(to_bytes(after(50, mob(3000))) == expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_GT(targets.size(), 1);
}

TEST(Kernel, ThreadsAndStorageOrderChangeNothing) {
  std::vector<Body> start = mob(9000);
  std::string expected;
  with_threads(1, [&] { expected = to_bytes(after(30, start)); });
  std::reverse(start.begin(), start.end());
  with_threads(4, [&] { EXPECT_TRUE(to_bytes(after(20, after(10, start), 10)) == expected); });
}

TEST(Kernel, WhatLiesBeyondTheLastBodyChangesNothing) {
  for (std::uint32_t count = 1; count < 60; ++count) {
    std::vector<Body> start = mob(count);
    for (Body& body : start) {
      body.position = body.position / 10 - Vec2{20, 20};
    }
    Bodies bodies;
    bodies.commit(start);
    const auto spoil = [&]<class Field>(std::vector<Field>& column) {
      std::fill(column.begin() + count, column.end(), std::numeric_limits<Field>::quiet_NaN());
    };
    std::apply([&](auto&... columns) { (spoil(columns), ...); },
               BodyColumns::fields(bodies.columns()));
    move_bodies(bodies, {}, standard, city::DrivingSide::right, 1, 0);
    for (const Body& expected : after(1, start)) {
      ASSERT_EQ(to_bytes(bodies.at(bodies.slot_of(expected.id))), to_bytes(expected)) << count;
    }
  }
}

TEST(Kernel, WallsHoldAgainstACrush) {
  const city::WallGrid walls = walls_of(room);
  std::vector<Body> bodies = mob(2000);
  for (Tick tick = 0; tick < 600; tick += 20) {
    bodies = after(20, bodies, tick);
    for (const Body& body : bodies) {
      ASSERT_TRUE(room.contains(body.position));
      ASSERT_GT(walls.clearance(body.position), model::wall_distance - 0.015F);
    }
  }
}

TEST(Kernel, SomebodyAloneReachesTheirPaceAndNoMore) {
  const Body start{.id = {0},
                   .position = {-20, -10},
                   .heading = {1, 0},
                   .aim = {1000, -10},
                   .desired_speed = 1.2F};
  EXPECT_NEAR(after(1, {start})[0].velocity.x, standard.acceleration * seconds_per_tick, 1e-4);
  EXPECT_NEAR(after(30, {start})[0].velocity.x, 1.2, 1e-3);
}

TEST(Kernel, PeopleWhoMeetHeadOnPassOnTheLocalSideUnlessOneIsAbove) {
  const Body eastbound{.id = {0},
                       .position = {-5, -10},
                       .heading = {1, 0},
                       .speed = 1.3F,
                       .aim = {25, -10},
                       .desired_speed = 1.3F};
  const Body westbound{.id = {1},
                       .position = {5, -10},
                       .heading = {-1, 0},
                       .speed = 1.3F,
                       .aim = {-25, -10},
                       .desired_speed = 1.3F};
  const std::vector<Body> passed = after(50, {eastbound, westbound});
  EXPECT_GT(passed[0].position.x, passed[1].position.x);
  EXPECT_LT(passed[0].position.y, passed[1].position.y - 0.3F);
  const std::vector<Body> in_london = after(50, {eastbound, westbound}, 0, city::DrivingSide::left);
  EXPECT_GT(in_london[0].position.y, in_london[1].position.y + 0.3F);

  Body on_a_bridge = westbound;
  on_a_bridge.z = 4;
  EXPECT_EQ(after(50, {eastbound, on_a_bridge})[0].position, after(50, {eastbound})[0].position);
}

TEST(Kernel, OverlooksNobodyWhoMatters) {
  Random random(1, 0, 0, "test");
  std::vector<Body> walkers;
  std::vector<Body> pairs;
  for (std::uint32_t index = 0; index < 40'000; ++index) {
    const Vec2 here{100 + static_cast<float>(index % 200) * 6,
                    100 + std::floor(static_cast<float>(index) / 200) * 6};
    const Vec2 course = unit(random.near({}, 1));
    walkers.push_back({.id = {index},
                       .position = here,
                       .heading = unit(random.near(course, 1.5F)),
                       .speed = model::fastest_speed,
                       .aim = here + course * 50,
                       .desired_speed = model::fastest_speed,
                       .extra_radius = max_extra_radius});
    pairs.push_back({.id = {index + 40'000},
                     .position = random.near(here, 2),
                     .extra_radius = max_extra_radius});
  }
  const std::vector<Body> others = pairs;
  pairs.insert(pairs.end(), walkers.begin(), walkers.end());
  const std::vector<Body> alone = after(1, walkers);
  const std::vector<Body> together = after(1, pairs);
  for (std::size_t index = 0; index < walkers.size(); ++index) {
    const Body& walker = walkers[index];
    const Vec2 offset = others[index].position - walker.position;
    const Vec2 course = unit(walker.aim - walker.position);
    const bool repels = length(offset) < std::min(standard.repulsion_range - 0.05F, 0.8F);
    const bool is_passed = dot(course, offset) > 0.02F && length(offset) < 1.9F &&
                           std::abs(cross(course, offset)) < 0.25F;
    if (!repels && !is_passed) continue;
    ASSERT_NE(to_bytes(together[index]), to_bytes(alone[index])) << index;
  }
}

TEST(Bodies, StayInOrderAsTheyMoveComeAndGo) {
  std::vector<Body> away = mob(10'000);
  Random random(1, 0, 0, "test");
  Bodies bodies;
  for (int round = 0; round < 12; ++round) {
    const std::vector<Body> arriving = std::exchange(away, {});
    for (Slot slot = 0; slot < bodies.size(); ++slot) {
      bodies.columns().x[slot] += random.uniform(-0.3F, 0.3F);
      bodies.columns().y[slot] += random.uniform(-0.3F, 0.3F);
      if (random.below(1 + round) > 0) continue;
      away.push_back(bodies.at(slot));
      bodies.remove(away.back().id);
    }
    bodies.commit(arriving);
    ASSERT_EQ(bodies.size() + away.size(), 10'000);
    bodies.validate();
  }
}

TEST(Bodies, PerceptionFindsWhatASearchOfAllFinds) {
  const std::vector<Body> all = mob(400);
  Bodies bodies;
  bodies.commit(all);
  bodies.remove({0});
  bodies.commit();
  EXPECT_FALSE(bodies.contains({0}));

  Random random(2, 0, 0, "test");
  for (int query = 0; query < 500; ++query) {
    const Vec2 point = random.in(room.bounds());
    const float radius = random.uniform(0, 4);
    const bool expected = std::any_of(all.begin() + 1, all.end(), [&](const Body& body) {
      return distance(body.position, point) < radius;
    });
    EXPECT_EQ(bodies.any_within(point, 0, radius, [](Slot) { return true; }), expected);
  }
}

}  // namespace
}  // namespace throng::agentlib
