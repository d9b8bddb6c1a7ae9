#pragma once

#include "viewer/studio/app/app_state.h"
#include "viewer/studio/files/tools/polygon_area.h"
#include "viewer/studio/viewport/gizmos.h"

namespace throng::studio {

/// The running scenario, laid over the floor that is in view. It is valid for one frame.
struct ScenarioMap {
  AppState& app;
  Gizmos& gizmos;
  const Item& scenario;
  const city::Origin& origin;
  Level level = ground_level;
  float height = 0;

  Vec3 to_world(ScenarioPoint point) const {
    return {static_cast<float>(point.x - origin.x), static_cast<float>(point.y - origin.y), height};
  }

  /// Rounds to 0.1 m.
  std::optional<ScenarioPoint> point_under_mouse() const {
    const std::optional<Vec3> point = gizmos.point_under_mouse(height);
    if (!point) return std::nullopt;
    return ScenarioPoint{std::round((origin.x + point->x()) * 10) / 10,
                         std::round((origin.y + point->y()) * 10) / 10};
  }

  void draw_outline(const PolygonArea::Rings& rings, Rgb colour, ScenarioPoint shift = {}) const {
    for (const std::vector<ScenarioPoint>& ring : rings) {
      for (std::size_t index = 1; index < ring.size(); ++index) {
        gizmos.line(to_world(ring[index - 1] + shift), to_world(ring[index] + shift), colour);
      }
    }
  }
};

/// In degrees anticlockwise from east, rounded to 15.
inline double snapped_heading(ScenarioPoint from, ScenarioPoint to) {
  return 15 * std::round(std::atan2(to.y - from.y, to.x - from.x) / degree / 15);
}

inline std::string toml_point(ScenarioPoint point) {
  return fmt::format("[{}, {}]", toml_number(point.x), toml_number(point.y));
}

/// The pins and outlines of a scenario's entries on its map, with handles to move and turn them.
class MapMarkers {
 public:
  /// An entry of the scenario that has a position on the map.
  struct Marker {
    TomlPath entry;
    std::string name;
    Rgb colour = 0;
    ScenarioPoint pin;
    PolygonArea::Rings rings;
    /// In degrees. Set only for an entry that has an `at` point, such as an object.
    std::optional<double> heading;
  };

  void show(const ScenarioMap& map, bool has_handles);

 private:
  void drag(const ScenarioMap& map, const Marker& marker, DragState state);

  /// The document from which `markers_` were read.
  std::shared_ptr<const TomlDocument> document_;
  std::vector<Marker> markers_;
  std::optional<ScenarioPoint> drag_start_;
};

}  // namespace throng::studio
