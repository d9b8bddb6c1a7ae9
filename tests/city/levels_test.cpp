#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/test_world.h"

namespace throng::city {
namespace {

/// A footbridge with steps, from south to north over a path that runs east.
MapSketch footbridge() {
  MapSketch sketch;
  return sketch.line({{-60, 0}, {60, 0}}, "highway=footway")
      .line({{0, -60}, {0, -25}}, "highway=footway")
      .line({{0, -25}, {0, -15}}, "highway=steps")
      .line({{0, -15}, {0, 15}}, "highway=footway,bridge=yes,layer=1")
      .line({{0, 15}, {0, 25}}, "highway=steps")
      .line({{0, 25}, {0, 60}}, "highway=footway")
      .point({0, 58}, "amenity=cafe")
      .point({0, -58}, "amenity=bar")
      .point({58, 0}, "amenity=pub");
}

TEST(Levels, ABridgeIsJoinedOnlyAtItsEnds) {
  const SketchedCity city(footbridge());
  EXPECT_TRUE(city.is_walkable({0, 10}, 1));
  EXPECT_FALSE(city.is_walkable({0, 10}));
  EXPECT_EQ(city.atlas.height_at({{0, 0}, 1}), 4.5);
  EXPECT_NEAR(city.atlas.height_at({{0, -20}, 1}), 2.4, 0.5);
  EXPECT_THAT(city.kinds_along(city.route({0, -50}, "cafe").route),
              testing::ElementsAre("footway", "steps", "footway", "steps", "footway"));
  EXPECT_THAT(city.route({-50, 0}, "cafe").failure, testing::HasSubstr("no way on foot"));
  EXPECT_THAT(city.route({0, -50}, "cafe", "step free").failure,
              testing::HasSubstr("no way on foot"));
}

TEST(Levels, AnAvatarIsSteeredOverABridge) {
  tests::TestWorld world("[[crowd]]\npositions = [[0, -40]]",
                         import_map_xml(footbridge().xml(), "").city);
  world.say("person 0: steer 0, 1.5");
  ASSERT_TRUE(world.step_until([&] { return world.positions()[0].y > 0; }, 600));
  EXPECT_EQ(world.bodies().at(0).z, 4.5);
  ASSERT_TRUE(world.step_until([&] { return world.positions()[0].y > 40; }, 600));
  EXPECT_EQ(world.bodies().at(0).z, 0);
}

TEST(Levels, PeopleOnABridgeNeitherAvoidNorMeetThoseBelow) {
  const std::string below = "[[crowd]]\npositions = [[-54, 0]]\ngoal = 'pub'\n";
  const std::string above =
      "[[crowd]]\npeople = 30\ngoal = 'cafe'\non_arrival = 'leave'\narea = " +
      tests::wkt_box(-1, -59, 1, -30) +
      "\n[[crowd]]\npeople = 30\ngoal = 'bar'\non_arrival = 'leave'\narea = " +
      tests::wkt_box(-1, 30, 1, 59);
  const City compiled = import_map_xml(footbridge().xml(), "").city;
  tests::TestWorld alone(below, compiled);
  tests::TestWorld together(below + above, compiled);
  bool has_passed_under = false;
  for (int tick = 0; tick < 2100; ++tick) {
    alone.step();
    together.step();
    const std::vector<agentlib::Body> bodies = together.bodies();
    ASSERT_EQ(bodies[0].position, alone.positions()[0]);
    for (const agentlib::Body& body : bodies) {
      ASSERT_TRUE(compiled.is_walkable({body.position, body.level}));
      has_passed_under =
          has_passed_under || (body.z > 4 && distance(body.position, bodies[0].position) < 1.5F);
    }
  }
  EXPECT_TRUE(has_passed_under);
  EXPECT_EQ(together.crowds.trips().arrived, 61);
}

TEST(Levels, ARoadsSidewalksCarryOnOverABridgeAndThroughATunnel) {
  for (const char* tags :
       {"highway=primary,bridge=yes", "highway=primary,tunnel=yes,sidewalk=both"}) {
    const SketchedCity city(MapSketch()
                                .line({{-100, 0}, {-30, 0}}, "highway=primary")
                                .line({{-30, 0}, {30, 0}}, tags)
                                .line({{30, 0}, {100, 0}}, "highway=primary")
                                .point({80, 5}, "amenity=cafe"));
    EXPECT_NEAR(city.route({-80, 4.5F}, "cafe").route.length(), 158, 4) << tags;
    EXPECT_FALSE(city.is_walkable({-25.5F, 0}))
        << "the sidewalk must not close round the end of the road";
  }
}

}  // namespace
}  // namespace throng::city
