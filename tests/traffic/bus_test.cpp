// Buses, and those who take them.

#include "tests/support/rule_test_world.h"
#include "tests/traffic/roads.h"

namespace throng::traffic {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// A street of 1.3 km, with a bus eastwards every 3 min.
const city::City& bus_street() {
  static const city::City city = [] {
    MapSketch sketch;
    sketch.line({{-650, 0}, {650, 0}}, "highway=secondary,name=Long Street");
    return compile_sketch(
        add_bus_route(sketch, 1, {{"West", {-500, -5}}, {"Middle", {0, -5}}, {"East", {500, -5}}}),
        {650, 30});
  }();
  return city;
}

void send(TestWorld& world, const std::string& group, int size, float from, float to,
          const char* how = "take the bus") {
  world.say(fmt::format("create group {} of {} at {}, -4.5", group, size, from));
  world.say(fmt::format("group {}: {} to {}, -4.5", group, how, to));
}

/// Such as `boarded West`, for each person in turn, with the ticks.
std::vector<std::string> rides_in(const TestWorld& world, std::string_view stop = "") {
  std::vector<std::string> all;
  for (const LogEvent& event : world.events) {
    if ((event.type == "boarded" || event.type == "alighted") &&
        (stop.empty() || event.why == stop))
      all.push_back(event.type + " " + event.what);
  }
  return all;
}

/// Until a bus has just left the first stop, so that there is time to gather for the next.
void miss_a_bus(TestWorld& world) {
  ASSERT_TRUE(world.step_until(
      [&] {
        return std::ranges::any_of(vehicles_in(world), [&](const Vehicle* bus) {
          return std::abs(hull_of(world, *bus).centre.x + 470) < 2;
        });
      },
      5 * minute));
}

TEST(Buses, OnAFullOneFiveGetOffAndThenAllFiveWhoWaitGetOn) {
  TestWorld world("[run]", bus_street());
  miss_a_bus(world);
  for (int group = 0; group < 9; ++group) {
    send(world, fmt::format("far{}", group), 5, -520 + 5 * static_cast<float>(group), 520);
  }
  send(world, "near", 5, -525, 20);
  TrafficAudit audit;
  audit.run(world, minute);
  send(world, "late", 1, -505, 520);
  ASSERT_TRUE(
      audit.run_until(world, [&] { return rides_in(world, "West").size() == 50; }, 5 * minute));
  const std::string bus = world.events_of("boarded").front().what;
  for (int person = 0; person < 5; ++person) {
    send(world, fmt::format("middle{}", person), 1, -6 + 3 * static_cast<float>(person), 520);
  }
  ASSERT_TRUE(
      audit.run_until(world, [&] { return rides_in(world, "Middle").size() == 10; }, 5 * minute));
  std::vector<std::string> expected(5, "alighted " + bus);
  expected.resize(10, "boarded " + bus);
  EXPECT_EQ(rides_in(world, "Middle"), expected);
  audit.run(world, 10);
  EXPECT_EQ(world.value_of(bus, "riders"), "50");

  EXPECT_TRUE(
      audit.run_until(world, [&] { return world.crowds.trips().arrived == 56; }, 10 * minute));
  EXPECT_EQ(std::ranges::count(rides_in(world, "West"), "boarded " + bus), 50)
      << "the last takes the next bus";
  EXPECT_EQ(world.crowds.trips().started, 56);
  EXPECT_THAT(audit.collisions, IsEmpty());
  EXPECT_THAT(world.events_of("stuck"), IsEmpty());
}

TEST(Buses, PeopleWhoReachAStopFromBothSidesDoNotJam) {
  TestWorld world("[run]", bus_street());
  miss_a_bus(world);
  for (int group = 0; group < 20; ++group) {
    const float away = 30 + 3 * std::floor(static_cast<float>(group) / 2);
    send(world, fmt::format("g{}", group), 2, group % 2 == 0 ? -500 - away : -500 + away, 520);
  }
  TrafficAudit audit;
  ASSERT_TRUE(audit.run_until(world, [&] { return !rides_in(world).empty(); }, 4 * minute));
  EXPECT_TRUE(
      audit.run_until(world, [&] { return rides_in(world).size() == 40; }, 100 * ticks_per_second));
  EXPECT_THAT(rides_in(world), testing::Each(rides_in(world).front()));
  EXPECT_TRUE(
      audit.run_until(world, [&] { return world.crowds.trips().arrived == 40; }, 6 * minute));
  EXPECT_THAT(world.events_of("stuck"), IsEmpty());
  EXPECT_THAT(audit.collisions, IsEmpty());
}

TEST(Buses, AGroupThatDoesNotFitWaitsWholeAndRidersMoveWithTheBus) {
  TestWorld world("[run]", bus_street());
  miss_a_bus(world);
  send(world, "first", 30, -505, 520);
  world.step(minute);
  send(world, "second", 25, -480, 520);
  std::size_t most = 0;
  ASSERT_TRUE(world.step_until(
      [&] {
        for (const Vehicle* bus : vehicles_in(world)) {
          const OrientedBox hull = hull_of(world, *bus);
          const std::size_t inside =
              std::ranges::count_if(world.positions(), [&](Vec2 at) { return hull.contains(at); });
          if (bus->speed > 5 && inside > 0) {
            EXPECT_THAT(inside, testing::AnyOf(30, 25));
          }
          most = std::max(most, inside);
        }
        return world.crowds.trips().arrived == 55 || testing::Test::HasFailure();
      },
      14 * minute));
  EXPECT_EQ(most, 30);
}

TEST(Buses, PeopleChooseWhicheverIsQuicker) {
  TestWorld world("[run]", bus_street());
  send(world, "far", 1, -510, 510, "go");
  send(world, "near", 1, -510, -400, "go");
  send(world, "back", 1, 0, -500, "go");
  send(world, "walker", 1, -520, 510, "walk");
  send(world, "stranded", 1, 10, -500);
  ASSERT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 4; }, 20 * minute));
  ASSERT_EQ(world.events_of("boarded").size(), 1);
  EXPECT_EQ(world.events_of("boarded").front().who, "person 0");
  EXPECT_THAT(world.outcomes.front().failure, HasSubstr("would take them any nearer"));
  EXPECT_EQ(world.outcomes.back().who, "walker");
  EXPECT_REFUSED(
      TestWorld("[run]\nbuses = false", bus_street()).say("everybody: take the bus to 0, -4.5"),
      "no buses run");
}

