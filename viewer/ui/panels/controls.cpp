// Mouse and keyboard controls of the 3D view. legends.cpp lists them for the user.

#include "viewer/core/session/viewpoint.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

class Controls {
 public:
  Controls(Session& session, OrderSender& orders, Panels& panels, Gui& gui)
      : session_(session), orders_(orders), panels_(panels), gui_(gui) {}

  void handle(Seconds elapsed) {
    if (!io_.WantCaptureMouse) handle_mouse();
    if (io_.WantTextInput) return orders_.walk({}, elapsed);
    handle_keys();
    orders_.walk(handle_held_keys(static_cast<float>(std::min(elapsed.count(), 0.25))), elapsed);
  }

 private:
  void handle_mouse() {
    constexpr float radians_per_pixel = 0.005F;
    const Vec2 pixel = io_.MousePos;
    const Vec2 moved = io_.MouseDelta;
    const bool is_first_person = session_.camera_mode() == CameraMode::first_person;
    const bool drags = panels_.takes_left_button && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Right) ||
        ImGui::IsMouseDragging(ImGuiMouseButton_Middle) ||
        (drags && (is_first_person || io_.KeyShift))) {
      orbit(-moved.x * radians_per_pixel, moved.y * radians_per_pixel);
    } else if (drags) {
      session_.set_camera_mode(CameraMode::free);
      camera_.pan(pixel - moved, pixel);
    }
    if (io_.MouseWheel != 0) zoom(io_.MouseWheel, pixel);
    if (is_first_person) return;
    if (panels_.takes_left_button && is_clicked(ImGuiMouseButton_Left)) orders_.click(pixel);
    if (is_clicked(ImGuiMouseButton_Right)) orders_.send_to(pixel);
  }

  void handle_keys() {
    for (const ImWchar letter : io_.InputQueueCharacters) {
      handle_letter(letter < 0x80 ? static_cast<char>(std::tolower(letter)) : '\0');
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Enter, false) && session_.is_live())
      panels_.console.focus(gui_);
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false))
      orders_.has_avatar() ? orders_.leave_first_person() : session_.select({});
    if (ImGui::IsKeyPressed(ImGuiKey_PageUp, false)) change_floor(1);
    if (ImGui::IsKeyPressed(ImGuiKey_PageDown, false)) change_floor(-1);
    if (ImGui::IsKeyPressed(ImGuiKey_Home, false)) {
      session_.set_camera_mode(CameraMode::free);
      apply_viewpoint({Viewpoint::Kind::air}, session_);
    }
  }

  /// Returns the velocity that the user wants for the avatar, in m/s.
  Vec2 handle_held_keys(float seconds) {
    constexpr float radians_per_second = 1.7F;
    const float forwards = axis('w', ImGuiKey_UpArrow) - axis('s', ImGuiKey_DownArrow);
    const float left = axis('a', ImGuiKey_LeftArrow) - axis('d', ImGuiKey_RightArrow);
    float turn = axis('q') - axis('e');
    const Vec2 ahead = direction_at(camera_.heading);
    if (session_.camera_mode() == CameraMode::first_person) {
      turn += left;
    } else if (forwards != 0 || left != 0) {
      session_.set_camera_mode(CameraMode::free);
      const Vec2 step =
          (ahead * forwards + left_of(ahead) * left) * ((5 + camera_.distance) * seconds);
      if (is_in_range(xy_of(camera_.focus) + step)) camera_.focus += with_z(step, 0);
    }
    if (turn != 0) orbit(turn * radians_per_second * seconds, 0);
    return ahead * (forwards < 0 ? -0.8F : forwards * (io_.KeyShift ? 2.4F : 1.4F));
  }

  bool is_clicked(ImGuiMouseButton button) const {
    return ImGui::IsMouseReleased(button) && !io_.MouseDownOwned[button] &&
           io_.MouseDragMaxDistanceSqr[button] < square(io_.MouseDragThreshold);
  }

  float axis(char letter, std::optional<ImGuiKey> key = {}) const {
    return gui_.input.is_held(letter) || (key && ImGui::IsKeyDown(*key)) ? 1 : 0;
  }

  void orbit(float left, float down) {
    session_.turns_with_person = false;
    camera_.orbit(left, down);
  }

  void zoom(float notches, Vec2 pixel) {
    if (session_.camera_mode() != CameraMode::first_person)
      camera_.zoom(std::pow(0.82F, notches),
                   session_.camera_mode() == CameraMode::follow ? camera_.size / 2 : pixel);
  }

  void handle_letter(char letter) {
    Feed& feed = session_.feed;
    if (const std::size_t index = overlay_keys.find(letter); index != std::string_view::npos) {
      const auto overlay = static_cast<Overlay>(index);
      return session_.overlays.set(overlay, !session_.overlays[overlay]);
    }
    switch (letter) {
      case ' ': return feed.set_paused(!feed.clock().is_paused);
      case '.': return feed.step();
      case '[': return change_speed(false);
      case ']': return change_speed(true);
      case '+':
      case '=': return zoom(1, camera_.size / 2);
      case '-': return zoom(-1, camera_.size / 2);
      case '/': return panels_.search.focus(gui_);
      case 'f': return session_.toggle_follow();
      case 'g': return session_.select_their_group();
      case 'v': return orders_.toggle_first_person();
      case 'h': panels_.shows_keys = !panels_.shows_keys; return;
      default: return;
    }
  }

  void change_speed(bool is_faster) {
    const auto rank = [](double speed) { return speed == 0 ? double{infinity} : speed; };
    const double now = rank(session_.feed.clock().speed);
    const auto* next = is_faster ? std::ranges::upper_bound(playback_speeds, now, {}, rank)
                                 : std::ranges::lower_bound(playback_speeds, now, {}, rank);
    if (next != (is_faster ? playback_speeds.end() : playback_speeds.begin()))
      session_.feed.set_speed(is_faster ? *next : *std::prev(next));
  }

  /// Going up from the top floor shows the whole city.
  void change_floor(int direction) {
    const std::vector<Level> floors = session_.floors();
    const auto now = std::ranges::find(floors, session_.cutaway.floor) - floors.begin();
    const auto next = std::clamp<std::ptrdiff_t>(now + direction, 0, std::ssize(floors));
    session_.cut_at(next == std::ssize(floors) ? std::nullopt : std::optional(floors[next]));
  }

  Session& session_;
  Camera& camera_ = session_.camera;
  OrderSender& orders_;
  Panels& panels_;
  Gui& gui_;
  const ImGuiIO& io_ = ImGui::GetIO();
};

}  // namespace

void handle_controls(Session& session, OrderSender& orders, Panels& panels, Gui& gui,
                     Seconds elapsed) {
  Controls(session, orders, panels, gui).handle(elapsed);
}

}  // namespace throng::viewer
