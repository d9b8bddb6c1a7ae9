#pragma once

#include "viewer/studio/viewport/map_tools.h"
#include "viewer/studio/viewport/person_panel.h"
#include "viewer/studio/viewport/workshop_tools.h"

namespace throng::studio {

/// The part of the window that shows the running city or the workshop, and the bar below it.
class Viewport {
 public:
  /// `viewpoint` is the initial camera for each scenario.
  Viewport(AppState& app, viewer::Canvas& canvas, viewer::Viewpoint viewpoint);

  /// Call between frames. Starts the scenario or kind that `app` names, and applies saved changes.
  /// `is_idle` is false while the user is typing code, which delays those changes.
  void update(viewer::Seconds elapsed, bool is_idle);
  void show(const Box& bounds, viewer::Seconds elapsed);

  /// Returns the controller of the run that is shown.
  RunController& run_controller() { return app_.is_in_workshop ? workshop_run_ : city_run_; }
  /// Whether any change has yet to reach the run that is shown.
  bool has_pending_changes();
  /// Returns null unless a person with a mind is selected.
  PersonPanel* person() { return has_person_ ? &person_ : nullptr; }

 private:
  void update_city(bool may_apply);
  void update_workshop(bool may_apply);
  void update_tools(const viewer::Session& session);
  void show_bar();
  void show_run_buttons();
  void show_rewind(viewer::Session& session);
  void save_and(const std::function<void()>& action) {
    app_.project.folder.save();
    app_.try_run(action);
  }

  AppState& app_;
  viewer::Viewpoint viewpoint_;
  ScratchDirectory scratch_;
  RunController city_run_, workshop_run_;
  Gizmos gizmos_{app_.widgets};
  MapTools map_tools_{app_, gizmos_};
  WorkshopTools workshop_tools_{app_, gizmos_};
  PersonPanel person_{app_, gizmos_};
  bool has_person_ = false;

  bool is_live_ = true;
  /// The folder version that was last applied to each run.
  std::uint64_t city_version_ = 0, workshop_version_ = 0;
  /// The name of the object kind in the workshop's run.
  std::string workshop_kind_;
  /// The rewind slider's position in seconds, while it is being dragged.
  std::optional<float> rewound_to_;
};

}  // namespace throng::studio
