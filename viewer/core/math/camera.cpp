#include "viewer/core/math/camera.h"

namespace throng::viewer {
namespace {

/// Where the ray through a pixel meets the ground at the focus's height. The range is limited, so
/// that pixels near the horizon do not give distant points.
Vec3 ground_point_at(const Camera& camera, Vec2 pixel) {
  const Ray ray = Projector(camera).ray_through(pixel);
  const float limit = 4 * camera.distance;
  return with_z(xy_of(ray.at(ray.distance_to_height(camera.focus.z(), limit))), camera.focus.z());
}

Vec3 clamped_to_world(const Vec3& point) {
  return with_z(Box::around({}, max_coordinate).nearest_to(xy_of(point)), point.z());
}

}  // namespace

osg::Matrixd Camera::view() const {
  return osg::Matrixd::lookAt(osg::Vec3d(eye()), osg::Vec3d(eye()) + osg::Vec3d(forward()),
                              osg::Vec3d(right() ^ forward()));
}

osg::Matrixd Camera::projection() const {
  // A first-person camera can come within 0.2 m of a wall.
  const float near = distance == 0 ? 0.08F : std::max(0.25F, distance / 25);
  return osg::Matrixd::perspective(field_of_view / degree, size.x / size.y, near, 4 * max_distance);
}

Box Camera::footprint(float range) const {
  const Projector projector(*this);
  Box box;
  if (eye().z() - focus.z() < 30) box.add(xy_of(eye()));
  for (const float across : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    for (const float down : {0.0F, 0.5F, 1.0F}) {
      const Ray ray = projector.ray_through({size.x * across, size.y * down});
      box.add(xy_of(ray.at(ray.distance_to_height(focus.z() - 2, range))));
    }
  }
  return box;
}

void Camera::orbit(float left, float down) {
  heading = std::remainder(heading + left, 2 * pi);
  pitch = std::clamp(pitch + down, (distance == 0 ? -60.0F : 1.0F) * degree, 90 * degree);
}

void Camera::zoom(float factor, Vec2 pixel) {
  const float wanted = std::clamp(distance * factor, min_distance, max_distance);
  const Vec3 anchor = ground_point_at(*this, pixel);
  focus = clamped_to_world(anchor + (focus - anchor) * (wanted / distance));
  distance = wanted;
}

void Camera::pan(Vec2 from, Vec2 to) {
  focus = clamped_to_world(focus + ground_point_at(*this, from) - ground_point_at(*this, to));
}

Projector::Projector(const Camera& camera)
    : eye_(camera.eye()),
      forward_(camera.forward()),
      right_(camera.right()),
      up_(right_ ^ forward_),
      middle_(camera.size / 2),
      focal_length_(camera.focal_length()) {}

Ray Projector::ray_through(Vec2 pixel) const {
  const Vec2 offset = (pixel - middle_) / focal_length_;
  return {eye_, normalised(forward_ + right_ * offset.x - up_ * offset.y)};
}

}  // namespace throng::viewer
