#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/test_world.h"

namespace throng::agentlib {
namespace {

constexpr auto concert = R"toml(
[city]
walkable = "POLYGON ((-12 0, 12 0, 12 40, -12 40, -12 0))"
[[place]]
name = "floor"
area = "POLYGON ((-12 10, 12 10, 12 34, -12 34, -12 10))"
[[crowd]]
name = "fans"
people = 250
area = "POLYGON ((-11 1, 11 1, 11 15, -11 15, -11 1))"
goal = "floor"
facing = [0, 37]
)toml";

float density_before_the_stage(const tests::TestWorld& world) {
  const Box box{{-1.5F, 32.3F}, {1.5F, 34.3F}};
  const auto inside = [&](Vec2 position) { return box.contains(position); };
  return static_cast<float>(std::ranges::count_if(world.positions(), inside)) / (3 * 2);
}

TEST(EagerAudience, PacksBeforeTheStageAndSpreadsOutWhenCalm) {
  tests::TestWorld world(concert);
  world.step(600);
  EXPECT_LT(density_before_the_stage(world), 2.5F);

  world.say("make crowd fans eager");
  world.step(500);
  EXPECT_NEAR(density_before_the_stage(world), 9, 1.5F);
  const auto is_jostled = [](const Body& body) { return length(body.velocity) > 0.2F; };
  EXPECT_LT(std::ranges::count_if(world.bodies(), is_jostled), 25) << "the crowd does not shake";
  EXPECT_LT(std::ranges::max(world.positions(), {}, &Vec2::y).y, 36) << "the stage stays free";
  EXPECT_TRUE(world.events_of("stuck").empty());

  world.say("make crowd fans calm");
  world.step(600);
  EXPECT_LT(density_before_the_stage(world), 3);
}

TEST(EagerAudience, StaysPackedAtABarrier) {
  tests::TestWorld world(R"toml(
[city]
walkable = "POLYGON ((-12 0, 12 0, 12 34.4, -12 34.4, -12 0))"
[[place]]
name = "floor"
area = "POLYGON ((-12 10, 12 10, 12 34.4, -12 34.4, -12 10))"
[[place]]
name = "stage"
area = "POLYGON ((-6 34.6, 6 34.6, 6 37, -6 37, -6 34.6))"
[[crowd]]
people = 250
rate = 4
area = "POLYGON ((-11 1, 11 1, 11 5, -11 5, -11 1))"
goal = "floor"
facing = "stage"
eagerness = 1
)toml");
  world.step(1000);
  for (int round = 0; round < 12; ++round) {
    world.step(100);
    EXPECT_GT(density_before_the_stage(world), 7) << round;
  }
}

}  // namespace
}  // namespace throng::agentlib
