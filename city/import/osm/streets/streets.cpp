#include "city/import/osm/streets/streets.h"

#include "base/region/region.h"
#include "city/import/osm/scenery/map_scenery.h"
#include "city/import/osm/streets/crossings.h"
#include "city/import/osm/streets/signals.h"

namespace throng::city {
namespace {

/// The greatest distance, in metres, of a sidewalk from the centre line of its road.
constexpr float max_sidewalk_offset = 15;

SegmentIndex index_ways(std::span<const Way> ways, std::initializer_list<WayUse> uses) {
  std::vector<Segment> segments;
  for (const Way& way : ways) {
    if (std::ranges::count(uses, way.profile.use) > 0) add_segments(segments, way.line->points);
  }
  return SegmentIndex(std::move(segments));
}

std::pair<AreaKind, const char*> kind_of(WayUse use) {
  switch (use) {
    case WayUse::crossing: return {AreaKind::crossing, "crossings"};
    case WayUse::sidewalk: return {AreaKind::sidewalk, "sidewalks"};
    case WayUse::steps: return {AreaKind::steps, "steps"};
    default: return {AreaKind::footway, "footways"};
  }
}

/// Adds the streets of one level to a draft.
class StreetDrafter {
 public:
  StreetDrafter(std::span<const Way> ways, const StreetBounds& bounds, CityDraft& draft)
      : ways_(ways), level_(ways.front().level), bounds_(bounds), draft_(draft) {
    for (const Way& way : ways) {
      if (way.profile.use == WayUse::road)
        road_of_segment_.insert(road_of_segment_.end(), way.line->points.size() - 1, way.line);
    }
  }

  StreetLines draft(const Map& map, RoadWidths& widths) && {
    std::vector<Road> roads;
    for (const Way& way : ways_) {
      draft_.try_import([&] {
        if (way.profile.use == WayUse::road)
          return add_road(roads.emplace_back(fit_road(way, footways_, bounds_.building_walls)));
        if (way.profile.use != WayUse::shared) return add_footway(way);
        add_shared_street(*way.line, way.line->points, way.profile.half_width);
        ++draft_.report.found["shared streets"];
      });
    }
    for (const Road& road : roads) {
      record_widths(road, widths);
    }
    const Junctions junctions = find_junctions(roads);
    for (const auto& [node, junction] : junctions) {
      draft_.raw_areas.push_back(
          {AreaKind::junction, "", level_, Shape::disc(junction.centre, junction.radius)});
      lines_.corners.push_back(junction.centre + Vec2{junction.radius, junction.radius});
      ++draft_.report.found["junctions"];
    }
    const std::vector<InferredCrossing> crossings = infer_crossings(map, ways_, roads, junctions);
    for (const InferredCrossing& crossing : crossings) {
      draft_.try_import([&] { add_crossing(crossing); });
    }
    draft_crossings_for_traffic(map, ways_, roads, crossings, draft_.city);
    if (level_ == ground_level) join_loose_ends(map);
    return std::move(lines_);
  }

 private:
  void add(AreaKind kind, std::string_view street, const Region& region, GroundEffect effect) {
    draft_.add({kind, std::string(street), level_, region.shape()}, effect);
  }

  std::string_view road_near(Vec2 point) const {
    const auto nearest = roads_.nearest_segment(point, max_sidewalk_offset);
    return nearest ? road_of_segment_[*nearest]->tags["name"] : "";
  }

