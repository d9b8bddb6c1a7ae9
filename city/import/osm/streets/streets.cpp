#include "city/import/osm/streets/streets.h"

#include "base/region/region.h"
#include "city/import/osm/scenery/map_scenery.h"
#include "city/import/osm/streets/crossings.h"
#include "city/import/osm/streets/signals.h"

namespace throng::city {
namespace {

/// The greatest distance, in metres, of a sidewalk from the centre line of its road.
constexpr float max_sidewalk_offset = 15;

std::pair<AreaKind, const char*> kind_of(WayUse use) {
  switch (use) {
    case WayUse::crossing: return {AreaKind::crossing, "crossings"};
    case WayUse::sidewalk: return {AreaKind::sidewalk, "sidewalks"};
    case WayUse::steps: return {AreaKind::steps, "steps"};
    default: return {AreaKind::footway, "footways"};
  }
}

/// Most ways meet no road, and an overlay is slow even so.
Region without(Region region, const Region& cut) {
  return cut.empty() ? std::move(region) : region - cut;
}

/// Adds the streets of one level to a draft.
class StreetDrafter {
 public:
  StreetDrafter(std::span<const Way> ways, const StreetBounds& bounds, CityDraft& draft)
      : ways_(ways), level_(ways.front().level), bounds_(bounds), draft_(draft) {}

  void fit_roads(std::vector<Road>& roads) const {
    for (const Way& way : ways_) {
      if (way.is_road())
        roads.push_back(fit_road(way, {footways_, bounds_.building_walls, roads_}));
    }
  }

  /// The arguments cover all levels.
  StreetLines draft(const Map& map, std::span<const Road> roads, const RoadNodes& nodes,
                    const InferredCrossings& inferred) && {
    for (const Road& road : roads) {
      const Way& way = *road.front().way;
      if (way.level == level_ && way.profile.use == WayUse::road)
        draft_.try_import([&] { add_road(road, nodes); });
    }
    for (const Way& way : ways_) {
      draft_.try_import([&] {
        if (way.profile.use == WayUse::shared) return add_shared_way(way, nodes);
        if (way.profile.use != WayUse::road) add_footway(way, nodes);
      });
    }
    for (const auto& entry : nodes.all()) {
      add_junction(entry.second);
      add_turning_circle(entry.second);
    }
    for (const InferredCrossing& crossing : inferred.crossings) {
      if (crossing.road->level == level_) draft_.try_import([&] { add_crossing(crossing); });
    }
    for (const auto& [road, shape] : inferred.landings) {
      if (road->level == level_ && !shape.empty())
        draft_.add({AreaKind::sidewalk, std::string(road->line->tags["name"]), level_, shape},
                   GroundEffect::roadside);
    }
    if (level_ == ground_level) join_loose_ends(map);
    return std::move(lines_);
  }

 private:
  void add(AreaKind kind, std::string_view street, const Region& region, GroundEffect effect) {
    draft_.add({kind, std::string(street), level_, region.shape()}, effect);
  }

  std::string_view road_near(Vec2 point) const {
    const Way* road = roads_.nearest(point, max_sidewalk_offset);
    return road != nullptr ? road->line->tags["name"] : "";
  }

  bool runs_beside_road(const Segment& step) const {
    constexpr float min_cosine = 0.9F;
    const auto from = roads_.index().nearest(step.from, max_sidewalk_offset);
    const auto to = roads_.index().nearest(step.to, max_sidewalk_offset);
    return from && to && distance(*from, *to) > min_cosine * step.length();
  }

