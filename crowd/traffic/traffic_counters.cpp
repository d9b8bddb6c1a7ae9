#include "crowd/traffic/traffic_counters.h"

namespace throng::traffic {
namespace {

/// The result is sorted by vehicle number.
std::vector<const Vehicle*> vehicles_within(const Streets& streets, Position centre, float radius) {
  std::vector<const Vehicle*> found;
  for (const TrackId track : streets.network.tracks_near(Box::around(centre.point, radius + 4))) {
    for (const Streets::Entry& entry : streets.queue_on(track)) {
      const Vehicle& vehicle = streets[entry.id];
      if (vehicle.legs.front().track == track && streets.level_of(vehicle) == centre.level &&
          distance(streets.footprint_at(vehicle, vehicle.offset).hull.centre, centre.point) <=
              radius)
        found.push_back(&vehicle);
    }
  }
  std::ranges::sort(found, {}, &Vehicle::number);
  return found;
}

}  // namespace

void TrafficCounters::update(const Streets& streets, const agentlib::ObjectDirectory& objects,
                             agentlib::TrafficObjects& traffic_objects) {
  // A counter that has been removed is thus forgotten.
  auto were_in_range = std::exchange(in_range_, {});
  for (const ObjectId id : objects.within("traffic_counter", {}, infinity)) {
    const auto value_of = [&](const char* name) {
      const script::Value value = objects.value_of(id, name);
      return value.number() != nullptr ? *value.number() : 0;
    };
    const std::vector<const Vehicle*> near =
        vehicles_within(streets, objects.position_of(id), static_cast<float>(value_of("radius")));
    const std::vector<std::uint32_t>& before = were_in_range[id];
    double passed = value_of("passed");
    double speeds = 0;
    for (const Vehicle* vehicle : near) {
      in_range_[id].push_back(vehicle->number);
      passed += std::ranges::binary_search(before, vehicle->number) ? 0 : 1;
      speeds += vehicle->speed * 3.6;
    }
    const auto set = [&](auto name, auto value) { traffic_objects.set_variable(id, name, value); };
    const auto mode_of = [](const Vehicle* vehicle) { return vehicle->type().travel_mode; };
    set("vehicles", near.size());
    set("cars", std::ranges::count(near, TravelMode::car, mode_of));
    set("bicycles", std::ranges::count(near, TravelMode::bicycle, mode_of));
    set("buses", std::ranges::count(near, TravelMode::bus, mode_of));
    set("standing", std::ranges::count(near, 0.0F, &Vehicle::speed));
    set("speed", near.empty() ? 0 : std::round(speeds / static_cast<double>(near.size())));
    set("passed", passed);
  }
}

}  // namespace throng::traffic
