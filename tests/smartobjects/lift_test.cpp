#include "tests/support/map_sketch.h"
#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

/// The example's tower, with so many going up from the lobby to `top` and down from there.
std::string tower_with(int up, int down, const std::string& rest = "") {
  const std::string lobby = wkt_box(2, -12, 22, -2);
  const std::string terrace = wkt_box(4, 2, 20, 5);
  std::string text = fmt::format(
      "[city]\nmap = '{}'\n[[place]]\nname = 'top'\nlevel = 2\narea = {}\n[[place]]\nname = "
      "'bottom'\narea = {}\n[[crowd]]\nname = 'up'\npeople = {}\narea = {}\ngoal = 'top'\n{}\n",
      (source_directory() / "examples/lift.obj").string(), terrace, lobby, up, lobby, rest);
  if (down > 0)
    text +=
        fmt::format("[[crowd]]\npeople = {}\nlevel = 2\narea = {}\ngoal = 'bottom'", down, terrace);
  return text;
}

std::size_t count_between_floors(const TestWorld& world) {
  return std::ranges::count_if(world.bodies(), [](const agentlib::Body& body) {
    return std::abs(std::remainder(body.z, 4.0F)) > 0.01F;
  });
}

TEST(Lift, OnlyTheFirstToComePressesAndRidersMoveWithTheCabin) {
  TestWorld world(tower_with(4, 0, "group_size = 4"));
  ASSERT_TRUE(world.step_until([&] { return count_between_floors(world) > 0; }, 600));
  EXPECT_THAT(world.events_of("pressed"), SizeIs(1));
  const smartobjects::Object& lift = world.object("Lift");
  const smartobjects::Kind& kind = world.objects.store().kinds[lift.kind];
  while (count_between_floors(world) > 0) {
    const float cabin = smartobjects::transform_of_part(lift, kind, 0, {}, world.tick)({}).z;
    for (const agentlib::Body& body : world.bodies()) {
      ASSERT_NEAR(body.z, cabin, 0.001F);
    }
    world.step();
  }
  EXPECT_TRUE(step_until_all_arrive(world, 400));
}

TEST(Lift, IsNeverOverCapacityAndTakesEverybodyWhateverTheSeed) {
  for (int seed = 1; seed <= 6; ++seed) {
    TestWorld world(
        fmt::format("[run]\nseed = {}\n", seed) +
        tower_with(24, 12, "group_size = [1, 2, 3]\nmix = {adult = 8, child = 1, wheelchair = 1}"));
    std::size_t fullest = 0;
    const auto is_over = [&] {
      fullest = std::max(fullest, count_between_floors(world));
      return world.crowds.trips().arrived == 36;
    };
    EXPECT_TRUE(world.step_until(is_over, 4000)) << "seed " << seed;
    EXPECT_EQ(fullest, 6) << "seed " << seed;
    EXPECT_THAT(world.events_of("alighted"), SizeIs(36)) << "seed " << seed;
    EXPECT_THAT(world.events_of("stuck"), IsEmpty()) << "seed " << seed;
  }
}

TEST(Lift, GoesOnAlikeFromACheckpointAtAnyMoment) {
  const std::string scenario = tower_with(8, 3);
  TestWorld world(scenario);
  expect_to_survive_checkpoints(scenario, world, 800, 23);
  EXPECT_GT(world.events_of("alighted").size(), 5);
}

TEST(Lift, SomebodyWhoIsCalledAwayMidRideIsSetDownAtAFloor) {
  TestWorld world(tower_with(2, 0, "group_size = 2"));
  ASSERT_TRUE(world.step_until([&] { return world.bodies()[0].z > 3; }, 600));
  world.say("person 0: go to bottom");
  ASSERT_TRUE(world.step_until([&] { return world.bodies()[0].z > 7.9F; }, 100));
  EXPECT_TRUE(world.step_until([&] { return world.positions()[0].y < -2; }, 900));
  EXPECT_EQ(world.bodies()[0].level, 0);
  EXPECT_EQ(world.bodies()[1].level, 2);
}

TEST(Lift, RidersWhoAreHaltedStepOutOfIt) {
  TestWorld world(tower_with(6, 0, "group_size = 6"));
  ASSERT_TRUE(world.step_until([&] { return world.bodies()[0].z > 3; }, 600));
  world.say("crowd up: halt");
  world.step(200);
  EXPECT_LT(bounds_of(world.positions()).high.y, 9.7F);
  EXPECT_THAT(world.objects.plans().users_of({0}), IsEmpty());
}

TEST(Lift, TakesNobodyWhoseFloorItDoesNotServe) {
  TestWorld world(tower_with(3, 0));
  world.say("remove object Lift");
  world.say("place a lift at 12, 10.8 heading 270 with floors = [0, 1]");
  world.step(900);
  EXPECT_THAT(world.events_of("boarded"), IsEmpty());
  EXPECT_THAT(world.events_of("blocked"), SizeIs(3));
}

TEST(Lift, RoutesUseItOnlyWhileItIsThere) {
  TestWorld world(tower_with(1, 0));
  ASSERT_TRUE(world.step_until([&] { return world.bodies()[0].z > 3; }, 600));
  world.say("remove object Lift");
  EXPECT_TRUE(world.step_until([&] { return !world.events_of("blocked").empty(); }, 300));
  EXPECT_EQ(world.bodies()[0].level, 1);

  world.say("place a lift at 6, 10 heading 270");
  EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 1; }, 900));
  EXPECT_EQ(world.bodies()[0].level, 2);
}

TEST(Lift, OnAMapJoinsAWayToABridge) {
  city::MapSketch sketch;
  sketch.line({{-100, 0}, {0, 0}}, "highway=footway")
      .line({{0, 0}, {100, 0}}, "highway=footway,bridge=yes")
      .point({0, 0}, "highway=elevator");
  TestWorld world("[run]\ntown = 3", city::import_map_xml(sketch.xml(), "Sketch").city);
  world.say("create group G of 3 at -20, 0");
  world.say("group G: go to 20, 0 on level 1");
  EXPECT_TRUE(step_until_all_arrive(world, 900));
  EXPECT_THAT(world.events_of("boarded"), SizeIs(3));
  EXPECT_FLOAT_EQ(world.bodies()[0].z, 4.5F);
}

}  // namespace
}  // namespace throng::tests
