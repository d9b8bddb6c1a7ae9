#pragma once

#include "tests/support/expect.h"
#include "tests/support/map_sketch.h"
#include "tests/support/traffic_audit.h"

namespace throng::traffic {

using city::MapSketch;
using tests::TestWorld;
using tests::TrafficAudit;

inline constexpr Tick minute = 60 * ticks_per_second;

/// Two short paths keep the map's middle at (0, 0), whichever of its ways are in relations.
inline city::City compile_sketch(MapSketch sketch, Vec2 corner = {420, 270}) {
  for (const Vec2 end : {corner, -corner}) {
    sketch.line({end, end * 0.99F}, "highway=footway");
  }
  return city::import_map_xml(sketch.xml(), "Sketch").city;
}

/// A bus route along a way, which is given by its number in the sketch.
inline MapSketch& add_bus_route(MapSketch& sketch, int way,
                                const std::vector<std::pair<std::string, Vec2>>& stops,
                                const std::string& name = "7", int minutes = 3) {
  std::string members = fmt::format("<member type='way' ref='{}' role=''/>", way);
  for (const auto& [stop, point] : stops) {
    sketch.point(point, "highway=bus_stop,name=" + stop);
    members += fmt::format("<member type='node' ref='{}' role='platform'/>", sketch.node_at(point));
  }
  return sketch.raw(fmt::format(
      "<relation id='{}'>{}<tag k='type' v='route'/><tag k='route' v='bus'/><tag k='name' v='{}'/>"
      "<tag k='interval' v='{}'/></relation>",
      sketch.node_at(stops.front().second), members, name, minutes));
}

inline std::vector<const Vehicle*> vehicles_in(const TestWorld& world) {
  const Streets& streets = world.crowds.traffic().streets();
  std::vector<const Vehicle*> all;
  for (const VehicleId id : streets.active()) {
    all.push_back(&streets[id]);
  }
  return all;
}

inline OrientedBox hull_of(const TestWorld& world, const Vehicle& vehicle) {
  return world.crowds.traffic().streets().footprint_at(vehicle, vehicle.offset).hull;
}

/// Calls `visit(vehicle, from, to)` for each step of each vehicle.
inline void for_each_vehicle_step(TestWorld& world, TrafficAudit& audit, Tick ticks, auto&& visit) {
  std::map<std::uint32_t, Vec2> last;
  audit.run_until(
      world,
      [&] {
        for (const Vehicle* vehicle : vehicles_in(world)) {
          const Vec2 now = hull_of(world, *vehicle).centre;
          visit(*vehicle, std::exchange(last.try_emplace(vehicle->number, now).first->second, now),
                now);
        }
        return false;
      },
      ticks);
}

}  // namespace throng::traffic
