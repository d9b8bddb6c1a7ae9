#include "city/mesh/builder/gaps.h"

#include "base/shape.h"
#include "city/model/walls/wall_grid.h"

namespace throng::city {
namespace {

constexpr float max_gap_width = WallGrid::query_radius;

class GapFinder {
 public:
  explicit GapFinder(std::span<const Segment> walls) : grid_(walls) {
    for (const Segment& wall : walls) {
      measure_from_corner(wall);
      measure_along(wall);
    }
  }

  std::vector<Gap> gaps() && { return std::move(gaps_); }

 private:
  /// Two walls that do not cross are nearest to each other at an end of one.
  void measure_from_corner(const Segment& wall) {
    const Vec2 along = wall.direction();
    for (const WallQuad& quad : grid_.near(wall.from)) {
      const WallQuad::Offsets away = quad.offsets_to(wall.from);
      const WallQuad::Mask is_opposite =
          (away.squared < square(max_gap_width)) & quad.facing(wall.from);
      for (int lane = 0; lane < WallQuad::lanes; ++lane) {
        const Vec2 across{-away.x[lane], -away.y[lane]};
        // A line that leans over the wall would be shorter from a point further along.
        if (is_opposite[lane] != 0 && dot(unit(across), along) < 0.2F)
          add_if_gap({wall.from, wall.from + across});
      }
    }
  }

  void measure_along(const Segment& wall) {
    constexpr float stride = 5 * Gap::spacing;
    const Vec2 along = wall.direction();
    const auto width_at = [&](Vec2 point) {
      return grid_.free_distance(point, left_of(along), max_gap_width);
    };
    for_each_sample(wall, stride, [&](Vec2 middle) {
      if (width_at(middle) >= max_gap_width) return;
      const Segment stretch{wall.nearest_to(middle - along * (stride / 2)),
                            wall.nearest_to(middle + along * (stride / 2))};
      for_each_sample(stretch, Gap::spacing, [&](Vec2 point) {
        if (const float width = width_at(point); width < max_gap_width)
          add_if_gap({point, point + left_of(along) * width});
      });
    });
  }

  /// At a neck, the circle on the line touches the two walls and has no wall inside.
  void add_if_gap(const Segment& across) {
    constexpr float min_radius = 0.1F;
    constexpr float rounding = 0.003F;
    // Walls that meet at more than 25 degrees are a corner.
    constexpr float min_share_of_radius = 0.9F;
    constexpr float step = 0.7F;
    const float radius = across.length() / 2;
    if (radius < min_radius) return;
    const Vec2 middle = across.at(0.5F);
    const float clearance = grid_.clearance(middle);
    if (clearance < min_share_of_radius * radius) return;
    const Vec2 onward = left_of(across.direction()) * step;
    gaps_.push_back({across, clearance > radius - rounding,
                     !widens({middle, middle + onward}) && !widens({middle, middle - onward})});
  }

  bool widens(const Segment& step) const {
    constexpr float radius = max_gap_width / 2;
    return grid_.clearance(grid_.push_from_walls(step.to, 1.1F * radius)) >= radius &&
           grid_.is_clear(step);
  }

  WallGrid grid_;
  std::vector<Gap> gaps_;
};

}  // namespace

std::vector<Gap> find_gaps(std::span<const Segment> walls) {
  return GapFinder(walls).gaps();
}

}  // namespace throng::city
