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

}  // namespace
}  // namespace throng::agentlib
