#pragma once

#include <unistd.h>

#include "base/files.h"
#include "tests/traffic/roads.h"

namespace throng::traffic {

/// A map and a GTFS feed on disk. The feed runs on weekdays from Monday 2024-03-04.
class FeedTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  static std::string lat_lon(Vec2 point) {
    const city::LonLat place = city::Projection({25, 60}).to_lon_lat(point.x, point.y);
    return fmt::format("{:.7f},{:.7f}", place.lat, place.lon);
  }
  void add_stop(const std::string& name, Vec2 point) {
    tables["stops.txt"] += fmt::format("{0},{0},{1}\n", name, lat_lon(point));
  }
  /// Each call is `stop,arrival,departure`, and may go on with `,pickup,drop_off,timepoint`.
  void add_trip(const std::string& id, const std::vector<std::string>& calls,
                const std::string& service = "week", const std::string& shape = "") {
    tables["routes.txt"] += fmt::format("{0},{0},3\n", id);
    tables["trips.txt"] += fmt::format("{0},{1},{0},{2}\n", id, service, shape);
    for (std::size_t call = 0; call < calls.size(); ++call) {
      tables["stop_times.txt"] += fmt::format("{},{},{}\n", id, call, calls[call]);
    }
  }
  void add_shape(const std::string& id, const Line& points) {
    std::string& table = tables["shapes.txt"];
    if (table.empty()) table = "shape_id,shape_pt_sequence,shape_pt_lat,shape_pt_lon\n";
    for (std::size_t index = points.size(); index-- > 0;) {
      table += fmt::format("{},{},{}\n", id, index, lat_lon(points[index]));
    }
  }

  /// Writes the files, and returns a scenario with those further keys of `[run]`.
  std::string scenario(const std::string& keys = "") const {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_ / "feed");
    for (const auto& [name, text] : tables) {
      write_file_atomically(folder_ / "feed" / name, text);
    }
    write_file_atomically(folder_ / "map.osm", map.xml());
    return fmt::format("[run]\ngtfs = '{}'\n{}\n[city]\nmap = '{}'", (folder_ / "feed").string(),
                       keys, (folder_ / "map.osm").string());
  }

  MapSketch map = MapSketch().line({{-400, 0}, {400, 0}}, "highway=secondary");
  std::map<std::string, std::string> tables{
      {"routes.txt", "route_id,route_short_name,route_type\n"},
      {"calendar.txt",
       "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
       "week,1,1,1,1,1,0,0,20240304,20240315\n"},
      {"trips.txt", "route_id,service_id,trip_id,shape_id\n"},
      {"stops.txt", fmt::format("stop_id,stop_name,stop_lat,stop_lon\nafar,afar,{}\nwest,west,{}\n"
                                "middle,middle,{}\neast,east,{}\n",
                                lat_lon({-2700, -5}), lat_lon({-300, -5}), lat_lon({0, -5}),
                                lat_lon({300, -5}))},
      {"stop_times.txt",
       "trip_id,stop_sequence,stop_id,arrival_time,departure_time,pickup_type,drop_off_type,"
       "timepoint,location_id,start_pickup_drop_off_window\n"}};

 private:
  Path folder_ = std::filesystem::temp_directory_path() / fmt::format("throng-feed-{}", getpid());
};

/// The times of day at which the run's buses are to leave their first stop, in that many hours.
inline std::vector<std::string> departures_in(const TestWorld& world, SignedTick hours) {
  const BusLines& lines = world.crowds.traffic().lines();
  std::vector<SignedTick> ticks;
  for (const LineId line : lines.ids()) {
    for (const BusTrip& trip :
         lines.trips_due(line, 0, &CallTimes::departure, 0, hours * 60 * minute)) {
      ticks.push_back(lines.due(trip, 0, &CallTimes::departure));
    }
  }
  std::ranges::sort(ticks);
  std::vector<std::string> times;
  std::ranges::transform(ticks, std::back_inserter(times), [&](SignedTick tick) {
    return format_time_of_day(static_cast<Tick>(tick) + world.run.start()).substr(0, 5);
  });
  return times;
}

}  // namespace throng::traffic
