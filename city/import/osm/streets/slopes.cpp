#include "city/import/osm/streets/slopes.h"

#include <queue>

#include "base/geometry_3d.h"
#include "base/region/region.h"

namespace throng::city {
namespace {

/// A map has no terrain, so a bridge must gain all its height on its own ways, and steeply enough
/// to clear what is below.
constexpr float ramp_gradient = 0.35F;
constexpr float steps_gradient = 0.6F;
/// The length in metres of the flat ground at a joint, where people change level.
constexpr float flat_length = 1.5F;
constexpr float flat_climb = flat_length * ramp_gradient;

float gradient_of(const Way& way) {
  return way.profile.use == WayUse::steps ? steps_gradient : ramp_gradient;
}

/// The climb from one joint, at some point of a level. A level's ground is short of its height, on
/// the side of the ground level, by the most that any of its ramps has left to climb.
struct Ramp {
  /// The whole climb, in metres.
  float rise = 0;
  /// A factor on the usual gradients, for where those would not arrive in time.
  float steepness = 1;
  /// The height that the usual gradients have covered so far. It is negative on the flat part.
  float climbed = -flat_climb;

  float remaining(float further) const {
    return std::max(0.0F, rise - steepness * std::max(0.0F, climbed + further));
  }
};

Shape rectangle_around(const Segment& run, float behind, float ahead, float aside) {
  const Vec2 along = run.direction();
  const Vec2 from = run.from - along * behind;
  const Vec2 to = run.to + along * ahead;
  const Vec2 left = left_of(along) * aside;
  return {{{from - left, to - left, to + left, from + left}}};
}

class SlopeDrafter {
 public:
  SlopeDrafter(const WayNodes& nodes, CityDraft& draft) : nodes_(nodes), draft_(draft) {}

  /// The levels that are nearer the ground must have been added.
  void add_level(Level level, std::span<const OsmId> joints) {
    std::map<OsmId, float> rises;
    for (const OsmId joint : joints) {
      const Level base = std::ranges::min(nodes_.at(joint).levels(), {}, depth_of);
      joint_heights_[joint] = height_at(joint, base);
      rises[joint] = std::abs(height_of(level) - joint_heights_[joint]);
    }
    for (const auto& [joint, rise] : rises) {
      add_ramp(level, joint, rise, rises);
    }
  }

  const std::map<OsmId, float>& joint_heights() const { return joint_heights_; }

  void add_slopes(const Way& way) {
    constexpr float max_slope_length = 1.5F;
    const bool is_steps = way.profile.use == WayUse::steps;
    const float reach = way.full_half_width() + (is_steps ? 0.3F : 1);
    const bool needs_railings = is_steps && std::ranges::any_of(way.line->nodes, [&](OsmId node) {
                                  return nodes_.at(node).has_area_on(way.level);
                                });
    const float top = height_of(way.level);
    const Line& points = way.line->points;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      const Segment segment{points[i], points[i + 1]};
      const float piece = segment.length() / std::ceil(segment.length() / max_slope_length);
      bool was_at_height = false;
      for (int count = 0; (static_cast<float>(count) + 0.5F) * piece < segment.length(); ++count) {
        const float from = static_cast<float>(count) * piece;
        const Segment run{segment.at(from / segment.length()),
                          segment.at((from + piece) / segment.length())};
        const Slope slope{
            way.level, {}, run, height_along(way, i, from), height_along(way, i, from + piece)};
        const bool is_at_height = slope.from_height == top && slope.to_height == top;
        if (std::exchange(was_at_height, is_at_height) && is_at_height) {
          draft_.city.slopes.back().run.to = run.to;
        } else {
          draft_.city.slopes.push_back(slope);
        }
        Slope& whole = draft_.city.slopes.back();
        whole.footprint = rectangle_around(whole.run, reach, reach, reach);
        if (needs_railings && !is_at_height) add_railings(slope, reach);
      }
    }
  }

 private:
  /// A ramp that spreads over an area, from a joint that has no steps to climb.
  struct Fan {
    Level level = ground_level;
    Vec2 centre;
    Ramp ramp;
  };

  static float short_of(Level level, float metres) {
    return height_of(level) - (level > 0 ? metres : -metres);
  }

  float remaining_at(OsmId node, Level level, float further) const {
    float most = 0;
    if (const auto found = ramps_.find({level, node}); found != ramps_.end()) {
      for (const Ramp& ramp : found->second) {
        most = std::max(most, ramp.remaining(further));
      }
    }
    return most;
  }

  float height_at(OsmId id, Level level) const {
    const WayNode& node = nodes_.at(id);
    float remaining = remaining_at(id, level, 0);
    for (const auto& [fan_level, centre, ramp] : fans_) {
      if (fan_level == level && node.has_area_on(level))
        remaining =
            std::max(remaining, ramp.remaining(distance(centre, node.point) * ramp_gradient));
    }
    return short_of(level, remaining);
  }

  float height_along(const Way& way, std::size_t segment, float metres) const {
    const MapLine& line = *way.line;
    const float rest = distance(line.points[segment], line.points[segment + 1]) - metres;
    return short_of(
        way.level,
        std::max(remaining_at(line.nodes[segment], way.level, metres * gradient_of(way)),
                 remaining_at(line.nodes[segment + 1], way.level, rest * gradient_of(way))));
  }

