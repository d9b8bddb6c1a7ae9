#include "viewer/core/picking.h"

namespace throng::viewer {
namespace {

/// Returns the distance at which a ray enters a vertical prism, if that is within `range`.
std::optional<float> entry_into(const Shape& shape, float low, float high, const Ray& ray,
                                float reach) {
  float nearest = infinity;
  const Segment line{plan_of(ray.from), plan_of(ray.at(reach))};
  shape.for_each_edge([&](const Segment& edge) {
    const float metres = line.crossing(edge).value_or(infinity) * reach;
    if (metres < nearest && ray.at(metres).z() >= low && ray.at(metres).z() <= high)
      nearest = metres;
  });
  const auto to_top = ray.reach_height(high);
  if (to_top && *to_top < std::min(nearest, reach) && shape.contains(plan_of(ray.at(*to_top))))
    nearest = *to_top;
  return nearest < infinity ? std::optional(nearest) : std::nullopt;
}

}  // namespace

Cutaway::Cutaway(const city::City& city, Level level) : floor(level) {
  constexpr float head_room = 2.1F;
  const auto sheet = city.sheets.find(level);
  high = (sheet == city.sheets.end() ? 0 : sheet->second.height) + head_room;
}

RayCaster::RayCaster(const city::Atlas& atlas) : atlas_(atlas) {
  for (const city::Solid& solid : atlas.city().solids) {
    solid_bounds_.push_back(solid.shape.bounds());
    tallest_ = std::max(tallest_, atlas.height_at({{}, solid.level}) + solid.height);
  }
  solids_ = BoxIndex(solid_bounds_);
}

std::optional<Hit> RayCaster::first_ground(const Ray& ray, const Cutaway& cutaway) const {
  std::optional<Hit> first;
  for (const auto& [level, sheet] : atlas_.city().sheets) {
    const bool is_hidden = cutaway.is_underground() ? level == ground_level : level < ground_level;
    auto metres = ray.reach_height(sheet.height);
    // On a slope, the ground's height and the hit point depend on each other, so this iterates.
    for (int round = 0; round < 3 && metres && !atlas_.is_flat(level); ++round) {
      metres = ray.reach_height(atlas_.height_at({plan_of(ray.at(*metres)), level}));
    }
    if (is_hidden || !metres || (first && first->metres <= *metres)) continue;
    const Vec3 point = ray.at(*metres);
    const Position position{plan_of(point), level};
    if (point.z() > cutaway.high || !is_in_range(position.point)) continue;
    const AreaId area = atlas_.area_at(position);
    if (level == ground_level || area != city::whole_city) first = {*metres, point, position, area};
  }
  return first;
}

std::optional<Hit> RayCaster::first_solid(const Ray& ray, float reach,
                                          const Cutaway& cutaway) const {
  const city::City& city = atlas_.city();
  const float from =
      ray.from.z() > tallest_ ? std::min(ray.reach_height(tallest_).value_or(reach), reach) : 0;
  const Segment line{plan_of(ray.at(from)), plan_of(ray.at(reach))};
  std::optional<Hit> first;
  for (const std::uint32_t index : solids_.overlapping(line.bounds())) {
    const city::Solid& solid = city.solids[{index}];
    if (!clip(line, solid_bounds_[index]) ||
        (cutaway.is_underground() && solid.level >= ground_level))
      continue;
    const float low = atlas_.height_at({{}, solid.level});
    // Buildings from a map have no interior, so they are never cut.
    const float high = std::min(low + solid.height, city.is_drawn ? cutaway.high : infinity);
    const auto metres = high > low ? entry_into(solid.shape, low, high, ray, reach) : std::nullopt;
    if (!metres || (first && first->metres <= *metres)) continue;
    const Position inside{plan_of(ray.at(*metres + 0.05F)), solid.level};
    first = {*metres, ray.at(*metres), inside, city::whole_city, true};
  }
  return first;
}

std::optional<Hit> RayCaster::cast(const Ray& ray, const Cutaway& cutaway) const {
  const std::optional<Hit> ground = first_ground(ray, cutaway);
  std::optional<Hit> solid = first_solid(ray, ground ? ground->metres : max_coordinate, cutaway);
  if (!solid) return ground;
  solid->area = atlas_.area_at(solid->position);
  return solid;
}

bool RayCaster::is_clear(const Vec3& from, const Vec3& to, const Cutaway& cutaway) const {
  return !first_solid({from, normalised(to - from)}, (to - from).length(), cutaway);
}

const Actor* actor_at(Vec2 pixel, const Camera& camera, std::span<const Actor> actors,
                      float reach) {
  constexpr float half_width = 0.3F;
  constexpr float tolerance = 6;
  const Lens lens(camera);
  const Actor* best = nullptr;
  // People directly under the pointer rank before those who are only near it.
  std::pair least{tolerance, infinity};
  for (const Actor& actor : actors) {
    const auto feet = lens.pixel_of(actor.feet, 2);
    const auto crown = lens.pixel_of(actor.crown(), 2);
    const float depth = lens.depth_of(actor.feet);
    if (!feet || !crown || depth < 0.5F || (actor.crown() - lens.eye()).length() > reach + 1)
      continue;
    const float miss =
        Segment{*feet, *crown}.distance_to(pixel) - half_width * camera.focal_length() / depth;
    const std::pair rank{std::max(miss, 0.0F), depth};
    if (rank >= least) continue;
    least = rank;
    best = &actor;
  }
  return best;
}

}  // namespace throng::viewer
