#include "viewer/core/camera.h"

namespace throng::viewer {
namespace {

/// Where the ray through a pixel meets the ground at the focus's height. The range is limited, so
/// that pixels near the horizon do not give distant points.
Vec3 grip_at(const Camera& camera, Vec2 pixel) {
  const Ray ray = camera.ray_through(pixel);
  const float most = 4 * camera.distance;
  const Vec3 point = ray.at(std::min(ray.reach_height(camera.focus.z()).value_or(most), most));
  return lifted(plan_of(point), camera.focus.z());
}

Vec3 in_range(const Vec3& point) {
  return lifted(Box::around({}, max_coordinate).nearest_to(plan_of(point)), point.z());
}

}  // namespace

Vec3 Camera::forward() const {
  return lifted(direction_at(heading) * std::cos(pitch), -std::sin(pitch));
}

osg::Matrixd Camera::view() const {
  const Vec3 right = lifted(right_of(direction_at(heading)), 0);
  return osg::Matrixd::lookAt(osg::Vec3d(eye()), osg::Vec3d(eye()) + osg::Vec3d(forward()),
                              osg::Vec3d(right ^ forward()));
}

osg::Matrixd Camera::projection() const {
  // A first-person camera can come within 0.2 m of a wall.
  const float near = distance == 0 ? 0.08F : std::max(0.25F, distance / 25);
  return osg::Matrixd::perspective(field_of_view / degree, size.x / size.y, near, 4 * farthest);
}

float Camera::focal_length() const {
  return size.y / 2 / std::tan(field_of_view / 2);
}

Ray Camera::ray_through(Vec2 pixel) const {
  return Lens(*this).ray_through(pixel);
}

Box Camera::footprint(float reach) const {
  const Lens lens(*this);
  Box box;
  if (eye().z() - focus.z() < 30) box.add(plan_of(eye()));
  for (const float across : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    for (const float down : {0.0F, 0.5F, 1.0F}) {
      const Ray ray = lens.ray_through({size.x * across, size.y * down});
      box.add(plan_of(ray.at(std::min(ray.reach_height(focus.z() - 2).value_or(reach), reach))));
    }
  }
  return box;
}

void Camera::orbit(float left, float down) {
  heading = std::remainder(heading + left, 2 * pi);
  pitch = std::clamp(pitch + down, (distance == 0 ? -60.0F : 1.0F) * degree, 90 * degree);
}

void Camera::zoom(float factor, Vec2 pixel) {
  const float wanted = std::clamp(distance * factor, nearest, farthest);
  const Vec3 grip = grip_at(*this, pixel);
  focus = in_range(grip + (focus - grip) * (wanted / distance));
  distance = wanted;
}

void Camera::pan(Vec2 from, Vec2 to) {
  focus = in_range(focus + grip_at(*this, from) - grip_at(*this, to));
}

Lens::Lens(const Camera& camera)
    : eye_(camera.eye()),
      forward_(camera.forward()),
      right_(lifted(right_of(direction_at(camera.heading)), 0)),
      up_(right_ ^ forward_),
      middle_(camera.size / 2),
      focal_length_(camera.focal_length()) {}

Ray Lens::ray_through(Vec2 pixel) const {
  const Vec2 offset = (pixel - middle_) / focal_length_;
  return {eye_, normalised(forward_ + right_ * offset.x - up_ * offset.y)};
}

}  // namespace throng::viewer
