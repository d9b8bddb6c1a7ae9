#pragma once

// The panels and labels that are drawn over the city. Each is implemented in a file of its own, and
// is called once per GUI frame.

#include "viewer/core/session/order_sender.h"
#include "viewer/ui/gui/gui.h"

namespace throng::viewer {

/// Incremental search for places, streets, groups and people.
class SearchBox {
 public:
  void focus(Gui& gui) {
    wants_focus_ = true;
    gui.input.await_focus();
  }
  /// Call inside the toolbar.
  void show(Session& session, Gui& gui);

 private:
  struct Result {
    std::string name, kind;
    std::variant<const Landmark*, Subject> target;
  };

  void search(Session& session);
  void go_to_result(const Result& result, Session& session);
  void show_results(Session& session, Gui& gui, Vec2 corner);

  std::string text_;
  bool wants_focus_ = false;
  std::vector<Result> results_;
  std::size_t highlighted_ = 0;
  /// Whether the search for groups has been answered too. Enter takes effect only then.
  bool is_complete_ = true;
  bool is_entered_ = false;
};

/// The console's input line and recent transcript.
class ConsolePanel {
 public:
  void focus(Gui& gui) {
    wants_focus_ = true;
    gui.input.await_focus();
  }
  /// For a recording there is no input line, and only errors are shown.
  void show(Session& session, OrderSender& orders, Gui& gui);

 private:
  void show_transcript(const Session& session, Gui& gui);
  void show_line(OrderSender& orders, Gui& gui);
  void browse_history(ImGuiInputTextCallbackData& field);

  std::string line_;
  bool wants_focus_ = false;
  std::vector<std::string> history_;
  std::size_t history_index_ = 0;
  bool is_active_ = false;
  std::size_t lines_seen_ = 0;
  double last_line_at_ = 0;
  int frames_to_scroll_ = 0;
};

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

struct Panels {
  SearchBox search;
  ConsolePanel console;
  ClusterPanel cluster;
  bool shows_keys = true;
  /// Cleared by a host, such as the studio, that has its own inspector or left-button tool.
  bool shows_inspector = true;
  bool takes_left_button = true;
};

void show_toolbar(Session& session, Panels& panels, Gui& gui);
/// Shows a recording's seek bar.
void show_timeline(Session& session);
/// Returns the y of the panel's bottom edge, or 0 if nothing is selected.
float show_inspector(Session& session, OrderSender& orders, Gui& gui);
/// Call inside a panel, such as the inspector.
void show_mind(const proto::Mind& mind, Gui& gui);
void show_keys(const Session& session, const OrderSender& orders);
/// Shows a legend for each active overlay that has one.
void show_legends(const Session& session);
/// Names the source of the map in the bottom right corner.
void show_credit(const Session& session, bool is_above_timeline, Gui& gui);
/// Draws names, balloons, the selection's marker and the wiring overlay.
void draw_annotations(const Session& session, Gui& gui);
/// Shows the feed's error, if any, or else a loading notice until there is a city.
void show_feed_status(const Feed& feed, bool has_city, Gui& gui);

/// Handles the keys and the mouse, unless a panel has captured them.
void handle_controls(Session& session, OrderSender& orders, Panels& panels, Gui& gui,
                     Seconds elapsed);

/// The playback speeds that the toolbar and the keys offer. 0 means as fast as possible.
inline constexpr std::array playback_speeds{0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 0.0};

}  // namespace throng::viewer
