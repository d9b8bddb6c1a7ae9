#pragma once

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "city/import/import.h"
#include "city/routing/router.h"
#include "city/routing/waypoint_builder.h"

namespace throng::city {

inline const Line east_west{{-100, 0}, {0, 0}, {100, 0}};

/// Draws a small map in metres, with tags written `key=value,key=value`. Ways that pass through the
/// same point share a node. The streets must be centred on (0, 0) for coordinates to be kept.
class MapSketch {
 public:
  MapSketch& point(Vec2 at, std::string_view tags) {
    node_tags_[node_at(at)] = xml_of(tags);
    return *this;
  }

  MapSketch& line(const Line& points, std::string_view tags) {
    ways_ += fmt::format("<way id='{}'>", ++way_count_);
    for (const Vec2 at : points) {
      ways_ += fmt::format("<nd ref='{}'/>", node_at(at));
    }
    ways_ += xml_of(tags) + "</way>\n";
    return *this;
  }

  MapSketch& box(const Box& box, std::string_view tags) {
    Ring ring = Shape::of(box).rings.front();
    ring.push_back(ring.front());
    return line(ring, tags);
  }

  MapSketch& raw(std::string_view xml) {
    ways_ += xml;
    return *this;
  }

  /// Ways come before their nodes, as in some Overpass exports.
  std::string xml() const {
    std::string text = "<osm version='0.6'>\n" + ways_;
    for (const auto& [at, id] : nodes_) {
      const LonLat lon_lat = Projection({25, 60}).to_lon_lat(at.first, at.second);
      text += fmt::format("<node id='{}' lat='{:.7f}' lon='{:.7f}'>{}</node>\n", id, lon_lat.lat,
                          lon_lat.lon, node_tags_.contains(id) ? node_tags_.at(id) : "");
    }
    return text + "</osm>\n";
  }

  int node_at(Vec2 at) {
    return nodes_.try_emplace({at.x, at.y}, -1 - static_cast<int>(nodes_.size())).first->second;
  }

 private:
  static std::string xml_of(std::string_view tags) {
    std::string text;
    for (const std::string_view tag : split(tags, ',')) {
      if (!tag.empty())
        text += fmt::format("<tag k='{}' v='{}'/>", split(tag, '=')[0], split(tag, '=')[1]);
    }
    return text;
  }

  std::map<std::pair<float, float>, int> nodes_;
  std::map<int, std::string> node_tags_;
  std::string ways_;
  int way_count_ = 0;
};

/// A sketch, compiled and ready for questions.
struct SketchedCity {
  explicit SketchedCity(const MapSketch& sketch)
      : SketchedCity(import_map_xml(sketch.xml(), "Sketch")) {}
  explicit SketchedCity(const std::string& xml) : SketchedCity(import_map_xml(xml, "Sketch")) {}
  explicit SketchedCity(Import import)
      : report(import.report), atlas(std::move(import.city)), router(atlas) {}

  bool is_walkable(Vec2 point, Level level = ground_level) const {
    return atlas.city().is_walkable({point, level});
  }
  std::string_view kind_at(Vec2 point) const {
    return name_of(atlas.city().areas[atlas.area_at({point})].kind);
  }
  RouteAnswer route(Vec2 from, const std::string& goal, const std::string& profile = "") const {
    return router.route({{from}, {}, goal, profile});
  }

  std::vector<std::string_view> kinds_along(const Route& route) const {
    std::vector<std::string_view> kinds;
    for (const AreaId id : surfaces_of(route, atlas)) {
      const std::string_view kind = name_of(atlas.city().areas[id].kind);
      if (kinds.empty() || kinds.back() != kind) kinds.push_back(kind);
    }
    return kinds;
  }

  ImportReport report;
  Atlas atlas;
  Router router;
};

}  // namespace throng::city
