// What vehicles make of the map, and of each other.

#include "crowd/traffic/driving/driver.h"
#include "tests/traffic/roads.h"

namespace throng::traffic {
namespace {

using testing::IsEmpty;

constexpr VehicleKind car_kind = city::vehicle_kind_with(&VehicleType::name, "car");
const Line long_street{{-250, 0}, {0, 0}, {250, 0}};
const Line cross_street{{0, -250}, {0, 0}, {0, 250}};

TEST(Driver, StressIsSilentAboveEightSecondsAndLoudestAtOne) {
  const auto at = [](float seconds) { return DriverInput{10, 10, infinity, {10 * seconds, 0, 2}}; };
  EXPECT_EQ(stress_demon(at(8.1F)).loudness, 0);
  EXPECT_NEAR(stress_demon(at(4.5F)).loudness, 0.5F, 1e-5);
  EXPECT_EQ(stress_demon(at(1)).loudness, 1);
  EXPECT_EQ(stress_demon({10, 10, infinity, {5, 10, 2}}).loudness, 0) << "it is not closing in";

  const VehicleType& car = vehicle_type_of(car_kind);
  EXPECT_EQ(acceleration_of(car, at(6)), proactive_demon(car, at(6)).acceleration);
  const DriverInput creeping{1, 14, infinity, {3.7F, 0, 0.5F}};
  EXPECT_GT(proactive_demon(car, creeping).acceleration, 0);
  EXPECT_LT(acceleration_of(car, creeping), 0) << "stress has taken the foot away";
}

TEST(Driver, FollowsAtTheModelsEquilibriumGap) {
  const VehicleType& car = vehicle_type_of(car_kind);
  const float gap =
      (car.standing_gap + 10 * car.time_gap) / std::sqrt(1 - square(square(10.0F / 14)));
  EXPECT_NEAR(acceleration_of(car, {10, 14, infinity, {gap, 10, car.standing_gap}}), 0, 1e-4);
}

TEST(Driving, KeepsToTheLimitTheSideAndTheDirection) {
  const city::City city = compile_sketch(MapSketch()
                                             .line(long_street, "highway=secondary,maxspeed=40")
                                             .line(cross_street, "highway=residential,oneway=yes"));
  for (const bool keeps_left : {false, true}) {
    city::City own = city;
    own.driving_side = keeps_left ? city::DrivingSide::left : city::DrivingSide::right;
    TestWorld world("[run]\ncars = 12", own);
    TrafficAudit audit;
    float fastest = 0;
    for_each_vehicle_step(world, audit, 4 * minute,
                          [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
                            fastest = std::max(fastest, vehicle.speed);
                            if (std::abs(to.y) > 20) {
                              ASSERT_GE(to.y, from.y);
                              ASSERT_LE(vehicle.speed, 30 / 3.6F);
                            } else if (std::abs(to.x) > 20 && from != to) {
                              ASSERT_EQ((to.x > from.x) == (to.y > 0), keeps_left);
                            }
                          });
    EXPECT_THAT(fastest * 3.6F, testing::AllOf(testing::Gt(36), testing::Le(40)));
    EXPECT_THAT(audit.collisions, IsEmpty());
    EXPECT_THAT(audit.excessive_brakings, IsEmpty());
  }
}

/// How often vehicles have gone from each arm of a crossroads to each other, such as `WN`.
std::map<std::string, int> turns_in(TestWorld& world, TrafficAudit& audit, Tick ticks) {
  std::map<std::uint32_t, char> arms;
  std::map<std::string, int> turns;
  for_each_vehicle_step(world, audit, ticks, [&](const Vehicle& vehicle, Vec2, Vec2 at) {
    if (length(at) < 30) return;
    const char arm =
        std::abs(at.x) > std::abs(at.y) ? (at.x > 0 ? 'E' : 'W') : (at.y > 0 ? 'N' : 'S');
    const char before = std::exchange(arms.try_emplace(vehicle.number, arm).first->second, arm);
    if (before != arm) ++turns[{before, arm}];
  });
  return turns;
}

TEST(Driving, ObeysTurnRestrictions) {
  MapSketch sketch;
  for (const Vec2 end : {Vec2{-150, 0}, {150, 0}, {0, -150}, {0, 150}}) {
    sketch.line({end, {0, 0}}, "highway=residential");
  }
  const auto restrict = [&](int from, int to, const char* wording) {
    sketch.raw(fmt::format(
        "<relation id='{0}'><member type='way' ref='{0}' role='from'/><member type='node' "
        "ref='{2}' "
        "role='via'/><member type='way' ref='{1}' role='to'/><tag k='type' v='restriction'/>"
        "<tag k='restriction' v='{3}'/></relation>",
        from, to, sketch.node_at({0, 0}), wording));
  };
  restrict(1, 4, "no_left_turn");
  restrict(3, 4, "only_straight_on");
  TestWorld world("[run]\ncars = 12", compile_sketch(sketch));
  TrafficAudit audit;
  EXPECT_THAT(
      turns_in(world, audit, 15 * minute),
      testing::UnorderedElementsAre(testing::Key("WE"), testing::Key("WS"), testing::Key("SN"),
                                    testing::Key("EW"), testing::Key("EN"), testing::Key("ES"),
                                    testing::Key("NS"), testing::Key("NE"), testing::Key("NW")));
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Driving, TheSideStreetGivesWayAndStillGetsThrough) {
  TestWorld world("[run]\ncars = 24",
                  compile_sketch(MapSketch()
                                     .line(long_street, "highway=primary,maxspeed=30")
                                     .line(cross_street, "highway=residential")));
  TrafficAudit audit;
  std::array<int, 2> standing{};
  std::array<int, 2> passed{};
  for_each_vehicle_step(world, audit, 15 * minute, [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
    const std::size_t is_side = std::abs(to.y) > std::abs(to.x) ? 1 : 0;
    if (vehicle.speed == 0 && length(to) < 100) ++standing.at(is_side);
    if (length(from) > 30 && length(to) <= 30) ++passed.at(is_side);
  });
  EXPECT_GT(passed[1], 60);
  EXPECT_GT(standing[1] / passed[1], 2 * standing[0] / passed[0]);
  EXPECT_LT(audit.longest_stand, minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Driving, ThoseOnARoundaboutGoBeforeThoseWhoEnterIt) {
  MapSketch sketch;
  Line ring;
  for (int step = 0; step <= 16; ++step) {
    ring.push_back(direction_of(static_cast<float>(step % 16) * 22.5F) * 22);
    if (step % 4 == 0 && step < 16) sketch.line({ring.back(), ring.back() * 9}, "highway=primary");
  }
  TestWorld world("[run]\ncars = 20",
                  compile_sketch(sketch.line(ring, "highway=tertiary,junction=roundabout")));
  TrafficAudit audit;
  std::array<int, 2> giving_way{};
  for_each_vehicle_step(world, audit, 8 * minute, [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
    if (length(to) < 22.5F) {
      ASSERT_GE(cross(from, to), -0.01F);
    }
    if (vehicle.speed == 0 && vehicle.stop_reason == StopReason::give_way)
      ++giving_way.at(length(to) < 23 ? 1 : 0);
  });
  EXPECT_GT(giving_way[0], 3 * giving_way[1] + 100);
  EXPECT_LT(audit.longest_stand, 2 * minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Driving, ARoundaboutOnWhichEachPlaceIsTakenStillTurns) {
  MapSketch sketch;
  Line ring;
  for (int step = 0; step <= 12; ++step) {
    ring.push_back(direction_of(static_cast<float>(step % 12) * 30) * 12);
    if (step % 3 == 1)
      sketch.line({ring.back() * 0.5F, ring.back(), ring.back() * 1.5F},
                  "highway=footway,footway=crossing,crossing=zebra");
  }
  // With no way out, it is sure to fill.
  sketch.line({{300, 0}, ring.front()}, "highway=tertiary,oneway=yes")
      .line(ring, "highway=tertiary,junction=roundabout");
  TestWorld world("[run]\ncars = 14", compile_sketch(sketch));
  TrafficAudit audit;
  audit.run(world, 5 * minute);
  float metres = 0;
  for_each_vehicle_step(world, audit, 2 * minute, [&](const Vehicle&, Vec2 from, Vec2 to) {
    metres += length(to) < 14 ? distance(from, to) : 0;
  });
  EXPECT_GT(metres, 100);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Driving, CarsTakeTurnsWhereAStreetCrossesItself) {
  TestWorld world("[run]\ncars = 14", compile_sketch(MapSketch().line(
                                          {{-200, 0}, {80, 0}, {80, 80}, {0, 80}, {0, -200}},
                                          "highway=residential,oneway=yes")));
  TrafficAudit audit;
  audit.run(world, 10 * minute);
  EXPECT_LT(audit.longest_stand, minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Driving, OncomingCarsGetPastEachOtherInTheBendsOfANarrowStreet) {
  MapSketch sketch;
  for (int street = 0; street < 8; ++street) {
    const Vec2 slant = direction_of(10.0F + 3.0F * static_cast<float>(street)) * 30;
    Line zigzag{{-150, 50.0F * static_cast<float>(street) - 200}};
    for (int bend = 0; bend < 10; ++bend) {
      zigzag.push_back(zigzag.back() + (bend % 2 == 0 ? slant : Vec2{30, 0}));
    }
    sketch.line(zigzag,
                fmt::format("highway=residential,sidewalk=no,width={}", 4 + 0.4 * (street % 4)));
  }
  TestWorld world("[run]\ncars = 80", compile_sketch(sketch));
  const Streets& streets = world.crowds.traffic().streets();
  int conflicts = 0;
  for (const TrackId track : streets.network.tracks()) {
    for (const Conflict& conflict : streets.conflicts.of(track, car_kind).all) {
      ++conflicts;
      EXPECT_TRUE(std::ranges::any_of(streets.conflicts.of(conflict.track, car_kind).contested,
                                      [&](Span span) {
                                        return span.from <= conflict.theirs.from &&
                                               conflict.theirs.to <= span.to;
                                      }))
          << "a car would be in the way where it is free to wait";
    }
  }
  EXPECT_GT(conflicts, 20);
  TrafficAudit audit;
  audit.run(world, 10 * minute);
  EXPECT_LT(audit.longest_stand, 2 * minute);
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Driving, ChangesLanesForItsTurn) {
  TestWorld world(
      "[run]\ncars = 14",
      compile_sketch(MapSketch()
                         .line({{-400, 0}, {0, 0}},
                               "highway=primary,oneway=yes,lanes=3,turn:lanes=left|through|right")
                         .line({{0, 0}, {400, 0}}, "highway=primary,oneway=yes,lanes=1")
                         .line({{0, 0}, {0, 100}}, "highway=residential,oneway=yes")
                         .line({{0, 0}, {0, -100}}, "highway=residential,oneway=yes")));
  TrafficAudit audit;
  std::map<std::uint32_t, std::array<float, 2>> lanes;
  int turns = 0;
  int changes = 0;
  int from_a_wrong_lane = 0;
  for_each_vehicle_step(world, audit, 10 * minute, [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
    if (to.x < -300) lanes.try_emplace(vehicle.number, std::array{to.y, to.y});
    if (!lanes.contains(vehicle.number)) return;
    auto& [first, last] = lanes[vehicle.number];
    if (from.x < -15 && to.x >= -15) last = to.y;
    if (length(from) >= 40 || length(to) < 40) return;
    ++turns;
    changes += std::abs(last - first) > 3 ? 1 : 0;
    from_a_wrong_lane += std::abs(last - 3.25F * unit(to).y) > 0.5F ? 1 : 0;
  });
  EXPECT_GT(turns, 50);
  EXPECT_GT(changes, turns / 3);
  EXPECT_LT(from_a_wrong_lane, turns / 20) << "that is for those who find no gap";
  EXPECT_THAT(audit.collisions, IsEmpty());
  EXPECT_THAT(audit.excessive_brakings, IsEmpty());
}

/// Two one-way streets, with a light at stop 45 m east of where they meet.
TestWorld blocked_street_and(const Line& other) {
  return TestWorld(
      "[run]\ncars = 20\n[[object]]\nkind = 'traffic_light'\nname = 'Gate'\nat = [45, 0]\nheading "
      "= 90\nsettings = {mode = 'green'}",
      compile_sketch(MapSketch()
                         .line(long_street, "highway=residential,oneway=yes")
                         .line(other, "highway=residential,oneway=yes")));
}

TEST(Driving, AQueueLeavesTheJunctionBehindItClear) {
  TestWorld world = blocked_street_and(cross_street);
  TrafficAudit audit;
  audit.run(world, minute / 4);
  int through = 0;
  for_each_vehicle_step(world, audit, 5 * minute, [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
    ASSERT_FALSE(from.x < 43 && to.x >= 43) << "it has passed the light";
    if (vehicle.speed == 0) {
      ASSERT_GT(hull_of(world, vehicle).distance_to({}), 2);
    }
    if (from.y < 20 && to.y >= 20) ++through;
  });
  EXPECT_GT(through, 15);
  EXPECT_GE(std::ranges::count_if(vehicles_in(world),
                                  [&](const Vehicle* vehicle) {
                                    return vehicle->speed == 0 &&
                                           hull_of(world, *vehicle).centre.x > 5;
                                  }),
            4);
}

TEST(Driving, AVehicleInheritsTheWaitOfThoseThatItBlocks) {
  TestWorld world = blocked_street_and({{0, -250}, {0, 0}});
  world.step(5 * minute);
  const Streets& streets = world.crowds.traffic().streets();
  WaitPriority priority(streets);
  priority.update(world.tick);
  const VehicleId first = std::ranges::max(
      streets.active(), {}, [&](VehicleId id) { return streets[id].wait_time(world.tick); });
  const Tick wait = streets[first].wait_time(world.tick);
  ASSERT_GT(wait, minute);
  int in_the_way = 0;
  for (const VehicleId id : streets.active()) {
    const Vec2 at = hull_of(world, streets[id]).centre;
    const bool is_in_the_way = at.x > 5 && at.x < 45;
    in_the_way += is_in_the_way ? 1 : 0;
    if (id == first) continue;
    EXPECT_EQ(priority.wait_of(id) == wait, is_in_the_way) << "at " << at.x << ", " << at.y;
    EXPECT_EQ(priority.outranks(first, id), !is_in_the_way) << "at " << at.x << ", " << at.y;
  }
  EXPECT_GE(in_the_way, 4);
}

TEST(Driving, NoRoomIsKeptForOneWhoseLightIsHeldAtStop) {
  const auto light = [](const char* name, const char* at, int heading, const char* mode) {
    return fmt::format(
        "[[object]]\nkind = 'traffic_light'\nname = '{}'\nat = [{}]\nheading = {}\n"
        "settings = {{mode = '{}'}}\n",
        name, at, heading, mode);
  };
  TestWorld world(
      "[run]\ncars = 40\n" + light("Gate", "45, 0", 90, "green") + light("Side", "0, -7", 0, "red"),
      compile_sketch(MapSketch()
                         .line(long_street, "highway=residential,oneway=yes")
                         .line({{0, -60}, {0, 0}}, "highway=residential,oneway=yes")));
  const auto is_starved_at_the_side = [&](const Vehicle* car) {
    return car->time_without_room(world.tick) > minute && hull_of(world, *car).centre.y < -5;
  };
  ASSERT_TRUE(world.step_until(
      [&] { return std::ranges::any_of(vehicles_in(world), is_starved_at_the_side); },
      10 * minute));
  world.say("set the mode of object Side to green");
  world.say("set the mode of object Gate to red");
  world.step(2 * minute);
  TrafficAudit audit;
  int through = 0;
  for_each_vehicle_step(world, audit, 4 * minute, [&](const Vehicle& car, Vec2 from, Vec2 to) {
    through += from.x < 20 && to.x >= 20 ? 1 : 0;
    ASSERT_FALSE(to.y > -5 && car.wait_time(world.tick) > minute / 6) << "at tick " << world.tick;
  });
  EXPECT_GT(through, 10);
}

TEST(Driving, BicyclesTakeTheCyclewayAndElseTheRoad) {
  TestWorld world(
      "[run]\nbicycles = 12\ncars = 6",
      compile_sketch(MapSketch()
                         .line({{-300, 0}, {-100, 0}, {100, 0}, {300, 0}}, "highway=residential")
                         .line({{-100, 0}, {-70, 12}, {70, 12}, {100, 0}}, "highway=cycleway")));
  TrafficAudit audit;
  std::map<std::pair<TravelMode, bool>, int> passes;
  for_each_vehicle_step(world, audit, 15 * minute, [&](const Vehicle& vehicle, Vec2 from, Vec2 to) {
    if (from.x * to.x < 0) ++passes[{vehicle.type().travel_mode, to.y > 6}];
  });
  EXPECT_EQ((passes[{TravelMode::car, true}]), 0);
  EXPECT_GT((passes[{TravelMode::bicycle, true}]), (passes[{TravelMode::bicycle, false}] + 10));
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Driving, GoesRoundAClosedStreet) {
  TestWorld world("[run]\ntown = 3\ncars = 30\nbuses = false", tests::town().city());
  world.say("close \"Baker Street\"");
  TrafficAudit audit;
  audit.run(world, 2 * minute);
  for_each_vehicle_step(world, audit, 2 * minute, [&](const Vehicle&, Vec2, Vec2 at) {
    ASSERT_FALSE(std::abs(at.y + 50) < 4 && std::abs(std::remainder(at.x - 50, 100)) > 15);
  });
  EXPECT_GT(vehicles_in(world).size(), 20);
}

TEST(Driving, ACityWithoutRoomSaysSo) {
  EXPECT_REFUSED(TestWorld("[run]\ncars = 5000",
                           compile_sketch(MapSketch().line(long_street, "highway=residential"))),
                 "have room for about");
  EXPECT_REFUSED(TestWorld("[run]\ncars = 1\n[city]\nwalkable = " + tests::wkt_box(0, 0, 9, 9)),
                 "no street for cars");
}

}  // namespace
}  // namespace throng::traffic
