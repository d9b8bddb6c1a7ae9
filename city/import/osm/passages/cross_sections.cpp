#include "city/import/osm/passages/cross_sections.h"

#include "city/compile/floor.h"

namespace throng::city {
namespace {

Box bounds_of_way(const Way& way) {
  return Shape{{way.line->points}}.bounds().grown(way.full_half_width());
}

}  // namespace

Segment Span::wall_to_wall() const {
  constexpr float overlap = 0.03F;
  return {line.from - line.direction() * overlap, line.to + line.direction() * overlap};
}

Shape Span::band(float half_depth) const {
  const auto [left, right] = wall_to_wall();
  const Vec2 ahead = forward() * half_depth;
  return {{{left - ahead, right - ahead, right + ahead, left + ahead}}};
}

CrossSections::CrossSections(std::span<const Way> ways, const CityDraft& draft)
    : ways_(ways),
      draft_(draft),
      piece_index_(BoxIndex::of(draft.ground, shape_bounds)),
      way_index_(BoxIndex::of(ways, bounds_of_way)) {
  std::map<Level, std::vector<Segment>> by_level;
  for (const Way& way : ways) {
    add_segments(by_level[way.level], way.line->points);
  }
  for (auto& [level, segments] : by_level) {
    centre_lines_.try_emplace(level, std::move(segments));
  }
}

void CrossSections::update() {
  piece_index_ = BoxIndex::of(draft_.ground, shape_bounds);
  floor_box_ = {};
}

const Shape& CrossSections::floor_around(Position at, float radius) {
  // The floor is cut off at the edge of its box, and is not exact near it.
  const Box needed = Box::around(at.point, radius + 1);
  if (at.level != floor_level_ || !floor_box_.contains(needed.low) ||
      !floor_box_.contains(needed.high)) {
    constexpr float spare = 4;
    floor_ = floor_in(needed.grown(spare), at.level, draft_.ground, piece_index_);
    floor_box_ = needed.grown(spare);
    floor_level_ = at.level;
  }
  return floor_;
}

std::optional<Span> CrossSections::span_at(Position at, Vec2 forward, float half_width) {
  // The ground can be wider than the way: at a bend, or where a crack beside it has been closed.
  constexpr float slack = 0.7F;
  const float reach = half_width + slack;
  const Shape& floor = floor_around(at, reach);
  if (!floor.contains(at.point)) return std::nullopt;
  bool is_sealed = true;
  const auto end_towards = [&](Vec2 side) {
    const Segment ray{at.point, at.point + side * reach};
    float to_wall = infinity;
    floor.for_each_edge([&](const Segment& edge) {
      to_wall = std::min(to_wall, ray.intersection(edge).value_or(infinity) * reach);
    });
    const float to_way =
        distance_to_way({at.point, at.point + side * (2 * reach)}, at.level).value_or(infinity);
    if (to_wall < to_way) return at.point + side * to_wall;
    is_sealed = false;
    return at.point + side * std::min(to_way / 2, reach);
  };
  const Segment line{end_towards(left_of(forward)), end_towards(right_of(forward))};
  constexpr float min_width = 0.3F;
  if (line.length() < min_width) return std::nullopt;
  return Span{at.level, line, is_sealed};
}

std::optional<float> CrossSections::distance_to_way(const Segment& ray, Level level,
                                                    float min_sine) const {
  constexpr float head_start = 0.1F;
  const auto lines = centre_lines_.find(level);
  if (lines == centre_lines_.end()) return std::nullopt;
  const auto hit =
      lines->second.first_hit({ray.from + ray.direction() * head_start, ray.to}, min_sine);
  return hit ? std::optional(*hit + head_start) : std::nullopt;
}

std::vector<const Way*> CrossSections::ways_near(const Way& way, float margin) const {
  std::vector<const Way*> near;
  for (const std::uint32_t index : way_index_.overlapping(bounds_of_way(way).grown(margin))) {
    if (&ways_[index] != &way && ways_[index].level == way.level) near.push_back(&ways_[index]);
  }
  return near;
}

Vec2 direction_along(std::span<const Vec2> line, float offset) {
  constexpr float half_chord = 0.25F;
  return unit(point_along(line, offset + half_chord) - point_along(line, offset - half_chord));
}

}  // namespace throng::city
