#pragma once

#include "viewer/core/steering.h"
#include "viewer/studio/widgets.h"

namespace throng::studio {

using viewer::Vec3;

/// Lines and handles over the city, and the mouse on those. Points are the city's.
class Sketch {
 public:
  /// What the left button is doing with a handle.
  enum class Grip : std::uint8_t { none, taken, held, dropped };

  explicit Sketch(Widgets& widgets) : widgets_(widgets) {}

  /// Before anything else in a frame.
  void begin(const viewer::Camera& camera);
  /// Whether the left button is the sketch's, and not the camera's.
  bool has_the_mouse() const { return !held_.empty() || is_on_a_handle_; }
  /// Whether the mouse is on the city, and no panel has it.
  bool is_on_the_city() const;
  const viewer::Lens& lens() const { return *lens_; }
  /// Where the mouse points at that height.
  std::optional<Vec3> pointed_at(float height) const;
  /// From that point towards the top of the picture, by that many pixels.
  Vec3 upwards(const Vec3& point, float pixels) const;
  /// Whether it has moved since the button went down.
  static bool is_a_drag();

  void line(const Vec3& from, const Vec3& to, Rgb colour, float thickness = 2) const;
  void path(std::span<const Vec3> points, Rgb colour, float thickness = 2) const;
  void arrow(const Vec3& from, const Vec3& to, Rgb colour, float thickness = 2) const;
  /// In the plane of those two radii.
  void ring(const Vec3& middle, const Vec3& first, const Vec3& second, Rgb colour) const;
  void label(const Vec3& point, std::string_view words, Rgb colour) const;

  /// Of those at one pixel, the first in a frame gets the mouse.
  Grip handle(const std::string& name, const Vec3& point, Rgb colour, float radius = 6);
  bool is_hovered(const Vec3& point) const;
  /// All the ground as one handle, for a tool that draws on it.
  Grip ground();

 private:
  Grip grip_of(const std::string& name, bool is_under_the_mouse);

  Widgets& widgets_;
  std::optional<viewer::Lens> lens_;
  Box room_;
  /// A pixel upwards, a metre from the eye.
  Vec3 up_;
  std::string held_;
  bool is_on_a_handle_ = false;
};

}  // namespace throng::studio
