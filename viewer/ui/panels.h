#pragma once

// Everything that is drawn over the city. Each part is in a file of its own, and is called once in
// a frame of the GUI.

#include "viewer/core/steering.h"
#include "viewer/ui/gui.h"

namespace throng::viewer {

/// Below the toolbar.
inline constexpr float under_the_toolbar = 42;

class SearchBox {
 public:
  void focus(Gui& gui);
  /// Within the toolbar.
  void show(Session& session, Gui& gui);

 private:
  struct Result {
    std::string name, kind;
    std::variant<const Landmark*, Subject> what;
  };

  void search(Session& session);
  void choose(const Result& result, Session& session);
  void show_results(Session& session, Gui& gui, Vec2 corner);

  std::string text_;
  bool wants_focus_ = false;
  std::vector<Result> results_;
  std::size_t marked_ = 0;
  /// The groups have come too. Enter waits for that.
  bool is_complete_ = true;
  bool is_entered_ = false;
};

class ConsolePanel {
 public:
  void focus(Gui& gui);
  /// For a recording, it shows only why something was refused.
  void show(Session& session, Steering& steering, Gui& gui);

 private:
  void show_transcript(const Session& session, Gui& gui);
  void show_line(Steering& steering, Gui& gui);
  void recall(ImGuiInputTextCallbackData& field);

  std::string line_;
  std::vector<std::string> history_;
  std::size_t recalled_ = 0;
  bool wants_focus_ = false;
  bool is_active_ = false;
  std::size_t remarks_seen_ = 0;
  double last_remark_at_ = 0;
  int frames_to_scroll_ = 0;
};

/// The services, and the messages that pass between them.
class ClusterPicture {
 public:
  void show(Session& session, Gui& gui);

 private:
  void take(const Traffic& traffic);
  void draw_diagram(Gui& gui) const;

  Traffic totals_;
  /// In a second, over the last interval.
  Traffic rates_;
  std::optional<std::chrono::steady_clock::time_point> asked_at_, counted_at_;
};

struct Panels {
  SearchBox search;
  ConsolePanel console;
  ClusterPicture cluster;
  bool shows_keys = true;
  /// For whoever shows the selection in a panel of their own, or has a tool on the left button.
  bool shows_inspector = true;
  bool takes_left_button = true;
};

void show_toolbar(Session& session, Panels& panels, Gui& gui);
/// For a recording.
void show_timeline(Session& session);
/// Returns how far down the window it reaches.
float show_inspector(Session& session, Steering& steering, Gui& gui);
/// Within the inspector.
void show_mind(const proto::Mind& mind, Gui& gui);
void show_keys(const Session& session, const Steering& steering);
/// Of the overlays that are on.
void show_legends(const Session& session);
/// Names, balloons and the selection's marker.
void annotate(const Session& session, Gui& gui);
/// The abstract view of objects, if that overlay is on.
void show_wiring(const Session& session, Gui& gui);
/// Why the feed has stopped, if it has; or else that a city is on its way, unless there is one.
void show_notice(const Feed& feed, bool has_city, Gui& gui);

/// Acts on the keys and the mouse, unless a panel has them.
void take_controls(Session& session, Steering& steering, Panels& panels, Gui& gui, Seconds elapsed);

/// Those that the toolbar and the keys offer; 0 is as fast as possible.
inline constexpr std::array speeds{0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 0.0};

}  // namespace throng::viewer
