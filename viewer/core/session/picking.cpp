#include "viewer/core/session/picking.h"

namespace throng::viewer {
namespace {

/// Returns the distance at which a ray enters a vertical prism, if that is within `range`.
std::optional<float> intersect_prism(const Shape& shape, float low, float high, const Ray& ray,
                                     float range) {
  float nearest = infinity;
  const Segment line{xy_of(ray.from), xy_of(ray.at(range))};
  shape.for_each_edge([&](const Segment& edge) {
    const float metres = line.intersection(edge).value_or(infinity) * range;
    if (metres < nearest && ray.at(metres).z() >= low && ray.at(metres).z() <= high)
      nearest = metres;
  });
  const auto to_top = ray.distance_to_height(high);
  if (to_top && *to_top < std::min(nearest, range) && shape.contains(xy_of(ray.at(*to_top))))
    nearest = *to_top;
  return nearest < infinity ? std::optional(nearest) : std::nullopt;
}

}  // namespace

RayCaster::RayCaster(const city::Atlas& atlas) : atlas_(atlas) {
  for (const city::Solid& solid : atlas.city().solids) {
    solid_bounds_.push_back(solid.shape.bounds());
    tallest_ = std::max(tallest_, atlas.height_at({{}, solid.level}) + solid.height);
  }
  solids_ = BoxIndex(solid_bounds_);
}

std::optional<RayHit> RayCaster::first_ground(const Ray& ray, const Cutaway& cutaway) const {
  std::optional<RayHit> first;
  for (const auto& [level, geometry] : atlas_.city().levels) {
    const bool is_hidden = cutaway.is_underground() ? level == ground_level : level < ground_level;
    auto metres = ray.distance_to_height(geometry.height);
    // On a slope, the ground's height and the hit point depend on each other, so this iterates.
    for (int round = 0; round < 3 && metres && !atlas_.is_flat(level); ++round) {
      metres = ray.distance_to_height(atlas_.height_at({xy_of(ray.at(*metres)), level}));
    }
    if (is_hidden || !metres || (first && first->metres <= *metres)) continue;
    const Vec3 point = ray.at(*metres);
    const Position position{xy_of(point), level};
    if (point.z() > cutaway.high || !is_in_range(position.point)) continue;
    const AreaId area = atlas_.area_at(position);
    if (level == ground_level || area != city::whole_city) first = {*metres, point, position, area};
  }
  return first;
}

std::optional<RayHit> RayCaster::first_solid(const Ray& ray, float range,
                                             const Cutaway& cutaway) const {
  const city::City& city = atlas_.city();
  const float from = ray.from.z() > tallest_ ? ray.distance_to_height(tallest_, range) : 0;
  const Segment line{xy_of(ray.at(from)), xy_of(ray.at(range))};
  std::optional<RayHit> first;
  for (const std::uint32_t index : solids_.overlapping(line.bounds())) {
    const city::Solid& solid = city.solids[{index}];
    if (!clip(line, solid_bounds_[index]) ||
        (cutaway.is_underground() && solid.level >= ground_level))
      continue;
    const float low = atlas_.height_at({{}, solid.level});
    // Buildings from a map have no interior, so they are never cut.
    const float high = std::min(low + solid.height, city.is_authored ? cutaway.high : infinity);
    if (high <= low) continue;
    const auto metres = intersect_prism(solid.shape, low, high, ray, range);
    if (!metres || (first && first->metres <= *metres)) continue;
    const Position inside{xy_of(ray.at(*metres + 0.05F)), solid.level};
    first = {*metres, ray.at(*metres), inside, city::whole_city, true};
  }
  return first;
}

std::optional<RayHit> RayCaster::cast(const Ray& ray, const Cutaway& cutaway) const {
  const std::optional<RayHit> ground = first_ground(ray, cutaway);
  std::optional<RayHit> solid = first_solid(ray, ground ? ground->metres : max_coordinate, cutaway);
  if (!solid) return ground;
  solid->area = atlas_.area_at(solid->position);
  return solid;
}

const InterpolatedPerson* person_at(Vec2 pixel, const Camera& camera,
                                    std::span<const InterpolatedPerson> people, float range) {
  constexpr float half_width = 0.3F;
  constexpr float tolerance = 6;
  const Projector projector(camera);
  const InterpolatedPerson* best = nullptr;
  // People directly under the pointer rank before those who are only near it.
  std::pair best_rank{tolerance, infinity};
  for (const InterpolatedPerson& person : people) {
    const auto feet = projector.pixel_of(person.feet, 2);
    const auto head_top = projector.pixel_of(person.head_top(), 2);
    const float depth = projector.depth_of(person.feet);
    if (!feet || !head_top || depth < 0.5F ||
        (person.head_top() - projector.eye()).length() > range + 1)
      continue;
    const float miss =
        Segment{*feet, *head_top}.distance_to(pixel) - half_width * camera.focal_length() / depth;
    const std::pair rank{std::max(miss, 0.0F), depth};
    if (rank >= best_rank) continue;
    best_rank = rank;
    best = &person;
  }
  return best;
}

}  // namespace throng::viewer
