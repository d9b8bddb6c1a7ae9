#pragma once

#include <deque>

#include "proto/mind.pb.h"
#include "viewer/studio/desk.h"
#include "viewer/studio/production.h"
#include "viewer/studio/stage/sketch.h"

namespace throng::studio {

/// Shows the selected person's mind, and lets the user adjust its attributes.
class PersonPanel {
 public:
  PersonPanel(Desk& desk, Sketch& sketch) : desk_(desk), sketch_(sketch) {}

  /// Call once per frame. Returns whether a person with a mind is selected.
  bool watch(const viewer::Session& session);
  // `show` and `draw_votes` require such a person.
  /// Call inside a pane.
  void show(Production& production);
  /// Draws the candidate headings as arrows on the ground, with lengths that show their scores.
  void draw_votes(const viewer::Session& session) const;

 private:
  struct Sample {
    double tick = 0;
    /// Each attribute's value as a fraction of its range.
    std::vector<float> shares;
  };

  void show_attributes(Production& production);
  void show_history() const;

  Desk& desk_;
  Sketch& sketch_;
  PersonId person_;
  std::shared_ptr<const proto::Mind> mind_;
  double tick_ = 0;
  std::deque<Sample> history_;
  /// Dragged values and their ticks, by attribute and aspect. Shown until the run has caught up.
  std::map<std::pair<std::string, std::size_t>, std::pair<float, double>> awaited_;
};

}  // namespace throng::studio