TEST(Buses, WhoeverGetsANewOrderOnBoardGetsOffAtTheNextStop) {
  TestWorld world("[run]", bus_street());
  send(world, "G", 3, -505, 520);
  ASSERT_TRUE(
      world.step_until([&] { return world.positions_of("G").front().x > -300; }, 6 * minute));
  world.say("group G: walk to -60, -4.5");
  ASSERT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 3; }, 4 * minute));
  EXPECT_EQ(rides_in(world, "Middle").size(), 3);
  EXPECT_NEAR(world.positions_of("G").front().x, -60, 4);
}

TEST(Buses, AGroupThatIsSplitOnBoardHasTakenTheBus) {
  TestWorld world("[run]", bus_street());
  send(world, "G", 4, -505, 520);
  ASSERT_TRUE(
      world.step_until([&] { return world.positions_of("G").front().x > 200; }, 8 * minute));
  world.say("split 2 from group G as group H");
  EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 4; }, 4 * minute));
  EXPECT_EQ(world.crowds.trips().failed, 0);
}

TEST(Buses, WhoeverJoinsAGroupAtAStopOrOnBoardIsCountedOnceAndArrives) {
  for (const bool is_on_board : {false, true}) {
    TestWorld world("[run]", bus_street());
    miss_a_bus(world);
    send(world, "G", 2, -505, 20);
    world.say("create group H of 1 at -400, -4.5");
    world.step(minute);
    ASSERT_TRUE(world.step_until(
        [&] { return !is_on_board || world.positions_of("G").front().x > -450; }, 4 * minute));
    world.say("merge group H into group G");
    EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 3; }, 12 * minute));
    EXPECT_EQ(world.crowds.trips().started, 3);
    EXPECT_EQ(world.events_of("boarded").size(), is_on_board ? 2 : 3);
  }
}

TEST(Buses, ALaterPartOfAnOrderIsRiddenToo) {
  TestWorld world("[run]", bus_street());
  world.say("create group G of 1 at -560, -4.5");
  world.say("group G: go to -520, -4.5, then to 520, -4.5");
  EXPECT_TRUE(world.step_until([&] { return rides_in(world, "East").size() == 1; }, 9 * minute));
}

