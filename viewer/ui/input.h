#pragma once

#include <imgui.h>

#include <cstdint>
#include <deque>
#include <set>

namespace osgGA {
class GUIEventAdapter;
}  // namespace osgGA

namespace throng::viewer {

/// Hands a window's events to ImGui. ImGui looks at the state of the keys and buttons once in a
/// frame, so events that would undo or overtake each other wait for the next.
class Input {
 public:
  void add(const osgGA::GUIEventAdapter& source);
  /// Before each frame.
  void feed(ImGuiIO& io);
  /// Holds back what is typed while a text field takes the focus.
  void await_focus() { frames_to_wait_ = 2; }

  /// For a small letter, whatever the letter case.
  bool is_held(char letter) const { return held_.contains(letter); }
  bool is_waiting() const { return !queue_.empty(); }

 private:
  struct Event {
    enum class Kind : std::uint8_t { motion, button, wheel, key, letter };

    Kind kind = Kind::motion;
    ImVec2 pixel;
    /// A button, an ImGuiKey or a letter.
    int code = 0;
    /// For a key or a letter: what is on the key, without Shift.
    int symbol = 0;
    /// For the wheel: away from the user.
    bool is_down = false;
    bool with_shift = false;
    bool with_control = false;
  };

  void add_key(const osgGA::GUIEventAdapter& source, Event event);
  static void apply(const Event& event, ImGuiIO& io);

  std::deque<Event> queue_;
  std::set<int> held_;
  int frames_to_wait_ = 0;
};

}  // namespace throng::viewer
