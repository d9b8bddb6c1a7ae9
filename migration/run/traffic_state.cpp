#include "migration/run/traffic_state.h"

#include <algorithm>

#include "city/model/atlas.h"
#include "city/model/city_file.h"
#include "migration/run/lanes_0_1.h"

namespace throng::migration {
namespace {

using v0_1::BusRoute;

Json json_of(Vec2 point) {
  return {{"x", point.x}, {"y", point.y}};
}

/// 0.1 identified a type of vehicle by its travel mode, which was one more than today's row.
void upgrade_vehicle_kinds(StoredState& state) {
  state.edit_records("traffic.Vehicle", "kind:u32", {}, [](Json& vehicle) {
    const bool is_free_slot = vehicle.at("number") == 0;
    vehicle["kind"] = is_free_slot ? UINT32_MAX : vehicle.at("kind").get<std::uint32_t>() - 1;
  });
  state.edit_records("traffic.RandomTrips", "replacements_due:[(u32 u32)]", {}, [](Json& trips) {
    const Json due = trips.at("replacements_due");
    trips["replacements_due"] =
        Json::array({Json::array({0, due.at(0)}), Json::array({1, due.at(1)})});
  });
}

void name_tracks(StoredState& state, const v0_1::Network& network) {
  Json ways = Json::array();
  for (const v0_1::Way& way : network.ways) {
    Json& links = ways.emplace_back(Json::array());
    for (const city::LinkId link : way.links) {
      links.push_back(link.value);
    }
  }
  Json tracks = Json::array();
  for (const v0_1::Track& track : network.tracks) {
    const v0_1::Track* from = track.predecessor ? &network.tracks[*track.predecessor] : nullptr;
    tracks.push_back({{"link", ways[track.way][0]},
                      {"lane", track.lane},
                      {"from_link", from != nullptr ? ways[from->way][0] : Json(UINT32_MAX)},
                      {"from_lane", from != nullptr ? from->lane : 0}});
  }
  state.write("lane network",
              "traffic.NetworkNames{ways:[[u32]] tracks:["
              "traffic.NetworkNames.TrackName{link:u32 lane:u8 from_link:u32 from_lane:u8}]}",
              {{"ways", ways}, {"tracks", tracks}});
}

void locate_vehicles(StoredState& state, const v0_1::Network& network) {
  const Json streets = state.read("streets");
  Json positions = Json::array();
  for (const Json& id : streets.at("active")) {
    const Json& vehicle = streets.at("vehicles").at(id.get<std::size_t>());
    const Json& leg = vehicle.at("legs").at(0);
    const double along = vehicle.at("offset").get<double>() - leg.at("start").get<double>();
    const v0_1::Track& track = network.tracks.at(leg.at("track").get<std::size_t>());
    positions.push_back(Json::array({id, json_of(track.at(static_cast<float>(along)).point)}));
  }
  state.write("vehicle positions", "[(u32 base.Vec2)]", positions);
}

/// Where a bus stands at a stop, and the ground beside its front door.
struct StopPlace {
  v0_1::LanePoint bus;
  Position entrance;
};

std::optional<Position> ground_beside(const v0_1::LanePoint& bus, Level level, float ahead,
                                      const city::Atlas& atlas) {
  const Vec2 to_the_kerb = atlas.city().driving_side == city::DrivingSide::left
                               ? left_of(bus.heading)
                               : right_of(bus.heading);
  for (float aside = 0.65F; aside < 7; aside += 0.25F) {
    const Position at{bus.point + bus.heading * ahead + to_the_kerb * (1.25F + aside), level};
    if (atlas.has_standing_room(at) && atlas.walls(level).clearance(at.point) > 0.35F &&
        atlas.city().areas[atlas.area_at(at)].kind != city::AreaKind::crossing)
      return at;
  }
  return std::nullopt;
}

/// 0.1 had a stop exactly where this finds a place. It then preferred a place clear of other
/// traffic, up to 20 m from the sign. That is left out, since it matters to the numbering only if
/// it made two successive stops of a line change places.
std::optional<StopPlace> place_stop(Vec2 sign, const v0_1::Track& lane, Level level,
                                    const city::Atlas& atlas) {
  constexpr float front_door = 4.9F;
  constexpr float middle_door = -0.7F;
  const float wanted = lane.nearest_to(sign) - front_door;
  for (const int shift : {0, -3, 3, -6, 6, -9, 9, -12, 12, -16, 16, -20, 20}) {
    const v0_1::LanePoint bus =
        lane.at(std::clamp(wanted + static_cast<float>(shift), 0.0F, lane.length()));
    const std::optional<Position> entrance = ground_beside(bus, level, front_door, atlas);
    if (entrance && ground_beside(bus, level, middle_door, atlas)) return StopPlace{bus, *entrance};
  }
  return std::nullopt;
}

void name_stops_and_lines(StoredState& state, std::span<const BusRoute> routes,
                          const v0_1::Network& network, const city::Atlas& atlas) {
  Json stops = Json::array();
  Json lines = Json::array();
  std::map<std::tuple<std::uint32_t, float, float>, std::optional<StopPlace>> known;
  for (const BusRoute& route : routes) {
    const auto begins_a_way = [&](city::LinkId link) {
      return network.ways[network.way_of_link[link]].links.front() == link;
    };
    Json calls = Json::array();
    std::pair<std::ptrdiff_t, float> last_call{-1, 0};
    for (const auto& [stop, link, sign] : route.calls) {
      const Json name{{"pattern", route.pattern}, {"stop", stop}};
      const std::uint32_t way = network.way_of_link[route.links[link]];
      const auto [entry, is_new] = known.try_emplace({way, sign.point.x, sign.point.y});
      std::optional<StopPlace>& place = entry->second;
      if (is_new)
        place = place_stop(sign.point, network.tracks[network.ways[way].lanes.front()],
                           atlas.city().roads.links[route.links[link]].level, atlas);
      if (!place) continue;
      if (is_new) {
        const auto& [point, level] = place->entrance;
        stops.push_back({{"first_call", name},
                         {"name", sign.name.empty() ? "bus stop" : sign.name},
                         {"waiting", {{"point", json_of(point)}, {"level", level}}},
                         {"heading", json_of(place->bus.heading)}});
      }
      const std::pair call{
          std::ranges::count_if(std::span(route.links).subspan(1, link), begins_a_way),
          place->bus.along};
      if (call <= last_call) continue;
      last_call = call;
      calls.push_back(name);
    }
    if (calls.size() > 1) lines.push_back(calls);
  }
  state.write("bus lines", "[[traffic.CallName{pattern:u32 stop:u32}]]", lines);
  state.write("bus stops",
              "[traffic.Stop{first_call:traffic.CallName name:text waiting:base.Position "
              "heading:base.Vec2}]",
              stops);
}

}  // namespace

void upgrade_traffic(StoredState& state, const proto::RunSpec& spec, const Path& city_file) {
  upgrade_vehicle_kinds(state);
  const std::size_t way_count = state.read("traffic").at("random_trips").at("delays").size();
  if (way_count == 0) return;
  const city::Atlas atlas(city::load_city(city_file));
  const v0_1::RoadIndex index(atlas.city().roads);
  std::optional<city::Timetable> timetable;
  if (!spec.timetable().empty())
    timetable = from_blob<city::Timetable>(timetable_blob, decompress(spec.timetable()));
  std::vector<BusRoute> routes;
  if (!spec.without_buses()) routes = v0_1::route_buses(atlas.city(), index, timetable);
  city::TravelModes random_modes = 0;
  if (spec.cars() > 0) random_modes |= mask_of(city::TravelMode::car);
  if (spec.bicycles() > 0) random_modes |= mask_of(city::TravelMode::bicycle);
  const v0_1::Network network =
      v0_1::build_network(index, atlas.city().driving_side, random_modes, routes);
  if (network.ways.size() != way_count)
    throw InputError("its traffic is not on the roads of {}", city_file.string());
  name_tracks(state, network);
  locate_vehicles(state, network);
  name_stops_and_lines(state, routes, network, atlas);
}

}  // namespace throng::migration