TEST(Buses, NobodyWalksBackToRideToWhereTheyWere) {
  TestWorld world("[run]", bus_street());
  send(world, "G", 1, -20, 100);
  world.step_until([&] { return !world.outcomes.empty(); }, 3 * ticks_per_second);
  EXPECT_EQ(world.crowds.trips().failed, 1);
}

TEST(Buses, NobodyRidesTowardsAGoalThatCannotBeReached) {
  TestWorld world("[run]", bus_street());
  world.say("add obstacle wall at 600, 0 radius 32");
  world.step(ticks_per_second);
  send(world, "G", 1, -505, 640, "go");
  world.step(3 * ticks_per_second);
  EXPECT_EQ(world.events_of("blocked").size(), 1);
}

TEST(Buses, ACheckpointWhilePeopleWaitBoardAndRideChangesNothing) {
  const std::string scenario = "[run]\ncars = 10\nbicycles = 3";
  TestWorld whole(scenario, bus_street());
  TestWorld on_ranks(scenario, bus_street(), 3);
  for (TestWorld* world : {&whole, &on_ranks}) {
    send(*world, "A", 6, -520, 20);
    send(*world, "B", 4, -480, 520);
    send(*world, "C", 5, 10, 520);
  }
  std::set<std::string> phases;
  while (whole.crowds.trips().arrived < 15 && whole.tick < 12 * minute) {
    TestWorld restored(scenario, whole);
    for (const agentlib::Person& person : whole.people()) {
      if (whole.crowds.executor()[person.party].phase == crowd::Phase::riding)
        phases.insert(!person.is_on_task()                      ? "waiting"
                      : person.pose() == agentlib::Pose::seated ? "riding"
                                                                : "on foot");
    }
    // The next is taken soon after somebody has got on or off.
    const std::size_t rides = rides_in(whole).size();
    const Tick start = whole.tick;
    whole.step(47);
    whole.step_until([&] { return rides_in(whole).size() > rides; }, 600);
    restored.step(whole.tick - start);
    on_ranks.step(whole.tick - start);
    ASSERT_TRUE(restored.state() == whole.state()) << "at tick " << whole.tick;
    ASSERT_TRUE(on_ranks.state() == whole.state()) << "at tick " << whole.tick;
  }
  EXPECT_EQ(whole.crowds.trips().arrived, 15);
  EXPECT_EQ(phases.size(), 3);
}

TEST(Buses, ALineThatCannotBeRoutedIsReportedAndLeftOut) {
  MapSketch sketch;
  sketch.line({{-300, 0}, {300, 0}}, "highway=secondary,oneway=yes");
  add_bus_route(sketch, 1, {{"A", {-200, -5}}, {"B", {200, -5}}}, "with the flow");
  TestWorld world("[run]", compile_sketch(add_bus_route(
                               sketch, 1, {{"C", {150, 5}}, {"D", {-150, 5}}}, "against it")));
  ASSERT_EQ(world.events_of("unrouted").size(), 1);
  EXPECT_EQ(world.events_of("unrouted").front().what, "against it");
  EXPECT_THAT(world.events_of("unrouted").front().why, HasSubstr("from \"C\" to \"D\""));
  world.step(4 * minute);
  ASSERT_FALSE(world.events_of("called").empty());
  EXPECT_THAT(world.events_of("called"),
              testing::Each(testing::Field(&LogEvent::why, "with the flow")));
}

TEST(Buses, RulesKnowOfBusesRidersAndCars) {
  tests::RuleTestWorld world(
      R"(
At 08:00, create group G of 2 at -505, -4.5 and group G takes the bus to 520, -4.5.
Start rule "aboard": if a group is on the bus, then it has a ticket.
Start rule "arrival": if event "bus at Middle" is on, then the driver is happy.
Start rule "object": if the riders of object "bus 1" is above 1 or the riders of object "bus 2" is above 1, then the driver is busy.
Start rule "count": if the passed of object Loop is above 9, then the street is noisy.
)",
      "[run]\ncars = 10\n[[object]]\nkind = 'traffic_counter'\nname = 'Loop'\nat = [100, 0]",
      bus_street());
  world.run_for(7 * minute);
  for (const char* rule : {"aboard", "arrival", "object", "count"}) {
    EXPECT_GT(world.count_firings(rule), 0) << rule;
  }
}

}  // namespace
}  // namespace throng::traffic
