// When the buses of a map's route relations run.

#include "tests/traffic/feeds.h"

namespace throng::traffic {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::IsEmpty;
using testing::Lt;
using testing::SizeIs;

/// Tags are written `key=value|key=value`. `role` is that of the first of the two stops.
city::Import street_with_route(std::string_view tags, std::string_view role = "platform") {
  MapSketch sketch;
  sketch.line({{-200, 0}, {200, 0}}, "highway=secondary,maxspeed=20");
  std::string xml = "<relation id='9'><member type='way' ref='1' role=''/>";
  for (const Vec2 stop : {Vec2{-150, -5}, Vec2{150, -5}}) {
    sketch.point(stop, "highway=bus_stop");
    xml += fmt::format("<member type='node' ref='{}' role='{}'/>", sketch.node_at(stop),
                       std::exchange(role, "platform"));
  }
  const std::string all = fmt::format("type=route|route=bus|{}", tags);
  for (const std::string_view tag : split(all, '|')) {
    xml += fmt::format("<tag k='{}' v='{}'/>", split(tag, '=')[0], split(tag, '=')[1]);
  }
  return city::import_map_xml(sketch.raw(xml + "</relation>").xml(), "Sketch");
}

/// The departures of one day. 2024-03-04 is a Monday.
std::vector<std::string> day_of(std::string_view tags, std::string_view date = "2024-03-04") {
  return departures_in(TestWorld(fmt::format("[run]\nstart = '00:00'\ndate = '{}'", date),
                                 street_with_route(tags).city),
                       24);
}

auto between(const char* from, const char* until) {
  return AllOf(Ge(from), Lt(until));
}

TEST(RouteHours, BusesRunOnlyWithinOpeningHours) {
  const std::string tags = "interval=30|opening_hours=Mo-Fr 06:00-09:02";
  EXPECT_THAT(day_of(tags), AllOf(SizeIs(6), Each(between("06:00", "09:00"))));
  EXPECT_THAT(day_of(tags, "2024-03-09"), IsEmpty());
  EXPECT_THAT(day_of("interval=02:00|opening_hours=07:30-07:40"),
              AllOf(SizeIs(1), Each(between("07:30", "07:40"))));
  EXPECT_THAT(day_of("interval=60|opening_hours=Su 22:00-02:02"),
              AllOf(SizeIs(2), Each(Lt("02:00"))));
  EXPECT_THAT(day_of("interval=60|opening_hours=22:00-00:01"), Each(Ge("22:00")))
      << "a trip at midnight would end too late";
}

TEST(RouteHours, TheIntervalChangesWithTheTimeOfDay) {
  const std::string tags =
      "interval=01:00|interval:conditional=10 @ (Mo-Fr 07:00-09:00); 30 @ (Su)";
  const std::vector<std::string> monday = day_of(tags);
  EXPECT_THAT(monday, SizeIs(22 + 12));
  EXPECT_THAT(monday, testing::Contains(between("07:00", "09:00")).Times(12));
  EXPECT_THAT(day_of(tags, "2024-03-10"), SizeIs(48));
  EXPECT_THAT(day_of("headway=00:30"), SizeIs(48));
}

TEST(RouteHours, ALongRunKeepsItsWeek) {
  const TestWorld world("[run]\nstart = '00:00'",
                        street_with_route("interval=60|opening_hours=Sa 10:00-10:30").city);
  EXPECT_THAT(departures_in(world, SignedTick{24} * 7 * 30), SizeIs(30));
}

TEST(RouteHours, NightBusesRunAtNight) {
  for (const char* tags : {"by_night=only", "service=night", "bus=night", "ref=N29", "ref=67N",
                           "network=Noctilien", "name=Night Bus 3"}) {
    EXPECT_THAT(day_of(tags), AllOf(SizeIs(Ge(17)), Each(testing::Not(between("05:00", "23:00")))))
        << tags;
  }
  for (const char* tags : {"ref=N29|opening_hours=24/7", "name=To the Night Market", "ref=NE"}) {
    EXPECT_THAT(day_of(tags), SizeIs(72)) << tags;
  }
  EXPECT_THAT(day_of("ref=N1|by_night=no"), AllOf(SizeIs(Ge(53)), Each(between("05:00", "23:00"))));
}

TEST(RouteHours, WhatIsGuessedOrIgnoredIsReported) {
  std::vector<std::string> keys;
  for (const auto& [finding, objects] :
       street_with_route("ref=N1|interval=often|opening_hours=by day|interval:conditional=5")
           .report.tags) {
    if (objects.contains(city::MapObject::relation(9))) keys.push_back(finding.key);
  }
  EXPECT_THAT(keys, testing::UnorderedElementsAre("ref", "interval", "opening_hours",
                                                  "interval:conditional"));
}

TEST(RouteHours, NobodyGetsOnAtAStopThatIsOnlyForGettingOff) {
  for (const std::string_view role : {"platform_entry_only", "platform_exit_only"}) {
    TestWorld world("[run]", street_with_route("interval=5", role).city);
    world.say("create group G of 1 at -148, -4.5");
    world.say("group G: take the bus to 160, -4.5");
    world.step(3 * ticks_per_second);
    EXPECT_EQ(world.crowds.trips().failed, role == "platform_exit_only" ? 1 : 0);
  }
}

}  // namespace
}  // namespace throng::traffic
