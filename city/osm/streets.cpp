#include "city/osm/streets.h"

#include "city/osm/crossings.h"
#include "city/region.h"

namespace throng::city {
namespace {

std::vector<Way> ways_of(const Map& map, ImportReport& report) {
  std::vector<Way> ways;
  for (const MapLine& line : map.lines) {
    const WayProfile profile = profile_of(line.tags);
    if (profile.use == WayUse::none) continue;
    if (is_off_the_ground(line.tags)) {
      ++report.left_out["ways in tunnels or on other floors"];
    } else {
      ways.push_back({&line, profile});
    }
  }
  return ways;
}

SegmentIndex index_footways(std::span<const Way> ways) {
  std::vector<Segment> segments;
  for (const Way& way : ways) {
    const bool is_footway =
        way.profile.use == WayUse::footway || way.profile.use == WayUse::sidewalk;
    if (is_footway) add_segments(segments, way.line->points);
  }
  return SegmentIndex(std::move(segments));
}

class StreetPlanner {
 public:
  StreetPlanner(Plan& plan, const SegmentIndex& footways) : plan_(plan), footways_(footways) {}

  void add_footway(const Way& way) {
    const MapLine& line = *way.line;
    const WayUse use = way.profile.use;
    const AreaKind kind = use == WayUse::crossing   ? AreaKind::crossing
                          : use == WayUse::sidewalk ? AreaKind::sidewalk
                                                    : AreaKind::footway;
    add(kind, line, Region::along(line.points, way.profile.half_width), Ground::path);
    add_passage(line, line.points, way.profile.half_width);
    if (use != WayUse::crossing)
      add_segments(use == WayUse::sidewalk ? lines_.street_sides : lines_.paths, line.points);
    ++plan_.report.found[use == WayUse::footway    ? "footways"
                         : use == WayUse::sidewalk ? "sidewalks"
                                                   : "crossings"];
  }

  void add_shared_street(const MapLine& line, const Line& centre, float half_width) {
    add(AreaKind::shared_street, line, Region::along(centre, half_width), Ground::roadside);
    add_passage(line, centre, half_width);
    add_segments(line.tags.is("highway", {"service", "track"}) ? lines_.paths : lines_.street_sides,
                 centre);
  }

  void add_road(const Road& road) {
    const auto differ = [](const RoadPiece& a, const RoadPiece& b) {
      return a.section != b.section;
    };
    for (auto first = road.pieces.begin(); first != road.pieces.end();) {
      auto end = std::adjacent_find(first, road.pieces.end(), differ);
      if (end != road.pieces.end()) ++end;
      add_stretch(*road.line, {first, end});
      first = end;
    }
    ++plan_.report.found["roads"];
  }

  void add_crossing(const Crossing& crossing) {
    constexpr float half_width = 1.5F;
    const Vec2 overhang = crossing.across.direction() * 0.5F;
    const std::array ends{crossing.across.from - overhang, crossing.across.to + overhang};
    add(AreaKind::crossing, *crossing.road->line,
        Region::along(ends, half_width, Region::Ends::flat), Ground::path);
    ++plan_.report.inferred["crossings"];
  }

  void add_junction(const Junction& junction) {
    plan_.areas.add(
        {AreaKind::junction, whole_city, "", Shape::disc(junction.centre, junction.radius)});
    ++plan_.report.found["junctions"];
  }

  StreetLines take_lines() { return std::move(lines_); }

 private:
  /// Parts of one street are gathered under its name.
  void add(AreaKind kind, const MapLine& line, const Region& region, Ground ground) {
    const std::string name(line.tags["name"]);
    AreaId& parent = streets_.try_emplace(name, whole_city).first->second;
    if (parent == whole_city && !name.empty())
      parent = plan_.areas.add({AreaKind::street, whole_city, name, {}});
    plan_.add_area({kind, parent, "", region.shape()}, ground);
  }

