// Checkpoints that meet another lane network than they were made with, and broken ones.

#include "tests/traffic/roads.h"

namespace throng::traffic {
namespace {

using testing::IsEmpty;

/// A street with a bus line, a cycleway across it, and a street that is apart from both.
const city::City& two_streets() {
  static const city::City city = [] {
    MapSketch sketch;
    sketch.line({{-400, 0}, {50, 0}, {400, 0}}, "highway=secondary")
        .line({{50, -80}, {50, 0}, {50, 80}}, "highway=cycleway")
        .line({{-400, 200}, {400, 200}}, "highway=residential");
    return compile_sketch(add_bus_route(sketch, 1, {{"West", {-300, -5}}, {"East", {300, -5}}}));
  }();
  return city;
}

/// A world without bicycles, in which three people are half way between the stops.
void ride_half_way(TestWorld& world) {
  world.say("create group G of 3 at -305, -4.5");
  world.say("group G: take the bus to 320, -4.5");
  ASSERT_TRUE(
      world.step_until([&] { return world.positions_of("G").front().x > -100; }, 6 * minute));
}

TEST(RestoredTraffic, GoesOnWhereACyclewayNowDividesItsLanes) {
  TestWorld saved("[run]\ncars = 12", two_streets());
  ride_half_way(saved);
  TestWorld world("[run]\ncars = 12\nbicycles = 1", saved);
  const std::vector<const Vehicle*> before = vehicles_in(saved);
  const std::vector<const Vehicle*> after = vehicles_in(world);
  ASSERT_EQ(after.size(), before.size());
  for (std::size_t index = 0; index < after.size(); ++index) {
    const Vec2 was_at = hull_of(saved, *before[index]).centre;
    EXPECT_LT(distance(hull_of(world, *after[index]).centre, was_at), 20);
    EXPECT_EQ(after[index]->speed, was_at.y > 100 ? before[index]->speed : 0);
  }
  TrafficAudit audit;
  EXPECT_TRUE(
      audit.run_until(world, [&] { return world.crowds.trips().arrived == 3; }, 3 * minute));
  EXPECT_THAT(audit.collisions, IsEmpty());
  EXPECT_THAT(world.events_of("cancelled"), IsEmpty());
}

TEST(RestoredTraffic, SetsDownTheRidersOfALineThatIsGone) {
  TestWorld saved("[run]\ncars = 4", two_streets());
  ride_half_way(saved);
  TestWorld world("[run]\ncars = 4\nbuses = false", saved);
  EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 3; }, 16 * minute));
  EXPECT_FALSE(world.events_of("cancelled").empty());
}

TEST(RestoredTraffic, IsValidated) {
  const std::vector<void (*)(Crossings&, Vehicle&, Passengers&)> faults{
      [](Crossings&, Vehicle& car, Passengers&) { car.legs.front().start -= 1; },
      [](Crossings&, Vehicle& car, Passengers&) { car.cleared_to = car.offset - 1; },
      [](Crossings&, Vehicle& car, Passengers&) { car.crossings_ahead.emplace_back(); },
      [](Crossings&, Vehicle& car, Passengers&) { car.kind = bus_kind; },
      [](Crossings& all, Vehicle&, Passengers&) { std::get<1>(Crossings::fields(all))[{9}] = {}; },
      [](Crossings&, Vehicle&, Passengers& all) { all.start_alighting(ObjectId{9}, {}, true); }};
  for (const auto& spoil : faults) {
    TestWorld world("[run]\ncars = 4", two_streets());
    const Traffic& traffic = world.crowds.traffic();
    traffic.validate();
    auto& streets = const_cast<Streets&>(traffic.streets());
    spoil(streets.crossings, streets[streets.active().front()],
          const_cast<Passengers&>(traffic.passengers()));
    EXPECT_ANY_THROW(traffic.validate());
  }
}

}  // namespace
}  // namespace throng::traffic
