#include "city/import/osm/map_draft.h"

#include <fmt/core.h>

#include <set>

#include "base/geometry_3d.h"
#include "base/region/region.h"
#include "base/text.h"
#include "city/import/osm/barrier_lines.h"
#include "city/import/osm/opening_times.h"
#include "city/import/osm/passages/passages.h"
#include "city/import/osm/reader/driving_side.h"
#include "city/import/osm/road_network/road_graphs.h"
#include "city/import/osm/scenery/map_scenery.h"
#include "city/import/osm/streets/levels.h"
#include "city/import/osm/streets/streets.h"
#include "city/import/osm/streets/way_nodes.h"
#include "city/import/osm/tag_report.h"

namespace throng::city {
namespace {

/// Adds a map's solid buildings, and later the places in and between them, with their doors.
class SiteDrafter {
 public:
  SiteDrafter(const Map& map, CityDraft& draft) : map_(map), draft_(draft) {
    for (const MapArea& area : map.areas) {
      if (!is_solid_building(area.tags)) continue;
      const std::string name(area.tags["name"]);
      draft.add({AreaKind::building, name, ground_level, area.shape}, GroundEffect::building);
      draft.city.solids.add({name, ground_level, area.shape, height_of_building(area.tags)});
      draft.city.scenery.buildings.push_back(appearance_of(area.tags));
      buildings_.add(&area);
      add_segments(walls_, area.shape);
    }
    index_ = BoxIndex::of(buildings_, [](const MapArea* area) { return area->shape.bounds(); });
    draft.report.found["buildings"] = buildings_.size();
  }

  const std::vector<Segment>& building_walls() const { return walls_; }

  /// No path to a door crosses `barriers`.
  void draft(const StreetLines& lines, std::vector<Segment> barriers) {
    draft_places();
    constexpr std::size_t enough_buildings = 100;
    // On such a map the streets are drawn, but hardly any places along them.
    const bool has_few_buildings =
        buildings_.size() * 2 < lines.corners.size() || buildings_.size() < enough_buildings;
    for (const Vec2 corner : has_few_buildings ? lines.corners : Line()) {
      draft_.sites.push_back(site_of_point("", "street_corner", {corner}));
      ++draft_.report.inferred["street corners that serve as places"];
    }
    barriers.insert(barriers.end(), walls_.begin(), walls_.end());
    barriers.insert(barriers.end(), lines.roads.begin(), lines.roads.end());
    DoorPlacer doors(draft_, lines, std::move(barriers));
    add_mapped_doors(doors);
    doors.add_for_sites();

    constexpr float spacing = 4;
    constexpr float built_up_within = 40;
    for (const auto* walkways : {&lines.street_sides, &lines.paths}) {
      for (const Segment& walkway : *walkways) {
        for_each_sample(walkway, spacing, [&](Vec2 point) {
          const bool is_built_up =
              has_few_buildings || !index_.overlapping(Box::around(point, built_up_within)).empty();
          if (is_built_up) draft_.spawn_candidates.push_back(point);
        });
      }
    }
  }

 private:
  void add_mapped_doors(DoorPlacer& doors) {
    std::set<SolidId> enterable;
    std::map<SolidId, const MapPoint*> closed;
    for (const MapPoint& point : map_.points) {
      const bool is_public = is_public_entrance(point.tags);
      const SolidId id =
          is_public || point.tags.has("entrance") ? building_at(point.position) : SolidId();
      if (!id) continue;
      if (!is_public) {
        doors.add_closed(id, point.position);
        closed.emplace(id, &point);
        continue;
      }
      enterable.insert(id);
      draft_.try_import([&] {
        doors.add_mapped(id, point.position, door_kind_of(point.tags),
                         hours_of(point.tags, Traveller::walker));
      });
    }
    for (const auto& [building, point] : closed) {
      if (enterable.contains(building)) continue;
      draft_.report.add(
          {TagFinding::Treatment::guessed, "entrance", std::string(point->tags["entrance"]),
           "the public cannot enter there, so the building is given another door"},
          MapObject::node(point->id));
    }
  }

