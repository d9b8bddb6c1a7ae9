#include "city/import/osm/streets/levels.h"

#include "base/geometry_3d.h"
#include "base/region/region.h"
#include "city/import/osm/streets/slopes.h"

namespace throng::city {
namespace {

/// A lift replaces a joint and its ramps. It faces along its first way, and has a landing on all
/// sides, because the ways on its other levels can leave in any direction.
void add_lift(const MapPoint& point, const WayNode& node, CityDraft& draft) {
  constexpr float landing_radius = 3.4F;
  const std::set<Level> levels = node.levels();
  for (const Level level : levels) {
    draft.add({AreaKind::walking_area, "", level, Shape::disc(point.position, landing_radius)},
              GroundEffect::passage);
  }
  const auto [way, at] = node.ways.front();
  const Vec2 onward = way->line->points[at == 0 ? 1 : at - 1] - point.position;
  draft.city.shafts.push_back({point.position, {levels.begin(), levels.end()}});
  if (OpeningHours open = hours_of(point.tags, Traveller::walker); !open.is_always())
    draft.city.timed_closures.push_back({.open = std::move(open), .lifts = {point.position}});
  const Position foot{point.position, *levels.begin()};
  draft.city.props.push_back({Prop::Role::smart_object, "lift", std::string(point.tags["name"]),
                              foot, degrees_of(onward)});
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
  std::vector<OsmId> joints;
  for (const auto& [id, node] : nodes) {
    const std::set<Level> levels = node.levels();
    if (levels.size() < 2) continue;
    if (node_profile_of(map.tags_at(id)).is_lift) {
      if (admits_walkers(map.tags_at(id))) add_lift(*map.tagged_node(id), node, draft);
      continue;
    }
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
