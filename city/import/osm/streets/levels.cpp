#include "city/import/osm/streets/levels.h"

#include "base/geometry_3d.h"
#include "base/region/region.h"
#include "city/import/osm/streets/slopes.h"

namespace throng::city {
namespace {

/// A lift as it is mapped: one node, or the nodes of its outline.
struct MappedLift {
  MapObject object;
  const Tags& tags;
  std::span<const OsmId> nodes;
};

std::vector<MappedLift> lifts_of(const Map& map, const WayNodes& nodes, std::span<const Way> ways) {
  std::vector<MappedLift> lifts;
  for (const auto& [id, node] : nodes) {
    if (node_profile_of(map.tags_at(id)).is_lift)
      lifts.push_back({MapObject::node(id), map.tags_at(id), {&id, 1}});
  }
  for (const Way& way : ways) {
    const MapLine& line = *way.line;
    const auto is_lift = [&](OsmId id) { return node_profile_of(map.tags_at(id)).is_lift; };
    if (line.nodes.front() == line.nodes.back() && node_profile_of(line.tags).is_lift &&
        std::ranges::none_of(line.nodes, is_lift))
      lifts.push_back({MapObject::way(line.id), line.tags, line.nodes});
  }
  return lifts;
}

/// A lift replaces a joint and its ramps. It faces along its first way, and has a landing on all
/// sides, because the ways on its other levels can leave in any direction.
void add_lift(const MappedLift& lift, const WayNodes& nodes, CityDraft& draft) {
  constexpr float min_landing_radius = 3.4F;
  std::set<Level> levels;
  Box outline;
  for (const OsmId id : lift.nodes) {
    levels.merge(nodes.at(id).levels());
    outline.add(nodes.at(id).point);
  }
  if (levels.size() < 2) {
    return draft.report.add({TagFinding::Treatment::dropped, "highway", "elevator",
                             "the lift meets ways on only one level"},
                            lift.object);
  }
  const Vec2 centre = outline.centre();
  const Shape landing =
      Shape::disc(centre, std::max(min_landing_radius, length(outline.size()) / 2));
  for (const Level level : levels) {
    draft.add({AreaKind::walking_area, "", level, landing}, GroundEffect::passage);
  }
  const auto [way, at] = nodes.at(lift.nodes.front()).ways.front();
  const Vec2 onward = way->line->points[at == 0 ? 1 : at - 1] - centre;
  draft.city.shafts.push_back({centre, {levels.begin(), levels.end()}});
  if (OpeningHours open = hours_of(lift.tags, Traveller::walker); !open.is_always())
    draft.city.timed_closures.push_back({.open = std::move(open), .lifts = {centre}});
  draft.city.props.push_back({Prop::Role::smart_object,
                              "lift",
                              std::string(lift.tags["name"]),
                              {centre, *levels.begin()},
                              degrees_of(onward)});
}

/// Continues a road briefly on the other level. Otherwise the sidewalk there would wrap round the
/// road's end as in a cul-de-sac.
void add_road_stub(const Way& way, std::size_t at, Level other_level, CityDraft& draft) {
  const Line& points = way.line->points;
  for (const std::size_t next : {at - 1, at + 1}) {
    if (next >= points.size()) continue;
    const Vec2 end = points[at] + unit(points[next] - points[at]) * (2 * way.full_half_width());
    const Region stub =
        Region::along(std::array{points[at], end}, way.profile.half_width, Region::EndCap::flat);
    const Region cap(Shape::disc(points[at], way.full_half_width()));
    draft.ground.push_back({GroundEffect::carriageway, other_level, (stub & cap).shape()});
  }
}

/// Gives the end of a narrow way, such as an escalator, room to step onto it from the wider ground
/// of another level. A crowd would overshoot its small round end.
void add_apron(const WayNode& node, const Way& way, std::size_t at, float height,
               CityDraft& draft) {
  constexpr float size = 1.2F;
  const Line& points = way.line->points;
  if ((at > 0 && at + 1 < points.size()) || node.has_area_on(way.level)) return;
  float half_width = node.areas.empty() ? 0 : size;
  for (const auto& [other, index] : node.ways) {
    if (other != &way && other->level == way.level) return;
    half_width = std::clamp(other->full_half_width(), half_width, size);
  }
  if (way.full_half_width() >= half_width) return;

  const Vec2 outwards = unit(node.point - points[at == 0 ? 1 : at - 1]);
  const Segment axis{node.point, node.point + outwards * size};
  const Region apron =
      Region::along(std::array{axis.from, axis.to}, half_width, Region::EndCap::flat);
  draft.add({AreaKind::walking_area, "", way.level, apron.shape()}, GroundEffect::roadside);
  if (way.level == ground_level) return;
  // The margin covers the cracks that are closed beside the apron.
  draft.city.slopes.push_back({way.level, apron.grown(0.6F).shape(), axis, height, height});
}

/// Joins a level to one that is nearer the ground.
void add_joint(const WayNode& node, Level nearer, Level level, CityDraft& draft) {
  std::map<Level, float> radii;
  for (const auto& [way, at] : node.ways) {
    if (way->level != level && way->level != nearer) continue;
    radii[way->level] = std::max(radii[way->level], way->full_half_width());
    if (way->profile.use == WayUse::road)
      add_road_stub(*way, at, way->level == level ? nearer : level, draft);
  }
  if (radii.empty()) return;
  const Shape zone = Shape::disc(node.point, radii.contains(level) ? radii[level] : radii[nearer]);
  draft.joint_zones.push_back({{nearer, level}, zone});
  for (const Level side : {nearer, level}) {
    // The way ends on the very edge of the area, or just short of it.
    if (!radii.contains(side)) draft.ground.push_back({GroundEffect::roadside, side, zone});
  }
}

/// The level that steps lead to at one end. Of several, it is the nearest to the ground.
Level level_beyond(const WayNode& end, const Way& steps) {
  std::set<Level> levels;
  for (const auto& [way, at] : end.ways) {
    const bool is_next_flight = way->profile.use == WayUse::steps && way->level == ground_level;
    if (way != &steps && !is_next_flight) levels.insert(way->level);
  }
  // An area may only lie below the bridge that the steps start from.
  if (!levels.empty()) return std::ranges::min(levels, {}, depth_of);
  for (const OpenArea& area : end.areas) {
    levels.insert(area.level);
  }
  return levels.empty() ? steps.level : std::ranges::min(levels, {}, depth_of);
}

}  // namespace

std::vector<Way> ways_of(const Map& map) {
  std::vector<Way> ways;
  for (const MapLine& line : map.lines) {
    if (const Way way = way_of(line); way.profile.use != WayUse::none) ways.push_back(way);
  }
  const std::vector<Way> as_mapped = ways;
  const WayNodes nodes = index_nodes(map, as_mapped);
  for (std::size_t index = 0; index < ways.size(); ++index) {
    const Way& steps = as_mapped[index];
    if (steps.profile.use != WayUse::steps) continue;
    // A storey says less about steps than their ends do. On a hill, both are on the ground.
    const Level least = has_layer(steps.line->tags) ? steps.level : ground_level;
    ways[index].level =
        std::ranges::max({least, level_beyond(nodes.at(steps.line->nodes.front()), steps),
                          level_beyond(nodes.at(steps.line->nodes.back()), steps)},
                         {}, depth_of);
  }
  return ways;
}

void draft_levels(const Map& map, std::span<const Way> ways, CityDraft& draft) {
  const WayNodes nodes = index_nodes(map, ways);
  std::set<OsmId> in_lifts;
  for (const MappedLift& lift : lifts_of(map, nodes, ways)) {
    in_lifts.insert(lift.nodes.begin(), lift.nodes.end());
    if (admits_walkers(lift.tags)) add_lift(lift, nodes, draft);
  }
  std::vector<OsmId> joints;
  for (const auto& [id, node] : nodes) {
    const std::set<Level> levels = node.levels();
    if (levels.size() < 2 || in_lifts.contains(id)) continue;
    joints.push_back(id);
    for (const Level level : levels) {
      for (const Level nearer : levels) {
        if (depth_of(nearer) < depth_of(level)) add_joint(node, nearer, level, draft);
      }
    }
  }
  for (const auto& [joint, height] : draft_slopes(ways, nodes, joints, draft)) {
    for (const auto& [way, at] : nodes.at(joint).ways) {
      add_apron(nodes.at(joint), *way, at, height, draft);
    }
  }
  for (const GroundPiece& piece : draft.ground) {
    draft.city.levels[piece.level].height = height_of(piece.level);
  }
}

}  // namespace throng::city
