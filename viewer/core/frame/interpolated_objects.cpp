#include "viewer/core/frame/interpolated_objects.h"

namespace throng::viewer {
namespace {

NodeTransform lerp_transform(const NodeTransform& from, const NodeTransform& to, float fraction) {
  NodeTransform now{from.translation + (to.translation - from.translation) * fraction,
                    {},
                    from.scale + (to.scale - from.scale) * fraction};
  now.rotation.slerp(fraction, from.rotation, to.rotation);
  return now;
}

std::optional<float> intersect_sphere(const osg::BoundingSpheref& sphere, const Ray& ray) {
  const float along = (sphere.center() - ray.from) * ray.direction;
  const float depth_squared = sphere.radius2() - (ray.at(along) - sphere.center()).length2();
  if (depth_squared < 0 || along < -sphere.radius()) return std::nullopt;
  return std::max(along - std::sqrt(depth_squared), 0.0F);
}

/// `direction` need not be a unit vector.
std::optional<float> intersect_box(const osg::BoundingBoxf& box, const Vec3& from,
                                   const Vec3& direction) {
  float entry = 0;
  float exit = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    const float low = (box._min[axis] - from[axis]) / direction[axis];
    const float high = (box._max[axis] - from[axis]) / direction[axis];
    entry = std::max(entry, std::min(low, high));
    exit = std::min(exit, std::max(low, high));
  }
  return entry <= exit ? std::optional(entry) : std::nullopt;
}

}  // namespace

Vec3 point_on_message_arc(const Vec3& from, const Vec3& to, float fraction) {
  const float rise = std::min(0.2F * (to - from).length(), 6.0F);
  return from + (to - from) * fraction + Vec3(0, 0, 4 * rise * fraction * (1 - fraction));
}

InterpolatedObjects::InterpolatedObjects(const PlaybackState& playback)
    : before_(*playback.before),
      after_(playback.after->fixtures == before_.fixtures ? *playback.after : before_),
      fixtures_(*before_.fixtures),
      fraction_(playback.fraction()),
      tick_(playback.tick) {}

const Snapshot::MovedObject* InterpolatedObjects::find_moved(const Snapshot& snapshot,
                                                             ObjectId id) {
  const auto found = snapshot.moved.find(id);
  return found == snapshot.moved.end() ? nullptr : &found->second;
}

const std::string& InterpolatedObjects::state_of(ObjectId id) const {
  return moved_state_of(id) != nullptr ? moved_state_of(id)->state
                                       : fixtures_.objects.at(id).state_at_rest;
}

osg::Matrixf InterpolatedObjects::matrix_of(ObjectId id) const {
  const NodeTransform& rest = fixtures_.objects.at(id).at_rest;
  const auto in = [&](const Snapshot& snapshot) {
    const Snapshot::MovedObject* moved = find_moved(snapshot, id);
    return moved != nullptr ? moved->transform.value_or(rest) : rest;
  };
  return lerp_transform(in(before_), in(after_), fraction_).matrix();
}

PartState InterpolatedObjects::state_of(ObjectId id, std::uint32_t part) const {
  const PartState& rest = fixtures_.objects.at(id).model->parts[part].at_rest;
  const auto in = [&](const Snapshot& snapshot) -> const PartState& {
    const Snapshot::MovedObject* moved = find_moved(snapshot, id);
    return moved != nullptr && moved->parts.contains(part) ? moved->parts.at(part) : rest;
  };
  const PartState& from = in(before_);
  const PartState& to = in(after_);
  if (&from == &to) return from;
  // A scroll by whole repeats of a texture is no visible movement, so only the remainder counts.
  const auto wrapped = [](float repeats) { return std::remainder(repeats, 1.0F); };
  PartState now{lerp_transform(from.transform, to.transform, fraction_),
                from.colour + (to.colour - from.colour) * fraction_,
                from.scroll + Vec2{wrapped(to.scroll.x - from.scroll.x),
                                   wrapped(to.scroll.y - from.scroll.y)} *
                                  fraction_,
                from.is_hidden};
  now.colour.a() = rest.colour.a();
  return now;
}

osg::BoundingSpheref InterpolatedObjects::bounds_of(ObjectId id) const {
  const Fixtures::Object& object = fixtures_.objects.at(id);
  const osg::Matrixf matrix = matrix_of(id);
  if (object.model == nullptr || !object.model->bounds.valid())
    return {Vec3(0, 0, 0.6F) * matrix, 0.8F};
  const osg::BoundingBoxf& box = object.model->bounds;
  return {box.center() * matrix, box.radius() * static_cast<float>(matrix.getScale().x())};
}

Vec3 InterpolatedObjects::top_of(ObjectId id) const {
  const Fixtures::Model* model = fixtures_.objects.at(id).model;
  return Vec3(0, 0, model != nullptr && model->bounds.valid() ? model->bounds.zMax() : 1.5F) *
         matrix_of(id);
}

