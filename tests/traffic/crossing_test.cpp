// How vehicles and people get past each other.

#include "tests/traffic/roads.h"

namespace throng::traffic {
namespace {

using testing::IsEmpty;

/// A street from west to east, with a path over it at each x.
MapSketch crossed_street(const std::vector<float>& crossings, const std::string& tags) {
  MapSketch sketch;
  Line street{{-250, 0}};
  for (const float x : crossings) {
    street.push_back({x, 0});
  }
  street.push_back({250, 0});
  sketch.line(street, "highway=secondary,maxspeed=40");
  for (const float x : crossings) {
    sketch.line({{x, -40}, {x, -5}}, "highway=footway,width=6")
        .line({{x, 5}, {x, 40}}, "highway=footway,width=6");
    sketch.line({{x, -5}, {x, 0}, {x, 5}}, "highway=footway,footway=crossing," + tags);
  }
  return sketch;
}

/// Crowds that come from both sides at that many people a second, and cross at x = 0.
std::string two_streams(float rate, int people) {
  std::string text;
  for (const int side : {-1, 1}) {
    text += fmt::format(
        "[[crowd]]\npeople = {}\nrate = {}\ngoal = [0, {}]\non_arrival = 'leave'\narea = {}\n",
        people, rate, side * 25, tests::wkt_box(-2.5, -side * 34, 2.5, -side * 39));
  }
  return text;
}

TEST(Crossings, CrowdsOnBothKerbsAndAStreamOfCarsBothKeepMoving) {
  for (const std::string tags : {"crossing=zebra", "crossing=unmarked"}) {
    SCOPED_TRACE(tags);
    Scene scene("[run]\ncars = 30\n" + two_streams(0.5F, 400), compiled(crossed_street({0}, tags)));
    TrafficAudit audit;
    audit.run(scene, minute);
    for (int round = 0; round < 8; ++round) {
      const std::uint64_t arrived = scene.crowds.trips().arrived;
      int cars = 0;
      follow_vehicles(scene, audit, minute, [&](const Vehicle&, Vec2 from, Vec2 to) {
        cars += from.x * to.x < 0 ? 1 : 0;
      });
      EXPECT_GE(cars, 8) << "in minute " << round;
      EXPECT_GE(scene.crowds.trips().arrived - arrived, 30) << "in minute " << round;
    }
    EXPECT_GT(scene.crowds.trips().arrived,
              0.85 * static_cast<double>(scene.crowds.trips().started));
    EXPECT_THAT(audit.collisions, IsEmpty());
    EXPECT_THAT(audit.jolts, IsEmpty());
    EXPECT_THAT(scene.events_of("stuck"), IsEmpty());
  }
}

TEST(Crossings, CarsYieldAtAZebraAndPeopleWaitForAGapElsewhere) {
  const auto waiting_at = [](const std::string& tags) {
    Scene scene("[run]\ncars = 16\n" + two_streams(0.05F, 25), compiled(crossed_street({0}, tags)));
    TrafficAudit audit;
    std::ptrdiff_t waiting = 0;
    audit.run_until(
        scene,
        [&] {
          waiting += std::ranges::count(scene.bodies(), 0.0F, &agentlib::Body::pace);
          return false;
        },
        9 * minute);
    EXPECT_THAT(audit.collisions, IsEmpty());
    return seconds_of(static_cast<Tick>(waiting)) / 50;
  };
  EXPECT_LT(waiting_at("crossing=zebra"), 1.5);
  EXPECT_GT(waiting_at("crossing=unmarked"), 3);
}

TEST(Crossings, VehiclesObeyTheLightThatPeopleDo) {
  Scene scene("[run]\ncars = 20\n" + two_streams(0.1F, 30),
              compiled(crossed_street({0}, "crossing=traffic_signals")));
  TrafficAudit audit;
  audit.run(scene, minute / 4);
  int passed = 0;
  follow_vehicles(scene, audit, 6 * minute, [&](const Vehicle&, Vec2 from, Vec2 to) {
    if (from.x * to.x >= 0) return;
    ++passed;
    EXPECT_EQ(scene.value_of("traffic light 1"), "red") << "at tick " << scene.tick;
  });
  EXPECT_GT(passed, 80);
  EXPECT_EQ(scene.crowds.trips().arrived, 60);
  EXPECT_THAT(audit.collisions, IsEmpty());
  EXPECT_THAT(audit.jolts, IsEmpty());
}

TEST(Crossings, TwoSignalsEightMetresApartDoNotTrapABus) {
  MapSketch sketch = crossed_street({0, 8}, "crossing=traffic_signals");
  const city::City city =
      compiled(add_route(sketch, 1, {{"West", {-150, -5}}, {"East", {150, -5}}}, "7", 3));
  for (const int offset : {0, 15, 30, 45}) {
    SCOPED_TRACE(offset);
    Scene scene("[run]\ncars = 8\n" + two_streams(0.2F, 100), city);
    scene.say("set the offset of object \"traffic light 1\" to 0");
    scene.say(fmt::format("set the offset of object \"traffic light 2\" to {}", offset));
    TrafficAudit audit;
    int buses = 0;
    follow_vehicles(scene, audit, 12 * minute, [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
      if (vehicle.kind == Traveller::bus && from.x < 20 && to.x >= 20) ++buses;
    });
    EXPECT_GE(buses, 3);
    EXPECT_LT(audit.longest_stand, 2 * minute);
    EXPECT_EQ(scene.crowds.trips().arrived, 200);
    EXPECT_THAT(audit.collisions, IsEmpty());
  }
}

TEST(Crossings, CarsFollowOneThatWaitsForPeopleOnItsWayOutOfAJunction) {
  MapSketch sketch;
  sketch.line({{-250, 0}, {-11, 0}, {0, 0}, {250, 0}}, "highway=secondary,oneway=yes,lanes=1")
      .line({{-11, -250}, {-11, 0}, {-11, 250}}, "highway=secondary,lanes=4")
      .line({{0, -40}, {0, -5}}, "highway=footway,width=6")
      .line({{0, 5}, {0, 40}}, "highway=footway,width=6")
      .line({{0, -5}, {0, 0}, {0, 5}}, "highway=footway,footway=crossing,crossing=zebra");
  Scene scene("[run]\ncars = 24\n" + two_streams(0.5F, 200), compiled(sketch));
  const Streets& streets = scene.crowds.traffic().streets();
  const auto is_inside = [](const Vehicle& car) {
    return car.at > car.claimed.entry + 1 && car.at < car.claimed.exit;
  };
  // One that has stood at the crossing for longer than its follower can have been in the junction.
  const auto has_followed = [&](VehicleId id) {
    const Vehicle* leader = streets.leader_of(id).vehicle;
    return is_inside(streets[id]) && !streets[id].stands() && leader != nullptr &&
           is_inside(*leader) && leader->hindrance == Hindrance::crossing &&
           scene.tick > leader->moved_at + 5 * ticks_per_second;
  };
  TrafficAudit audit;
  EXPECT_TRUE(audit.run_until(
      scene, [&] { return std::ranges::any_of(streets.on_the_road(), has_followed); }, 6 * minute));
  audit.run(scene, 3 * minute);
  EXPECT_LT(audit.longest_stand, 2 * minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Crossings, PeopleWalkRoundABusThatStandsOnTheirCrossing) {
  MapSketch sketch = crossed_street({0, 8}, "crossing=traffic_signals");
  Scene scene("[run]",
              compiled(add_route(sketch, 1, {{"West", {-150, -5}}, {"East", {150, -5}}}, "7", 2)));
  scene.say("set the mode of object \"traffic light 1\" to red");
  scene.say("set the mode of object \"traffic light 2\" to green");
  TrafficAudit audit;
  const auto is_blocked = [&] {
    return std::ranges::any_of(vehicles_in(scene), [&](const Vehicle* bus) {
      return bus->speed == 0 && hull_of(scene, *bus).grown(-0.5F).contains({0, -1.6F});
    });
  };
  ASSERT_TRUE(audit.run_until(scene, is_blocked, 5 * minute));
  scene.say("set the mode of object \"traffic light 1\" to green");
  scene.say("create group G of 4 at 0, -15");
  scene.say("group G: go to 0, 20");
  EXPECT_TRUE(audit.run_until(scene, [&] { return scene.crowds.trips().arrived == 4; }, minute));
  EXPECT_TRUE(is_blocked());
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Crossings, OnASharedStreetPeopleStepAside) {
  Scene scene(
      "[run]\ncars = 6\n[[crowd]]\npeople = 60\narea = " + tests::wkt_box(-30, -2.5, 30, 2.5),
      compiled(MapSketch().line({{-150, 0}, {150, 0}}, "highway=living_street,width=8")));
  TrafficAudit audit;
  int passed = 0;
  follow_vehicles(scene, audit, 8 * minute,
                  [&](const Vehicle&, Vec2 from, Vec2 to) { passed += from.x * to.x < 0 ? 1 : 0; });
  EXPECT_GT(passed, 15);
  EXPECT_LT(audit.longest_stand, minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

}  // namespace
}  // namespace throng::traffic
