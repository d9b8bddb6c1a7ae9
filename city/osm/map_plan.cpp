#include "city/osm/map_plan.h"

#include <set>

#include "base/region/region.h"
#include "city/osm/blocks.h"
#include "city/osm/driving_side.h"
#include "city/osm/furniture.h"
#include "city/osm/levels.h"
#include "city/osm/map_scenery.h"
#include "city/osm/road_graphs.h"
#include "city/osm/sites.h"
#include "city/osm/streets.h"

namespace throng::city {
namespace {

/// Adds squares, parks and water. The edges of squares are appended to `square_edges`, and the
/// banks of water to `barriers`.
void plan_open_ground(const Map& map, Plan& plan, std::vector<Segment>& square_edges,
                      std::vector<Segment>& barriers) {
  for (const MapArea& area : map.areas) {
    // A park or a pond on a roof or over a car park is treated as being at street level.
    const Level level =
        is_square(area.tags) || level_of(area.tags) < 0 ? level_of(area.tags) : ground_level;
    const auto add = [&](AreaKind kind, Ground ground, const char* counted_as,
                         std::vector<Segment>* edges) {
      const Shape shape = Region::within(area.shape, map.extent).shape();
      plan.add({kind, std::string(area.tags["name"]), level, shape}, ground);
      if (edges != nullptr && level == ground_level) add_segments(*edges, shape);
      ++plan.report.found[counted_as];
    };
    plan.attempt([&] {
      if (area.tags.has("building")) return;
      if (is_square(area.tags))
        return add(AreaKind::square, Ground::open, "squares", &square_edges);
      if (is_park(area.tags)) return add(AreaKind::park, Ground::open, "parks", nullptr);
      if (is_water(area.tags)) add(AreaKind::water, Ground::barrier, "bodies of water", &barriers);
    });
  }
}

/// Splits a fence into the parts between its gates.
std::vector<Line> between_gates(const MapLine& line, const std::set<OsmId>& gates) {
  constexpr float half_a_gate = 0.9F;
  std::vector<Line> parts(1);
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    const auto towards = [&](std::size_t other) {
      const Segment side{line.points[i], line.points[other]};
      return side.at(std::min(half_a_gate / side.length(), 0.49F));
    };
    if (!gates.contains(line.nodes[i])) {
      parts.back().push_back(line.points[i]);
      continue;
    }
    if (i > 0) parts.back().push_back(towards(i - 1));
    if (i + 1 < line.points.size()) parts.push_back({towards(i + 1)});
  }
  std::erase_if(parts, [](const Line& part) { return part.size() < 2; });
  return parts;
}

void plan_barriers(const Map& map, Plan& plan, std::vector<Segment>& barriers) {
  std::set<OsmId> gates;
  for (const MapPoint& point : map.points) {
    if (is_gate(point.tags) && !is_locked(point.tags)) gates.insert(point.id);
  }
  for (const MapLine& line : map.lines) {
    const auto barrier = barrier_of(line.tags);
    const Level level = level_of(line.tags);
    // A river or a railway on another level blocks nobody.
    if (!barrier || (level != ground_level && !line.tags.has("barrier"))) continue;
    plan.attempt([&] {
      for (const Line& part : between_gates(line, gates)) {
        const Shape shape = Region::along(part, barrier->half_width, Region::Ends::flat).shape();
        plan.ground.push_back({barrier->area ? Ground::barrier : Ground::fence, level, shape});
        if (barrier->area)
          plan.lots.push_back(
              {*barrier->area, std::string(line.tags["name"]), ground_level, shape});
        if (level == ground_level) add_segments(barriers, part);
      }
      ++plan.report.found["barriers"];
    });
  }
}

/// Roads are skipped: a locked gate on a road stops cars, but people can use the sidewalks.
void plan_locked_gates(const Map& map, std::span<const Way> ways, Plan& plan) {
  constexpr float beyond_the_way = 0.5F;
  constexpr float half_thickness = 0.15F;
  std::set<OsmId> locked;
  for (const MapPoint& point : map.points) {
    if (is_locked(point.tags)) locked.insert(point.id);
  }
  for (const Way& way : ways) {
    const Line& points = way.line->points;
    for (std::size_t i = 0; i < points.size() && way.profile.use != WayUse::road; ++i) {
      if (!locked.contains(way.line->nodes[i])) continue;
      const Vec2 along = unit(points[std::min(i + 1, points.size() - 1)] -
                              points[std::max<std::size_t>(i, 1) - 1]);
      const Vec2 aside = left_of(along) * (way.profile.half_width + beyond_the_way);
      plan.attempt([&] {
        plan.ground.push_back({Ground::locked_gate, way.level,
                               Region::along(std::array{points[i] - aside, points[i] + aside},
                                             half_thickness, Region::Ends::flat)
                                   .shape()});
      });
    }
  }
  if (!locked.empty()) plan.report.found["gates that are private or locked"] = locked.size();
}

}  // namespace

void plan_map(const Map& map, Plan& plan) {
  plan.city.origin = {.on_earth = true, .place = map.centre};
  plan.city.driving_side = driving_side_at(map.centre);

  SitePlanner sites(map, plan);
  std::vector<Segment> square_edges;
  std::vector<Segment> barriers;
  plan_open_ground(map, plan, square_edges, barriers);
  plan_barriers(map, plan, barriers);

  const std::vector<Way> ways = ways_of(map);
  RoadWidths widths;
  StreetLines lines = plan_streets(
      map, ways, {SegmentIndex(sites.building_walls()), SegmentIndex(barriers)}, widths, plan);
  plan_road_graphs(map, widths, plan);
  lines.street_sides.insert(lines.street_sides.end(), square_edges.begin(), square_edges.end());
  plan_locked_gates(map, ways, plan);
  plan_levels(map, ways, plan);
  plan_furniture(map, lines, plan);
  plan.barriers = barriers;
  sites.plan(lines, std::move(barriers));
  plan_scenery(map, plan);

  Box extent;
  for (const Lot& lot : plan.lots) {
    extent.add(lot.shape.bounds());
  }
  if (!extent.empty()) plan.blocks = blocks_of(map, ways, extent.grown(1));
}

}  // namespace throng::city
