#include "city/import/scene/storeys.h"

namespace throng::city {
namespace {

constexpr float min_storey_height = 1.5F;
constexpr float max_step_height = 0.4F;
constexpr float headroom = 2;
/// A level's ground overlaps its neighbour's by this many metres, so that people can change level.
constexpr float landing_depth = 1.2F;

std::optional<float> height_on(const Surface& surface, Vec2 point) {
  for (const Triangle& face : surface.faces) {
    const Slope slope = slope_of(face, surface.level);
    if (slope.footprint.contains(point)) return slope.height_at(point);
  }
  return std::nullopt;
}

/// Adds a landing where `upper`, the surface with the higher level number, meets `lower`.
void add_landing(const Surface& upper, const Surface& lower, CityDraft& draft) {
  constexpr float probe_spacing = 0.2F;
  constexpr float probe_depth = 0.1F;
  std::vector<Region> patches;
  float height = 0;
  upper.shape.for_each_edge([&](const Segment& edge) {
    const Vec2 outwards = right_of(edge.direction());
    for_each_sample(edge, probe_spacing, [&](Vec2 point) {
      const Vec2 outside = point + outwards * probe_depth;
      const auto there = lower.shape.contains(outside) ? height_on(lower, outside) : std::nullopt;
      const auto here = there ? height_on(upper, point - outwards * probe_depth) : std::nullopt;
      if (!here || std::abs(*here - *there) > max_step_height) return;
      height = *there;
      patches.push_back(Region::along(std::array{point, point + outwards * landing_depth},
                                      0.6F * probe_spacing, Region::EndCap::flat));
    });
  });
  if (patches.empty()) return;

  const Box near = upper.shape.bounds().grown(2 * landing_depth);
  std::vector<Region> solids;
  for (const Solid& solid : draft.city.solids) {
    if (solid.level == lower.level) solids.push_back(Region::within(solid.shape, near));
  }
  const Region ground =
      Region(lower.shape).grown(probe_depth) - Region::union_of(std::move(solids));
  const Shape landing =
      ((Region::union_of(std::move(patches)) & ground) - Region(upper.shape)).shape();
  if (landing.empty()) return;
  const Vec2 centre = landing.bounds().centre();
  draft.ground.push_back({GroundEffect::path, upper.level, landing});
  draft.city.slopes.push_back({upper.level, landing, {centre, centre}, height, height});
  draft.joint_zones.push_back({{lower.level, upper.level}, landing});
}

/// Fences off the edges where one surface stands too high above another of the same storey.
void add_drop_barriers(const Surface& high, const Surface& low, CityDraft& draft) {
  constexpr float probe_spacing = 0.25F;
  constexpr float probe_depth = 0.1F;
  if (heights_of(high.faces).high - heights_of(low.faces).low <= max_step_height) return;
  std::vector<Region> parts;
  high.shape.for_each_edge([&](const Segment& edge) {
    const Vec2 outwards = right_of(edge.direction()) * probe_depth;
    const Vec2 half = edge.direction() * (0.6F * probe_spacing);
    for_each_sample(edge, probe_spacing, [&](Vec2 point) {
      const auto below = height_on(low, point + outwards);
      const auto above = below ? height_on(high, point - outwards) : std::nullopt;
      if (above && *above - *below > max_step_height)
        parts.push_back(Region::along(std::array{point - half, point + half}, probe_depth / 2,
                                      Region::EndCap::flat));
    });
  });
  if (!parts.empty())
    draft.ground.push_back(
        {GroundEffect::fence, high.level, Region::union_of(std::move(parts)).shape()});
}

/// Water covers any ground that does not rise above it.
void add_water_barrier(const Surface& water, std::span<const Surface> surfaces, CityDraft& draft) {
  Region covered(water.shape);
  for (const Surface& other : surfaces) {
    if (other.level == water.level && other.is_walkable() &&
        heights_of(other.faces).low > heights_of(water.faces).high)
      covered = covered - Region(other.shape);
  }
  if (!covered.empty()) draft.ground.push_back({GroundEffect::fence, water.level, covered.shape()});
}

}  // namespace

void assign_levels(std::vector<Surface>& surfaces, CityDraft& draft) {
  std::vector<float> bottoms;
  for (const Surface& surface : surfaces) {
    if (!surface.climbs()) bottoms.push_back(heights_of(surface.faces).low);
  }
  std::sort(bottoms.begin(), bottoms.end());
  std::vector<float> storeys;
  for (const float bottom : bottoms) {
    if (storeys.empty() || bottom > storeys.back() + min_storey_height) storeys.push_back(bottom);
  }
  const auto ground = std::ranges::min_element(storeys, {}, [](float z) { return std::abs(z); });

  Level next_staircase = first_staircase_level;
  for (Surface& surface : surfaces) {
    float height = heights_of(surface.faces).low;
    if (surface.climbs()) {
      surface.level = next_staircase++;
    } else {
      const auto storey = std::upper_bound(storeys.begin(), storeys.end(), height) - 1;
      surface.level = static_cast<Level>(storey - ground);
      height = *storey;
    }
    draft.city.levels[surface.level].height = height;
    for (const Triangle& face : surface.faces) {
      const Slope slope = slope_of(face, surface.level);
      if (surface.is_walkable() && (slope.from_height != height || slope.to_height != height))
        draft.city.slopes.push_back(slope);
    }
  }
  draft.report.found["storeys"] = storeys.size();
}

void join_levels(std::span<const Surface> surfaces, CityDraft& draft) {
  for (const Surface& upper : surfaces) {
    for (const Surface& lower : surfaces) {
      const bool may_meet = &upper != &lower && upper.is_walkable() && lower.is_walkable() &&
                            upper.shape.bounds().grown(1).overlaps(lower.shape.bounds());
      if (may_meet && upper.level > lower.level) add_landing(upper, lower, draft);
      if (may_meet && upper.level == lower.level) add_drop_barriers(upper, lower, draft);
    }
    if (upper.role == NodeRole::water) add_water_barrier(upper, surfaces, draft);
    for (const auto& [level, geometry] : draft.city.levels) {
      if (!upper.climbs() || level >= first_staircase_level) continue;
      const Shape in_the_way =
          slice_of(upper.faces, {geometry.height - headroom, geometry.height + headroom}).shape();
      if (!in_the_way.empty()) draft.ground.push_back({GroundEffect::building, level, in_the_way});
    }
  }
}

}  // namespace throng::city