  /// Splits a way into stretches, each named for the street that it runs beside. A separately
  /// mapped sidewalk rarely has a name, often lacks the sidewalk tag, and may go all round a block.
  std::vector<std::pair<std::string_view, Line>> stretches_of(const Way& way) const {
    constexpr float max_step = 10;
    const MapLine& line = *way.line;
    const WayUse use = way.profile.use;
    if (line.tags.has("name") || use == WayUse::steps) return {{line.tags["name"], line.points}};
    if (use == WayUse::crossing)
      return {{road_near(point_along(line.points, length(line.points) / 2)), line.points}};
    std::vector<std::pair<std::string_view, Line>> stretches;
    for (std::size_t index = 1; index < line.points.size(); ++index) {
      const Segment leg{line.points[index - 1], line.points[index]};
      const float steps = std::floor(leg.length() / max_step) + 1;
      for (float count = 0; count < steps; ++count) {
        const Segment step{leg.at(count / steps), leg.at((count + 1) / steps)};
        const std::string_view street =
            use == WayUse::sidewalk || runs_beside_road(step) ? road_near(step.at(0.5F)) : "";
        const bool continues = !stretches.empty() && stretches.back().first == street;
        if (!continues) stretches.push_back({street, {step.from}});
        if (continues && count > 0) stretches.back().second.pop_back();
        stretches.back().second.push_back(step.to);
      }
    }
    return stretches;
  }

  /// Returns the roads round those nodes of a way at which it does not take people across. A map
  /// draws a way up to the centre line, but its ground must end at the kerb.
  Region roads_met_by(const Way& way, std::span<const OsmId> ids, const RoadNodes& nodes,
                      bool with_sidewalks) const {
    constexpr float reach = 8;
    std::vector<Region> parts;
    for (const OsmId id : ids) {
      const RoadNode* node = nodes.find(id);
      if (node == nullptr || !(way.is_road() || node->forbids_crossing())) continue;
      std::vector<Arm> arms = node->arms;
      std::erase_if(arms, [&](Arm arm) { return arm.is_shared() || arm.level() != level_; });
      for (std::size_t n = 0; arms.size() > 1 && n < arms.size(); ++n) {
        const CrossSection& section = arms[n].piece->section;
        const auto [left, right] = with_sidewalks ? section.sidewalk_widths : std::array{0.F, 0.F};
        Line line = nodes.follow(arms[n], reach).line(reach);
        for (Vec2& point : line) {
          point += arms[n].piece->towards(0) * ((left - right) / 2);
        }
        parts.push_back(Region::along(line, section.half_width + (left + right) / 2));
      }
    }
    return Region::union_of(std::move(parts));
  }

  void add_footway(const Way& way, const RoadNodes& nodes) {
    const MapLine& line = *way.line;
    const auto [kind, counted_as] = kind_of(way.profile.use);
    const Region roads = roads_met_by(way, way.line->nodes, nodes, false);
    const auto shape_along = [&](const Line& points, Region::EndCap ends) {
      return without(Region::along(points, way.profile.half_width, ends), roads).shape();
    };
    // Steps get flat ends, so that a wheelchair can pass along the path that they branch from.
    const bool is_steps = kind == AreaKind::steps;
    const Shape whole = shape_along(line.points, Region::EndCap::round);
    draft_.ground.push_back({GroundEffect::path, level_, whole});
    const auto stretches = stretches_of(way);
    for (const auto& [street, points] : stretches) {
      draft_.raw_areas.push_back(
          {is_steps ? AreaKind::footway : kind, std::string(street), level_,
           stretches.size() == 1 ? whole : shape_along(points, Region::EndCap::round)});
    }
    if (is_steps) {
      draft_.raw_areas.push_back({kind, std::string(line.tags["name"]), level_,
                                  shape_along(line.points, Region::EndCap::flat)});
    }
    add_passage(way, line.points, way.profile.half_width, roads);
    if (is_painted_crossing(line.tags) && roads.empty())
      paint_zebra(line.points, way.profile.half_width);
    // No door opens onto a platform, which may be an island.
    if (kind != AreaKind::crossing && area_use_of(line.tags) != AreaUse::platform)
      add_segments(kind == AreaKind::sidewalk ? lines_.street_sides : lines_.paths, line.points);
    ++draft_.report.found[counted_as];
  }

  void add_shared_way(const Way& way, const RoadNodes& nodes) {
    const Region roads = roads_met_by(way, way.line->nodes, nodes, false);
    // The sidewalk runs on across the mouth of a minor way.
    add_shared_street(way, way.line->points, way.profile.half_width,
                      roads_met_by(way, way.line->nodes, nodes, way.is_minor()));
    add_passage(way, way.line->points, way.profile.half_width, roads);
    ++draft_.report.found["shared streets"];
  }