osg::BoundingSpheref InterpolatedObjects::wiring_sphere_of(ObjectId id) const {
  const osg::BoundingSpheref bounds = bounds_of(id);
  const Fixtures::Model* model = fixtures_.objects.at(id).model;
  float radius = 0.8F;
  // The radius is half the object's width, so that neighbouring spheres do not overlap.
  if (model != nullptr && model->bounds.valid()) {
    const Vec3 size = model->bounds._max - model->bounds._min;
    radius = std::clamp(std::max(size.x(), size.y()) / 2, 0.25F, 2.0F);
  }
  Vec3 middle = bounds.center();
  middle.z() = std::max(middle.z(), (Vec3() * matrix_of(id)).z() + radius);
  return {middle, radius};
}

Vec3 InterpolatedObjects::port_position(ObjectId id, std::optional<std::uint32_t> port,
                                        bool in_wiring_overlay) const {
  const std::vector<Fixtures::Port>& ports = fixtures_.objects.at(id).ports;
  const osg::BoundingSpheref wiring_sphere = wiring_sphere_of(id);
  if (!port || *port >= ports.size()) return wiring_sphere.center();
  if (!in_wiring_overlay) return ports[*port].position * matrix_of(id);
  // Inputs are spread down the sphere's west side, and outputs down its east side.
  const bool is_input = ports[*port].is_input;
  const auto count_in = [&](std::size_t first) {
    return static_cast<float>(
        std::ranges::count(std::span(ports).first(first), is_input, &Fixtures::Port::is_input));
  };
  const Vec2 out = direction_at(pi * (0.5F - (count_in(*port) + 1) / (count_in(ports.size()) + 1)));
  return wiring_sphere.center() +
         Vec3(is_input ? -out.x : out.x, 0, out.y) * wiring_sphere.radius();
}

std::optional<Vec3> InterpolatedObjects::position_of(const ObjectMessage& message,
                                                     bool in_wiring_overlay) const {
  if (!fixtures_.objects.contains(message.receiver)) return std::nullopt;
  const Vec3 to = port_position(message.receiver, message.receiver_port, in_wiring_overlay);
  if (tick_ >= message.arrives_at || !fixtures_.objects.contains(message.sender)) return to;
  const double fraction =
      std::max(tick_ - message.sent_at, 0.0) / (message.arrives_at - message.sent_at);
  return point_on_message_arc(port_position(message.sender, message.sender_port, in_wiring_overlay),
                              to, static_cast<float>(fraction));
}

std::optional<float> InterpolatedObjects::intersect(ObjectId id, const Ray& ray) const {
  // The margin makes thin parts, such as poles, easy to click.
  constexpr float margin = 0.12F;
  const Fixtures::Model* model = fixtures_.objects.at(id).model;
  const auto near = intersect_sphere(bounds_of(id), ray);
  if (model == nullptr || model->parts.empty()) return near;
  if (!near && moved_state_of(id) == nullptr) return std::nullopt;
  std::optional<float> nearest;
  for (std::uint32_t part = 0; part < model->parts.size(); ++part) {
    PartState state = state_of(id, part);
    const Vec3 size = std::exchange(state.transform.scale, Vec3(1, 1, 1));
    osg::BoundingBoxf box;
    box.expandBy(osg::componentMultiply(model->parts[part].bounds._min, size));
    box.expandBy(osg::componentMultiply(model->parts[part].bounds._max, size));
    const Vec3 padding(margin, margin, margin);
    const osg::Matrixf to_local = osg::Matrixf::inverse(state.transform.matrix() * matrix_of(id));
    const auto entry = intersect_box({box._min - padding, box._max + padding}, ray.from * to_local,
                                     osg::Matrixf::transform3x3(ray.direction, to_local));
    if (entry && !state.is_hidden && (!nearest || entry < nearest)) nearest = entry;
  }
  return nearest;
}

ObjectId InterpolatedObjects::pick_object(const Ray& ray, float range, float high,
                                          bool in_wiring_overlay) const {
  ObjectId nearest;
  for (const Vehicle& vehicle : before_.vehicles) {
    if (!fixtures_.objects.contains(vehicle.object) ||
        vehicle.model_index >= fixtures_.vehicle_models.size())
      continue;
    const osg::Matrixf to_local = osg::Matrixf::inverse(matrix_of(vehicle.object));
    const auto entry =
        intersect_box(fixtures_.vehicle_models[vehicle.model_index]->bounds, ray.from * to_local,
                      osg::Matrixf::transform3x3(ray.direction, to_local));
    if (entry && *entry < range && vehicle.position.z() < high)
      std::tie(range, nearest) = std::pair{*entry, vehicle.object};
  }
  for (const auto& [id, object] : fixtures_.objects) {
    if (object.is_vehicle) continue;
    const auto entry = in_wiring_overlay && !object.ports.empty()
                           ? intersect_sphere(wiring_sphere_of(id), ray)
                           : intersect(id, ray);
    if (entry && *entry < range && object.at_rest.translation.z() < high)
      std::tie(range, nearest) = std::pair{*entry, id};
  }
  return nearest;
}

}  // namespace throng::viewer
