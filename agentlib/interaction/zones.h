#pragma once

#include <array>
#include <bitset>
#include <unordered_map>
#include <vector>

#include "base/id.h"
#include "base/position.h"
#include "base/sparse_table.h"
#include "base/time.h"

namespace throng::agentlib {

/// A rectangle of ground in which an object affects pedestrians. Zones are all that steering knows
/// about objects.
struct Zone {
  enum class Kind : std::uint8_t {
    /// Reports people who come within `half_size.x` of the centre.
    sensor,
    /// While active, stops people whose path crosses its middle line.
    barrier,
    /// A footprint. Its edges are walls, which only the object's own users may cross.
    solid,
    /// Takes control of people whose route changes level at the centre, as a lift does.
    link,
  };

  Kind kind = Kind::solid;
  Position centre;
  /// The unit direction in which a barrier is passed.
  Vec2 axis{1, 0};
  /// Half the size along the axis and across it.
  Vec2 half_size;
  bool is_active = true;
  /// Whether the object has a plan for the people whom the zone stops.
  bool has_plan = false;
  /// Whether the object has a queue, and so also takes people at the back of a crowd.
  bool has_queue = false;
  Tick active_since = 0;
  /// The people per second whom a barrier lets through under load. Zero if it sets no such limit.
  float flow = 0;
  /// Until when such a barrier counts as wanted by people at its front, and by people at its back.
  std::array<Tick, 2> wanted_until{};

  Vec2 to_local(Vec2 point) const {
    return {dot(point - centre.point, axis), cross(axis, point - centre.point)};
  }
  Vec2 from_local(Vec2 point) const {
    return centre.point + axis * point.x + left_of(axis) * point.y;
  }
  bool is_link_at(Vec2 point) const {
    return kind == Kind::link && distance(point, centre.point) <= 0.5F;
  }
  Box local_box() const { return {-half_size, half_size}; }
  /// Returns zero for a point inside the zone.
  float distance_to(Vec2 point) const {
    const Vec2 local = to_local(point);
    return distance(local_box().nearest_to(local), local);
  }
  /// People react to the zone within this many metres of its edge.
  float range() const {
    return kind == Kind::barrier || kind == Kind::link ? 7 : kind == Kind::sensor ? 2.5F : 1;
  }
  Box reach() const { return Box::around(centre.point, length(half_size) + range()); }

  bool operator==(const Zone&) const = default;
  THRONG_FIELDS(kind, centre, axis, half_size, is_active, has_plan, has_queue, active_since, flow,
                wanted_until);
};

/// A spatial index of all objects' zones. People look up the zones near them, so an object costs
/// nothing while nobody is near.
class Zones {
 public:
  /// Replaces all of the object's zones.
  void set(ObjectId object, std::vector<Zone> zones);

  const SparseTable<ObjectId, std::vector<Zone>>& by_object() const { return by_object_; }
  std::vector<std::pair<ObjectId, std::vector<Zone>>> all() const;

  /// Whether the object has a link zone on that level.
  bool serves(ObjectId object, Level level) const;
  /// Whether any object with a link at `from` also serves level `to`.
  bool has_link(Position from, Level to) const;

  /// A quick, conservative test. It is false for most points that no zone reaches.
  bool may_reach(Vec2 point) const { return is_used_[hash_of(cell_of(point))]; }

  /// Calls `visit(object, zone)` for that level's zones of each object in reach, in order of id.
  void for_each_at(Position at, auto&& visit) const {
    const auto cell = cells_.find(cell_of(at.point));
    if (cell == cells_.end()) return;
    for (const Entry& entry : cell->second) {
      if (!entry.reach.contains(at.point)) continue;
      for (const Zone& zone : by_object_[entry.object]) {
        if (zone.centre.level == at.level) visit(entry.object, zone);
      }
    }
  }

  void validate() const;

 private:
  static constexpr float cell_size = 16;
  static constexpr int hash_bits = 19;

  struct Entry {
    ObjectId object;
    Box reach;
  };

  static std::uint32_t cell_at(int column, int row) {
    return static_cast<std::uint32_t>(row * 0x10000 + column);
  }
  static std::uint32_t cell_of(Vec2 point) {
    return cell_at(floor_to_int(point.x / cell_size), floor_to_int(point.y / cell_size));
  }
  static std::uint32_t hash_of(std::uint32_t cell) {
    return cell * 0x9e3779b1U >> (32 - hash_bits);
  }
  static void for_each_cell(const Box& box, auto&& visit);

  /// Only the objects that have zones.
  SparseTable<ObjectId, std::vector<Zone>> by_object_;
  std::unordered_map<std::uint32_t, std::vector<Entry>> cells_;
  std::bitset<1 << hash_bits> is_used_;
};

}  // namespace throng::agentlib
