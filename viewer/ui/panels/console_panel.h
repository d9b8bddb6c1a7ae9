#pragma once

#include "viewer/core/session/order_sender.h"
#include "viewer/ui/gui/gui.h"

namespace throng::viewer {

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

}  // namespace throng::viewer
