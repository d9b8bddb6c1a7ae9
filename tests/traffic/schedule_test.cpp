// How buses keep to a timetable: its times, its rules for each stop, and its shapes.

#include "tests/traffic/feeds.h"

namespace throng::traffic {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Ge;
using testing::IsEmpty;
using testing::Lt;

/// Runs a world from 08:00, and notes where each line's bus is at each tick.
class Watch {
 public:
  Watch(TestWorld& world, Tick ticks) {
    audit_.run_until(
        world,
        [&] {
          const Traffic& traffic = world.crowds.traffic();
          for (const VehicleId id : traffic.streets().active()) {
            const Buses::Bus* bus = traffic.buses().find(id);
            if (bus == nullptr) continue;
            const Vehicle& vehicle = traffic.streets()[id];
            tracks_[traffic.lines()[bus->trip.line].name][world.tick] =
                hull_of(world, vehicle).centre;
            numbers.insert(vehicle.number);
          }
          return false;
        },
        ticks);
    EXPECT_THAT(audit_.collisions, IsEmpty());
    for (const char* type : {"stuck", "cancelled", "unrouted", "missed"}) {
      EXPECT_THAT(world.events_of(type), IsEmpty());
    }
  }

  /// The second in which a bus that goes east has left the stop at `x` behind.
  double leaves(const std::string& line, float x) {
    for (const auto& [tick, point] : tracks_[line]) {
      if (point.x > x) return seconds_of(tick);
    }
    return -1;
  }
  bool passes(const std::string& line, Vec2 point) {
    return std::ranges::any_of(
        tracks_[line], [&](const auto& entry) { return distance(entry.second, point) < 8; });
  }
  Tick longest_stand() const { return audit_.longest_stand; }

  std::set<std::uint32_t> numbers;

