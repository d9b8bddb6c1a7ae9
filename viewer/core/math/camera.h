#pragma once

#include "viewer/core/math/geometry3d.h"

namespace throng::viewer {

/// An orbit camera that looks at `focus`. A distance of 0 gives a first-person view.
struct Camera {
  static constexpr float min_distance = 2;
  static constexpr float max_distance = 30'000;
  /// The vertical field of view, in radians.
  static constexpr float field_of_view = 45 * degree;

  Vec3 focus;
  float distance = 100;
  /// The view direction, in radians anticlockwise from east.
  float heading = pi / 2;
  /// In radians below the horizontal.
  float pitch = 30 * degree;
  /// The viewport's size in pixels. Pixel coordinates start at the top left corner.
  Vec2 size{1280, 720};

  Vec3 forward() const { return with_z(direction_at(heading) * std::cos(pitch), -std::sin(pitch)); }
  Vec3 right() const { return with_z(right_of(direction_at(heading)), 0); }
  Vec3 eye() const { return focus - forward() * distance; }
  osg::Matrixd view() const;
  osg::Matrixd projection() const;
  /// In pixels: the projected size of one metre at a depth of one metre.
  float focal_length() const { return size.y / 2 / std::tan(field_of_view / 2); }

  /// The bounding box of the visible ground, up to `range` metres from the eye.
  Box footprint(float range) const;

  void orbit(float left, float down);
  /// Multiplies the distance by `factor`, keeping the ground point under `pixel` in place.
  void zoom(float factor, Vec2 pixel);
  /// Moves the camera so that the ground point under pixel `from` comes to lie under `to`.
  void pan(Vec2 from, Vec2 to);

  bool operator==(const Camera&) const = default;
};

/// Projects world points to pixels, with a camera's axes computed once.
class Projector {
 public:
  explicit Projector(const Camera& camera);

  const Vec3& eye() const { return eye_; }
  /// In metres along the view direction.
  float depth_of(const Vec3& point) const { return (point - eye_) * forward_; }
  /// Returns nullopt for a point behind the eye, or over `margin` metres outside the viewport.
  std::optional<Vec2> pixel_of(const Vec3& point, float margin = 0) const {
    const Vec3 offset = point - eye_;
    const float depth = offset * forward_;
    if (depth < 0.1F - margin) return std::nullopt;
    const float scale = focal_length_ / std::max(depth, 0.1F);
    const Vec2 from_middle = Vec2{offset * right_, -(offset * up_)} * scale;
    if (std::abs(from_middle.x) > middle_.x + margin * scale ||
        std::abs(from_middle.y) > middle_.y + margin * scale)
      return std::nullopt;
    return middle_ + from_middle;
  }
  Ray ray_through(Vec2 pixel) const;

 private:
  Vec3 eye_, forward_, right_, up_;
  Vec2 middle_;
  float focal_length_;
};

}  // namespace throng::viewer
