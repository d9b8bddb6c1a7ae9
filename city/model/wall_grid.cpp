#include "city/model/wall_grid.h"

#include <utility>

#include "base/shape.h"

namespace throng::city {
namespace {

/// A cheap test that most walls fail: whether one reaches within `margin` of the endless line
/// through `from`, and faces that point.
inline bool may_bar(const Segment& wall, Vec2 from, Vec2 direction, float margin) {
  const float from_side = cross(direction, wall.from - from);
  const float to_side = cross(direction, wall.to - from);
  return std::min(from_side, to_side) <= margin && std::max(from_side, to_side) >= -margin &&
         faces(wall, from);
}

}  // namespace

WallGrid::WallGrid(std::span<const Segment> walls, float cell_size) {
  Box bounds;
  for (const Segment& wall : walls) {
    bounds.add(wall.bounds());
  }
  // The rim of empty cells keeps points beyond the grid from finding the outermost walls.
  grid_ = Grid(bounds.grown(2 * cell_size), cell_size);
  cells_ = CellLists<Segment>(grid_.cell_count(), [&](auto&& put) {
    constexpr float spacing = 0.5F;
    std::vector<std::size_t> touched;
    for (const Segment& wall : walls) {
      touched.clear();
      for_each_sample(wall, spacing, [&](Vec2 sample) {
        grid_.for_each_cell(Box::around(sample, reach + spacing / 2), [&](std::size_t cell) {
          if (std::find(touched.rbegin(), touched.rend(), cell) != touched.rend()) return;
          touched.push_back(cell);
          put(cell, wall);
        });
      });
    }
  });
}

bool WallGrid::search_along(const Segment& line, float margin, auto&& is_done) const {
  // Every point within `margin` of the line is then within `reach` of a sample.
  const float sample_spacing = 2 * (reach - margin);
  const int samples = floor_to_int(line.length() / sample_spacing) + 1;
  const Vec2 stride = (line.to - line.from) / static_cast<float>(samples);
  std::size_t previous = SIZE_MAX;
  for (int sample = 0; sample < samples; ++sample) {
    const std::size_t cell =
        grid_.cell_of(line.from + stride * (static_cast<float>(sample) + 0.5F));
    if (cell == previous) continue;
    previous = cell;
    for (const Segment& wall : cells_[cell]) {
      if (is_done(wall)) return true;
    }
  }
  return false;
}

float WallGrid::clearance(Vec2 point) const {
  float least = square(reach);
  for (const Segment& wall : near(point)) {
    least = std::min(least, distance_squared(wall.nearest_to(point), point));
  }
  return std::sqrt(least);
}

bool WallGrid::is_clear(const Segment& line, float margin) const {
  const Vec2 direction = line.direction();
  return !search_along(line, margin, [&](const Segment& wall) {
    if (!may_bar(wall, line.from, direction, margin)) return false;
    return line.crossing(wall) || line.distance_to(wall.from) < margin ||
           line.distance_to(wall.to) < margin;
  });
}

std::optional<Vec2> WallGrid::corner_cut_by(const Segment& line) const {
  std::optional<Vec2> corner;
  const Vec2 direction = line.direction();
  search_along(line, 0, [&](const Segment& wall) {
    if (!may_bar(wall, line.from, direction, 0) || !line.crossing(wall)) return false;
    for (const Vec2 end : {wall.from, wall.to}) {
      if (!corner || line.distance_to(end) < line.distance_to(*corner)) corner = end;
    }
    return false;
  });
  return corner;
}

float WallGrid::free_distance(Vec2 from, Vec2 direction, float limit) const {
  // A sample's cell lists every wall that the ray meets before it is `reach` beyond that sample.
  std::size_t previous = SIZE_MAX;
  for (int sample = 0; static_cast<float>(2 * sample) * reach < limit; ++sample) {
    const std::size_t cell =
        grid_.cell_of(from + direction * (static_cast<float>(2 * sample + 1) * reach));
    if (cell == std::exchange(previous, cell)) continue;
    for (const Segment& wall : cells_[cell]) {
      if (may_bar(wall, from, direction, 0))
        limit *= Segment{from, from + direction * limit}.crossing(wall).value_or(1);
    }
  }
  return limit;
}

Vec2 WallGrid::step_back(Vec2 point, float wanted) const {
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    Vec2 away{wanted, 0};
    for (const Segment& wall : near(point)) {
      const Vec2 offset = point - wall.nearest_to(point);
      if (dot(offset, offset) < dot(away, away)) away = offset;
    }
    const float apart = length(away);
    if (apart > wanted * 0.95F) break;
    const float gap = apart + free_distance(point, unit(away), 2 * wanted);
    point += unit(away) * (std::min(wanted, gap / 2) - apart);
  }
  return point;
}

}  // namespace throng::city
