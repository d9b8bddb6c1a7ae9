#include "viewer/core/staging.h"

namespace throng::viewer {
namespace {

Placement placement_between(const Placement& from, const Placement& to, float share) {
  Placement now{from.origin + (to.origin - from.origin) * share,
                {},
                from.scale + (to.scale - from.scale) * share};
  now.turn.slerp(share, from.turn, to.turn);
  return now;
}

std::optional<float> entry_into_sphere(const osg::BoundingSpheref& sphere, const Ray& ray) {
  const float along = (sphere.center() - ray.from) * ray.direction;
  const float depth_squared = sphere.radius2() - (ray.at(along) - sphere.center()).length2();
  if (depth_squared < 0 || along < -sphere.radius()) return std::nullopt;
  return std::max(along - std::sqrt(depth_squared), 0.0F);
}

/// `direction` need not be a unit vector.
std::optional<float> entry_into_box(const osg::BoundingBoxf& box, const Vec3& from,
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

Vec3 along_the_arc(const Vec3& from, const Vec3& to, float share) {
  const float rise = std::min(0.2F * (to - from).length(), 6.0F);
  return from + (to - from) * share + Vec3(0, 0, 4 * rise * share * (1 - share));
}

Staging::Staging(const Moment& moment)
    : before_(*moment.before),
      after_(moment.after->fixtures == before_.fixtures ? *moment.after : before_),
      fixtures_(*before_.fixtures),
      share_(moment.share()),
      tick_(moment.tick) {}

const Snapshot::MovedObject* Staging::news_in(const Snapshot& snapshot, ObjectId id) {
  const auto found = snapshot.moved.find(id);
  return found == snapshot.moved.end() ? nullptr : &found->second;
}

const std::string& Staging::state_of(ObjectId id) const {
  return news_of(id) != nullptr ? news_of(id)->state : fixtures_.objects.at(id).state_at_rest;
}

osg::Matrixf Staging::matrix_of(ObjectId id) const {
  const Placement& rest = fixtures_.objects.at(id).at_rest;
  const auto in = [&](const Snapshot& snapshot) {
    const Snapshot::MovedObject* news = news_in(snapshot, id);
    return news != nullptr ? news->placement.value_or(rest) : rest;
  };
  return placement_between(in(before_), in(after_), share_).matrix();
}

PartState Staging::state_of(ObjectId id, std::uint32_t part) const {
  const PartState& rest = fixtures_.objects.at(id).model->parts[part].at_rest;
  const auto in = [&](const Snapshot& snapshot) -> const PartState& {
    const Snapshot::MovedObject* news = news_in(snapshot, id);
    return news != nullptr && news->parts.contains(part) ? news->parts.at(part) : rest;
  };
  const PartState& from = in(before_);
  const PartState& to = in(after_);
  if (&from == &to) return from;
  // A scroll by whole repeats of a texture is no visible movement, so only the remainder counts.
  const auto slide = [](float repeats) { return std::remainder(repeats, 1.0F); };
  PartState now{
      placement_between(from.placement, to.placement, share_),
      from.colour + (to.colour - from.colour) * share_,
      from.scroll +
          Vec2{slide(to.scroll.x - from.scroll.x), slide(to.scroll.y - from.scroll.y)} * share_,
      from.is_hidden};
  now.colour.a() = rest.colour.a();
  return now;
}

osg::BoundingSpheref Staging::bounds_of(ObjectId id) const {
  const Fixtures::Object& object = fixtures_.objects.at(id);
  const osg::Matrixf matrix = matrix_of(id);
  if (object.model == nullptr || !object.model->bounds.valid())
    return {Vec3(0, 0, 0.6F) * matrix, 0.8F};
  const osg::BoundingBoxf& box = object.model->bounds;
  return {box.center() * matrix, box.radius() * static_cast<float>(matrix.getScale().x())};
}

Vec3 Staging::top_of(ObjectId id) const {
  const Fixtures::Model* model = fixtures_.objects.at(id).model;
  return Vec3(0, 0, model != nullptr && model->bounds.valid() ? model->bounds.zMax() : 1.5F) *
         matrix_of(id);
}

osg::BoundingSpheref Staging::bubble_of(ObjectId id) const {
  const osg::BoundingSpheref whole = bounds_of(id);
  const Fixtures::Model* model = fixtures_.objects.at(id).model;
  float radius = 0.8F;
  // The radius is half the object's width, so that neighbouring spheres do not overlap.
  if (model != nullptr && model->bounds.valid()) {
    const Vec3 size = model->bounds._max - model->bounds._min;
    radius = std::clamp(std::max(size.x(), size.y()) / 2, 0.25F, 2.0F);
  }
  Vec3 middle = whole.center();
  middle.z() = std::max(middle.z(), (Vec3() * matrix_of(id)).z() + radius);
  return {middle, radius};
}

Vec3 Staging::port_of(ObjectId id, std::optional<std::uint32_t> port, bool is_abstract) const {
  const std::vector<Fixtures::Port>& ports = fixtures_.objects.at(id).ports;
  const osg::BoundingSpheref bubble = bubble_of(id);
  if (!port || *port >= ports.size()) return bubble.center();
  if (!is_abstract) return ports[*port].at * matrix_of(id);
  // Inputs are spread down the sphere's west side, and outputs down its east side.
  const bool is_input = ports[*port].is_input;
  const auto count_in = [&](std::size_t first) {
    return static_cast<float>(
        std::ranges::count(std::span(ports).first(first), is_input, &Fixtures::Port::is_input));
  };
  const Vec2 out = direction_at(pi * (0.5F - (count_in(*port) + 1) / (count_in(ports.size()) + 1)));
  return bubble.center() + Vec3(is_input ? -out.x : out.x, 0, out.y) * bubble.radius();
}

std::optional<Vec3> Staging::position_of(const Parcel& parcel, bool is_abstract) const {
  if (!fixtures_.objects.contains(parcel.receiver)) return std::nullopt;
  const Vec3 to = port_of(parcel.receiver, parcel.receiver_port, is_abstract);
  if (tick_ >= parcel.arrives_at || !fixtures_.objects.contains(parcel.sender)) return to;
  const double share = std::max(tick_ - parcel.sent_at, 0.0) / (parcel.arrives_at - parcel.sent_at);
  return along_the_arc(port_of(parcel.sender, parcel.sender_port, is_abstract), to,
                       static_cast<float>(share));
}

std::optional<float> Staging::entry_into(ObjectId id, const Ray& ray) const {
  // The margin makes thin parts, such as poles, easy to click.
  constexpr float margin = 0.12F;
  const Fixtures::Model* model = fixtures_.objects.at(id).model;
  const auto near = entry_into_sphere(bounds_of(id), ray);
  if (model == nullptr || model->parts.empty()) return near;
  if (!near && news_of(id) == nullptr) return std::nullopt;
  std::optional<float> nearest;
  for (std::uint32_t part = 0; part < model->parts.size(); ++part) {
    PartState state = state_of(id, part);
    const Vec3 size = std::exchange(state.placement.scale, Vec3(1, 1, 1));
    osg::BoundingBoxf box;
    box.expandBy(osg::componentMultiply(model->parts[part].bounds._min, size));
    box.expandBy(osg::componentMultiply(model->parts[part].bounds._max, size));
    const Vec3 more(margin, margin, margin);
    const osg::Matrixf to_own = osg::Matrixf::inverse(state.placement.matrix() * matrix_of(id));
    const auto entry = entry_into_box({box._min - more, box._max + more}, ray.from * to_own,
                                      osg::Matrixf::transform3x3(ray.direction, to_own));
    if (entry && !state.is_hidden && (!nearest || entry < nearest)) nearest = entry;
  }
  return nearest;
}

ObjectId Staging::object_on(const Ray& ray, float reach, float high, bool is_abstract) const {
  ObjectId nearest;
  for (const Vehicle& vehicle : before_.vehicles) {
    if (!fixtures_.objects.contains(vehicle.object) ||
        vehicle.look >= fixtures_.vehicle_models.size())
      continue;
    const osg::Matrixf to_own = osg::Matrixf::inverse(matrix_of(vehicle.object));
    const auto entry =
        entry_into_box(fixtures_.vehicle_models[vehicle.look]->bounds, ray.from * to_own,
                       osg::Matrixf::transform3x3(ray.direction, to_own));
    if (entry && *entry < reach && vehicle.position.z() < high)
      std::tie(reach, nearest) = std::pair{*entry, vehicle.object};
  }
  for (const auto& [id, object] : fixtures_.objects) {
    if (object.is_driven) continue;
    const auto entry = is_abstract && !object.ports.empty() ? entry_into_sphere(bubble_of(id), ray)
                                                            : entry_into(id, ray);
    if (entry && *entry < reach && object.at_rest.origin.z() < high)
      std::tie(reach, nearest) = std::pair{*entry, id};
  }
  return nearest;
}

}  // namespace throng::viewer
