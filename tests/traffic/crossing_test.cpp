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
    const bool is_zebra = tags == "crossing=zebra";
    TestWorld world("[run]\ncars = 30\n" + two_streams(0.5F, 400),
                    compile_sketch(crossed_street({0}, tags)));
    TrafficAudit audit;
    audit.run(world, minute);
    for (int round = 0; round < 8; ++round) {
      const std::uint64_t arrived = world.crowds.trips().arrived;
      int cars = 0;
      for_each_vehicle_step(world, audit, minute, [&](const Vehicle&, Vec2 from, Vec2 to) {
        cars += from.x * to.x < 0 ? 1 : 0;
      });
      EXPECT_GE(cars, 8) << "in minute " << round;
      EXPECT_GE(world.crowds.trips().arrived - arrived, is_zebra ? 30 : 10)
          << "in minute " << round;
    }
    EXPECT_GT(world.crowds.trips().arrived,
              (is_zebra ? 0.85 : 0.75) * static_cast<double>(world.crowds.trips().started));
    EXPECT_THAT(audit.collisions, IsEmpty());
    EXPECT_THAT(audit.excessive_brakings, IsEmpty());
    EXPECT_THAT(world.events_of("stuck"), IsEmpty());
  }
}

TEST(Crossings, CarsYieldAtAZebraAndPeopleWaitForAGapElsewhere) {
  const auto waiting_at = [](const std::string& tags) {
    TestWorld world("[run]\ncars = 16\n" + two_streams(0.05F, 25),
                    compile_sketch(crossed_street({0}, tags)));
    TrafficAudit audit;
    std::ptrdiff_t waiting = 0;
    audit.run_until(
        world,
        [&] {
          waiting += std::ranges::count(world.bodies(), 0.0F, &agentlib::Body::desired_speed);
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
  TestWorld world("[run]\ncars = 20\n" + two_streams(0.1F, 30),
                  compile_sketch(crossed_street({0}, "crossing=traffic_signals")));
  TrafficAudit audit;
  audit.run(world, minute / 4);
  int passed = 0;
  for_each_vehicle_step(world, audit, 6 * minute, [&](const Vehicle&, Vec2 from, Vec2 to) {
    if (from.x * to.x >= 0) return;
    ++passed;
    EXPECT_EQ(world.value_of("traffic light 1"), "red") << "at tick " << world.tick;
  });
  EXPECT_GT(passed, 80);
  EXPECT_EQ(world.crowds.trips().arrived, 60);
  EXPECT_THAT(audit.collisions, IsEmpty());
  EXPECT_THAT(audit.excessive_brakings, IsEmpty());
}

TEST(Crossings, TwoSignalsEightMetresApartDoNotTrapABus) {
  MapSketch sketch = crossed_street({0, 8}, "crossing=traffic_signals");
  const city::City city =
      compile_sketch(add_bus_route(sketch, 1, {{"West", {-150, -5}}, {"East", {150, -5}}}, "7", 3));
  for (const int offset : {0, 15, 30, 45}) {
    SCOPED_TRACE(offset);
    TestWorld world("[run]\ncars = 8\n" + two_streams(0.2F, 100), city);
    world.say("set the offset of object \"traffic light 1\" to 0");
    world.say(fmt::format("set the offset of object \"traffic light 2\" to {}", offset));
    TrafficAudit audit;
    int buses = 0;
    for_each_vehicle_step(world, audit, 12 * minute,
                          [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
                            if (vehicle.kind == bus_kind && from.x < 20 && to.x >= 20) ++buses;
                          });
    EXPECT_GE(buses, 3);
    EXPECT_LT(audit.longest_stand, 2 * minute);
    EXPECT_EQ(world.crowds.trips().arrived, 200);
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
  TestWorld world("[run]\ncars = 24\n" + two_streams(0.5F, 200), compile_sketch(sketch));
  const Streets& streets = world.crowds.traffic().streets();
  const auto is_inside = [](const Vehicle& car) {
    return car.offset > car.reserved.entry + 1 && car.offset < car.reserved.exit;
  };
  // One that has stood at the crossing for longer than its follower can have been in the junction.
  const auto has_followed = [&](VehicleId id) {
    const Vehicle* leader = streets.leader_of(id).vehicle;
    return is_inside(streets[id]) && !streets[id].is_stopped() && leader != nullptr &&
           is_inside(*leader) && leader->stop_reason == StopReason::crossing &&
           world.tick > leader->moved_at + 5 * ticks_per_second;
  };
  TrafficAudit audit;
  EXPECT_TRUE(audit.run_until(
      world, [&] { return std::ranges::any_of(streets.active(), has_followed); }, 6 * minute));
  audit.run(world, 3 * minute);
  EXPECT_LT(audit.longest_stand, 2 * minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Crossings, PeopleWalkRoundABusThatStandsOnTheirCrossing) {
  MapSketch sketch = crossed_street({0, 8}, "crossing=traffic_signals");
  TestWorld world("[run]", compile_sketch(add_bus_route(
                               sketch, 1, {{"West", {-150, -5}}, {"East", {150, -5}}}, "7", 2)));
  world.say("set the mode of object \"traffic light 1\" to red");
  world.say("set the mode of object \"traffic light 2\" to green");
  TrafficAudit audit;
  const auto is_blocked = [&] {
    return std::ranges::any_of(vehicles_in(world), [&](const Vehicle* bus) {
      return bus->speed == 0 && hull_of(world, *bus).grown(-0.5F).contains({0, -1.6F});
    });
  };
  ASSERT_TRUE(audit.run_until(world, is_blocked, 5 * minute));
  world.say("set the mode of object \"traffic light 1\" to green");
  world.say("create group G of 4 at 0, -15");
  world.say("group G: go to 0, 20");
  EXPECT_TRUE(audit.run_until(world, [&] { return world.crowds.trips().arrived == 4; }, minute));
  EXPECT_TRUE(is_blocked());
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Crossings, OnASharedStreetPeopleStepAside) {
  TestWorld world(
      "[run]\ncars = 6\n[[crowd]]\npeople = 60\narea = " + tests::wkt_box(-30, -2.5, 30, 2.5),
      compile_sketch(MapSketch().line({{-150, 0}, {150, 0}}, "highway=living_street,width=8")));
  TrafficAudit audit;
  int passed = 0;
  for_each_vehicle_step(world, audit, 8 * minute, [&](const Vehicle&, Vec2 from, Vec2 to) {
    passed += from.x * to.x < 0 ? 1 : 0;
  });
  EXPECT_GT(passed, 15);
  EXPECT_LT(audit.longest_stand, minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

}  // namespace
}  // namespace throng::traffic
