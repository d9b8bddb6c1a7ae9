// Reading GTFS feeds, and choosing their date.

#include "deploy/scenario/scenario.h"
#include "tests/traffic/feeds.h"

namespace throng::traffic {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A line that comes from far beyond the map, by day and by night; and a tram.
class Feed : public FeedTest {
 protected:
  Feed() {
    add_trip("day", {"afar,7:00:00,7:00:00", "west,,", "east,7:10:00,7:10:00"});
    add_trip("night", {"afar,24:50:00,", "west,25:10:00,25:10:00", "east,,25:12:00"});
    tables["routes.txt"] += "t,4,0\n";
    tables["trips.txt"] += "t,week,tram\n";
    tables["stop_times.txt"] += "tram,1,west,8:00:00,8:00:00\ntram,2,east,8:02:00,8:02:00\n";
    tables["calendar_dates.txt"] =
        "service_id,date,exception_type\nweek,20240306,2\nweek,20240317,1\n";
    tables["frequencies.txt"] =
        "trip_id,start_time,end_time,headway_secs\nday,08:00:30,09:00:00,1200\n";
  }

  deploy::RunSettings read(const std::string& keys = "") const {
    return deploy::parse_scenario(scenario(keys), "run.toml");
  }
  std::vector<std::string> calls(const std::string& date, const std::string& start,
                                 SignedTick hours) const {
    return departures_in(TestWorld(scenario(fmt::format("date = '{}'\nstart = '{}'", date, start))),
                         hours);
  }
};

TEST_F(Feed, BusesRunByCalendarFrequencyAndTimesPastMidnight) {
  // The untimed stop lies at four fifths of the way.
  EXPECT_THAT(calls("2024-03-04", "00:00", 24), ElementsAre("08:08", "08:28", "08:48"));
  EXPECT_THAT(calls("2024-03-05", "00:00", 24), ElementsAre("01:10", "08:08", "08:28", "08:48"));
  EXPECT_THAT(calls("2024-03-05", "08:20", 48), ElementsAre("08:28", "08:48", "01:10", "08:08"))
      << "the 6th is taken out";
  EXPECT_THAT(calls("2024-03-17", "08:40", 1), ElementsAre("08:48")) << "a Sunday that is put in";
  EXPECT_THAT(calls("2024-03-09", "01:00", 24), ElementsAre("01:10")) << "Friday's last bus";
}

TEST_F(Feed, ADateWithoutServiceNamesThoseThatHaveSome) {
  EXPECT_REFUSED(
      read("date = '2024-03-09'"),
      "no bus runs on 2024-03-09; there is service on 2024-03-04 to 2024-03-05, 2024-03-07 "
      "to 2024-03-08, 2024-03-11 to 2024-03-15 and 2024-03-17");
  EXPECT_REFUSED(read("date = '2024-02-30'"), "is not a date");
}

TEST_F(Feed, TheDefaultDateHasAFullServiceOnThisMapInTheRunsHours) {
  add_stop("beyond", {-5000, 0});
  add_stop("field", {-200, 150});
  add_stop("meadow", {200, -150});
  map.line({{-400, -200}, {-400, 200}}, "highway=secondary")
      .line({{400, -200}, {400, 200}}, "highway=secondary");
  tables["calendar_dates.txt"] += "a,20240201,1\nb,20240202,1\nc,20240203,1\n";
  for (int copy = 0; copy < 5; ++copy) {
    add_trip(fmt::format("elsewhere{}", copy), {"afar,8:00,8:00", "beyond,8:10,8:10"}, "a");
    add_trip(fmt::format("roadless{}", copy), {"field,8:00,8:00", "meadow,8:10,8:10"}, "b");
  }
  add_trip("stray", {"west,8:00,8:00", "east,15:00,15:00"}, "c");
  EXPECT_EQ(read().spec.date(), "2024-03-04");
  EXPECT_EQ(read().spec.timetable(), read("date = '20240304'").spec.timetable());
  EXPECT_EQ(read("start = '14:00'\nduration = '1h'").spec.date(), "2024-02-03");
  EXPECT_EQ(read("start = '01:00'\nduration = '1h'").spec.date(), "2024-03-05");
  EXPECT_EQ(read("buses = false").spec.date(), "2024-03-04");
}

TEST_F(Feed, OneThatGivesNoServiceSaysWhy) {
  EXPECT_THAT(read().warnings, IsEmpty());
  EXPECT_THAT(
      read("start = '12:00'\nduration = '30m'").warnings,
      ElementsAre(HasSubstr("no bus is on this map between 12:00 and 12:30 on 2024-03-04; "
                            "that day's first comes at 08:08:30, and its last goes at 25:12")));
  EXPECT_THAT(read("buses = false").warnings, ElementsAre(HasSubstr("--buses is false")));

  const auto clean = tables;
  tables["routes.txt"] = "route_id,route_type\nday,2\nnight,109\nt,0\n";
  EXPECT_REFUSED(read(), "has no buses, only routes with the route_type 0, 2, 109");
  tables["routes.txt"] += "unused,700\n";
  EXPECT_REFUSED(read(), "on this map; only routes with the route_type 0, 2, 109 have");
  tables = clean;
  tables["stop_times.txt"].clear();
  EXPECT_REFUSED(read(), "stop_times.txt: has no rows");
  tables = clean;
  tables.erase("calendar.txt");
  tables["calendar_dates.txt"] = "service_id,date,exception_type\nother,20240304,1\n";
  EXPECT_REFUSED(read(), "no buses here on any date of calendar.txt");
  tables = clean;
  map = MapSketch().line({{-400, 9000}, {400, 9000}}, "highway=secondary");
  EXPECT_REFUSED(read(), "the nearest stop, \"middle\", is about 9.0 km from its centre");
  map = MapSketch().line({{-400, 0}, {400, 0}}, "highway=footway");
  EXPECT_REFUSED(read(), "no roads that buses may use");
}

TEST_F(Feed, ARoadThatOnlyBusesMayUseIsOnTheMap) {
  map = MapSketch().line({{-400, 0}, {400, 0}}, "highway=service,access=no,bus=yes");
  EXPECT_EQ(read().spec.date(), "2024-03-04");
}

TEST_F(Feed, AStopThatNoRoadPassesIsNamed) {
  map.line({{-400, -200}, {-400, 200}}, "highway=secondary");
  add_stop("field", {0, 100});
  add_trip("detour", {"west,8:00,8:00", "field,8:01,8:01", "east,8:02,8:02"});
  const TestWorld world(scenario());
  ASSERT_EQ(world.events_of("unrouted").size(), 1);
  EXPECT_THAT(world.events_of("unrouted").front().why, HasSubstr("passes \"field\""));
}

TEST_F(Feed, AServiceOrAShapeThatIsNotThereIsNamed) {
  add_shape("s", {{-300, 0}, {300, 0}});
  add_trip("a", {"west,9:00,9:00", "east,9:05,9:05"}, "Week");
  add_trip("b", {"west,9:00,9:00", "east,9:05,9:05"}, "week", "S");
  EXPECT_THAT(TestWorld(scenario()).events_of("unrouted"),
              ElementsAre(testing::Field(&LogEvent::why, HasSubstr("service_id \"Week\"")),
                          testing::Field(&LogEvent::why, HasSubstr("shape \"S\""))));
}

TEST_F(Feed, TripsOnDemandAreLeftOutByName) {
  const auto add_trips_on_demand = [&] {
    add_trip("zone", {",,,2,1,,north,8:00:00", ",,,1,2,,north,8:00:00"});
    add_trip("window", {"west,,,2,1,,,8:00:00", "east,,,1,2,,,8:00:00"});
  };
  const auto named = [](const char* trip) {
    return testing::Field(&LogEvent::why, AllOf(HasSubstr("on demand"), HasSubstr(trip)));
  };
  add_trips_on_demand();
  add_trip("deviating", {"west,8:05,8:05", ",,,3,3,,north,8:05:00", "east,8:15,8:15"});
  const TestWorld world(scenario());
  EXPECT_THAT(world.events_of("unrouted"),
              ElementsAre(named("deviating"), named("window"), named("zone")));
  EXPECT_THAT(departures_in(world, 1), ElementsAre("08:05", "08:08", "08:28", "08:48"));

  for (const char* table : {"routes.txt", "trips.txt", "stop_times.txt", "frequencies.txt"}) {
    tables[table].resize(tables[table].find('\n') + 1);
  }
  add_trips_on_demand();
  EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("all trips are on demand")));
  EXPECT_EQ(TestWorld(scenario()).events_of("unrouted").size(), 2);
}

