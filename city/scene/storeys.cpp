#include "city/scene/storeys.h"

namespace throng::city {
namespace {

constexpr float least_storey_height = 1.5F;
constexpr float highest_step = 0.4F;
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

Region solids_on(Level level, const City& city, const Box& near) {
  std::vector<Region> parts;
  for (const Solid& solid : city.solids) {
    if (solid.level == level) parts.push_back(Region::within(solid.shape, near));
  }
  return Region::united(std::move(parts));
}

/// Adds a landing where `upper`, the surface with the higher level number, meets `lower`.
void add_landing(const Surface& upper, const Surface& lower, Plan& plan) {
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
      if (!here || std::abs(*here - *there) > highest_step) return;
      height = *there;
      patches.push_back(Region::along(std::array{point, point + outwards * landing_depth},
                                      0.6F * probe_spacing, Region::Ends::flat));
    });
  });
  if (patches.empty()) return;

  const Box near = upper.shape.bounds().grown(2 * landing_depth);
  const Region ground =
      Region(lower.shape).grown(probe_depth) - solids_on(lower.level, plan.city, near);
  const Shape landing =
      ((Region::united(std::move(patches)) & ground) - Region(upper.shape)).shape();
  if (landing.empty()) return;
  const Vec2 centre = landing.bounds().centre();
  plan.ground.push_back({Ground::path, upper.level, landing});
  plan.city.slopes.push_back({upper.level, landing, {centre, centre}, height, height});
  plan.joint_zones.push_back({{lower.level, upper.level}, landing});
}

/// Fences off the edges where one surface stands too high above another of the same storey.
void add_cliffs(const Surface& high, const Surface& low, Plan& plan) {
  constexpr float probe_spacing = 0.25F;
  constexpr float probe_depth = 0.1F;
  if (heights_of(high.faces).high - heights_of(low.faces).low <= highest_step) return;
  std::vector<Region> parts;
  high.shape.for_each_edge([&](const Segment& edge) {
    const Vec2 outwards = right_of(edge.direction()) * probe_depth;
    const Vec2 half = edge.direction() * (0.6F * probe_spacing);
    for_each_sample(edge, probe_spacing, [&](Vec2 point) {
      const auto below = height_on(low, point + outwards);
      const auto above = below ? height_on(high, point - outwards) : std::nullopt;
      if (above && *above - *below > highest_step)
        parts.push_back(Region::along(std::array{point - half, point + half}, probe_depth / 2,
                                      Region::Ends::flat));
    });
  });
  if (!parts.empty())
    plan.ground.push_back({Ground::fence, high.level, Region::united(std::move(parts)).shape()});
}

/// Water covers any ground that does not rise above it.
void add_flood(const Surface& water, std::span<const Surface> surfaces, Plan& plan) {
  Region covered(water.shape);
  for (const Surface& other : surfaces) {
    if (other.level == water.level && other.is_walkable() &&
        heights_of(other.faces).low > heights_of(water.faces).high)
      covered = covered - Region(other.shape);
  }
  if (!covered.empty()) plan.ground.push_back({Ground::fence, water.level, covered.shape()});
}

}  // namespace

void assign_levels(std::vector<Surface>& surfaces, Plan& plan) {
  std::vector<float> bottoms;
  for (const Surface& surface : surfaces) {
    if (!surface.climbs()) bottoms.push_back(heights_of(surface.faces).low);
  }
  std::sort(bottoms.begin(), bottoms.end());
  std::vector<float> storeys;
  for (const float bottom : bottoms) {
    if (storeys.empty() || bottom > storeys.back() + least_storey_height) storeys.push_back(bottom);
  }
  const auto ground = std::min_element(storeys.begin(), storeys.end(),
                                       [](float a, float b) { return std::abs(a) < std::abs(b); });

  Level next_staircase = first_staircase;
  for (Surface& surface : surfaces) {
    float height = heights_of(surface.faces).low;
    if (surface.climbs()) {
      surface.level = next_staircase++;
    } else {
      const auto storey = std::upper_bound(storeys.begin(), storeys.end(), height) - 1;
      surface.level = static_cast<Level>(storey - ground);
      height = *storey;
    }
    plan.city.sheets[surface.level].height = height;
    for (const Triangle& face : surface.faces) {
      const Slope slope = slope_of(face, surface.level);
      if (surface.is_walkable() && (slope.from_height != height || slope.to_height != height))
        plan.city.slopes.push_back(slope);
    }
  }
  plan.report.found["storeys"] = storeys.size();
}

void join_levels(std::span<const Surface> surfaces, Plan& plan) {
  for (const Surface& upper : surfaces) {
    for (const Surface& lower : surfaces) {
      const bool may_meet = &upper != &lower && upper.is_walkable() && lower.is_walkable() &&
                            upper.shape.bounds().grown(1).overlaps(lower.shape.bounds());
      if (may_meet && upper.level > lower.level) add_landing(upper, lower, plan);
      if (may_meet && upper.level == lower.level) add_cliffs(upper, lower, plan);
    }
    if (upper.name.role == Role::water) add_flood(upper, surfaces, plan);
    for (const auto& [level, sheet] : plan.city.sheets) {
      if (!upper.climbs() || level >= first_staircase) continue;
      const Shape in_the_way =
          slice_of(upper.faces, {sheet.height - headroom, sheet.height + headroom}).shape();
      if (!in_the_way.empty()) plan.ground.push_back({Ground::building, level, in_the_way});
    }
  }
}

}  // namespace throng::city
