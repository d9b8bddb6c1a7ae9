#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <utility>

#include "viewer/ui/gui/dear_imgui.h"

namespace osgGA {
class GUIEventAdapter;
}  // namespace osgGA

namespace throng::viewer {

/// Queues a window's events for ImGui. ImGui samples keys and buttons once per frame, so an event
/// that would cancel or overtake an earlier one is kept for the next frame.
class Input {
 public:
  /// Call once, before the first ImGui frame.
  static void configure(ImGuiIO& io);
  void add(const osgGA::GUIEventAdapter& source);
  /// Call before each ImGui frame.
  void send_to_imgui(ImGuiIO& io);
  /// Delays input for two frames, while a text field takes the focus.
  void await_focus() { frames_to_wait_ = 2; }

  /// `letter` must be lower case. The state of Shift is ignored.
  bool is_held(char letter) const { return held_.contains(letter); }
  bool has_pending() const { return !queue_.empty(); }

 private:
  struct Event {
    enum class Kind : std::uint8_t { motion, button, wheel, key, letter };

    Kind kind = Kind::motion;
    ImVec2 pixel;
    /// A mouse button, an ImGuiKey or a code point, depending on `kind`.
    int code = 0;
    /// For a key or a letter: the key's symbol without modifiers.
    int symbol = 0;
    /// For the wheel, true means scrolling up.
    bool is_down = false;
    bool with_shift = false;
    bool with_control = false;
  };

  static void send(const Event& event, ImGuiIO& io);

  std::deque<Event> queue_;
  /// The buttons and keys that ImGui has been told are down.
  std::set<std::pair<Event::Kind, int>> pressed_;
  std::set<int> held_;
  int frames_to_wait_ = 0;
};

}  // namespace throng::viewer
