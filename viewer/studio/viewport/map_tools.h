#pragma once

#include "viewer/studio/app/app_state.h"
#include "viewer/studio/files/tools/polygon_area.h"
#include "viewer/studio/viewport/gizmos.h"

namespace throng::studio {

/// The tools for editing the running scenario on its map.
class MapTools {
 public:
  MapTools(AppState& app, Gizmos& gizmos) : app_(app), gizmos_(gizmos) {}

  /// Call inside the viewport's bar.
  void show_buttons();
  /// The scenario must have a document.
  void update(const Item& scenario, const viewer::Session& session);

 private:
  enum class Tool : std::uint8_t { select, crowd, place, object, paint, erase, wire };

  /// An entry of the scenario that has a position on the map.
  struct Marker {
    TomlPath entry;
    std::string name;
    Rgb colour = 0;
    ScenarioPoint pin;
    std::vector<std::vector<ScenarioPoint>> rings;
    /// In degrees. Set only for an entry that has an `at` point, such as an object.
    std::optional<double> heading;
  };

  Vec3 to_world(ScenarioPoint point) const;
  std::optional<ScenarioPoint> point_under_mouse() const;
  void draw_outline(const std::vector<std::vector<ScenarioPoint>>& rings, Rgb colour,
                    ScenarioPoint shift = {}) const;
  TomlDocument::Fields with_current_level(TomlDocument::Fields fields) const;

  // These are defined in map_markers.cpp.

  void find_markers();
  void show_marker(const Marker& marker);
  void show_heading_handle(const Marker& marker);
  void move(const Marker& marker, ScenarioPoint offset);
  void connect_ports();

  void handle_drawing();
  void finish_drawing();
  void add(const char* list, const char* form, TomlDocument::Fields fields);
  void add_object(const std::string& kind, ScenarioPoint at, double heading);
  void paint_stroke();

  AppState& app_;
  Gizmos& gizmos_;
  Tool tool_ = Tool::select;
  std::string kind_ = "bench";
  std::string tag_ = "avoid";
  float brush_ = 2;

  /// `scenario_`, `session_` and `height_` are valid for one frame.
  const Item* scenario_ = nullptr;
  const viewer::Session* session_ = nullptr;
  float height_ = 0;

  std::shared_ptr<const TomlDocument> markers_document_;
  std::vector<Marker> markers_;
  /// The mouse's path on the ground since the button was pressed.
  std::vector<ScenarioPoint> stroke_;
};

}  // namespace throng::studio
