#include "deploy/scenario/run_timetable.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/file_formats.h"
#include "base/sections.h"
#include "city/import/gtfs/timetable_reader.h"
#include "city/import/import.h"
#include "city/import/osm/road_network/link_tags.h"
#include "city/import/town/town.h"
#include "city/model/city_file.h"

namespace throng::deploy {
namespace {

city::ServiceArea bus_roads_of(const city::Map& map) {
  std::vector<Segment> roads;
  for (const city::MapLine& line : map.lines) {
    const auto [forwards, backwards] = city::links_for(line.tags, city::DrivingSide::right);
    if (!has_mode(forwards.travel_modes, city::TravelMode::bus) &&
        !has_mode(backwards.travel_modes, city::TravelMode::bus))
      continue;
    for (std::size_t index = 1; index < line.points.size(); ++index) {
      roads.push_back({line.points[index - 1], line.points[index]});
    }
  }
  return {map.centre, std::move(roads)};
}

city::ServiceArea bus_roads_of(const city::City& city) {
  std::vector<Segment> roads;
  for (const city::LinkId link : city.roads.links.ids()) {
    if (has_mode(city.roads.links[link].travel_modes, city::TravelMode::bus))
      roads.push_back(city.roads.line_of(link));
  }
  return {city.origin.lon_lat, std::move(roads)};
}

/// The date must be known before CITY compiles the city, so this reads a map's roads by itself.
city::ServiceArea service_area_of(const proto::RunSpec& run) {
  city::ImportReport unused;
  if (run.has_town_size())
    return bus_roads_of(
        city::read_map_xml(city::town_xml(static_cast<int>(run.town_size())), unused));
  if (run.has_city_file() && city::is_city_file(run.city_file())) {
    const city::City city = city::load_city(run.city_file());
    if (city.origin.is_georeferenced) return bus_roads_of(city);
  } else if (run.has_city_file() && city::is_map_file(run.city_file())) {
    return bus_roads_of(city::read_map(run.city_file(), {}, unused));
  }
  throw InputError("--gtfs: needs a map, and this city is nowhere on earth");
}

}  // namespace

void read_gtfs_feed(RunSettings& settings) {
  proto::RunSpec& run = settings.spec;
  if (settings.gtfs.empty()) return;
  const std::string feed = settings.gtfs.string();
  if (run.without_buses())
    settings.warnings.push_back(feed + ": no bus of this timetable runs, because --buses is false");
  // Without its buses the run still takes the timetable's date, so that it compares with one with.
  if (run.without_buses() && !run.date().empty()) return;
  const city::ServiceArea area = service_area_of(run);
  if (area.is_empty()) throw InputError("--gtfs: the map has no roads that buses may use");
  const auto date = run.date().empty() ? std::nullopt : std::optional(city::parse_date(run.date()));
  const city::DatedTimetable read =
      city::read_timetable(settings.gtfs, &area, {date, run.start(), run.duration()});
  run.set_date(city::format_date(read.start.date));
  if (run.without_buses()) return;
  run.set_timetable(compress(to_blob(timetable_blob, read.timetable)));
  if (!read.start.warning.empty()) settings.warnings.push_back(feed + ": " + read.start.warning);
}

}  // namespace throng::deploy