  /// A way that is mapped through a building, or hard against one, can be walked all the same.
  void add_passage(const MapLine& line, const Line& centre, float half_width) {
    constexpr float least_half_width = 0.7F;
    constexpr float most_half_width = 1.5F;
    const bool is_meant =
        line.tags.has("tunnel") || line.tags.has("covered") || line.tags.has("indoor");
    const float reach = is_meant ? std::min(half_width, most_half_width) : least_half_width;
    // Round ends would bite into every building whose door a path leads to.
    const Region passage =
        Region::along(centre, reach, is_meant ? Region::Ends::round : Region::Ends::flat);
    plan_.ground.push_back({Ground::passage, passage.shape()});
  }

  /// Pieces of a road that are all alike.
  void add_stretch(const MapLine& line, std::span<const RoadPiece> pieces) {
    const CrossSection& section = pieces.front().section;
    Line centre{pieces.front().centre.from};
    for (const RoadPiece& piece : pieces) {
      if (piece.to_node != 0 || &piece == &pieces.back()) centre.push_back(piece.centre.to);
    }
    if (section.is_shared) {
      ++plan_.report.inferred["stretches of road too narrow for sidewalks"];
      return add_shared_street(line, centre, section.half_width);
    }

    const Region roadway = Region::along(centre, section.half_width);
    add(AreaKind::roadway, line, roadway, Ground::carriageway);
    add_segments(lines_.roads, centre);
    const bool has_both =
        section.sidewalks[0] == Sidewalk::generated && section.sidewalks[1] == Sidewalk::generated;
    if (has_both) {
      // A band all round also turns the corners at junctions, once the other roadways are cut from
      // it.
      add(AreaKind::sidewalk, line,
          Region::along(centre, section.half_width + sidewalk_width) - roadway, Ground::roadside);
    }
    for (std::size_t side = 0; side < 2; ++side) {
      if (section.sidewalks[side] == Sidewalk::generated)
        add_sidewalk(line, pieces, side, !has_both);
    }
  }

  void add_sidewalk(const MapLine& line, std::span<const RoadPiece> pieces, std::size_t side,
                    bool needs_shape) {
    Line middle;
    for (const RoadPiece& piece : pieces) {
      const Vec2 offset = piece.towards(side) * piece.to_sidewalk[side];
      middle.insert(middle.end(), {piece.centre.from + offset, piece.centre.to + offset});
      lines_.street_sides.push_back({piece.centre.from + offset, piece.centre.to + offset});
    }
    if (needs_shape)
      add(AreaKind::sidewalk, line, Region::along(middle, sidewalk_width / 2), Ground::roadside);

    // Where a generated sidewalk ends, a mapped one often takes over a little to the side.
    constexpr float longest_link = 10;
    for (const Vec2 end : {middle.front(), middle.back()}) {
      const auto footway = footways_.nearest(end, longest_link);
      if (footway)
        add(AreaKind::sidewalk, line, Region::along(std::array{end, *footway}, 1),
            Ground::roadside);
    }
    ++plan_.report.inferred["sidewalks beside roads"];
  }

  Plan& plan_;
  const SegmentIndex& footways_;
  std::map<std::string, AreaId> streets_;
  StreetLines lines_;
};

}  // namespace

StreetLines plan_streets(const Map& map, const SegmentIndex& building_walls, Plan& plan) {
  const std::vector<Way> ways = ways_of(map, plan.report);
  const SegmentIndex footways = index_footways(ways);
  StreetPlanner planner(plan, footways);
  std::vector<Road> roads;
  for (const Way& way : ways) {
    if (way.profile.use == WayUse::road) {
      planner.add_road(roads.emplace_back(survey_road(way, footways, building_walls)));
    } else if (way.profile.use == WayUse::shared) {
      planner.add_shared_street(*way.line, way.line->points, way.profile.half_width);
      ++plan.report.found["shared streets"];
    } else {
      planner.add_footway(way);
    }
  }

  const std::map<OsmId, Junction> junctions = find_junctions(roads);
  for (const auto& [node, junction] : junctions) {
    planner.add_junction(junction);
  }
  for (const Crossing& crossing : infer_crossings(map, ways, roads, junctions)) {
    planner.add_crossing(crossing);
  }
  return planner.take_lines();
}

}  // namespace throng::city
