#pragma once

// The panels and labels that are drawn over the city. Each is implemented in a file of its own, and
// is called once per GUI frame.

#include "viewer/ui/panels/cluster_panel.h"
#include "viewer/ui/panels/console_panel.h"
#include "viewer/ui/panels/search_box.h"

namespace throng::viewer {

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
/// Draws names, balloons and the selection's marker.
void draw_annotations(const Session& session, Gui& gui);
/// Draws objects' ports, wires and rules, if the wiring overlay is on.
void show_wiring(const Session& session, Gui& gui);
/// Shows the feed's error, if any, or else a loading notice until there is a city.
void show_feed_status(const Feed& feed, bool has_city, Gui& gui);

/// Handles the keys and the mouse, unless a panel has captured them.
void handle_controls(Session& session, OrderSender& orders, Panels& panels, Gui& gui,
                     Seconds elapsed);

/// The playback speeds that the toolbar and the keys offer. 0 means as fast as possible.
inline constexpr std::array playback_speeds{0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 0.0};

}  // namespace throng::viewer
