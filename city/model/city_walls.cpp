#include "city/model/city_walls.h"

#include <set>

#include "base/bytes.h"

namespace throng::city {
namespace {

struct Outline {
  const CityEdit* obstacle = nullptr;
  Level level = ground_level;
  std::vector<Segment> walls;

  /// Never 0, which owns the compiled walls.
  WallGrid::Owner owner() const { return hash_bytes(obstacle->name) | 1U; }
};

/// Adds an outline for each of the city's levels that the obstacle is on.
void add_outlines(const CityEdit& obstacle, const City& city, std::vector<Outline>& outlines) {
  std::map<Level, std::vector<Segment>> by_level;
  for (const Patch& patch : obstacle.patches) {
    if (!city.levels.contains(patch.level)) continue;
    patch.shape.for_each_edge(
        [&](const Segment& edge) { by_level[patch.level].push_back({edge.to, edge.from}); });
  }
  for (auto& [level, walls] : by_level) {
    outlines.push_back({&obstacle, level, std::move(walls)});
  }
}

std::vector<Outline> outlines_of(std::span<const CityEdit* const> obstacles, const City& city) {
  std::vector<Outline> outlines;
  for (const CityEdit* obstacle : obstacles) {
    add_outlines(*obstacle, city, outlines);
  }
  return outlines;
}

std::vector<Segment> compiled_walls_of(Level level, const City& city) {
  std::vector<Segment> walls = city.levels.at(level).walls;
  for (const Passage& passage : city.passages) {
    if (passage.level == level) std::ranges::copy(passage.one_way_lines, std::back_inserter(walls));
  }
  return walls;
}

}  // namespace

Box CityWalls::Extent::whole() const {
  Box all = compiled;
  for (const auto& [name, bounds] : protruding) {
    all.add(bounds);
  }
  return all;
}

CityWalls::CityWalls(const City& city) {
  for (const auto& [level, geometry] : city.levels) {
    extents_[level].compiled = WallGrid::bounds_of(compiled_walls_of(level, city));
    rebuild(level, city, {});
  }
}

void CityWalls::rebuild(Level level, const City& city, const Overlay& overlay) {
  WallGrid& grid = grids_.edit(level);
  grid = WallGrid(compiled_walls_of(level, city),
                  level == ground_level ? WallGrid::fine_cell_size : WallGrid::coarse_cell_size,
                  extents_.at(level).whole());
  std::vector<Outline> outlines;
  for (const CityEdit& edit : overlay.edits()) {
    if (edit.kind == CityEdit::Kind::obstacle) add_outlines(edit, city, outlines);
  }
  for (const Outline& outline : outlines) {
    if (outline.level == level) grid.add(outline.walls, outline.owner());
  }
}

void CityWalls::update(const City& city, const Overlay& overlay,
                       std::span<const CityEdit* const> removed,
                       std::span<const CityEdit* const> added) {
  const std::vector<Outline> old_outlines = outlines_of(removed, city);
  const std::vector<Outline> new_outlines = outlines_of(added, city);
  std::set<Level> resized;
  for (const Outline& outline : old_outlines) {
    if (extents_.at(outline.level).protruding.erase(outline.obstacle->name) > 0)
      resized.insert(outline.level);
  }
  for (const Outline& outline : new_outlines) {
    Extent& extent = extents_.at(outline.level);
    const Box bounds = WallGrid::bounds_of(outline.walls);
    if (extent.compiled.contains(bounds.low) && extent.compiled.contains(bounds.high)) continue;
    extent.protruding[outline.obstacle->name] = bounds;
    resized.insert(outline.level);
  }
  std::erase_if(resized, [&](Level level) {
    return grids_[level].has_cells_for(extents_.at(level).whole());
  });

  for (const Level level : resized) {
    rebuild(level, city, overlay);
  }
  for (const Outline& outline : old_outlines) {
    if (!resized.contains(outline.level))
      grids_.edit(outline.level).remove(outline.walls, outline.owner());
  }
  for (const Outline& outline : new_outlines) {
    if (!resized.contains(outline.level))
      grids_.edit(outline.level).add(outline.walls, outline.owner());
  }
}

}  // namespace throng::city