  SolidId largest_building(const Box& box, auto&& is_wanted) const {
    SolidId best;
    for (const std::uint32_t index : index_.overlapping(box)) {
      const Shape& shape = buildings_[{index}]->shape;
      if (is_wanted(shape) && (!best || shape.area() > buildings_[best]->shape.area()))
        best = {index};
    }
    return best;
  }

  /// Returns the largest building that contains the point or has it on its outline.
  SolidId building_at(Vec2 point) const {
    constexpr float outline_tolerance = 0.3F;
    return largest_building(Box::around(point, outline_tolerance), [&](const Shape& shape) {
      return shape.contains(point) ||
             shape.edge_nearest_to(point).distance_to(point) < outline_tolerance;
    });
  }

  Site site_of(const MapArea& area) const {
    const std::string name(area.tags["name"]);
    Site site = site_of_area(name, place_kind(area.tags), area.shape, level_of(area.tags));
    if (is_square(area.tags) || is_park(area.tags)) return site;
    // The area is a room in a building, or a campus that is represented by its main building.
    Position position = site.place.position;
    SolidId building = building_at(position.point);
    if (!building) {
      building = largest_building(area.shape.bounds(), [&](const Shape& shape) {
        return area.shape.contains(shape.bounds().centre());
      });
      if (building) position.point = Region(buildings_[building]->shape).inner_point();
    }
    site = site_of_point(name, place_kind(area.tags), position, building);
    if (area.shape.contains(position.point)) site.place.shape = area.shape;
    return site;
  }

  void add(Site site, const Tags& tags, MapObject object) {
    site.open = hours_of_place(tags, object, draft_.report);
    if (tags.has("shop")) site.place.activities |= mask_of(PlaceActivity::shop);
    draft_.sites.push_back(std::move(site));
  }

  void draft_places() {
    for (const SolidId id : buildings_.ids()) {
      const MapArea& area = *buildings_[id];
      const std::string kind =
          place_kind(area.tags).empty() ? building_kind(area.tags) : place_kind(area.tags);
      if (kind.empty()) continue;
      draft_.try_import([&] {
        const Site site = site_of_area(std::string(area.tags["name"]), kind, area.shape);
        add({site.place, Site::Form::whole_building, id}, area.tags, object_of(area));
      });
    }
    for (const MapArea& area : map_.areas) {
      draft_.try_import([&] {
        if (!is_solid_building(area.tags) && !place_kind(area.tags).empty())
          add(site_of(area), area.tags, object_of(area));
        if (is_shelter(area.tags))
          draft_.shelter_candidates.push_back({Region(area.shape).inner_point()});
      });
    }
    for (const MapPoint& point : map_.points) {
      const Position position{point.position, level_of(point.tags)};
      const std::string name(point.tags["name"]);
      if (const std::string kind = place_kind(point.tags); !kind.empty())
        add(site_of_point(name, kind, position, building_at(point.position)), point.tags,
            MapObject::node(point.id));
      if (is_shelter(point.tags)) draft_.shelter_candidates.push_back(position);
      if (object_kind(point.tags) == "bench")
        draft_.amenities.emplace_back(position, activities_at("bench"));
    }
  }