TEST_F(Feed, IsReadAsPeopleSaveIt) {
  const std::string clean = read().spec.timetable();
  std::vector<std::string_view> rows = split(tables["stop_times.txt"], '\n');
  std::reverse(rows.begin() + 1, rows.end());
  std::string reversed;
  for (const std::string_view row : rows) {
    reversed += std::string(row) + "\n";
  }
  tables["stop_times.txt"] = reversed;
  tables["stops.txt"] = fmt::format(
      "stop_id,stop_name,stop_lat,stop_lon,location_type,parent_station\n"
      "west,,,,0,W\nnode,,,,3\nW,west,{},1\n\"east\",\"east\",{},,\nafar,afar,{}\n",
      lat_lon({-300, -5}), lat_lon({300, -5}), lat_lon({-2700, -5}));
  for (auto& [name, text] : tables) {
    std::string saved = "\xEF\xBB\xBF";
    for (const std::string_view line : split(text, '\n')) {
      saved += std::string(line) + "\r\n";
    }
    text = saved;
  }
  tables["routes.txt"] = "Route_Type; \"ROUTE_ID\"\r704;day\r;\r200;night\r900;t";
  EXPECT_EQ(read().spec.timetable(), clean);
}

TEST_F(Feed, OnlyWhatCallsOnTheMapIsStoredOrNeedsToBeSound) {
  const std::string clean = read().spec.timetable();
  add_stop("beyond", {-5000, 0});
  add_trip("elsewhere", {"afar,8:00,8:00", "beyond,7:99,", "west,7:00,7:00"}, "week", "far");
  add_shape("far", {{-2700, 0}, {-5000, 0}});
  EXPECT_EQ(read().spec.timetable(), clean);
}