  /// Returns what the usual gradients have climbed at each node that they reach within `rise`.
  std::map<OsmId, float> climb_from(OsmId joint, Level level, float rise) const {
    using Entry = std::pair<float, OsmId>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::map<OsmId, float> reached;
    for (queue.emplace(-flat_climb, joint); !queue.empty();) {
      const auto [climbed, node] = queue.top();
      queue.pop();
      if (climbed > rise + flat_climb || !reached.emplace(node, climbed).second) continue;
      for (const auto& [way, at] : nodes_.at(node).ways) {
        const MapLine& line = *way->line;
        for (const std::size_t next : {at - 1, at + 1}) {
          if (way->level != level || next >= line.nodes.size()) continue;
          queue.emplace(climbed + distance(line.points[at], line.points[next]) * gradient_of(*way),
                        line.nodes[next]);
        }
      }
    }
    return reached;
  }

  void add_ramp(Level level, OsmId joint, float rise, const std::map<OsmId, float>& rises) {
    constexpr float min_climb = 0.3F;
    const WayNode& start = nodes_.at(joint);
    const bool is_fan =
        start.has_area_on(level) && std::ranges::none_of(start.ways, [&](auto use) {
          return use.first->level == level && use.first->profile.use == WayUse::steps;
        });
    const std::map<OsmId, float> reached = climb_from(joint, level, rise);
    // The ramp must have arrived at the height of each other joint and each area that it meets.
    Ramp ramp{rise};
    for (const auto& [node, climbed] : reached) {
      const auto other = rises.find(node);
      if (other == rises.end() && (is_fan || !nodes_.at(node).has_area_on(level))) continue;
      const float change = rise - (other == rises.end() ? 0 : other->second);
      const float room = climbed - (other == rises.end() ? 0 : flat_climb);
      ramp.steepness = std::max(ramp.steepness, change / std::max(room, min_climb));
    }
    for (const auto& [node, climbed] : reached) {
      ramps_[{level, node}].push_back({rise, ramp.steepness, climbed});
    }
    if (is_fan && rise > 0) draft_.try_import([&] { add_fan({level, start.point, ramp}, start); });
  }

  /// Each point takes its height from the nearest of eight spokes, which makes an eight-sided cone.
  void add_fan(const Fan& fan, const WayNode& joint) {
    constexpr float margin = 1;
    const float radius = flat_length + fan.ramp.rise / (fan.ramp.steepness * ramp_gradient);
    const Shape base = Shape::disc(fan.centre, radius);
    Region ground(Shape::disc(fan.centre, flat_length + margin));
    for (const OpenArea& area : joint.areas) {
      if (area.level == fan.level)
        ground = ground | Region::within(*area.shape, base.bounds()).grown(margin);
    }
    const Shape footprint = (ground & Region(base)).shape();
    for (int degrees = 0; degrees < 360; degrees += 45) {
      const Vec2 spoke = direction_of(static_cast<float>(degrees));
      draft_.city.slopes.push_back({fan.level,
                                    footprint,
                                    {fan.centre + spoke * flat_length, fan.centre + spoke * radius},
                                    short_of(fan.level, fan.ramp.rise),
                                    height_of(fan.level)});
    }
    fans_.push_back(fan);
  }

  /// Keeps people from stepping between a flight and the area that it rises from, except at its
  /// foot.
  void add_railings(const Slope& slope, float reach) {
    const float top = height_of(slope.level);
    const float change = std::abs(slope.to_height - top) - std::abs(slope.from_height - top);
    const Shape shape =
        rectangle_around(slope.run, change <= 0 ? reach : 0, change >= 0 ? reach : 0, reach);
    draft_.ground.push_back({GroundEffect::barrier, slope.level, shape});
  }

  const WayNodes& nodes_;
  CityDraft& draft_;
  std::map<std::pair<Level, OsmId>, std::vector<Ramp>> ramps_;
  std::vector<Fan> fans_;
  std::map<OsmId, float> joint_heights_;
};

}  // namespace

std::map<OsmId, float> draft_slopes(std::span<const Way> ways, const WayNodes& nodes,
                                    std::span<const OsmId> joints, CityDraft& draft) {
  // Work outwards from the ground, because a joint can lie on the ramp of a nearer level.
  std::map<std::pair<int, Level>, std::vector<OsmId>> joints_by_depth;
  for (const OsmId joint : joints) {
    std::set<Level> levels = nodes.at(joint).levels();
    levels.erase(std::ranges::min(levels, {}, depth_of));
    for (const Level level : levels) {
      joints_by_depth[{depth_of(level), level}].push_back(joint);
    }
  }
  SlopeDrafter drafter(nodes, draft);
  for (const auto& [key, its_joints] : joints_by_depth) {
    drafter.add_level(key.second, its_joints);
  }
  for (const Way& way : ways) {
    if (way.level != ground_level) drafter.add_slopes(way);
  }
  return drafter.joint_heights();
}

}  // namespace throng::city
