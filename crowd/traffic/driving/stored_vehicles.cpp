#include "crowd/traffic/driving/stored_vehicles.h"

#include "crowd/traffic/driving/path_planning.h"

namespace throng::traffic {
namespace {

NetworkNames::TrackName track_name(const LaneNetwork& network, TrackId id) {
  const Track& track = network[id];
  const LinkId link = network[track.way].links.front();
  if (!track.is_connector) return {link, track.lane};
  const Track& from = network[track.predecessors.front()];
  return {link, track.lane, network[from.way].links.front(), from.lane};
}

/// Whether the vehicle can drive on from every lane of `from` that admits it.
bool leads_to(const LaneNetwork& network, CarriagewayId from, CarriagewayId to, TravelMode mode) {
  const auto admits = [&](TrackId track) { return has_mode(network[track].travel_modes, mode); };
  return std::ranges::all_of(network[from].lanes, [&](TrackId lane) {
    return !admits(lane) || std::ranges::any_of(network[lane].successors, [&](TrackId connector) {
      return network[connector].way == to && admits(connector);
    });
  });
}

/// Today's carriageways along the next `steps` steps of a stored route, up to the first break.
std::vector<CarriagewayId> drivable_ways(const Vehicle& stored, std::size_t steps,
                                         const NetworkNames& names, const LaneNetwork& network) {
  const TravelMode mode = stored.type().travel_mode;
  const std::size_t first = stored.legs.front().step;
  std::vector<CarriagewayId> ways;
  for (std::size_t step = first; step < std::min(first + steps, stored.route.size()); ++step) {
    for (const LinkId link : names.ways[stored.route[step]]) {
      const CarriagewayId way = network.way_of(link);
      if (!way || !has_mode(network[way].travel_modes, mode)) continue;
      if (!ways.empty() && way == ways.back()) continue;
      if (!ways.empty() && !leads_to(network, ways.back(), way, mode)) return ways;
      ways.push_back(way);
    }
  }
  return ways;
}

}  // namespace

NetworkNames NetworkNames::of(const LaneNetwork& network) {
  NetworkNames names;
  for (const CarriagewayId id : network.ways()) {
    names.ways.add(network[id].links);
  }
  for (const TrackId id : network.tracks()) {
    names.tracks.add(track_name(network, id));
  }
  return names;
}

CarriagewayId NetworkNames::find(CarriagewayId stored, const LaneNetwork& network) const {
  const CarriagewayId way = network.way_of(ways[stored].at(0));
  return way && network[way].links == ways[stored] ? way : CarriagewayId();
}

TrackId NetworkNames::find(TrackId stored, const LaneNetwork& network) const {
  const TrackName& name = tracks[stored];
  const CarriagewayId way = network.way_of(name.link);
  if (!way || name.lane >= network[way].lanes.size()) return {};
  const TrackId lane = network[way].lanes[name.lane];
  if (track_name(network, lane) == name) return lane;
  for (const TrackId connector : network[lane].predecessors) {
    if (track_name(network, connector) == name) return connector;
  }
  return {};
}

std::optional<Vehicle> renumbered(Vehicle vehicle, const NetworkNames& names,
                                  const LaneNetwork& network) {
  const TravelMode mode = vehicle.type().travel_mode;
  CarriagewayId previous;
  for (CarriagewayId& way : vehicle.route) {
    way = names.find(way, network);
    if (!way || (previous && !leads_to(network, previous, way, mode))) return std::nullopt;
    previous = way;
  }
  for (PathLeg& leg : vehicle.legs) {
    leg.track = names.find(leg.track, network);
    if (!leg.track || leg.end != leg.start + network[leg.track].length ||
        !has_mode(network[leg.track].travel_modes, mode))
      return std::nullopt;
  }
  for (VacatedLane& vacated : vehicle.vacated_lanes) {
    vacated.track = names.find(vacated.track, network);
    if (!vacated.track) return std::nullopt;
  }
  return vehicle;
}

bool put_back(Streets& streets, VehicleId id, const NetworkNames& names, Vec2 point,
              const std::vector<CarriagewayId>& line) {
  constexpr int max_shift = 60;
  const LaneNetwork& network = streets.network;
  const Vehicle stored = std::exchange(streets[id], {});
  const bool is_bus = stored.type().follows_timetable;
  const Vehicle& vehicle = streets[id] = {
      .number = stored.number,
      .kind = stored.kind,
      .speed_factor = stored.speed_factor,
      .moved_at = stored.moved_at,
      .entered_at = stored.entered_at,
      .route = is_bus ? line : drivable_ways(stored, stored.route.size(), names, network),
      .leaves_at_route_end = is_bus};
  const std::vector<CarriagewayId> near = drivable_ways(stored, 2, names, network);
  std::vector<std::tuple<float, std::uint32_t, TrackId, float>> spots;
  for (std::uint32_t step = 0; step < vehicle.route.size(); ++step) {
    if (std::ranges::count(near, vehicle.route[step]) == 0) continue;
    for (const TrackId lane : network[vehicle.route[step]].lanes) {
      const Track& track = network[lane];
      // A bus needs the kerb lane for its stops.
      if (track.lane > 0 && (vehicle.type().keeps_to_kerb || is_bus)) break;
      const float nearest = track.nearest_to(point);
      for (int shift = -max_shift; shift <= max_shift; ++shift) {
        const float along = nearest + static_cast<float>(shift);
        if (along >= 0 && along <= track.length)
          spots.emplace_back(distance(track.at(along).point, point), step, lane, along);
      }
    }
  }
  std::ranges::sort(spots);
  for (const auto& [metres, step, lane, along] : spots) {
    if (!streets.is_uncontested(lane, vehicle.kind, {along, along}) ||
        !streets.has_gap(lane, along, vehicle.kind, 0))
      continue;
    put_on_lane(streets, id, step, lane, along);
    return true;
  }
  return false;
}

}  // namespace throng::traffic
