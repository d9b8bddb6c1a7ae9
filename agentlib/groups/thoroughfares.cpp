#include "agentlib/groups/thoroughfares.h"

#include <set>

namespace throng::agentlib {
namespace {

/// The widest gap that counts as an opening: between two walls' ends, and before one wall's end.
constexpr float max_opening_width = 8;
constexpr float max_narrowing_width = 3;

/// A point just beyond a wall that ends in the open, and the direction in which the wall points.
struct WallEnd {
  Vec2 point;
  Vec2 direction;
  /// Furniture can narrow a way, but the ground between two pieces is no doorway.
  bool is_of_object = false;
};

bool is_by_an_object(Position corner, const city::Atlas& atlas) {
  const Box close = Box::around(corner.point, 0.01F);
  return atlas.overlay().any_patch_in(close, corner.level,
                                      [&](const city::CityEdit& edit, const city::Patch& patch) {
                                        return edit.object && touches(patch.shape, close);
                                      });
}

std::vector<WallEnd> wall_ends_in(const Box& area, Level level, const city::Atlas& atlas) {
  constexpr float overhang = 0.25F;
  constexpr float spacing = city::WallGrid::fine_cell_size / 2;
  const city::WallGrid& walls = atlas.walls(level);
  std::set<std::uint32_t> cells;
  for_each_sample({area.low, {area.low.x, area.high.y}}, spacing, [&](Vec2 west) {
    for_each_sample({west, {area.high.x, west.y}}, spacing,
                    [&](Vec2 point) { cells.insert(walls.cell_of(point)); });
  });
  std::vector<WallEnd> ends;
  for (const std::uint32_t cell : cells) {
    for (const city::WallQuad& quad : walls.in_cell(cell)) {
      for (int lane = 0; lane < city::WallQuad::lanes && !std::isnan(quad[lane].from.x); ++lane) {
        const Segment wall = quad[lane];
        for (const Segment& side : {wall, Segment{wall.to, wall.from}}) {
          const Vec2 beyond = side.to + side.direction() * overhang;
          if (walls.cell_of(side.to) == cell && atlas.has_standing_room({beyond, level}))
            ends.push_back({beyond, side.direction(), is_by_an_object({side.to, level}, atlas)});
        }
      }
    }
  }
  return ends;
}

/// The line from a wall's end to a near wall ahead, or else to an end that points back at it.
std::optional<Segment> opening_at(const WallEnd& end, std::span<const WallEnd> others,
                                  const city::WallGrid& walls) {
  constexpr float in_line = 0.87F;
  const float ahead = walls.free_distance(end.point, end.direction, max_narrowing_width);
  if (ahead < max_narrowing_width) return Segment{end.point, end.point + end.direction * ahead};
  std::optional<Segment> opening;
  for (const WallEnd& other : others) {
    const Segment line{end.point, other.point};
    const float widest =
        end.is_of_object || other.is_of_object ? max_narrowing_width : max_opening_width;
    if (line.length() < std::min(widest, opening ? opening->length() : infinity) &&
        dot(line.direction(), end.direction) > in_line &&
        dot(line.direction(), other.direction) < -in_line && walls.is_clear(line))
      opening = line;
  }
  return opening;
}

}  // namespace

std::vector<Thoroughfares::Strip> Thoroughfares::find_strips(const Box& area) const {
  constexpr float opening_margin = 1.4F;
  constexpr float doorstep_margin = 1.5F;
  constexpr float landing_margin = 2.5F;
  const Level level = head_.level;
  std::vector<Strip> strips;
  const auto add = [&](const Segment& line, float margin) {
    if (line.bounds().grown(margin).overlaps(area)) strips.push_back({line, margin});
  };
  const std::vector<WallEnd> ends =
      wall_ends_in(area.grown(max_opening_width + opening_margin), level, atlas_);
  for (const WallEnd& end : ends) {
    if (const auto line = opening_at(end, ends, atlas_.walls(level))) add(*line, opening_margin);
  }
  for (const city::Entrance& entrance : atlas_.city().entrances) {
    if (level == ground_level && distance(entrance.doorstep, head_.point) > doorstep_margin)
      add({entrance.doorstep, entrance.doorstep}, doorstep_margin);
  }
  const auto add_landings = [&](const auto& links) {
    for (const auto& link : links) {
      if (std::ranges::count(link.levels, level) > 0) add({link.point, link.point}, landing_margin);
    }
  };
  add_landings(atlas_.city().joints);
  add_landings(atlas_.shafts());
  return strips;
}

bool Thoroughfares::contains(Vec2 point) {
  constexpr float square_size = 8;
  const std::pair key{floor_to_int(point.x / square_size), floor_to_int(point.y / square_size)};
  const auto [entry, is_new] = strips_.try_emplace(key);
  if (is_new) {
    const Vec2 low =
        Vec2{static_cast<float>(key.first), static_cast<float>(key.second)} * square_size;
    entry->second = find_strips({low, low + Vec2{square_size, square_size}});
  }
  const auto is_on = [&](const Strip& strip) {
    return strip.line.distance_to(point) < strip.margin;
  };
  const auto is_on_a_way = [&](Vec2 offset) {
    const city::AreaKind kind =
        atlas_.city().areas[atlas_.area_at({point + offset, head_.level})].kind;
    return kind == city::AreaKind::steps || kind == city::AreaKind::crossing;
  };
  // A metre before stairs and crossings stays clear as well.
  constexpr std::array<Vec2, 5> offsets{{{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  return std::ranges::any_of(entry->second, is_on) || std::ranges::any_of(offsets, is_on_a_way);
}

}  // namespace throng::agentlib
