#include "city/import/scene/solid_geometry.h"

#include "base/box_index.h"

namespace throng::city {
namespace {

constexpr float min_area = 1e-4F;

Shape shape_of(const Triangle& triangle) {
  Ring ring{triangle[0].point, triangle[1].point, triangle[2].point};
  if (std::abs(signed_area(ring)) < min_area) return {};
  if (signed_area(ring) < 0) std::reverse(ring.begin(), ring.end());
  return {{std::move(ring)}};
}

/// The rise in metres per metre east and north. The triangle must not be vertical.
Vec2 gradient_of(const Triangle& triangle) {
  const Vec2 one = triangle[1].point - triangle[0].point;
  const Vec2 two = triangle[2].point - triangle[0].point;
  return (right_of(two) * (triangle[1].z - triangle[0].z) +
          left_of(one) * (triangle[2].z - triangle[0].z)) /
         cross(one, two);
}

float height_at(const Triangle& triangle, Vec2 point) {
  return triangle[0].z + dot(gradient_of(triangle), point - triangle[0].point);
}

/// Keeps the part of a polygon where `margin` is not negative.
std::vector<Vertex> cut(const std::vector<Vertex>& polygon, auto&& margin) {
  std::vector<Vertex> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vertex& from = polygon[i];
    const Vertex& to = polygon[(i + 1) % polygon.size()];
    if (margin(from) >= 0) kept.push_back(from);
    if ((margin(from) >= 0) == (margin(to) >= 0)) continue;
    const float fraction = margin(from) / (margin(from) - margin(to));
    kept.push_back({lerp(from.point, to.point, fraction), from.z + (to.z - from.z) * fraction});
  }
  return kept;
}

}  // namespace

HeightRange heights_of(std::span<const Triangle> triangles) {
  HeightRange heights;
  for (const Triangle& triangle : triangles) {
    for (const Vertex& vertex : triangle) {
      heights = {std::min(heights.low, vertex.z), std::max(heights.high, vertex.z)};
    }
  }
  return heights;
}

std::vector<Triangle> top_faces(std::span<const Triangle> triangles) {
  constexpr float max_gradient = 1.2F;
  // A face's winding is ignored, because modelling tools draw both sides.
  std::vector<Triangle> level;
  for (const Triangle& triangle : triangles) {
    if (!shape_of(triangle).empty() && length(gradient_of(triangle)) <= max_gradient)
      level.push_back(triangle);
  }
  const BoxIndex index =
      BoxIndex::of(level, [](const Triangle& triangle) { return shape_of(triangle).bounds(); });
  std::vector<Triangle> tops;
  for (const Triangle& triangle : level) {
    const Vec2 centre = (triangle[0].point + triangle[1].point + triangle[2].point) / 3;
    const auto covers = [&](std::uint32_t other) {
      return height_at(level[other], centre) > height_at(triangle, centre) + 0.001F &&
             shape_of(level[other]).contains(centre);
    };
    if (!index.any_at(centre, covers)) tops.push_back(triangle);
  }
  return tops;
}

Region footprint_of(std::span<const Triangle> triangles) {
  constexpr float seam = 0.002F;
  std::vector<Region> parts;
  for (const Triangle& triangle : triangles) {
    parts.emplace_back(shape_of(triangle));
  }
  return Region::union_of(std::move(parts)).grown(seam).grown(-seam).simplified(seam);
}

Region hull_of(std::span<const Triangle> triangles) {
  Line points;
  for (const Triangle& triangle : triangles) {
    points.insert(points.end(), {triangle[0].point, triangle[1].point, triangle[2].point});
  }
  return Region::convex_hull(points);
}

Region slice_of(std::span<const Triangle> triangles, HeightRange range) {
  constexpr float max_hole_area = 4;
  std::vector<Region> parts;
  for (const Triangle& triangle : triangles) {
    const auto above = cut({triangle.begin(), triangle.end()},
                           [&](const Vertex& vertex) { return vertex.z - range.low; });
    Line points;
    for (const Vertex& vertex :
         cut(above, [&](const Vertex& other) { return range.high - other.z; })) {
      points.push_back(vertex.point);
    }
    if (points.size() > 1) parts.push_back(Region::convex_hull(points));
  }
  // Small holes are filled, because they are the hollow inside of a thick wall.
  Shape shape = Region::union_of(std::move(parts)).shape();
  std::erase_if(shape.rings, [](const Ring& ring) {
    return signed_area(ring) < 0 && -signed_area(ring) < max_hole_area;
  });
  return Region(shape).simplified(0.002F);
}

Slope slope_of(const Triangle& triangle, Level level) {
  const auto [lowest, highest] = std::ranges::minmax_element(triangle, {}, &Vertex::z);
  const Vec2 uphill = unit(gradient_of(triangle));
  const Vec2 top = lowest->point + uphill * dot(highest->point - lowest->point, uphill);
  return {level, shape_of(triangle), {lowest->point, top}, lowest->z, highest->z};
}

}  // namespace throng::city
