#include "agentlib/steering/traffic_avoidance.h"

#include <gtest/gtest.h>

#include "tests/support/test_world.h"

namespace throng::agentlib {
namespace {

TEST(Vehicles, NobodyCreepsIntoOneInStepsThatPassForRounding) {
  const OrientedBox car{{}, {1, 0}, {2.2F, 0.9F}};
  const Vec2 creep{0, -0.0015F};
  Vec2 body{0, 0.9F + Hazard::body_clearance};
  for (int tick = 0; tick < 200 && keeps_clear_of(car, body, creep); ++tick) {
    body += creep;
  }
  EXPECT_GT(car.distance_to(body), 0.19F);
  EXPECT_TRUE(keeps_clear_of(car, body, {0.1F, 0}));
  EXPECT_TRUE(keeps_clear_of(car, {0, 1}, {0, 0.01F})) << "somebody who is too near may leave";
}

TEST(Vehicles, WhoeverIsCaughtInTheMiddleOfAPathPicksASideAndLeaves) {
  constexpr int walkers = 60;
  tests::TestWorld world("[city]\nwalkable = " + tests::wkt_box(-400, -30, 400, 30));
  for (int index = 0; index < walkers; ++index) {
    const int x = 12 * (index - walkers / 2);
    world.say(fmt::format("create group G{} of 1 at {}, -10", index, x));
    world.say(fmt::format("group G{}: go to {}, 0", index, x));
  }
  world.step(4 * ticks_per_second);
  // Each is caught a little farther from the middle, with a goal that is no way out.
  std::vector<Hazard> paths;
  for (const Body& body : world.bodies()) {
    const Vec2 middle = body.position + Vec2{0, 0.01F * static_cast<float>(paths.size())};
    paths.push_back({Hazard::Kind::path, {middle, {1, 0}, {3, 8}}});
  }
  ASSERT_EQ(paths.size(), walkers);
  for (Tick tick = 0; tick < 3 * ticks_per_second; ++tick) {
    world.population.steer_everyone();
    world.population.mailboxes().hazards = paths;
    world.population.move();
  }
  for (const Body& body : world.bodies()) {
    EXPECT_GT(std::abs(paths[body.id.value].area.to_local(body.position).y), 1) << body.id.value;
  }
}

}  // namespace
}  // namespace throng::agentlib
