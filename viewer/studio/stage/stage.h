#pragma once

#include "viewer/studio/stage/map_tools.h"
#include "viewer/studio/stage/person_panel.h"
#include "viewer/studio/stage/workshop.h"

namespace throng::studio {

/// The part of the window in which something runs: the city or the workshop, and the bar below.
class Stage {
 public:
  /// `viewpoint` is where scenarios are first seen from.
  Stage(Desk& desk, viewer::Canvas& canvas, viewer::Viewpoint viewpoint);

  /// Between two frames. It starts what the desk wants to run, and passes on what has been saved.
  /// `is_at_rest` says that the user is not in the middle of a word.
  void update(viewer::Seconds elapsed, bool is_at_rest);
  void show(const Box& room, viewer::Seconds elapsed);

  /// The one that is shown.
  Production& production() { return desk_.is_in_workshop ? trial_ : city_; }
  /// Whether there is anything that has yet to reach it.
  bool is_behind();
  /// Null unless somebody with a mind is selected.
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
  /// The folder's versions that each has been given.
  std::uint64_t city_version_ = 0, trial_version_ = 0;
  /// The name of the kind that is on trial.
  std::string tried_;
  /// Where the rewind slider is held, in seconds.
  std::optional<float> rewound_to_;
};

}  // namespace throng::studio
