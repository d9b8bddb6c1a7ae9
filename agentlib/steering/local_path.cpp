#include "agentlib/steering/local_path.h"

#include <algorithm>
#include <vector>

#include "base/shape.h"

namespace throng::agentlib {
namespace {

/// The points at which to turn round the walls near the line, the least out of the way first.
std::vector<Vec2> turns_near(const city::WallGrid& walls, const Segment& line) {
  constexpr float offset = 0.3F;
  constexpr float min_clearance = 0.22F;
  constexpr std::size_t max_turns = 24;
  std::vector<Vec2> turns;
  const auto add = [&](Vec2 turn) {
    const auto is_same = [&](Vec2 other) { return distance(other, turn) < offset / 3; };
    if (std::ranges::none_of(turns, is_same) && walls.clearance(turn) >= min_clearance)
      turns.push_back(turn);
  };
  std::uint32_t previous = UINT32_MAX;
  for_each_sample(line, city::WallGrid::query_radius, [&](Vec2 sample) {
    const std::uint32_t cell = walls.cell_of(sample);
    if (cell == std::exchange(previous, cell)) return;
    for (const city::WallQuad& quad : walls.in_cell(cell)) {
      for (int lane = 0; lane < city::WallQuad::lanes && !std::isnan(quad[lane].from.x); ++lane) {
        const Segment wall = quad[lane];
        const Vec2 along = wall.direction() * offset;
        add(wall.from - along + left_of(along));
        add(wall.to + along + left_of(along));
      }
    }
  });
  std::ranges::stable_sort(
      turns, {}, [&](Vec2 turn) { return distance(line.from, turn) + distance(turn, line.to); });
  turns.resize(std::min(turns.size(), max_turns));
  return turns;
}

}  // namespace

// A* on the visibility graph of the turns.
LocalPath find_local_path(const city::WallGrid& walls, const Segment& line) {
  constexpr float margin = 0.15F;
  const LocalPath straight{line.to, line.length()};
  if (walls.is_clear(line, margin)) return straight;

  struct Node {
    Vec2 point;
    LocalPath path;
  };
  std::vector<Node> open;
  for (const Vec2 turn : turns_near(walls, line)) {
    const bool is_seen = walls.is_clear({line.from, turn}, margin);
    open.push_back({turn, {turn, is_seen ? distance(line.from, turn) : infinity}});
  }
  const auto estimate = [&](const Node& node) {
    return node.path.length + distance(node.point, line.to);
  };
  while (!open.empty()) {
    const auto best = std::ranges::min_element(open, {}, estimate);
    const Node node = *best;
    open.erase(best);
    if (node.path.length == infinity) break;
    if (walls.is_clear({node.point, line.to}, margin)) return {node.path.aim, estimate(node)};
    for (Node& next : open) {
      const float metres = node.path.length + distance(node.point, next.point);
      if (metres < next.path.length && walls.is_clear({node.point, next.point}, margin))
        next.path = {node.path.aim, metres};
    }
  }
  return straight;
}

}  // namespace throng::agentlib
