#include "city/export/geojson.h"

#include <nlohmann/json.hpp>

namespace throng::city {
namespace {

using Json = nlohmann::json;

struct FeatureWriter {
  Origin origin;
  Projection projection{origin.lon_lat};
  std::string features;

  Json position(Vec2 point) const {
    if (!origin.is_georeferenced) return Json::array({origin.x + point.x, origin.y + point.y});
    const LonLat lon_lat = projection.to_lon_lat(point.x, point.y);
    const auto rounded = [](double degrees) { return std::round(degrees * 1e8) / 1e8; };
    return Json::array({rounded(lon_lat.lon), rounded(lon_lat.lat)});
  }

  Json polygons(const Shape& shape) const {
    Json all = Json::array();
    for (const Ring& ring : shape.rings) {
      if (all.empty() || signed_area(ring) > 0) all.push_back(Json::array());
      Json& points = all.back().emplace_back(Json::array());
      for (const Vec2 point : ring) {
        points.push_back(position(point));
      }
      points.push_back(position(ring.front()));
    }
    return all;
  }

  void add(const char* type, Json coordinates, Json properties) {
    const Json feature{{"type", "Feature"},
                       {"geometry", {{"type", type}, {"coordinates", std::move(coordinates)}}},
                       {"properties", std::move(properties)}};
    features += (features.empty() ? "\n" : ",\n") + feature.dump();
  }
};

}  // namespace

std::string to_geojson(const City& city) {
  FeatureWriter writer{city.origin};
  for (const Area& area : city.areas) {
    if (area.shape.empty()) continue;
    writer.add("MultiPolygon", writer.polygons(area.shape),
               {{"layer", "area"},
                {"kind", name_of(area.kind)},
                {"name", city.display_name(area)},
                {"level", area.level},
                {"activities", names_of(area.activities)}});
  }
  for (const auto& [level, geometry] : city.levels) {
    Json walls = Json::array();
    for (const Segment& wall : geometry.walls) {
      walls.push_back(Json::array({writer.position(wall.from), writer.position(wall.to)}));
    }
    writer.add("MultiLineString", std::move(walls), {{"layer", "walls"}, {"level", level}});
  }
  for (const Joint& joint : city.joints) {
    writer.add("Point", writer.position(joint.point),
               {{"layer", "joint"}, {"levels", joint.levels}});
  }
  for (const Prop& prop : city.props) {
    constexpr std::array roles{"shown", "obstacle", "smart_object"};
    writer.add("Point", writer.position(prop.position.point),
               {{"layer", "prop"},
                {"role", roles[static_cast<std::size_t>(prop.role)]},
                {"kind", prop.kind},
                {"name", prop.name},
                {"level", prop.position.level}});
  }
  for (const Entrance& entrance : city.entrances) {
    writer.add("Point", writer.position(entrance.door),
               {{"layer", "entrance"},
                {"name", city.solids[entrance.building].name},
                {"shop", static_cast<bool>(entrance.shop)}});
  }
  for (const Place& place : city.places) {
    writer.add("Point", writer.position(place.position.point),
               {{"layer", "place"},
                {"kind", place.kind},
                {"name", place.name},
                {"reachable", !place.access_points.empty()}});
  }
  return R"({"type":"FeatureCollection","features":[)" + writer.features + "\n]}\n";
}

}  // namespace throng::city