  const Map& map_;
  CityDraft& draft_;
  Table<SolidId, const MapArea*> buildings_;
  std::vector<Segment> walls_;
  BoxIndex index_;
};

/// Adds water, and the areas that people walk all over. The edges that doors may open onto are
/// appended to `square_edges`. Those of a platform are not, because it may be an island.
void draft_open_ground(const Map& map, CityDraft& draft, std::vector<Segment>& square_edges) {
  for (const MapArea& area : map.areas) {
    if (is_solid_building(area.tags)) continue;
    const Level level = level_of_area(area.tags);
    const auto add = [&](AreaKind kind, GroundEffect effect, const char* counted_as,
                         std::vector<Segment>* edges) {
      const Shape shape = Region::within(area.shape, map.extent).shape();
      draft.add({kind, std::string(area.tags["name"]), level, shape}, effect);
      if (edges != nullptr && level == ground_level) add_segments(*edges, shape);
      ++draft.report.found[counted_as];
    };
    draft.try_import([&] {
      constexpr GroundEffect open = GroundEffect::open;
      switch (area_use_of(area.tags)) {
        case AreaUse::square: return add(AreaKind::square, open, "squares", &square_edges);
        case AreaUse::platform: return add(AreaKind::square, open, "platforms", nullptr);
        case AreaUse::shared:
          return add(AreaKind::walking_area, open, "service areas", &square_edges);
        case AreaUse::park: return add(AreaKind::park, open, "parks", nullptr);
        case AreaUse::none: break;
      }
      if (is_water(area.tags))
        add(AreaKind::water, GroundEffect::barrier, "bodies of water", &draft.barriers);
    });
  }
}

/// Splits a fence into the parts between its gates.
std::vector<Line> between_gates(const MapLine& line, const Map& map) {
  constexpr float usual_gate_width = 1.8F;
  std::vector<Line> parts(1);
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    const Tags& node = map.tags_at(line.nodes[i]);
    if (!is_gate(node) || is_locked(node)) {
      parts.back().push_back(line.points[i]);
      continue;
    }
    const float half_width = node_profile_of(node).clearance.value_or(usual_gate_width) / 2;
    const auto towards = [&](std::size_t other) {
      const Segment side{line.points[i], line.points[other]};
      return side.at(std::min(half_width / side.length(), 0.49F));
    };
    if (i > 0) parts.back().push_back(towards(i - 1));
    if (i + 1 < line.points.size()) parts.push_back({towards(i + 1)});
  }
  std::erase_if(parts, [](const Line& part) { return part.size() < 2; });
  return parts;
}

void draft_barriers(const Map& map, CityDraft& draft) {
  for (const MapLine& line : map.lines) {
    const auto barrier = barrier_of(line.tags);
    const Level level = level_of(line.tags);
    // A river or a railway on another level blocks nobody.
    if (!barrier || (level != ground_level && !line.tags.has("barrier"))) continue;
    // A private way divides a park, but not the sidewalk that runs across its mouth.
    const bool is_fence = !barrier->area && !line.tags.has("highway");
    const GroundEffect effect = is_fence ? GroundEffect::fence : GroundEffect::barrier;
    const std::string name(line.tags["name"]);
    draft.try_import([&] {
      for (const Line& part : between_gates(line, map)) {
        const Shape shape = Region::along(part, barrier->half_width, Region::EndCap::flat).shape();
        draft.ground.push_back({effect, level, shape});
        if (barrier->area) draft.raw_areas.push_back({*barrier->area, name, ground_level, shape});
        if (level == ground_level) add_segments(draft.barriers, part);
      }
      ++draft.report.found["barriers"];
    });
  }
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
    Prop prop{Prop::Role::smart_object, std::string(kind), std::string(point.tags["name"])};
    prop.position = {point.position, level_of(point.tags)};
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
        const Region path = Region::along(std::array{point.position, *walkway}, half_width);
        draft.add({AreaKind::walking_area, "", ground_level, path.shape()}, GroundEffect::open);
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

void draft_map(Map map, CityDraft& draft) {
  report_tags(map, draft.report);
  attach_barriers(map, draft.report);
  draft.city.origin = {.is_georeferenced = true, .lon_lat = map.centre};
  draft.city.driving_side = driving_side_at(map.centre);

  SiteDrafter sites(map, draft);
  std::vector<Segment> square_edges;
  draft_open_ground(map, draft, square_edges);
  draft_barriers(map, draft);

  const std::vector<Way> ways = ways_of(map);
  RoadWidths widths;
  const StreetBounds bounds{SegmentIndex(sites.building_walls()), SegmentIndex(draft.barriers)};
  StreetLines lines = draft_streets(map, ways, bounds, widths, draft);
  draft_road_graphs(map, widths, draft);
  lines.street_sides.insert(lines.street_sides.end(), square_edges.begin(), square_edges.end());
  draft_levels(map, ways, draft);
  draft_furniture(map, lines, draft);
  sites.draft(lines, draft.barriers);
  draft_passages(map, ways, draft);
  draft_opening_times(map, ways, draft);
  draft_scenery(map, draft);

  const Box extent = draft.extent();
  if (!extent.empty()) draft.blocks = blocks_of(map, ways, extent.grown(1));
}

}  // namespace throng::city
