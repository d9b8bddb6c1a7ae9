#include "city/import/osm/map_draft.h"

#include "base/region/region.h"
#include "city/import/osm/furniture.h"
#include "city/import/osm/reader/driving_side.h"
#include "city/import/osm/road_network/road_graphs.h"
#include "city/import/osm/scenery/map_scenery.h"
#include "city/import/osm/sites.h"
#include "city/import/osm/streets/blocks.h"
#include "city/import/osm/streets/levels.h"
#include "city/import/osm/streets/streets.h"

namespace throng::city {
namespace {

/// Adds squares, parks and water. The edges of squares are appended to `square_edges`, and the
/// banks of water to `barriers`.
void draft_open_ground(const Map& map, CityDraft& draft, std::vector<Segment>& square_edges,
                       std::vector<Segment>& barriers) {
  for (const MapArea& area : map.areas) {
    // A park or a pond on a roof or over a car park is treated as being at street level.
    const Level level =
        is_square(area.tags) || level_of(area.tags) < 0 ? level_of(area.tags) : ground_level;
    const auto add = [&](AreaKind kind, GroundEffect effect, const char* counted_as,
                         std::vector<Segment>* edges) {
      const Shape shape = Region::within(area.shape, map.extent).shape();
      draft.add({kind, std::string(area.tags["name"]), level, shape}, effect);
      if (edges != nullptr && level == ground_level) add_segments(*edges, shape);
      ++draft.report.found[counted_as];
    };
    draft.try_import([&] {
      if (area.tags.has("building")) return;
      if (is_square(area.tags))
        return add(AreaKind::square, GroundEffect::open, "squares", &square_edges);
      if (is_park(area.tags)) return add(AreaKind::park, GroundEffect::open, "parks", nullptr);
      if (is_water(area.tags))
        add(AreaKind::water, GroundEffect::barrier, "bodies of water", &barriers);
    });
  }
}

/// Splits a fence into the parts between its gates.
std::vector<Line> between_gates(const MapLine& line, const Map& map) {
  constexpr float gate_half_width = 0.9F;
  std::vector<Line> parts(1);
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    const auto towards = [&](std::size_t other) {
      const Segment side{line.points[i], line.points[other]};
      return side.at(std::min(gate_half_width / side.length(), 0.49F));
    };
    const Tags& node = map.tags_at(line.nodes[i]);
    if (!is_gate(node) || is_locked(node)) {
      parts.back().push_back(line.points[i]);
      continue;
    }
    if (i > 0) parts.back().push_back(towards(i - 1));
    if (i + 1 < line.points.size()) parts.push_back({towards(i + 1)});
  }
  std::erase_if(parts, [](const Line& part) { return part.size() < 2; });
  return parts;
}

void draft_barriers(const Map& map, CityDraft& draft, std::vector<Segment>& barriers) {
  for (const MapLine& line : map.lines) {
    const auto barrier = barrier_of(line.tags);
    const Level level = level_of(line.tags);
    // A river or a railway on another level blocks nobody.
    if (!barrier || (level != ground_level && !line.tags.has("barrier"))) continue;
    draft.try_import([&] {
      for (const Line& part : between_gates(line, map)) {
        const Shape shape = Region::along(part, barrier->half_width, Region::EndCap::flat).shape();
        draft.ground.push_back(
            {barrier->area ? GroundEffect::barrier : GroundEffect::fence, level, shape});
        if (barrier->area)
          draft.raw_areas.push_back(
              {*barrier->area, std::string(line.tags["name"]), ground_level, shape});
        if (level == ground_level) add_segments(barriers, part);
      }
      ++draft.report.found["barriers"];
    });
  }
}

/// Roads are skipped: a locked gate on a road stops cars, but people can use the sidewalks.
void draft_locked_gates(const Map& map, std::span<const Way> ways, CityDraft& draft) {
  constexpr float overhang = 0.5F;
  constexpr float half_thickness = 0.15F;
  for (const Way& way : ways) {
    const Line& points = way.line->points;
    for (std::size_t i = 0; i < points.size() && way.profile.use != WayUse::road; ++i) {
      if (!is_locked(map.tags_at(way.line->nodes[i]))) continue;
      const Vec2 aside = left_of(unit(tangent_at(points, i))) * (way.profile.half_width + overhang);
      draft.try_import([&] {
        draft.ground.push_back({GroundEffect::locked_gate, way.level,
                                Region::along(std::array{points[i] - aside, points[i] + aside},
                                              half_thickness, Region::EndCap::flat)
                                    .shape()});
      });
    }
  }
  if (const auto count = std::ranges::count_if(map.points, is_locked, &MapPoint::tags); count > 0)
    draft.report.found["gates that are private or locked"] = count;
}

}  // namespace

void draft_map(const Map& map, CityDraft& draft) {
  draft.city.origin = {.is_georeferenced = true, .lon_lat = map.centre};
  draft.city.driving_side = driving_side_at(map.centre);

  SiteDrafter sites(map, draft);
  std::vector<Segment> square_edges;
  std::vector<Segment> barriers;
  draft_open_ground(map, draft, square_edges, barriers);
  draft_barriers(map, draft, barriers);

  const std::vector<Way> ways = ways_of(map);
  RoadWidths widths;
  StreetLines lines = draft_streets(
      map, ways, {SegmentIndex(sites.building_walls()), SegmentIndex(barriers)}, widths, draft);
  draft_road_graphs(map, widths, draft);
  lines.street_sides.insert(lines.street_sides.end(), square_edges.begin(), square_edges.end());
  draft_locked_gates(map, ways, draft);
  draft_levels(map, ways, draft);
  draft_furniture(map, lines, draft);
  draft.barriers = barriers;
  sites.draft(lines, std::move(barriers));
  draft_scenery(map, draft);

  const Box extent = draft.extent();
  if (!extent.empty()) draft.blocks = blocks_of(map, ways, extent.grown(1));
}

}  // namespace throng::city
