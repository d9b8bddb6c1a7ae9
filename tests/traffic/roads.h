#pragma once

#include "tests/city/map_sketch.h"
#include "tests/expect.h"
#include "tests/traffic_audit.h"

namespace throng::traffic {

using city::MapSketch;
using tests::Scene;
using tests::TrafficAudit;

inline constexpr Tick minute = 60 * ticks_per_second;

/// Two short paths keep the map's middle at (0, 0), whichever of its ways are in relations.
inline city::City compiled(MapSketch sketch, Vec2 corner = {420, 270}) {
  for (const Vec2 end : {corner, -corner}) {
    sketch.line({end, end * 0.99F}, "highway=footway");
  }
  return city::import_map_xml(sketch.xml(), "Sketch").city;
}

/// A bus route along a way, which is given by its number in the sketch.
inline MapSketch& add_route(MapSketch& sketch, int way,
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

inline std::vector<const Vehicle*> vehicles_in(const Scene& scene) {
  const Streets& streets = scene.crowds.traffic().streets();
  std::vector<const Vehicle*> all;
  for (const VehicleId id : streets.on_the_road()) {
    all.push_back(&streets[id]);
  }
  return all;
}

inline Oblong hull_of(const Scene& scene, const Vehicle& vehicle) {
  return scene.crowds.traffic().streets().footprint_at(vehicle, vehicle.at).hull;
}

/// Calls `visit(vehicle, from, to)` for each step of each vehicle.
inline void follow_vehicles(Scene& scene, TrafficAudit& audit, Tick ticks, auto&& visit) {
  std::map<std::uint32_t, Vec2> last;
  audit.run_until(
      scene,
      [&] {
        for (const Vehicle* vehicle : vehicles_in(scene)) {
          const Vec2 now = hull_of(scene, *vehicle).centre;
          visit(*vehicle, std::exchange(last.try_emplace(vehicle->number, now).first->second, now),
                now);
        }
        return false;
      },
      ticks);
}

}  // namespace throng::traffic
