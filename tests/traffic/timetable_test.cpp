// GTFS feeds.

#include <unistd.h>

#include "base/bytes.h"
#include "city/import/gtfs/timetable_reader.h"
#include "tests/traffic/roads.h"

namespace throng::traffic {
namespace {

using testing::ElementsAre;

std::string stop_row(const std::string& name, double x) {
  const city::LonLat place = city::Projection({25, 60}).to_lon_lat(x, -5);
  return fmt::format("{0},\"{0}, kerb\",{1:.7f},{2:.7f}\n", name, place.lat, place.lon);
}

/// A line on weekdays in March 2024, which comes from far beyond the map; and a tram.
class Feed : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  const Path& written() {
    std::filesystem::create_directories(folder_);
    for (const auto& [name, text] : tables) {
      write_file_atomically(folder_ / name, text);
    }
    return folder_;
  }
  city::Timetable read(const std::string& date) {
    return city::read_timetable(written(), city::parse_date(date));
  }

  /// The times of day at which buses call at the first stop on the map, in that many hours.
  std::vector<std::string> calls(const std::string& date, const std::string& start,
                                 SignedTick hours) {
    static const city::City city =
        compile_sketch(MapSketch().line({{-400, 0}, {400, 0}}, "highway=secondary"));
    const TestWorld world(fmt::format("[run]\ngtfs = '{}'\ndate = '{}'\nstart = '{}'",
                                      written().string(), date, start),
                          city);
    const BusLines& lines = world.crowds.traffic().lines();
    std::vector<std::string> times;
    for (const LineId line : lines.ids()) {
      EXPECT_EQ(lines[lines[line].calls.front().stop].name, "west, kerb");
      for (const BusTrip& trip : lines.trips_due(line, 0, 0, hours * 60 * minute)) {
        times.push_back(
            format_time_of_day(static_cast<Tick>(lines.due(trip, 0)) + world.run.start())
                .substr(0, 5));
      }
    }
    return times;
  }

  std::map<std::string, std::string> tables{
      {"routes.txt", "route_id,route_short_name,route_type\nb,55,3\nt,4,0\n"},
      {"calendar.txt",
       "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
       "week,1,1,1,1,1,0,0,20240304,20240315\n"},
      {"calendar_dates.txt", "service_id,date,exception_type\nweek,20240306,2\nweek,20240317,1\n"},
      {"trips.txt", "route_id,service_id,trip_id\nb,week,day\nb,week,night\nt,week,tram\n"},
      {"stops.txt", "stop_id,stop_name,stop_lat,stop_lon\n" + stop_row("afar", -90'000) +
                        stop_row("west", -300) + stop_row("east", 300)},
      {"stop_times.txt",
       "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n"
       "day,7:00:00,7:00:00,afar,1\nday,7:20:00,7:20:00,east,30\nday,,,west,2\n"
       "night,24:50:00,24:50:00,afar,1\nnight,25:10:00,25:10:00,west,2\nnight,25:12:00,25:12:00,"
       "east,3\n"
       "tram,8:00:00,8:00:00,west,1\ntram,8:02:00,8:02:00,east,2\n"},
      {"frequencies.txt",
       "trip_id,start_time,end_time,headway_secs\nday,08:00:00,09:00:00,1200\n"}};

 private:
  Path folder_ = std::filesystem::temp_directory_path() / fmt::format("throng-feed-{}", getpid());
};

TEST_F(Feed, BusesRunByCalendarFrequencyAndTimesPastMidnight) {
  EXPECT_THAT(calls("2024-03-04", "00:00", 24), ElementsAre("08:10", "08:30", "08:50"));
  EXPECT_THAT(calls("2024-03-05", "00:00", 24), ElementsAre("01:10", "08:10", "08:30", "08:50"));
  EXPECT_THAT(calls("2024-03-05", "08:20", 48), ElementsAre("08:30", "08:50", "01:10", "08:10"))
      << "the 6th is taken out";
  EXPECT_THAT(calls("2024-03-17", "08:40", 1), ElementsAre("08:50")) << "a Sunday that is put in";
}

TEST_F(Feed, ADateWithoutServiceNamesThoseThatHaveSome) {
  EXPECT_REFUSED(
      read("2024-03-09"),
      "no bus runs on 2024-03-09; there is service on 2024-03-04 to 2024-03-05, 2024-03-07 "
      "to 2024-03-08, 2024-03-11 to 2024-03-15 and 2024-03-17");
  EXPECT_REFUSED(read("2024-02-30"), "is not a date");
  EXPECT_EQ(to_bytes(city::read_timetable(written(), std::nullopt)), to_bytes(read("20240304")));
}

TEST_F(Feed, IsReadAsPeopleSaveIt) {
  const std::string clean = to_bytes(read("2024-03-04"));
  for (auto& [name, text] : tables) {
    std::string saved = "\xEF\xBB\xBF";
    for (const std::string_view line : split(text, '\n')) {
      saved += std::string(line) + "\r\n";
    }
    text = saved;
  }
  tables["routes.txt"] = "Route_Type; \"ROUTE_ID\";route_short_name\r3;b;55\r;;\r0;t;4";
  EXPECT_EQ(to_bytes(read("2024-03-04")), clean);
}

TEST_F(Feed, AFaultIsNamedWithItsFileAndLine) {
  const auto clean = tables;
  for (const auto& [table, more, words] : std::vector<std::array<std::string, 3>>{
           {"stop_times.txt", "day,7:61:00,,west,3",
            "stop_times.txt:10: \"7:61:00\" is not a time"},
           {"stop_times.txt", "day,7:30:00,,north,31",
            "stop_times.txt:10: the feed has no stop_id \"north\""},
           {"stop_times.txt", "day,0:30:00,,west,31", "trip \"day\" goes back in time"},
           {"stops.txt", "x,X,95,0", "stops.txt:5: stop_lat must be a number"},
           {"stops.txt", "x,\"X,60,25", "a quote is not closed"},
           {"frequencies.txt", "day,9:00:00,8:00:00,60", "frequencies.txt:3: end_time is before"},
           {"frequencies.txt", "day,8:00:00,9:00:00,0", "frequencies.txt:3: headway_secs"}}) {
    tables = clean;
    tables[table] += more;
    EXPECT_REFUSED(read("2024-03-04"), words);
  }
}

TEST_F(Feed, OneForAnotherCityIsRefused) {
  EXPECT_REFUSED(
      TestWorld(fmt::format("[run]\ngtfs = '{}'", written().string()), tests::town().city()),
      "none of the feed's buses has two stops");
}

}  // namespace
}  // namespace throng::traffic
