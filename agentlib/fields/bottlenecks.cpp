#include "agentlib/fields/bottlenecks.h"

#include "agentlib/core/walking_model.h"
#include "agentlib/core/walking_parameters.h"

namespace throng::agentlib {
namespace {

/// The flow that people expect of level ground, per second and metre, as in bottleneck experiments.
constexpr float level_flow = 1.9F;

float capacity_of(float width, Position at, const city::Atlas& atlas,
                  const WalkingParameters& parameters) {
  constexpr float min_width = 2 * model::wall_distance + 0.02F;
  if (width < min_width) return 0;
  const float stair_flow = (parameters.upstairs_flow + parameters.downstairs_flow) / 2;
  return width * (atlas.is_on_steps(at) ? stair_flow : level_flow);
}

/// The line across the ground a step away from the joint, on the side where the level goes on.
Segment cross_section(Position joint, const city::Atlas& atlas) {
  constexpr float reach = max_bottleneck_width;
  constexpr float half = 0.70710678F;
  constexpr std::array<Vec2, 8> directions{{{1, 0},
                                            {half, half},
                                            {0, 1},
                                            {-half, half},
                                            {-1, 0},
                                            {-half, -half},
                                            {0, -1},
                                            {half, -half}}};
  const city::WallGrid& walls = atlas.walls(joint.level);
  const auto chord = [&](Vec2 point, Vec2 direction) {
    return Segment{point - direction * walls.free_distance(point, -direction, reach),
                   point + direction * walls.free_distance(point, direction, reach)};
  };
  // Rays would miss the axis of a narrow stair, but the nearest walls point away from its end.
  Vec2 inwards;
  for (const Vec2 direction : directions) {
    inwards += direction * walls.free_distance(joint.point, direction, 2);
  }
  inwards = unit(inwards);
  const Vec2 probe = joint.point + inwards * (walls.free_distance(joint.point, inwards, 3) / 2);
  Segment shortest = chord(probe, directions[0]);
  for (const Vec2 direction : std::span(directions).subspan(1, 3)) {
    if (const Segment other = chord(probe, direction); other.length() < shortest.length())
      shortest = other;
  }
  return shortest;
}

}  // namespace

std::vector<Segment> walls_touching(const Box& box, Level level, const city::Atlas& atlas) {
  const city::WallGrid& grid = atlas.walls(level);
  constexpr float spacing = city::WallGrid::query_radius * 1.4F;
  std::vector<std::uint32_t> cells;
  for_each_sample({box.low, {box.low.x, box.high.y}}, spacing, [&](Vec2 west) {
    for_each_sample({west, {box.high.x, west.y}}, spacing,
                    [&](Vec2 point) { cells.push_back(grid.cell_of(point)); });
  });
  std::ranges::sort(cells);
  cells.erase(std::ranges::unique(cells).begin(), cells.end());

  std::vector<Segment> walls;
  for (const std::uint32_t cell : cells) {
    for (const city::WallQuad& quad : grid.in_cell(cell)) {
      for (int lane = 0; lane < city::WallQuad::lanes; ++lane) {
        if (!std::isnan(quad[lane].from.x) && clip(quad[lane], box)) walls.push_back(quad[lane]);
      }
    }
  }
  const auto ends = [](const Segment& wall) {
    return std::tuple(wall.from.x, wall.from.y, wall.to.x, wall.to.y);
  };
  std::ranges::sort(walls, {}, ends);
  walls.erase(std::ranges::unique(walls, {}, ends).begin(), walls.end());
  for (const Segment& line : atlas.one_way_lines_near(box, level)) {
    std::erase_if(walls, [&](const Segment& wall) { return ends(wall) == ends(line); });
  }
  return walls;
}

// The distance between walls is least along a line from a corner to the nearest point of another
// wall, if the circle with that line as its diameter holds no wall.
std::vector<Bottleneck> narrowings_in(BlockKey block, const city::Atlas& atlas,
                                      const WalkingParameters& parameters) {
  constexpr float tolerance = 0.005F;
  constexpr float min_gap = 0.1F;
  const Box box = block.bounds();
  const std::vector<Segment> walls =
      walls_touching(box.grown(max_bottleneck_width / 2), block.level, atlas);
  std::vector<Bottleneck> found;
  for (const Segment& first : walls) {
    for (const Segment& wall : walls) {
      const Segment line{first.from, wall.nearest_to(first.from)};
      const Position middle{line.at(0.5F), block.level};
      if (!box.contains(middle.point) || cross(wall.to - wall.from, line.from - wall.from) < 0)
        continue;
      const float width = line.length();
      const auto intrudes = [&](const Segment& other) {
        return other.distance_to(middle.point) < width / 2 - tolerance;
      };
      if (width > min_gap && width < max_bottleneck_width && !intrudes(first) &&
          std::ranges::none_of(walls, intrudes))
        found.push_back({line, block.level, capacity_of(width, middle, atlas, parameters)});
    }
  }
  return found;
}

Bottleneck bottleneck_at(const city::Joint& joint, const city::Atlas& atlas,
                         const WalkingParameters& parameters) {
  /// A long passage carries less than a door of the same width.
  constexpr float long_passage_share = 0.75F;
  const auto is_beside = [&](const city::Joint& other) {
    const Segment between{joint.point, other.point};
    return other.levels == joint.levels && between.length() < max_bottleneck_width &&
           std::ranges::all_of(
               joint.levels,
               [&](Level level) {
                 return between.length() == 0 || atlas.walls(level).is_clear(between);
               });
  };
  const city::Joint& first = *std::ranges::find_if(atlas.city().joints, is_beside);
  Bottleneck narrowest{.capacity = infinity};
  for (const Level level : first.levels) {
    const Segment across = cross_section({first.point, level}, atlas);
    // A joint is known to be passable, however its width is misjudged.
    const float width = std::max(across.length(), 3 * model::wall_distance);
    const float capacity =
        long_passage_share * capacity_of(width, {across.at(0.5F), level}, atlas, parameters);
    const Vec2 shift = first.point - across.nearest_to(first.point);
    if (capacity < narrowest.capacity)
      narrowest = {{across.from + shift, across.to + shift}, level, capacity};
  }
  return narrowest;
}

void merge_bottlenecks(std::vector<Bottleneck>& bottlenecks) {
  std::ranges::sort(bottlenecks, {}, &Bottleneck::rank);
  const std::vector<Bottleneck> all = std::exchange(bottlenecks, {});
  for (auto next = all.begin(); next != all.end(); ++next) {
    const auto coincides = [&](const Bottleneck& earlier) {
      const float reach =
          std::max(0.5F, 0.25F * std::min(earlier.line.length(), next->line.length()));
      return earlier.capacity > 0 && distance(earlier.middle().point, next->middle().point) < reach;
    };
    if (std::none_of(all.begin(), next, coincides)) bottlenecks.push_back(*next);
  }
}

}  // namespace throng::agentlib