  bool runs_beside_road(const Segment& step) const {
    constexpr float min_cosine = 0.9F;
    const auto from = roads_.nearest(step.from, max_sidewalk_offset);
    const auto to = roads_.nearest(step.to, max_sidewalk_offset);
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

  void add_footway(const Way& way) {
    const MapLine& line = *way.line;
    const auto [kind, counted_as] = kind_of(way.profile.use);
    // Steps get flat ends, so that a wheelchair can pass along the path that they branch from.
    const bool is_steps = kind == AreaKind::steps;
    const Shape whole = Region::along(line.points, way.profile.half_width).shape();
    draft_.ground.push_back({GroundEffect::path, level_, whole});
    const auto stretches = stretches_of(way);
    for (const auto& [street, points] : stretches) {
      draft_.raw_areas.push_back(
          {is_steps ? AreaKind::footway : kind, std::string(street), level_,
           stretches.size() == 1 ? whole : Region::along(points, way.profile.half_width).shape()});
    }
    if (is_steps) {
      draft_.raw_areas.push_back(
          {kind, std::string(line.tags["name"]), level_,
           Region::along(line.points, way.profile.half_width, Region::EndCap::flat).shape()});
    }
    add_passage(line, line.points, way.profile.half_width);
    if (is_painted_crossing(line.tags)) paint_zebra(line.points, way.profile.half_width);
    if (kind != AreaKind::crossing)
      add_segments(kind == AreaKind::sidewalk ? lines_.street_sides : lines_.paths, line.points);
    ++draft_.report.found[counted_as];
  }

  void add_shared_street(const MapLine& line, const Line& centre, float half_width) {
    add(AreaKind::shared_street, line.tags["name"], Region::along(centre, half_width),
        GroundEffect::roadside);
    add_passage(line, centre, half_width);
    add_segments(line.tags.is("highway", {"service", "track"}) ? lines_.paths : lines_.street_sides,
                 centre);
  }

  /// Keeps a way walkable even if it is mapped through a building or right against one.
  void add_passage(const MapLine& line, const Line& centre, float half_width) {
    constexpr float min_half_width = 0.9F;
    constexpr float max_half_width = 1.5F;
    constexpr float shelter_spacing = 10;
    const bool is_roofed =
        line.tags.has("tunnel") || line.tags.has("covered") || line.tags.has("indoor");
    const float reach = is_roofed ? std::min(half_width, max_half_width) : min_half_width;
    // Round ends would cut into every building whose door a path leads to.
    const Region passage =
        Region::along(centre, reach, is_roofed ? Region::EndCap::round : Region::EndCap::flat);
    draft_.ground.push_back({GroundEffect::passage, level_, passage.shape()});
    for (std::size_t i = 1; is_roofed && i < centre.size(); ++i) {
      for_each_sample({centre[i - 1], centre[i]}, shelter_spacing,
                      [&](Vec2 point) { draft_.shelter_candidates.push_back({point, level_}); });
    }
  }

  void add_road(const Road& road) {
    for (auto first = road.begin(); first != road.end();) {
      const auto differs = [&](const RoadPiece& piece) { return piece.section != first->section; };
      const auto end = std::find_if(first + 1, road.end(), differs);
      add_stretch({first, end});
      first = end;
    }
    ++draft_.report.found["roads"];
  }

  /// All the pieces must have the same cross-section.
  void add_stretch(std::span<const RoadPiece> pieces) {
    const MapLine& line = *pieces.front().line;
    const CrossSection& section = pieces.front().section;
    Line centre{pieces.front().centre.from};
    for (const RoadPiece& piece : pieces) {
      if (piece.to_node != 0 || &piece == &pieces.back()) centre.push_back(piece.centre.to);
    }
    if (section.is_shared) {
      ++draft_.report.inferred["stretches of road too narrow for sidewalks"];
      return add_shared_street(line, centre, section.half_width);
    }

    const Region roadway = Region::along(centre, section.half_width);
    add(AreaKind::roadway, line.tags["name"], roadway, GroundEffect::carriageway);
    add_segments(lines_.roads, centre);
    add_lane_lines(draft_.city.scenery, line.tags, level_, centre, section.half_width);
    const bool has_both =
        section.sidewalks[0] == Sidewalk::generated && section.sidewalks[1] == Sidewalk::generated;
    if (has_both) {
      // A band round the whole road also forms the corners at junctions, once roadways are removed.
      add(AreaKind::sidewalk, line.tags["name"],
          Region::along(centre, section.half_width + sidewalk_width), GroundEffect::roadside);
    }
    for (std::size_t side = 0; side < 2; ++side) {
      if (section.sidewalks[side] == Sidewalk::generated) add_sidewalk(pieces, side, !has_both);
    }
  }

  void add_sidewalk(std::span<const RoadPiece> pieces, std::size_t side, bool needs_shape) {
    const auto pave = [&](const Region& region) {
      add(AreaKind::sidewalk, pieces.front().line->tags["name"], region, GroundEffect::roadside);
    };
    Line middle;
    for (const RoadPiece& piece : pieces) {
      const Vec2 offset = piece.towards(side) * piece.to_sidewalk[side];
      middle.insert(middle.end(), {piece.centre.from + offset, piece.centre.to + offset});
      lines_.street_sides.push_back({piece.centre.from + offset, piece.centre.to + offset});
    }
    if (needs_shape) pave(Region::along(middle, sidewalk_width / 2));

    // Where a generated sidewalk ends, a mapped one often takes over a little to the side.
    constexpr float max_link_length = 18;
    for (const Vec2 end : {middle.front(), middle.back()}) {
      const auto footway = footways_.nearest(end, max_link_length,
                                             [&](Vec2 point) { return is_open({end, point}); });
      if (footway) pave(Region::along(std::array{end, *footway}, 1));
    }
    ++draft_.report.inferred["sidewalks beside roads"];
  }

  bool is_open(const Segment& link) const {
    return !roads_.crosses(link) && !bounds_.building_walls.crosses(link) &&
           !bounds_.barriers.crosses(link);
  }

  void add_crossing(const InferredCrossing& crossing) {
    constexpr float half_width = 1.5F;
    const Vec2 overhang = crossing.across.direction() * 0.5F;
    const std::array ends{crossing.across.from - overhang, crossing.across.to + overhang};
    add(AreaKind::crossing, crossing.road->tags["name"],
        Region::along(ends, half_width, Region::EndCap::flat), GroundEffect::path);
    if (crossing.is_marked) paint_zebra({ends.begin(), ends.end()}, half_width);
    ++draft_.report.inferred["crossings"];
  }

  void paint_zebra(Line across, float half_width) {
    draft_.city.scenery.linear_features.push_back(
        {LinearFeature::Kind::zebra, level_, std::move(across), 2 * half_width});
  }

  /// Extends a path that stops just short of another walkway, if nothing lies in between.
  void join_loose_ends(const Map& map) {
    constexpr float min_gap = 2;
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
    const SegmentIndex walkways =
        index_ways(ways_, {WayUse::footway, WayUse::sidewalk, WayUse::steps, WayUse::shared});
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
        if (!other || distance(*other, end.to) < min_gap) continue;
        const std::array link{end.to, *other};
        draft_.try_import(
            [&] { add(AreaKind::footway, "", Region::along(link, 1), GroundEffect::roadside); });
        ++draft_.report.inferred["gaps closed at the end of a path"];
      }
    }
  }

  std::span<const Way> ways_;
  Level level_;
  const StreetBounds& bounds_;
  CityDraft& draft_;
  SegmentIndex footways_ = index_ways(ways_, {WayUse::footway, WayUse::sidewalk});
  SegmentIndex roads_ = index_ways(ways_, {WayUse::road});
  /// The map line of each segment in `roads_`.
  std::vector<const MapLine*> road_of_segment_;
  StreetLines lines_;
};

}  // namespace

StreetLines draft_streets(const Map& map, std::span<const Way> ways, const StreetBounds& bounds,
                          RoadWidths& widths, CityDraft& draft) {
  std::map<Level, std::vector<Way>> by_level;
  for (const Way& way : ways) {
    by_level[way.level].push_back(way);
  }
  const StreetBounds unbounded{SegmentIndex({}), SegmentIndex({})};
  StreetLines on_the_ground;
  for (const auto& [level, its_ways] : by_level) {
    StreetLines lines = StreetDrafter(its_ways, level == ground_level ? bounds : unbounded, draft)
                            .draft(map, widths);
    if (level == ground_level) on_the_ground = std::move(lines);
  }
  return on_the_ground;
}

}  // namespace throng::city
