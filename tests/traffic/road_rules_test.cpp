// Routes under rules that change with the time, and vehicles in the tight spots that rules make.

#include "city/routing/road_router.h"
#include "tests/traffic/roads.h"

namespace throng::traffic {
namespace {

using testing::IsEmpty;

/// A street with those tags on its middle part, and a bypass 100 m to the north of that part.
MapSketch bypassed_street(const std::string& tags) {
  MapSketch sketch;
  return sketch.line({{-250, 0}, {-60, 0}}, "highway=residential")
      .line({{-60, 0}, {0, 0}, {60, 0}}, "highway=residential," + tags)
      .line({{60, 0}, {250, 0}}, "highway=residential")
      .line({{-60, 0}, {-60, 100}, {60, 100}, {60, 0}}, "highway=residential");
}

bool takes_bypass(const city::RoadRouter& router, TravelMode mode, Vec2 from, Vec2 to) {
  const city::RouteAnswer answer = router.route(mode, {from}, std::array{to}, 1).answer;
  EXPECT_EQ(answer.failure, "");
  return std::ranges::any_of(answer.route.waypoints,
                             [](const city::Waypoint& at) { return at.point.y > 50; });
}

TEST(RoadRules, ARouteFollowsTheClockAndTheMode) {
  const city::Atlas atlas(
      compile_sketch(bypassed_street("motor_vehicle:conditional=no @ (01:00-02:00)")));
  city::RoadRouter router(atlas);
  for (const Tick minutes : {0U, 59U, 60U, 119U, 120U, 70U}) {
    router.set_time(minutes * minute);
    EXPECT_EQ(takes_bypass(router, TravelMode::car, {-250, 0}, {250, 0}), minutes / 60 == 1);
    EXPECT_FALSE(takes_bypass(router, TravelMode::bicycle, {-250, 0}, {250, 0}));
  }
  EXPECT_FALSE(takes_bypass(router, TravelMode::car, {0, 0}, {250, 0})) << "it may drive out";
}

TEST(RoadRules, ARouteEntersAStreetForAccessOnlyToEndThere) {
  const city::Atlas atlas(compile_sketch(bypassed_street("access=destination")));
  const city::RoadRouter router(atlas);
  EXPECT_TRUE(takes_bypass(router, TravelMode::car, {-250, 0}, {250, 0}));
  EXPECT_FALSE(takes_bypass(router, TravelMode::car, {-250, 0}, {0, 0}));
  EXPECT_FALSE(takes_bypass(router, TravelMode::car, {0, 0}, {-250, 0}));
}

/// Crowds a main road and a side street with cars, bicycles and buses. Buses turn at its end.
void expect_safe_flow(const std::string& street_tags, const std::string& end_tags,
                      city::DrivingSide side) {
  SCOPED_TRACE(street_tags + " " + end_tags);
  const float kerb = side == city::DrivingSide::right ? 5 : -5;
  MapSketch sketch;
  sketch.line({{-250, 0}, {0, 0}, {250, 0}}, "highway=tertiary")
      .line({{0, 0}, {0, 60}}, "highway=residential")
      .line({{0, 60}, {0, 100}}, "highway=residential," + street_tags)
      .line({{0, 100}, {0, 180}, {0, 240}}, "highway=residential")
      .point({0, 180}, end_tags);
  city::City city = compile_sketch(add_bus_route(
      sketch, 1, {{"West", {-150, -kerb}}, {"End", {kerb, 140}}, {"East", {150, -kerb}}}));
  city.driving_side = side;
  TestWorld world("[run]\ncars = 14\nbicycles = 4", city);
  TrafficAudit audit;
  int buses_back = 0;
  for_each_vehicle_step(world, audit, 12 * minute, [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
    if (vehicle.kind == bus_kind && from.y > 30 && to.y <= 30) ++buses_back;
  });
  EXPECT_GE(buses_back, 2);
  EXPECT_LT(audit.longest_stand, 2 * minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
  EXPECT_THAT(audit.excessive_brakings, IsEmpty());
}

TEST(RoadRules, VehiclesThatTurnRoundOrShareOneLaneNeverTouch) {
  expect_safe_flow("oneway=alternating", "highway=turning_circle", city::DrivingSide::right);
  expect_safe_flow("lanes=2", "barrier=bollard", city::DrivingSide::right);
  expect_safe_flow("lanes=1,bridge=yes", "highway=mini_roundabout", city::DrivingSide::left);
}

}  // namespace
}  // namespace throng::traffic