TEST_F(Feed, AFaultIsNamedWithItsFileAndLine) {
  add_shape("s", {{-300, 0}, {300, 0}});
  add_trip("shaped", {"west,9:00,9:00", "east,9:05,9:05"}, "week", "s");
  const auto clean = tables;
  for (const auto& [table, more, words] : std::vector<std::array<std::string, 3>>{
           {"stop_times.txt", "day,3,west,7:61:00", "stop_times.txt:12: \"7:61:00\" is not a time"},
           {"stop_times.txt", "day,3,north,7:30",
            "times.txt:12: the feed has no stop_id \"north\""},
           {"stop_times.txt", "dya,3,west,7:30", "times.txt:12: the feed has no trip_id \"dya\""},
           {"stop_times.txt", "day,3,west,0:30", "times.txt:12: trip \"day\" goes back in time"},
           {"stop_times.txt", "day,3,west,7:30,7:29", "times.txt:12: trip \"day\" goes back"},
           {"stop_times.txt", "day,2,west,7:30",
            "times.txt:12: trip \"day\" has the stop_sequence"},
           {"stop_times.txt", "day,3,west", "times.txt:12: trip \"day\" needs a time"},
           {"stop_times.txt", "day,3,west,7:30,7:30,no", "times.txt:12: pickup_type must be"},
           {"trips.txt", "day,week,day", "trips.txt:6: the trip_id \"day\" is there twice"},
           {"stops.txt", "x,X,95,0", "stops.txt:6: stop_lat must be a number"},
           {"stops.txt", "west,X,61,25", "stops.txt:6: the stop_id \"west\" is in two places"},
           {"stops.txt", "x,\"X,60,25", "a quote is not closed"},
           {"shapes.txt", "s,3,60,east", "shapes.txt:4: shape_pt_lon must be a number"},
           {"frequencies.txt", "day,9:00:00,8:00:00,60", "frequencies.txt:3: end_time is before"},
           {"frequencies.txt", "day,8:00:00,9:00:00,0", "frequencies.txt:3: headway_secs"}}) {
    tables = clean;
    tables[table] += more;
    EXPECT_REFUSED(read(), words);
  }
}

}  // namespace
}  // namespace throng::traffic