 private:
  TrafficAudit audit_;
  std::map<std::string, std::map<Tick, Vec2>> tracks_;
};

auto on_time(double second) {
  return AllOf(Ge(second), Lt(second + 15));
}

/// Such as `west by 7`, for each call or for each person who gets on or off.
std::vector<std::string> stops_in(const TestWorld& world, std::string_view type) {
  std::vector<std::string> all;
  for (const LogEvent& event : world.events_of(type)) {
    all.push_back(type == "called" ? event.what + " by " + event.why : event.why);
  }
  return all;
}

void ride(TestWorld& world, const std::string& group, int size, float from, float to) {
  world.say(fmt::format("create group {} of {} at {}, -4.5", group, size, from));
  world.say(fmt::format("group {}: take the bus to {}, -4.5", group, to));
}

using Schedule = FeedTest;

TEST_F(Schedule, ABusWaitsOutALayoverWithItsDoorsOpen) {
  add_trip("7", {"west,8:00:30,8:00:30", "middle,8:01:30,8:06:00", "east,8:07,8:07"});
  TestWorld world(scenario());
  const Watch first(world, 5 * minute);
  ride(world, "late", 2, 15, 320);
  Watch watch(world, 3 * minute);
  EXPECT_THAT(watch.leaves("7", 0), on_time(360));
  EXPECT_THAT(stops_in(world, "boarded"), ElementsAre("middle", "middle"));
  EXPECT_EQ(world.crowds.trips().arrived, 2);
  EXPECT_THAT(world.events_of("layover"), IsEmpty()) << "it was in nobody's way";
}

TEST_F(Schedule, NoKindOfTripLeavesEarly) {
  const std::vector<std::vector<std::string>> trips{
      {"west,7:50,7:50", "middle,8:03,8:03", "east,8:09,8:09"},
      {"west,7:50,7:50", "middle,7:55,8:03", "east,8:09,8:09"},
      {"afar,7:30,7:30", "middle,8:03,8:03", "east,8:09,8:09"},
      {"middle,8:00:40,8:03", "east,8:09,8:09"},
      {"west,8:00:30,8:00:30", "middle,8:03,8:03", "afar,8:30,8:30"},
      {"west,8:00:30,8:00:30", "middle,8:01,8:01", "middle,8:03,8:03", "east,8:09,8:09"},
      {"west,8:00:30,8:00:30", "middle,8:03,8:03,1,1", "east,8:09,8:09"}};
  const auto empty = tables;
  for (const std::vector<std::string>& calls : trips) {
    tables = empty;
    add_trip("7", calls);
    TestWorld world(scenario());
    EXPECT_THAT(Watch(world, 4 * minute).leaves("7", 0), on_time(180)) << calls[0] << calls[1];
  }
  for (const char* exact : {"0", "1"}) {
    tables = empty;
    add_trip("7", {"west,0:00,0:01", "middle,0:02,0:03", "east,0:09,0:09"});
    tables["frequencies.txt"] = fmt::format(
        "trip_id,start_time,end_time,headway_secs,exact_times\n7,7:01,9:00,1800,{}", exact);
    TestWorld world(scenario());
    Watch watch(world, 4 * minute);
    EXPECT_THAT(watch.leaves("7", -300), on_time(60));
    EXPECT_THAT(watch.leaves("7", 0), on_time(180));
  }
}

TEST_F(Schedule, ADriverWithTimeInHandEasesOffUnlessSomebodyIsBehind) {
  add_trip("7", {"west,8:00:30,8:00:30", "east,8:05,8:05"});
  const auto seconds_to_middle = [&] {
    TestWorld world(scenario());
    return Watch(world, 2 * minute).leaves("7", 0) - 30;
  };
  EXPECT_GT(seconds_to_middle(), 38);
  add_trip("9", {"west,8:00:40,8:00:40,1,1,0", "east,8:01,8:01"});
  EXPECT_LT(seconds_to_middle(), 35);
}

TEST_F(Schedule, ABusDoesNotWaitForAnEstimateAndNobodyCountsOnIt) {
  add_trip("7", {"west,8:00:30,8:00:30", "middle,8:05,8:05,,,0", "east,8:09,8:09"});
  TestWorld world(scenario());
  ride(world, "slow", 1, -130, 320);
  EXPECT_THAT(Watch(world, 2 * minute).leaves("7", 0), AllOf(Ge(50), Lt(100)));
  EXPECT_EQ(world.crowds.trips().failed, 1);
}

TEST_F(Schedule, ABusThatWaitsLongMakesWayAndKeepsItsRiders) {
  add_trip("7", {"west,8:00:40,8:00:40", "middle,8:01:30,8:07:00", "east,8:08,8:08"});
  add_trip("8", {"west,8:02,8:02,1", "middle,8:03:30,8:03:30,1", "east,8:04:30,8:04:30"});
  const std::string text = scenario("cars = 6");
  TestWorld world(text);
  ride(world, "through", 3, -298, 320);
  Watch first(world, 5 * minute);
  EXPECT_THAT(first.leaves("8", 0), on_time(210));
  EXPECT_LT(first.longest_stand(), minute * 3 / 2);
  ASSERT_FALSE(world.events_of("layover").empty());
  EXPECT_EQ(world.crowds.traffic().passengers().count_aboard(), 0);

  TestWorld restored(text, world);
  for (TestWorld* any : {&world, &restored}) {
    ride(*any, "late", 1, 15, 320);
  }
  Watch watch(world, 4 * minute);
  restored.step(4 * minute);
  EXPECT_TRUE(restored.state() == world.state());
  EXPECT_THAT(watch.leaves("7", 0), on_time(420));
  EXPECT_THAT(stops_in(world, "boarded"), ElementsAre("west", "west", "west", "middle"));
  EXPECT_THAT(stops_in(world, "alighted"), ElementsAre("east", "east", "east", "east"));
  EXPECT_EQ(std::ranges::count(stops_in(world, "called"), "middle by 7"), 1);
  EXPECT_EQ(world.crowds.trips().arrived, 4);
  EXPECT_TRUE(std::ranges::includes(first.numbers, watch.numbers)) << "it is the same vehicle";
}

TEST_F(Schedule, ARiderWithANewOrderNeedNotSitOutALayover) {
  add_trip("7", {"west,8:00:40,8:00:40", "middle,8:01:30,8:10:00", "east,8:11,8:11"});
  for (const char* traffic : {"cars = 0", "cars = 10"}) {
    TestWorld world(scenario(traffic));
    ride(world, "G", 2, -298, 320);
    world.step(3 * minute);
    world.say("group G: walk to 40, -4.5");
    EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 2; }, 2 * minute));
  }
}

TEST_F(Schedule, NobodyPlansToGetOnOrOffWhereThatIsNotAllowed) {
  add_trip("7", {"west,8:01,8:01", "middle,8:02,8:02,1,1", "east,8:03,8:03"});
  TestWorld world(scenario());
  ride(world, "off", 1, -298, -10);
  ride(world, "on", 1, 2, 320);
  world.step(4 * minute);
  EXPECT_EQ(world.crowds.trips().failed, 2);
  EXPECT_THAT(stops_in(world, "called"), ElementsAre("west by 7", "east by 7"));
}

TEST_F(Schedule, PeopleLetABusGoThatMayNotTakeThemOnOrSetThemDown) {
  add_trip("no pickup", {"west,8:01,8:01,1", "middle,8:01:40,8:01:40", "east,8:02:20,8:02:20"});
  add_trip("no drop", {"west,8:02,8:02", "middle,8:02:40,8:02:40,0,1", "east,8:03:20,8:03:20"});
  add_trip("on request", {"west,8:03,8:03,3", "middle,8:04,8:04,0,3", "east,8:05,8:05"});
  TestWorld world(scenario());
  ride(world, "G", 1, -298, -10);
  ASSERT_TRUE(world.step_until([&] { return !world.events_of("boarded").empty(); }, 4 * minute));
  EXPECT_EQ(world.value_of(world.events_of("boarded").front().what, "line"), "on request");
  EXPECT_TRUE(world.step_until([&] { return world.crowds.trips().arrived == 1; }, 2 * minute));
  EXPECT_THAT(stops_in(world, "alighted"), ElementsAre("middle"));
}

