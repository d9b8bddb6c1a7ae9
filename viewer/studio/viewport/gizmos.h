#pragma once

#include "viewer/core/session/order_sender.h"
#include "viewer/studio/app/widgets.h"

namespace throng::studio {

using viewer::degree, viewer::direction_at, viewer::port_colour, viewer::Vec3, viewer::with_z,
    viewer::xy_of;

/// The state of a left-button drag on a handle.
enum class DragState : std::uint8_t { none, started, held, released };

/// Draws lines and draggable handles over the city. Points are in world coordinates.
class Gizmos {
 public:
  explicit Gizmos(Widgets& widgets) : widgets_(widgets) {}

  /// Call at the start of each frame.
  void begin(const viewer::Camera& camera);
  /// Whether the left button belongs to a handle rather than to the camera.
  bool captures_mouse() const { return !held_.empty() || is_on_a_handle_; }
  /// Whether the mouse is over the 3D view, and not over a panel.
  bool is_over_viewport() const;
  const viewer::Projector& projector() const { return *projector_; }
  /// Returns the point under the mouse on the horizontal plane at `height`.
  std::optional<Vec3> point_under_mouse(float height) const;
  /// Returns the world vector that moves `point` up the screen by `pixels`.
  Vec3 upwards(const Vec3& point, float pixels) const;
  /// Whether the mouse has moved since the button was pressed.
  static bool is_dragging();

  void line(const Vec3& from, const Vec3& to, Rgb colour, float thickness = 2) const;
  void path(std::span<const Vec3> points, Rgb colour, float thickness = 2) const;
  void arrow(const Vec3& from, const Vec3& to, Rgb colour, float thickness = 2) const;
  /// `first` and `second` are perpendicular radii, which span the ring's plane.
  void ring(const Vec3& middle, const Vec3& first, const Vec3& second, Rgb colour) const;
  void label(const Vec3& point, std::string_view words, Rgb colour) const;

  /// Where handles overlap, the first one of the frame gets the mouse.
  DragState handle(const std::string& name, const Vec3& point, Rgb colour, float radius = 6);
  bool is_hovered(const Vec3& point) const;
  /// Treats the whole ground as one handle, for tools that draw on it.
  DragState ground_handle() { return drag_state_of("ground", is_over_viewport()); }

 private:
  DragState drag_state_of(const std::string& name, bool is_under_the_mouse);

  Widgets& widgets_;
  std::optional<viewer::Projector> projector_;
  Box viewport_;
  /// The world vector of one pixel up the screen, at a depth of one metre.
  Vec3 up_;
  std::string held_;
  bool is_on_a_handle_ = false;
};

}  // namespace throng::studio
