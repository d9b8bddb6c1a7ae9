#include "city/import/osm/streets/levels.h"

#include <queue>
#include <set>

#include "base/geometry_3d.h"
#include "base/region/region.h"

namespace throng::city {
namespace {

/// A map has no terrain, so a bridge must gain all its height on its own ways, and steeply enough
/// to clear what is below.
constexpr float ramp_gradient = 0.35F;
constexpr float steps_gradient = 0.6F;
/// The length in metres of the flat ground at a joint, where people change level.
constexpr float landing = 1.5F;

/// Maps each node to the ways through it, each with the node's index in that way.
using WaysByNode = std::map<OsmId, std::vector<std::pair<const Way*, std::size_t>>>;

WaysByNode index_nodes(std::span<const Way> ways) {
  WaysByNode index;
  for (const Way& way : ways) {
    for (std::size_t at = 0; at < way.line->nodes.size(); ++at) {
      index[way.line->nodes[at]].emplace_back(&way, at);
    }
  }
  return index;
}

/// The half width of a way, including a road's sidewalks.
float full_half_width(const Way& way) {
  return way.profile.half_width + (way.profile.use == WayUse::road ? sidewalk_width : 0);
}

float gradient_of(const Way& way) {
  return way.profile.use == WayUse::steps ? steps_gradient : ramp_gradient;
}

float height_of(Level level) {
  return layer_height * static_cast<float>(level);
}

class LevelDrafter {
 public:
  LevelDrafter(const Map& map, std::span<const Way> ways, CityDraft& draft)
      : map_(map), ways_(ways), draft_(draft), by_node_(index_nodes(ways)) {}

  void draft() {
    // Work outwards from the ground, because a joint can lie on the ramp of a nearer level.
    std::map<int, std::vector<std::pair<OsmId, Level>>> joints_by_depth;
    for (const auto& [node, users] : by_node_) {
      std::set<Level> levels;
      for (const auto& user : users) {
        levels.insert(user.first->level);
      }
      if (levels.size() > 1 && map_.tags_at(node).is("highway", {"elevator"})) {
        add_lift(*map_.tagged_node(node), levels);
        continue;
      }
      const Level base = std::ranges::min(levels, {}, depth_of);
      for (const Level level : levels) {
        if (level == base) continue;
        add_joint(node, level, levels);
        joints_by_depth[depth_of(level)].emplace_back(node, base);
      }
    }
    for (const auto& [depth, joints] : joints_by_depth) {
      const auto level = static_cast<Level>(depth % 2 == 0 ? depth / 2 : -(depth + 1) / 2);
      for (const auto& [node, base] : joints) {
        const auto ramp = ramps_.find({base, node});
        queue_.emplace(
            -landing * ramp_gradient, level, node,
            ramp == ramps_.end() ? height_of(base) : ramp->second.height_towards(height_of(base)));
      }
      propagate_heights();
    }
    for (const Way& way : ways_) {
      if (way.level != ground_level) add_slopes(way);
    }
  }

 private:
  /// The state of the climb or descent from a joint, at one node of a level.
  struct Ramp {
    /// The height covered since the joint, in metres. It is negative on the landing.
    float climbed = 0;
    float joint_height = 0;

    float height_towards(float target) const {
      const float change = std::clamp(climbed, 0.0F, std::abs(target - joint_height));
      return joint_height + (target > joint_height ? change : -change);
    }
  };

  /// Orders levels from the ground outwards: 0, -1, 1, -2, 2.
  static int depth_of(Level level) { return level < 0 ? -2 * level - 1 : 2 * level; }

  /// A lift replaces a joint and its ramps. It faces along its first way, and has a landing on all
  /// sides, because the ways on its other levels can leave in any direction.
  void add_lift(const MapPoint& point, const std::set<Level>& levels) {
    constexpr float landing_radius = 3.4F;
    for (const Level level : levels) {
      draft_.add({AreaKind::walking_area, "", level, Shape::disc(point.position, landing_radius)},
                 GroundEffect::passage);
    }
    const auto [way, at] = by_node_.at(point.id).front();
    const Vec2 onward = way->line->points[at == 0 ? 1 : at - 1] - point.position;
    draft_.city.shafts.push_back({point.position, {levels.begin(), levels.end()}});
    const Position foot{point.position, *levels.begin()};
    draft_.city.props.push_back({Prop::Role::smart_object, "lift", std::string(point.tags["name"]),
                                 foot, degrees_of(onward)});
  }

  /// Joins a level to each of `levels` that is nearer the ground.
  void add_joint(OsmId node, Level level, const std::set<Level>& levels) {
    for (const Level other : levels) {
      if (depth_of(other) >= depth_of(level)) continue;
      float radius = 0;
      Vec2 centre;
      for (const auto& [way, at] : by_node_.at(node)) {
        centre = way->line->points[at];
        if (way->level == level) radius = std::max(radius, full_half_width(*way));
        if (way->profile.use == WayUse::road && (way->level == level || way->level == other))
          add_road_stub(*way, at, way->level == level ? other : level);
      }
      draft_.joint_zones.push_back({{other, level}, Shape::disc(centre, radius)});
    }
  }

  /// Continues a road briefly on the other level. Otherwise the sidewalk there would wrap round the
  /// road's end as in a cul-de-sac.
  void add_road_stub(const Way& way, std::size_t at, Level other_level) {
    const Line& points = way.line->points;
    for (const std::size_t next : {at - 1, at + 1}) {
      if (next >= points.size()) continue;
      const Vec2 end = points[at] + unit(points[next] - points[at]) * (2 * full_half_width(way));
      const Region stub =
          Region::along(std::array{points[at], end}, way.profile.half_width, Region::EndCap::flat);
      const Region cap(Shape::disc(points[at], full_half_width(way)));
      draft_.ground.push_back({GroundEffect::carriageway, other_level, (stub & cap).shape()});
    }
  }

