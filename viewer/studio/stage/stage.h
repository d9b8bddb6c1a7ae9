#pragma once

#include "viewer/studio/stage/map_tools.h"
#include "viewer/studio/stage/person_panel.h"
#include "viewer/studio/stage/workshop.h"

namespace throng::studio {

/// The part of the window that shows the running city or the workshop, and the bar below it.
class Stage {
 public:
  /// `viewpoint` is the initial camera for each scenario.
  Stage(Desk& desk, viewer::Canvas& canvas, viewer::Viewpoint viewpoint);

  /// Call between frames. Starts the scenario or kind that `app` names, and applies saved changes.
  /// `is_idle` is false while the user is typing code, which delays those changes.
  void update(viewer::Seconds elapsed, bool is_at_rest);
  void show(const Box& room, viewer::Seconds elapsed);

  /// Returns the controller of the run that is shown.
  Production& production() { return desk_.is_in_workshop ? trial_ : city_; }
  /// Whether any change has yet to reach the run that is shown.
  bool is_behind();
  /// Returns null unless a person with a mind is selected.
  PersonPanel* person() { return has_person_ ? &person_ : nullptr; }

 private:
  void update_city(bool may_apply);
  void update_trial(bool may_apply);
  void work_on_the_picture(const viewer::Session& session);
  void show_bar(const Box& box);
  void show_run_buttons();
  void show_rewind(viewer::Session& session);
  void show_status();

  Desk& desk_;
  viewer::Viewpoint viewpoint_;
  ScratchDirectory scratch_;
  Production city_, trial_;
  Sketch sketch_;
  MapTools map_tools_;
  Workshop workshop_;
  PersonPanel person_;
  bool has_person_ = false;

  bool is_live_ = true;
  /// The folder version that was last applied to each run.
  std::uint64_t city_version_ = 0, trial_version_ = 0;
  /// The name of the object kind in the workshop's run.
  std::string tried_;
  /// The rewind slider's position in seconds, while it is being dragged.
  std::optional<float> rewound_to_;
};

}  // namespace throng::studio