  void add_shared_street(const Way& way, const Line& centre, float half_width,
                         const Region& roads) {
    const Region street = Region::along(centre, half_width);
    const Shape shape = street.shape();
    draft_.ground.push_back({GroundEffect::roadside, level_, shape});
    draft_.raw_areas.push_back({AreaKind::shared_street, std::string(way.line->tags["name"]),
                                level_, roads.empty() ? shape : (street - roads).shape()});
    add_segments(way.is_minor() ? lines_.paths : lines_.street_sides, centre);
  }

  /// Keeps a way walkable even if it is mapped through a building or right against one.
  void add_passage(const Way& way, const Line& centre, float half_width, const Region& roads) {
    constexpr float shelter_spacing = 10;
    const bool is_roofed = way.profile.is_roofed;
    bool is_arcade = false;
    for (std::size_t i = 1; way.profile.use == WayUse::sidewalk && i < centre.size(); ++i) {
      is_arcade = is_arcade || bounds_.building_walls.crosses({centre[i - 1], centre[i]});
    }
    const float reach = std::min(half_width, is_roofed || is_arcade ? 1.5F : 0.9F);
    // Round ends would cut into every building whose door a path leads to.
    const Region passage = without(
        Region::along(centre, reach, is_roofed ? Region::EndCap::round : Region::EndCap::flat),
        roads);
    draft_.ground.push_back({GroundEffect::passage, level_, passage.shape()});
    for (std::size_t i = 1; is_roofed && i < centre.size(); ++i) {
      for_each_sample({centre[i - 1], centre[i]}, shelter_spacing,
                      [&](Vec2 point) { draft_.shelter_candidates.push_back({point, level_}); });
    }
  }

  void add_road(const Road& road, const RoadNodes& nodes) {
    for (auto first = road.begin(); first != road.end();) {
      const auto differs = [&](const RoadPiece& piece) { return piece.section != first->section; };
      const auto end = std::find_if(first + 1, road.end(), differs);
      add_stretch({first, end}, nodes);
      if (first != road.begin() && (first - 1)->section.is_shared)
        wrap_end(*first, first->centre.from);
      if (end != road.end() && end->section.is_shared) wrap_end(*first, (end - 1)->centre.to);
      first = end;
    }
    ++draft_.report.found["roads"];
  }

  /// Leads a lone sidewalk round the end of its carriageway, onto the shared street beyond.
  void wrap_end(const RoadPiece& piece, Vec2 end) {
    const float width = std::ranges::max(piece.section.sidewalk_widths);
    if (width == 0 || piece.section.has_both_generated()) return;
    add(AreaKind::sidewalk, piece.way->line->tags["name"],
        Region(Shape::disc(end, piece.section.half_width + width)), GroundEffect::roadside);
  }

  /// All the pieces must have the same cross-section.
  void add_stretch(std::span<const RoadPiece> pieces, const RoadNodes& nodes) {
    const Way& way = *pieces.front().way;
    const MapLine& line = *way.line;
    const CrossSection& section = pieces.front().section;
    Line centre{pieces.front().centre.from};
    for (const RoadPiece& piece : pieces) {
      if (piece.to_node != 0 || &piece == &pieces.back()) centre.push_back(piece.centre.to);
    }
    if (section.is_shared) {
      ++draft_.report.inferred["stretches of road too narrow for sidewalks"];
      const Region roads = roads_met_by(
          way, std::array{pieces.front().from_node, pieces.back().to_node}, nodes, false);
      add_shared_street(way, centre, section.half_width, roads);
      return add_passage(way, centre, section.half_width, roads);
    }

    const Region roadway = Region::along(centre, section.half_width);
    add(AreaKind::roadway, line.tags["name"], roadway, GroundEffect::carriageway);
    add_segments(lines_.roads, centre);
    add_lane_lines(draft_.city.scenery, line.tags, level_, centre, section.half_width);
    const float band = std::ranges::min(section.sidewalk_widths);
    if (band > 0) {
      // A band round the whole road also forms the corners at junctions, once roadways are removed.
      add(AreaKind::sidewalk, line.tags["name"], Region::along(centre, section.half_width + band),
          GroundEffect::roadside);
    }
    for (std::size_t side = 0; side < 2; ++side) {
      const float width = section.sidewalk_widths[side];
      if (width > 0) add_sidewalk(pieces, side, width > band);
    }
  }

