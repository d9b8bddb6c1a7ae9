#include "city/model/walls/wall_grid.h"

#include <utility>

#include "base/shape.h"

namespace throng::city {
namespace {

/// Calls `is_done` on the wall in each selected lane. Stops and returns true once a call does.
inline bool any_wall(const WallQuad& quad, WallQuad::Mask lanes, auto&& is_done) {
  for (unsigned bits = WallQuad::bits_of(lanes); bits != 0; bits &= bits - 1) {
    if (is_done(quad[std::countr_zero(bits)])) return true;
  }
  return false;
}

}  // namespace

WallGrid::WallGrid(std::span<const Segment> walls, float cell_size) {
  Box bounds;
  for (const Segment& wall : walls) {
    bounds.add(wall.bounds());
  }
  // A rim of empty cells keeps points outside the grid from finding the outermost walls.
  grid_ = Grid(bounds.grown(2 * cell_size), cell_size);
  const CellLists<std::uint32_t> listed(grid_.cell_count(), [&](auto&& put) {
    constexpr float spacing = 0.5F;
    std::vector<std::size_t> touched;
    for (std::uint32_t wall = 0; wall < walls.size(); ++wall) {
      touched.clear();
      for_each_sample(walls[wall], spacing, [&](Vec2 sample) {
        grid_.for_each_cell(Box::around(sample, query_radius + spacing / 2), [&](std::size_t cell) {
          if (std::find(touched.rbegin(), touched.rend(), cell) != touched.rend()) return;
          touched.push_back(cell);
          put(cell, wall);
        });
      });
    }
  });
  cells_ = CellLists<WallQuad>(grid_.cell_count(), [&](auto&& put) {
    for (std::size_t cell = 0; cell < grid_.cell_count(); ++cell) {
      for (std::span left = listed[cell]; !left.empty();) {
        WallQuad quad;
        for (int lane = 0; lane < WallQuad::lanes && !left.empty();
             ++lane, left = left.subspan(1)) {
          quad.set(lane, walls[left.front()]);
        }
        put(cell, quad);
      }
    }
  });
}

bool WallGrid::search_along(const Segment& line, float margin, auto&& is_done) const {
  const float length = line.length();
  const Vec2 direction = line.direction();
  // With this spacing, every point within `margin` of the line is within `reach` of a sample.
  const int samples = floor_to_int(length / (2 * (query_radius - margin))) + 1;
  const Vec2 stride = (line.to - line.from) / static_cast<float>(samples);
  // Cells are listed in batches without a branch, so that their cache misses overlap.
  constexpr int batch_size = 32;
  // NOLINTNEXTLINE(*-member-init): filled before it is read
  std::array<std::uint32_t, batch_size + 1> cells;
  std::uint32_t previous = UINT32_MAX;
  for (int sample = 0; sample < samples;) {
    std::size_t count = 0;
    for (const int end = std::min(sample + batch_size, samples); sample < end; ++sample) {
      const std::uint32_t cell = cell_of(line.from + stride * (static_cast<float>(sample) + 0.5F));
      const std::span<const WallQuad> walls = cells_[cell];
      __builtin_prefetch(walls.data());
      cells[count] = cell;
      count += static_cast<std::size_t>(std::exchange(previous, cell) != cell) &
               static_cast<std::size_t>(!walls.empty());
    }
    for (const std::uint32_t cell : std::span(cells).first(count)) {
      for (const WallQuad& quad : cells_[cell]) {
        if (any_wall(quad, quad.may_block(line.from, direction, length, margin), is_done))
          return true;
      }
    }
  }
  return false;
}

float WallGrid::clearance(Vec2 point) const {
  return nearest_wall(near(point), point).distance;
}

bool WallGrid::is_clear(const Segment& line, float margin) const {
  return !search_along(line, margin, [&](const Segment& wall) {
    return line.intersection(wall) || line.distance_to(wall.from) < margin ||
           line.distance_to(wall.to) < margin;
  });
}

std::optional<Vec2> WallGrid::corner_cut_by(const Segment& line) const {
  std::optional<Vec2> corner;
  search_along(line, 0, [&](const Segment& wall) {
    if (!line.intersection(wall)) return false;
    for (const Vec2 end : {wall.from, wall.to}) {
      if (!corner || line.distance_to(end) < line.distance_to(*corner)) corner = end;
    }
    return false;
  });
  return corner;
}

float WallGrid::free_distance(Vec2 from, Vec2 direction, float limit) const {
  // A sample's cell lists every wall that the ray hits within `reach` of that sample.
  std::size_t previous = SIZE_MAX;
  for (int sample = 0; static_cast<float>(2 * sample) * query_radius < limit; ++sample) {
    const std::size_t cell =
        grid_.cell_of(from + direction * (static_cast<float>(2 * sample + 1) * query_radius));
    if (cell == std::exchange(previous, cell)) continue;
    for (const WallQuad& quad : cells_[cell]) {
      const WallQuad::Floats metres = quad.ray_distances(from, direction);
      limit = std::min({limit, metres[0], metres[1], metres[2], metres[3]});
    }
  }
  return limit;
}

Vec2 WallGrid::push_from_walls(Vec2 point, float min_clearance) const {
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    const auto [away, separation, is_in_front] = nearest_wall(near(point), point);
    if (separation > min_clearance * 0.95F) break;
    const float gap = separation + free_distance(point, unit(away), 2 * min_clearance);
    point += unit(away) * (std::min(min_clearance, gap / 2) - separation);
  }
  return point;
}

}  // namespace throng::city
