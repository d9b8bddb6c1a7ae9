#pragma once

#include "viewer/studio/viewport/scenario_map.h"

namespace throng::studio {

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
  void drag(const ScenarioMap& map, const Marker& marker, DragState drag_state);

  /// The document from which `markers_` were read.
  std::shared_ptr<const TomlDocument> document_;
  std::vector<Marker> markers_;
  std::optional<ScenarioPoint> drag_start_;
};

}  // namespace throng::studio
