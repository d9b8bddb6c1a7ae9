#include "city/import/osm/map_draft.h"

#include <fmt/core.h>

#include "base/geometry_3d.h"
#include "base/region/region.h"
#include "base/text.h"
#include "city/import/osm/reader/driving_side.h"
#include "city/import/osm/road_network/road_graphs.h"
#include "city/import/osm/scenery/map_scenery.h"
#include "city/import/osm/sites.h"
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

/// Adds the map's benches and bus stops as smart objects, and connects each to a nearby walkway.
void draft_furniture(const Map& map, const StreetLines& lines, CityDraft& draft) {
  constexpr float max_walkway_distance = 5;
  constexpr float half_width = 1.2F;
  constexpr float max_road_distance = 20;
  std::vector<Segment> segments = lines.street_sides;
  segments.insert(segments.end(), lines.paths.begin(), lines.paths.end());
  const SegmentIndex walkways(std::move(segments));
  const SegmentIndex roads(lines.roads);

  for (const MapPoint& point : map.points) {
    const std::string_view kind = object_kind(point.tags);
    if (kind.empty()) continue;
    const bool is_bench = kind == "bench";
    Prop prop{Prop::Role::smart_object,
              std::string(kind),
              std::string(point.tags["name"]),
              {point.position, level_of(point.tags)}};
    const auto walkway = walkways.nearest(point.position, max_walkway_distance, [&](Vec2 near) {
      return !roads.crosses({point.position, near});
    });
    const auto faced =
        is_bench && walkway ? walkway : roads.nearest(point.position, max_road_distance);
    prop.heading = degrees_of(faced.value_or(point.position) - point.position);
    if (const auto bearing = parse_number(point.tags["direction"]); bearing && is_bench)
      prop.heading = static_cast<float>(std::remainder(90 - *bearing, 360));

    // A stop is often mapped on the road or at its very edge, so it is moved to the walkway.
    if (!is_bench && walkway) prop.position.point = *walkway + direction_of(prop.heading) * 0.7F;
    if (is_bench && walkway && prop.position.level == ground_level) {
      draft.try_import([&] {
        draft.add({AreaKind::walking_area, "", ground_level,
                   Region::along(std::array{point.position, *walkway}, half_width).shape()},
                  GroundEffect::open);
      });
    }
    draft.city.props.push_back(std::move(prop));
  }
}

/// Open country is cut into blocks of at most this many metres, to keep the work per block small.
constexpr float max_block_size = 400;

void add_in_pieces(const Region& face, std::vector<Shape>& shapes) {
  Shape shape = face.shape();
  if (shape.empty()) return;
  const Box box = shape.bounds();
  if (std::max(box.size().x, box.size().y) <= max_block_size)
    return shapes.push_back(std::move(shape));
  Box first = box.grown(1);
  Box second = first;
  if (box.size().x > box.size().y) {
    first.high.x = second.low.x = box.centre().x;
  } else {
    first.high.y = second.low.y = box.centre().y;
  }
  add_in_pieces(face & Region(Shape::of(first)), shapes);
  add_in_pieces(face & Region(Shape::of(second)), shapes);
}

std::string quarter_at(Vec2 point, std::span<const MapPoint* const> named, const Box& extent) {
  constexpr float side = 1000;
  const auto separation = [&](const MapPoint* node) { return distance(node->position, point); };
  if (!named.empty()) return std::string(std::ranges::min(named, {}, separation)->tags["name"]);
  const Vec2 square = (point - extent.low) / side;
  return fmt::format("Quarter {}-{}", floor_to_int(square.x) + 1, floor_to_int(square.y) + 1);
}

/// Returns the faces between the streets' centre lines, which together cover `extent`. Each block
/// belongs to the nearest named quarter or, if the map names none, to a square kilometre.
std::vector<Block> blocks_of(const Map& map, std::span<const Way> ways, const Box& extent) {
  std::vector<Line> lines{Shape::of(extent).rings.front()};
  lines.front().push_back(extent.low);
  for (const Way& way : ways) {
    const bool is_street =
        way.profile.use == WayUse::road ||
        way.line->tags.is("highway", {"pedestrian", "living_street", "residential"});
    if (is_street && way.level == ground_level) lines.push_back(way.line->points);
  }
  std::vector<Shape> shapes;
  for (const Region& face : Region::faces_between(lines)) {
    add_in_pieces(face, shapes);
  }

  std::vector<const MapPoint*> quarters;
  for (const MapPoint& point : map.points) {
    if (is_quarter(point.tags)) quarters.push_back(&point);
  }
  std::vector<Block> blocks;
  for (Shape& shape : shapes) {
    const std::string quarter = quarter_at(shape.bounds().centre(), quarters, extent);
    blocks.push_back({fmt::format("Block {}", blocks.size() + 1), quarter, std::move(shape)});
  }
  return blocks;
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