TEST_F(Schedule, ABusTakesTheStreetsOfItsShape) {
  const Line crescent{{-100, 0}, {-100, 150}, {-50, 150}, {-50, 0}};
  map = MapSketch()
            .line({{-400, 0}, {-350, 0}, {-100, 0}, {-50, 0}, {100, 0}, {400, 0}},
                  "highway=secondary")
            .line(crescent, "highway=residential")
            .line({{-350, -150}, {-350, 0}}, "highway=residential")
            .line({{100, 0}, {100, -150}}, "highway=residential")
            .point({100, -150}, "highway=turning_circle");
  const auto add = [&](const std::string& name, int minutes, const Line& shape) {
    add_shape(name, shape);
    add_trip(name,
             {"afar,7:00,7:00", fmt::format("west,8:0{0},8:0{0}", minutes),
              fmt::format("east,8:0{0},8:0{0}", minutes + 1)},
             "week", name);
  };
  add("around", 1,
      {{-2700, -5},
       {-353, -400},
       {-347, 4},
       {-104, -3},
       {-97, 153},
       {-46, 146},
       {-53, 4},
       {300, 3}});
  add("spur", 2, {{-2700, 0}, {100, 0}, {100, -150}, {100, 0}, {300, 0}});
  add("off the roads", 3, {{-2700, 0}, {-250, 0}, {-200, -120}, {-150, 0}, {300, 0}});
  TestWorld world(scenario());
  Watch watch(world, 6 * minute);
  EXPECT_TRUE(watch.passes("around", {-350, -40})) << "it also comes onto the map that way";
  EXPECT_TRUE(watch.passes("around", {-75, 150}));
  EXPECT_FALSE(watch.passes("around", {100, -100}));
  EXPECT_TRUE(watch.passes("spur", {100, -140}));
  EXPECT_FALSE(watch.passes("spur", {-75, 150}));
  EXPECT_TRUE(watch.passes("off the roads", {-200, 0}));
  for (const char* line : {"around", "spur", "off the roads"}) {
    EXPECT_GT(watch.leaves(line, 300), 0) << line;
  }
}

TEST_F(Schedule, ABusThatCannotFollowItsShapeSaysSoAndAvoidsAStreetThatCloses) {
  map = MapSketch()
            .line({{-400, 0}, {-200, 0}, {-100, 0}}, "highway=secondary")
            .line({{-100, 0}, {100, 0}}, "highway=secondary,maxweight=3")
            .line({{100, 0}, {200, 0}, {400, 0}}, "highway=secondary")
            .line({{-100, 0}, {-100, 150}, {100, 150}, {100, 0}},
                  "highway=secondary,motor_vehicle:conditional=no @ (07:00-09:00)")
            .line({{-200, 0}, {-200, -150}, {200, -150}, {200, 0}}, "highway=secondary");
  add_shape("bridge", {{-300, 0}, {-200, 0}, {-100, 0}, {100, 0}, {200, 0}, {300, 0}});
  add_trip("7", {"west,8:00:30,8:00:30", "east,8:04,8:04"}, "week", "bridge");
  TestWorld world(scenario());
  world.step(5 * minute);
  EXPECT_THAT(stops_in(world, "unrouted"),
              ElementsAre("no bus can follow its shape from \"west\" to \"east\""));
  EXPECT_THAT(stops_in(world, "called"), ElementsAre("west by 7", "east by 7"));
}

TEST_F(Schedule, ABusTurnsAtATerminusAndCallsOnEachSideOfTheStreet) {
  add_stop("back", {300, 5});
  add_stop("home", {0, 5});
  add_shape("s", {{0, 0}, {400, 0}, {0, 0}});
  const auto empty = tables;
  for (const char* shape : {"", "s"}) {
    tables = empty;
    add_trip("7",
             {"middle,8:00:30,8:00:30", "east,8:01:20,8:01:20", "back,8:02:30,8:02:30",
              "home,8:03:30,8:03:30"},
             "week", shape);
    TestWorld world(scenario());
    EXPECT_TRUE(Watch(world, 4 * minute).passes("7", {390, 0}));
    EXPECT_THAT(stops_in(world, "called"),
                ElementsAre("middle by 7", "east by 7", "back by 7", "home by 7"));
  }
}

}  // namespace
}  // namespace throng::traffic
