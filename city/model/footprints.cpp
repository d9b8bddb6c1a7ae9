#include "city/model/footprints.h"

namespace throng::city {
namespace {

/// A way past an obstacle is looked for this far from it. Further walls leave a route its room.
constexpr float way_offset = 0.5F;

/// The points that routes cannot do without: doorsteps, a place's only access point, and joints.
class KeyPoints {
 public:
  explicit KeyPoints(const City& city) {
    for (const Place& place : city.places) {
      if (place.access_points.size() == 1)
        points_.push_back({place.access_points.front().point, place.position.level});
    }
    for (const Entrance& entrance : city.entrances) {
      points_.push_back({entrance.doorstep});
    }
    for (const Joint& joint : city.joints) {
      for (const Level level : joint.levels) {
        points_.push_back({joint.point, level});
      }
    }
    index_ = BoxIndex::of(points_, [](Position at) { return Box{at.point, at.point}; });
  }

  bool any_in(const Patch& patch) const {
    return std::ranges::any_of(index_.overlapping(patch.shape.bounds()),
                               [&](std::uint32_t index) { return patch.contains(points_[index]); });
  }

 private:
  std::vector<Position> points_;
  BoxIndex index_;
};

/// Whether the samples of a closed line that have that much room form one stretch.
bool is_one_stretch(std::span<const float> clearances, float room) {
  int ends = 0;
  float previous = clearances.back();
  for (const float clearance : clearances) {
    ends += static_cast<int>(previous >= room && clearance < room);
    previous = clearance;
  }
  return ends == 1 || (ends == 0 && previous >= room);
}

// An obstacle cuts no way if all the ground round it is joined up, and without a squeeze.
bool has_way_round(const Patch& surround, const Atlas& atlas) {
  constexpr float sample_spacing = 0.15F;
  constexpr float squeeze = 0.15F;
  constexpr float ease = 0.45F;
  std::vector<float> clearances;
  surround.shape.for_each_edge([&](const Segment& side) {
    for_each_sample(side, sample_spacing, [&](Vec2 point) {
      const Position at{point, surround.level};
      const bool is_ground =
          atlas.city().is_walkable(at) && !atlas.overlay().has(CityEdit::Kind::obstacle, at);
      clearances.push_back(is_ground ? atlas.walls(at.level).clearance(point) : 0);
    });
  });
  return is_one_stretch(clearances, squeeze) && is_one_stretch(clearances, ease);
}

bool blocks_a_way(const Footprint& footprint, Level level, const KeyPoints& key_points,
                  const Atlas& atlas) {
  Box all;
  for (const Box& box : footprint.boxes) {
    all.add(box);
  }
  const Box around = all.grown(way_offset);
  const Patch surround{level, shape_in_city(around, footprint.origin, footprint.front)};
  if (key_points.any_in(surround) || !has_way_round(surround, atlas)) return true;
  const Vec2 way_in = footprint.origin + footprint.front * around.high.x;
  return footprint.is_open_at_front &&
         !(atlas.has_standing_room({way_in, level}) &&
           atlas.walls(level).is_clear({way_in, footprint.origin}, way_offset / 2));
}

std::vector<Box> solid_parts_of(const Footprint& footprint) {
  constexpr float thickness = 0.05F;
  if (!footprint.is_open_at_front) return footprint.boxes;
  std::vector<Box> parts;
  for (const auto& [low, high] : footprint.boxes) {
    const float back = low.x - thickness;
    parts.push_back({{back, low.y}, {low.x, high.y}});
    parts.push_back({{back, low.y - thickness}, {high.x, low.y}});
    parts.push_back({{back, high.y}, {high.x, high.y + thickness}});
  }
  return parts;
}

}  // namespace

void place_footprints(std::span<const Footprint> footprints, const Atlas& atlas,
                      const std::function<void(const Change&)>& apply) {
  std::optional<KeyPoints> key_points;
  for (const Footprint& footprint : footprints) {
    // The names that users give are folded, so none has a capital.
    CityEdit edit{.kind = CityEdit::Kind::obstacle,
                  .name = "Footprint " + std::to_string(footprint.object.value),
                  .object = footprint.object};
    if (atlas.overlay().find(edit.kind, edit.name) != nullptr) apply({edit, true});
    if (footprint.boxes.empty()) continue;
    if (footprint.spares_ways && !key_points) key_points.emplace(atlas.city());
    for (const Level level : footprint.levels) {
      if (footprint.spares_ways && blocks_a_way(footprint, level, *key_points, atlas)) continue;
      for (const Box& box : solid_parts_of(footprint)) {
        edit.patches.push_back({level, shape_in_city(box, footprint.origin, footprint.front)});
      }
    }
    if (!edit.patches.empty()) apply({std::move(edit)});
  }
}

}  // namespace throng::city