  void add_sidewalk(std::span<const RoadPiece> pieces, std::size_t side, bool needs_shape) {
    const auto pave = [&](const Region& region) {
      add(AreaKind::sidewalk, pieces.front().way->line->tags["name"], region,
          GroundEffect::roadside);
    };
    Line middle;
    for (const RoadPiece& piece : pieces) {
      const Vec2 offset = piece.towards(side) * piece.to_sidewalk[side];
      middle.insert(middle.end(), {piece.centre.from + offset, piece.centre.to + offset});
      lines_.street_sides.push_back({piece.centre.from + offset, piece.centre.to + offset});
    }
    const float half_width = pieces.front().section.sidewalk_widths[side] / 2;
    if (needs_shape) pave(Region::along(middle, half_width));

    // Where a generated sidewalk ends, a mapped one often takes over a little to the side.
    constexpr float max_link_length = 18;
    for (const Vec2 end : {middle.front(), middle.back()}) {
      const auto footway = footways_.nearest(end, max_link_length,
                                             [&](Vec2 point) { return is_open({end, point}); });
      if (footway) pave(Region::along(std::array{end, *footway}, std::min(half_width, 1.0F)));
    }
    ++draft_.report.inferred["sidewalks beside roads"];
  }

  bool is_open(const Segment& link) const {
    return !roads_.index().crosses(link) && !bounds_.block(link, level_);
  }

  void add_junction(const RoadNode& node) {
    RoadNode here{.point = node.point, .arms = node.arms};
    std::erase_if(here.arms, [&](Arm arm) {
      return arm.level() != level_ || arm.piece->way->profile.use != WayUse::road;
    });
    if (!here.is_junction()) return;
    const float radius = here.radius();
    draft_.raw_areas.push_back({AreaKind::junction, "", level_, Shape::disc(node.point, radius)});
    lines_.corners.push_back(node.point + Vec2{radius, radius});
    ++draft_.report.found["junctions"];
  }

  /// Widens the end of a road as far as its buildings allow, and leads its sidewalk round.
  void add_turning_circle(const RoadNode& node) {
    if (!node.profile.turning_radius || node.arms.size() != 1) return;
    const RoadPiece& piece = *node.arms.front().piece;
    if (piece.way->level != level_ || piece.section.is_shared) return;
    const float sidewalk = std::ranges::max(piece.section.sidewalk_widths);
    const float outer = bounds_.building_walls.gap_to({node.point, node.point},
                                                      *node.profile.turning_radius + sidewalk);
    if (outer - sidewalk <= piece.section.half_width) return;
    const std::string name(piece.way->line->tags["name"]);
    draft_.add({AreaKind::roadway, name, level_, Shape::disc(node.point, outer - sidewalk)},
               GroundEffect::carriageway);
    if (sidewalk > 0)
      draft_.add({AreaKind::sidewalk, name, level_, Shape::disc(node.point, outer)},
                 GroundEffect::roadside);
  }

  void add_crossing(const InferredCrossing& crossing) {
    const Segment& across = crossing.across;
    const Vec2 overhang = across.direction() * 0.5F;
    const std::array ends{across.from - overhang, across.to + overhang};
    add(AreaKind::crossing, crossing.road->line->tags["name"],
        Region::along(ends, crossing_half_width, Region::EndCap::flat), GroundEffect::path);
    if (crossing.is_marked) paint_zebra({ends.begin(), ends.end()}, crossing_half_width);
    // On a side with no sidewalk, the paths from the doors lead here.
    for (const Vec2 end : crossing.bare_ends) {
      lines_.street_sides.push_back({end, end});
    }
    ++draft_.report.inferred["crossings"];
  }

  void paint_zebra(Line across, float half_width) {
    draft_.city.scenery.linear_features.push_back(
        {LinearFeature::Kind::zebra, level_, std::move(across), 2 * half_width});
  }

