#include "city/model/walls/wall_grid.h"

#include <utility>

#include "base/check.h"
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

/// A rim of empty cells keeps points outside the grid from finding the outermost walls.
Box with_rim(const Box& bounds, float cell_size) {
  return bounds.grown(2 * cell_size);
}

/// Visits each cell that must list the wall, once.
void for_each_cell_near(const Grid& grid, const Segment& wall, auto&& visit) {
  constexpr float spacing = 0.5F;
  // The samples move along a straight line, so a cell that they have left never comes again.
  std::array<std::size_t, 16> latest{};
  latest.fill(SIZE_MAX);
  std::size_t count = 0;
  for_each_sample(wall, spacing, [&](Vec2 sample) {
    const Box box = Box::around(sample, WallGrid::query_radius + spacing / 2);
    grid.for_each_cell(box, [&](std::size_t cell) {
      if (std::ranges::find(latest, cell) != latest.end()) return;
      latest[count++ % latest.size()] = cell;
      visit(static_cast<std::uint32_t>(cell));
    });
  });
}

void append_quads(const auto& items, auto&& wall_of, std::vector<WallQuad>& quads) {
  int lane = 0;
  for (const auto& item : items) {
    if (lane == 0) quads.emplace_back();
    quads.back().set(lane, wall_of(item));
    lane = (lane + 1) % WallQuad::lanes;
  }
}

using OwnedWall = std::pair<Segment, WallGrid::Owner>;

bool is_same_wall(const OwnedWall& a, const OwnedWall& b) {
  return a.second == b.second && a.first.from == b.first.from && a.first.to == b.first.to;
}

std::vector<OwnedWall> walls_in(std::span<const WallQuad> quads) {
  std::vector<OwnedWall> walls;
  for (const WallQuad& quad : quads) {
    for (int lane = 0; lane < WallQuad::lanes && !std::isnan(quad[lane].from.x); ++lane) {
      walls.emplace_back(quad[lane], 0);
    }
  }
  return walls;
}

}  // namespace

WallGrid::WallGrid(std::span<const Segment> walls, float cell_size, const Box& extent)
    : cell_size_(cell_size), covered_(bounds_of(walls)) {
  covered_.add(extent);
  covered_ = with_rim(covered_, cell_size);
  grid_ = Grid(covered_, cell_size);
  const CellLists<std::uint32_t> listed(grid_.cell_count(), [&](auto&& put) {
    for (std::uint32_t wall = 0; wall < walls.size(); ++wall) {
      for_each_cell_near(grid_, walls[wall], [&](std::uint32_t cell) { put(cell, wall); });
    }
  });
  starts_.resize(grid_.cell_count() + 1);
  for (std::size_t cell = 0; cell < grid_.cell_count(); ++cell) {
    const auto count = static_cast<std::uint32_t>(listed[cell].size());
    starts_[cell + 1] = starts_[cell] + (count + WallQuad::lanes - 1) / WallQuad::lanes;
  }
  quads_.reserve(starts_.back());
  for (std::size_t cell = 0; cell < grid_.cell_count(); ++cell) {
    append_quads(listed[cell], [&](std::uint32_t wall) { return walls[wall]; }, quads_);
  }
}

Box WallGrid::bounds_of(std::span<const Segment> walls) {
  Box bounds;
  for (const Segment& wall : walls) {
    bounds.add(wall.bounds());
  }
  return bounds;
}

bool WallGrid::has_cells_for(const Box& bounds) const {
  if (bounds.empty() || covered_.empty()) return bounds.empty() == covered_.empty();
  const auto cells_across = [&](const Box& box) {
    return std::pair{floor_to_int(box.size().x / cell_size_),
                     floor_to_int(box.size().y / cell_size_)};
  };
  const Box wanted = with_rim(bounds, cell_size_);
  return wanted.low == covered_.low && cells_across(wanted) == cells_across(covered_);
}

void WallGrid::edit(std::span<const Segment> walls, auto&& change) {
  std::vector<std::uint32_t> cells;
  for (const Segment& wall : walls) {
    for_each_cell_near(grid_, wall, [&](std::uint32_t cell) {
      const auto [entry, is_new] = edited_.try_emplace(cell);
      if (is_new) entry->second.walls = walls_in(first_in_cell(cell));
      change(entry->second.walls, wall);
      cells.push_back(cell);
    });
  }
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  for (const std::uint32_t cell : cells) {
    EditedCell& edited = edited_.at(cell);
    if (std::ranges::is_permutation(edited.walls, walls_in(first_in_cell(cell)), is_same_wall)) {
      starts_[cell] &= ~is_edited;
      edited_.erase(cell);
    } else {
      starts_[cell] |= is_edited;
      edited.quads.clear();
      append_quads(edited.walls, [](const OwnedWall& wall) { return wall.first; }, edited.quads);
    }
  }
}

void WallGrid::add(std::span<const Segment> walls, Owner owner) {
  edit(walls,
       [&](std::vector<OwnedWall>& list, const Segment& wall) { list.emplace_back(wall, owner); });
}

void WallGrid::remove(std::span<const Segment> walls, Owner owner) {
  edit(walls, [&](std::vector<OwnedWall>& list, const Segment& wall) {
    const auto found = std::ranges::find_if(
        list, [&](const OwnedWall& other) { return is_same_wall(other, {wall, owner}); });
    THRONG_ASSERT(found != list.end());
    list.erase(found);
  });
}

std::span<const WallQuad> WallGrid::in_edited_cell(std::uint32_t cell) const {
  return edited_.find(cell)->second.quads;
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
      const std::span<const WallQuad> walls = in_cell(cell);
      __builtin_prefetch(walls.data());
      cells[count] = cell;
      count += static_cast<std::size_t>(std::exchange(previous, cell) != cell) &
               static_cast<std::size_t>(!walls.empty());
    }
    for (const std::uint32_t cell : std::span(cells).first(count)) {
      for (const WallQuad& quad : in_cell(cell)) {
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
  std::uint32_t previous = UINT32_MAX;
  for (int sample = 0; static_cast<float>(2 * sample) * query_radius < limit; ++sample) {
    const std::uint32_t cell =
        cell_of(from + direction * (static_cast<float>(2 * sample + 1) * query_radius));
    if (cell == std::exchange(previous, cell)) continue;
    for (const WallQuad& quad : in_cell(cell)) {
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
