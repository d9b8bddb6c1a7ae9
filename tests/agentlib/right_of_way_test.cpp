#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/test_world.h"

namespace throng::agentlib {
namespace {

// People at either side of the door face each other, and have different goals beyond it.
TEST(RightOfWay, IsNotClaimedInAQueueThatMoves) {
  tests::TestWorld world(R"toml(
[city]
walkable = """POLYGON ((-3 0, -3 -9, 3 -9, 3 0, 0.3 0, 0.3 0.2, 8 0.2, 8 6, -8 6, -8 0.2, -0.3 0.2,
                        -0.3 0, -3 0))"""
[[crowd]]
people = 30
area = "POLYGON ((-3 -8, 3 -8, 3 0, -3 0, -3 -8))"
goal = [-7, 5]
on_arrival = "leave"
[[crowd]]
people = 30
area = "POLYGON ((-3 -8, 3 -8, 3 0, -3 0, -3 -8))"
goal = [7, 5]
on_arrival = "leave"
)toml");
  int claims = 0;
  const auto have_all_left = [&] {
    for (const Body& body : world.bodies()) {
      claims += static_cast<int>(world.population.people().neighbour_state_of(body.id)->has_claim);
    }
    return world.count(Presence::gone) == 60;
  };
  EXPECT_TRUE(world.step_until(have_all_left, 900));
  EXPECT_EQ(claims, 0);
}

// These people share a goal, so none of them would ever claim the way.
TEST(RightOfWay, IsNotNeededByTheLastFewAtANarrowDoor) {
  for (int seed = 1; seed <= 20; ++seed) {
    tests::TestWorld world("[run]\nseed = " + std::to_string(seed) + R"toml(
[city]
walkable = """POLYGON ((-3 0, -3 -3, 3 -3, 3 0, 0.25 0, 0.25 0.2, 2 0.2, 2 3, -2 3, -2 0.2, -0.25 0.2,
                        -0.25 0, -3 0))"""
[[place]]
name = "out"
area = "POLYGON ((-2 2, 2 2, 2 3, -2 3, -2 2))"
[[crowd]]
people = 14
speed = 0.9
area = "POLYGON ((-2 -2, 2 -2, 2 0, -2 0, -2 -2))"
goal = "out"
on_arrival = "leave"
)toml");
    EXPECT_TRUE(world.step_until([&] { return world.count(Presence::gone) == 14; }, 450)) << seed;
  }
}

}  // namespace
}  // namespace throng::agentlib