  /// Extends a path that stops just short of another walkway, if nothing lies in between.
  void join_loose_ends(const Map& map) {
    constexpr float max_gap = 7;
    std::map<OsmId, int> uses;
    for (const Way& way : ways_) {
      for (const OsmId node : way.line->nodes) {
        ++uses[node];
      }
    }
    // A path that continues as a private path is not a loose end.
    for (const MapLine& line : map.lines) {
      if (!line.tags.has("highway") || !barrier_of(line.tags)) continue;
      ++uses[line.nodes.front()];
      ++uses[line.nodes.back()];
    }
    const SegmentIndex walkways = index_ways(
        ways_, level_, {WayUse::footway, WayUse::sidewalk, WayUse::steps, WayUse::shared});
    const SegmentIndex street_sides(lines_.street_sides);
    for (const Way& way : ways_) {
      const Line& points = way.line->points;
      if (way.profile.use == WayUse::road) continue;
      for (const auto& [node, last] :
           {std::pair{way.line->nodes.front(), Segment{points[1], points[0]}},
            {way.line->nodes.back(), Segment{points[points.size() - 2], points.back()}}}) {
        if (uses[node] > 1) continue;
        const Segment end = last;
        const auto is_ahead = [&](Vec2 point) {
          return dot(unit(point - end.to), end.direction()) > 0.3F && is_open({end.to, point});
        };
        auto other = street_sides.nearest(end.to, max_gap, is_ahead);
        if (!other) other = walkways.nearest(end.to, max_gap, is_ahead);
        if (!other || distance(*other, end.to) < way.profile.half_width) continue;
        const float half_width = std::min(way.profile.half_width, 1.0F);
        const std::array link{end.to, *other};
        draft_.try_import([&] {
          add(AreaKind::footway, "", Region::along(link, half_width), GroundEffect::roadside);
        });
        ++draft_.report.inferred["gaps closed at the end of a path"];
      }
    }
  }

  std::span<const Way> ways_;
  Level level_;
  const StreetBounds& bounds_;
  CityDraft& draft_;
  SegmentIndex footways_ = index_ways(ways_, level_, {WayUse::footway, WayUse::sidewalk});
  RoadLines roads_{ways_, level_};
  StreetLines lines_;
};

/// Returns the ways that only vehicles may use, as minor ways. They have no ground, but signals.
std::vector<Way> unwalked_ways(const Map& map) {
  std::vector<Way> ways;
  for (const MapLine& line : map.lines) {
    if (!line.tags.has("highway") || admits_walkers(line.tags)) continue;
    Way way = way_of(line);
    if (way.profile.use != WayUse::none || !(way.is_driven[0] || way.is_driven[1])) continue;
    way.profile = {.use = WayUse::shared, .half_width = way.profile.half_width};
    ways.push_back(way);
  }
  return ways;
}

}  // namespace

StreetLines draft_streets(const Map& map, std::span<const Way> ways, const StreetBounds& bounds,
                          RoadWidths& widths, CityDraft& draft) {
  std::map<Level, std::vector<Way>> by_level;
  for (const Way& way : ways) {
    by_level[way.level].push_back(way);
  }
  const StreetBounds unbounded{SegmentIndex({}), SegmentIndex({})};
  std::map<Level, StreetDrafter> drafters;
  std::vector<Road> roads;
  for (const auto& [level, its_ways] : by_level) {
    const StreetBounds& its_bounds = level == ground_level ? bounds : unbounded;
    drafters.try_emplace(level, its_ways, its_bounds, draft).first->second.fit_roads(roads);
  }
  for (const Road& road : roads) {
    record_widths(road, widths);
  }
  const std::vector<Way> unwalked = unwalked_ways(map);
  const RoadLines no_roads({}, ground_level);
  for (const Way& way : unwalked) {
    roads.push_back(fit_road(way, {unbounded.barriers, unbounded.building_walls, no_roads}));
  }

  // A junction can have arms on several levels, as at the end of a bridge.
  const RoadNodes nodes(map, roads);
  const InferredCrossings inferred = infer_crossings(map, ways, roads, nodes, bounds, draft);
  draft_signals(map, nodes, find_crosswalks(map, ways, roads, nodes, inferred.crossings), draft);
  StreetLines on_the_ground;
  for (auto& [level, drafter] : drafters) {
    StreetLines lines = std::move(drafter).draft(map, roads, nodes, inferred);
    if (level == ground_level) on_the_ground = std::move(lines);
  }
  return on_the_ground;
}

}  // namespace throng::city
