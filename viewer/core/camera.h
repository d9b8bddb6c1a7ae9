#pragma once

#include "viewer/core/space.h"

namespace throng::viewer {

/// Looks at a point from some way off. At no distance, it is somebody's eyes.
struct Camera {
  static constexpr float nearest = 2;
  static constexpr float farthest = 30'000;
  /// From the bottom of the picture to its top.
  static constexpr float field_of_view = 45 * degree;

  Vec3 focus;
  float distance = 100;
  /// The way it looks, in the plan.
  float heading = pi / 2;
  /// How far it looks down.
  float pitch = 30 * degree;
  /// The picture's, in pixels. A pixel is counted from the top left corner.
  Vec2 size{1280, 720};

  Vec3 forward() const;
  Vec3 eye() const { return focus - forward() * distance; }
  osg::Matrixd view() const;
  osg::Matrixd projection() const;
  /// How many pixels a metre covers, a metre away.
  float focal_length() const;

  Ray ray_through(Vec2 pixel) const;
  /// The part of the plan that holds all ground in view, up to `reach` from the eye.
  Box footprint(float reach) const;

  void orbit(float left, float down);
  /// Multiplies the distance, and keeps what is at that pixel where it is.
  void zoom(float factor, Vec2 pixel);
  /// Drags the ground from one pixel to another.
  void pan(Vec2 from, Vec2 to);

  bool operator==(const Camera&) const = default;
};

/// Finds where points are in a camera's picture.
class Lens {
 public:
  explicit Lens(const Camera& camera);

  const Vec3& eye() const { return eye_; }
  /// How far in front of the eye.
  float depth_of(const Vec3& point) const { return (point - eye_) * forward_; }
  /// Nothing for a point that is behind the eye, or more than `margin` metres outside the picture.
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
