#pragma once

#include "viewer/studio/viewport/map_markers.h"

namespace throng::studio {

/// The tools that add entries to the running scenario on its map, paint tags and connect ports.
class MapTools {
 public:
  MapTools(AppState& app, Gizmos& gizmos) : app_(app), gizmos_(gizmos) {}

  /// Call inside the viewport's bar.
  void show_buttons();
  /// The scenario must have a document.
  void update(const Item& scenario, const viewer::Session& session);

 private:
  enum class Tool : std::uint8_t { select, crowd, place, object, paint, erase, wire };

  void handle_drawing(const ScenarioMap& map);
  void finish_drawing(const ScenarioMap& map);
  void paint_stroke(const ScenarioMap& map);

  AppState& app_;
  Gizmos& gizmos_;
  Tool tool_ = Tool::select;
  std::string kind_ = "bench";
  std::string tag_ = "avoid";
  float brush_ = 2;

  MapMarkers markers_;
  /// The mouse's path on the ground since the button was pressed.
  std::vector<ScenarioPoint> stroke_;
};

}  // namespace throng::studio