  void propagate_heights() {
    while (!queue_.empty()) {
      const auto [climbed, level, node, joint_height] = queue_.top();
      queue_.pop();
      if (!ramps_.try_emplace({level, node}, Ramp{climbed, joint_height}).second) continue;
      for (const auto& [way, at] : by_node_.at(node)) {
        const MapLine& line = *way->line;
        for (const std::size_t next : {at - 1, at + 1}) {
          if (way->level != level || next >= line.nodes.size()) continue;
          const float rise = distance(line.points[at], line.points[next]) * gradient_of(*way);
          queue_.emplace(climbed + rise, level, line.nodes[next], joint_height);
        }
      }
    }
  }

  float height_along(const Way& way, std::size_t segment, float metres) const {
    const MapLine& line = *way.line;
    const float rest = distance(line.points[segment], line.points[segment + 1]) - metres;
    Ramp nearest{infinity, 0};
    for (const auto& [node, separation] :
         {std::pair{line.nodes[segment], metres}, {line.nodes[segment + 1], rest}}) {
      const auto ramp = ramps_.find({way.level, node});
      const float climbed =
          ramp == ramps_.end() ? infinity : ramp->second.climbed + separation * gradient_of(way);
      if (climbed < nearest.climbed) nearest = {climbed, ramp->second.joint_height};
    }
    return nearest.height_towards(height_of(way.level));
  }

  void add_slopes(const Way& way) {
    constexpr float max_slope_length = 1.5F;
    const float reach = full_half_width(way) + 1;
    const Line& points = way.line->points;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      const Segment segment{points[i], points[i + 1]};
      const Vec2 along = segment.direction() * reach;
      const float piece = segment.length() / std::ceil(segment.length() / max_slope_length);
      bool was_at_height = false;
      for (int count = 0; (static_cast<float>(count) + 0.5F) * piece < segment.length(); ++count) {
        const float from = static_cast<float>(count) * piece;
        const Segment run{segment.at(from / segment.length()),
                          segment.at((from + piece) / segment.length())};
        const Slope slope{
            way.level, {}, run, height_along(way, i, from), height_along(way, i, from + piece)};
        const bool is_at_height =
            slope.from_height == height_of(way.level) && slope.to_height == slope.from_height;
        if (std::exchange(was_at_height, is_at_height) && is_at_height) {
          draft_.city.slopes.back().run.to = run.to;
        } else {
          draft_.city.slopes.push_back(slope);
        }
        const Segment& whole = draft_.city.slopes.back().run;
        draft_.city.slopes.back().footprint = {
            {{whole.from - along + right_of(along), whole.to + along + right_of(along),
              whole.to + along + left_of(along), whole.from - along + left_of(along)}}};
      }
    }
  }

  using Entry = std::tuple<float, Level, OsmId, float>;

  const Map& map_;
  std::span<const Way> ways_;
  CityDraft& draft_;
  WaysByNode by_node_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::map<std::pair<Level, OsmId>, Ramp> ramps_;
};

/// A square above or below the ground level is joined to the ways that end on its outline.
void join_squares(const Map& map, std::span<const Way> ways, CityDraft& draft) {
  constexpr float outline_tolerance = 0.3F;
  for (const MapArea& area : map.areas) {
    const Level level = level_of(area.tags);
    if (level == ground_level || !is_square(area.tags)) continue;
    const Box bounds = area.shape.bounds().grown(outline_tolerance);
    for (const Way& way : ways) {
      for (const Vec2 end : {way.line->points.front(), way.line->points.back()}) {
        if (way.level == level || !bounds.contains(end) ||
            area.shape.edge_nearest_to(end).distance_to(end) > outline_tolerance)
          continue;
        draft.joint_zones.push_back({{way.level, level}, Shape::disc(end, full_half_width(way))});
        draft.ground.push_back({GroundEffect::path, level, Shape::disc(end, full_half_width(way))});
        const float run = std::abs(height_of(level) - height_of(way.level)) / steps_gradient;
        const Vec2 inwards = left_of(area.shape.edge_nearest_to(end).direction());
        const Segment climb{end + inwards * landing, end + inwards * (landing + run)};
        draft.city.slopes.push_back({level, Shape::disc(end, landing + run), climb,
                                     height_of(way.level), height_of(level)});
      }
    }
  }
}

}  // namespace

std::vector<Way> ways_of(const Map& map) {
  std::vector<Way> ways;
  for (const MapLine& line : map.lines) {
    const WayProfile profile = profile_of(line.tags);
    if (profile.use != WayUse::none) ways.push_back({&line, profile, level_of(line.tags)});
  }
  const std::vector<Way> as_mapped = ways;
  const WaysByNode by_node = index_nodes(as_mapped);
  for (Way& way : ways) {
    if (way.profile.use != WayUse::steps || way.level != ground_level) continue;
    for (const OsmId end : {way.line->nodes.front(), way.line->nodes.back()}) {
      Level other = ground_level;
      bool has_other_ground_way = false;
      for (const auto& [user, at] : by_node.at(end)) {
        if (user->level != ground_level) other = user->level;
        has_other_ground_way |= user->level == ground_level && user->profile.use != WayUse::steps;
      }
      if (other != ground_level && !has_other_ground_way) way.level = other;
    }
  }
  return ways;
}

void draft_levels(const Map& map, std::span<const Way> ways, CityDraft& draft) {
  LevelDrafter(map, ways, draft).draft();
  join_squares(map, ways, draft);
  for (const GroundPiece& piece : draft.ground) {
    draft.city.levels[piece.level].height = height_of(piece.level);
  }
}

}  // namespace throng::city
