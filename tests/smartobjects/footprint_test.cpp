// Footprints as obstacles, and gates, across checkpoints and ranks.

#include "agentlib/groups/queue_layout.h"
#include "tests/support/map_sketch.h"
#include "tests/support/object_test_world.h"

namespace throng::tests {
namespace {

bool is_obstacle(const TestWorld& world, Vec2 point) {
  const bool in_world = world.atlas.overlay().has(city::CityEdit::Kind::obstacle, {point});
  EXPECT_EQ(world.city.atlas().overlay().has(city::CityEdit::Kind::obstacle, {point}), in_world);
  return in_world;
}

TEST(Footprints, OfAMapAreObstaclesExceptWhereTheyWouldBlockAWayOrADoor) {
  city::MapSketch sketch;
  sketch.line(city::east_west, "highway=footway,width=1.5")
      .point({0, 0}, "amenity=bench")
      .line({{-60, -10}, {-60, 0}, {-60, 10}}, "highway=footway")
      .box({{-80, -10}, {-40, 10}}, "highway=pedestrian,area=yes")
      .point({-50, 4}, "amenity=bench")
      .line({{-75, 10}, {-70, 10}, {-65, 10}, {-65, 20}, {-75, 20}, {-75, 10}},
            "building=yes,shop=bakery")
      .point({-70, 10}, "entrance=main")
      .point({-70, 9.4F}, "amenity=bench");
  TestWorld world("[run]\ntown = 3", city::import_map_xml(sketch.xml(), "Sketch").city);
  world.step(10);
  std::map<long, bool> by_x;
  for (const city::Prop& prop : world.atlas.city().props) {
    by_x[std::lround(prop.position.point.x)] = is_obstacle(world, prop.position.point);
  }
  EXPECT_EQ(by_x, (std::map<long, bool>{{-70, false}, {-50, true}, {0, false}}));
  world.say("create group G of 1 at 10, 0");
  world.say("group G: go to the bakery");
  EXPECT_TRUE(step_until_all_arrive(world, 900));
}

TEST(Footprints, OnADoorstepOrAGoalLeaveThemReachable) {
  TestWorld world("[run]\ntown = 3");
  const Vec2 doorstep =
      world.atlas.meeting_point(world.atlas.place_names().find("museum").front()).point;
  const city::Origin& origin = world.atlas.city().origin;
  const std::string at =
      fmt::format("{:.2f}, {:.2f}", origin.x + doorstep.x, origin.y + doorstep.y);
  world.say("place a bench at " + at);
  world.step(20);
  ASSERT_TRUE(is_obstacle(world, doorstep));
  world.say("create group G of 1 at the supermarket");
  world.say("create group H of 1 at the supermarket");
  world.say("group G: go to the museum");
  world.say("group H: go to " + at);
  EXPECT_TRUE(step_until_all_arrive(world, 4000));
}

TEST(Footprints, FollowAChangeOfSizeAndGoWithTheirObject) {
  TestWorld world(yard_scenario(object_in_middle("bench")));
  const Vec2 middle = world.object("it").position.point;
  world.say("set the length of object it to 8");
  world.step(20);
  EXPECT_TRUE(is_obstacle(world, middle + Vec2{0, 3.5F}));
  EXPECT_TRUE(world.atlas.is_in_sight({middle - Vec2{2, 0}, middle + Vec2{2, 0}}, ground_level));
  world.say("remove object it");
  world.step(20);
  EXPECT_FALSE(is_obstacle(world, middle));
}

TEST(Gates, LeaveTheirLaneOpenOnAMapAtAnyAngle) {
  city::MapSketch sketch;
  sketch.line({{-20, -20}, {20, 20}}, "highway=footway,width=3");
  TestWorld world("[run]\ntown = 3", city::import_map_xml(sketch.xml(), "Sketch").city);
  world.say("place a turnstile named it at 0, 0 heading 45 with width = 5");
  world.step(20);
  world.say("create group G of 2 at -7, -7");
  world.say("group G: go to 7, 7");
  EXPECT_TRUE(step_until_all_arrive(world, 400));
  EXPECT_EQ(world.object("it").uses, 2);
}

TEST(Gates, AndQueuesGoOnAlikeFromACheckpointAndOnTwoRanks) {
  const std::string scenario = walled_yard_scenario(
      2, object_in_middle("turnstile") + crowd_crossing_to("east", 15) +
             crowd_crossing_to("west", 15) +
             "[[object]]\nkind = 'kiosk'\nat = [8, 17]\n[[crowd]]\npeople = 14\narea = " +
             wkt_box(10, 14, 16, 20) + "\ngoal = {}\non_arrival = 'use'\nobject = 'food'");
  TestWorld world(scenario);
  expect_to_survive_checkpoints(scenario, world, 400, 100);
  TestWorld spread(scenario, 2);
  spread.step(400);
  EXPECT_EQ(spread.positions(), world.positions());
}

TEST(QueueLayout, KeepsOffCrossingsAndDoorstepsAndOnlyGrowsAtItsEnd) {
  const city::Atlas& atlas = town();
  const city::City& streets = atlas.city();
  const auto is_crossing = [&](Vec2 point) {
    return streets.areas[atlas.area_at({point})].kind == city::AreaKind::crossing;
  };
  for (std::size_t index = 0; index < streets.spawn_points.size();
       index += streets.spawn_points.size() / 6) {
    const Position head{streets.spawn_points[index].point};
    const std::vector<Vec2> spots = agentlib::lay_out_queue(head, {1, 0}, 0.7F, 120, atlas);
    ASSERT_EQ(spots.size(), 120);
    EXPECT_TRUE(std::ranges::equal(agentlib::lay_out_queue(head, {1, 0}, 0.7F, 30, atlas),
                                   std::span(spots).first(30)));
    for (const Vec2 spot : std::span(spots).subspan(1)) {
      EXPECT_FALSE(is_crossing(spot));
      EXPECT_TRUE(std::ranges::none_of(streets.entrances, [&](const city::Entrance& entrance) {
        return distance(entrance.doorstep, spot) < 1 && distance(entrance.doorstep, head.point) > 2;
      }));
    }
  }
}

}  // namespace
}  // namespace throng::tests
