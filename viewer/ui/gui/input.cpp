#include "viewer/ui/gui/input.h"

#include <osgGA/GUIEventAdapter>
#include <xkbcommon/xkbcommon.h>

#include <map>
#include <numeric>

#include "viewer/core/lookup.h"

namespace throng::viewer {
namespace {

using Source = osgGA::GUIEventAdapter;

/// Maps the keys that type no character, and the letters of Ctrl shortcuts.
const ImGuiKey* key_for(int symbol, bool with_control) {
  static const std::map<int, ImGuiKey> keys{{Source::KEY_Tab, ImGuiKey_Tab},
                                            {Source::KEY_Left, ImGuiKey_LeftArrow},
                                            {Source::KEY_Right, ImGuiKey_RightArrow},
                                            {Source::KEY_Up, ImGuiKey_UpArrow},
                                            {Source::KEY_Down, ImGuiKey_DownArrow},
                                            {Source::KEY_Page_Up, ImGuiKey_PageUp},
                                            {Source::KEY_Page_Down, ImGuiKey_PageDown},
                                            {Source::KEY_Home, ImGuiKey_Home},
                                            {Source::KEY_End, ImGuiKey_End},
                                            {Source::KEY_Delete, ImGuiKey_Delete},
                                            {Source::KEY_BackSpace, ImGuiKey_Backspace},
                                            {Source::KEY_Return, ImGuiKey_Enter},
                                            {Source::KEY_KP_Enter, ImGuiKey_Enter},
                                            {Source::KEY_Escape, ImGuiKey_Escape},
                                            {'a', ImGuiKey_A},
                                            {'c', ImGuiKey_C},
                                            {'v', ImGuiKey_V},
                                            {'x', ImGuiKey_X},
                                            {'y', ImGuiKey_Y},
                                            {'z', ImGuiKey_Z}};
  return symbol <= 'z' && !with_control ? nullptr : find_in(keys, symbol);
}

}  // namespace

// ImGui takes input as events from version 1.87. Debian 12 has 1.86.
#if IMGUI_VERSION_NUM >= 18700

void Input::configure(ImGuiIO& io) {
  io.ConfigInputTrickleEventQueue = false;
}

void Input::send(const Event& event, ImGuiIO& io) {
  io.AddKeyEvent(ImGuiMod_Shift, event.with_shift);
  io.AddKeyEvent(ImGuiMod_Ctrl, event.with_control);
  switch (event.kind) {
    case Event::Kind::button:
      io.AddMousePosEvent(event.pixel.x, event.pixel.y);
      io.AddMouseButtonEvent(event.code, event.is_down);
      break;
    case Event::Kind::motion: io.AddMousePosEvent(event.pixel.x, event.pixel.y); break;
    case Event::Kind::wheel: io.AddMouseWheelEvent(0, event.is_down ? 1 : -1); break;
    case Event::Kind::key: io.AddKeyEvent(static_cast<ImGuiKey>(event.code), event.is_down); break;
    case Event::Kind::letter: io.AddInputCharacter(event.code); break;
  }
}

#else

void Input::configure(ImGuiIO& io) {
  std::iota(std::begin(io.KeyMap), std::end(io.KeyMap), 0);
}

void Input::send(const Event& event, ImGuiIO& io) {
  io.KeyShift = event.with_shift;
  io.KeyCtrl = event.with_control;
  switch (event.kind) {
    case Event::Kind::button: io.MouseDown[event.code] = event.is_down; [[fallthrough]];
    case Event::Kind::motion: io.MousePos = event.pixel; break;
    case Event::Kind::wheel: io.MouseWheel += event.is_down ? 1 : -1; break;
    case Event::Kind::key: io.KeysDown[event.code] = event.is_down; break;
    case Event::Kind::letter: io.AddInputCharacter(event.code); break;
  }
}

#endif

void Input::add(const Source& source) {
  const bool counts_upwards = source.getMouseYOrientation() == Source::Y_INCREASING_UPWARDS;
  Event event{
      .pixel = {source.getX(), counts_upwards ? source.getYmax() - source.getY() : source.getY()},
      .with_shift = (source.getModKeyMask() & Source::MODKEY_SHIFT) != 0,
      .with_control = (source.getModKeyMask() & Source::MODKEY_CTRL) != 0};
  switch (source.getEventType()) {
    case Source::MOVE:
    case Source::DRAG: break;
    case Source::PUSH:
    case Source::DOUBLECLICK: event.is_down = true; [[fallthrough]];
    case Source::RELEASE:
      event.kind = Event::Kind::button;
      event.code = source.getButton() == Source::LEFT_MOUSE_BUTTON    ? ImGuiMouseButton_Left
                   : source.getButton() == Source::RIGHT_MOUSE_BUTTON ? ImGuiMouseButton_Right
                                                                      : ImGuiMouseButton_Middle;
      break;
    case Source::SCROLL:
      event.kind = Event::Kind::wheel;
      event.is_down = source.getScrollingMotion() == Source::SCROLL_UP;
      break;
    case Source::KEYDOWN:
    case Source::KEYUP:
      event.is_down = source.getEventType() == Source::KEYDOWN;
      event.symbol = source.getUnmodifiedKey();
      // A letter's release always counts as a key, because Ctrl may have been released first.
      if (const ImGuiKey* key = key_for(event.symbol, event.with_control || !event.is_down)) {
        event.kind = Event::Kind::key;
        event.code = *key;
      } else {
        event.kind = Event::Kind::letter;
        if (event.is_down && !event.with_control)
          event.code = static_cast<int>(xkb_keysym_to_utf32(source.getKey()));
      }
      break;
    default: return;
  }
  queue_.push_back(event);
}

void Input::send_to_imgui(ImGuiIO& io) {
  if (frames_to_wait_ > 0) {
    --frames_to_wait_;
    return;
  }
  // Typing or a drag would be lost if the following button or key came in the same frame.
  bool has_typed_or_dragged = false;
  while (!queue_.empty()) {
    const Event event = queue_.front();
    const bool is_letter = event.kind == Event::Kind::letter && event.code != 0;
    const std::pair control{event.kind, event.code};
    const bool is_transition =
        (event.kind == Event::Kind::button || event.kind == Event::Kind::key) &&
        pressed_.contains(control) != event.is_down;
    if (is_transition && has_typed_or_dragged) return;
    queue_.pop_front();
    const bool is_repeat = event.is_down && !held_.insert(event.symbol).second;
    if (!event.is_down) held_.erase(event.symbol);
    if (is_transition && !pressed_.insert(control).second) pressed_.erase(control);
    send(event, io);
    if (is_letter || (event.kind == Event::Kind::motion && ImGui::IsAnyMouseDown()))
      has_typed_or_dragged = true;
    // Outside a text field a letter is a shortcut, which may move the focus, so it ends the frame's
    // input. Auto-repeats do not, because they can arrive faster than frames are drawn.
    if (is_transition || (is_letter && !is_repeat && !io.WantTextInput)) return;
  }
}

}  // namespace throng::viewer
