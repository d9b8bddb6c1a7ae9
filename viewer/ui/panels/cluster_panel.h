#pragma once

#include "viewer/core/session/session.h"
#include "viewer/ui/gui/gui.h"

namespace throng::viewer {

/// A diagram of the services around the controller, and of the rates of their messages.
class ClusterPanel {
 public:
  void show(Session& session, Gui& gui);

 private:
  struct Flow {
    std::string from, to, type;
    /// `rate` is per second, over the last polling interval.
    MessageCount total, rate;
  };

  void update_rates(const proto::Traffic& traffic, MessageCount frames);
  void draw_diagram(Gui& gui) const;

  /// The clients come last.
  std::vector<std::string> services_{"client"};
  std::vector<Flow> flows_;
  Flow frames_;
  std::optional<WallClock::time_point> asked_at_, counted_at_;
};

}  // namespace throng::viewer
