#pragma once

#include <bitset>
#include <unordered_map>
#include <vector>

#include "base/id.h"
#include "base/position.h"
#include "base/time.h"

namespace throng::agentlib {

/// A rectangle of ground where an object bears on those who walk. It is all that steering knows of
/// objects.
struct Zone {
  enum class Kind : std::uint8_t {
    /// Wants to hear that somebody is within `half.x` of its centre.
    sensor,
    /// While it is active, nobody enters it whose way leads over its middle line.
    barrier,
    /// Is walked round, where there is room.
    solid,
    /// Takes over those whose route changes level at its centre.
    link,
  };

  Kind kind = Kind::solid;
  Position centre;
  /// The unit direction in which a barrier is passed.
  Vec2 axis{1, 0};
  /// Along the axis, and across it.
  Vec2 half;
  bool is_active = true;
  /// Its object has a plan for whoever it holds up.
  bool lends = false;
  /// It has slots, and so takes those at the back of a crowd too.
  bool has_queue = false;
  Tick active_since = 0;

  Vec2 to_own(Vec2 point) const {
    return {dot(point - centre.point, axis), cross(axis, point - centre.point)};
  }
  Vec2 from_own(Vec2 point) const {
    return centre.point + axis * point.x + left_of(axis) * point.y;
  }
  bool is_link_at(Vec2 point) const {
    return kind == Kind::link && distance(point, centre.point) <= 0.5F;
  }
  Box own_box() const { return {-half, half}; }
  /// From how far outside it people take notice.
  float range() const { return kind == Kind::barrier || kind == Kind::link ? 7 : 2.5F; }
  Box reach() const { return Box::around(centre.point, length(half) + range()); }

  bool operator==(const Zone&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.kind, self.centre, self.axis, self.half, self.is_active, self.lends,
                    self.has_queue, self.active_since);
  }
};

/// The zones of all objects. It is people who look here, so an object costs nothing while nobody is
/// near.
class Zones {
 public:
  /// Replaces all that the object has.
  void set(ObjectId object, std::vector<Zone> zones);

  const Table<ObjectId, std::vector<Zone>>& by_object() const { return by_object_; }

  /// Whether that object takes people from a link to that level.
  bool serves(ObjectId object, Level level) const;
  /// The same for any whose link is there.
  bool has_link(Position from, Level to) const;

  /// False for most points that no zone reaches.
  bool may_reach(Vec2 point) const { return is_used_[hash_of(cell_of(point))]; }

  /// Visits `(object, zone)` for those on that level which reach it, in order of object.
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

  Table<ObjectId, std::vector<Zone>> by_object_;
  std::unordered_map<std::uint32_t, std::vector<Entry>> cells_;
  std::bitset<1 << hash_bits> is_used_;
};

}  // namespace throng::agentlib
