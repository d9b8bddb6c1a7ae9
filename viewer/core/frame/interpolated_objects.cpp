#include "viewer/core/frame/interpolated_objects.h"

namespace throng::viewer {
namespace {

NodeTransform lerp_transform(const NodeTransform& from, const NodeTransform& to, float fraction) {
  NodeTransform now{
      mix(from.translation, to.translation, fraction), {}, mix(from.scale, to.scale, fraction)};
  now.rotation.slerp(fraction, from.rotation, to.rotation);
  return now;
}

std::optional<float> intersect_sphere(const osg::BoundingSpheref& sphere, const Ray& ray) {
  const float along = (sphere.center() - ray.from) * ray.direction;
  const float depth_squared = sphere.radius2() - (ray.at(along) - sphere.center()).length2();
  if (depth_squared < 0 || along < -sphere.radius()) return std::nullopt;
  return std::max(along - std::sqrt(depth_squared), 0.0F);
}

/// `to_world` is the transform from the box's own space.
std::optional<float> intersect_box(const osg::BoundingBoxf& box, const osg::Matrixf& to_world,
                                   const Ray& ray) {
  const osg::Matrixf to_local = osg::Matrixf::inverse(to_world);
  const Vec3 from = ray.from * to_local;
  const Vec3 direction = osg::Matrixf::transform3x3(ray.direction, to_local);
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

Vec3 point_on_arc(const Vec3& from, const Vec3& to, float fraction) {
  const float rise = std::min(0.2F * (to - from).length(), 6.0F);
  return mix(from, to, fraction) + Vec3(0, 0, 4 * rise * fraction * (1 - fraction));
}

}  // namespace

InterpolatedObjects::InterpolatedObjects(const PlaybackState& playback, bool in_wiring_overlay)
    : before_(*playback.before),
      after_(playback.after->fixtures == before_.fixtures ? *playback.after : before_),
      fixtures_(*before_.fixtures),
      fraction_(playback.fraction()),
      tick_(playback.tick),
      in_wiring_overlay_(in_wiring_overlay) {}

const Fixtures::Rule* InterpolatedObjects::firing_rule_of(ObjectId id) const {
  const Snapshot::MovedObject* moved = moved_state_of(id);
  const auto& rules = (*this)[id].kind->rules();
  if (moved == nullptr || !moved->rule || std::cmp_greater_equal(*moved->rule, rules.size()))
    return nullptr;
  return &rules[static_cast<int>(*moved->rule)];
}

osg::Matrixf InterpolatedObjects::matrix_of(ObjectId id) const {
  const NodeTransform& rest = (*this)[id].at_rest;
  const auto in = [&](const Snapshot& snapshot) {
    const Snapshot::MovedObject* moved = find_in(snapshot.moved, id);
    return moved != nullptr ? moved->transform.value_or(rest) : rest;
  };
  return lerp_transform(in(before_), in(after_), fraction_).matrix();
}

PartState InterpolatedObjects::state_of(ObjectId id, std::uint32_t part) const {
  const PartState& rest = (*this)[id].model->parts[part].at_rest;
  const auto in = [&](const Snapshot& snapshot) -> const PartState& {
    const Snapshot::MovedObject* moved = find_in(snapshot.moved, id);
    return moved != nullptr && moved->parts.contains(part) ? moved->parts.at(part) : rest;
  };
  const PartState& from = in(before_);
  const PartState& to = in(after_);
  if (&from == &to) return from;
  // A scroll by whole repeats of a texture is no visible movement, so only the remainder counts.
  const Vec2 scrolled{std::remainder(to.scroll.x - from.scroll.x, 1.0F),
                      std::remainder(to.scroll.y - from.scroll.y, 1.0F)};
  PartState now{lerp_transform(from.transform, to.transform, fraction_),
                from.colour + (to.colour - from.colour) * fraction_,
                from.scroll + scrolled * fraction_, from.is_hidden};
  now.colour.a() = rest.colour.a();
  return now;
}

osg::BoundingSpheref InterpolatedObjects::bounds_of(ObjectId id) const {
  const Fixtures::Object& object = (*this)[id];
  const osg::Matrixf matrix = matrix_of(id);
  if (!object.has_shape()) return {Vec3(0, 0, 0.6F) * matrix, 0.8F};
  const osg::BoundingBoxf& box = object.model->bounds;
  return {box.center() * matrix, box.radius() * static_cast<float>(matrix.getScale().x())};
}

Vec3 InterpolatedObjects::top_of(ObjectId id) const {
  const Fixtures::Object& object = (*this)[id];
  return Vec3(0, 0, object.has_shape() ? object.model->bounds.zMax() : 1.5F) * matrix_of(id);
}

osg::BoundingSpheref InterpolatedObjects::wiring_sphere_of(ObjectId id) const {
  float radius = 0.8F;
  // The radius is half the object's width, so that neighbouring spheres do not overlap.
  if (const Fixtures::Object& object = (*this)[id]; object.has_shape()) {
    const Vec3 size = object.model->bounds._max - object.model->bounds._min;
    radius = std::clamp(std::max(size.x(), size.y()) / 2, 0.25F, 2.0F);
  }
  Vec3 middle = bounds_of(id).center();
  middle.z() = std::max(middle.z(), (Vec3() * matrix_of(id)).z() + radius);
  return {middle, radius};
}

Vec3 InterpolatedObjects::port_position(ObjectId id, std::optional<std::uint32_t> port) const {
  const std::vector<Fixtures::Port>& ports = (*this)[id].ports;
  const osg::BoundingSpheref sphere = wiring_sphere_of(id);
  if (!port || *port >= ports.size()) return sphere.center();
  const Fixtures::Port& own = ports[*port];
  if (!in_wiring_overlay_) return Vec3(own.x(), own.y(), own.z()) * matrix_of(id);
  // Inputs are spread down the sphere's west side, and outputs down its east side.
  const bool is_input = own.is_input();
  const auto count_in = [&](std::size_t first) {
    return static_cast<float>(
        std::ranges::count(std::span(ports).first(first), is_input, &Fixtures::Port::is_input));
  };
  const Vec2 out = direction_at(pi * (0.5F - (count_in(*port) + 1) / (count_in(ports.size()) + 1)));
  return sphere.center() + Vec3(is_input ? -out.x : out.x, 0, out.y) * sphere.radius();
}

std::vector<Vec3> InterpolatedObjects::arc_of(ObjectId sender, const Fixtures::Wire& wire,
                                              int steps) const {
  if (!contains({wire.receiver()})) return {};
  const Vec3 from = port_position(sender, wire.port());
  const Vec3 to = port_position({wire.receiver()}, wire.receiver_port());
  std::vector<Vec3> arc;
  for (int step = 0; step <= steps; ++step) {
    arc.push_back(point_on_arc(from, to, static_cast<float>(step) / static_cast<float>(steps)));
  }
  return arc;
}

std::optional<Vec3> InterpolatedObjects::position_of(const ObjectMessage& message) const {
  if (!contains({message.receiver()})) return std::nullopt;
  const Vec3 to = port_position({message.receiver()}, message.receiver_port());
  if (tick_ >= message.arrives_at() || !message.has_sender() || !contains({message.sender()}))
    return to;
  const auto port = message.has_sender_port() ? std::optional(message.sender_port()) : std::nullopt;
  const Vec3 from = port_position({message.sender()}, port);
  const double elapsed = std::max(tick_ - message.sent_at(), 0.0);
  return point_on_arc(from, to,
                      static_cast<float>(elapsed / (message.arrives_at() - message.sent_at())));
}

std::optional<float> InterpolatedObjects::intersect(ObjectId id, const Ray& ray) const {
  // The margin makes thin parts, such as poles, easy to click.
  constexpr float margin = 0.12F;
  const Fixtures::Model* model = (*this)[id].model;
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
    const auto entry = intersect_box({box._min - padding, box._max + padding},
                                     state.transform.matrix() * matrix_of(id), ray);
    if (entry && !state.is_hidden && (!nearest || entry < nearest)) nearest = entry;
  }
  return nearest;
}

ObjectId InterpolatedObjects::pick_object(const Ray& ray, float range, float high) const {
  ObjectId nearest;
  for (const Vehicle& vehicle : before_.vehicles) {
    if (!contains(vehicle.object) || vehicle.model_index >= fixtures_.vehicle_models.size())
      continue;
    const auto entry = intersect_box(fixtures_.vehicle_models[vehicle.model_index]->bounds,
                                     matrix_of(vehicle.object), ray);
    if (entry && *entry < range && vehicle.position.z() < high)
      std::tie(range, nearest) = std::pair{*entry, vehicle.object};
  }
  for (const auto& [id, object] : fixtures_.objects) {
    if (object.is_vehicle) continue;
    const auto entry =
        is_sphere(object) ? intersect_sphere(wiring_sphere_of(id), ray) : intersect(id, ray);
    if (entry && *entry < range && object.at_rest.translation.z() < high)
      std::tie(range, nearest) = std::pair{*entry, id};
  }
  return nearest;
}

}  // namespace throng::viewer
