#pragma once

#include <deque>

#include "viewer/studio/app/app_state.h"
#include "viewer/studio/runs/run_controller.h"
#include "viewer/studio/viewport/gizmos.h"

namespace throng::studio {

/// Shows the selected person's mind, and lets the user adjust its attributes.
class PersonPanel {
 public:
  PersonPanel(AppState& app, Gizmos& gizmos) : app_(app), gizmos_(gizmos) {}

  /// Call once per frame. Returns whether a person with a mind is selected.
  bool update(const viewer::Session& session);
  // `show` and `draw_votes` require such a person.
  /// Call inside a pane.
  void show(RunController& run_controller);
  /// Draws the candidate headings as arrows on the ground, with lengths that show their scores.
  void draw_votes(const viewer::Session& session) const;

 private:
  struct Sample {
    double tick = 0;
    /// Each attribute's value as a fraction of its range.
    std::vector<float> fractions;
  };

  void show_attributes(RunController& run_controller);
  void show_history() const;

  AppState& app_;
  Gizmos& gizmos_;
  PersonId person_;
  std::shared_ptr<const proto::Mind> mind_;
  double tick_ = 0;
  std::deque<Sample> history_;
  /// Dragged values and their ticks, by attribute and aspect. Shown until the run has caught up.
  std::map<std::pair<std::string, std::size_t>, std::pair<float, double>> pending_;
};

}  // namespace throng::studio
