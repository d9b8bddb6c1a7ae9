#pragma once

#include <deque>

#include "proto/mind.pb.h"
#include "viewer/studio/desk.h"
#include "viewer/studio/production.h"
#include "viewer/studio/stage/sketch.h"

namespace throng::studio {

/// The mind of whoever is selected, to watch and to meddle with.
class PersonPanel {
 public:
  PersonPanel(Desk& desk, Sketch& sketch) : desk_(desk), sketch_(sketch) {}

  /// Once in a frame. Returns whether somebody with a mind is selected.
  bool watch(const viewer::Session& session);
  // These two need such a person.
  /// Within a pane.
  void show(Production& production);
  /// The candidate headings on the ground, each as long as its score.
  void draw_votes(const viewer::Session& session) const;

 private:
  struct Sample {
    double tick = 0;
    /// From 0 to 1, in the order of the attributes.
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
  /// By attribute and aspect, what was dragged and when. It is shown until the run has it.
  std::map<std::pair<std::string, std::size_t>, std::pair<float, double>> awaited_;
};

}  // namespace throng::studio
